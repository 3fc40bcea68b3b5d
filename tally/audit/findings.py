"""The result of an audit. The library returns it, and the command line, window and exports show it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from tally.audit.errors import Cause
from tally.audit.evidence import Evidence, File, Kind
from tally.audit.mismatch import Comparison, Excerpt, Mismatch
from tally.audit.report import OVERFLOW_INDEX, Report
from tally.display import plural, printable

if TYPE_CHECKING:
    from tally.audit.digest import PlanDigest
    from tally.budget.plan import Plan

__all__ = [
    "Cause",
    "Check",
    "CheckName",
    "Comparison",
    "Excerpt",
    "Findings",
    "Mismatch",
    "Status",
    "Verdict",
]


class Status(StrEnum):
    PASSED = "passed"
    NOT_CHECKED = "not-checked"
    FAILED = "failed"

    @property
    def label(self) -> str:
        return self.replace("-", " ").capitalize()


class CheckName(StrEnum):
    CONSISTENCY = "consistency"
    SEAL = "seal"
    SIGNATURE = "signature"
    RECOMPUTE = "recompute"


class Verdict(StrEnum):
    VERIFIED = "verified"
    CONSISTENT = "consistent"
    """Only the checks that need no seal were asked for, and they hold."""
    UNCHECKED = "unchecked"
    """Nothing failed, but nothing shows who made the files."""
    FAILED = "failed"


_QUESTIONS = {
    CheckName.CONSISTENCY: "Do the files agree with each other?",
    CheckName.SEAL: "Does the HMAC match the key?",
    CheckName.SIGNATURE: "Did an allowed signer sign the files?",
    CheckName.RECOMPUTE: "Do the inputs give the same report?",
}
_PROOFS = {
    CheckName.CONSISTENCY: "Rules out accidents only: anyone can recompute a hash.",
    CheckName.SEAL: "Shows that a key holder sealed them: whoever can check an HMAC can also make one.",
    CheckName.SIGNATURE: "Shows that the holder of that SSH key signed them, but not when.",
    CheckName.RECOMPUTE: "Shows that the report is true to these inputs, but not that a model was sent them.",
}


@dataclass(frozen=True)
class Check:
    name: CheckName
    status: Status
    detail: str
    """What was found, in sentences."""
    cause: Cause | None = None

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def question(self) -> str:
        return _QUESTIONS[self.name]

    @property
    def proves(self) -> str:
        """What a pass is worth."""
        return _PROOFS[self.name]


@dataclass(frozen=True)
class Search:
    """A small file that has changed, and the hash that it should have."""

    file: File
    sha256: str
    stand_in: Mismatch
    """What is said of the file until the byte is found."""


@dataclass(frozen=True)
class Findings:
    evidence: Evidence
    checks: dict[CheckName, Check]
    reason: str
    """Why the verdict is what it is, as the end of a sentence."""
    mismatches: tuple[Mismatch, ...] = ()
    notes: tuple[str, ...] = ()
    unsealed: bool = False
    signer: str | None = None
    key_id: str | None = None
    report: Report | None = field(default=None, repr=False)
    digest: PlanDigest | None = field(default=None, repr=False)
    plan: Plan | None = field(default=None, repr=False)
    """Recomputed from the inputs."""
    searches: tuple[Search, ...] = field(default=(), repr=False)

    @property
    def verdict(self) -> Verdict:
        passed = {name for name, check in self.checks.items() if check.status is Status.PASSED}
        if self.mismatches or any(check.status is Status.FAILED for check in self.checks.values()):
            return Verdict.FAILED
        if CheckName.CONSISTENCY not in passed:
            return Verdict.UNCHECKED
        if passed & {CheckName.SEAL, CheckName.SIGNATURE}:
            return Verdict.VERIFIED
        return Verdict.CONSISTENT if self.unsealed else Verdict.UNCHECKED

    @property
    def verified(self) -> bool:
        return self.verdict is Verdict.VERIFIED

    @property
    def ok(self) -> bool:
        """Whether everything that was asked for holds."""
        return self.verdict in (Verdict.VERIFIED, Verdict.CONSISTENT)

    def __bool__(self) -> bool:
        """So that `if verify_folder(...)` fails closed."""
        return self.ok

    @property
    def source(self) -> str:
        return self.evidence.source

    @property
    def headline(self) -> str:
        return f"{self.verdict.capitalize() if self.ok else 'Not verified'}: {self.reason}"

    @property
    def summary(self) -> str:
        counts = Counter(check.status for check in self.relevant_checks)
        return f"Checks: {', '.join(f'{counts[s]} {s.label.lower()}' for s in Status if counts[s])}."

    @property
    def involves_signature(self) -> bool:
        return Kind.SIGNATURE in self.evidence.files or self.evidence.signers is not None

    @property
    def relevant_checks(self) -> list[Check]:
        hidden = None if self.involves_signature else CheckName.SIGNATURE
        return [check for check in self.checks.values() if check.name is not hidden]

    def claims(self) -> list[tuple[str, str]]:
        """What the report says of itself, true or not, as labels and values."""
        if not (report := self.report):
            return []
        fates = Counter(row.fate for index, row in report.rows.items() if index != OVERFLOW_INDEX)
        over = f", over by {report.used - report.input_limit:,}" if report.overflow else ""
        return [
            ("Counter", f"{printable(report.counter)}, {'exact' if report.exact else 'estimate'}"),
            ("Window", f"{report.window:,}"),
            ("Reserve", f"{report.reserve:,}"),
            ("Input limit", f"{report.input_limit:,}"),
            ("Used", f"{report.used:,}{over}"),
            ("Pinned", f"{report.pinned:,}"),
            *(
                (fate.capitalize(), plural(fates[fate], "segment"))
                for fate in ("kept", "truncated", "dropped")
            ),
        ]

    def describe(self, file: File) -> str:
        """A few facts about one of the files."""
        size, lines = plural(len(file.stored), "byte"), plural(file.data.count(b"\n"), "line")
        if file.kind is Kind.REPORT and self.report:
            return f"{size} · {lines} · tally-plan v{self.report.version}"
        if file.kind in (Kind.SEAL, Kind.SUMS_SEAL) and self.key_id:
            return f"HMAC-SHA-256 · key id {self.key_id}"
        if file.kind is Kind.INPUTS and self.plan:
            tokens = ("" if self.plan.exact else "about ") + plural(self.plan.tokens_offered, "token")
            return f"{plural(len(self.plan.outcomes), 'segment')} · {tokens}"
        if file.kind is Kind.SIGNATURE and self.signer:
            return f"Signed by {self.signer}"
        return f"{size} · SHA-256 {file.sha256[:10]}…"
