"""The files that a workspace names.

Auditors open other people's workspaces, so a path in one must not reach outside its own folder.
"""

import os
from pathlib import Path

from tally import limits
from tally.budget.config import Rules
from tally.display import printable
from tally.errors import FileError
from tally.files import StrPath, decode_text, read_bytes


def read_prompt(path: StrPath, rules: Rules = Rules.STANDARD, limit: int = limits.FILE_BYTES) -> bytes:
    """A file's text as UTF-8. By the original rules, its bytes as they are."""
    data = read_bytes(path, limit)
    return data if rules == Rules.ORIGINAL else decode_text(data, str(path)).encode()


def follow_link(link: str, folder: Path | None) -> Path:
    """The regular file in or below `folder` that a workspace names."""
    if folder is None:
        raise FileError(f"`{printable(link)}` names a file, and this workspace must hold all its text itself")
    path = folder / link.replace("\\", "/") if "\0" not in link else None
    if path is None or not _is_inside(path, folder):
        raise FileError(f"`{printable(link)}` leads outside the workspace's folder. Move the file there")
    if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, it never raises
        raise FileError(f"`{printable(link)}` is not a file in {folder}")
    return Path(os.path.abspath(path))  # noqa: PTH100 - a symbolic link keeps its own name


def names_a_folder(link: str, folder: Path) -> bool:
    path = folder / link.replace("\\", "/")
    return "\0" not in link and _is_inside(path, folder) and os.path.isdir(path)  # noqa: PTH112 - never raises


def link_to(path: StrPath, folder: Path | None) -> str | None:
    """How a workspace in `folder` names this file, or None where it may not."""
    if folder is None or not _is_inside(path, folder):
        return None
    named = Path(os.path.realpath(Path(path).parent), Path(path).name)
    root = os.path.realpath(folder)
    return (named if named.is_relative_to(root) else named.resolve()).relative_to(root).as_posix()


def _is_inside(path: StrPath, folder: Path) -> bool:
    # The first test keeps Windows from contacting a server that a hostile path names.
    same_drive = Path(path).absolute().drive == folder.absolute().drive
    return same_drive and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))
