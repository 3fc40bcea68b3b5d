"""Splitting a corpus into the same pieces that the encoder will see."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise

from tally.display import to_text
from tally.vocab.normalising import UNCHANGED, Normaliser
from tally.vocab.specials import Specials
from tally.vocab.splits import INVALID_RUN, Split

_CONTEXT_BYTES = 4

# For each class that a pattern names, a character that every version of Unicode puts in it.
_STAND_INS = {"Lu": "É", "Ll": "é", "Lt": "ǅ", "Lm": "ʰ", "Lo": "猫", "M": "\u0301", "N": "٣"}
_UNCLASSED = "¡"
_CLASS_PROBE = "|".join(rf"\p{{{name}}}{stand_in}" for name, stand_in in _STAND_INS.items())


@dataclass(frozen=True)
class Splitter:
    split: Split | None
    """None splits at white space, and leaves it out."""
    literals: tuple[bytes, ...] = ()
    normaliser: Normaliser = UNCHANGED

    def texts(self, document: bytes) -> list[bytes]:
        """What stands between the literals."""
        return self._literals.split(document)[::2]

    def pieces(self, text: bytes) -> list[str]:
        """The pieces of text that holds no literal, in the form that `to_text` gives."""
        string = to_text(self.normaliser.apply(text))
        if self.split is None:
            return string.split()
        if string.isascii() or not any(map(_stand_in, set(string))):
            return self.split.pieces(string)
        settled = "".join(_stand_in(character) or character for character in string)
        ends = accumulate(map(len, self.split.pieces(settled)), initial=0)
        return [string[start:end] for start, end in pairwise(ends)]

    @property
    def margin(self) -> int:
        """How far to either side of a place one must see, to know that a corpus can be cut there."""
        return self._literals.reach + _CONTEXT_BYTES

    def find_cut(self, window: bytes) -> int | None:
        """A place in a window on the corpus that no piece or literal crosses, whatever lies outside."""
        point = self._literals.safe_point(window, self.margin)
        while self.split is None and point < len(window) and not window[point : point + 1].isspace():
            point = self._literals.safe_point(window, point)
        return point if point <= len(window) - self.margin else None

    @cached_property
    def _literals(self) -> Specials:
        return Specials((literal, 0) for literal in self.literals)


@cache
def _stand_in(character: str) -> str | None:
    """Where `regex` knows a newer Unicode than the encoder, a character of the class that the encoder sees."""
    if character.isascii() or INVALID_RUN.match(character):
        return None
    probe = "".join(f"{character}{stand_in} " for stand_in in _STAND_INS.values())
    by_encoder, by_regex = (match(probe) for match in _class_matchers())
    return None if by_encoder == by_regex else by_encoder[1:] or _UNCLASSED


@cache
def _class_matchers() -> tuple[Callable[[str], str], Callable[[str], str]]:
    """Each engine's matches of the probe. tiktoken leaves out whatever its pattern does not match."""
    import regex
    import tiktoken

    single_bytes = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding("", pat_str=_CLASS_PROBE, mergeable_ranks=single_bytes, special_tokens={})
    find = regex.compile(_CLASS_PROBE).findall
    return lambda text: bytes(encoding.encode_ordinary(text)).decode(), lambda text: "".join(find(text))
