"""Running the four checks on a body of evidence."""

from tally.audit.chain import check_consistency, follow_sums
from tally.audit.errors import AuditError, Cause
from tally.audit.evidence import Evidence, Kind
from tally.audit.findings import Check, CheckName, Findings, Status
from tally.audit.inquiry import Inquiry
from tally.audit.replay import Replay, check_recompute
from tally.audit.vouching import check_seal, check_signature, key_id_of
from tally.display import printable
from tally.errors import TallyError


def examine(evidence: Evidence, replay: Replay | str | None, unsealed: bool) -> Findings:
    for file in evidence.files.values():
        if evidence.key and evidence.key.is_text_of(file.data):
            raise AuditError(f"the file given as the {file.kind.label.lower()} is the key")
    inquiry = Inquiry(evidence, unsealed)

    # The most trusted witnesses go first, since each check blames by what the earlier ones have found.
    if evidence.is_folder:
        follow_sums(inquiry)
    seal, signature = check_seal(inquiry), check_signature(inquiry)
    recompute = check_recompute(inquiry, replay)
    checks = {check.name: check for check in (check_consistency(inquiry), seal, signature, recompute)}

    readable = (file for kind, file in evidence.files.items() if kind not in inquiry.unreadable)
    if converted := [file.name for file in readable if file.stored != file.data]:
        inquiry.notes.append(
            f"Line ends or a byte-order mark were normalised before checking: {', '.join(converted)}."
        )
    if not evidence.is_folder and any((path.parent / Kind.SUMS).exists() for path in evidence.paths):
        inquiry.notes.append(
            f"Only these files were checked, and not the {Kind.SUMS} beside them. "
            "Verify the whole folder to check its inputs too."
        )
    mismatches, searches = inquiry.locate()
    return Findings(
        evidence,
        checks,
        _reason(inquiry, checks),
        mismatches,
        tuple(inquiry.notes),
        unsealed,
        inquiry.signer,
        key_id_of(inquiry),
        inquiry.report,
        inquiry.digest,
        replay.plan if isinstance(replay, Replay) else None,
        searches,
    )


def unopened(evidence: Evidence, error: TallyError) -> Findings:
    """The findings on a folder that could not be read at all."""
    reason = printable(str(error))
    checks = {name: Check(name, Status.NOT_CHECKED, "The files could not be read.") for name in CheckName}
    cause = error.cause if isinstance(error, AuditError) else Cause.UNREADABLE
    checks[CheckName.CONSISTENCY] = Check(
        CheckName.CONSISTENCY, Status.FAILED, reason.removesuffix(".") + ".", cause
    )
    return Findings(evidence, checks, reason)


def _reason(inquiry: Inquiry, checks: dict[CheckName, Check]) -> str:
    if inquiry.faults:
        return inquiry.faults[0].reason
    passed = {name for name, check in checks.items() if check.status is Status.PASSED}
    if CheckName.CONSISTENCY not in passed:
        return f"{inquiry.name(Kind.DIGEST if inquiry.report else Kind.REPORT)} is not here"
    if inquiry.unsealed:
        return "the files agree with each other, but no seal was checked"

    key_id = key_id_of(inquiry)
    vouched = [f"signed by {inquiry.signer}"] if CheckName.SIGNATURE in passed else []
    if CheckName.SEAL in passed:
        vouched.append(f"sealed with key {key_id}" if key_id else "sealed with this key")
    if vouched:
        return f"{' and '.join(vouched)}, and unchanged since"
    if inquiry.seals:
        return "seal not checked, because no key was given"
    if Kind.SIGNATURE in inquiry.files:
        return "signature not checked, because no allowed signers were given"
    return "there is no seal or signature"
