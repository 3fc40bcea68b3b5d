"""Cells: what a reader takes for one character, and what is drawn for those that have no look."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from tally.display import printable, to_bytes, to_text

_WHITE_SPACE = {" ": "·", "\t": "→   "}
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))
_FLAG = "\U0001f3f4"  # the flags of Scotland and Wales are this one and invisible tags


class Cells(NamedTuple):
    texts: Sequence[str]
    bounds: Sequence[int]
    """The byte offset at which each starts, then the end."""

    def part(self, first: int, stop: int) -> "Cells":
        return Cells(self.texts[first:stop], self.bounds[first : stop + 1])


class Glyphs(NamedTuple):
    text: str
    tone: str | None = None
    """The colour of a stand-in, which is not the text itself."""


@lru_cache(maxsize=512)
def cells_of(data: bytes) -> Cells:
    """Grapheme clusters, except that nothing invisible hides in its neighbour's."""
    text = to_text(data)
    if text.isascii() and "\r" not in text:
        return Cells(text, range(len(text) + 1))
    import regex

    texts = regex.findall(r"\X", text)
    if len(texts) < len(text):
        texts = [cell for cluster in texts for cell in ([cluster] if _is_one_cell(cluster) else cluster)]
    return Cells(tuple(texts), tuple(accumulate(map(len, map(to_bytes, texts)), initial=0)))


@lru_cache(maxsize=8192)
def glyphs_of(cell: str, white_space: bool = True, line_ends: bool = True) -> Glyphs:
    """What is drawn for a cell. It is as wide with white space shown as without."""
    if cell in _WHITE_SPACE:
        mark = _WHITE_SPACE[cell]
        return Glyphs(mark, "faint") if white_space else Glyphs(" " * len(mark))
    if cell == "\n":
        return Glyphs("↵", "faint") if line_ends else Glyphs(" ")
    if cell == "\r\n":
        return Glyphs("\\r↵", "warn")
    if len(cell) > 1 or printable(cell) == cell:
        return Glyphs(cell)
    return Glyphs("␣" if unicodedata.category(cell) == "Zs" else printable(cell), "warn")


def direction(text: str) -> str:
    """`rtl` if the first letter runs right to left, `mixed` if only a later one does, else `ltr`."""
    if text.isascii() or {"R", "AL", "AN"}.isdisjoint(map(unicodedata.bidirectional, set(text))):
        return "ltr"
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return "mixed" if next(strong, "L") == "L" else "rtl"


def _is_one_cell(cluster: str) -> bool:
    if len(cluster) == 1 or cluster == "\r\n" or cluster[0] == _FLAG:
        return True
    # Joiners belong in emoji and in many scripts, but do nothing after a Latin letter.
    visible = cluster if cluster[0].isascii() else cluster.translate(_JOINERS)
    return bool(visible) and printable(visible) == visible
