"""The patterns that split text into pieces. Tokens are merged within a piece, never across two.

"We'll pay 12345!"  ->  "We" "'ll" " pay" " " "123" "45" "!"
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from tally.vocab.unicode import INVALID, as_stand_ins, compile_for_stand_ins

INVALID_RUN = re.compile("([\udc80-\udcff]+)")
"""Bytes that are not UTF-8, as `to_text` shows them. Each run is one piece."""


@dataclass(frozen=True)
class Split:
    name: str
    """The bundled vocabulary that introduced the pattern."""
    words: str
    """Every alternative but the last two, which are about white space and the same in all patterns."""

    @property
    def pattern(self) -> str:
        """OpenAI's pattern without possessive quantifiers, which regex engines read differently."""
        return rf"{self.words}|\s+(?!\S)|\s"

    @property
    def engine_pattern(self) -> str:
        """The same pattern, arranged for tiktoken's regex engine.

        That engine hands a group with no look-around to a fast automaton in one call, where loose
        alternatives cost a call each. It also keeps a stack entry for each step of `\\s+` and panics
        at a million, so long runs of white space are crossed in strides.
        """
        return rf"(?:{self.words})|\s(?:\s{{1024}})*\s{{0,1023}}(?!\S)|\s"

    def pieces(self, text: str) -> list[str]:
        """Split text from `to_text`, where the encoder does."""
        if text.isascii():
            return self._find(text)
        stand_ins = as_stand_ins(text)
        first, *rest = INVALID_RUN.split(stand_ins) if INVALID in stand_ins else [stand_ins]
        pieces = self._find(first)
        for invalid, valid in zip(rest[::2], rest[1::2], strict=True):
            pieces += [invalid, *self._find(valid)]
        return [text[start:end] for start, end in pairwise(accumulate(map(len, pieces), initial=0))]

    @cached_property
    def _find(self) -> Callable[[str], list[str]]:
        return compile_for_stand_ins(self.pattern).findall


_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_SYMBOLS = r" ?[^\s\p{L}\p{N}]+"
_CONTRACTION = r"'(?i:[sdmt]|ll|ve|re)"

R50K = Split("r50k_base", rf"'(?:[sdmt]|ll|ve|re)| ?\p{{L}}+| ?\p{{N}}+|{_SYMBOLS}|\s+$")
CL100K = Split(
    "cl100k_base", rf"{_CONTRACTION}|{_LEAD}\p{{L}}+|\p{{N}}{{1,3}}|{_SYMBOLS}[\r\n]*|\s+$|\s*[\r\n]"
)
O200K = Split(
    "o200k_base",
    rf"{_LEAD}{_UPPER}*{_LOWER}+(?:{_CONTRACTION})?|{_LEAD}{_UPPER}+{_LOWER}*(?:{_CONTRACTION})?"
    rf"|\p{{N}}{{1,3}}|{_SYMBOLS}[\r\n/]*|\s*[\r\n]+",
)

SPLITS = {split.name: split for split in (R50K, CL100K, O200K)}
