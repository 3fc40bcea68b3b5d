"""The parts of Gemini's contents. Its API takes each key in camelCase or in snake_case."""

import re
from typing import Any

from tally.chat.errors import RequestError
from tally.chat.images import image_size
from tally.chat.parts import Form, Image, Kind, Part, Path, field, objects, place, to_json

_SPEAKERS = {
    None: "user",
    "": "user",
    "user": "user",
    "model": "assistant",
    "function": "tool",
    "tool": "tool",
}


def read_content(content: dict[str, Any], path: Path) -> tuple[str, list[Part]]:
    """Who speaks, and the parts."""
    role = field(content, path, "role", str, type(None))
    if role not in _SPEAKERS:
        raise RequestError(f"{place((*path, 'role'))}: expected user or model, found {to_json(role)[:40]}.")
    return _SPEAKERS[role], _read_parts(content, path) or [Part(Kind.TEXT, path)]


def read_instruction(instruction: Any, path: Path) -> list[Part]:
    if isinstance(instruction, str):
        return [Part(Kind.TEXT, path, instruction, Form.PLAIN)]
    return [part for content, at in objects(instruction, path) for part in _read_parts(content, at)]


def _read_parts(content: dict[str, Any], path: Path) -> list[Part]:
    parts = []
    for node, at in objects(field(content, path, "parts", list, dict), (*path, "parts")):
        part = _read_part(node, at)
        if node.get("thoughtSignature") or node.get("thought_signature"):
            part.signed, part.form = True, Form.FIXED
        parts.append(part)
    return parts


def _read_part(node: dict[str, Any], path: Path) -> Part:
    # Dumps of the SDK's objects name every kind of part, with null for all but one.
    for key in (key for key, value in node.items() if value is not None):
        at = (*path, key)
        match re.sub("_(.)", lambda found: found[1].upper(), key):
            case "text":
                kind = Kind.THINKING if node.get("thought") else Kind.TEXT
                return Part(kind, at, field(node, path, key, str), Form.PLAIN)
            case "functionCall":
                call = field(node, path, key, dict)
                name = field(call, at, "name", str)
                if call.get("args") is None:
                    return Part(Kind.CALL, at, label=name, calls=name)
                return Part(Kind.CALL, (*at, "args"), to_json(call["args"]), Form.JSON, name, calls=name)
            case "functionResponse":
                return _read_response(field(node, path, key, dict), at)
            case "inlineData" | "fileData":
                media = field(node, path, key, dict)
                media_type = str(media.get("mimeType") or media.get("mime_type") or "file")
                if media_type.startswith("image/"):
                    return Part(Kind.IMAGE, path, image=Image(image_size(media.get("data")), False))
                return Part(Kind.UNCOUNTED, path, label=media_type)
            case "executableCode" | "codeExecutionResult" | "toolCall" | "toolResponse":
                return Part(Kind.SERVER, path, to_json(node[key]), label=key)
    return Part(Kind.UNCOUNTED, path, label=next(iter(node), "empty"))


def _read_response(node: dict[str, Any], path: Path) -> Part:
    """Gemini pairs a result with its call by name and order. Ids are optional, on either side."""
    name = field(node, path, "name", str)
    response = node.get("response")
    if response is None:
        return Part(Kind.RESULT, path, label=name, answers=name)
    if isinstance(response, dict) and len(response) == 1:
        [(key, value)] = response.items()
        if isinstance(value, str):
            return Part(Kind.RESULT, (*path, "response", key), value, Form.PLAIN, name, answers=name)
    return Part(Kind.RESULT, (*path, "response"), to_json(response), Form.OBJECT_OR_TEXT, name, answers=name)
