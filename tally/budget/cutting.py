"""Cutting one text to a number of tokens.

Counts are not monotonic in length (`unbelievabl` has more tokens than `unbelievable`), so another
search could find another cut. Sealed reports depend on exactly this one.
"""

from collections.abc import Callable
from typing import NamedTuple

from tally.budget.counter import Counter, Measure
from tally.budget.segment import TruncateStrategy

_MOST_TOKENS_IN_A_CHARACTER = 4


class Cut(NamedTuple):
    """What is left of a text: its bytes from `start` to `end`, then the marker if there is one."""

    start: int
    end: int
    marker: bytes
    tokens: int
    omitted: int

    def apply(self, source: bytes) -> bytes:
        return source[self.start : self.end] + self.marker

    def then(self, again: "Cut") -> "Cut":
        """A cut of what this one left, as a cut of the first source."""
        past_the_text = max(0, self.start + again.end - self.end)
        return again._replace(
            start=self.start + again.start,
            end=self.start + again.end - past_the_text,
            marker=self.marker[:past_the_text] + again.marker,
        )


def marker_for(omitted: int) -> bytes:
    return f"\n…[tally: {omitted} tokens omitted]…\n".encode()


def cut(counter: Counter, source: Measure, strategy: TruncateStrategy, target: int) -> Cut | None:
    """At most `target` tokens of the source, or None if nothing of it can stay."""
    if strategy != TruncateStrategy.COMPRESS:
        kept = keep(source, target, end=strategy == TruncateStrategy.HEAD)
        return kept if kept.tokens else None
    kept = keep(source, target - counter.count_bytes(marker_for(source.total)))
    while kept.end:
        marked = kept._replace(marker=marker_for(kept.omitted))
        tokens = counter.count_bytes(marked.apply(source.data))
        if tokens <= target:
            return marked._replace(tokens=tokens)
        kept = keep(source, kept.tokens - 1)
    return None


def shortest_cut(counter: Counter, source: Measure, strategy: TruncateStrategy) -> Cut | None:
    """The least that can stay of a text that must not be dropped."""
    marker = counter.count_bytes(marker_for(source.total)) if strategy == TruncateStrategy.COMPRESS else 0
    targets = range(marker + 1, min(source.total, marker + 2 * _MOST_TOKENS_IN_A_CHARACTER))
    return next(filter(None, (cut(counter, source, strategy, target) for target in targets)), None)


def keep(source: Measure, target: int, *, end: bool = False, probe_whole_characters: bool = True) -> Cut:
    """The start of the source, or its end, in whole characters."""
    data = source.data
    count = source.suffix if end else source.prefix

    def shorten(size: int) -> int:
        while 0 < size < len(data) and 0x80 <= data[-size if end else size] <= 0xBF:
            size -= 1
        return size

    probe = (lambda size: count(shorten(size))) if probe_whole_characters else count
    size = shorten(_search(len(data), lambda size: probe(size) <= target)) if target >= 0 else 0
    start = len(data) - size if end else 0
    tokens = count(size) if size else 0
    return Cut(start, start + size, b"", tokens, source.total - tokens)


def _search(length: int, fits: Callable[[int], bool]) -> int:
    low, high = 0, length
    while low < high:
        middle = (low + high + 1) // 2
        if fits(middle):
            low = middle
        else:
            high = middle - 1
    return low
