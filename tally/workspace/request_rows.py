"""The segments that stand for a request's parts."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tally.budget.segment import Priority, Segment
from tally.chat.errors import RequestError
from tally.chat.families import family_of
from tally.chat.framing import Overheads, bills, family_overheads
from tally.chat.images import ASSUMED_SIZE
from tally.chat.parts import Form, Kind, Part, Request
from tally.chat.request import read_request
from tally.chat.turns import LATEST, chat_defaults, ties
from tally.display import to_bytes
from tally.workspace.counters import names_a_file, open_counter, open_tokenizer
from tally.workspace.model import Workspace

FRAMING = "framing"
"""The role and the origin of the row for what belongs to no one part."""

_READ_ONLY = (FRAMING, Kind.IMAGE, Kind.THINKING, Kind.SERVER, Kind.UNCOUNTED)


class Rows(NamedTuple):
    segments: tuple[Segment, ...]
    exact: bool
    """Whether the framing is known, rather than modelled."""


def make_rows(request: Request, model: str | None, vocab: str) -> Rows:
    """A row for each part, with the chat defaults, and the framing row last."""
    counter = open_counter(vocab)
    found = bills(request, family_of(model, request.api))
    texts = [_encode(bill.text, part) for bill, part in zip(found, request.parts, strict=True)]
    overheads = _by_template(request, vocab, texts) or family_overheads(
        request, model, found, lambda names: counter.count_bytes(names.encode(errors="replace"))
    )
    rows = [
        Segment(
            part.role,
            rank.priority,
            text,
            None,
            rank.score,
            rank.truncate,
            overhead,
            rank.group,
            _name(part),
            None,
            part.origin,
        )
        for part, text, overhead, rank in zip(
            request.parts, texts, overheads.parts, chat_defaults(request), strict=True
        )
    ]
    framing = Segment(
        FRAMING,
        Priority.PINNED,
        b"",
        overhead=overheads.request,
        group=LATEST,
        name="added by the provider",
        origin=FRAMING,
    )
    return Rows((*rows, framing), overheads.exact)


def is_read_only(segment: Segment) -> bool:
    """Whether the row only stands for something in a request, so that its text cannot be edited."""
    return segment.origin is not None and segment.role in _READ_ONLY


def tied_rows(workspace: Workspace, indexes: Iterable[int]) -> set[int]:
    """These rows and those that must be deleted with them, such as a call's results."""
    chosen = set(indexes)
    if workspace.request is None:
        return chosen
    rows = list(enumerate(workspace.segments))
    # A copy of a row can go alone, since the row that it was copied from stays.
    gone = {row.origin for index, row in rows if index in chosen}
    gone -= {row.origin for index, row in rows if index not in chosen}
    parts = read_request(workspace.request).parts
    for tie in ties(parts):
        if gone & (origins := {parts[index].origin for index in tie}):
            gone |= origins
    return chosen | {index for index, row in rows if row.origin and row.origin in gone}


def frame_new_rows(workspace: Workspace) -> Workspace:
    """Give each added row the overhead of the message that it will be sent as."""
    if workspace.request is None or all(row.origin or row.overhead for row in workspace.segments):
        return workspace
    framing = family_of(workspace.model, read_request(workspace.request).api).framing
    # A chat template's overhead shows only in the rows that it has framed.
    framed = (row.overhead for row in workspace.segments if row.origin and row.role in ("user", "assistant"))
    overhead = max(framed, default=framing.message) if names_a_file(workspace.vocab) else framing.message
    rows = (row if row.origin or row.overhead else row.with_overhead(overhead) for row in workspace.segments)
    return replace(workspace, segments=tuple(rows))


def _by_template(request: Request, vocab: str, texts: list[bytes]) -> Overheads | None:
    """None unless `vocab` is the tokenizer.json of a model's folder that has a chat template."""
    if Path(vocab).name != "tokenizer.json" or not (tokenizer := open_tokenizer(vocab)):
        return None
    from tally.chat.template import read_template
    from tally.chat.templated import template_overheads

    template = read_template(Path(vocab).parent, with_tools=any(part.tool for part in request.parts))
    if template is None:
        return None
    sizes = [tokenizer.count_bytes(text, specials=False) for text in texts]
    return template_overheads(
        request, sizes, template, lambda prompt: tokenizer.count_bytes(to_bytes(prompt))
    )


def _encode(text: str, part: Part) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        raise RequestError(
            f"{part.origin}: character {error.start} is half of a surrogate pair, which providers refuse. "
            "Something cut an emoji in two: remove that half."
        ) from None


def _name(part: Part) -> str | None:
    if part.image:
        width, height = part.image.size or ASSUMED_SIZE
        return f"{width} × {height}{'' if part.image.size else ', assumed'}"
    if part.kind is Kind.UNCOUNTED:
        return f"{part.label[:80]}, not counted"
    if part.tool and part.form is Form.FIXED:
        return f"{part.label[:80]}, not loaded yet"
    return (part.label or part.author)[:80] or None
