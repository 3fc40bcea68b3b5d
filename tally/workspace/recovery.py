"""Unsaved work, kept where the next start will find it if this run is killed."""

import shutil
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from tally.budget.segment import Priority, Segment
from tally.display import printable, to_bytes, to_text
from tally.errors import FileError
from tally.files import file_errors, read_bytes, write_atomic
from tally.workspace.file import dump_workspace, parse_workspace
from tally.workspace.model import Workspace
from tally.workspace.watching import Stamp

PageName: TypeAlias = Literal["budget", "tokens", "learn"]


@dataclass(frozen=True)
class Unsaved:
    workspace: Workspace
    title: str
    path: Path | None = None
    stamp: Stamp = None
    written: float = field(default_factory=time.time)
    page: PageName = "budget"

    @classmethod
    def of_texts(cls, page: PageName, texts: Mapping[str, bytes]) -> "Unsaved":
        """Named texts are kept as the segments of a workspace."""
        segments = (
            Segment("text", Priority.NEWEST, data, name=printable(name)) for name, data in texts.items()
        )
        return cls(Workspace(segments=tuple(segments)), ", ".join(texts), page=page)

    def texts(self) -> dict[str, bytes]:
        return {segment.name or "": segment.data for segment in self.workspace.segments}


class _Header(msgspec.Struct):
    """The file's first line. The rest is an ordinary workspace. Names of files need not be text."""

    title: bytes
    path: bytes
    stamp: tuple[int, int] | None
    written: float
    page: PageName
    links: dict[int, bytes]


class RecoveryFolder:
    """One run's own. Being a folder, it also takes away what a write that was cut short leaves behind."""

    def __init__(self, path: Path) -> None:
        self.path, self._file = path, path / "unsaved-work"
        self._wanted: Unsaved | None = None

    def hold(self, work: Unsaved) -> None:
        """Say what the next `write` is to keep."""
        self._wanted = work

    def write(self) -> None:
        """May run on another thread than `hold` and `discard`."""
        try:
            if work := self._wanted:
                with file_errors("write", self.path):
                    self.path.mkdir(mode=0o700, exist_ok=True)
                write_atomic(self._file, _encode(work), mode=0o600)
        finally:
            if self._wanted is None:
                self.discard()

    def discard(self) -> None:
        self._wanted = None
        shutil.rmtree(self.path, ignore_errors=True)

    def read(self) -> Unsaved | None:
        if not self._file.exists():
            return None
        first, _, rest = read_bytes(self._file).partition(b"\n")
        try:
            header = msgspec.json.decode(first, type=_Header)
        except ValueError as error:
            raise FileError(f"{self._file} is damaged: {error}") from None
        workspace = parse_workspace(to_text(rest), str(self._file))
        segments = (
            replace(segment, file=to_text(header.links[index])) if index in header.links else segment
            for index, segment in enumerate(workspace.segments)
        )
        path = Path(to_text(header.path)) if header.path else None
        linked = replace(workspace, segments=tuple(segments))
        return Unsaved(linked, to_text(header.title), path, header.stamp, header.written, header.page)


def _encode(work: Unsaved) -> bytes:
    segments = enumerate(work.workspace.segments)
    links = {index: to_bytes(segment.file) for index, segment in segments if segment.file}
    header = _Header(
        to_bytes(work.title), to_bytes(str(work.path or "")), work.stamp, work.written, work.page, links
    )
    return msgspec.json.encode(header) + b"\n" + dump_workspace(work.workspace).encode()
