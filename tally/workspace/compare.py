"""Comparing two plans: whose fate changed, the tokens and the cost, and the prefix that they share."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tally.audit.align import common_prefix
from tally.audit.digest import parse_digest
from tally.audit.errors import AuditError
from tally.audit.evidence import Evidence, Kind
from tally.audit.folder import read_folder
from tally.audit.normal import sha256
from tally.audit.report import OVERFLOW_INDEX, parse_report
from tally.budget.counter import Counter
from tally.budget.outcome import Fate, Outcome
from tally.budget.plan import Plan
from tally.chat.cost import dollars
from tally.chat.models import table_date
from tally.chat.parts import Kind as PartKind
from tally.chat.request import read_request
from tally.display import plural, printable
from tally.files import StrPath
from tally.vocab.chunks import safe_point_before
from tally.workspace.costs import workspace_cost
from tally.workspace.model import Workspace
from tally.workspace.opening import open_workspace_or_request
from tally.workspace.verifying import sealed_workspace


class Row(NamedTuple):
    number: int
    role: str
    name: str | None
    fate: Fate
    tokens: int
    sent: str | None
    """The hash of the text that is sent."""
    outcome: Outcome | None = None
    """None in a folder that was sealed without its inputs."""
    block: object = None
    """What the row stands for in a request, where its text does not say: an image, a call's id."""


@dataclass(frozen=True)
class Snapshot:
    rows: tuple[Row, ...] = field(repr=False)
    used: int
    exact: bool
    counter_name: str
    counter: Counter | None = None
    model: str | None = None
    cost: float | None = None
    """Of the input, in US dollars."""


class Change(NamedTuple):
    label: str
    before: Row | None
    after: Row | None

    def describe(self) -> str:
        """`kept, 120 → dropped`."""
        sides = [
            "absent" if row is None else row.fate + f", {row.tokens:,}" * (row.fate is not Fate.DROPPED)
            for row in (self.before, self.after)
        ]
        return f"{sides[0]}, with other text" if sides[0] == sides[1] else " → ".join(sides)


@dataclass(frozen=True)
class Comparison:
    before: Snapshot
    after: Snapshot
    changes: list[Change]
    shared_tokens: int
    """How much of the later prompt starts as the earlier one did, which is what a cache could reuse."""

    def summary(self) -> list[str]:
        before, after = self.before, self.after
        estimated = "" if before.exact and after.exact else ", estimated"
        lines = [f"Tokens: {before.used:,} → {after.used:,} ({after.used - before.used:+,}){estimated}"]
        if before.cost is not None and after.cost is not None:
            change = 1000 * (after.cost - before.cost)
            lines.append(
                f"Input cost per 1,000: {dollars(1000 * before.cost)} → {dollars(1000 * after.cost)} "
                f"({'-' if change < 0 else '+'}{dollars(abs(change))}){estimated}, prices of {table_date()}"
            )
        share = f" ({100 * self.shared_tokens // after.used}%)" if after.used else ""
        lines.append(f"Shared prefix: {plural(self.shared_tokens, 'token')}{share}{estimated}")
        if before.counter_name != after.counter_name or len({before.model, after.model} - {None}) > 1:
            lines.append("The models or vocabularies differ, so a provider's cache would reuse none of it.")
        return lines


def snapshot(workspace: Workspace, plan: Plan | None = None) -> Snapshot:
    plan = plan or workspace.fit()
    blocks = _blocks(workspace)
    rows = []
    for outcome in plan.outcomes:
        segment, sent = outcome.segment, None if outcome.fate is Fate.DROPPED else sha256(outcome.data)
        block = blocks.get(segment.origin or "")
        rows.append(
            Row(outcome.index, segment.role, segment.name, outcome.fate, outcome.tokens, sent, outcome, block)
        )
    cost = workspace_cost(workspace, plan)
    return Snapshot(
        tuple(rows),
        plan.tokens_used,
        plan.exact,
        plan.counter,
        plan.config.counter,
        workspace.model,
        cost.input if cost else None,
    )


