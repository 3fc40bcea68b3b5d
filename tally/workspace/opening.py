"""Opening a file that may be a workspace, a request, a vocabulary or just text."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from tally.budget.config import Rules
from tally.budget.segment import Priority, Segment
from tally.chat.errors import RequestError
from tally.chat.reading import LoggedRequest, looks_like_request, read_requests
from tally.display import to_bytes, to_text
from tally.files import StrPath, read_text
from tally.workspace.file import parse_workspace, save_workspace
from tally.workspace.links import read_prompt
from tally.workspace.model import Workspace
from tally.workspace.requests import import_request
from tally.workspace.watching import Stamp, stamp_of

SUFFIX = ".tally.json"

_FORMAT = re.compile(r'"format"\s*:\s*"tally-workspace')
_VOCABULARY = re.compile(r"\s*# tally-(vocab|train) ")


@dataclass(frozen=True)
class Saved:
    """A workspace, and the state of its file when it was read or written."""

    workspace: Workspace
    path: Path
    stamp: Stamp


@dataclass(frozen=True)
class Requests:
    title: str
    requests: list[LoggedRequest]


@dataclass(frozen=True)
class Vocabulary:
    path: Path


Contents: TypeAlias = Saved | Requests | Vocabulary | Segment


def open_workspace_or_request(path: StrPath) -> Workspace:
    text = read_text(path)
    if not looks_like_request(text):
        return parse_workspace(text, str(path), Path(path).parent)
    first, *others = read_requests(text, str(path))
    if others:
        raise RequestError(f"{path} holds several requests. Import one of them, and save it as a workspace.")
    return import_request(first.body, first.model)


def open_any(path: Path, rules: Rules = Rules.STANDARD) -> Contents:
    """What a file turns out to be. One that was meant as a workspace or a request, and is broken, raises."""
    path, name = path.absolute(), path.name.lower()
    if is_vocabulary(path):
        return Vocabulary(path)
    if name.endswith(SUFFIX):
        return open_saved(path)
    segment = linked_segment(path, rules)
    text = to_text(segment.data)
    if text.lstrip().startswith("{") and _FORMAT.search(text):
        return open_saved(path)
    if looks_like_request(text):
        return open_requests(path)
    return Vocabulary(path) if is_vocabulary(path, text) else segment


def open_chosen(path: Path, rules: Rules = Rules.STANDARD) -> Contents:
    """`open_any`, except that JSON of another kind is refused, saying what was expected."""
    contents = open_any(path, rules)
    return open_requests(path) if isinstance(contents, Segment) and is_json(path) else contents


def is_json(path: Path) -> bool:
    return path.suffix.lower() in (".json", ".jsonl")


def is_vocabulary(path: Path, text: str = "") -> bool:
    """Known by its name, by being a model's folder, or by the first line of its text."""
    is_named = path.name.lower().endswith(("tokenizer.json", ".tiktoken"))
    return is_named or stamp_of(path / "tokenizer.json") is not None or bool(_VOCABULARY.match(text))


def open_saved(path: Path) -> Saved:
    stamp = stamp_of(path)  # First, so that a change made while we read is noticed later.
    return Saved(parse_workspace(read_text(path), str(path), path.parent), path, stamp)


def save(workspace: Workspace, path: Path) -> Saved:
    save_workspace(workspace, path)
    return Saved(workspace, path, stamp_of(path))


def open_requests(path: Path) -> Requests:
    return Requests(path.stem, read_requests(read_text(path), str(path)))


def pasted_requests(text: str) -> Requests:
    return Requests("request", read_requests(text, "the pasted text"))


def open_pasted(text: str) -> Requests | Segment:
    return pasted_requests(text) if looks_like_request(text) else text_segment(text)


def linked_segment(path: Path, rules: Rules = Rules.STANDARD) -> Segment:
    return Segment(
        "document",
        Priority.MIDDLE,
        read_prompt(path, rules),
        name=_name(path.name),
        file=str(path.absolute()),
    )


def text_segment(text: str, name: str = "") -> Segment:
    return Segment("document" if name else "user", Priority.MIDDLE, to_bytes(text), name=_name(name))


def title_of_file(path: Path) -> str:
    """`notes`, for `notes.tally.json`."""
    return path.name[: -len(SUFFIX)] if path.name.lower().endswith(SUFFIX) else path.stem


def _name(name: str) -> str | None:
    # A file's name may hold bytes that are not text, and a workspace has to be saved as JSON.
    return to_bytes(name).decode(errors="replace") or None
