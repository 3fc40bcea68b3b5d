"""The shape of a workspace file. A value that equals its default is left out when writing."""

from typing import Annotated, Any, Literal

import msgspec

from tally import limits
from tally.budget.config import Rules
from tally.budget.segment import Priority, TruncateStrategy

FORMAT: Literal["tally-workspace v1"] = "tally-workspace v1"

Tokens = Annotated[int, msgspec.Meta(ge=0, le=limits.TOKENS)]
SomeTokens = Annotated[int, msgspec.Meta(ge=1, le=limits.TOKENS)]


class _Entry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class PoolEntry(_Entry):
    name: str
    quota: Tokens


class SegmentEntry(_Entry, kw_only=True):
    role: str
    name: str | None = None
    priority: Priority
    pool: str | None = None
    score: float = 0
    truncate: TruncateStrategy | None = None
    overhead: Tokens = 0
    group: str | None = None
    origin: str | None = None
    text: str | None = None
    file: str | None = None
    base64: bytes | None = None


class WorkspaceFile(_Entry, kw_only=True):
    format: Literal["tally-workspace v1"]
    vocab: str
    model: str | None = None
    window: SomeTokens
    reserve: Tokens = 0
    margin: Annotated[float, msgspec.Meta(ge=0, lt=1)] | None = None
    truncate: TruncateStrategy = TruncateStrategy.NONE
    rules: Rules = Rules.STANDARD
    refill: bool = True
    separator: str | None = None
    cache_step: SomeTokens | None = None
    balance: bool = False
    pools: list[PoolEntry] = []
    segments: list[SegmentEntry]
    request: dict[str, Any] | list[Any] | None = None


class _Skipped(msgspec.Struct, gc=False):
    pass


class Outline(msgspec.Struct):
    """Only as much of a workspace file as tells how many segments it has."""

    segments: list[_Skipped]
