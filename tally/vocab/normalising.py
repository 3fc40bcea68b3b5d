"""Rewriting text before it is split, for vocabularies that were trained that way.

No step reaches across a safe point or changes which side of one a character falls on, so chunks can
still be normalised and counted on their own.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise

from tally.display import printable, to_bytes, to_text
from tally.vocab.errors import VocabError

DIGIT, DIGIT_PLACEHOLDER = r"\d", "0"

STEPS: dict[str, Callable[[str], str]] = {
    "nfkc": partial(unicodedata.normalize, "NFKC"),
    # `lower` alone would look at the letters around a sigma, to choose its word-final form.
    "lower": lambda text: text.replace("Σ", "σ").lower(),
    "digits": partial(re.compile(DIGIT).sub, DIGIT_PLACEHOLDER),
}
"""In the order in which they apply."""


@dataclass(frozen=True)
class Normaliser:
    steps: tuple[str, ...] = ()

    @classmethod
    def of(cls, steps: Iterable[str]) -> "Normaliser":
        names = {steps} if isinstance(steps, str) else set(steps)
        for name in names - STEPS.keys():
            raise VocabError(f"no normalisation is named `{printable(name)}`. There are {', '.join(STEPS)}.")
        return cls(tuple(step for step in STEPS if step in names))

    @property
    def warning(self) -> str:
        return (
            f"This vocabulary normalises ({', '.join(self.steps)}), so its ids decode to the normalised text."
        )

    def apply(self, data: bytes) -> bytes:
        if not self.steps:
            return data
        text = to_text(data)
        for step in self.steps:
            text = STEPS[step](text)
        return to_bytes(text)

    def source_lengths(self, data: bytes, lengths: list[int]) -> list[int]:
        """Given the lengths of parts of `apply(data)`, how much of `data` each part stands for."""
        if not self.steps or data.isascii():
            return lengths
        offsets = [*self._source_offsets(data), len(data)]
        return [offsets[end] - offsets[start] for start, end in pairwise(accumulate(lengths, initial=0))]

    def _source_offsets(self, data: bytes) -> Iterator[int]:
        """For each byte of the normalised text, a byte of the character that it came from."""
        import regex

        whole = self.apply(data)
        start = end = written = 0
        for character in regex.findall(r"\X", to_text(data)):
            end += len(to_bytes(character))
            part = self.apply(data[start:end])
            if whole.startswith(part, written):  # if not, it combines with the next character
                yield from (min(start + step, end - 1) for step in range(len(part)))
                start, written = end, written + len(part)


UNCHANGED = Normaliser()
