"""Sharing out what a chat template adds to a request among the request's parts."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, groupby
from typing import Any

from tally.chat.errors import ModelError
from tally.chat.framing import Overheads, openers
from tally.chat.parts import Form, Kind, Part, Request
from tally.chat.template import ChatTemplate
from tally.chat.turns import split_turns

_QUESTION = {"role": "user", "content": "a"}
_ANSWER = {"role": "assistant", "content": "a"}


def template_overheads(
    request: Request, sizes: list[int], template: ChatTemplate, count: Callable[[str], int]
) -> Overheads:
    """Overheads that, with `sizes` (the tokens of each part alone), add up to the rendered prompt.

    Each old turn is charged what it adds to a conversation, so that the sum still holds when it is dropped.
    `count` reads special tokens and adds none: the template has put in the BOS already.
    """
    parts, carriers = request.parts, openers(request.parts)

    def rendered(messages: list[dict[str, Any]]) -> int:
        return count(template.render(messages, []))

    question = rendered([_QUESTION])
    typical = max(0, (rendered([_QUESTION, _ANSWER, _QUESTION]) - question) // 2 - count("a"))
    overheads = [typical * (index in carriers) for index in range(len(parts))]
    total = count(template.render(_messages(parts), _tools(parts)))
    for steps in split_turns(parts)[:-1]:
        turn = list(chain.from_iterable(steps))
        with suppress(ModelError):  # some templates refuse a turn that ends unanswered
            cost = rendered([*_messages(parts[index] for index in turn), _QUESTION]) - question
            _adjust(overheads, turn, cost - sum(sizes[index] + overheads[index] for index in turn))
    rest = total - sum(sizes) - sum(overheads)
    is_whole = not any(part.kind in (Kind.IMAGE, Kind.UNCOUNTED, Kind.SERVER) for part in parts)
    # Less than nothing is left where the template leaves text out, as one that knows no tools does.
    return Overheads(overheads, max(0, rest), exact=is_whole and rest >= 0)


def _adjust(overheads: list[int], turn: list[int], change: int) -> None:
    for index in reversed(turn):
        share = max(change, -overheads[index])
        overheads[index] += share
        change -= share


def _messages(parts: Iterable[Part]) -> list[dict[str, Any]]:
    """The conversation in the shape that templates expect, which is that of Chat Completions."""
    messages: list[dict[str, Any]] = []
    shown = (
        part
        for part in parts
        if part.kind in (Kind.TEXT, Kind.DOCUMENT, Kind.CALL, Kind.RESULT, Kind.THINKING)
    )
    for (_, answers), run in groupby(shown, lambda part: (part.message, part.answers)):
        group = list(run)
        texts = [part.text for part in group if part.kind not in (Kind.CALL, Kind.THINKING)]
        message: dict[str, Any] = {"role": group[0].speaker, "content": "\n".join(texts)}
        if answers is not None:
            message |= {"role": "tool", "tool_call_id": answers}
        if group[0].author:
            message["name"] = group[0].author
        if thoughts := "".join(part.text for part in group if part.kind is Kind.THINKING):
            message["reasoning_content"] = thoughts
        if calls := [_call(part) for part in group if part.kind is Kind.CALL]:
            message["tool_calls"] = calls
        messages.append(message)
    return messages


def _call(part: Part) -> dict[str, Any]:
    arguments: Any = part.text
    with suppress(ValueError, RecursionError):
        arguments = json.loads(part.text)
    return {"id": part.calls, "type": "function", "function": {"name": part.label, "arguments": arguments}}


def _tools(parts: list[Part]) -> list[dict[str, Any]]:
    tools = (part.tool for part in parts if part.tool and part.form is Form.TOOL)
    return [
        {"type": "function", "function": {"name": name, "description": description, "parameters": schema}}
        for name, description, schema, _ in tools
    ]
