"""The parts of OpenAI's and Anthropic's messages. Their types of block do not clash, so one reader serves."""

from typing import Any

from tally.chat.errors import RequestError
from tally.chat.images import image_size
from tally.chat.parts import Form, Image, Kind, Part, Path, expect, field, objects, place, to_json
from tally.chat.tools import read_tools

_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
_OPAQUE = ("encrypted_content", "encrypted_stdout", "id", "call_id", "tool_use_id", "type", "status")


def read_message(message: dict[str, Any], path: Path) -> tuple[str, list[Part]]:
    """Who speaks, and the parts. There is always one, so that an empty message too has a row."""
    role = message.get("role")
    if message.get("type") not in (None, "message") and not (role and "content" in message):
        return _read_item(message, path)
    if role not in _ROLES:
        found = "nothing" if role is None else to_json(role)[:40]
        raise RequestError(f"{place((*path, 'role'))}: expected one of {', '.join(_ROLES)}, found {found}.")
    if role in ("tool", "function"):
        call = message.get("tool_call_id") or message.get("name")
        return "tool", _read_result(message, path, "content", str(call))
    parts = _read_content(message.get("content"), (*path, "content"), Kind.TEXT)
    if len(message) > 2 or not parts:
        parts = _read_extras(message, path, parts)
    if not parts and role != "assistant":
        field(message, path, "content", str, list)
    return role, parts or [Part(Kind.TEXT, path)]


def read_system(system: Any, path: Path) -> list[Part]:
    return _read_content(system, path, Kind.TEXT) if system else []


def _read_extras(message: dict[str, Any], path: Path, parts: list[Part]) -> list[Part]:
    """What Chat Completions keeps beside a message's content."""
    for key in ("reasoning_content", "refusal"):
        if message.get(key) and isinstance(message[key], str):
            parts.insert(
                0, Part(Kind.THINKING if key != "refusal" else Kind.TEXT, (*path, key), message[key])
            )
    if message.get("audio"):
        parts.append(Part(Kind.UNCOUNTED, (*path, "audio"), label="audio"))
    for call, at in objects(message.get("tool_calls"), (*path, "tool_calls")):
        key = "custom" if "custom" in call else "function"
        parts.append(_read_call(field(call, at, key, dict), (*at, key), call.get("id")))
    for call, at in objects(message.get("function_call"), (*path, "function_call")):
        parts.append(_read_call(call, at, None))
    if isinstance(message.get("name"), str):
        for part in parts:
            part.author = message["name"]
    return parts


def _read_content(content: Any, path: Path, kind: Kind) -> list[Part]:
    if content is None:
        return []
    if isinstance(expect(content, path, str, list), str):
        return [Part(kind, path, content, Form.PLAIN)]
    return [part for block, at in objects(content, path) for part in _read_block(block, at, kind)]


def _read_block(block: dict[str, Any], path: Path, kind: Kind) -> list[Part]:
    """`kind` is what plain text is where this block stands."""
    name = field(block, path, "type", str)
    source = block["source"] if isinstance(block.get("source"), dict) else {}
    match name:
        case "text" | "input_text" | "output_text" | "refusal":
            key = "refusal" if name == "refusal" else "text"
            return [Part(kind, (*path, key), field(block, path, key, str), Form.PLAIN)]
        case "image" | "image_url" | "input_image" | "computer_screenshot":
            link = block.get("image_url")
            holder, link = (link, link.get("url")) if isinstance(link, dict) else (block, link)
            image = Image(image_size(source.get("data") or link), holder.get("detail") == "low")
            return [Part(Kind.IMAGE, path, image=image)]
        case "document" if source.get("type") in ("text", "content"):
            key = "data" if source["type"] == "text" else "content"
            parts = _read_content(source.get(key), (*path, "source", key), Kind.DOCUMENT)
            return _titled(parts, block, path)
        case "search_result":
            return _titled(
                _read_content(block.get("content"), (*path, "content"), Kind.DOCUMENT), block, path
            )
        case "tool_use":
            return [_read_call(block, path, block.get("id"))]
        case "tool_result":
            return _read_result(block, path, "content", field(block, path, "tool_use_id", str))
        case "thinking" | "redacted_thinking":
            return [Part(Kind.THINKING, path, str(block.get("thinking", "")), signed=True)]
        case "tool_reference" | "tool_addition":
            tool = block["tool"] if isinstance(block.get("tool"), dict) else {}
            return [Part(Kind.SERVER, path, label=str(block.get("tool_name") or tool.get("name")))]
        case _ if name.endswith(("_tool_use", "_tool_result")) or name == "compaction":
            part = Part(Kind.SERVER, path, to_json(_visible(block)), label=name)
            part.calls, part.answers = _id(block.get("id")), _id(block.get("tool_use_id"))
            return [part]
    return [Part(Kind.UNCOUNTED, path, label=name)]


