"""The working notes of one audit: what each file says, what is wrong, and which file is to blame."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from tally.audit.digest import parse_digest
from tally.audit.errors import AuditError, Cause
from tally.audit.evidence import SEALS, Evidence, Kind
from tally.audit.findings import Check, CheckName, Search, Status
from tally.audit.mismatch import Mismatch, compare_file
from tally.audit.normal import sha256
from tally.audit.report import parse_report
from tally.audit.seal import parse_seal
from tally.audit.search import can_search
from tally.audit.sums import parse_sums

MOST_MISMATCHES = 10_000
"""For each file. Past this it is another file altogether, and a list helps nobody."""

_T = TypeVar("_T")


class Fault(NamedTuple):
    check: CheckName
    cause: Cause
    blamed: Kind | str | None
    """A file of the evidence, a stray's name, or None where the files may be sound."""
    reason: str
    """A clause that can follow "Not verified:"."""
    more: str = ""
    """Sentences that follow it."""
    line: int | None = None

    @property
    def message(self) -> str:
        first = self.reason.split(" ", 1)[0]
        # A file's name keeps its letter case.
        reason = (
            self.reason[0].upper() + self.reason[1:] if first in ("the", "this", "segment") else self.reason
        )
        return f"{reason.removesuffix('.')}. {self.more}".rstrip()


class Inquiry:
    def __init__(self, evidence: Evidence, unsealed: bool) -> None:
        self.evidence, self.files, self.name = evidence, evidence.files, evidence.name
        self.unsealed = unsealed
        self.faults: list[Fault] = []
        self.notes: list[str] = []
        self.signer: str | None = None
        self.sums_disputed = False
        """The folder's seal is for other sums, and nothing shows which of the two is the stranger."""
        self.should_hash: dict[Kind, str] = {}
        """For a file that has changed, its hash by the best witness."""
        self._should_be: dict[Kind, tuple[bytes, str]] = {}

        self.unreadable: dict[Kind, AuditError] = {}
        self.report = self._read(Kind.REPORT, parse_report)
        self.digest = self._read(Kind.DIGEST, parse_digest)
        self.sums = self._read(Kind.SUMS, parse_sums)
        self.seals = {kind: seal for kind in SEALS if (seal := self._read(kind, parse_seal))}

    def fail(
        self,
        check: CheckName,
        cause: Cause,
        blamed: Kind | str | None,
        reason: str,
        more: str = "",
        line: int | None = None,
    ) -> None:
        self.faults.append(Fault(check, cause, blamed, reason, more, line))

    def fail_if_unreadable(self, check: CheckName, *kinds: Kind) -> None:
        for kind in kinds:
            if error := self.unreadable.get(kind):
                self.fail(check, Cause.UNREADABLE, kind, str(error), line=error.line)

    def has_changed(self, kind: Kind) -> bool:
        return kind in self.should_hash or kind in self._should_be

    def restore(self, kind: Kind, data: bytes, origin: str) -> bool:
        """Offer what a file should hold. It is taken unless a recorded hash speaks against it."""
        file = self.files.get(kind)
        if not file or data == file.data or kind in self._should_be:
            return False
        # One strange line is no damaged report. It may be a key, and a comparison would show it.
        if file.data.count(b"\n") == 1 and not data.startswith(file.data[:-1][:6]):
            return False
        if kind in self.should_hash and self.should_hash[kind] != sha256(data):
            return False
        self._should_be[kind] = data, origin
        return True

    def conclude(self, check: CheckName, status: Status, detail: str) -> Check:
        """The check as given, unless a fault has been laid at its door."""
        faults = [fault for fault in self.faults if fault.check is check]
        if not faults:
            return Check(check, status, detail)
        messages = list(dict.fromkeys(fault.message for fault in faults))
        rest = [f"And {len(messages) - 3:,} more."] if len(messages) > 3 else []
        return Check(check, Status.FAILED, " ".join(messages[:3] + rest), faults[0].cause)

    def locate(self) -> tuple[tuple[Mismatch, ...], tuple[Search, ...]]:
        """The mismatches, file by file, and the searches that might make some of them exact."""
        blamed: dict[Kind | str, list[Fault]] = {}
        for fault in self.faults:
            if fault.blamed is not None:
                blamed.setdefault(fault.blamed, []).append(fault)
        mismatches: list[Mismatch] = []
        searches = []
        for subject in [
            *(kind for kind in Kind if kind in blamed),
            *(s for s in blamed if s not in set(Kind)),
        ]:
            found = list(islice(self._mismatches(subject, blamed[subject]), MOST_MISMATCHES + 1))
            if len(found) > MOST_MISMATCHES:
                self.notes.append(
                    f"Only the first {MOST_MISMATCHES:,} mismatches in {found.pop().file} are listed."
                )
            mismatches += found
            if isinstance(subject, Kind) and subject in self.should_hash and subject not in self._should_be:
                file = self.files[subject]
                searches += [Search(file, self.should_hash[subject], found[0])] if can_search(file) else []
        return tuple(mismatches), tuple(searches)

    def _mismatches(self, subject: Kind | str, faults: list[Fault]) -> Iterator[Mismatch]:
        if isinstance(subject, Kind) and subject in self._should_be:
            return compare_file(self.files[subject], *self._should_be[subject])
        name = self.name(subject) if isinstance(subject, Kind) else subject
        return iter(dict.fromkeys(Mismatch(name, fault.message, line=fault.line) for fault in faults))

    def _read(self, kind: Kind, parse: Callable[[bytes, str], _T]) -> _T | None:
        try:
            return file.parsed(parse) if (file := self.files.get(kind)) else None
        except AuditError as error:
            self.unreadable[kind] = error
            return None
