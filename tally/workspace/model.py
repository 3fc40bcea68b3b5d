"""A workspace: everything that decides a plan."""

from dataclasses import dataclass, field
from typing import Any

from tally.budget.config import FitConfig, PoolQuota, Rules
from tally.budget.counter import Counter
from tally.budget.fitting import fit_with
from tally.budget.plan import Plan
from tally.budget.segment import Segment, TruncateStrategy
from tally.vocab.bundled import DEFAULT_VOCAB
from tally.workspace.counters import open_counter


@dataclass(frozen=True, slots=True)
class Workspace:
    """Immutable: make a changed one with `dataclasses.replace`. Most fields are those of `FitConfig`."""

    vocab: str = DEFAULT_VOCAB
    """A bundled name, `estimate@N` or a path."""
    window: int = 8192
    segments: tuple[Segment, ...] = field(default=(), repr=False)
    reserve: int = 0
    truncate: TruncateStrategy = TruncateStrategy.NONE
    rules: Rules = Rules.STANDARD
    refill: bool = True
    pools: tuple[PoolQuota, ...] = ()
    separator: str | None = None
    cache_step: int | None = None
    balance: bool = False
    model: str | None = None
    request: Any = field(default=None, repr=False)
    """The body that the segments were imported from, as it came."""
    margin: float | None = None
    """The share of window - reserve that stays free for an estimate's error. None where counts are exact."""

    @property
    def margin_tokens(self) -> int:
        room = max(0, self.window - self.reserve)
        # In millionths, so that 15% of 100 is 15 and not a hair more.
        return min(-(-room * round((self.margin or 0) * 10**6) // 10**6), max(0, room - 1))

    def counter(self) -> Counter:
        counter = open_counter(self.vocab, estimated=self.margin is not None)
        return counter.as_original() if self.rules == Rules.ORIGINAL else counter

    def config(self) -> FitConfig:
        return FitConfig(
            counter=self.counter(),
            window=self.window,
            reserve=self.reserve + self.margin_tokens,
            strategy=self.truncate,
            pools=self.pools,
            refill=self.refill,
            separator=self.separator,
            cache_step=self.cache_step,
            balance=self.balance,
            rules=self.rules,
        )

    def fit(self) -> Plan:
        """Counts are remembered, so fitting again after a small change is quick."""
        return fit_with(self.config(), self.segments)
