"""The recompute check: a plan made afresh from the inputs, beside the files that claim to record it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tally.audit.digest import compose_digest, digest_rows, parse_digest
from tally.audit.errors import Cause
from tally.audit.evidence import SOURCES, Evidence, Kind
from tally.audit.findings import Check, CheckName, Status
from tally.audit.inquiry import Inquiry
from tally.audit.report import OVERFLOW_INDEX, in_version_of, parse_report
from tally.display import plural, printable

if TYPE_CHECKING:
    from tally.budget.plan import Plan

_RECOMPUTE = CheckName.RECOMPUTE


@dataclass(frozen=True)
class Replay:
    """A recomputed plan, and the files that it gives."""

    plan: Plan
    files: Mapping[Kind, bytes] = field(repr=False)
    note: str | None = None

    @classmethod
    def of(cls, plan: Plan, evidence: Evidence) -> Replay:
        report = plan.render().encode()
        if found := evidence.files.get(Kind.REPORT):
            report = in_version_of(found.data, report)
        return cls(plan, {Kind.REPORT: report, Kind.DIGEST: compose_digest(report, digest_rows(plan))})

    def differs_from(self, evidence: Evidence) -> list[Kind]:
        found = evidence.files
        return [kind for kind, data in self.files.items() if kind in found and found[kind].data != data]


def check_recompute(inquiry: Inquiry, replay: Replay | str | None) -> Check:
    """`replay` is None where there are no inputs, and the reason where they give no plan."""
    if replay is None:
        return Check(_RECOMPUTE, Status.NOT_CHECKED, "There are no inputs to recompute the plan from.")
    # What the sums have already found fault with.
    suspect = next((f.blamed for f in inquiry.faults if f.blamed in SOURCES), None)
    if isinstance(replay, str):
        inquiry.fail(_RECOMPUTE, Cause.UNREADABLE, suspect or Kind.INPUTS, "the inputs give no plan", replay)
        return inquiry.conclude(_RECOMPUTE, Status.FAILED, replay)
    if not inquiry.files.keys() & replay.files:
        return Check(_RECOMPUTE, Status.NOT_CHECKED, "Add the report to compare it with the inputs.")

    plan, differing = replay.plan, replay.differs_from(inquiry.evidence)
    how = f"{plural(len(plan.outcomes), 'segment')} with {printable(plan.counter)}"
    inquiry.notes += [replay.note] if replay.note else []
    if differing and (suspect or (inquiry.sums_disputed and _report_is_as_sealed(inquiry))):
        reason = "the inputs are not those that the report was made from"
        inquiry.fail(
            _RECOMPUTE, Cause.ALTERED, suspect or Kind.INPUTS, reason, _what_changed(inquiry, replay)
        )
    elif differing:
        for kind in differing:
            inquiry.restore(kind, replay.files[kind], f"re-assembled from {inquiry.name(Kind.INPUTS)}")
            inquiry.fail(
                _RECOMPUTE, Cause.ALTERED, kind, f"the {kind.label.lower()} does not match its inputs"
            )
        if _report_is_as_sealed(inquiry) and not inquiry.evidence.is_folder:
            inquiry.notes.append(
                "The report is the one that the seal names. So these may be other inputs than it was made "
                f"from. {_what_changed(inquiry, replay)}".rstrip()
            )
    elif suspect:
        inquiry.notes.append(
            "The inputs still give the same plan, so what differs is something that neither the report nor "
            "the digest records, such as dropped text, a score or a name."
        )
    return inquiry.conclude(_RECOMPUTE, Status.PASSED, f"Fitting the {how} gives the same bytes.")


def _report_is_as_sealed(inquiry: Inquiry) -> bool:
    seal, digest, files = inquiry.seals.get(Kind.SEAL), inquiry.digest, inquiry.files
    if not (seal and digest and inquiry.report):
        return False
    return (seal.digest, digest.report) == (files[Kind.DIGEST].sha256, files[Kind.REPORT].sha256)


def _what_changed(inquiry: Inquiry, replay: Replay) -> str:
    """Name the settings and segments that the report and digest show to differ in the inputs."""
    old, old_hashes = inquiry.report, inquiry.digest
    if not (old and old_hashes):
        return ""
    new, new_hashes = parse_report(replay.files[Kind.REPORT]), parse_digest(replay.files[Kind.DIGEST])
    causes = [
        f"the {name}" for name in ("counter", "window", "reserve") if getattr(old, name) != getattr(new, name)
    ]
    if [pool[1:3] for pool in old.pools] != [pool[1:3] for pool in new.pools]:
        causes.append("the pools")

    # A segment that is cut or dropped differently may only be making room for the one that changed.
    effects: list[str] = []
    for index in sorted((old.rows.keys() | new.rows.keys()) - {OVERFLOW_INDEX}):
        was, now = old.rows.get(index), new.rows.get(index)
        hashes = [row and row.sha256 for row in (d.segments.get(index) for d in (old_hashes, new_hashes))]
        if not (was and now):
            causes.append(f"segment {index}, which {'is gone' if was else 'is new'}")
        elif was[1:] != now[1:] or hashes[0] != hashes[1]:
            label = f"segment {index} ({printable(was.role)})"
            own = (was.priority, was.role, was.original) != (now.priority, now.role, now.original)
            own |= was.fate == now.fate == "kept"
            (causes if own and old.counter == new.counter else effects).append(label)
    names = causes or effects
    rest = f", and {len(names) - 5:,} more" if len(names) > 5 else ""
    return f"They differ in {', '.join(names[:5])}{rest}." if names else ""
