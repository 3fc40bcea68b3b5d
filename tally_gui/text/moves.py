"""Where the caret goes: by cell and by word."""

from collections.abc import Iterator
from itertools import dropwhile, groupby, islice

from tally_gui.text.rows import Rows

_LONGEST_WORD = 1000


def cells_from(rows: Rows, offset: int, forwards: bool) -> Iterator[tuple[str, int]]:
    """Each cell that the caret would cross, and where it would then stand."""
    for row in rows.downwards(offset) if forwards else rows.upwards(offset):
        texts = row.cells.texts
        cells = range(row.cell_at(offset), len(texts)) if forwards else reversed(range(row.cell_from(offset)))
        for cell in cells:
            yield texts[cell], row.offset_of(cell + forwards)


def by_cell(rows: Rows, offset: int, forwards: bool) -> int:
    return next(cells_from(rows, offset, forwards), ("", offset))[1]


def by_word(rows: Rows, offset: int, forwards: bool) -> int:
    """Over any spaces, and then over one word, one run of punctuation or one line end."""
    cells = list(islice(cells_from(rows, offset, forwards), _LONGEST_WORD))
    for kind, run in groupby(dropwhile(lambda cell: _kind(cell) == "space", cells), _kind):
        return list(run)[0 if kind == "line end" else -1][1]
    return cells[-1][1] if cells else offset


def word_around(rows: Rows, offset: int) -> tuple[int, int]:
    kind = _kind(next(cells_from(rows, offset, True), ("", 0)))

    def edge(forwards: bool) -> int:
        cells = islice(cells_from(rows, offset, forwards), _LONGEST_WORD)
        first_kind, run = next(groupby(cells, _kind), ("", iter(())))
        return list(run)[-1][1] if first_kind == kind else offset

    return edge(False), edge(True)


def _kind(cell: tuple[str, int]) -> str:
    text = cell[0]
    if text.endswith("\n"):
        return "line end"
    if text.isspace():
        return "space"
    return "word" if text[:1].isalnum() or text == "_" else "punctuation"
