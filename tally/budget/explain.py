"""A plan in plain words and numbers."""

import heapq
from bisect import bisect_right
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tally.budget.config import Rules
from tally.budget.order import value_of
from tally.budget.outcome import DroppedSegment, Outcome, Squeeze, TruncatedSegment
from tally.budget.segment import Priority, TruncateStrategy
from tally.display import plural, printable

if TYPE_CHECKING:
    from tally.budget.plan import Plan

_WHAT_WAS_KEPT = {
    TruncateStrategy.TAIL: "The start was kept.",
    TruncateStrategy.HEAD: "The end was kept.",
    TruncateStrategy.COMPRESS: "The start was kept, and the cut is marked.",
}
_MOST_NAMED = 4


def label(outcome: Outcome) -> str:
    """What to call a segment in a sentence."""
    return printable(outcome.segment.name or outcome.role)


def explain(plan: "Plan", index: int) -> str:
    """Why a segment was kept, truncated or dropped."""
    outcome = plan.outcomes[index]
    if isinstance(outcome, TruncatedSegment):
        return f"{_turn(plan, outcome)} {_WHAT_WAS_KEPT[outcome.strategy]}"
    if isinstance(outcome, DroppedSegment):
        if outcome.dropped_with is not None:
            return f"Dropped with {_numbered(plan, outcome.dropped_with)}, which is in the same group."
        if plan.overflow:
            return "There is no room at all: what cannot be dropped is already over the limit."
        return f"{_turn(plan, outcome)} {_why_it_stays_out(plan, outcome)}".rstrip()
    if outcome.priority == Priority.PINNED:
        return "Pinned, so it is never cut or dropped."
    if plan.overflow:
        return "Its group has a pinned member, so it is never dropped."
    where = f"the {outcome.segment.pool} pool and the limit" if outcome.segment.pool else "the limit"
    return f"There is room for all {plural(outcome.tokens, 'token')} within {where}."


def explain_kept(plan: "Plan") -> str:
    """The kept segments, in one or two sentences."""
    if not plan.kept:
        return "Nothing is sent whole."
    if len(plan.kept) == len(plan.outcomes) and plan.fits:
        return f"Everything fits, with {plural(plan.limit - plan.tokens_used, 'token')} to spare."
    pinned = sum(kept.priority == Priority.PINNED for kept in plan.kept)
    others = len(plan.kept) - pinned
    sentences = []
    if pinned:
        sentences.append(
            f"{pinned:,} {'is' if pinned == 1 else 'are'} pinned, with {plural(plan.pinned_tokens, 'token')}."
        )
    if others:
        verb = "cannot be dropped" if plan.overflow else f"{'fits' if others == 1 else 'fit'} whole"
        sentences.append(f"{others:,} {'more ' if pinned else ''}{verb}.")
    return " ".join(sentences)


def explain_overflow(plan: "Plan", more_room: Sequence[str] | None = None) -> str:
    """Which segments are too much and what to do about it. Empty if the plan fits.

    `more_room` has the ways to raise the limit, from a caller who knows what the reserve is made of.
    """
    if plan.fits:
        return ""
    needed = plan.tokens_needed
    sent = [outcome for outcome in plan.outcomes if outcome.tokens]
    largest = heapq.nlargest(_MOST_NAMED, sent, key=lambda outcome: outcome.tokens)
    names = [f"{label(outcome)} ({outcome.tokens:,})" for outcome in largest]
    if len(sent) > len(largest):
        names.append(f"{len(sent) - len(largest):,} more")
    if more_room is None:
        more_room = ways_to_more_room(plan.window - needed, needed + plan.reserve)
    ways = ["Shorten or unpin " + ("it" if len(sent) == 1 else "one of them"), *more_room]
    return (
        f"{'Over' if plan.overflow else 'Joined, the text is over'} the limit of {plan.limit:,} by "
        f"{plural(needed - plan.limit, 'token')}, and {_listing(names, 'and')} cannot be dropped. "
        f"{_listing(ways, 'or')}."
    )


def ways_to_more_room(reserve: int, window: int) -> list[str]:
    """Either setting would be enough. A reserve below nothing is no way out."""
    return [f"lower the reserve to {reserve:,}"] * (reserve >= 0) + [f"raise the window to {window:,}"]


def _turn(plan: "Plan", outcome: TruncatedSegment | DroppedSegment) -> str:
    return f"{_shortage(plan, outcome.squeeze)}{_why_this_one(plan, outcome)}."


def _shortage(plan: "Plan", squeeze: Squeeze) -> str:
    over = plural(squeeze.over, "token")
    if squeeze.pool is None:
        bound = "the limit of" if squeeze.allowance == plan.limit else "a target of"
        return f"The prompt was {over} over {bound} {max(0, squeeze.allowance):,}"
    borrowed = squeeze.allowance - squeeze.pool.quota
    loan = f", even after borrowing {borrowed:,}" if borrowed else ""
    return f"The {squeeze.pool.name} pool was {over} over its quota{loan}"


def _why_this_one(plan: "Plan", outcome: TruncatedSegment | DroppedSegment) -> str:
    """How it compares with the next more valuable segment that is sent."""
    if outcome.squeeze.bulky:
        whose = "this" if outcome.segment.group is None else "its group"
        return f", and {whose} took over half the room"

    def place(each: Outcome) -> tuple[int, float, int]:
        return *value_of(each.segment), each.index

    rivals = plan.survivors.get(outcome.squeeze.pool.name if outcome.squeeze.pool else None, [])
    if (position := bisect_right(rivals, place(outcome), key=place)) == len(rivals):
        return ""
    rival = rivals[position]
    if rival.priority != outcome.priority:
        return f", and this has a lower priority than {label(rival)}"
    if rival.segment.score != outcome.segment.score:
        return f", and this scores lower than {label(rival)}"
    return ", and earlier segments go first"


def _why_it_stays_out(plan: "Plan", dropped: DroppedSegment) -> str:
    barrier = dropped.barrier
    if barrier is None:
        if dropped.original_tokens > plan.limit - plan.tokens_used:
            return ""
        if plan.config.rules == Rules.ORIGINAL:
            return "The original rules bring nothing back."
        return "The cache step keeps the room free." if plan.config.cache_step else "Refill is off."
    if barrier.hole is not None:
        return f"Bringing it back would leave a hole at {_numbered(plan, barrier.hole)}."
    subject = "It" if dropped.segment.group is None else "Its group"
    lack = plural(barrier.over_limit or barrier.over_quotas, "token")
    return f"{subject} is {lack} too long for the room left{'' if barrier.over_limit else ' in the pools'}."


def _numbered(plan: "Plan", index: int) -> str:
    return f"{label(plan.outcomes[index])} (segment {index})"


def _listing(items: list[str], conjunction: str) -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)
