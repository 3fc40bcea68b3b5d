"""What training reports as it goes."""

from enum import StrEnum
from typing import Literal, NamedTuple

from tally.display import plural, printable

TIE_RULES = {
    "smallest": "Ties go to the pair with the smallest bytes, left token first.",
    "largest": "Ties go to the pair with the largest bytes, left token first.",
}


class Pair(NamedTuple):
    """Two neighbouring tokens, and how often they stand so in the corpus. `aaa` holds `a a` twice."""

    left: bytes
    right: bytes
    count: int  # type: ignore[assignment]

    @property
    def merged(self) -> bytes:
        return self.left + self.right


class Step(NamedTuple):
    """One merge."""

    number: int
    """From 1."""
    id: int
    """The new token's."""
    pair: Pair
    saved: int
    """The tokens that it removed: fewer than the count where occurrences overlap."""
    tokens: int
    """The corpus's tokens afterwards."""
    runners_up: tuple[Pair, ...]
    """The best of the other pairs, as many as were asked for."""
    sampled: bool

    @property
    def ties(self) -> tuple[Pair, ...]:
        return tuple(other for other in self.runners_up if other.count == self.pair.count)

    def explain(self, ties: str = "smallest") -> str:
        if self.sampled:
            why = "and drawn at random by frequency"
        elif self.ties:
            at_least = "at least " if len(self.ties) == len(self.runners_up) else ""
            why = f"tied with {at_least}{plural(len(self.ties), 'other pair')}: the {ties} bytes win"
        else:
            why = "more than any other pair" if self.runners_up else "and no pair more often"
        return f"Seen {plural(self.pair.count, 'time')}, {why}. Becomes token {self.id}."

    def log_line(self, ties: str) -> str:
        left, right = printable(self.pair.left), printable(self.pair.right)
        return f"{self.number}. `{left}` + `{right}`. {self.explain(ties)}"


class Stop(StrEnum):
    """Why training ended."""

    SIZE = "the vocabulary reached the size asked for"
    NO_PAIRS = "no pair is left"
    MIN_FREQUENCY = "no pair reaches the minimum frequency"
    MIN_SAVING = "the best merge would save less than the minimum share"


class Progress(NamedTuple):
    stage: Literal["counting", "merging"]
    done: int
    """Bytes while counting, then merges."""
    total: int | None
    """None where the corpus is a stream."""
