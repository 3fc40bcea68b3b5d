"""Texts of up to 15 bytes and their counts, held in arrays, without an object for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tally.vocab.training.pairs import Integers

CELL = 16
"""The bytes that hold one text: its own, then zeros, and its length in the last."""

_WORD = CELL // 2
_FIRST_BYTES = np.array([2 ** (8 * size) - 1 for size in range(_WORD + 1)], np.uint64)
_MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class ShortTexts(NamedTuple):
    heads: NDArray[np.uint64]
    """The first half of each cell."""
    tails: NDArray[np.uint64]
    counts: Integers

    @classmethod
    def within(cls, data: bytes, starts: Integers, lengths: Integers, counts: Integers) -> "ShortTexts":
        word_at: NDArray[np.uint64] = np.ndarray(len(data) + _WORD, "<u8", data + bytes(CELL), strides=(1,))
        heads = word_at[starts] & _FIRST_BYTES.take(lengths, mode="clip")
        tails = word_at[starts + _WORD] & _FIRST_BYTES.take(lengths - _WORD, mode="clip")
        return cls(heads, tails | (lengths << 56).view(np.uint64), counts)

    @classmethod
    def joined(cls, tables: Sequence["ShortTexts"]) -> "ShortTexts":
        return cls(*map(np.concatenate, zip(*tables, strict=True)))

    def summed(self) -> "ShortTexts":
        """Equal texts as one. A hash brings them together, so a text may, rarely, still come twice."""
        order = _like_with_like((self.heads * _MIX[0] + self.tails) * _MIX[1])
        heads, tails = self.heads.take(order), self.tails.take(order)
        is_first = np.ones(len(order), bool)
        is_first[1:] = (heads[1:] != heads[:-1]) | (tails[1:] != tails[:-1])
        firsts = np.flatnonzero(is_first)
        return ShortTexts(heads[firsts], tails[firsts], np.add.reduceat(self.counts.take(order), firsts))

    def cells(self) -> NDArray[np.uint8]:
        """A row for each text."""
        return np.stack((self.heads, self.tails), axis=1).astype("<u8", copy=False).view(np.uint8)

    def texts(self) -> list[bytes]:
        return [cell[: cell[-1]] for cell in as_bytes(self.cells())]


def as_bytes(cells: NDArray[np.uint8]) -> list[bytes]:
    rows: list[bytes] = cells.view(f"V{CELL}").ravel().tolist()
    return rows


def _like_with_like(hashes: NDArray[np.uint64]) -> Integers:
    """An order by the hashes' high bits. Sorting with each index in the low bits is faster than `argsort`."""
    index_bits = np.uint64(2 ** len(hashes).bit_length() - 1)
    tagged = (hashes & ~index_bits) | np.arange(len(hashes), dtype=np.uint64)
    tagged.sort()
    return (tagged & index_bits).view(np.int64)
