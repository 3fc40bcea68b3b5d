"""Following the hashes from the seals down to the report, to learn which file changed.

    SHA256SUMS.seal -> SHA256SUMS -> seal.txt -> digest.txt -> report.txt

Each file records the hash of the next, and the sums those of all below. Where two disagree the lower is
blamed, unless the upper is already known to have changed.
"""

from contextlib import suppress

from tally.audit.digest import compose_digest, rows_of
from tally.audit.errors import Cause, SignatureError
from tally.audit.evidence import LISTED, Kind
from tally.audit.findings import Check, CheckName, Status
from tally.audit.inquiry import Inquiry
from tally.audit.normal import sha256
from tally.audit.signature import signing_key
from tally.audit.sums import render_sums

_CONSISTENCY = CheckName.CONSISTENCY


def follow_sums(inquiry: Inquiry) -> None:
    """Every file of a folder must be listed, be there, and have its hash."""
    files = inquiry.files
    actual = {kind: files[kind].sha256 for kind in LISTED if kind in files}
    listed = actual if _restore_sums(inquiry, render_sums(actual)) else inquiry.sums

    for name in inquiry.evidence.strays:
        if name in set(Kind):
            reason = f"{name} is a link, a folder or a second file of that name"
        else:
            reason = f"{name} is not listed in {Kind.SUMS}"
        inquiry.fail(_CONSISTENCY, Cause.UNLISTED, name, reason, "It was not sealed, and was not read.")
    for kind in Kind:
        needed = kind in (Kind.REPORT, Kind.DIGEST, Kind.SUMS) or kind in (listed or ())
        if needed and kind not in files:
            if kind is Kind.SEAL and inquiry.unsealed:
                inquiry.notes.append(f"{kind} is listed in {Kind.SUMS}, but has been removed.")
            else:
                inquiry.fail(_CONSISTENCY, Cause.MISSING, kind, f"{kind} is missing")
    for kind in actual if listed is not None else ():
        if recorded := listed and listed.get(kind):
            follow(inquiry, _CONSISTENCY, Kind.SUMS, recorded, kind)
        else:
            inquiry.fail(_CONSISTENCY, Cause.UNLISTED, kind, f"{kind} is not listed in {Kind.SUMS}")


def follow(inquiry: Inquiry, check: CheckName, witness: Kind, recorded: str, subject: Kind) -> None:
    """Fail `check` unless `subject` has the hash that `witness` records."""
    actual, name = inquiry.files[subject].sha256, inquiry.name
    if recorded == actual:
        return
    if is_typo(recorded, actual):
        right = inquiry.files[witness].data.replace(recorded.encode(), actual.encode())
        inquiry.restore(witness, right, f"with the hash of {name(subject)}")
        inquiry.fail(check, Cause.ALTERED, witness, f"{name(witness)} has a damaged hash for {name(subject)}")
    elif witness is not Kind.SUMS and inquiry.has_changed(witness) and not inquiry.has_changed(subject):
        inquiry.fail(check, Cause.ALTERED, witness, f"{name(witness)} is for another {subject.label.lower()}")
    elif subject in inquiry.should_hash:
        # One sentence for one change, however many files bear witness to it.
        first = next(fault for fault in inquiry.faults if fault.blamed is subject)
        inquiry.faults.append(first._replace(check=check))
    else:
        inquiry.should_hash[subject] = recorded
        more = f"It does not have the hash that {name(witness)} records."
        inquiry.fail(check, Cause.ALTERED, subject, f"{name(subject)} has been altered or replaced", more)


def is_typo(recorded: str, actual: str) -> bool:
    """A change to a file changes most digits of its hash. If only a few differ, the record changed."""
    return sum(a != b for a, b in zip(recorded, actual, strict=True)) <= 16


def check_consistency(inquiry: Inquiry) -> Check:
    files, name, report, digest = inquiry.files, inquiry.name, inquiry.report, inquiry.digest
    if Kind.DIGEST in inquiry.should_hash and Kind.REPORT in files:
        right = compose_digest(files[Kind.REPORT].data, rows_of(files[Kind.DIGEST].data))
        inquiry.restore(Kind.DIGEST, right, "with its two hashes worked out again")
    if digest and digest.plan != (rows := sha256(rows_of(files[Kind.DIGEST].data))):
        if is_typo(digest.plan, rows):
            right = files[Kind.DIGEST].data.replace(digest.plan.encode(), rows.encode())
            inquiry.restore(Kind.DIGEST, right, "with the hash of its rows")
        reason = f"the rows of {name(Kind.DIGEST)} do not have the hash on its plan line"
        inquiry.fail(_CONSISTENCY, Cause.ALTERED, Kind.DIGEST, reason)
    if digest and Kind.REPORT in files:
        follow(inquiry, _CONSISTENCY, Kind.DIGEST, digest.report, Kind.REPORT)
    inquiry.fail_if_unreadable(_CONSISTENCY, Kind.REPORT, Kind.DIGEST, Kind.SUMS)

    for line, words in report.contradictions() if report else ():
        inquiry.fail(
            _CONSISTENCY, Cause.ALTERED, Kind.REPORT, f"{name(Kind.REPORT)}, line {line}: {words}", line=line
        )
    if report and digest:
        in_digest = any(f.blamed is Kind.DIGEST for f in inquiry.faults) and not inquiry.has_changed(
            Kind.REPORT
        )
        for index, words in digest.disagreements(report):
            row = digest.segments.get(index) if in_digest else report.rows.get(index)
            blamed = Kind.DIGEST if in_digest else Kind.REPORT
            inquiry.fail(_CONSISTENCY, Cause.ALTERED, blamed, words, line=row.line if row else None)

    if not (report and digest):
        absent = " and ".join(name(kind) for kind in (Kind.REPORT, Kind.DIGEST) if kind not in files)
        return inquiry.conclude(_CONSISTENCY, Status.NOT_CHECKED, f"Add {absent} to check this.")
    sums = f", and every file has its hash in {Kind.SUMS}" if inquiry.evidence.is_folder else ""
    return inquiry.conclude(_CONSISTENCY, Status.PASSED, f"The report and digest agree{sums}.")


def _restore_sums(inquiry: Inquiry, sums: bytes) -> bool:
    """Whether the seal or signature is over the files as they are, so that only `SHA256SUMS` changed."""
    files = inquiry.files
    if Kind.SUMS not in files or files[Kind.SUMS].data == sums:
        return False
    vouched = False
    if seal := inquiry.seals.get(Kind.SUMS_SEAL):
        vouched = seal.digest == sha256(sums)
    elif Kind.SIGNATURE in files:
        with suppress(SignatureError):
            vouched = signing_key(sums, files[Kind.SIGNATURE].data) is not None
    if vouched:
        inquiry.should_hash[Kind.SUMS] = sha256(sums)
        inquiry.restore(Kind.SUMS, sums, "worked out again from the files")
        more = "The files are as they were sealed."
        inquiry.fail(
            _CONSISTENCY, Cause.ALTERED, Kind.SUMS, f"{Kind.SUMS} has been altered or replaced", more
        )
    return vouched
