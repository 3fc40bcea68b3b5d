"""Wrapping blocks into rows. A row is found from any offset, with no layout of the text before it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from tally_gui.text.buffer import Block, TextBuffer
from tally_gui.text.cells import Cells, cells_of, direction
from tally_gui.text.shape import Typeface
from tally_gui.text.token_source import TokenSource

_LONGEST_WORD = 24
"""In cells. A longer one is broken where the row ends."""


class Mode(IntEnum):
    TEXT = 0
    TOKENS = 1
    IDS = 2


class Row(NamedTuple):
    start: int
    end: int
    cells: Cells
    """Their bounds count from the start of the block."""
    block: Block
    right_to_left: bool

    def offset_of(self, cell: int) -> int:
        return self.block.start + self.cells.bounds[cell]

    def cell_at(self, offset: int) -> int:
        """The cell that holds this byte."""
        return max(0, bisect_right(self.cells.bounds, offset - self.block.start) - 1)

    def cell_from(self, offset: int) -> int:
        """The first cell that starts at this byte or later."""
        return min(len(self.cells.texts), bisect_left(self.cells.bounds, offset - self.block.start))

    @property
    def last_stop(self) -> int:
        """The last cell before which the caret can stand, which is never after a line end."""
        texts = self.cells.texts
        return len(texts) - (bool(texts) and texts[-1].endswith("\n"))


class Rows:
    """The rows of one text at one width. Any change makes a new `Rows`; wrapped blocks are cached."""

    def __init__(
        self, buffer: TextBuffer, face: Typeface, width: int, cuts: tuple[int, ...], ids: TokenSource | None
    ) -> None:
        """A row always starts at each of `cuts`. With `ids`, cells are token ids, not characters."""
        self._buffer, self._face, self._width, self._cuts, self._ids = buffer, face, width, cuts, ids
        self._block_rows: list[Row] = []

    def at(self, offset: int) -> Row:
        rows = self._block_rows
        if not (rows and rows[0].start <= offset < rows[-1].end):
            rows = self._block_rows = self._wrap(self._buffer.block_at(offset))
        return rows[bisect_right(rows, offset, key=lambda row: row.start) - 1]

    def downwards(self, offset: int) -> Iterator[Row]:
        data = self._buffer.data
        yield (row := self.at(offset))
        while row.end < len(data) or (row.start < row.end and data.endswith(b"\n")):
            yield (row := self.at(row.end))

    def upwards(self, offset: int) -> Iterator[Row]:
        yield (row := self.at(offset))
        while row.start:
            yield (row := self.at(row.start - 1))

    def step(self, offset: int, rows: int) -> Row:
        """The row so many below, or above if negative, as far as the text goes."""
        walk = self.downwards(offset) if rows > 0 else self.upwards(offset)
        return [row for _, row in zip(range(abs(rows) + 1), walk, strict=False)][-1]

    def _wrap(self, block: Block) -> list[Row]:
        cells = self._id_cells(block) if self._ids else cells_of(self._buffer.data[block.start : block.end])
        cuts = tuple(cut - block.start for cut in self._cuts if block.start < cut < block.end)
        parts, right_to_left = _wrap(cells, self._face, self._width, cuts)
        bounds = [block.start, *(block.start + part.bounds[0] for part in parts[1:]), block.end]
        return [
            Row(start, end, part, block, right_to_left)
            for (start, end), part in zip(pairwise(bounds), parts, strict=True)
        ]

    def _id_cells(self, block: Block) -> Cells:
        assert self._ids
        tokens = [
            token for _, token in self._ids.tokens(block.start, block.end) if token.start >= block.start
        ]
        starts = [token.start - block.start for token in tokens]
        return Cells(tuple(f" {token.id} " for token in tokens), (*starts, block.end - block.start))


@lru_cache(maxsize=512)
def _wrap(cells: Cells, face: Typeface, width: int, cuts: tuple[int, ...]) -> tuple[list[Cells], bool]:
    """Rows break before a space, as pieces do. So every vocabulary shows a text in the same rows."""
    texts, bounds = cells
    edges = list(accumulate(map(face.width_of, texts), initial=0.0))
    stops = sorted({*(bisect_left(bounds, cut) for cut in cuts), len(texts)})
    parts, first = [], 0
    for stop in stops:
        while first < stop:
            end = max(first + 1, bisect_right(edges, edges[first] + width, first, stop + 1) - 1)
            if end < stop and texts[end].endswith("\n"):
                end += 1  # a line end may hang in the margin
            elif end < stop:
                spaces = (at for at in range(end, max(first, end - _LONGEST_WORD), -1) if texts[at] == " ")
                end = next(spaces, end)
            while end < stop and bounds[end] == bounds[end - 1]:
                end += 1  # some tokenizers give the tokens of one character the same offset
            parts.append(cells.part(first, end))
            first = end
    return parts or [cells], direction("".join(texts)) == "rtl"
