"""Running one benchmark, and printing its rows."""

import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from multiprocessing.connection import Connection

import psutil

from tests.benchmarks.harness import Row, memory_mb

HEADER = "| work | tally | peer | speed ratio | peak memory | target |\n|---|--:|---|--:|--:|---|"


def print_rows(name: str) -> None:
    """The benchmark gets a fresh process, whose memory is watched from outside."""
    spawn = get_context("spawn")
    receiver, sender = spawn.Pipe(duplex=False)
    benchmark = spawn.Process(target=_send_rows, args=(name, sender))
    benchmark.start()
    sender.close()
    watched, peak = psutil.Process(benchmark.pid), 0.0
    with suppress(EOFError):
        while True:
            peak = max(peak, memory_mb(watched))
            if receiver.poll(0.2):
                print(_format(receiver.recv(), peak), flush=True)
                peak = 0
    benchmark.join()
    if benchmark.exitcode:
        sys.exit(f"error: the benchmark {name} failed")


def _send_rows(name: str, sender: Connection) -> None:
    for row in import_module(f"tests.benchmarks.{name}").rows():
        sender.send(row)


def _format(row: Row, benchmark_mb: float) -> str:
    ratio = row.peer_seconds / row.seconds if row.peer_seconds else None
    targets = []
    if row.at_least:
        targets.append((f"{row.at_least:.3g} ×", ratio >= row.at_least))
    if row.within:
        targets.append((_duration(row.within), row.seconds <= row.within))
    if row.within_mb:
        targets.append((f"{row.within_mb:.0f} MB", row.peak_mb <= row.within_mb))
    cells = [
        row.work,
        _duration(row.seconds),
        f"{row.peer}, {_duration(row.peer_seconds)}" if ratio else "",
        f"{ratio:.3g} ×" if ratio else "",
        f"{row.peak_mb:.0f} MB" if row.peak_mb else f"({benchmark_mb:.0f} MB)",
        "; ".join(f"{target} {'met' if met else '**missed**'}" for target, met in targets),
    ]
    return f"| {' | '.join(cells)} |"


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"
