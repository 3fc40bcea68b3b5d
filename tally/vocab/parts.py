"""What each token is made of.

Wherever merging makes a token, it goes by the same steps as on that token's bytes alone, since no
step may reach outside them. So a token has one pair of parts, even where its file names none.
"""

from collections.abc import Mapping

from tally.vocab.merge import MergeStep, merge_piece


def last_merge(token: bytes, ranks: Mapping[bytes, int]) -> tuple[bytes, bytes] | None:
    """None for a single byte, and for a token that no merge makes, which only a whole piece can give."""
    steps: list[MergeStep] = []
    if len(merge_piece(token, ranks, steps)) > 1 or not steps:
        return None
    return token[: steps[-1].middle], token[steps[-1].middle :]
