"""Aligning two files, so that one inserted byte is one difference and not the whole rest of the file."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

_LINES = re.compile(rb"[^\n]*\n|[^\n]+")
_WORDS = re.compile(rb"[\w\x80-\xff]+|.", re.DOTALL)
_MOST_WORDS = 100
"""difflib is cubic at worst, so a longer stretch with no line in common stays one run."""


class Run(NamedTuple):
    """`expected[expected_start:expected_end]` has become `found[start:end]`."""

    expected_start: int
    expected_end: int
    start: int
    end: int


def differing_runs(expected: bytes, found: bytes) -> Iterator[Run]:
    """Every difference, in order. The first starts at the first differing byte."""
    if whole := _trim(expected, found, Run(0, len(expected), 0, len(found))):
        for block in _blocks(expected, found, whole):
            if trimmed := _trim(expected, found, block):
                yield from _within_lines(expected, found, trimmed)


def common_prefix(first: bytes, second: bytes) -> int:
    """By halving, so that the comparing is done in C."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if first[low:middle] == second[low:middle] else (low, middle - 1)
    return low


def _trim(expected: bytes, found: bytes, run: Run) -> Run | None:
    old, new = expected[run.expected_start : run.expected_end], found[run.start : run.end]
    if old == new:
        return None
    head = common_prefix(old, new)
    tail = common_prefix(old[head:][::-1], new[head:][::-1])
    return Run(run.expected_start + head, run.expected_end - tail, run.start + head, run.end - tail)


def _blocks(expected: bytes, found: bytes, run: Run) -> Iterator[Run]:
    """What lies between the lines that both sides share. Where as many lines went as came, they pair off."""
    old, old_at = _split(_LINES, expected, run.expected_start, run.expected_end)
    new, new_at = _split(_LINES, found, run.start, run.end)
    i = j = 0
    for next_i, next_j in [*_anchors(old, new), (len(old), len(new))]:
        if next_i - i == next_j - j:
            for a, b in zip(range(i, next_i), range(j, next_j), strict=True):
                yield Run(old_at[a], old_at[a + 1], new_at[b], new_at[b + 1])
        else:
            yield Run(old_at[i], old_at[next_i], new_at[j], new_at[next_j])
        i, j = next_i + 1, next_j + 1


def _anchors(old: list[bytes], new: list[bytes]) -> list[tuple[int, int]]:
    """Patience diff: of the lines that occur once on each side, the most that keep their order."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: i for i, line in enumerate(old) if old_counts[line] == 1 == new_counts.get(line)}
    pairs = [(places[line], j) for j, line in enumerate(new) if line in places]
    tops: list[int] = []
    piles = []
    for i, _ in pairs:
        pile = bisect_left(tops, i)
        tops[pile : pile + 1] = [i]
        piles.append(pile)
    chain: list[tuple[int, int]] = []
    for pair, pile in zip(reversed(pairs), reversed(piles), strict=True):
        if pile == len(tops) - 1 - len(chain):
            chain.append(pair)
    return chain[::-1]


def _within_lines(expected: bytes, found: bytes, run: Run) -> Iterator[Run]:
    if max(run.expected_end - run.expected_start, run.end - run.start) > 64 * _MOST_WORDS:
        yield run
        return
    old, old_at = _split(_WORDS, expected, run.expected_start, run.expected_end)
    new, new_at = _split(_WORDS, found, run.start, run.end)
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    # Two unrelated sentences share their spaces and little else. That is one difference.
    if max(len(old), len(new)) > _MOST_WORDS or not any(
        word != b" " for i, _, size in matcher.get_matching_blocks() for word in old[i : i + size]
    ):
        yield run
        return
    for _, i, next_i, j, next_j in matcher.get_opcodes():
        if trimmed := _trim(expected, found, Run(old_at[i], old_at[next_i], new_at[j], new_at[next_j])):
            yield trimmed


def _split(pattern: re.Pattern[bytes], data: bytes, start: int, end: int) -> tuple[list[bytes], list[int]]:
    """The parts, and the offset of each and of the end."""
    parts = pattern.findall(data, start, end)
    return parts, list(accumulate(map(len, parts), initial=start))
