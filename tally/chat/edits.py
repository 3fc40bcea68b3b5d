"""Writing a row's text back into its place in a request, where it was edited or cut."""

from typing import Any, NamedTuple

from tally.budget.errors import FitError
from tally.chat.parts import Form, Kind, Part, Tool
from tally.chat.request import copy_json
from tally.chat.tools import RENDERINGS, as_typescript
from tally.errors import TallyError
from tally.jsontext import parse_json


class Row(NamedTuple):
    """A segment as its plan sends it."""

    number: int
    origin: str | None
    role: str
    text: str
    is_cut: bool

    def refuse(self, problem: str) -> FitError:
        return FitError(f"segment {self.number} ({self.role}) {problem}")


def apply_edit(part: Part, node: Any, rows: list[Row]) -> Any:
    """What takes the place of `node`. Several rows are one that was split or duplicated."""
    row = rows[0]
    text = "".join(each.text for each in rows)
    is_prose = part.kind is not Kind.CALL and part.form in (Form.PLAIN, Form.OBJECT_OR_TEXT)
    if len(rows) > 1 and not is_prose:
        raise rows[1].refuse(f"repeats segment {row.number}, which a request can hold only once. Delete it")
    if _is_unchanged(part, text):
        return copy_json(node)
    if not is_prose and row.is_cut:
        raise row.refuse("was cut, and a provider takes it only whole. Set its truncation to none")
    if not text.strip():
        raise row.refuse("is empty, which providers refuse. Give it some text, or delete it")
    match part.form:
        case Form.PLAIN:
            # Anthropic refuses a reply to be continued that ends in white space, as a cut's marker does.
            return text.rstrip() if row.is_cut and part.role == "assistant" else text
        case Form.JSON:
            return _json_object(row)
        case Form.JSON_IN_STRING:
            _json_object(row)
            return text
        case Form.OBJECT_OR_TEXT:
            # Gemini takes only an object, and reads the key `output` as the function's output.
            try:
                return _json_object(row._replace(text=text))
            except FitError:
                return {"output": text}
        case Form.TOOL if part.tool:
            return copy_json(node) | _tool_changes(part.tool, row)
    why = "is signed by the provider" if part.signed else "only stands for a block of the request"
    raise row.refuse(f"{why}, so its text cannot be changed. Undo the edit, or delete the segment")


def _is_unchanged(part: Part, text: str) -> bool:
    if part.tool and part.form is Form.TOOL:
        return any(text == render(part.tool) for render in RENDERINGS)
    return text == part.text or (not text and part.kind is Kind.THINKING)


def _tool_changes(tool: Tool, row: Row) -> dict[str, Any]:
    """TypeScript says less than the schema that it came from, so only its description can be read back."""
    declaration = as_typescript(tool._replace(description="")).rstrip()
    if (text := row.text.rstrip()).endswith(declaration):
        return {"description": text.removesuffix(declaration).removeprefix("// ").removesuffix("\n")}
    if not text.lstrip().startswith("{"):
        raise row.refuse(
            "was changed below its description. To change a tool's name or schema, replace the text "
            'with JSON: {"name": ..., "description": ..., "parameters": ...}'
        )
    fields = _json_object(row)
    return {tool.schema_key if key == "parameters" else key: value for key, value in fields.items()}


def _json_object(row: Row) -> dict[str, Any]:
    try:
        value = parse_json(row.text, "its text")
    except TallyError as error:
        raise row.refuse(f"must stay JSON, and {error}") from None
    if not isinstance(value, dict):
        raise row.refuse("must stay a JSON object")
    return value
