"""Edits to a workspace. Each returns a new one, or raises a `TallyError` that says why not."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress, count
from operator import is_not
from typing import Any

from tally import limits
from tally.budget.config import PoolQuota
from tally.budget.errors import FitError
from tally.budget.segment import Segment
from tally.display import printable
from tally.errors import LimitError
from tally.workspace.model import Workspace


def new_workspace() -> Workspace:
    return Workspace(reserve=1024, separator="\n\n")


def insert(workspace: Workspace, place: int, segments: Sequence[Segment]) -> Workspace:
    """Put `segments` before the one at `place`."""
    joined = (*workspace.segments[:place], *segments, *workspace.segments[place:])
    if len(joined) > limits.SEGMENTS:
        raise LimitError(f"a workspace holds at most {limits.SEGMENTS:,} segments. Join or delete some.")
    if sum(len(segment.data) for segment in joined) > limits.FILE_BYTES:
        raise LimitError(f"a workspace holds at most {limits.FILE_BYTES:,} bytes. Delete some segments.")
    return replace(workspace, segments=joined)


def remove(workspace: Workspace, indexes: Collection[int]) -> Workspace:
    gone = set(indexes)
    kept = (segment for index, segment in enumerate(workspace.segments) if index not in gone)
    return replace(workspace, segments=tuple(kept))


def duplicate(workspace: Workspace, indexes: Collection[int]) -> Workspace:
    """The copies follow the last original. They have no place in an imported request yet."""
    copies = [replace(workspace.segments[index], origin=None) for index in sorted(indexes)]
    return insert(workspace, max(indexes) + 1, copies)


def move(workspace: Workspace, indexes: Collection[int], place: int) -> Workspace:
    """Gather segments so that the first of them has the index `place`, or as near as can be."""
    moving = set(indexes)
    staying = [segment for index, segment in enumerate(workspace.segments) if index not in moving]
    staying[place:place] = [workspace.segments[index] for index in sorted(moving)]
    return replace(workspace, segments=tuple(staying))


def split(workspace: Workspace, index: int, offset: int) -> Workspace:
    """Make two segments of one, at a byte offset. Both have its settings."""
    whole = workspace.segments[index]
    if not 0 < offset < len(whole.data):
        raise FitError("one half would be empty. Put the cursor inside the text, where it should part.")
    first, second = whole.with_text(whole.data[:offset]), whole.with_text(whole.data[offset:])
    name = whole.name and unused_name(whole.name, (segment.name for segment in workspace.segments))
    shortened = change(workspace, [index], data=first.data, file=None)
    return insert(shortened, index + 1, [replace(second, name=name, origin=None)])


def change(workspace: Workspace, indexes: Iterable[int], **fields: Any) -> Workspace:
    """Give the same values to several segments: `change(workspace, [2, 3], pool="docs")`."""
    segments = list(workspace.segments)
    for index in indexes:
        segments[index] = replace(segments[index], **fields)
    return replace(workspace, segments=tuple(segments))


def set_text(workspace: Workspace, index: int, data: bytes) -> Workspace:
    """A segment that is edited no longer follows the file that it came from."""
    return change(workspace, [index], data=data, file=None)


def reload_files(workspace: Workspace, changes: Mapping[str, tuple[bytes, bytes]]) -> Workspace:
    """`changes` has each file's old and new text. A segment that holds the old one gets the new."""

    def reloaded(segment: Segment) -> Segment:
        old, new = changes.get(segment.file or "", (None, b""))
        return replace(segment, data=new) if segment.data == old else segment

    return replace(workspace, segments=tuple(map(reloaded, workspace.segments)))


def add_pool(workspace: Workspace, pool: PoolQuota) -> Workspace:
    _check_unused(workspace, pool.name)
    return replace(workspace, pools=(*workspace.pools, pool))


def change_pool(workspace: Workspace, name: str, pool: PoolQuota) -> Workspace:
    """Give a pool another quota or name. Its members stay in it."""
    if pool.name != name:
        _check_unused(workspace, pool.name)
        workspace = change(workspace, members(workspace, name), pool=pool.name)
    return replace(workspace, pools=tuple(pool if old.name == name else old for old in workspace.pools))


def remove_pool(workspace: Workspace, name: str) -> Workspace:
    """Its members stay, in no pool."""
    emptied = change(workspace, members(workspace, name), pool=None)
    return replace(emptied, pools=tuple(pool for pool in workspace.pools if pool.name != name))


def differing(before: Workspace, after: Workspace) -> list[int]:
    """The indexes, among those that both have, at which an edit has put another segment."""
    return list(compress(count(), map(is_not, before.segments, after.segments)))


def members(workspace: Workspace, pool: str) -> list[int]:
    return [index for index, segment in enumerate(workspace.segments) if segment.pool == pool]


def unused_name(stem: str, taken: Iterable[str | None]) -> str:
    """`notes`, or else the first of `notes-2`, `notes-3`, ... that is free."""
    names = set(taken)
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in candidates if name not in names)


def _check_unused(workspace: Workspace, name: str) -> None:
    if any(pool.name == name for pool in workspace.pools):
        raise FitError(f"there is already a pool named `{printable(name)}`. Choose another name.")
