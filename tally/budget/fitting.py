"""Fitting segments into a window: trim the pools, trim to the limit, refill.

Sealed reports must recompute for ever, so nothing here may change a result. docs/fitting.md has the rules.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tally import limits
from tally.budget import original
from tally.budget.config import FitConfig, PoolQuota, Rules
from tally.budget.draft import Draft
from tally.budget.errors import FitError, check_tokens
from tally.budget.levelling import cut_the_bulky, give_back, level
from tally.budget.order import Unit, trimming_order
from tally.budget.outcome import Squeeze
from tally.budget.plan import Plan
from tally.budget.refill import refill
from tally.budget.segment import Priority, Segment


def fit_with(config: FitConfig, segments: Iterable[Segment]) -> Plan:
    """Decide what is kept, truncated and dropped. Not fitting is no error: see `Plan.overflow`."""
    check_tokens("window", config.window)
    check_tokens("reserve", config.reserve)
    if config.reserve >= config.window:
        raise FitError(
            f"a reserve of {config.reserve:,} leaves no room for input in a window of {config.window:,}. "
            "Lower the reserve or raise the window"
        )
    return make_plan(config, tuple(segments))


def fit_with_result(config: FitConfig, segments: Iterable[Segment]) -> Plan | FitError:
    """As `fit_with`, but returns the error."""
    try:
        return fit_with(config, segments)
    except FitError as error:
        return error


def make_plan(config: FitConfig, segments: tuple[Segment, ...]) -> Plan:
    """As `fit_with`, for any limit."""
    _check(config, segments)
    if config.rules == Rules.ORIGINAL:
        config = replace(config, counter=config.counter.as_original(), refill=False, cache_step=None)
        segments = tuple(map(original.without_extensions, segments))
    sources = config.counter.measure_segments(segments)
    order = trimming_order(segments)
    room = config.limit
    while True:
        draft = Draft(config, segments, sources)
        _take_the_steps(draft, order, room)
        # Counts do not add up across a join, so the text can be over the limit though its parts are not.
        joined = draft.joined_tokens()
        excess = (joined or 0) - config.limit
        if excess <= 0 or draft.used > room or draft.is_original:
            outcomes = tuple(map(draft.outcome, range(len(segments))))
            return Plan(config, outcomes, draft.ledger.usage(), tuple(draft.ledger.loans), joined)
        room -= ((room - draft.used) // excess + 1) * excess  # as many times as it takes for something to go


def _take_the_steps(draft: Draft, order: list[Unit], room: int) -> None:
    if draft.is_original:
        _trim_to_the_limit(draft, order, room)
        _trim_the_pools(draft, order)
        return
    _trim_the_pools(draft, order)
    bulky = cut_the_bulky(draft, order, room) if draft.config.balance else []
    _trim_to_the_limit(draft, order, room)
    if draft.config.refill and not draft.config.cache_step:
        refill(draft, order, room)
        give_back(draft, bulky, room)
    draft.ledger.settle()


def _trim_the_pools(draft: Draft, order: list[Unit]) -> None:
    turns: list[list[tuple[Unit, list[int]]]] = [[] for _ in draft.config.pools]
    for unit in order if turns else ():
        for index in unit.members:
            if (pool := draft.pool_of[index]) is not None:
                if not turns[pool] or turns[pool][-1][0] is not unit:
                    turns[pool].append((unit, []))
                turns[pool][-1][1].append(index)
    for pool, quota in enumerate(draft.config.pools):
        allowance = draft.ledger.borrow(pool)
        _trim(draft, turns[pool], quota, allowance, lambda: draft.ledger.used[pool])  # noqa: B023 - called at once


def _trim_to_the_limit(draft: Draft, order: list[Unit], room: int) -> None:
    if (step := draft.config.cache_step) and draft.used > room:
        lesser = (unit for unit in order if unit.priority in (Priority.OLDEST, Priority.MIDDLE))
        in_whole_steps = room - (room - draft.used) % step
        _trim(draft, ((unit, unit.members) for unit in lesser), None, in_whole_steps, lambda: draft.used)
    _trim(draft, ((unit, unit.members) for unit in order), None, room, lambda: draft.used)


def _trim(
    draft: Draft,
    turns: Iterable[tuple[Unit, Sequence[int]]],
    pool: PoolQuota | None,
    allowance: int,
    used: Callable[[], int],
) -> None:
    """Cut or drop in turn until `used()` is within the allowance.

    A turn is a unit and those of its members that count towards `used`. If one of them can bear the
    whole excess, it is cut. Otherwise the unit goes, unless it is pinned.
    """
    for unit, members in turns:
        # Only a cut by the original rules can leave an excess, and so a second round.
        while (over := used() - allowance) > 0 and members[0] not in draft.drops:
            squeeze = Squeeze(pool, allowance, over)
            if unit.priority == Priority.PINNED:
                level(draft, members, -over, squeeze)
                break
            if not any(draft.cut(index, squeeze) for index in members):
                draft.drop(unit.members, members[0], squeeze)
        if over <= 0:
            return


def _check(config: FitConfig, segments: Sequence[Segment]) -> None:
    if len(segments) > limits.SEGMENTS:
        raise FitError(
            f"{len(segments):,} segments are more than the limit of {limits.SEGMENTS:,}. Join some"
        )
    if config.cache_step is not None:
        check_tokens("cache step", config.cache_step, least=1)
    declared: set[str | None] = {None}
    for pool in config.pools:
        if pool.name in declared:
            raise FitError(f"the pool {pool.name} is declared twice. Rename or remove one")
        declared.add(pool.name)
    for index, segment in enumerate(segments):
        if segment.pool not in declared and config.rules != Rules.ORIGINAL:
            raise FitError(
                f"segment {index} ({segment.role}) names the pool {segment.pool}, which is not declared. "
                "Give that pool a quota, or take the segment out of it"
            )
