"""The symbols that merging starts from: bytes, the tokens of a vocabulary, or characters."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from tally.display import to_bytes
from tally.vocab.engine import Engine
from tally.vocab.training.pairs import Integers, Spelling
from tally.vocab.training.settings import Settings
from tally.vocab.training.textbook import END, alphabet_of
from tally.vocab.vocab import Vocab


class Alphabet(NamedTuple):
    symbols: list[bytes]
    characters: str = ""
    """The textbook variant's."""


def spell(pieces: Mapping[str, int], settings: Settings) -> tuple[Alphabet, Spelling]:
    counts = _array(pieces.values())
    if settings.textbook:
        return _in_characters(pieces, counts)
    if settings.base:
        return _in_tokens(pieces, counts, settings.base)
    return _in_bytes(pieces, counts)


def _in_bytes(pieces: Collection[str], counts: Integers) -> tuple[Alphabet, Spelling]:
    lengths = _array(len(piece if piece.isascii() else to_bytes(piece)) for piece in pieces)
    symbols = np.frombuffer(to_bytes("".join(pieces)), np.uint8)
    return Alphabet([bytes([byte]) for byte in range(256)]), Spelling(symbols, lengths, counts)


def _in_tokens(pieces: Collection[str], counts: Integers, base: Vocab) -> tuple[Alphabet, Spelling]:
    ranks = dict(base.view().ranks)
    engine = Engine({token: symbol for symbol, token in enumerate(ranks)}, ranks, base.split)
    encoded = [engine.encode(to_bytes(piece)) for piece in pieces]
    return Alphabet(list(ranks)), Spelling(
        _array(chain.from_iterable(encoded)), _array(map(len, encoded)), counts
    )


def _in_characters(words: Collection[str], counts: Integers) -> tuple[Alphabet, Spelling]:
    text = "".join(word + END for word in words)
    characters = "".join(sorted(set(text) - {END}))
    symbol_of = {character: symbol for symbol, character in enumerate(alphabet_of(characters))}
    spelling = Spelling(_array(map(symbol_of.__getitem__, text)), _array(map(len, words)) + 1, counts)
    return Alphabet(list(map(to_bytes, symbol_of)), characters), spelling


def _array(numbers: Iterable[int]) -> Integers:
    return np.fromiter(numbers, np.int64)
