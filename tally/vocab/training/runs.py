"""Counting *runs*: the stretches of text between safe points, mostly one word each.

Text repeats its runs, so counting them first leaves the split pattern a small fraction of the work.
And most are short enough to be counted as two numbers each, in arrays, without making an object.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tally.vocab.chunks import safe_point

_WORD = 8
_SHORT = 2 * _WORD - 1
_FIRST_BYTES = np.array([2 ** (8 * size) - 1 for size in range(_WORD + 1)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class _ShortRuns(NamedTuple):
    heads: NDArray[np.uint64]
    """The first eight bytes."""
    tails: NDArray[np.uint64]
    """The next seven, then the length."""
    counts: NDArray[np.int64]


def count_runs(blocks: Iterable[Sequence[bytes]]) -> tuple[list[bytes], list[int]]:
    """The runs of some blocks of texts, and their counts. The same run may come more than once."""
    long: Counter[bytes] = Counter()
    tables = [_distinct(_find_runs(texts, long)) for texts in blocks]
    if not tables:
        return [], []
    heads, tails, counts = _distinct(_ShortRuns(*map(np.concatenate, zip(*tables, strict=True))))
    cells = np.stack((heads, tails), axis=1).astype("<u8").view(f"V{2 * _WORD}").ravel().tolist()
    return [*(cell[: cell[-1]] for cell in cells), *long], [*counts.tolist(), *long.values()]


def _find_runs(texts: Sequence[bytes], long: Counter[bytes]) -> _ShortRuns:
    """Every short run. The others are added to `long`."""
    data = b"".join([*texts, bytes(2 * _WORD)])
    size = len(data) - 2 * _WORD
    is_bound = np.ones(size + 1, bool)
    is_bound[1:] = _safe_between().take(np.ndarray(size, "<u2", data, strides=(1,)))
    is_bound[np.cumsum([0, *map(len, texts)])] = True
    bounds = np.flatnonzero(is_bound)
    lengths = np.diff(bounds)
    (long_ones,) = (lengths > _SHORT).nonzero()
    long.update(map(data.__getitem__, map(slice, bounds[long_ones].tolist(), bounds[long_ones + 1].tolist())))

    starts, lengths = np.delete(bounds[:-1], long_ones), np.delete(lengths, long_ones)
    word_at: NDArray[np.uint64] = np.ndarray(size + _WORD, "<u8", data, strides=(1,))
    heads = word_at[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    tails = word_at[starts + _WORD] & _FIRST_BYTES.take(lengths - _WORD, mode="clip")
    return _ShortRuns(heads, tails | (lengths << 56).view(np.uint64), np.ones_like(lengths))


def _distinct(runs: _ShortRuns) -> _ShortRuns:
    """A hash only brings equal runs together. Their bytes decide."""
    order = _like_with_like((runs.heads * _MIX[0] + runs.tails) * _MIX[1])
    heads, tails = runs.heads.take(order), runs.tails.take(order)
    is_first = np.ones(len(order), bool)
    is_first[1:] = (heads[1:] != heads[:-1]) | (tails[1:] != tails[:-1])
    firsts = np.flatnonzero(is_first)
    return _ShortRuns(heads[firsts], tails[firsts], np.add.reduceat(runs.counts.take(order), firsts))


def _like_with_like(hashes: NDArray[np.uint64]) -> NDArray[np.int64]:
    """An order by the hashes' high bits. Sorting with each index in the low bits is faster than `argsort`."""
    index_bits = np.uint64(2 ** len(hashes).bit_length() - 1)
    tagged = (hashes & ~index_bits) | np.arange(len(hashes), dtype=np.uint64)
    tagged.sort()
    return (tagged & index_bits).view(np.int64)


@cache
def _safe_between() -> NDArray[np.bool]:
    """For any two bytes, read as one number: whether they alone make the place between them safe."""
    table = np.zeros(2**16, bool)
    table[: 2**15] = [safe_point(two.to_bytes(2, "little"), 0) == 1 for two in range(2**15)]
    return table