def open_snapshot(path: StrPath) -> Snapshot:
    """Of a workspace file, a request, or a sealed folder or zip. A seal is not checked here."""
    if os.path.isdir(path) or Path(path).suffix.lower() == ".zip":  # noqa: PTH112 - it never raises
        evidence = read_folder(path)
        return snapshot(sealed_workspace(evidence)) if Kind.INPUTS in evidence.files else _recorded(evidence)
    return snapshot(open_workspace_or_request(path))


def compare(before: Snapshot, after: Snapshot) -> Comparison:
    changes = []
    for old, new in _pair_rows(before.rows, after.rows):
        if not (
            old and new and (old.fate, old.tokens) == (new.fate, new.tokens) and _send_the_same(old, new)
        ):
            row = new or old
            assert row
            changes.append(Change(printable(f"{row.role} ({row.name})" if row.name else row.role), old, new))
    return Comparison(before, after, changes, _shared_tokens(before, after))


def _blocks(workspace: Workspace) -> dict[str, object]:
    blocks: dict[str, object] = {}
    for part in read_request(workspace.request).parts if workspace.request is not None else ():
        node = workspace.request
        for key in part.path:
            node = node[key]
        is_shown = part.text or part.kind in (PartKind.TEXT, PartKind.TOOL)
        blocks[part.origin] = (part.label, part.calls, part.answers, None if is_shown else node)
    return blocks


def _recorded(evidence: Evidence) -> Snapshot:
    if not {Kind.REPORT, Kind.DIGEST} <= evidence.files.keys():
        raise AuditError(f"{evidence.source} needs {Kind.REPORT} and {Kind.DIGEST} to be compared")
    report = parse_report(evidence.files[Kind.REPORT].data)
    hashes = {
        number: row.sha256 for number, row in parse_digest(evidence.files[Kind.DIGEST].data).segments.items()
    }
    rows = [
        Row(number, row.role, None, Fate(row.fate), row.tokens, hashes.get(number))
        for number, row in sorted(report.rows.items())
        if number != OVERFLOW_INDEX
    ]
    return Snapshot(tuple(rows), report.used, report.exact, report.counter)


_LIKENESSES: tuple[Callable[[Row], Hashable | None], ...] = (
    lambda row: row.outcome and (row.role, row.name, row.outcome.segment.data),
    lambda row: row.sent and (row.role, row.sent),
    lambda row: row.name and (row.role, row.name),
    lambda row: (row.role, row.number),
)
"""Ways to know a row again, the surest first. None where a row does not show that much."""


def _pair_rows(before: tuple[Row, ...], after: tuple[Row, ...]) -> list[tuple[Row | None, Row | None]]:
    """Rows are known by their text and not by their place, so that one new turn is one change."""
    unpaired = {row.number: row for row in before}
    earlier: dict[int, Row] = {}
    for likeness in _LIKENESSES:
        alike: defaultdict[Hashable, deque[Row]] = defaultdict(deque)
        for row in unpaired.values():
            alike[likeness(row)].append(row)
        for row in after:
            if row.number not in earlier and (key := likeness(row)) and alike[key]:
                earlier[row.number] = unpaired.pop(alike[key].popleft().number)
    return [*((row, None) for row in unpaired.values()), *((earlier.get(row.number), row) for row in after)]


def _send_the_same(old: Row, new: Row) -> bool:
    same_block = old.block is None or new.block is None or old.block == new.block
    return (old.role, old.sent) == (new.role, new.sent) and same_block


def _shared_tokens(before: Snapshot, after: Snapshot) -> int:
    earlier, later = ([row for row in side.rows if row.fate is not Fate.DROPPED] for side in (before, after))
    shared = 0
    for old, new in zip(earlier, later, strict=False):
        if not _send_the_same(old, new):
            if (
                old.outcome
                and new.outcome
                and after.counter
                and old.role == new.role
                and old.block == new.block
            ):
                # The last word in common may be tokenized otherwise, for what follows it.
                common = new.outcome.data[: common_prefix(old.outcome.data, new.outcome.data)]
                shared += after.counter.count_bytes(common[: safe_point_before(common, len(common))])
            break
        shared += new.tokens
    return shared
