"""Tool definitions: reading them, and the text that each family of models is shown for one."""

import json
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from tally.chat.parts import Form, Kind, Part, Path, Tool, field, objects, to_json

Rendering: TypeAlias = Callable[[Tool], str]

_SCHEMA_KEYS = ("parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema")
_LIST_KEYS = ("functionDeclarations", "function_declarations", "tools")


def read_tools(tools: Any, path: Path) -> list[Part]:
    """A part for each tool. One that waits to be found by a tool search is `Form.FIXED` and has no text."""
    parts = []
    for node, at in objects(tools, path):
        if key := next((key for key in _LIST_KEYS if node.get(key)), None):
            parts += read_tools(node[key], (*at, key))
            continue
        kind = node.get("type")
        if kind in ("function", "custom") and kind in node:
            node, at = field(node, at, kind, dict), (*at, kind)
        if kind not in (None, "function", "custom") or (kind is None and "name" not in node):
            label = str(node.get("name") or kind or next(iter(node), "empty"))
            parts.append(Part(Kind.UNCOUNTED, at, label=label, standing=True))
            continue
        key = next((key for key in _SCHEMA_KEYS if node.get(key) is not None), "parameters")
        description = field(node, at, "description", str, type(None)) or ""
        schema = field(node, at, key, dict, type(None)) or {}
        tool = Tool(field(node, at, "name", str), description, schema, key)
        form = Form.FIXED if node.get("defer_loading") else Form.TOOL
        parts.append(Part(Kind.TOOL, at, form=form, label=tool.name, standing=True, tool=tool))
    return parts


def as_json(tool: Tool) -> str:
    return to_json({"name": tool.name, "description": tool.description, "parameters": tool.schema})


def as_compact_json(tool: Tool) -> str:
    """Close to what newer Gemini models bill, which leaves out the keywords that they do not support."""
    schema = {key: value for key, value in tool.schema.items() if key != "additionalProperties"}
    fields = {"name": tool.name, "description": tool.description, "parameters": schema}
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


def as_words(tool: Tool) -> str:
    """Older Gemini models bill the names, types and descriptions, and none of the punctuation."""
    return " ".join([tool.name, tool.description, *_words(tool.schema)])


def as_typescript(tool: Tool) -> str:
    """As OpenAI's models see it: `// Look up a city.`, then `type find = (_: {` fields `}) => any;`."""
    arguments = ""
    if tool.schema.get("properties"):
        arguments = f"_: {_comment(tool.schema.get('description'))}{_object(tool.schema)}"
    return f"{_comment(tool.description)}type {tool.name} = ({arguments}) => any;\n\n"


RENDERINGS: tuple[Rendering, ...] = (as_typescript, as_json, as_compact_json, as_words)


def _comment(text: Any) -> str:
    return f"// {text}\n" if text else ""


def _object(schema: dict[str, Any], definitions: dict[str, Any] | None = None) -> str:
    if definitions is None:
        found = schema.get("$defs") or schema.get("definitions")
        definitions = dict(found) if isinstance(found, dict) else {}
    required = schema.get("required")
    required = set(map(str, required)) if isinstance(required, list) else set()
    lines = []
    for name, value in schema["properties"].items() if isinstance(schema["properties"], dict) else ():
        notes = value if isinstance(value, dict) else {}
        default = f" // default: {notes['default']}" if notes.get("default") is not None else ""
        mark = "" if name in required else "?"
        lines.append(
            f"{_comment(notes.get('description'))}{name}{mark}: {_type(value, definitions)},{default}\n"
        )
    if any("//" in line for line in lines):
        return f"{{\n{''.join(lines)}}}"
    return f"{{ {' '.join(map(str.strip, lines)).removesuffix(',')} }}"


def _type(schema: Any, definitions: dict[str, Any]) -> str:
    if not isinstance(schema, dict):
        return "any"
    if "$ref" in schema:
        # Each definition is spelt out once, so that one which refers to itself comes to an end.
        name = str(schema["$ref"]).rpartition("/")[2]
        return _type(definitions.pop(name), definitions) if name in definitions else name
    if isinstance(schema.get("enum"), list) or "const" in schema:
        return " | ".join(map(to_json, [schema["const"]] if "const" in schema else schema["enum"]))
    kind = schema.get("type", "any")
    choices = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    if isinstance(choices, list):
        return " | ".join(_type(choice, definitions) for choice in choices)
    if schema.get("properties"):
        return _object(schema, definitions)
    if "items" in schema:
        return f"{_type(schema['items'], definitions)}[]"
    return " | ".join(map(str, kind if isinstance(kind, list) else [kind])).replace("integer", "number")


def _words(node: Any, are_names: bool = False) -> Iterator[str]:
    if isinstance(node, dict):
        for key, value in node.items():
            if are_names:
                yield key
            yield from _words(value, key == "properties" and not are_names)
    elif isinstance(node, list):
        for value in node:
            yield from _words(value)
    elif isinstance(node, str):
        yield node
