"""A vocabulary's methods, as functions. With `specials`, a literal such as `<|endoftext|>` is one token."""

from collections.abc import Iterable

from tally.display import printable, to_bytes
from tally.vocab.errors import VocabError
from tally.vocab.tokenizer import Tokenizer
from tally.vocab.vocab import Vocab


def encode(vocab: Tokenizer, data: bytes, *, specials: bool = True) -> list[int]:
    """The token ids of any bytes."""
    return vocab.encode_bytes(to_bytes(data), specials=specials)


def encode_string(vocab: Tokenizer, text: str, *, specials: bool = True) -> list[int]:
    """The token ids of a text."""
    return vocab.encode_string(text, specials=specials)


def decode(vocab: Tokenizer, ids: Iterable[int]) -> bytes:
    """The bytes that these ids stand for. They may end in the middle of a character."""
    return vocab.decode_ids(ids)


def count(vocab: Tokenizer, text: str, *, specials: bool = True) -> int:
    """The number of tokens in a text."""
    return vocab.count_bytes(to_bytes(text), specials=specials)


def count_bytes(vocab: Tokenizer, data: bytes, *, specials: bool = True) -> int:
    """The number of tokens in any bytes."""
    return vocab.count_bytes(to_bytes(data), specials=specials)


def piece_counts(vocab: Tokenizer, data: bytes, *, specials: bool = True) -> list[tuple[str, int]]:
    """Each piece of the text, in order, with its number of tokens."""
    return vocab.piece_counts(to_bytes(data), specials=specials)


def parse_ids(text: str) -> list[int]:
    """Ids as people paste them: `1 2`, `1, 2` or `[1, 2]`."""
    words = text.strip().removeprefix("[").removesuffix("]").replace(",", " ").split()
    for position, word in enumerate(words, 1):
        if not (word.isascii() and word.isdigit() and len(word) <= 10):
            raise VocabError(
                f"item {position}, `{printable(word[:40])}`, is not a token id. Ids are whole numbers"
            )
    return list(map(int, words))


def to_text(vocab: Vocab) -> str:
    """The vocabulary as a `tally-vocab` file."""
    return vocab.to_text()
