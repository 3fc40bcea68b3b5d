"""Was this what the model saw? A text, held against a digest's hashes and any inputs."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tally.audit.align import common_prefix
from tally.audit.errors import AuditError, Cause
from tally.audit.findings import CheckName, Findings, Status
from tally.audit.mismatch import Mismatch, compare_text
from tally.audit.normal import sha256
from tally.display import printable, to_bytes

if TYPE_CHECKING:
    from tally.budget.outcome import Outcome
    from tally.budget.plan import Plan


@dataclass(frozen=True)
class Match:
    """The answer by the digest. It is worth as much as the verdict of the findings that it came from."""

    seen: bool
    message: str
    segments: tuple[int, ...] = ()
    """Those that entered the window as exactly this text."""
    nearest: int | None = None
    mismatch: Mismatch | None = None
    """The first difference from the nearest segment."""


def match_text(findings: Findings, text: str | bytes, name: str = "the text") -> Match:
    data, digest = to_bytes(text), findings.digest
    if digest is None:
        raise AuditError(f"there is no digest to match against: {findings.reason}", Cause.MISSING)
    if indexes := _with_hash(findings, data):
        return Match(True, f"Yes: it is {_label(findings, indexes)}, byte for byte.", indexes)

    # Inputs that do not give this digest say nothing about what it records.
    if (
        findings.plan
        and findings.checks[CheckName.RECOMPUTE].status is Status.PASSED
        and findings.plan.outcomes
    ):
        return _match_inputs(findings, findings.plan, data, name)
    for change, other in _as_editors_save(data).items():
        if indexes := _with_hash(findings, other):
            return Match(
                False, f"No, but {change} it would be {_label(findings, indexes)}.", nearest=indexes[0]
            )
    return Match(
        False, "No: it has the hash of no kept or truncated segment. Only the inputs could show more."
    )


def _match_inputs(findings: Findings, plan: Plan, data: bytes, name: str) -> Match:
    sent = [outcome for outcome in plan.outcomes if outcome.fate != "dropped"]
    if plan.fits and plan.config.separator is not None and data == plan.prompt_bytes():
        return Match(True, "Yes: it is the whole prompt, byte for byte.", tuple(o.index for o in sent))

    words = set(data.split())
    nearest = max(plan.outcomes, key=lambda outcome: _likeness(outcome, data, words))
    label = _label(findings, (nearest.index,))
    expected = nearest.segment.data if nearest.fate == "dropped" else nearest.data
    mismatch = next(compare_text(name, expected, data, f"segment {nearest.index} of the inputs"), None)
    if mismatch is None:
        message = f"No: it is {label}, which never entered the window."
    elif data == nearest.segment.data:
        message = f"No: it is all of {label}, and only part of that entered the window."
    else:
        message = f"No. The nearest is {label}, from which it first differs at byte {mismatch.offset}."
    return Match(False, message, (), nearest.index, mismatch)


def _likeness(outcome: Outcome, data: bytes, words: set[bytes]) -> tuple[bool, float]:
    """The share of words in common, or of bytes at the two ends for text without spaces."""
    shares = []
    for text in {outcome.segment.data, outcome.data}:
        own = set(text.split())
        ends = common_prefix(text, data) + common_prefix(text[::-1], data[: -len(text) - 1 : -1])
        shares += [len(own & words) / max(len(own), len(words), 1), ends / max(len(text), len(data), 1)]
    return outcome.segment.data == data, max(shares)


def _with_hash(findings: Findings, data: bytes) -> tuple[int, ...]:
    hashed, rows = sha256(data), findings.digest.segments if findings.digest else {}
    return tuple(index for index, row in rows.items() if row.sha256 == hashed)


def _as_editors_save(data: bytes) -> dict[str, bytes]:
    return {
        "without its last line end": re.sub(rb"\r?\n\Z", b"", data),
        "with a line end at the end": data + b"\n",
        "with LF for CRLF": data.replace(b"\r\n", b"\n"),
        "with CRLF for LF": data.replace(b"\n", b"\r\n"),
    }


def _label(findings: Findings, indexes: tuple[int, ...]) -> str:
    """`kept segment 2 (doc)`."""
    index = indexes[0]
    hashed = findings.digest.segments.get(index) if findings.digest else None
    row = findings.report.rows.get(index) if findings.report else None
    label = f"{hashed.fate} segment {index}" if hashed else f"segment {index}"
    others = f" and {len(indexes) - 1:,} more like it" if indexes[1:] else ""
    return f"{label} ({printable(row.role)}){others}" if row else label + others
