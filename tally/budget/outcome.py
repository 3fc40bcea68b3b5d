"""What became of each segment, and why."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, NamedTuple, TypeAlias

from tally.budget.config import PoolQuota
from tally.budget.segment import Priority, Segment, TruncateStrategy


class Fate(StrEnum):
    KEPT = "kept"
    TRUNCATED = "truncated"
    DROPPED = "dropped"


class Squeeze(NamedTuple):
    """At a segment's turn, `pool` (or else the prompt) was `over` tokens past its `allowance`."""

    pool: PoolQuota | None
    allowance: int
    over: int
    bulky: bool = False
    """It was chosen for its size, and not for its place in the order."""


class Barrier(NamedTuple):
    """What kept a dropped segment from returning. At most one of the three is set."""

    over_limit: int = 0
    over_quotas: int = 0
    hole: int | None = None
    """A later segment of the same kind that is not whole."""


@dataclass(frozen=True, slots=True)
class _Outcome:
    index: int
    segment: Segment = field(repr=False)
    original_tokens: int
    tokens: int
    """Those that are sent. Like `original_tokens`, they include the overhead and the separator."""
    data: bytes = field(repr=False)
    """The bytes that entered the window."""

    @property
    def role(self) -> str:
        return self.segment.role

    @property
    def priority(self) -> Priority:
        return self.segment.priority


@dataclass(frozen=True, slots=True)
class KeptSegment(_Outcome):
    fate: ClassVar[Fate] = Fate.KEPT


@dataclass(frozen=True, slots=True)
class TruncatedSegment(_Outcome):
    fate: ClassVar[Fate] = Fate.TRUNCATED
    strategy: TruncateStrategy
    omitted: int
    kept_start: int
    kept_end: int
    """With `kept_start`, the bytes of the segment that are sent."""
    squeeze: Squeeze


@dataclass(frozen=True, slots=True)
class DroppedSegment(_Outcome):
    fate: ClassVar[Fate] = Fate.DROPPED
    reason: str
    """As the report words it."""
    squeeze: Squeeze
    dropped_with: int | None
    """The segment of its group that took it along."""
    barrier: Barrier | None
    """None where there was no refill."""


Outcome: TypeAlias = KeptSegment | TruncatedSegment | DroppedSegment
