"""A segment: one part of a prompt, with what decides its fate."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

from tally.budget.errors import FitError, check_name, check_tokens
from tally.display import to_bytes, to_text


class Choice(StrEnum):
    """A word that people type, in any letter case."""

    @classmethod
    def _missing_(cls, value: object) -> "Choice | None":
        return next((member for member in cls if member == str(value).lower()), None)


class Priority(Choice):
    """From never touched to first to go."""

    PINNED = "pinned"
    NEWEST = "newest"
    MIDDLE = "middle"
    OLDEST = "oldest"


class TruncateStrategy(Choice):
    """What to cut from a segment that does not fit whole."""

    NONE = "none"
    TAIL = "tail"
    HEAD = "head"
    COMPRESS = "compress"


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Segment:
    role: str
    priority: Priority
    data: bytes
    pool: str | None = None
    score: float = 0
    """Within a priority, a lower score goes first."""
    truncate: TruncateStrategy | None = None
    """Overrides the plan's strategy."""
    overhead: int = 0
    """Framing tokens that are sent with the text."""
    group: str | None = None
    """Segments of one group are dropped together."""

    # Labels, which fitting never reads.
    name: str | None = None
    file: str | None = None
    """The file that the text came from, while the two are the same."""
    origin: str | None = None
    """The segment's place in an imported request."""

    def __post_init__(self) -> None:
        check_name("role", self.role)
        if self.pool is not None:
            check_name("pool", self.pool)
        check_tokens("overhead", self.overhead)
        if not math.isfinite(self.score):
            raise FitError(f"a score must be a finite number, not {self.score}")

    @property
    def text(self) -> str:
        return to_text(self.data)

    def with_text(self, text: str | bytes) -> "Segment":
        """The segment with other text, which no longer is that of a linked file."""
        return replace(self, data=to_bytes(text), file=None)

    def with_pool(self, pool: str | None) -> "Segment":
        return replace(self, pool=pool)

    def with_score(self, score: float) -> "Segment":
        return replace(self, score=score)

    def with_truncate(self, strategy: TruncateStrategy | None) -> "Segment":
        return replace(self, truncate=strategy)

    def with_overhead(self, tokens: int) -> "Segment":
        return replace(self, overhead=tokens)

    def with_group(self, group: str | None) -> "Segment":
        return replace(self, group=group)


with_pool = Segment.with_pool
with_score = Segment.with_score


def pinned(role: str, text: str | bytes) -> Segment:
    """Never cut or dropped: a system prompt, tool definitions."""
    return Segment(role, Priority.PINNED, to_bytes(text))


def newest(role: str, text: str | bytes) -> Segment:
    """The last to go."""
    return Segment(role, Priority.NEWEST, to_bytes(text))


def middle(role: str, text: str | bytes) -> Segment:
    """Goes after the oldest and before the newest."""
    return Segment(role, Priority.MIDDLE, to_bytes(text))


def oldest(role: str, text: str | bytes) -> Segment:
    """The first to go."""
    return Segment(role, Priority.OLDEST, to_bytes(text))


def truncate_none() -> TruncateStrategy:
    """Drop a segment rather than cut it."""
    return TruncateStrategy.NONE


def truncate_tail() -> TruncateStrategy:
    """Keep the start."""
    return TruncateStrategy.TAIL


def truncate_head() -> TruncateStrategy:
    """Keep the end."""
    return TruncateStrategy.HEAD


def truncate_compress() -> TruncateStrategy:
    """Keep the start, and add a marker that says how much was cut."""
    return TruncateStrategy.COMPRESS
