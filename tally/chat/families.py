"""Families of models that frame a request alike. scripts/calibrate_framing.py fits the numbers."""

import re
from functools import lru_cache
from typing import NamedTuple

from tally.chat.images import Area, Crops, Flat, ImageRule, Patches, Tiles
from tally.chat.models import spellings
from tally.chat.parts import Api
from tally.chat.tools import Rendering, as_compact_json, as_json, as_typescript, as_words


class Framing(NamedTuple):
    """The tokens that a provider adds to the text of a request."""

    request: int = 0
    """Once, mostly to open the reply."""
    message: int = 0
    system: int = 0
    """For a system prompt, in place of `message`."""
    tools: int = 0
    """Once, if there are tools: the instructions on how to call them."""
    tools_and_system: int = 0
    """Added to `tools` if there is a system prompt too."""
    forced: int = 0
    """Added to `tools` if the model must call one."""
    thinking: int = 0
    """Once, if extended thinking is switched on."""
    later_tools: int = 0
    """For a message that brings more tools."""
    tool: int = 0
    call: int = 0
    parallel: int = 0
    """For the second call of a message."""
    result: int = 0


class Family(NamedTuple):
    name: str
    members: str
    """A pattern that matches the start of their names."""
    render: Rendering
    framing: Framing
    surplus: int = 0
    """Where the tokenizer is not public: how many per cent more tokens than o200k_base it gives."""
    api: Api | None = None
    """Set where only this API frames these models so."""

    @property
    def vocab(self) -> str:
        return f"estimate@o200k_base+{self.surplus}%"


_REASONING = r"gpt-([5-9]|oss|daybreak)|o\d|daybreak|chat-latest|codex"

FAMILIES = (
    Family(
        "gpt-5, Responses",
        _REASONING,
        as_typescript,
        Framing(
            request=2, message=4, system=4, tools=15, tools_and_system=-4, later_tools=98, call=8, result=4
        ),
        api=Api.RESPONSES,
    ),
    Family(
        "gpt-5",
        _REASONING,
        as_typescript,
        Framing(
            request=2, message=4, system=4, tools=97, tools_and_system=-4, later_tools=98, call=6, result=3
        ),
    ),
    Family(
        "claude 3",
        r"claude-([23]|instant|[a-z]+-4(-[01])?$)",
        as_json,
        Framing(message=6, tools=315, forced=95, thinking=32, call=40, result=4),
        surplus=10,
    ),
    Family(
        "claude 4.5",
        r"claude-[a-z]+-4-[56]",
        as_json,
        Framing(request=4, message=3, tools=497, forced=94, thinking=28, call=49, result=4),
        surplus=10,
    ),
    Family(
        "claude 4.7",
        "claude",
        as_json,
        Framing(message=3, system=2, tools=395, forced=95, thinking=29, call=36, result=4),
        surplus=43,
    ),
    Family("gemini 2.0", r"gemini-(1|2\.0)", as_words, Framing(call=4, result=4)),
    Family(
        "gemini 2.5", r"gemini-2", as_compact_json, Framing(message=1, system=1, tool=4, call=4, result=4)
    ),
    Family("gemini 3", "gemini|gemma", as_compact_json, Framing(call=4, result=4)),
    Family(
        "gpt-4, Responses",
        "",
        as_typescript,
        Framing(request=3, message=4, system=4, tools=10, tools_and_system=-4, call=3, parallel=17),
        api=Api.RESPONSES,
    ),
    Family(
        "gpt-4",
        "",
        as_typescript,
        Framing(request=3, message=4, system=4, tools=16, tools_and_system=-4, call=4, parallel=17, result=1),
    ),
)
"""The first that matches is a model's family."""

_IMAGE_RULES: tuple[tuple[str, ImageRule], ...] = (
    ("gpt-4o-mini", Tiles(2833, 5667)),
    (r"gpt-(4\.1|5[.\d]*)-mini", Patches(1.62)),
    (r"gpt-(4\.1|5[.\d]*)-nano", Patches(2.46)),
    ("o4-mini", Patches(1.72)),
    ("gpt-[5-9]", Tiles(70, 140)),
    (r"o\d", Tiles(75, 150)),
    ("claude", Area(1568, 1600)),
    ("gemini-[12]", Crops(258)),
    ("gemini", Flat(1120)),
    ("", Tiles(85, 170)),
)

_TYPICAL = {Api.ANTHROPIC: "claude", Api.GEMINI: "gemini"}


def family_of(model: str | None, api: Api = Api.CHAT) -> Family:
    name = _telling_name(model, api)
    return next(family for family in FAMILIES if re.match(family.members, name) and family.api in (None, api))


def has_known_framing(model: str | None) -> bool:
    """Whether plain chat costs exactly what its family says. The exceptions wrap it in their own way."""
    name = _telling_name(model, Api.CHAT)
    is_exception = re.search("0301|instruct|search|audio|research|o1-(mini|preview)", (model or "").lower())
    return bool(re.match(r"gpt-(3\.5|4|5)|chatgpt-4o|o[134]", name)) and not is_exception


def image_rule_of(model: str | None, api: Api) -> ImageRule:
    name = _telling_name(model, api)
    return next(rule for members, rule in _IMAGE_RULES if re.match(members, name))


@lru_cache(maxsize=64)
def _telling_name(model: str | None, api: Api) -> str:
    """A model's bare name. One that tells nothing of its maker is taken for the newest of this API's."""
    *_, name = spellings(model or "")
    name = name.removeprefix("ft:")
    return name if re.match(r"gpt|o\d|claude|gem", name) else _TYPICAL.get(api, name)
