"""Where the leaves and joins of a merge tree go, counted in leaves across and levels up."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from tally.vocab.merge import MergeStep

if TYPE_CHECKING:
    from tally.vocab.training.replay import Node


class Spot(NamedTuple):
    column: float
    level: int


class Branch(NamedTuple):
    """A join, above and between its two parts."""

    join: MergeStep
    spot: Spot
    left: Spot
    right: Spot


def branches_of(joins: Sequence[MergeStep]) -> list[Branch]:
    tops: dict[int, Spot] = {}  # The top of each tree so far, by its first leaf.
    branches = []
    for join in joins:
        left, right = (tops.get(leaf, Spot(leaf, 0)) for leaf in (join.start, join.middle))
        tops[join.start] = Spot((left.column + right.column) / 2, max(left.level, right.level) + 1)
        branches.append(Branch(join, tops[join.start], left, right))
    return branches


def flatten(trees: Sequence["Node"]) -> tuple[list[bytes], list[MergeStep]]:
    """The leaves and joins of a training run's trees. Without recursion, since they may be very deep."""
    leaves: list[bytes] = []
    joins: list[MergeStep] = []
    starts: list[int] = []  # The first leaf of each finished part.
    waiting = [(tree, False) for tree in reversed(trees)]
    while waiting:
        node, parts_done = waiting.pop()
        if not node.parts:
            starts.append(len(leaves))
            leaves.append(node.span.text)
        elif parts_done:
            middle = starts.pop()
            joins.append(MergeStep(node.span.step, starts[-1], middle, len(leaves)))
        else:
            waiting += [(node, True), *((part, False) for part in reversed(node.parts))]
    return leaves, sorted(joins)
