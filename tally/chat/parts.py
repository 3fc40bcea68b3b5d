"""A request taken apart: one part for each thing that takes up room in the window."""

import json
import math
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from tally.chat.errors import RequestError

Body: TypeAlias = dict[str, Any] | list[Any]
"""A request as JSON values: a provider's body, or a bare list of messages."""

Path: TypeAlias = tuple[str | int, ...]

SYSTEM_ROLES = ("system", "developer")


class Api(StrEnum):
    CHAT = "openai-chat"
    RESPONSES = "openai-responses"
    ANTHROPIC = "anthropic"
    GEMINI = "gemini"


class Kind(StrEnum):
    TEXT = auto()
    TOOL = auto()
    CALL = auto()
    RESULT = auto()
    DOCUMENT = auto()
    IMAGE = auto()
    THINKING = auto()
    SCHEMA = auto()
    SERVER = auto()
    """What a tool that the provider runs was asked, or gave."""
    UNCOUNTED = auto()


class Form(Enum):
    """How a part's text stands in the request, which decides what a change to it must respect."""

    PLAIN = auto()
    JSON_IN_STRING = auto()
    JSON = auto()
    OBJECT_OR_TEXT = auto()
    TOOL = auto()
    FIXED = auto()


class Tool(NamedTuple):
    name: str
    description: str
    schema: dict[str, Any]
    schema_key: str


class Image(NamedTuple):
    size: tuple[int, int] | None
    """None where the request only links to it."""
    low_detail: bool


@dataclass(slots=True)
class Part:
    kind: Kind
    path: Path
    text: str = ""
    form: Form = Form.FIXED
    label: str = ""
    """A tool's name, or a block's type."""
    calls: str | None = None
    answers: str | None = None
    """The id of the call that this is, or of the one that this is a result of."""
    signed: bool = False
    standing: bool = False
    """Holds for the whole conversation, wherever in it it is."""
    tool: Tool | None = None
    image: Image | None = None
    message: int | None = None
    """Its message's number. None outside the conversation."""
    speaker: str = "system"
    author: str = ""
    """The `name` of its message."""

    @property
    def origin(self) -> str:
        return place(self.path)

    @property
    def role(self) -> str:
        """What its row is called."""
        return self.speaker if self.kind is Kind.TEXT else self.kind.value


@dataclass(frozen=True)
class Request:
    body: Body
    api: Api
    conversation: Path
    """Where the messages are."""
    parts: list[Part]

    @property
    def model(self) -> str | None:
        name = setting(self.body, "model")
        return name if name and isinstance(name, str) else None


def setting(body: Body | None, *names: str) -> Any:
    """The first that is set of these fields, each a dotted path such as `thinking.type`."""
    for name in names:
        node: Any = body
        for key in name.split("."):
            node = node.get(key) if isinstance(node, dict) else None
        if node is not None:
            return node
    return None


def output_limit(body: Body | None) -> int | None:
    limit = setting(
        body,
        "max_completion_tokens",
        "max_output_tokens",
        "max_tokens",
        "generationConfig.maxOutputTokens",
        "generationConfig.max_output_tokens",
        "generation_config.max_output_tokens",
        "generation_config.maxOutputTokens",
    )
    # Local servers take -1 for "no limit", and some logs write every number as a float.
    return int(limit) if type(limit) in (int, float) and 1 <= limit < math.inf else None


@lru_cache(maxsize=2**14)  # a chat has the same places at every turn
def place(path: Path) -> str:
    """`messages[3].content`."""
    return "".join([f"[{key}]" if type(key) is int else f".{key}" for key in path]).removeprefix(".")


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


_JSON_NAMES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a number",
    float: "a number",
    bool: "true or false",
    type(None): "nothing",
}


def expect(value: Any, path: Path, *types: type) -> Any:
    """`value`, if it is of one of these types."""
    if isinstance(value, types):
        return value
    wanted = " or ".join(_JSON_NAMES[kind] for kind in types)
    found = _JSON_NAMES.get(type(value), type(value).__name__)
    raise RequestError(f"{place(path) or 'the request'}: expected {wanted}, found {found}.")


def field(node: dict[str, Any], path: Path, key: str, *types: type) -> Any:
    return expect(node.get(key), (*path, key), *types)


def objects(value: Any, path: Path) -> list[tuple[dict[str, Any], Path]]:
    """The objects of a list, each with its path. Gemini takes a lone object for a list of one."""
    if value is None:
        return []
    if isinstance(value, dict):
        return [(value, path)]
    paths = [(*path, index) for index in range(len(expect(value, path, list)))]
    return [(expect(item, at, dict), at) for item, at in zip(value, paths, strict=True)]
