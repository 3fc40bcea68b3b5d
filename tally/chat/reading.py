"""Finding the requests in a text: one as JSON, or a log of them as JSON Lines."""

import re
from dataclasses import dataclass
from typing import Any

from tally.chat.errors import RequestError
from tally.chat.parts import Body, Request
from tally.chat.request import CONVERSATION_KEYS, is_response, read_request
from tally.display import plural, printable
from tally.jsontext import JsonError, parse_json

_WRAPPERS = ("request", "body", "params")
"""Where logs and the providers' batch files keep the request."""

_TELLING_KEY = re.compile(
    r'"(?:(?:messages|contents|choices|candidates)"\s*:\s*\[|input"\s*:\s*\[\s*\{|stop_reason"'
    r'|role"\s*:\s*"(?:system|developer|user|assistant|model)"|model"\s*:\s*"(?:gpt|o\d|claude|gemini))'
)


@dataclass(frozen=True)
class LoggedRequest:
    found: Body | RequestError
    line: int
    """Where it starts. In a JSON list of requests, its place in the list."""
    label: str
    """One line to choose it by."""
    model: str | None
    """Named beside the body, as a log of Gemini's requests has to."""

    @property
    def body(self) -> Body:
        """A broken entry of a log raises only here, so that it does not hide the others."""
        if isinstance(self.found, RequestError):
            raise self.found
        return self.found


def looks_like_request(text: str) -> bool:
    """Whether a text was meant as a request, though it may be broken or be a response."""
    is_json = re.match(r'\ufeff?\s*(\[\s*)?\{\s*"', text)
    is_workspace = re.search(r'(?<!\\)"format"\s*:\s*"tally-workspace', text)
    has_input = re.search(r'"input"\s*:', text) and re.search(r'"model"\s*:', text)
    return bool(is_json and not is_workspace and (has_input or _TELLING_KEY.search(text)))


def read_requests(text: str, source: str) -> list[LoggedRequest]:
    """At least one request that can be read, and any broken ones. A log's responses are passed over."""
    values, unit = _parse_values(text, source), "line"
    if len(values) == 1 and _is_a_list_of_requests(values[0][1]):
        values, unit = list(enumerate(values[0][1], 1)), "item"
    elif len(values) == 1:
        return [_logged(values[0][1], values[0][0], source)]
    if all(isinstance(value, dict) and "role" in value and not is_response(value) for _, value in values):
        return [_logged([value for _, value in values], values[0][0], source)]
    asked = [(line, value) for line, value in values if not _is_only_a_response(value)] or values
    entries = [_entry(value, line, source, unit) for line, value in asked]
    problems = [entry.found for entry in entries if isinstance(entry.found, RequestError)]
    if len(problems) == len(entries):
        raise next((value for _, value in values if isinstance(value, RequestError)), problems[0])
    return entries


def _entry(value: Any, line: int, source: str, unit: str) -> LoggedRequest:
    try:
        if not isinstance(value, RequestError):
            return _logged(value, line, f"{source}, {unit} {line}", unit)
    except RequestError as error:
        value = error
    return LoggedRequest(value, line, f"{unit} {line}: cannot be read", None)


def _parse_values(text: str, source: str) -> list[tuple[int, Any]]:
    """JSON values, each with the line that it starts on. An error stands for a log's line that is none."""
    lines = [(number, line) for number, line in enumerate(re.split("\r\n?|\n", text), 1) if line.strip()]
    if not lines:
        raise RequestError(f"{source} is empty, where a request in JSON was expected.")
    try:
        return [(lines[0][0], parse_json(text, source))]
    except JsonError as error:
        try:
            parse_json(lines[0][1], source)
        except JsonError:
            raise RequestError(
                f"{error}. Expected a request in JSON, or one on each line, with no comments or Markdown."
            ) from None
    values = []
    for number, line in lines:
        try:
            values.append((number, parse_json(line, f"{source}, line {number}")))
        except JsonError as error:
            values.append((number, RequestError(f"{str(error).replace('line 1, column', 'column')}.")))
    return values


def _is_a_list_of_requests(value: Any) -> bool:
    """As opposed to a bare list of messages, which may have an `input` too."""
    first = _unwrap(value[0]) if isinstance(value, list) and value else None
    return isinstance(first, dict) and bool(
        first.keys() & CONVERSATION_KEYS and not first.keys() & {"role", "type"}
    )


def _is_only_a_response(value: Any) -> bool:
    return isinstance(value, dict) and is_response(value) and _unwrap(value) is value


def _unwrap(value: Any) -> Any:
    if isinstance(value, dict) and not value.keys() & CONVERSATION_KEYS:
        for key in _WRAPPERS:
            if isinstance(value.get(key), dict):
                return _unwrap(value[key])
    return value


def _logged(value: Any, line: int, source: str, unit: str = "line") -> LoggedRequest:
    if isinstance(value, dict) and str(value.get("format")).startswith("tally-workspace"):
        raise RequestError(f"{source} is a workspace, where a request was expected.")
    try:
        request = read_request(_unwrap(value))
    except RequestError as error:
        raise RequestError(f"{source}: {error}") from None
    beside = value.get("model") if isinstance(value, dict) and not request.model else None
    model = beside if isinstance(beside, str) else None
    return LoggedRequest(request.body, line, f"{unit} {line}: {_describe(request, model)}", model)


def _describe(request: Request, model: str | None) -> str:
    messages = len({part.message for part in request.parts} - {None})
    question = next((part.text for part in reversed(request.parts) if part.role == "user"), "")
    start = " ".join(question[:200].split())
    words = f", “{start[:60]}{'…' * (len(start) > 60)}”" if start else ""
    return printable(f"{(request.model or model or request.api)[:60]}, {plural(messages, 'message')}{words}")
