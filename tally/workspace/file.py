"""Opening and saving `NAME.tally.json`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import msgspec

from tally import limits
from tally.budget.config import PoolQuota, Rules
from tally.budget.errors import check_name
from tally.budget.segment import Priority, Segment, TruncateStrategy
from tally.display import printable
from tally.errors import FileError, LimitError, TallyError
from tally.files import StrPath, read_bytes, read_text, write_atomic
from tally.jsontext import parse_json
from tally.workspace.counters import names_a_file, vocab_file
from tally.workspace.links import follow_link, link_to, names_a_folder, read_prompt
from tally.workspace.model import Workspace
from tally.workspace.schema import FORMAT, Outline, PoolEntry, SegmentEntry, WorkspaceFile

# The fields that are the same in memory and in the file.
_SETTINGS = [field.name for field in fields(Workspace) if field.name not in ("vocab", "pools", "segments")]
_LABELS = [field.name for field in fields(Segment) if field.name not in ("data", "file")]
_CHOICES: dict[str, list[str]] = {
    "priority": list(Priority),
    "truncate": list(TruncateStrategy),
    "rules": list(Rules),
    "format": [FORMAT],
}


class WorkspaceError(TallyError):
    """A workspace file is wrong. The message gives the place, such as `segments[3].priority`."""


def load_workspace(path: StrPath) -> Workspace:
    return parse_workspace(read_text(path), str(path), Path(path).parent)


def parse_workspace(text: str, source: str = "the workspace", folder: Path | None = None) -> Workspace:
    """Paths start at `folder`. With none, linked text is refused and `vocab` is left as written."""
    _check_size(text, source)
    stored = _validate(parse_json(text, source), source)
    pools: dict[str, PoolQuota] = {}
    for number, pool in enumerate(stored.pools):
        with _at(source, f"pools[{number}].name"):
            if pool.name in pools:
                raise WorkspaceError("another pool has that name")
            pools[pool.name] = PoolQuota(pool.name, pool.quota)
    segments = tuple(_read_segments(stored, source, folder))
    vocab = stored.vocab
    if folder and names_a_file(vocab):
        with _at(source, "vocab", ", nor the name of a bundled vocabulary"):
            is_folder = names_a_folder(vocab, folder)
            vocab = str(follow_link(f"{vocab}/tokenizer.json" if is_folder else vocab, folder))
    settings = {name: getattr(stored, name) for name in _SETTINGS}
    return Workspace(vocab=vocab, pools=tuple(pools.values()), segments=segments, **settings)


def save_workspace(workspace: Workspace, path: StrPath) -> None:
    """Write the file whole or not at all. A vocabulary file from elsewhere is copied beside it."""
    folder = Path(path).parent
    workspace = replace(workspace, vocab=vocab_file(workspace.vocab))
    if names_a_file(workspace.vocab) and not link_to(workspace.vocab, folder):
        digest = workspace.counter().name.partition("@")[2] or "vocab"
        copy = folder / f"{digest}-{Path(workspace.vocab).name}"
        write_atomic(copy, read_bytes(workspace.vocab))
        workspace = replace(workspace, vocab=str(copy))
    data = dump_workspace(workspace, folder).encode()
    if len(data) > limits.FILE_BYTES or len(workspace.segments) > limits.SEGMENTS:
        raise LimitError(f"{path} would be too large to open again. Move some segments to another workspace")
    write_atomic(path, data)


def dump_workspace(workspace: Workspace, folder: Path | None = None) -> str:
    """The file's text. A segment stays linked if its file is in `folder` and still holds its text."""
    linked_vocab = link_to(workspace.vocab, folder) if names_a_file(workspace.vocab) else None
    stored = WorkspaceFile(
        format=FORMAT,
        vocab=linked_vocab or workspace.vocab,
        pools=[PoolEntry(pool.name, pool.quota) for pool in workspace.pools],
        segments=[_segment_entry(segment, folder, workspace.rules) for segment in workspace.segments],
        **{name: getattr(workspace, name) for name in _SETTINGS},
    )
    try:
        return msgspec.json.format(msgspec.json.encode(stored)).decode() + "\n"
    except UnicodeEncodeError as error:
        raise WorkspaceError(
            f"`{printable(error.object[:60])}` is not valid text, so it cannot be saved"
        ) from None


