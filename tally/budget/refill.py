"""Bringing dropped segments back, so that one too large to fit does not take all lesser ones along."""

from collections import defaultdict

from tally.budget.draft import Draft
from tally.budget.order import Kind, Unit, kind_of
from tally.budget.outcome import Barrier


def refill(draft: Draft, order: list[Unit], room: int) -> None:
    """The most valuable first, each returns whole if nothing bars it."""
    not_whole: dict[Kind, list[int]] = defaultdict(list)
    for index in sorted([*draft.drops, *draft.cuts]):
        not_whole[kind_of(draft.segments[index])].append(index)
    for members, _ in reversed(order):
        if members[0] not in draft.drops:
            continue
        if barrier := _lack_of_room(draft, members, room) or _hole(draft, members, not_whole):
            draft.barriers.update(dict.fromkeys(members, barrier))
            continue
        draft.restore(members)
        for index in members:
            not_whole[kind_of(draft.segments[index])].pop()


def _lack_of_room(draft: Draft, members: list[int], room: int) -> Barrier | None:
    if (over := draft.used + sum(map(draft.whole.__getitem__, members)) - room) > 0:
        return Barrier(over_limit=over)
    pooled = [draft.whole[index] for index in members if draft.pool_of[index] is not None]
    if pooled and (over := sum(pooled) - draft.ledger.unused) > 0:
        return Barrier(over_quotas=over)
    return None


def _hole(draft: Draft, members: list[int], not_whole: dict[Kind, list[int]]) -> Barrier | None:
    """A conversation must get no hole, so of each kind only the latest that are missing may return."""
    depth: dict[Kind, int] = defaultdict(int)
    for index in sorted(members, reverse=True):
        kind = kind_of(draft.segments[index])
        depth[kind] += 1
        if (latest := not_whole[kind][-depth[kind]]) != index:
            return Barrier(hole=latest)
    return None
