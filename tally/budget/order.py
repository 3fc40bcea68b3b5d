"""The order in which segments give way."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from tally.budget.segment import Priority, Segment

Kind: TypeAlias = tuple[Priority, float, str | None]

_RANK = {Priority.OLDEST: 0, Priority.MIDDLE: 1, Priority.NEWEST: 2, Priority.PINNED: 3}


class Unit(NamedTuple):
    """Segments that are dropped together: a group, or one on its own."""

    members: list[int]
    """The least valuable first."""
    priority: Priority
    """That of the most valuable. A pinned unit may be cut, but never dropped."""


def trimming_order(segments: Sequence[Segment]) -> list[Unit]:
    """Oldest, middle, newest; then lower score; then lower index. Pinned segments are not in it.

    A group stands where its most valuable member would. Where that one is pinned, the others
    come last of all, with those of one kind as a unit.
    """
    values = list(map(value_of, segments))
    by_value = sorted(range(len(segments)), key=values.__getitem__)
    groups: dict[str, list[int]] = {}
    for index in by_value:
        if (group := segments[index].group) is not None:
            groups.setdefault(group, []).append(index)

    droppable = []
    anchored: dict[Kind, list[int]] = {}
    for index in by_value:
        segment = segments[index]
        if segment.priority == Priority.PINNED:
            continue
        members = [index] if segment.group is None else groups[segment.group]
        if segments[members[-1]].priority == Priority.PINNED:
            anchored.setdefault(kind_of(segment), []).append(index)
        elif index == members[-1]:
            droppable.append(Unit(members, segment.priority))
    return droppable + [Unit(members, Priority.PINNED) for members in anchored.values()]


def value_of(segment: Segment) -> tuple[int, float]:
    """Less gives way first. Between equals, the earlier does."""
    return _RANK[segment.priority], segment.score


def kind_of(segment: Segment) -> Kind:
    """Segments of one kind differ in value only by their place."""
    return segment.priority, segment.score, segment.pool
