"""Aiming a workspace at a model: its vocabulary, window, reserve and margin, and a request's framing."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tally import limits
from tally.budget.errors import check_tokens
from tally.budget.explain import explain_overflow, ways_to_more_room
from tally.budget.plan import Plan
from tally.budget.segment import Segment
from tally.chat.families import family_of
from tally.chat.models import Model, find_model, known_model
from tally.chat.parts import Request, output_limit
from tally.chat.request import read_request
from tally.chat.tools import RENDERINGS
from tally.display import plural
from tally.workspace.counters import names_a_file, vocab_file
from tally.workspace.model import Workspace
from tally.workspace.request_rows import frame_new_rows, make_rows

NO_WINDOW = limits.TOKENS
"""Stands for the window of a request whose model is unknown."""

FRAMING_MARGIN = 0.02
TOKENIZER_MARGIN = 0.15


def aim(
    request: Request, model: str | None, window: int | None, reserve: int | None, vocab: str | None
) -> Workspace:
    """A new workspace for the request. What is not given comes from the request and its model."""
    # A request's own model says nothing about the open model that it is being tried on.
    name = model or (None if vocab and names_a_file(vocab) else request.model)
    known = known_model(name)
    vocab = vocab_file(vocab or (known.vocab if known else family_of(name, request.api).vocab))
    if names_a_file(vocab):
        vocab = str(Path(vocab).absolute())
    if window is None:
        window = known.window if known else _window_beside(vocab)
    check_tokens("window", window, least=1)
    if reserve is None:
        reserve = min(output_limit(request.body) or _default_reserve(window), limits.TOKENS)
    check_tokens("reserve", reserve)
    rows = make_rows(request, name, vocab)
    if vocab.startswith("estimate@") or (known and vocab != known.vocab and not names_a_file(vocab)):
        margin: float | None = TOKENIZER_MARGIN
    else:
        margin = None if rows.exact and (known or names_a_file(vocab)) else FRAMING_MARGIN
    return Workspace(
        vocab=vocab,
        window=window,
        segments=rows.segments,
        reserve=max(reserve, _beyond_input_cap(known, window)),
        balance=True,
        model=name,
        request=request.body,
        margin=margin,
    )


def with_model(workspace: Workspace, name: str) -> Workspace:
    """The workspace on another model, with its edits."""
    model = find_model(name)
    if workspace.request is not None:
        return _aim_again(workspace, model.name, None, None, None)
    reply = reply_tokens(workspace)
    reserve = reply if reply < model.window else _default_reserve(model.window)
    reserve = max(reserve, _beyond_input_cap(model, model.window))
    return replace(
        workspace, model=model.name, vocab=vocab_file(model.vocab), window=model.window, reserve=reserve
    )


def with_vocab(workspace: Workspace, vocab: str) -> Workspace:
    """The workspace in another vocabulary. For a request, a model's folder brings its window and template."""
    if workspace.request is None:
        known = known_model(workspace.model)
        model = workspace.model if known and known.vocab == vocab else None
        return replace(workspace, vocab=vocab_file(vocab), model=model)
    model = None if names_a_file(vocab) else workspace.model
    if _window_beside(vocab_file(vocab)) != NO_WINDOW:
        return _aim_again(workspace, None, None, None, vocab)
    return _aim_again(workspace, model, workspace.window, workspace.reserve, vocab)


def reply_tokens(workspace: Workspace) -> int:
    """The reserve, less any part of it that is only there to keep the input under the model's cap."""
    if not 0 < workspace.reserve == _beyond_input_cap(known_model(workspace.model), workspace.window):
        return workspace.reserve
    return output_limit(workspace.request) or _default_reserve(workspace.window)


def overflow_advice(workspace: Workspace, plan: Plan) -> str:
    """`explain_overflow`, knowing that a margin and a default reserve grow with the window."""
    if plan.fits:
        return ""
    room = _room_that_fits(workspace, plan)
    window = room + workspace.reserve
    if workspace.request is not None and workspace.reserve == _default_reserve(workspace.window):
        window = max(window, _least_size(room, _default_reserve))
    ways = ways_to_more_room(workspace.window - room, window)
    model = known_model(workspace.model)
    if model and workspace.window <= model.window:
        if room > (model.input_cap or model.window):
            ways = [f"choose a model that takes {room:,} tokens of input"]
        elif window > model.window:
            ways[-1] = f"choose a model with a window of {window:,}"
    margin = f" A margin for the estimate takes {plural(workspace.margin_tokens, 'token')}."
    return explain_overflow(plan, ways) + margin * bool(workspace.margin_tokens)


def _room_that_fits(workspace: Workspace, plan: Plan) -> int:
    """What window - reserve has to be. Cuts come out otherwise in another room, so then it is tried."""

    def in_room(room: int) -> Workspace:
        return replace(workspace, window=room, reserve=0)

    while True:
        room = _least_size(plan.tokens_needed, lambda size: in_room(size).margin_tokens)
        if room == limits.TOKENS or not plan.truncated or (plan := in_room(room).fit()).fits:
            return room


def _least_size(needed: int, set_aside: Callable[[int], int]) -> int:
    """The least size that still holds `needed` tokens once its share is set aside."""
    return bisect_left(range(limits.TOKENS), needed, key=lambda size: size - set_aside(size))


def _default_reserve(window: int) -> int:
    return min(4096, window // 4)


def _beyond_input_cap(model: Model | None, window: int) -> int:
    """The part of the window that input may not use. A window past the model's own is taken on trust."""
    return max(0, window - model.input_cap) if model and model.input_cap and window <= model.window else 0


def _window_beside(vocab: str) -> int:
    """The window that a model's folder states."""
    if Path(vocab).name != "tokenizer.json":
        return NO_WINDOW
    from tally.chat.template import read_settings

    settings = read_settings(Path(vocab).with_name("config.json"))
    inner = settings.get("text_config")
    window = (inner if isinstance(inner, dict) else settings).get("max_position_embeddings")
    return window if type(window) is int and 0 < window < NO_WINDOW else NO_WINDOW


def _aim_again(
    workspace: Workspace, model: str | None, window: int | None, reserve: int | None, vocab: str | None
) -> Workspace:
    request = read_request(workspace.request)
    aimed = aim(request, model, window, reserve, vocab)
    fresh = {row.origin: row for row in aimed.segments}
    tools = {part.origin: part.tool for part in request.parts if part.tool}

    def reframe(row: Segment) -> Segment:
        new, tool = fresh.get(row.origin), tools.get(row.origin or "")
        if new and tool and any(row.text == render(tool) for render in RENDERINGS):
            row = row.with_text(new.data)
        return row.with_overhead(new.overhead if new else 0)

    settings = {name: getattr(aimed, name) for name in ("vocab", "window", "reserve", "model", "margin")}
    return frame_new_rows(replace(workspace, segments=tuple(map(reframe, workspace.segments)), **settings))
