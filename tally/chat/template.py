"""An open model's chat template. It is a stranger's program, so it runs in Jinja's sandbox, on a budget."""

import json
from collections.abc import Callable, Iterable, Iterator, Sized
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn

import jinja2
from jinja2 import nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tally import limits
from tally.chat.errors import ModelError
from tally.files import read_text
from tally.jsontext import parse_json

_FREE_STEPS = 500_000
_STEPS_A_MESSAGE = 2_000
_LARGEST_PRODUCT = 1_000_000


class ChatTemplate:
    """Renders as `transformers` does. Not to be shared between threads."""

    def __init__(self, source: str, special_tokens: dict[str, str], origin: Path) -> None:
        self._special_tokens, self._origin = special_tokens, origin
        self._sandbox = _Sandbox()
        self._template = self._guarded(lambda: self._sandbox.compile_metered(source))

    def render(self, messages: list[dict[str, Any]], tools: list[dict[str, Any]]) -> str:
        """The whole prompt, special tokens included, up to where the reply starts."""
        self._sandbox.steps_left = _FREE_STEPS + _STEPS_A_MESSAGE * len(messages)
        values = {"messages": messages, "tools": tools or None, "add_generation_prompt": True}
        text: str = self._guarded(lambda: _join(self._template.generate(**values, **self._special_tokens)))
        return text

    def _guarded(self, work: Callable[[], Any]) -> Any:
        try:
            return work()
        except Exception as error:  # a template can raise anything
            raise ModelError(f"the chat template in {self._origin} failed: {str(error)[:300]}") from None


def read_template(folder: Path, with_tools: bool) -> ChatTemplate | None:
    """The template in a model's folder, from any of the places where `transformers` has kept it."""
    settings = read_settings(folder / "tokenizer_config.json")
    tokens = read_settings(folder / "special_tokens_map.json") | settings
    named = {key: token.get("content") if isinstance(token, dict) else token for key, token in tokens.items()}
    specials = {
        key: token for key, token in named.items() if key.endswith("_token") and isinstance(token, str)
    }
    for name in ["additional_chat_templates/tool_use.jinja"] * with_tools + ["chat_template.jinja"]:
        if (folder / name).is_file():
            return ChatTemplate(read_text(folder / name), specials, folder / name)
    source = settings.get("chat_template") or read_settings(folder / "chat_template.json").get(
        "chat_template"
    )
    if isinstance(source, list):
        sources = {
            str(entry.get("name")): entry.get("template") for entry in source if isinstance(entry, dict)
        }
        source = (with_tools and sources.get("tool_use")) or sources.get("default")
    return ChatTemplate(source, specials, folder) if isinstance(source, str) else None


def read_settings(path: Path) -> dict[str, Any]:
    settings = parse_json(read_text(path), str(path)) if path.is_file() else {}
    if not isinstance(settings, dict):
        raise ModelError(f"{path}: expected a JSON object")
    return settings


class _Generation(Extension):
    """`{% generation %}` marks text for training, and changes nothing in it."""

    tags = {"generation"}  # noqa: RUF012 - Jinja's own declaration

    def parse(self, parser: Parser) -> list[nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


class _Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's sandbox keeps a template from Python's objects. This also keeps it from running for ever."""

    intercepted_binops = frozenset({"*", "**"})
    steps_left = _FREE_STEPS

    def __init__(self) -> None:
        super().__init__(trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _Generation])
        self.filters.update(tojson=_to_json, metered=self._metered)
        self.globals.update(raise_exception=_stop, strftime_now=lambda form: datetime.now().strftime(form))

    def compile_metered(self, source: str) -> jinja2.Template:
        tree = self.parse(source)
        for loop in list(tree.find_all(nodes.For)):
            loop.iter = nodes.Filter(loop.iter, "metered", [], [], None, None, environment=self)
        return self.from_string(tree)

    def call(self, context: Context, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        self._step()
        return super().call(context, function, *arguments, **keywords)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        first, second = (len(side) if isinstance(side, Sized) else abs(side) for side in (left, right))
        if first * second > _LARGEST_PRODUCT or (operator == "**" and second > 64):
            _stop("it computes too large a value")
        return super().call_binop(context, operator, left, right)

    def _metered(self, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._step()
            yield item

    def _step(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            _stop("it does not come to an end")


def _join(pieces: Iterable[str]) -> str:
    kept, room = [], limits.FILE_BYTES
    for piece in pieces:
        if (room := room - len(piece)) < 0:
            _stop("it writes too much")
        kept.append(piece)
    return "".join(kept)


def _to_json(value: Any, ensure_ascii: bool = False, **layout: Any) -> str:
    """Jinja's own filter escapes for HTML."""
    return json.dumps(value, ensure_ascii=ensure_ascii, **layout)


def _stop(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)
