"""Noticing that a workspace's file, or a file that a segment is linked to, has changed on disk."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from tally.errors import TallyError
from tally.files import StrPath
from tally.workspace.links import read_prompt
from tally.workspace.model import Workspace

Stamp: TypeAlias = tuple[int, int] | None
"""A file's time and size, or None while it is not there."""


class LinkNews(NamedTuple):
    seen: dict[str, Stamp]
    changes: dict[str, tuple[bytes, bytes]]
    """Each file's old and new text, as `editing.reload_files` takes them."""
    problems: list[TallyError]


def stamp_of(path: StrPath) -> Stamp:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def look_at_links(workspace: Workspace, seen: Mapping[str, Stamp]) -> LinkNews:
    """What has happened since the look that gave `seen`. Each change or problem is told once."""
    news = LinkNews({}, {}, [])
    for file, data in {segment.file: segment.data for segment in workspace.segments if segment.file}.items():
        news.seen[file] = stamp_of(file)
        if file in seen and seen[file] == news.seen[file]:
            continue
        try:
            if (fresh := read_prompt(file, workspace.rules)) != data:
                news.changes[file] = (data, fresh)
        except TallyError as error:
            news.problems.append(error)
    return news
