"""Spreading chunks over the cores. tiktoken releases the GIL, so threads are enough."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_THREADS = min(CORES, 8)  # with more, they only queue for the GIL

# Below these sizes, handing work or the GIL over costs more than the work.
_BYTES_PER_THREAD = 16_384
_BYTES_PER_CHUNK = 512


def map_chunks(work: Callable[[bytes], T], chunks: Sequence[bytes]) -> list[T]:
    """`work` on each chunk, on as many cores as pay off."""
    size = sum(map(len, chunks))
    threads = min(_THREADS, len(chunks), size // _BYTES_PER_THREAD)
    if threads < 2 or size < _BYTES_PER_CHUNK * len(chunks):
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

    try:
        for future in [_pool(os.getpid()).submit(take_turns) for _ in range(threads)]:
            future.result()
    finally:
        waiting.clear()  # after Ctrl-C, the threads stop too
    return [results[position] for position in range(len(chunks))]


@cache
def _pool(process: int) -> "Executor":
    """One per process, since threads do not survive a fork. It lasts, to keep the regex caches warm."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_THREADS, thread_name_prefix="tally-count")
