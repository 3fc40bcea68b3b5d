"""Grouping tokens into the pieces that they came from."""

from itertools import accumulate, count
from operator import sub
from typing import NamedTuple

from tally.display import to_bytes, to_text
from tally.vocab.splits import Split
from tally.vocab.tokenizer import piece_text


class Layout(NamedTuple):
    piece_texts: list[str]
    tokens_per_piece: list[int]
    ids: list[int]
    token_lengths: list[int]


def lay_out(chunk: bytes, ids: list[int], lengths: list[int], split: Split) -> Layout:
    """Group a chunk's tokens into pieces.

    The tokens are the engine's, and the pieces come from a regex library that may know a newer
    Unicode. Where they disagree and a token straddles two pieces, those become one.
    """
    texts = split.pieces(to_text(chunk))
    tokens_up_to = dict(zip(accumulate(lengths), count(1)))
    ends = list(accumulate(map(len, texts if chunk.isascii() else map(to_bytes, texts))))
    if not chunk.isascii():
        ends = [end for end in ends if end in tokens_up_to]
        texts = [piece_text(chunk[start:end]) for start, end in zip([0, *ends], ends, strict=False)]
    totals = list(map(tokens_up_to.__getitem__, ends))
    return Layout(texts, list(map(sub, totals, [0, *totals])), ids, lengths)
