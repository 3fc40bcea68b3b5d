"""Sharing room between segments that are all to stay, such as the results of parallel tool calls."""

from collections.abc import Iterable, Sequence

from tally.budget.draft import Draft
from tally.budget.order import Unit
from tally.budget.outcome import Squeeze
from tally.budget.segment import Priority


def level(draft: Draft, members: Iterable[int], change: int, squeeze: Squeeze) -> None:
    """Change what the members hold by `change` tokens, with the longest cut to one length.

    Sizes 10, 500, 900 brought down to 410 become 10, 200, 200. None is dropped, so more may be left.
    """
    by_size = sorted(filter(draft.may_cut, members), key=draft.whole.__getitem__)
    total = draft.held_by(by_size) + change
    for position, index in enumerate(by_size):
        draft.cut_towards(index, total // (len(by_size) - position), squeeze)
        total -= draft.tokens[index]


def cut_the_bulky(draft: Draft, order: Sequence[Unit], room: int) -> list[list[int]]:
    """Before anything is dropped, cut each unit that holds over half the room. Returns who was cut."""
    pinned = (index for index, segment in enumerate(draft.segments) if segment.priority == Priority.PINNED)
    half = (room - draft.held_by(pinned)) // 2
    levelled = []
    for unit in order:
        if (over := draft.used - room) <= 0:
            break
        members = [
            index
            for index in unit.members
            if draft.may_cut(index)
            and draft.pool_of[index] is None
            and draft.segments[index].priority != Priority.NEWEST
        ]
        if members and (surplus := draft.held_by(members) - half) > 0:
            level(draft, members, -min(over, surplus), Squeeze(None, room, over, bulky=True))
            levelled.append(members)
    return levelled


def give_back(draft: Draft, levelled: list[list[int]], room: int) -> None:
    """Room that is left at the end goes to those that `cut_the_bulky` cut, the most valuable first."""
    for members in reversed(levelled):
        cut = [index for index in members if index in draft.cuts]
        if cut and (free := room - draft.used) > 0:
            level(draft, cut, free, draft.cuts[cut[0]][1])
