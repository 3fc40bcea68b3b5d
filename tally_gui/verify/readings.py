"""A verdict is on the files as they were read. This notices when they are no longer so."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from tally.audit.findings import CheckName, Findings, Status, Verdict


@dataclass(frozen=True)
class Reading:
    """Take it before the files are read, so that a change made meanwhile counts."""

    paths: tuple[Path, ...]
    stamp: int
    time: datetime = field(default_factory=datetime.now, compare=False)

    @classmethod
    def of(cls, paths: Iterable[Path], signers: Path | None) -> Self:
        watched = (*paths, signers) if signers else tuple(paths)
        return cls(watched, _stamp(watched))

    def is_outdated(self) -> bool:
        return _stamp(self.paths) != self.stamp


class Summary(NamedTuple):
    """A folder's row in the table of many. Its findings would keep every file in memory."""

    reading: Reading
    verdict: Verdict
    statuses: tuple[Status, ...]
    reason: str

    @classmethod
    def of(cls, reading: Reading, findings: Findings) -> Self:
        statuses = tuple(findings.checks[name].status for name in CheckName)
        return cls(reading, findings.verdict, statuses, findings.reason)

    @property
    def folder(self) -> Path:
        return self.reading.paths[0]


def _stamp(paths: Iterable[Path]) -> int:
    # Polled, because a watcher misses network drives, runs out of handles, and locks folders on Windows.
    return hash(tuple(map(_state, paths)))


def _state(path: Path) -> frozenset[tuple[str, int, int, int]] | None:
    try:
        stats = {each.name: each.lstat() for each in path.iterdir()} if path.is_dir() else {"": path.stat()}
    except OSError:
        return None
    return frozenset((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats.items())
