"""What every tokenizer offers, whether it is one of our vocabularies or another library's."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from tally.display import to_bytes


class Token(NamedTuple):
    """A token and the bytes of the text that it stands for."""

    id: int
    start: int
    end: int


class Piece(NamedTuple):
    """A stretch of text, roughly a word, that is tokenized on its own."""

    start: int
    end: int
    tokens: tuple[Token, ...]


class Tokenizer(ABC):
    """With `specials`, a literal such as `<|endoftext|>` is its one token. Without, it is ordinary text."""

    @property
    @abstractmethod
    def name(self) -> str:
        """What a report calls this tokenizer."""

    @abstractmethod
    def encode_bytes(self, data: bytes, *, specials: bool = True) -> list[int]:
        """The ids of any bytes."""

    @abstractmethod
    def decode_ids(self, ids: Iterable[int]) -> bytes:
        """The bytes of these ids. An unknown id is a `VocabError`."""

    @abstractmethod
    def pieces(
        self, data: bytes, start: int = 0, stop: int | None = None, *, specials: bool = True
    ) -> list[Piece]:
        """The pieces of `data` that overlap `data[start:stop]`, with their tokens."""

    def encode_string(self, text: str, *, specials: bool = True) -> list[int]:
        return self.encode_bytes(to_bytes(text), specials=specials)

    def encode_ordinary_bytes(self, data: bytes) -> list[int]:
        return self.encode_bytes(data, specials=False)

    def count(self, text: str, *, specials: bool = True) -> int:
        return self.count_bytes(to_bytes(text), specials=specials)

    def count_bytes(self, data: bytes, *, specials: bool = True) -> int:
        return len(self.encode_bytes(data, specials=specials))

    def count_stream(self, blocks: Iterable[bytes], *, specials: bool = True) -> int:
        """The tokens of all the blocks as one text."""
        return self.count_bytes(b"".join(blocks), specials=specials)

    def piece_counts(self, data: bytes, *, specials: bool = True) -> list[tuple[str, int]]:
        r"""Each piece and its number of tokens. A byte that is not UTF-8 is written as `\xff`."""
        return [
            (piece_text(data[piece.start : piece.end]), len(piece.tokens))
            for piece in self.pieces(data, specials=specials)
        ]


def piece_text(piece: bytes) -> str:
    return piece.decode("utf-8", "backslashreplace")
