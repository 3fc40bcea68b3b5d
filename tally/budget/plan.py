"""A plan: the result of a fit."""

from dataclasses import dataclass, field
from functools import cached_property

from tally.budget.config import FitConfig
from tally.budget.errors import FitError
from tally.budget.explain import explain_overflow
from tally.budget.ledger import Loan, PoolUsage
from tally.budget.order import value_of
from tally.budget.outcome import DroppedSegment, KeptSegment, Outcome, TruncatedSegment
from tally.budget.report import render_report
from tally.budget.segment import Priority, Segment
from tally.display import to_bytes, to_text


@dataclass(frozen=True)
class Plan:
    config: FitConfig
    outcomes: tuple[Outcome, ...] = field(repr=False)
    """One for each segment, in their order."""
    pools: tuple[PoolUsage, ...]
    loans: tuple[Loan, ...]
    joined_tokens: int | None
    """The tokens of `text()` counted as one, with the segments' overheads. None with no separator."""

    @property
    def counter(self) -> str:
        return self.config.counter.name

    @property
    def exact(self) -> bool:
        return self.config.counter.exact

    @property
    def window(self) -> int:
        return self.config.window

    @property
    def reserve(self) -> int:
        return self.config.reserve

    @property
    def limit(self) -> int:
        return self.config.limit

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        return tuple(outcome.segment for outcome in self.outcomes)

    @cached_property
    def kept(self) -> tuple[KeptSegment, ...]:
        return tuple(outcome for outcome in self.outcomes if isinstance(outcome, KeptSegment))

    @cached_property
    def truncated(self) -> tuple[TruncatedSegment, ...]:
        return tuple(outcome for outcome in self.outcomes if isinstance(outcome, TruncatedSegment))

    @cached_property
    def dropped(self) -> tuple[DroppedSegment, ...]:
        return tuple(outcome for outcome in self.outcomes if isinstance(outcome, DroppedSegment))

    @cached_property
    def survivors(self) -> dict[str | None, list[Outcome]]:
        """What is sent though not pinned, the least valuable first: by pool, and all of it under None."""
        sent = (o for o in self.outcomes if o.priority != Priority.PINNED and o.tokens)
        found: dict[str | None, list[Outcome]] = {}
        for outcome in sorted(sent, key=lambda outcome: value_of(outcome.segment)):
            for pool in {None, outcome.segment.pool}:
                found.setdefault(pool, []).append(outcome)
        return found

    @cached_property
    def tokens_offered(self) -> int:
        return sum(outcome.original_tokens for outcome in self.outcomes)

    @cached_property
    def tokens_used(self) -> int:
        return sum(outcome.tokens for outcome in self.outcomes)

    @cached_property
    def pinned_tokens(self) -> int:
        return sum(outcome.tokens for outcome in self.kept if outcome.priority == Priority.PINNED)

    @property
    def tokens_needed(self) -> int:
        """The least limit that holds what is sent, both as segments and as joined text."""
        return max(self.tokens_used, self.joined_tokens or 0)

    @property
    def excess(self) -> int:
        return max(0, self.tokens_used - self.limit)

    @property
    def overflow(self) -> bool:
        return self.excess > 0

    @property
    def fits(self) -> bool:
        """No overflow, neither of the segments nor of their joined text."""
        return self.tokens_needed <= self.limit

    def render(self) -> str:
        """The report, as a `tally-plan v3` file."""
        return render_report(self)

    def prompt_bytes(self) -> bytes:
        """What is sent, joined by the separator. A prompt that is over the limit is never given out."""
        if not self.fits:
            raise FitError(explain_overflow(self))
        if self.config.separator is None:
            raise FitError(
                "set a separator, which may be empty, so that segments do not run together unasked"
            )
        sent = (outcome.data for outcome in self.outcomes if not isinstance(outcome, DroppedSegment))
        return to_bytes(self.config.separator).join(sent)

    def text(self) -> str:
        """`prompt_bytes` as text."""
        return to_text(self.prompt_bytes())
