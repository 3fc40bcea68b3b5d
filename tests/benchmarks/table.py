"""Printing benchmark rows."""

from importlib import import_module

from tests.benchmarks.harness import Row

HEADER = "| work | tally | peer | speed ratio | peak memory | target |\n|---|--:|---|--:|--:|---|"


def print_rows(name: str) -> None:
    for row in import_module(f"tests.benchmarks.{name}").rows():
        print(_format(row), flush=True)


def _format(row: Row) -> str:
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
        f"{row.peak_mb:.0f} MB" if row.peak_mb else "",
        "; ".join(f"{target} {'met' if met else '**missed**'}" for target, met in targets),
    ]
    return f"| {' | '.join(cells)} |"


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"
