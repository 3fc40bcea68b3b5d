"""Counters: all that fitting knows about tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Protocol
from weakref import ref

from tally.budget.errors import check_name, check_tokens
from tally.budget.segment import Segment
from tally.display import to_text


class Measure(Protocol):
    """The tokens of one text, and of its first or last `size` bytes counted alone."""

    data: bytes
    total: int

    def prefix(self, size: int) -> int: ...

    def suffix(self, size: int) -> int: ...


class _Measured(ref[Segment]):
    """A segment's measure, until the segment goes. One object, since the garbage collector visits each."""

    __slots__ = ("key", "measure")
    key: int
    measure: Measure


@dataclass(frozen=True)
class Counter:
    """Any tokenizer, as a function from bytes to a count. A subclass may know shortcuts."""

    name: str
    exact: bool
    count_bytes: Callable[[bytes], int] = field(repr=False)
    _measured: dict[int, _Measured] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        check_name("counter", self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts with no memory: the ids in this one mean nothing once their segments are gone."""
        return type(self), tuple(getattr(self, each.name) for each in fields(self) if each.init)

    def measure(self, data: bytes) -> Measure:
        return self.measure_all([data])[0]

    def measure_all(self, texts: Sequence[bytes]) -> Sequence[Measure]:
        return [_Recount(text, self.count_bytes) for text in texts]

    def measure_segments(self, segments: Sequence[Segment]) -> list[Measure]:
        """A segment is measured once, and its measure lasts as long as it does. Finding it hashes no text."""
        known = self._measured

        def forget(entry: _Measured) -> None:
            known.pop(entry.key, None)

        new = [segment for segment in segments if id(segment) not in known]
        for segment, measure in zip(new, self.measure_all([segment.data for segment in new]), strict=True):
            entry = _Measured(segment, forget)
            entry.key, entry.measure = id(segment), measure
            known[entry.key] = entry
        return [known[id(segment)].measure for segment in segments]

    def count_joined(self, measures: Sequence[Measure], separator: bytes) -> int:
        return self.count_bytes(separator.join(measure.data for measure in measures))

    def as_original(self) -> "Counter":
        """The counter that the original rules use in place of this one."""
        return self


def estimate(chars_per_token: int) -> Counter:
    """A rough counter for when no vocabulary is at hand: code points divided by a number, rounded up."""
    check_tokens("number of characters per token", chars_per_token, least=1)
    return Counter(f"estimate@{chars_per_token}", False, _CodePointsOver(chars_per_token))


@dataclass(frozen=True)
class _CodePointsOver:
    """Unlike a closure, it can be compared and pickled."""

    divisor: int

    def __call__(self, data: bytes) -> int:
        return -(-len(to_text(data)) // self.divisor)


class _Recount:
    def __init__(self, data: bytes, count: Callable[[bytes], int]) -> None:
        self.data, self.total, self._count = data, count(data), count
        check_tokens("count that a counter gives", self.total)

    def prefix(self, size: int) -> int:
        return self._count(self.data[:size])

    def suffix(self, size: int) -> int:
        return self._count(self.data[len(self.data) - size :])
