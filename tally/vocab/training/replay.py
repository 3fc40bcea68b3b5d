"""A text's tokens after any number of merges.

The text is laid out once, a cell to each byte or character. Each gap between cells closes at one
merge, or never. So the state after any step is a comparison, and going back costs nothing.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tally.vocab.training.pairs import Integers

NEVER = 2**31 - 1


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


class Cell(NamedTuple):
    id: int
    size: int
    """In bytes of the text. An end mark has none."""
    joined_at: int
    """The merge that joins it to the cell before."""


class Replay:
    def __init__(
        self, pieces: Iterable[tuple[int, Sequence[Cell]]], names: Sequence[bytes], first_merge_id: int
    ) -> None:
        """Takes each piece's offset and cells, and every token's text by id."""
        self._names, self._first_merge_id = names, first_merge_id
        pieces = list(pieces)
        table = np.array([cell for _, cells in pieces for cell in cells], np.int64).reshape(-1, 3)
        self._ids, sizes, self._joined_at = table.T
        self._pieces = [(start, start + sum(cell.size for cell in cells)) for start, cells in pieces]
        # The white space that the textbook variant leaves out pushes later pieces along.
        gaps = np.array([start for start, _ in self._pieces]) - np.array(
            [0, *(end for _, end in self._pieces)][:-1]
        )
        self._ends = np.cumsum(sizes) + np.repeat(
            np.cumsum(gaps, dtype=np.int64), [len(cells) for _, cells in pieces]
        )
        self._starts = self._ends - sizes

    def count(self, merges: int) -> int:
        return int((self._joined_at > merges).sum())

    def tokens(self, merges: int, start: int = 0, stop: int | None = None) -> list[Span]:
        """The tokens that overlap a range of the text's bytes, after so many merges."""
        firsts, ends = self._bounds(merges, start, stop)
        if not len(firsts):
            return []
        inside = self._joined_at[firsts[0] : ends[-1]]
        steps = np.maximum.reduceat(np.where(inside > merges, 0, inside), firsts - firsts[0])
        ids = np.where(steps > 0, self._first_merge_id + steps - 1, self._ids[firsts]).tolist()
        starts, stops = self._starts[firsts].tolist(), self._ends[ends - 1].tolist()
        return list(map(Span, ids, map(self._names.__getitem__, ids), starts, stops, steps.tolist()))

    def next_merges(self, merges: int, start: int = 0, stop: int | None = None) -> list[tuple[int, int, int]]:
        """Where the next merge applies: the start, middle and end of each pair in the range."""
        firsts, ends = self._bounds(merges + 1, start, stop)
        middles = np.flatnonzero(self._joined_at == merges + 1)
        middles = middles[(middles > firsts[0]) & (middles < ends[-1])] if len(firsts) else middles[:0]
        tokens = np.searchsorted(firsts, middles) - 1
        places = self._starts[firsts[tokens]], self._starts[middles], self._ends[ends[tokens] - 1]
        return list(zip(*(column.tolist() for column in places), strict=True))

    def piece_at(self, offset: int) -> tuple[int, int] | None:
        position = bisect_right(self._pieces, offset, key=lambda piece: piece[0]) - 1
        return self._pieces[position] if position >= 0 and offset < self._pieces[position][1] else None

    def trees(self, start: int, stop: int) -> list[Node]:
        """How each of the final tokens in the range is built."""
        firsts, ends = self._bounds(NEVER - 1, start, stop)
        return list(map(self._tree, firsts.tolist(), ends.tolist()))

    def _bounds(self, merges: int, start: int, stop: int | None) -> tuple[Integers, Integers]:
        """The first cell of each token in the range, and the cell after its last."""
        bounds = np.append(np.flatnonzero(self._joined_at > merges), len(self._ids))
        firsts, ends = bounds[:-1], bounds[1:]
        # A lone end mark has no width, and goes with the byte before it.
        starts = np.minimum(self._starts[firsts], self._ends[ends - 1] - 1)
        wanted = (self._ends[ends - 1] > start) & (starts < (NEVER if stop is None else stop))
        return firsts[wanted], ends[wanted]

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
