"""What the hashes show at once, for a plan so large that recomputing it keeps an auditor waiting."""

from dataclasses import replace

from tally.audit.evidence import Evidence, Kind
from tally.audit.examine import examine
from tally.audit.findings import Check, CheckName, Findings, Status, Verdict

LARGE_REPORT_BYTES = 2**18

_PENDING = Check(CheckName.RECOMPUTE, Status.NOT_CHECKED, "The plan has not been recomputed yet.")


def first_look(evidence: Evidence, unsealed: bool) -> Findings | None:
    """Only ever a failure, which is the one verdict that recomputing cannot change."""
    report, digest = evidence.files.get(Kind.REPORT), evidence.files.get(Kind.DIGEST)
    if not (report and digest and Kind.INPUTS in evidence.files) or len(report.stored) < LARGE_REPORT_BYTES:
        return None
    if report.sha256.encode() in digest.data:
        return None
    findings = examine(evidence, None, unsealed)
    if findings.verdict is not Verdict.FAILED:
        return None
    return replace(findings, checks=findings.checks | {_PENDING.name: _PENDING})