def _read_item(item: dict[str, Any], path: Path) -> tuple[str, list[Part]]:
    """An item of the Responses API that is no message."""
    name = str(item["type"])
    call = _id(item.get("call_id") or item.get("approval_request_id"))
    match name:
        case "function_call" | "custom_tool_call":
            return "assistant", [_read_call(item, path, call)]
        case "function_call_output" | "custom_tool_call_output":
            return "tool", _read_result(item, path, "output", field(item, path, "call_id", str))
        case "computer_call_output":
            return "tool", [Part(Kind.IMAGE, path, answers=call, image=Image(None, False))]
        case "reasoning":
            return "assistant", [Part(Kind.THINKING, path, signed=True)]
        case "additional_tools" if tools := read_tools(item.get("tools"), (*path, "tools")):
            return "developer", tools
        case "compaction":
            return "developer", [Part(Kind.UNCOUNTED, path, label=name, standing=True)]
        case _ if name.endswith(("_output", "_response")):
            return "tool", [Part(Kind.SERVER, path, to_json(_visible(item)), label=name, answers=call)]
        case _ if name.endswith(("_call", "_request", "_list_tools")):
            # A generated image comes back as megabytes of Base64, which the model is not shown as text.
            shown = _visible({**item, "result": None} if name == "image_generation_call" else item)
            call = call or _id(item.get("id"))
            return "assistant", [Part(Kind.SERVER, path, to_json(shown), label=name, calls=call)]
    return "assistant", [Part(Kind.UNCOUNTED, path, label=name)]


def _read_call(call: dict[str, Any], path: Path, call_id: Any) -> Part:
    name = field(call, path, "name", str)
    key = "input" if "input" in call else "arguments"
    arguments = field(call, path, key, str, dict)
    if isinstance(arguments, dict):
        text, form = to_json(arguments), Form.JSON
    else:
        text, form = arguments, Form.PLAIN if key == "input" else Form.JSON_IN_STRING
    return Part(Kind.CALL, (*path, key), text, form, name, calls=str(call_id or name))


def _read_result(result: dict[str, Any], path: Path, key: str, call: str) -> list[Part]:
    parts = _read_content(result.get(key), (*path, key), Kind.RESULT) or [Part(Kind.RESULT, path)]
    for part in parts:
        part.answers = call
    return parts


def _titled(parts: list[Part], document: dict[str, Any], path: Path) -> list[Part]:
    parts = parts or [Part(Kind.DOCUMENT, path)]
    parts[0].label = " ".join(str(document[key]) for key in ("title", "context") if document.get(key))
    return parts


def _id(value: Any) -> str | None:
    return None if value is None else str(value)


def _visible(node: Any) -> Any:
    """A block without its ids and encrypted fields, which say nothing of how many tokens it takes."""
    if isinstance(node, dict):
        return {key: _visible(value) for key, value in node.items() if key not in _OPAQUE}
    return list(map(_visible, node)) if isinstance(node, list) else node
