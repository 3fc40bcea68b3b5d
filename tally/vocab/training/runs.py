"""Counting *runs*: the stretches of text between safe points, mostly one word each.

Text repeats its runs, so counting them first leaves the split pattern a small fraction of the work.
And they can be counted in arrays, without making an object of each.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tally.vocab.chunks import safe_point

_WORD = 8
_FIRST_BYTES = np.array([2 ** (8 * size) - 1 for size in range(_WORD + 1)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


def count_runs(texts: Sequence[bytes]) -> Iterator[tuple[bytes, int]]:
    """Runs and their counts. The same run may come more than once."""
    data = b"".join([*texts, bytes(2 * _WORD)])
    size = len(data) - 2 * _WORD
    if not size:
        return iter(())
    is_bound = np.ones(size + 1, bool)
    is_bound[1:-1] = _safe_between().take(np.ndarray(size - 1, "<u2", data, strides=(1,)))
    is_bound[np.cumsum(list(map(len, texts)))] = True
    bounds = np.flatnonzero(is_bound)
    starts, lengths = bounds[:-1], np.diff(bounds)

    word_at: NDArray[np.uint64] = np.ndarray(size + _WORD, "<u8", data, strides=(1,))
    heads = word_at[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    tails = word_at[starts + _WORD] & _FIRST_BYTES.take(lengths - _WORD, mode="clip")
    order = _like_with_like((heads * _MIX[0] + tails) * _MIX[1])
    heads, tails, lengths = heads[order], tails[order], lengths[order]

    # The hash only brings equal runs together. Their bytes decide, and a longer run stands alone.
    is_first = lengths > 2 * _WORD
    is_first[0] = True
    is_first[1:] |= (heads[1:] != heads[:-1]) | (tails[1:] != tails[:-1]) | (lengths[1:] != lengths[:-1])
    firsts = np.flatnonzero(is_first)
    starts = starts[order[firsts]]
    runs = [
        data[start:end]
        for start, end in zip(starts.tolist(), (starts + lengths[firsts]).tolist(), strict=True)
    ]
    return zip(runs, np.diff(firsts, append=len(order)).tolist(), strict=True)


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
