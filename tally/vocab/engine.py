"""Ordinary bytes to token ids: tiktoken where it can, and the plain merge where it cannot."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from tally.display import to_bytes, to_text
from tally.vocab.merge import merge_piece
from tally.vocab.splits import INVALID_RUN, Split

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = min(_CORES, 8)  # with more, they only queue for the GIL
_BYTES_PER_THREAD = 16_384  # with less, handing the work over costs more than doing it


class Engine:
    def __init__(self, ids: dict[bytes, int], ranks: dict[bytes, int], split: Split) -> None:
        self._ids, self._ranks, self._split = ids, ranks, split
        self._encode_text = self._choose_encoder()

    def encode(self, data: bytes) -> list[int]:
        try:
            return self._encode_text(data.decode())
        except UnicodeDecodeError:
            ids: list[int] = []
            for position, run in enumerate(INVALID_RUN.split(to_text(data))):
                ids += self._encode_piece(to_bytes(run)) if position % 2 else self._encode_text(run)
            return ids

    def count(self, data: bytes) -> int:
        return len(self.encode(data))

    def _choose_encoder(self) -> Callable[[str], list[int]]:
        """tiktoken takes a token's rank for its id, so other vocabularies need renumbering."""
        if self._ranks is self._ids or self._ranks == self._ids:
            return self._tiktoken(self._ranks)
        merged_ranks = [rank for token, rank in self._ranks.items() if len(token) > 1]
        if len(set(merged_ranks)) < len(merged_ranks):
            return self._encode_plainly  # no numbering can say that two merges tie
        in_order = sorted(self._ranks, key=self._ranks.__getitem__)
        encode = self._tiktoken({token: number for number, token in enumerate(in_order)})
        id_of_number = [self._ids[token] for token in in_order]
        return lambda text: [id_of_number[number] for number in encode(text)]

    def _tiktoken(self, ranks: dict[bytes, int]) -> Callable[[str], list[int]]:
        import tiktoken

        pattern = self._split.engine_pattern
        return tiktoken.Encoding(
            "", pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
        ).encode_ordinary

    def _encode_plainly(self, text: str) -> list[int]:
        return [id_ for piece in self._split.pieces(text) for id_ in self._encode_piece(piece.encode())]

    def _encode_piece(self, piece: bytes) -> list[int]:
        # As in tiktoken, a piece that is itself a token is taken whole.
        tokens = [piece] if piece in self._ids else merge_piece(piece, self._ranks)
        return [self._ids[token] for token in tokens]


def map_chunks(work: Callable[[bytes], T], chunks: Sequence[bytes]) -> list[T]:
    """`work` on each chunk, on as many cores as pay off. tiktoken releases the GIL."""
    helpers = min(_THREADS, len(chunks), sum(map(len, chunks)) // _BYTES_PER_THREAD) - 1
    if helpers < 1:
        return list(map(work, chunks))
    results: dict[int, T] = {}
    waiting = list(enumerate(chunks))

    def take_turns() -> None:
        while True:
            try:
                position, chunk = waiting.pop()
            except IndexError:
                return
            results[position] = work(chunk)

    futures = [_threads(os.getpid()).submit(take_turns) for _ in range(helpers)]
    try:
        take_turns()
    finally:
        waiting.clear()  # after Ctrl-C, the helpers stop too
    for future in futures:
        if not future.cancel():
            future.result()
    return [results[position] for position in range(len(chunks))]


@cache
def _threads(process: int) -> "Executor":
    """One pool per process, since threads do not survive a fork. It lasts, to keep regex caches warm."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_THREADS - 1, thread_name_prefix="tally-count")
