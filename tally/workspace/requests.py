"""A provider's request as a workspace, and the fitted workspace as a request again."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from tally.budget.errors import FitError
from tally.budget.outcome import Fate
from tally.budget.plan import Plan
from tally.chat.edits import Row
from tally.chat.errors import UnknownModelError
from tally.chat.models import find_model, known_model
from tally.chat.parts import Body, Kind, Request, setting
from tally.chat.request import copy_json, read_request
from tally.chat.writing import write_request
from tally.display import plural, printable
from tally.workspace.counters import names_a_file
from tally.workspace.model import Workspace
from tally.workspace.request_history import without_hopeless_turns
from tally.workspace.request_rows import FRAMING, make_rows
from tally.workspace.request_targets import NO_WINDOW, aim, overflow_advice
from tally.workspace.request_targets import with_model as with_model
from tally.workspace.request_targets import with_vocab as with_vocab

_HELD_BY_THE_PROVIDER = (
    "previous_response_id",
    "conversation",
    "prompt",
    "cachedContent",
    "cached_content",
    "mcp_servers",
)


class RequestCount(NamedTuple):
    tokens: int
    exact: bool


@dataclass(frozen=True)
class FittedRequest:
    request: Any
    """In the form in which it came."""
    workspace: Workspace

    @cached_property
    def plan(self) -> Plan:
        """Made when first asked for: it gives the size of every dropped turn, which fitting did not need."""
        return self.workspace.fit()

    @property
    def notes(self) -> list[str]:
        """Why the count is an estimate, and what is sent without having been counted, such as a PDF."""
        return request_notes(self.workspace)


def count_request(request: Body, model: str | None = None, *, vocab: str | None = None) -> RequestCount:
    """The input tokens of a request. `model` overrides its own."""
    return count_workspace(import_request(request, model, vocab=vocab))


def fit_request(
    request: Body,
    model: str | None = None,
    window: int | None = None,
    reserve: int | None = None,
    *,
    vocab: str | None = None,
) -> FittedRequest:
    """A copy of the request that fits the window. Raises `FitError` where no valid request does."""
    parsed = read_request(copy_json(request))
    workspace = aim(parsed, model, window, reserve, vocab)
    require_window(workspace)
    plan = without_hopeless_turns(workspace).fit()
    # An overflow is explained by the numbers of its segments, so it needs them all.
    return FittedRequest(_write(parsed, workspace, workspace.fit() if plan.overflow else plan), workspace)


def import_request(
    request: Body,
    model: str | None = None,
    window: int | None = None,
    reserve: int | None = None,
    vocab: str | None = None,
) -> Workspace:
    """A row for each part of the request, with defaults that suit a chat."""
    return aim(read_request(copy_json(request)), model, window, reserve, vocab)


def export_request(workspace: Workspace, plan: Plan | None = None) -> Body:
    """The request with the workspace's edits and the plan's cuts. Raises `FitError` unless it is valid."""
    if workspace.request is None:
        raise FitError("this workspace was not imported from a request, so it has none to give back")
    require_window(workspace)
    request = read_request(workspace.request)
    body = _write(request, workspace, plan or workspace.fit())
    origins = [row.origin for row in workspace.segments]
    if origins != [*(part.origin for part in request.parts), FRAMING] and not names_a_file(workspace.vocab):
        _count_again(workspace, body)
    return body


def request_text(workspace: Workspace, plan: Plan | None = None) -> str:
    """`export_request` as JSON."""
    text = json.dumps(export_request(workspace, plan), ensure_ascii=False, indent=2)
    # Half of a surrogate pair, in a field that is not ours to mend, goes back as the escape that it was.
    return text.encode(errors="backslashreplace").decode() + "\n"


def count_workspace(workspace: Workspace) -> RequestCount:
    """All of its segments with their overheads, before any fitting."""
    counter = workspace.counter()
    text = sum(measure.total for measure in counter.measure_segments(workspace.segments))
    return RequestCount(text + sum(row.overhead for row in workspace.segments), counter.exact)


def needs_window(workspace: Workspace) -> bool:
    return workspace.request is not None and workspace.window == NO_WINDOW


def require_window(workspace: Workspace) -> None:
    if needs_window(workspace):
        raise FitError(f"to fit this request, give a model or a window: {_why_no_model(workspace)}")


def request_notes(workspace: Workspace) -> list[str]:
    """Why the count of a request is an estimate, and what it leaves out."""
    if workspace.request is None or workspace.margin is None:
        return []
    notes = [f"This is an estimate: {_why_an_estimate(workspace)}"]
    left_out = [row.name or "" for row in workspace.segments if row.role == Kind.UNCOUNTED]
    left_out = [printable(name.removesuffix(", not counted")) for name in dict.fromkeys(left_out)]
    left_out += [
        f"what `{key}` refers to" for key in _HELD_BY_THE_PROVIDER if setting(workspace.request, key)
    ]
    if left_out:
        notes.append(f"Sent but not counted: {', '.join(left_out[:8])}{' and more' * (len(left_out) > 8)}.")
    if linked := sum(row.role == Kind.IMAGE and "assumed" in (row.name or "") for row in workspace.segments):
        notes.append(f"The size of {plural(linked, 'image')} is assumed, since the request does not show it.")
    return notes


def _why_an_estimate(workspace: Workspace) -> str:
    model, is_stand_in = known_model(workspace.model), workspace.vocab.startswith("estimate@")
    if model and model.provider in ("anthropic", "gemini") and not model.exact:
        return f"the tokenizer of {printable(model.name)} is not public."
    if model and (is_stand_in or (workspace.vocab != model.vocab and not names_a_file(workspace.vocab))):
        return f"{printable(workspace.vocab)} stands in for the tokenizer of {printable(model.name)}."
    if is_stand_in:
        return _why_no_model(workspace)
    return "the text is counted exactly, but the framing around it is modelled."


def _why_no_model(workspace: Workspace) -> str:
    if workspace.model is None:
        return "the request names no model."
    try:
        find_model(workspace.model)
    except UnknownModelError as error:
        return str(error)
    return ""


def _write(request: Request, workspace: Workspace, plan: Plan) -> Body:
    if plan.overflow:
        raise FitError(f"no valid request fits. {overflow_advice(workspace, plan)}")
    rows = []
    for outcome in plan.outcomes:
        if outcome.fate is not Fate.DROPPED and outcome.segment.origin != FRAMING:
            text, is_cut = outcome.data.decode(errors="ignore"), outcome.fate is Fate.TRUNCATED
            rows.append(Row(outcome.index, outcome.segment.origin, outcome.role, text, is_cut))
            if len(text.encode()) != len(outcome.data):
                raise rows[-1].refuse("holds bytes that are not UTF-8, which JSON cannot carry. Remove them")
    return write_request(request, rows)


def _count_again(workspace: Workspace, body: Body) -> None:
    """Adding, deleting and moving rows changes the framing in ways that their overheads may not show."""
    rows = make_rows(read_request(body), workspace.model, workspace.vocab).segments
    tokens = count_workspace(replace(workspace, segments=rows)).tokens
    if (excess := tokens - (workspace.window - workspace.reserve)) > 0:
        raise FitError(
            f"with the framing of the segments that were added or moved, the request is over the limit by "
            f"{plural(excess, 'token')}. Raise their overhead by that much"
        )
