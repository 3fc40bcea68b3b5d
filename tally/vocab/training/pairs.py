"""The corpus as integer symbols, and its neighbouring pairs in order of frequency.

Each distinct piece is laid out once, one cell to a byte. A *place* is the gap before a cell, and it
holds the symbol that ends there and the one that starts there. Here is `abc`, before and after `a b`
merges, with `-` for none:

    place     0  1  2  3          0   1  2   3
    ending    -  a  b  c          -   -  ab  c
    starting  a  b  c  -          ab  -  c   -

So a merge rewrites three places for each occurrence, and finds them from the symbols' widths alone.

A pair gains all its places in the merge that makes its newer symbol, and from then on only loses
them. That is why the heap can be lazy: a stored count is an upper bound, checked when it comes first.
"""

import heapq
from collections.abc import Container, Sequence
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Integers: TypeAlias = NDArray[np.int64]

_NONE = -1
_SIDE = 2**32
_BAR_STEP = 10
_FEW_PLACES = 600
_MIRROR = {byte: 255 - byte for byte in range(256)}


class Candidate(NamedTuple):
    """Sorts best first."""

    minus_count: int
    left_order: str
    right_order: str
    key: int
    places: Integers

    @property
    def symbols(self) -> tuple[int, int]:
        return self.key % _SIDE, self.key // _SIDE


class Spelling(NamedTuple):
    """Distinct pieces, as symbols."""

    symbols: NDArray[np.integer]
    """All pieces, one after another."""
    lengths: Integers
    counts: Integers


