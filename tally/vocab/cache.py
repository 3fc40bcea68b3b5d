"""Remembering the counts of chunks, so that nothing is counted twice."""

from collections.abc import Callable, Sequence

from tally.vocab.threads import map_chunks

_GENERATION_BYTES = 32 * 2**20
_ENTRY_BYTES = 100


class ChunkCache:
    """Counts of the chunks seen lately, in at most two generations.

    A hit moves a chunk to the young generation, and the old one is forgotten when the young one is
    full. Threads need no lock: the worst that a race can do is have a chunk counted again.
    """

    def __init__(self, count: Callable[[bytes], int]) -> None:
        self._count = count
        self.clear()

    def clear(self) -> None:
        self._young: dict[bytes, int] = {}
        self._old: dict[bytes, int] = {}
        self._room = _GENERATION_BYTES

    def count(self, chunk: bytes) -> int:
        tokens = self._young.get(chunk)
        if tokens is None:
            tokens = self._old.get(chunk) or self._count(chunk)
            if self._room <= 0:
                self._young, self._old, self._room = {}, self._young, _GENERATION_BYTES
            self._young[chunk] = tokens
            self._room -= len(chunk) + _ENTRY_BYTES
        return tokens

    def count_all(self, chunks: Sequence[bytes]) -> list[int]:
        """The count of each chunk. Those not seen lately are spread over threads."""
        known = {chunk: self._young.get(chunk, -1) for chunk in chunks}
        unseen = [chunk for chunk, tokens in known.items() if tokens < 0]
        known.update(zip(unseen, map_chunks(self.count, unseen), strict=True))
        return [known[chunk] for chunk in chunks]
