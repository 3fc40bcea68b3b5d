"""What a provider adds to the parts of a request, as charges that a family's `Framing` puts a price on."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tally.chat.families import Family, family_of, has_known_framing, image_rule_of
from tally.chat.images import image_tokens
from tally.chat.parts import SYSTEM_ROLES, Api, Form, Kind, Part, Request, setting


class Bill(NamedTuple):
    """What one part is billed for."""

    text: str
    names: str
    """Text that the model sees beside it, such as the name of the function called."""
    charges: tuple[str, ...]
    """Fields of `Framing`."""


class Overheads(NamedTuple):
    """The tokens that framing adds to each part, and to the request as a whole."""

    parts: list[int]
    request: int
    exact: bool


def family_overheads(
    request: Request, model: str | None, found: list[Bill], count: Callable[[str], int]
) -> Overheads:
    family, images = family_of(model, request.api), image_rule_of(model, request.api)
    prices = family.framing._asdict()

    @cache
    def price(charges: tuple[str, ...], names: str = "") -> int:
        return max(0, sum(prices[charge] for charge in charges)) + count(names)

    overheads = [
        price(bill.charges, bill.names)
        + bool(bill.names and part.author)
        + (image_tokens(images, part.image) if part.image else 0)
        for part, bill in zip(request.parts, found, strict=True)
    ]
    return Overheads(
        overheads, price(request_charges(request)), has_known_framing(model) and is_plain_chat(request)
    )


def is_plain_chat(request: Request) -> bool:
    """Messages of one text each, for Chat Completions: the only framing that OpenAI has published."""
    return (
        request.api is Api.CHAT
        and not setting(request.body, "response_format", "web_search_options", "audio")
        and all(part.kind is Kind.TEXT and part.form is Form.PLAIN for part in request.parts)
        and len({part.message for part in request.parts}) == len(request.parts)
    )


def request_charges(request: Request) -> tuple[str, ...]:
    """The charges that belong to no one part."""
    charges = ["request"]
    if any(part.kind is Kind.TOOL for part in request.parts):
        charges.append("tools")
        if any(part.standing and part.kind is Kind.TEXT and part.text for part in request.parts):
            charges.append("tools_and_system")
        if setting(request.body, "tool_choice.type", "tool_choice") in (
            "any",
            "tool",
            "required",
            "function",
        ):
            charges.append("forced")
    if setting(request.body, "thinking.type") == "enabled":
        charges.append("thinking")
    return tuple(charges)


def bills(request: Request, family: Family) -> list[Bill]:
    """A bill for each part. Dropping whole turns never raises that of a part that stays."""
    parts = request.parts
    carriers = openers(parts)
    backwards = reversed(range(len(parts)))
    last_question = next(
        (at for at in backwards if parts[at].speaker == "user" and parts[at].answers is None), 0
    )
    called: dict[str | None, str] = {}
    calls_in = Counter[int | None]()
    found = []
    for index, part in enumerate(parts):
        text, names = part.text, ""
        charges: tuple[str, ...] = ()
        if index in carriers:
            charges, names = ("system" if part.speaker in SYSTEM_ROLES else "message",), part.author
        if part.tool:
            charges = ("later_tools",) if charges else ()
            if part.form is Form.TOOL:
                text, charges = family.render(part.tool), (*charges, "tool")
        elif part.kind is Kind.CALL:
            called[part.calls] = part.label
            charges, names = (*charges, "call"), names + part.label
            calls_in[part.message] += 1
            if calls_in[part.message] == 2:
                charges += ("parallel",)
        elif part.answers is not None and (part.label or part.answers != parts[index - 1].answers):
            charges, names = (*charges, "result"), part.label or called.get(part.answers, "")
        elif part.kind is Kind.DOCUMENT:
            names += part.label
        elif part.kind is Kind.THINKING and index < last_question and request.api is not Api.GEMINI:
            text = ""  # providers strip the thinking of earlier turns
        found.append(Bill(text, names, charges))
    return found


def openers(parts: list[Part]) -> set[int]:
    """The part of each message that carries its framing: the first, but an image only if alone."""
    chosen: dict[int | None, int] = {}
    for index, part in enumerate(parts):
        if part.message is None and part.kind is not Kind.TEXT:
            continue
        first = chosen.setdefault(part.message, index)
        if parts[first].image and not part.image:
            chosen[part.message] = index
    return set(chosen.values())
