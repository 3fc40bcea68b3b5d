"""Counting as the MoonBit library does, for `rules = "original"`."""

from collections.abc import Callable
from functools import lru_cache

from tally.vocab.errors import VocabError
from tally.vocab.merge import merge_piece
from tally.vocab.specials import Specials
from tally.vocab.splits import CL100K
from tally.vocab.vocab import Vocab


def original_count(vocab: Vocab) -> Callable[[bytes], int]:
    """Literals are one token, text that is not UTF-8 is one piece, and every piece is merged from bytes."""
    if vocab.has_symbols or vocab.normaliser.steps:
        raise VocabError(
            f"{vocab.name} has user symbols or normalises text, which the original rules cannot do. "
            "Use the standard rules"
        )
    tables = vocab.view()
    literals = Specials(tables.specials.items())

    @lru_cache(maxsize=2**16)
    def count_piece(piece: str) -> int:
        return len(merge_piece(piece.encode(), tables.ranks))

    def count_text(data: bytes) -> int:
        try:
            return sum(map(count_piece, CL100K.pieces(data.decode())))
        except UnicodeDecodeError:
            return len(merge_piece(data, tables.ranks))

    def count(data: bytes) -> int:
        texts = literals.split(data)[::2]
        return sum(map(count_text, texts)) + len(texts) - 1

    return count
