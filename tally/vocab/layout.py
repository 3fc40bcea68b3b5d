"""How a text's tokens fall into its pieces."""

from collections.abc import Container
from itertools import accumulate, count, pairwise

from tally.display import to_bytes, to_text
from tally.vocab.engine import Engine
from tally.vocab.splits import Split
from tally.vocab.tokenizer import piece_text


def tokens_per_piece(chunk: bytes, token_lengths: list[int], split: Split) -> list[int]:
    texts = split.pieces(to_text(chunk))
    ends = accumulate(map(len, texts if chunk.isascii() else map(to_bytes, texts)))
    tokens_up_to = dict(zip(accumulate(token_lengths), count(1)))
    return [last - first for first, last in pairwise([0, *map(tokens_up_to.__getitem__, ends)])]


class PieceCounts(dict[str, tuple[str, int]]):
    """Each piece with its number of tokens, worked out when first asked for. Most pieces come again."""

    def __init__(self, tokens: Container[bytes], engine: Engine) -> None:
        self._tokens, self._encode = tokens, engine.encode_normalised

    def __missing__(self, piece: str) -> tuple[str, int]:
        data = to_bytes(piece)
        self[piece] = counted = (piece_text(data), 1 if data in self._tokens else len(self._encode(data)))
        return counted
