"""Why a piece splits as it does: the merges that lead from its bytes to its tokens.

No merge crosses the edge of a final token, so each token's merges are those of its bytes alone, and
the encoder takes them in turn by rank. That lets a few tokens of a very long piece be traced apart.
"""

import heapq
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from tally.vocab.inspecting.table import table_of
from tally.vocab.merge import MergeStep
from tally.vocab.tokenizer import Piece, Tokenizer

MOST_BYTES = 160


class Trace(NamedTuple):
    ids: list[int]
    leaves: list[bytes]
    """Bytes, or characters if the vocabulary starts from those."""
    joins: list[MergeStep]
    """In the order in which they are made. They count in leaves."""


def trace_ids(tokenizer: Tokenizer, ids: Sequence[int]) -> Trace:
    """For tokens that follow one another in a piece."""
    leaves: list[bytes] = []
    joins = []
    for build in map(table_of(tokenizer).build, ids):
        at = len(leaves)
        joins.append(
            [MergeStep(rank, at + start, at + mid, at + end) for rank, start, mid, end in build.joins]
        )
        leaves += build.leaves
    return Trace(list(ids), leaves, list(heapq.merge(*joins)))


def trace_piece(tokenizer: Tokenizer, piece: Piece, near: int = 0) -> Trace:
    """Of a piece longer than `MOST_BYTES`, only the tokens from the offset `near` on."""
    tokens = piece.tokens
    if piece.end - piece.start > MOST_BYTES:
        first = min(len(tokens) - 1, bisect_right(tokens, near, key=lambda token: token.end))
        stop = bisect_right(tokens, tokens[first].start + MOST_BYTES, key=lambda token: token.end)
        tokens = tokens[first : max(first + 1, stop)]
    return trace_ids(tokenizer, [token.id for token in tokens])
