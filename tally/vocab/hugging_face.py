"""A Hugging Face `tokenizer.json`, run by the `tokenizers` library."""

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any

import tokenizers

from tally.files import decode_text
from tally.vocab.cache import ChunkCache
from tally.vocab.errors import VocabError
from tally.vocab.tokenizer import Piece, Token, Tokenizer


class HuggingFaceTokenizer(Tokenizer):
    """Gives the tokens of the text and no others: no BOS is added, and nothing is padded or truncated."""

    def __init__(self, source: bytes, origin: str = "tokenizer.json") -> None:
        self.source = source
        self._origin = origin
        self._ordinary = self._load(specials=False)
        self._counts = ChunkCache(lambda data: len(self.encode_bytes(data, specials=False)))
        # These tokenizers have no safe points, so a view that scrolls needs the whole text's pieces kept.
        self._all_pieces = lru_cache(maxsize=2)(self._find_pieces)

    @cached_property
    def name(self) -> str:
        return f"vocab@{hashlib.sha256(self.source).hexdigest()[:12]}"

    def encode_bytes(self, data: bytes, *, specials: bool = True) -> list[int]:
        return list(self._encode(data, specials, offsets=False).ids)

    def count_bytes(self, data: bytes, *, specials: bool = True) -> int:
        return super().count_bytes(data) if specials else self._counts.count(data)

    def decode_ids(self, ids: Iterable[int]) -> bytes:
        ids = list(ids)
        for id_ in ids:
            if not 0 <= id_ < 2**32 or self._ordinary.id_to_token(id_) is None:
                raise VocabError(
                    f"{self._origin} has no token with the id {id_}. Is it the right vocabulary?"
                )
        return str(self._ordinary.decode(ids, skip_special_tokens=False)).encode()

    def pieces(
        self, data: bytes, start: int = 0, stop: int | None = None, *, specials: bool = True
    ) -> list[Piece]:
        pieces = self._all_pieces(data, specials)
        first = bisect_right(pieces, start, key=lambda piece: piece.end) if start else 0
        return pieces[
            first : None if stop is None else bisect_left(pieces, stop, key=lambda piece: piece.start)
        ]

    @cached_property
    def _with_specials(self) -> Any:
        return self._load(specials=True)

    def _load(self, specials: bool) -> Any:
        text = decode_text(self.source, self._origin)
        try:
            engine = tokenizers.Tokenizer.from_str(text)
        except BaseException as error:
            raise self._failure("is not a Hugging Face tokenizer.json", error) from None
        engine.no_truncation()
        engine.no_padding()
        engine.post_processor = None  # it would add a BOS, and trim spaces off the offsets
        engine.encode_special_tokens = not specials
        if isinstance(engine.model, tokenizers.models.BPE):
            engine.model.dropout = None
        return engine

    def _encode(self, data: bytes, specials: bool, offsets: bool) -> Any:
        engine = self._with_specials if specials else self._ordinary
        try:
            # The batch calls are those that let other threads run.
            encode = engine.encode_batch if offsets else engine.encode_batch_fast
            return encode([data.decode()], add_special_tokens=False)[0]
        except UnicodeDecodeError as error:
            raise VocabError(f"{self._origin} takes only text, and byte {error.start} is not UTF-8") from None
        except BaseException as error:
            raise self._failure("cannot encode this text", error) from None

    def _failure(self, problem: str, error: BaseException) -> BaseException:
        """The library raises bare `Exception`s, and its panics are not even that."""
        is_interruption = isinstance(error, KeyboardInterrupt | SystemExit)
        return error if is_interruption else VocabError(f"{self._origin} {problem}: {error}")

    def _find_pieces(self, data: bytes, specials: bool) -> list[Piece]:
        encoding = self._encode(data, specials, offsets=True)
        groups: list[list[Token]] = []
        last_word = None
        for id_, word, (start, end) in zip(
            encoding.ids, encoding.word_ids, self._spans(data, encoding), strict=True
        ):
            # SentencePiece's files make the whole text one word.
            if (
                not groups
                or word != last_word
                or (data[start : start + 1].isspace() > data[start - 1 : start].isspace())
            ):
                groups.append([])
            groups[-1].append(Token(id_, start, end))
            last_word = word
        return [Piece(group[0].start, group[-1].end, tuple(group)) for group in groups]

    def _spans(self, data: bytes, encoding: Any) -> Iterable[tuple[int, int]]:
        """Each token's bytes. The library's offsets are in characters, which tokens may share."""
        if (
            isinstance(self._ordinary.decoder, tokenizers.decoders.ByteLevel)
            and not self._ordinary.normalizer
        ):
            bounds = [0, *accumulate(map(len, encoding.tokens))]  # a character of the token is a byte
            if bounds[-1] == len(data):
                return pairwise(bounds)
        byte_at = [0, *accumulate(len(character.encode()) for character in data.decode())]
        offsets = [(byte_at[start], byte_at[end]) for start, end in encoding.offsets]
        spans, reached = [], 0
        for (start, end), (following, _) in zip(offsets, [*offsets[1:], (len(data), 0)], strict=False):
            start = max(start, reached)
            reached = max(start, min(end, max(following, start) + 1) if following < end else end)
            spans.append((start, reached))
        return spans