class PairTable:
    def __init__(
        self,
        alphabet: Sequence[bytes],
        pieces: Spelling,
        *,
        ties: str,
        lowest: int,
        taken: Container[bytes],
        for_drawing: bool,
    ) -> None:
        """A pair is never offered if it is rarer than `lowest`, or if its bytes are `taken`."""
        self.tokens = list(alphabet)
        self.size = int(pieces.lengths @ pieces.counts)
        """The corpus's tokens."""
        self._largest_first = ties == "largest"
        self._orders = list(map(self._order, alphabet))
        self._widths = [1] * len(alphabet)

        cells = np.insert(pieces.symbols.astype(np.int32), np.cumsum(pieces.lengths), _NONE)
        sides = np.empty((len(cells), 2), "<i4")
        self._ending, self._starting = sides.T
        self._starting[:], self._ending[:] = cells, np.roll(cells, 1)
        self._starting_unsigned = self._starting.view("<u4")
        self._keys = sides.view("<i8").ravel()  # both sides of a place, as one number
        self._weights = np.repeat(pieces.counts, pieces.lengths + 1)

        # Most pairs are too rare ever to be merged, so the heap holds only those that reach the bar.
        self._heap: list[Candidate] = []
        self._lowest, self._taken = max(1, lowest), taken
        self._bar = self._lowest if for_drawing else self.size
        # Draws have a list of their own, so that looking at the leaders cannot change what a seed gives.
        self._urn: list[Candidate] = []
        self._for_drawing = for_drawing
        self._lower_bar()

    def has_pairs(self) -> bool:
        return bool(((self._ending | self._starting) >= 0).any())

    def leaders(self, wanted: int) -> list[Candidate]:
        """The most frequent pairs, best first."""
        found: list[Candidate] = []
        while len(found) < wanted:
            if self._heap:
                actual = self._recount(heapq.heappop(self._heap))
                if -actual.minus_count < self._bar:
                    continue
                if self._heap and self._heap[0] < actual:
                    heapq.heappush(self._heap, actual)
                else:
                    found.append(actual)
            elif self._bar > self._lowest:
                self._lower_bar()
                found.clear()
            else:
                break
        for candidate in found:
            heapq.heappush(self._heap, candidate)
        return found

    def draw(self, random: Random) -> Candidate:
        """Any pair that could be offered, with a probability in proportion to its count."""
        most = -self.leaders(1)[0].minus_count
        while True:
            slot, needed = int(random.random() * len(self._urn)), random.random() * most
            if -self._urn[slot].minus_count > needed:
                actual = self._urn[slot] = self._recount(self._urn[slot])
                if -actual.minus_count < self._lowest:
                    self._urn[slot] = self._urn[-1]
                    self._urn.pop()
                elif -actual.minus_count > needed:
                    return actual

    def occurrences(self, candidate: Candidate) -> tuple[Integers, int]:
        """The places where a merge would apply, going from left to right, and the tokens it would save."""
        left, right = candidate.symbols
        if left != right:
            return candidate.places, -candidate.minus_count
        # In a run such as `aaaaa`, every other pair is merged, starting with the first.
        places = np.sort(candidate.places)
        numbers = np.arange(len(places))
        starts_run = np.diff(places, prepend=places[0]) != self._widths[left]
        places = places[(numbers - np.maximum.accumulate(numbers * starts_run)) % 2 == 0]
        return places, int(self._weights.take(places).sum())

    def merge(self, candidate: Candidate, places: Integers, saved: int) -> None:
        left, right = candidate.symbols
        new = len(self.tokens)
        self.tokens.append(self.tokens[left] + self.tokens[right])
        self._orders.append(self._order(self.tokens[new]))
        self._widths.append(self._widths[left] + self._widths[right])
        self.size -= saved
        if self._heap and self._heap[0] is candidate:
            heapq.heappop(self._heap)  # which saves a recount that could only find none

        starts, ends = places - self._widths[left], places + self._widths[right]
        self._keys[places] = _NONE
        self._starting[starts] = new
        self._ending[ends] = new
        # Read as unsigned, none is above every symbol. So this leaves out the ends of pieces, and the
        # places where two new symbols meet, which are among the starts already.
        after = ends[self._starting_unsigned[ends] < new]
        self._push(*self._group(np.concatenate((starts[self._ending[starts] != _NONE], after))))

    def _order(self, token: bytes) -> str:
        """A string that sorts as the tie rule wants. In reverse, `ab` must come before `a`."""
        text = token.decode("latin-1")
        return text.translate(_MIRROR) + "\u0100" if self._largest_first else text

    def _recount(self, stored: Candidate) -> Candidate:
        minus_count, left_order, right_order, key, places = stored
        left_over = places[self._keys.take(places) == key]
        if len(left_over) == len(places):
            return stored
        minus_count = -int(np.add.reduce(self._weights.take(left_over)))
        return Candidate(minus_count, left_order, right_order, key, left_over)

    def _lower_bar(self) -> None:
        self._heap.clear()
        groups = self._group(np.flatnonzero((self._ending | self._starting) >= 0))
        self._bar = max(self._lowest, min(self._bar, int(groups[-1].max(initial=0))) // _BAR_STEP)
        self._push(*groups)

    def _group(self, places: Integers) -> tuple[Integers, Integers, Integers]:
        """The places sorted by pair, where each pair's begin and end, and each pair's count."""
        keys, places = self._sort(places)
        changes = np.empty(len(keys) + 1, bool)
        changes[0] = changes[-1] = True
        np.not_equal(keys[1:], keys[:-1], out=changes[1:-1])
        (bounds,) = changes.nonzero()
        return places, bounds, np.add.reduceat(self._weights.take(places), bounds[:-1])

    def _sort(self, places: Integers) -> tuple[Integers, Integers]:
        """A number for each place's pair, and the places, both in the order of those numbers."""
        keys = self._keys.take(places)
        symbol_bits, place_bits = len(self.tokens).bit_length(), len(self._keys).bit_length()
        if len(places) < _FEW_PLACES or 2 * symbol_bits + place_bits > 63:
            order = keys.argsort()
            return keys[order], places[order]
        # Pair and place as one number sort several times faster, and leave each pair's places in the
        # order of memory.
        keys -= (keys >> 32) * (_SIDE - 2**symbol_bits)
        keys <<= place_bits
        keys |= places
        keys.sort()
        places = keys & (2**place_bits - 1)
        keys >>= place_bits
        return keys, places

    def _push(self, places: Integers, bounds: Integers, counts: Integers) -> None:
        tokens, orders = self.tokens, self._orders
        for group in (counts >= self._bar).nonzero()[0].tolist():
            own = places[bounds.item(group) : bounds.item(group + 1)]
            key = self._keys.item(own.item(0))
            right, left = divmod(key, _SIDE)
            if tokens[left] + tokens[right] not in self._taken:
                candidate = Candidate(-counts.item(group), orders[left], orders[right], key, own)
                heapq.heappush(self._heap, candidate)
                if self._for_drawing:
                    self._urn.append(candidate)
