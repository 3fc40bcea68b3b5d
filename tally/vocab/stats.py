"""A vocabulary's facts, and how well it suits a text."""

from typing import NamedTuple

from tally.display import to_text
from tally.vocab.tokenizer import Tokenizer
from tally.vocab.vocab import Vocab


class Facts(NamedTuple):
    name: str
    tokens: int
    """All of them: 256 bytes, the merged ones, specials and symbols."""
    merged: int
    largest_id: int
    split: str
    pattern: str
    normalise: tuple[str, ...]
    """If any, ids decode to the normalised text."""
    specials: dict[str, int]
    symbols: dict[str, int]
    mean_token_bytes: float
    longest_token_bytes: int
    partial_characters: int
    """Tokens that are not UTF-8 on their own."""


class Usage(NamedTuple):
    name: str
    tokens: int
    bytes_per_token: float
    tokens_per_word: float
    """Words are what white space separates."""
    used: int
    """Distinct tokens."""
    unused: int | None
    """None for another library's tokenizer, whose size is not known here."""


def describe(vocab: Vocab) -> Facts:
    tables = vocab.view()
    lengths = list(map(len, tables.ids))
    return Facts(
        name=vocab.name,
        tokens=vocab.token_count(),
        merged=len(lengths) - 256,
        largest_id=max(tables.tokens),
        split=vocab.split.name,
        pattern=vocab.split.pattern,
        normalise=vocab.normaliser.steps,
        specials={to_text(literal): id_ for literal, id_ in tables.specials.items()},
        symbols={to_text(literal): id_ for literal, id_ in tables.symbols.items()},
        mean_token_bytes=sum(lengths) / len(lengths),
        longest_token_bytes=max(lengths),
        partial_characters=sum(token.decode(errors="ignore").encode() != token for token in tables.ids),
    )


def measure_usage(tokenizer: Tokenizer, data: bytes) -> Usage:
    ids = tokenizer.encode_ordinary_bytes(data)
    words, used = len(to_text(data).split()), len(set(ids))
    return Usage(
        name=tokenizer.name,
        tokens=len(ids),
        bytes_per_token=len(data) / len(ids) if ids else 0.0,
        tokens_per_word=len(ids) / words if words else 0.0,
        used=used,
        unused=tokenizer.token_count() - used if isinstance(tokenizer, Vocab) else None,
    )
