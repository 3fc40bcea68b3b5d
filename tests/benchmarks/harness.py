"""What every benchmark uses: real text, timing, and the rows of the table.

A benchmark is a module in this folder with a function `rows()` that yields `Row`s. Each module runs
in a process of its own.
"""

import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

CORPORA = "TALLY_CORPORA"
KINDS = ("english", "code", "cjk", "json")
TALLY = str(Path(sysconfig.get_path("scripts"), "tally"))


class Row(NamedTuple):
    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    at_least: float | None = None
    """The target, as a multiple of the peer's speed."""
    within: float | None = None
    """The target, in seconds."""
    peak_mb: float | None = None
    within_mb: float | None = None


class Process(NamedTuple):
    seconds: float
    peak_mb: float
    """Of the process and all its children together."""
    output: str


@cache
def corpus_file(kind: str) -> Path:
    """`english`, `code`, `cjk`, `json` or `english50`, from the folder given with --corpora."""
    return Path(os.environ[CORPORA], f"{kind}.txt")


def corpus(kind: str, size: int, skip: int = 0) -> str:
    """About `size` bytes of real text."""
    with corpus_file(kind).open("rb") as stream:
        stream.seek(skip)
        return stream.read(size).decode(errors="ignore")


def timed(work: Callable[[], object], repeat: int = 5, before: Callable[[], object] = lambda: None) -> float:
    """The median time. `before` runs untimed each round: use it to empty caches."""
    return race([work], repeat, before)[0]


def race(
    works: Sequence[Callable[[], object]], repeat: int = 5, before: Callable[[], object] = lambda: None
) -> list[float]:
    """The median time of each. They take turns, so that a busy moment falls on all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeat):
        for work, its_times in zip(works, times, strict=True):
            before()
            start = time.perf_counter()
            work()
            its_times.append(time.perf_counter() - start)
    return [median(its_times) for its_times in times]


def run_process(*command: str | Path) -> Process:
    """Run a whole program once, watching its memory."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        while True:
            peak = max(peak, memory_mb(process))
            with suppress(subprocess.TimeoutExpired):
                output = process.communicate(timeout=0.05)[0]
                break
    if process.returncode:
        sys.exit(f"{command} exited with {process.returncode}")
    return Process(time.perf_counter() - start, peak, output)


def memory_mb(process: psutil.Process) -> float:
    """Resident now, in the process and all its children."""
    try:
        return sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]) / 1e6
    except psutil.Error:
        return 0
