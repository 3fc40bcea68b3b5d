"""The digest, `tally-digest v1`: the hash of a report, and of each segment as it entered the window."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from tally.audit.errors import Cause, DigestError
from tally.audit.lines import HASH, NUMBER, Form, Lines
from tally.audit.normal import normalise, sha256
from tally.audit.report import OVERFLOW_INDEX, Report, parse_report

if TYPE_CHECKING:
    from tally.budget.plan import Plan

_HEADER = Form("tally-digest v1")
_REPORT = Form("report HASH", f"report ({HASH})")
_PLAN = Form("plan HASH", f"plan ({HASH})")
_SEGMENTS = Form("[segments]")
_ROW = Form(
    'INDEX kept|truncated HASH" or "INDEX dropped -',
    f"(-1|{NUMBER}) (?:(kept|truncated) ({HASH})|dropped -)",
)


class DigestRow(NamedTuple):
    line: int
    fate: str
    sha256: str | None


@dataclass(frozen=True)
class PlanDigest:
    report: str
    """The hash of the report."""
    plan: str
    """The hash of the rows."""
    segments: dict[int, DigestRow]
    """By segment index."""

    def disagreements(self, report: Report) -> Iterator[tuple[int, str]]:
        """The index and the words for each segment whose fate the report gives otherwise."""
        here = {index: row.fate for index, row in self.segments.items()}
        there = {index: row.fate for index, row in report.rows.items()}
        if here != there:
            for index in sorted(here.keys() | there.keys()):
                ours, theirs = here.get(index, "absent"), there.get(index, "absent")
                if ours != theirs:
                    yield index, f"segment {index} is {theirs} in the report, but {ours} in the digest"


def render_digest(plan: Plan) -> str:
    return compose_digest(plan.render().encode(), digest_rows(plan)).decode()


def digest_rows(plan: Plan) -> bytes:
    rows = [f"{OVERFLOW_INDEX} dropped -\n"] if plan.overflow else []
    rows += [
        f"{index} {outcome.fate} {'-' if outcome.fate == 'dropped' else sha256(outcome.data)}\n"
        for index, outcome in enumerate(plan.outcomes)
    ]
    return "".join(rows).encode()


def compose_digest(report: bytes, rows: bytes) -> bytes:
    return f"tally-digest v1\nreport {sha256(report)}\nplan {sha256(rows)}\n[segments]\n".encode() + rows


def rows_of(digest: bytes) -> bytes:
    return digest.partition(b"\n[segments]\n")[2]


def parse_digest(data: str | bytes, name: str = "the digest") -> PlanDigest:
    lines = Lines(data, name, DigestError)
    lines.take(_HEADER)
    (report,) = lines.take(_REPORT)
    (plan,) = lines.take(_PLAN)
    lines.take(_SEGMENTS)
    rows = lines.table(_ROW)
    segments = {
        int(index): DigestRow._make((line, fate or "dropped", hashed or None))
        for line, (index, fate, hashed) in rows
    }
    if len(segments) < len(rows):
        lines.refuse_repeats("segment", ((line, row[0]) for line, row in rows))
    return PlanDigest(report, plan, segments)


def verify_report(report: str | bytes, digest: str | bytes) -> PlanDigest:
    """Raise `DigestError` unless the two are consistent. Anyone can make a digest: this shows no author."""
    claims, hashes = parse_report(report), parse_digest(digest)
    problems = [f"the report, line {line}: {words}" for line, words in claims.contradictions()]
    problems += [words for _, words in hashes.disagreements(claims)]
    if hashes.plan != sha256(rows_of(normalise(digest))):
        problems.append("the digest's rows do not have the hash on its plan line")
    if hashes.report != sha256(normalise(report)):
        problems.append("the report does not have the hash that the digest records")
    if problems:
        raise DigestError("; ".join(problems[:5]), Cause.ALTERED)
    return hashes
