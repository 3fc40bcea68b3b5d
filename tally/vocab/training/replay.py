"""A text's tokens after any number of merges.

The text is laid out once, a cell to each byte or character. Each gap between cells closes at one
merge, or never. So the state after any step is a comparison, and going back costs nothing.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from tally.vocab.training.pairs import Integers
from tally.vocab.training.steps import Pair

NEVER = 2**31 - 1
Cells: TypeAlias = Integers


class Span(NamedTuple):
    """A token, and the bytes of the text that it stands for."""

    id: int
    text: bytes
    start: int
    end: int
    step: int
    """The merge that made it, or 0."""


class Node(NamedTuple):
    span: Span
    parts: tuple["Node", ...]
    """The two that it was merged from, or none."""


def cells(ids: Sequence[int], sizes: Sequence[int], joined_at: Sequence[int]) -> Cells:
    """Each cell's first token, its size in bytes, and the merge that joins it to the cell before."""
    return np.array([ids, sizes, joined_at], np.int64)


class Replay:
    def __init__(
        self, text: bytes, pieces: Sequence[tuple[int, Cells]], names: Sequence[bytes], first_merge_id: int
    ) -> None:
        """Takes each piece's offset and cells, and every token's text by id."""
        self.text = text
        self._names, self._first_merge_id = names, first_merge_id
        self._ids, sizes, self._joined_at = np.hstack([cells([], [], []), *(own for _, own in pieces)])
        lengths = np.array([own.shape[1] for _, own in pieces], np.int64)
        self._piece_bounds = np.append(0, np.cumsum(lengths))
        # The white space that the textbook variant leaves out pushes later pieces along.
        packed = np.cumsum(sizes) - sizes
        pushed = np.array([offset for offset, _ in pieces], np.int64) - packed[self._piece_bounds[:-1]]
        self._starts = packed + np.repeat(pushed, lengths)
        self._ends = self._starts + sizes
        self._closings = np.sort(self._joined_at)
        self._longest = max(map(len, names))

    def count(self, merges: int) -> int:
        return len(self._closings) - int(self._closings.searchsorted(merges, "right"))

    def tokens(self, merges: int, start: int = 0, stop: int = NEVER) -> list[Span]:
        """The tokens that overlap a range of the text's bytes, after so many merges."""
        bounds = self._bounds(merges, start, stop)
        firsts, lasts = bounds[:-1], bounds[1:] - 1
        if not len(firsts):
            return []
        inside = self._joined_at[bounds[0] : bounds[-1]]
        steps = np.maximum.reduceat(np.where(inside > merges, 0, inside), firsts - firsts[0])
        ids = np.where(steps > 0, self._first_merge_id + steps - 1, self._ids[firsts]).tolist()
        starts, stops = self._starts[firsts].tolist(), self._ends[lasts].tolist()
        return list(map(Span, ids, map(self._names.__getitem__, ids), starts, stops, steps.tolist()))

    def next_merges(self, merges: int, start: int = 0, stop: int = NEVER) -> list[tuple[int, int]]:
        """Where the next merge applies: the start and end of each pair that overlaps the range."""
        made = self.tokens(merges + 1, start, stop)
        return [(span.start, span.end) for span in made if span.step == merges + 1]

    def next_merge_after(self, merges: int, offset: int) -> int:
        """The first place from this offset on where the next merge applies, or else the first of all."""
        places = self._starts[self._joined_at == merges + 1]
        return int(places[places.searchsorted(offset) % len(places)])

    def places(self, pair: Pair, merges: int, start: int = 0, stop: int = NEVER) -> list[tuple[int, int]]:
        """Wherever these two tokens are neighbours in a piece, overlapping places too."""
        reach = len(pair.merged)
        return [
            (left.start, right.end)
            for left, right in pairwise(self.tokens(merges, start - reach, stop + reach))
            if (left.text, right.text) == pair[:2]
            and right.end > start
            and left.start < stop
            and self.piece_at(left.start) == self.piece_at(right.start)
        ]

    def piece_at(self, offset: int) -> tuple[int, int] | None:
        cell = int(self._ends.searchsorted(offset, "right"))
        if cell == len(self._ends) or offset < self._starts[cell]:
            return None
        piece = int(self._piece_bounds.searchsorted(cell, "right")) - 1
        first, end = self._piece_bounds[piece : piece + 2]
        return self._starts.item(first), self._ends.item(end - 1)

    def trees(self, start: int, stop: int, most_leaves: int = NEVER) -> list[Node]:
        """How the final tokens in the range are built. Where those are too large, their largest parts."""

        def is_too_large(merges: int) -> bool:
            bounds = self._bounds(merges, start, stop)
            return bool(len(bounds) and bounds[-1] - bounds[0] > most_leaves)

        merges = max(0, bisect_left(range(len(self._names)), True, key=is_too_large) - 1)
        return [self._tree(first, end) for first, end in pairwise(self._bounds(merges, start, stop).tolist())]

    def _bounds(self, merges: int, start: int, stop: int) -> Integers:
        """The first cell of each token in the range, then the cell after the last."""
        first, end = int(self._ends.searchsorted(start, "right")), int(self._starts.searchsorted(stop))
        if first >= end:
            return np.empty(0, np.int64)
        near = max(0, first - self._longest)
        gaps = near + np.flatnonzero(self._joined_at[near : end + self._longest] > merges)
        gaps = np.append(gaps, len(self._ids))
        return gaps[gaps.searchsorted(first, "right") - 1 : gaps.searchsorted(end) + 1]

    def _tree(self, first: int, end: int) -> Node:
        """Without recursion, since a token may be as deep as there are merges."""
        waiting: list[tuple[int, Node]] = []  # left parts, each with the step that joins it to what follows
        for cell in range(first, end):
            node = Node(
                self._span(self._ids.item(cell), self._starts.item(cell), self._ends.item(cell), 0), ()
            )
            next_step = self._joined_at.item(cell + 1) if cell + 1 < end else NEVER
            while waiting and waiting[-1][0] < next_step:
                step, left = waiting.pop()
                span = self._span(self._first_merge_id + step - 1, left.span.start, node.span.end, step)
                node = Node(span, (left, node))
            waiting.append((next_step, node))
        return node

    def _span(self, id_: int, start: int, end: int, step: int) -> Span:
        return Span(id_, self._names[id_], start, end, step)
