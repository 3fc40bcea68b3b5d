"""The settings of a fit."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tally.budget.counter import Counter
from tally.budget.errors import FitError, check_name, check_tokens
from tally.budget.segment import Choice, TruncateStrategy


class Rules(Choice):
    STANDARD = "standard"
    ORIGINAL = "original"
    """Those of the MoonBit library, byte for byte."""


@dataclass(frozen=True, slots=True)
class PoolQuota:
    """A share of the window for the segments that name this pool."""

    name: str
    quota: int

    def __post_init__(self) -> None:
        check_name("pool", self.name)
        check_tokens(f"quota of pool {self.name}", self.quota)


@dataclass(frozen=True, slots=True)
class FitConfig:
    counter: Counter
    window: int
    reserve: int = 0
    """Tokens left free for the reply."""
    strategy: TruncateStrategy = TruncateStrategy.NONE
    pools: tuple[PoolQuota, ...] = ()
    refill: bool = True
    """Whether dropped segments return where there turns out to be room."""
    separator: str | None = None
    """What goes between segments in `Plan.text`."""
    cache_step: int | None = None
    """Remove tokens in multiples of this, so that the start of a growing conversation moves rarely."""
    balance: bool = False
    """Cut a segment or group that holds over half the room before dropping lesser ones for it."""
    rules: Rules = Rules.STANDARD

    @property
    def limit(self) -> int:
        return self.window - self.reserve

    def with_reserve(self, reserve: int) -> "FitConfig":
        return replace(self, reserve=reserve)

    def with_strategy(self, strategy: TruncateStrategy) -> "FitConfig":
        return replace(self, strategy=TruncateStrategy(strategy))

    def with_pools(self, pools: Iterable[PoolQuota]) -> "FitConfig":
        return replace(self, pools=tuple(pools))

    def with_refill(self, refill: bool) -> "FitConfig":
        return replace(self, refill=refill)

    def with_separator(self, separator: str | None) -> "FitConfig":
        return replace(self, separator=separator)

    def with_cache_step(self, tokens: int | None) -> "FitConfig":
        return replace(self, cache_step=tokens)

    def with_balance(self, balance: bool) -> "FitConfig":
        return replace(self, balance=balance)

    def with_rules(self, rules: Rules) -> "FitConfig":
        return replace(self, rules=Rules(rules))


def fit_config(counter: Counter, window: int) -> FitConfig:
    """The whole window for input, no pools and no cutting. Change that with the `with_` methods."""
    if not isinstance(counter, Counter):
        raise FitError("fit_config takes a counter: `cl100k(vocab)`, `estimate(4)` or a `Counter`")
    return FitConfig(counter, window)


def fit_config_pools(config: FitConfig, pools: Iterable[tuple[str, int]]) -> FitConfig:
    """`with_pools` for (name, quota) pairs."""
    return config.with_pools(PoolQuota(name, quota) for name, quota in pools)
