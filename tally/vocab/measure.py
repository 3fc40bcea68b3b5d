"""Counts of a text's prefixes and suffixes, and of several texts joined, from the counts of chunks."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, islice

from tally.vocab.cache import ChunkCache
from tally.vocab.chunks import safe_point, safe_point_before, split_chunks, split_evenly

_FINE_BYTES = 256


class ChunkMeasure:
    """One text, as running sums over its chunks. A probe adds up whole chunks and counts only the rest."""

    def __init__(
        self, data: bytes, chunks: Sequence[bytes], counts: Iterable[int], cache: ChunkCache
    ) -> None:
        self.data = data
        self._cache = cache
        # Tuples, which the garbage collector need not visit: there can be 100,000 measures.
        self._starts = tuple(accumulate(map(len, chunks), initial=0))
        self._tokens_before = tuple(accumulate(counts, initial=0))
        self._finer: dict[int, ChunkMeasure | None] = {}
        self.total = self._tokens_before[-1]

    def prefix(self, size: int) -> int:
        """The tokens of the first `size` bytes, counted alone."""
        chunk = bisect_right(self._starts, size) - 1
        start = self._starts[chunk]
        if size == start:
            return self._tokens_before[chunk]
        finer = self._look_closer(chunk)
        rest = finer.prefix(size - start) if finer else self._cache.count(self.data[start:size])
        return self._tokens_before[chunk] + rest

    def suffix(self, size: int) -> int:
        """The tokens of the last `size` bytes, counted alone."""
        if size == 0:
            return 0
        start = len(self.data) - size
        chunk = bisect_right(self._starts, start) - 1
        end = self._starts[chunk + 1]
        finer = self._look_closer(chunk)
        rest = finer.suffix(end - start) if finer else self._cache.count(self.data[start:end])
        return rest + self.total - self._tokens_before[chunk + 1]

    @cached_property
    def edges(self) -> tuple[bytes, int, bytes] | None:
        """The two ends, which a neighbour can change, and the tokens between. None if all can change."""
        first, last = safe_point(self.data, 0), safe_point_before(self.data, len(self.data) - 1)
        if first > last or not self.data:
            return None
        head, tail = self.data[:first], self.data[last:]
        return head, self.total - self._cache.count(head) - self._cache.count(tail), tail

    def _look_closer(self, chunk: int) -> "ChunkMeasure | None":
        """A search probes the same chunk a dozen times, so that chunk gets running sums of its own."""
        if chunk not in self._finer:
            data = self.data[self._starts[chunk] : self._starts[chunk + 1]]
            parts = list(split_evenly(data, _FINE_BYTES))
            # That a chunk has no parts is worth remembering too: it can be megabytes of one letter.
            self._finer[chunk] = (
                ChunkMeasure(data, parts, self._cache.count_all(parts), self._cache)
                if len(parts) > 1
                else None
            )
        return self._finer[chunk]


def measure_all(texts: Sequence[bytes], cache: ChunkCache) -> list[ChunkMeasure]:
    """Measure many texts in one go, so that small ones share the threads too."""
    chunked = [split_chunks(text) for text in texts]
    counts = iter(cache.count_all(list(chain.from_iterable(chunked))))
    return [
        ChunkMeasure(text, chunks, islice(counts, len(chunks)), cache)
        for text, chunks in zip(texts, chunked, strict=True)
    ]


def count_joined(measures: Sequence[ChunkMeasure], separator: bytes, cache: ChunkCache) -> int:
    """The tokens of `separator.join(texts)`. Only the seams are counted."""
    tokens = 0
    seam: list[bytes] = []
    for measure in measures:
        if measure.edges:
            head, between, tail = measure.edges
            tokens += cache.count(separator.join([*seam, head])) + between
            seam = [tail]
        else:
            seam.append(measure.data)
    return tokens + cache.count(separator.join(seam))
