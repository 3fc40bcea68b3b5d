"""Putting a request together again from the rows that a plan sends, in the provider's own format."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from tally.budget.errors import FitError
from tally.chat.edits import Row, apply_edit
from tally.chat.errors import RequestError
from tally.chat.parts import SYSTEM_ROLES, Api, Body, Form, Kind, Part, Request
from tally.chat.request import copy_json, read_request
from tally.chat.validity import check_order, check_ties

_SPEAKERS = (*SYSTEM_ROLES, "user", "assistant")
_HOLDS_SETTINGS = ("text", "output_config", "generationConfig", "generation_config")
_NEEDS_TOOLS = ("tool_choice", "parallel_tool_calls", "function_call", "toolConfig", "tool_config")


class _Placed(NamedTuple):
    row: Row
    part: Part | None
    """None for a message that the request did not have."""


def write_request(request: Request, rows: Sequence[Row]) -> Body:
    """A new body, sharing nothing with the old. Raises `FitError` where a provider would refuse it."""
    by_origin = {part.origin: part for part in request.parts}
    placed = [entry for row in rows if (entry := _place(row, by_origin.get(row.origin or "")))]
    check_ties(request, {id(part): row for row, part in placed if part})
    apart = request.api in (Api.ANTHROPIC, Api.GEMINI) and bool(request.conversation)
    spoken: list[_Placed] = []
    outside: list[_Placed] = []
    instructions: list[_Placed] = []
    for entry in placed:
        if entry.part:
            (outside if entry.part.message is None else spoken).append(entry)
        else:
            (instructions if apart and entry.row.role in SYSTEM_ROLES else spoken).append(entry)
    body: Any = _conversation(request, spoken)
    if isinstance(request.body, dict):
        owned = [part for part in request.parts if part.message is None]
        [key] = request.conversation
        body = _rebuild({**request.body, key: None}, 0, owned, outside) | {key: body}
        for entry in instructions:
            _add_instruction(body, request.api, entry.row.text)
    try:
        written = read_request(body)
    except RequestError as error:
        raise FitError(f"what is left is no request: {error}") from None
    if isinstance(body, dict) and _has_tools(request) and not _has_tools(written):
        for name in _NEEDS_TOOLS:
            body.pop(name, None)
    check_order(request, written)
    return written.body


def _place(row: Row, part: Part | None) -> _Placed | None:
    """None for words that were all deleted, since no provider takes an empty message."""
    if part and part.kind is not Kind.TEXT:
        return _Placed(row, part)
    if not row.text.strip() and not (part and row.text == part.text):
        return None
    has_new_speaker = part and row.role in _SPEAKERS and row.role != part.speaker
    return _Placed(row, None if has_new_speaker else part)


def _conversation(request: Request, placed: list[_Placed]) -> Any:
    original: Any = request.body
    for key in request.conversation:
        original = original[key]
    if original is None and not placed:
        return None  # the provider has stored the conversation
    is_list = isinstance(original, list)
    owned: dict[int | None, list[Part]] = {part.message: [] for _, part in placed if part}
    for part in request.parts:
        if part.message in owned:
            owned[part.message].append(part)
    messages = []
    for number, run in groupby(placed, lambda entry: entry.part and entry.part.message):
        if number is None:
            messages += [_new_message(request.api, row.role, row.text) for row, _ in run]
        else:
            depth = len(request.conversation) + is_list
            messages.append(_rebuild(original[number] if is_list else original, depth, owned[number], [*run]))
    if not is_list and len(messages) == 1 and placed[0].part:
        return messages[0]
    return [_new_message(request.api, "user", item) if isinstance(item, str) else item for item in messages]


def _rebuild(node: Any, depth: int, owned: list[Part], placed: list[_Placed]) -> Any:
    """A node that held the `owned` parts, now holding the `placed` ones. Whatever held no part stays."""
    if owned and len(owned[0].path) == depth:
        return apply_edit(owned[0], node, [row for row, _ in placed])
    below: dict[Any, list[Part]] = {}
    for part in owned:
        below.setdefault(part.path[depth], []).append(part)

    def step(entry: _Placed) -> Any:
        return entry.part and entry.part.path[depth]

    if isinstance(node, list):
        return [_rebuild(node[at], depth + 1, below[at], [*run]) for at, run in groupby(placed, step)]
    rebuilt = {}
    for key, value in node.items():
        if key not in below:
            rebuilt[key] = copy_json(value)
        elif (kept := [entry for entry in placed if step(entry) == key]) or (
            depth == 0 and key in _HOLDS_SETTINGS
        ):
            rebuilt[key] = _rebuild(value, depth + 1, below[key], kept)
    return rebuilt


def _new_message(api: Api, role: str, text: str) -> dict[str, Any]:
    if api is Api.GEMINI:
        return {"role": "model" if role == "assistant" else "user", "parts": [{"text": text}]}
    allowed = ("assistant",) if api is Api.ANTHROPIC else _SPEAKERS
    return {"role": role if role in allowed else "user", "content": text}


def _add_instruction(body: dict[str, Any], api: Api, text: str) -> None:
    """Anthropic and Gemini keep the system prompt apart from the messages."""
    if api is Api.ANTHROPIC:
        system = body.get("system") or []
        blocks = [{"type": "text", "text": system}] if isinstance(system, str) else system
        body["system"] = [*blocks, {"type": "text", "text": text}]
        return
    key = "system_instruction" if "system_instruction" in body else "systemInstruction"
    instruction = body.get(key) or {"parts": []}
    if not isinstance(instruction, dict):
        instruction = {"parts": [{"text": instruction}]} if isinstance(instruction, str) else instruction[0]
    parts = instruction["parts"]
    body[key] = instruction | {"parts": [*(parts if isinstance(parts, list) else [parts]), {"text": text}]}


def _has_tools(request: Request) -> bool:
    return any(part.path[0] in ("tools", "functions") or part.form is Form.TOOL for part in request.parts)
