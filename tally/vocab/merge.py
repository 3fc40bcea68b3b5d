"""Byte-pair encoding of one piece, the plain way.

Start from single bytes. Of all neighbours whose joined bytes have a rank, join the pair with the
lowest, the leftmost on a tie. Repeat until no pair has one. With `ab` ranked below `bc`:

    a b c a b  ->  ab c a b  ->  ab c ab
"""

import heapq
from collections.abc import Mapping
from typing import AnyStr, NamedTuple


class MergeStep(NamedTuple):
    """`piece[start:middle]` and `piece[middle:end]` became one token."""

    rank: int
    start: int
    middle: int
    end: int


def merge_piece(
    piece: AnyStr, ranks: Mapping[AnyStr, int], steps: list[MergeStep] | None = None
) -> list[AnyStr]:
    """The piece's tokens, in O(n log n). Each merge is appended to `steps`, if given."""
    size = len(piece)
    # The parts form a linked list, each known by its start. One that was merged away has end 0.
    end_of = list(range(1, size + 1))
    start_before = list(range(-1, size))
    candidates: list[tuple[int, int, int, int]] = []

    def offer(start: int, middle: int) -> None:
        if start >= 0 and middle < size:
            end = end_of[middle]
            if (rank := ranks.get(piece[start:end])) is not None:
                heapq.heappush(candidates, (rank, start, middle, end))

    for start in range(size - 1):
        offer(start, start + 1)
    while candidates:
        rank, start, middle, end = heapq.heappop(candidates)
        if end_of[start] != middle or end_of[middle] != end:
            continue  # one of the two has since joined its other neighbour
        end_of[start], end_of[middle], start_before[end] = end, 0, start
        if steps is not None:
            steps.append(MergeStep(rank, start, middle, end))
        offer(start_before[start], start)
        offer(start, end)
    return [piece[start:end] for start, end in enumerate(end_of) if end]
