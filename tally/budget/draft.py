"""A plan while it is being made: the size of each segment so far, and the moves that change it."""

from collections.abc import Iterable, Sequence

from tally.budget import cutting, original
from tally.budget.config import FitConfig, Rules
from tally.budget.counter import Measure
from tally.budget.cutting import Cut
from tally.budget.ledger import Ledger
from tally.budget.outcome import Barrier, DroppedSegment, KeptSegment, Outcome, Squeeze, TruncatedSegment
from tally.budget.segment import Segment, TruncateStrategy
from tally.display import to_bytes


class Draft:
    """Segments are known by their index."""

    def __init__(self, config: FitConfig, segments: Sequence[Segment], sources: Sequence[Measure]) -> None:
        self.config, self.segments, self._sources = config, segments, sources
        self.is_original = config.rules == Rules.ORIGINAL
        separator = config.counter.count_bytes(to_bytes(config.separator)) if config.separator else 0
        self._overheads = [segment.overhead + (0 if self.is_original else separator) for segment in segments]
        self.whole = [
            source.total + overhead for source, overhead in zip(sources, self._overheads, strict=True)
        ]
        self.tokens = list(self.whole)
        self.used = sum(self.whole)

        place = {pool.name: number for number, pool in enumerate(config.pools)}
        self.pool_of = [place.get(segment.pool or "") for segment in segments]
        demand = [0] * len(config.pools)
        for pool, tokens in zip(self.pool_of, self.whole, strict=True):
            if pool is not None:
                demand[pool] += tokens
        self.ledger = Ledger(config.pools, demand)

        self.cuts: dict[int, tuple[Cut, Squeeze]] = {}
        self.drops: dict[int, tuple[Squeeze, int]] = {}
        self.barriers: dict[int, Barrier] = {}

    def held_by(self, members: Iterable[int]) -> int:
        return sum(map(self.tokens.__getitem__, members))

    def may_cut(self, index: int) -> bool:
        return self._strategy(index) != TruncateStrategy.NONE and index not in self.drops

    def cut(self, index: int, squeeze: Squeeze) -> bool:
        """Take `squeeze.over` tokens off a segment, if it may be cut and something of it would be left."""
        target = self.tokens[index] - squeeze.over - self._overheads[index]
        if target <= 0 or not self.may_cut(index):
            return False
        if self.is_original:
            kept = self._cut_as_original(index, target)
        else:
            kept = cutting.cut(self.config.counter, self._sources[index], self._strategy(index), target)
        if kept:
            self._apply(index, kept, squeeze)
        return kept is not None

    def cut_towards(self, index: int, tokens: int, squeeze: Squeeze) -> None:
        """Bring a segment up or down to at most this size or, where that would leave nothing, near it."""
        how = (self.config.counter, self._sources[index], self._strategy(index))
        if tokens < self.whole[index] and (
            kept := cutting.cut(*how, tokens - self._overheads[index]) or cutting.shortest_cut(*how)
        ):
            self._apply(index, kept, squeeze)
        else:
            self.cuts.pop(index, None)
            self._resize(index, self.whole[index])

    def drop(self, members: Sequence[int], first: int, squeeze: Squeeze) -> None:
        """`first` is the member whose turn it was."""
        for index in members:
            self.cuts.pop(index, None)
            self.drops[index] = (squeeze, first)
            self._resize(index, 0)

    def restore(self, members: Sequence[int]) -> None:
        for index in members:
            del self.drops[index]
            self._resize(index, self.whole[index])

    def joined_tokens(self) -> int | None:
        """The tokens of what is sent, as one text with its framing. None where there is no separator."""
        if self.config.separator is None:
            return None
        sent = [index for index in range(len(self.segments)) if index not in self.drops]
        text = self.config.counter.count_joined(
            [self._sent(index) for index in sent], to_bytes(self.config.separator)
        )
        return text + sum(self.segments[index].overhead for index in sent)

    def outcome(self, index: int) -> Outcome:
        segment, whole = self.segments[index], self.whole[index]
        if index in self.drops:
            squeeze, first = self.drops[index]
            dropped_with = None if first == index else first
            reason = self._reason(segment, squeeze, dropped_with)
            return DroppedSegment(
                index, segment, whole, 0, b"", reason, squeeze, dropped_with, self.barriers.get(index)
            )
        if index in self.cuts:
            kept, squeeze = self.cuts[index]
            sizes = (whole, self.tokens[index], kept.apply(segment.data))
            return TruncatedSegment(
                index, segment, *sizes, self._strategy(index), kept.omitted, kept.start, kept.end, squeeze
            )
        return KeptSegment(index, segment, whole, whole, segment.data)

    def _strategy(self, index: int) -> TruncateStrategy:
        return self.segments[index].truncate or self.config.strategy

    def _sent(self, index: int) -> Measure:
        source = self._sources[index]
        return (
            self.config.counter.measure(self.cuts[index][0].apply(source.data))
            if index in self.cuts
            else source
        )

    def _cut_as_original(self, index: int, target: int) -> Cut | None:
        """The original cuts what its last cut left, marker and all, and not the source."""
        kept = original.cut(self.config.counter, self._sent(index), self._strategy(index), target)
        return self.cuts[index][0].then(kept) if kept and index in self.cuts else kept

    def _apply(self, index: int, kept: Cut, squeeze: Squeeze) -> None:
        self.cuts[index] = (kept, squeeze)
        self._resize(index, kept.tokens + self._overheads[index])

    def _resize(self, index: int, tokens: int) -> None:
        change = tokens - self.tokens[index]
        self.tokens[index] = tokens
        self.used += change
        if (pool := self.pool_of[index]) is not None:
            self.ledger.charge(pool, change)

    def _reason(self, segment: Segment, squeeze: Squeeze, dropped_with: int | None) -> str:
        if self.is_original:
            return original.drop_reason(segment.priority, squeeze.pool)
        if dropped_with is not None:
            return f"dropped with segment {dropped_with}"
        if squeeze.pool:
            return f"over the quota of pool {squeeze.pool.name} ({squeeze.pool.quota})"
        return "over the input limit"
