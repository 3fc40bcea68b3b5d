"""Families of models that count a request alike."""

import re
from dataclasses import dataclass

from tally.chat.models import UNKNOWN_VOCAB, spellings


@dataclass(frozen=True)
class Family:
    names: str
    """A pattern that the start of each member's name matches."""
    vocab: str


_FAMILIES = (
    Family("claude", "estimate@o200k_base+15%"),
    Family("gemini", "estimate@o200k_base+5%"),
    Family("", UNKNOWN_VOCAB),
)


def family_of(model: str) -> Family:
    *_, name = spellings(model)
    return next(family for family in _FAMILIES if re.match(family.names, name))
