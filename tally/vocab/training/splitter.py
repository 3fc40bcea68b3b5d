"""Splitting a corpus into the same pieces that the encoder will see."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

from tally.vocab.normalising import UNCHANGED, Normaliser
from tally.vocab.specials import Specials
from tally.vocab.splits import Split

_CONTEXT_BYTES = 4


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
        return next(self.pieces_of_each([text]))

    def pieces_of_each(self, texts: Iterable[bytes]) -> Iterator[list[str]]:
        """For millions of short texts, where each call of a Python function counts."""
        if self.normaliser.steps:
            texts = map(self.normaliser.apply, texts)
        strings = map(bytes.decode, texts, repeat("utf-8"), repeat("surrogateescape"))
        return map(str.split if self.split is None else self.split.pieces, strings)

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
