"""Counting pieces by way of *runs*: the stretches of text between safe points, mostly one word each.

Text repeats its runs, so counting them first leaves the split pattern a small fraction of the work.
Runs in turn repeat their *shapes*, and the pattern cuts all runs of one shape at the same places:

    ".\\nThe"   ";\\nAnd"   ->   "!\\nAaa"   ->   "!\\n" "Aaa"
"""

import string
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tally.display import to_bytes, to_text
from tally.vocab.chunks import safe_point
from tally.vocab.splits import Split
from tally.vocab.training.short_texts import CELL, ShortTexts, as_bytes
from tally.vocab.training.splitter import Splitter

# Characters that no pattern tells apart, but for the letters of a contraction such as `'ll`.
_ALIKE = (string.ascii_lowercase, string.ascii_uppercase, string.digits, '!"#$%&()*+,-.:;<=>?@[\\]^_`{|}~')
_TO_SHAPE = bytes.maketrans(
    "".join(_ALIKE).encode(), "".join(characters[0] * len(characters) for characters in _ALIKE).encode()
)


def count_by_runs(blocks: Iterable[Sequence[bytes]], splitter: Splitter) -> dict[str, int]:
    """The pieces of one or more blocks of texts."""
    assert splitter.split
    long: Counter[bytes] = Counter()
    short = ShortTexts.joined([_find_runs(texts, long).summed() for texts in blocks]).summed()
    runs, counts = list(long), list(long.values())
    table: dict[str, int] = {}
    if splitter.normaliser.steps:  # then a piece is no slice of its run
        runs += short.texts()
        counts += short.counts.tolist()
    else:
        short = _split_by_shape(short, splitter.split)
        for piece, count in zip(map(to_text, short.texts()), short.counts.tolist(), strict=True):
            table[piece] = table.get(piece, 0) + count
    for pieces, count in zip(splitter.pieces_of_each(runs), counts, strict=True):
        for piece in pieces:
            table[piece] = table.get(piece, 0) + count
    return table


def _split_by_shape(runs: ShortTexts, split: Split) -> ShortTexts:
    @cache
    def piece_lengths(shape: bytes) -> bytes:
        """A cell that has each piece's length where that piece starts, and zeros between."""
        pieces = map(to_bytes, split.pieces(to_text(shape[: shape[-1]])))
        return b"".join([len(piece).to_bytes(len(piece), "little") for piece in pieces]).ljust(CELL, b"\0")

    cells = runs.cells()
    shapes = np.frombuffer(cells.tobytes().translate(_TO_SHAPE), np.uint8).reshape(cells.shape).copy()
    with_apostrophe = np.flatnonzero(cells == ord("'")) // CELL
    shapes[with_apostrophe] = cells[with_apostrophe]
    lengths = np.frombuffer(b"".join(map(piece_lengths, as_bytes(shapes))), np.uint8)
    starts = np.flatnonzero(lengths)
    counts = runs.counts[starts // CELL]
    return ShortTexts.within(cells.tobytes(), starts, lengths[starts].astype(np.int64), counts).summed()


def _find_runs(texts: Sequence[bytes], long: Counter[bytes]) -> ShortTexts:
    """Every short run. The others are added to `long`."""
    data = b"".join(texts)
    is_bound = np.ones(len(data) + 1, bool)
    is_bound[1:] = _safe_between().take(np.ndarray(len(data), "<u2", data + b"\0\0", strides=(1,)))
    is_bound[np.cumsum([0, *map(len, texts)])] = True
    bounds = np.flatnonzero(is_bound)
    lengths = np.diff(bounds)
    (long_ones,) = (lengths >= CELL).nonzero()
    long.update(map(data.__getitem__, map(slice, bounds[long_ones].tolist(), bounds[long_ones + 1].tolist())))
    starts, lengths = np.delete(bounds[:-1], long_ones), np.delete(lengths, long_ones)
    return ShortTexts.within(data, starts, lengths, np.ones_like(lengths))


@cache
def _safe_between() -> NDArray[np.bool]:
    """For any two bytes, read as one number: whether they alone make the place between them safe."""
    table = np.zeros(2**16, bool)
    table[: 2**15] = [safe_point(two.to_bytes(2, "little"), 0) == 1 for two in range(2**15)]
    return table
