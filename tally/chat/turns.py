"""How a conversation hangs together, and from that, what may go when it is too long."""

from collections import defaultdict, deque
from typing import NamedTuple

from tally.budget.segment import Priority, TruncateStrategy
from tally.chat.parts import Api, Form, Kind, Part, Request

LATEST = "latest"
"""The group that is never dropped, because the request's pinned framing is in it."""


class Rank(NamedTuple):
    """A part's place in the order of fitting."""

    priority: Priority
    group: str | None = None
    truncate: TruncateStrategy | None = None
    score: int = 0


_PINNED = Rank(Priority.PINNED)


def pair_results(parts: list[Part]) -> dict[int, int]:
    """For each result, the index of its call. The result of a call that the provider stored has none."""
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    calls: dict[int, int] = {}
    for index, part in enumerate(parts):
        if part.calls is not None:
            waiting[part.calls].append(index)
        elif part.answers is not None:
            if waiting[part.answers]:
                calls[index] = waiting[part.answers].popleft()
            elif index - 1 in calls and parts[index - 1].answers == part.answers:
                calls[index] = calls[index - 1]  # the next block of the same result
    return calls


def ties(parts: list[Part]) -> list[set[int]]:
    """Parts that no provider takes apart: a call with its results, signed thinking with what it led to."""
    tie_of: dict[int, set[int]] = {}
    thoughts = [
        (index + 1, index)
        for index, part in enumerate(parts[:-1])
        if part.signed and part.kind is Kind.THINKING and parts[index + 1].speaker == part.speaker
    ]
    for later, earlier in sorted([*pair_results(parts).items(), *thoughts]):
        tie_of[later] = tie_of.setdefault(earlier, {earlier})
        tie_of[later].add(later)
    return list({id(tie): tie for tie in tie_of.values()}.values())


def split_turns(parts: list[Part]) -> list[list[list[int]]]:
    """The conversation as turns, each turn as steps, and each step as the indexes of its parts.

    A turn starts at a user's message, which is its first step. Each further step is what the model said,
    with the results that it got. Neither starts while a call waits for its result.
    """
    calls = pair_results(parts)
    last_result = {call: result for result, call in calls.items()}
    answering = {part.message for part in parts if part.answers is not None}
    turns: list[list[list[int]]] = []
    busy_until, previous = -1, None
    for index, part in enumerate(parts):
        if part.standing or (part.answers is not None and index not in calls and part.speaker != "assistant"):
            continue
        is_free = index > busy_until and (previous is None or part.message != previous.message)
        if previous is None or (is_free and part.speaker == "user" and part.message not in answering):
            turns.append([[]])
        elif is_free and part.speaker == "assistant" != previous.speaker:
            turns[-1].append([])
        turns[-1][-1].append(index)
        busy_until, previous = max(busy_until, last_result.get(index, -1)), part
    return turns


def chat_defaults(request: Request) -> list[Rank]:
    """Old turns go first, then the early steps of the last turn. What is left can only be cut."""
    parts = request.parts
    ranks = [_PINNED] * len(parts)
    turns = split_turns(parts)
    for number, steps in enumerate(turns[:-1], 1):
        words = Rank(Priority.OLDEST, f"turn {number}")
        for step in steps:
            for index in step:
                ranks[index] = _old(parts[index], words)
    for steps in turns[-1:]:
        needed = _needed_steps(request, steps)
        for place, step in enumerate(steps):
            words = Rank(Priority.OLDEST, f"turn {len(turns)}, step {place}")
            for index in step:
                ranks[index] = _latest(parts[index]) if place in needed else _old(parts[index], words)
    return ranks


def _needed_steps(request: Request, steps: list[list[int]]) -> set[int]:
    """The user's message, the user's last words, and all from the latest call on."""
    said = [[request.parts[index] for index in step] for step in steps]
    calling = [place for place, step in enumerate(said) if any(part.calls is not None for part in step)]
    asking = [place for place, step in enumerate(said) if any(part.role == "user" for part in step)]
    needed = {*asking[-1:], *range(max(calling, default=0), len(steps))}
    if said[0][0].speaker == "user":
        needed.add(0)
    # Anthropic wants a turn that thinks to open with its thinking, which may be in the first step alone.
    thinking = [place for place in calling if any(part.signed for part in said[place])]
    if request.api is Api.ANTHROPIC and thinking != calling:
        needed.update(thinking[:1])
    return needed


def _old(part: Part, words: Rank) -> Rank:
    """`words` is the rank of plain words in the part's group."""
    if not _can_be_cut(part):
        return words._replace(truncate=TruncateStrategy.NONE)
    return words if part.kind is Kind.TEXT else words._replace(truncate=TruncateStrategy.COMPRESS)


def _latest(part: Part) -> Rank:
    if not _can_be_cut(part) or part.role == "system":
        return Rank(Priority.NEWEST, LATEST, TruncateStrategy.NONE)
    if part.role == "user":
        return Rank(Priority.NEWEST, LATEST, TruncateStrategy.COMPRESS)
    return Rank(Priority.MIDDLE, LATEST, TruncateStrategy.COMPRESS, score=int(part.kind is Kind.TEXT))


def _can_be_cut(part: Part) -> bool:
    return part.kind in _PROSE and part.form is not Form.FIXED


_PROSE = frozenset((Kind.TEXT, Kind.RESULT, Kind.DOCUMENT))
