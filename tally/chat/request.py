"""Telling which API a request is for, and taking it apart."""

from collections.abc import Callable
from typing import Any

from tally import limits
from tally.chat import blocks, gemini
from tally.chat.errors import RequestError
from tally.chat.parts import (
    SYSTEM_ROLES,
    Api,
    Body,
    Form,
    Kind,
    Part,
    Path,
    Request,
    expect,
    objects,
    place,
    setting,
    to_json,
)
from tally.chat.tools import read_tools
from tally.errors import LimitError

CONVERSATION_KEYS = ("messages", "input", "contents")

EXPECTED = (
    "expected `messages` (OpenAI Chat Completions, Anthropic), `input` (OpenAI Responses), "
    "`contents` (Gemini) or a bare list of messages"
)

_STANDING: dict[str, Callable[[Any, Path], list[Part]]] = {
    "tools": read_tools,
    "functions": read_tools,
    "system": blocks.read_system,
    "instructions": blocks.read_system,
    "systemInstruction": gemini.read_instruction,
    "system_instruction": gemini.read_instruction,
}
_OUTPUT_SCHEMAS = (
    "response_format",
    "output_format",
    "text.format",
    "output_config.format",
    "generationConfig.responseSchema",
    "generationConfig.responseJsonSchema",
    "generation_config.response_schema",
    "generation_config.response_json_schema",
)
_ANTHROPIC_FIELDS = {"system", "anthropic_version", "stop_sequences"}
_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "thinking", "redacted_thinking", "image", "document")


def read_request(body: Body) -> Request:
    """Raises `RequestError`, with the place, for anything that is no request."""
    conversation = _find_conversation(body)
    messages = body[str(conversation[0])] if isinstance(body, dict) else body
    if not messages and not isinstance(messages, str) and not (conversation == ("input",) and len(body) > 2):
        raise RequestError(f"{place(conversation) or 'the list'}: expected at least one message, found none.")
    if isinstance(messages, list) and len(messages) > limits.SEGMENTS:
        raise LimitError(f"the request has more than {limits.SEGMENTS:,} messages. Split it.")
    if isinstance(messages, str) and conversation != ("messages",):
        items, parts = [], [Part(Kind.TEXT, conversation, messages, Form.PLAIN, message=0, speaker="user")]
    else:
        items, parts = objects(messages, conversation), []
    is_gemini = conversation == ("contents",) or bool(items and "parts" in items[0][0])
    read = gemini.read_content if is_gemini else blocks.read_message
    for number, (item, path) in enumerate(items):
        speaker, found = read(item, path)
        for part in found:
            part.message, part.speaker = number, speaker
        parts += found
    api = Api.GEMINI if is_gemini else _tell_api(body, conversation, [item for item, _ in items])
    request = Request(body, api, conversation, parts)
    parts[:0] = _read_standing(request)
    if len(parts) >= limits.SEGMENTS:
        raise LimitError(
            f"the request has {len(parts):,} parts, and the limit is {limits.SEGMENTS - 1:,}. Split it."
        )
    _mark_standing(request)
    return request


def copy_json(node: Any, depth: int = 0) -> Any:
    """A copy that shares only strings and numbers. The SDKs' own message objects become plain values."""
    if depth > limits.JSON_DEPTH:
        raise LimitError(f"the request is nested more than {limits.JSON_DEPTH} levels deep.")
    if isinstance(node, dict):
        return {
            key: value if type(value) is str else copy_json(value, depth + 1) for key, value in node.items()
        }
    if isinstance(node, list | tuple):
        return [copy_json(value, depth + 1) for value in node]
    if node is None or isinstance(node, str | int | float):
        return node
    if hasattr(node, "model_dump") and not isinstance(node, type):
        return copy_json(node.model_dump(mode="json", by_alias=True, exclude_none=True), depth + 1)
    raise RequestError(f"the request holds a value of type {type(node).__name__}, where JSON was expected.")


def is_response(body: dict[str, Any]) -> bool:
    return bool(body.keys() & {"choices", "candidates", "stop_reason"}) or body.get("object") == "response"


def _find_conversation(body: Body) -> Path:
    if isinstance(expect(body, (), dict, list), list):
        return ()
    assert isinstance(body, dict)
    if key := next((key for key in CONVERSATION_KEYS if key in body), None):
        return (key,)
    if is_response(body):
        raise RequestError(f"this is a response, not the request that was sent: {EXPECTED}.")
    keys = ", ".join(to_json(key)[:40] for key in list(body)[:6]) or "no keys"
    raise RequestError(f"this is no request: at the top level, {EXPECTED}; found {keys}.")


def _tell_api(body: Body, conversation: Path, messages: list[dict[str, Any]]) -> Api:
    fields = body if isinstance(body, dict) else {}
    if conversation == ("input",) or (not fields and any("type" in message for message in messages)):
        return Api.RESPONSES
    if fields.keys() & _ANTHROPIC_FIELDS:
        return Api.ANTHROPIC
    for tool, _ in objects(fields.get("tools"), ("tools",)):
        if tool.keys() & {"input_schema", "function"}:
            return Api.CHAT if "function" in tool else Api.ANTHROPIC
    for message in messages:
        content = message.get("content")
        if "tool_calls" in message:
            return Api.CHAT
        if isinstance(content, list) and any(block.get("type") in _ANTHROPIC_BLOCKS for block in content):
            return Api.ANTHROPIC
    # Plain chat looks the same in both, except that Anthropic's never opens with a system message.
    is_claude = "claude" in str(fields.get("model")).lower()
    return Api.ANTHROPIC if is_claude and messages[0].get("role") not in SYSTEM_ROLES else Api.CHAT


def _read_standing(request: Request) -> list[Part]:
    """The parts outside the conversation, in the order in which providers put them before it."""
    parts = [part for key, read in _STANDING.items() for part in read(setting(request.body, key), (key,))]
    for name in _OUTPUT_SCHEMAS:
        schema = setting(request.body, name)
        if isinstance(schema, dict) and schema.get("type") not in ("text", "json_object"):
            parts.append(Part(Kind.SCHEMA, tuple(name.split(".")), to_json(schema), Form.JSON, "output"))
    return parts


def _mark_standing(request: Request) -> None:
    found = {part.label for part in request.parts if part.kind is Kind.SERVER}
    for part in request.parts:
        # Anthropic allows a system message only after a user's, so there it must go with its turn.
        in_turn = request.api is Api.ANTHROPIC and bool(part.message)
        part.standing |= part.speaker in SYSTEM_ROLES and not in_turn
        if part.tool and part.label in found:
            part.form = Form.TOOL