def _check_size(text: str, source: str) -> None:
    """Count the segments before any is built: millions of them would take seconds and gigabytes."""
    with suppress(ValueError, msgspec.MsgspecError, RecursionError):  # the full reading says what is wrong
        outline = msgspec.json.decode(text.removeprefix("\ufeff"), type=Outline)
        if (segments := len(outline.segments)) > limits.SEGMENTS:
            raise LimitError(
                f"{source} has {segments:,} segments, and the limit is {limits.SEGMENTS:,}. Join some"
            )


def _validate(value: Any, source: str) -> WorkspaceFile:
    if not isinstance(value, dict) or "format" not in value:
        raise WorkspaceError(
            f'{source} is not a workspace, which has "format": "{FORMAT}". '
            "`tally import` makes one from an API request."
        )
    try:
        return msgspec.convert(value, WorkspaceFile)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        place = place.removesuffix("`")
        if key := re.fullmatch(
            "Object (?:contains (unknown)|missing required) field `(.*)`", problem, re.DOTALL
        ):
            place, problem = f"{place}.{key[2]}".lstrip("."), "unknown key" if key[1] else "missing"
        if choices := _CHOICES.get(place.rpartition(".")[2]):
            problem += f". Use {' or '.join(choices)}"
        raise WorkspaceError(printable(f"{source}: {place}: {problem[0].lower()}{problem[1:300]}")) from None
    except UnicodeEncodeError:
        raise WorkspaceError(f"{source} holds half of a surrogate pair in a key or a setting") from None


def _read_segments(stored: WorkspaceFile, source: str, folder: Path | None) -> Iterator[Segment]:
    pools = {None, *(pool.name for pool in stored.pools)}
    room = limits.FILE_BYTES
    for number, entry in enumerate(stored.segments):
        try:
            key = ".role"
            check_name("role", entry.role)
            key = ".pool"
            if entry.pool not in pools and stored.rules == Rules.STANDARD:
                raise WorkspaceError(f"`{printable(entry.pool or '')}` is not among the `pools`")
            key = "" if entry.file is None else ".file"
            segment = _read_segment(entry, folder, stored.rules)
            if (room := room - len(segment.data)) < 0:
                raise LimitError(f"the segments together are over the limit of {limits.FILE_BYTES:,} bytes")
        except TallyError as error:
            raise WorkspaceError(f"{source}: segments[{number}]{key}: {error}") from error
        yield segment


def _read_segment(entry: SegmentEntry, folder: Path | None, rules: Rules) -> Segment:
    if [entry.text, entry.file, entry.base64].count(None) != 2:
        raise WorkspaceError("give exactly one of `text`, `file` and `base64`")
    labels = msgspec.structs.asdict(entry)
    text, file, data = labels.pop("text"), labels.pop("file"), labels.pop("base64")
    if file is not None:
        path = follow_link(file, folder)
        return Segment(data=read_prompt(path, rules), file=str(path), **labels)
    try:
        return Segment(data=data if text is None else text.encode(), **labels)
    except UnicodeEncodeError as error:
        raise WorkspaceError(
            f"character {error.start} of `text` is half of a surrogate pair. Remove it"
        ) from None


def _segment_entry(segment: Segment, folder: Path | None, rules: Rules) -> SegmentEntry:
    entry = SegmentEntry(**{name: getattr(segment, name) for name in _LABELS})
    if segment.score == int(segment.score) and abs(segment.score) < 2**53:
        entry.score = int(segment.score)
    if segment.file and (link := link_to(segment.file, folder)):
        with suppress(FileError, LimitError):
            if read_prompt(follow_link(link, folder), rules) == segment.data:
                return msgspec.structs.replace(entry, file=link)
    try:
        return msgspec.structs.replace(entry, text=segment.data.decode())
    except UnicodeDecodeError:
        return msgspec.structs.replace(entry, base64=segment.data)


@contextmanager
def _at(source: str, place: str, ending: str = "") -> Iterator[None]:
    try:
        yield
    except TallyError as error:
        raise WorkspaceError(f"{source}: {place}: {error}{ending}") from error
