"""Any tokenizer's tokens as bytes, and the merges that build each."""

import re
from collections.abc import Callable, Mapping, Set
from functools import lru_cache
from typing import AnyStr, NamedTuple

from tally.files import decode_text
from tally.vocab.merge import MergeStep, merge_piece
from tally.vocab.tokenizer import Tokenizer
from tally.vocab.vocab import Vocab


class Build(NamedTuple):
    """A token that no merges make is one leaf."""

    leaves: list[bytes]
    joins: list[MergeStep]


class TokenTable(NamedTuple):
    tokens: Mapping[int, bytes]
    literals: Set[int]
    """The ids of specials and symbols, which are matched whole."""
    has_merges: bool
    """WordPiece and Unigram have none."""
    build: Callable[[int], Build]


@lru_cache(maxsize=4)
def table_of(tokenizer: Tokenizer) -> TokenTable:
    if isinstance(tokenizer, Vocab):
        return _own_table(tokenizer)
    from tally.vocab.hugging_face import HuggingFaceTokenizer

    assert isinstance(tokenizer, HuggingFaceTokenizer)
    return _hugging_face_table(tokenizer.source)


def _own_table(vocab: Vocab) -> TokenTable:
    tables = vocab.view()
    literals = {*tables.specials.values(), *tables.symbols.values()}

    def build(id_: int) -> Build:
        return _build(tables.tokens[id_], {} if id_ in literals else tables.ranks, bytes)

    return TokenTable(tables.tokens, literals, True, build)


def _hugging_face_table(source: bytes) -> TokenTable:
    """A rank is a merge's place in the file's list. `tokenizers` has already accepted the file."""
    import msgspec

    file = msgspec.json.decode(decode_text(source, "tokenizer.json"))
    model = file["model"]
    vocab, merges = model["vocab"], model.get("merges", ())
    if isinstance(vocab, dict):
        spellings = {id_: spelling for spelling, id_ in vocab.items()}
    else:
        spellings = {id_: spelling for id_, (spelling, _score) in enumerate(vocab)}
    steps = msgspec.json.encode([file.get("pre_tokenizer"), file.get("decoder")])
    read = _from_byte_level if b'"ByteLevel"' in steps else _from_sentencepiece
    added = {token["id"]: token["content"].encode() for token in file.get("added_tokens", ())}
    tokens = {id_: read(spelling) for id_, spelling in spellings.items()} | added
    ranks: dict[str, int] = {}
    for rank, pair in enumerate(merges):
        ranks.setdefault("".join(pair.split(" ") if isinstance(pair, str) else pair), rank)

    def build(id_: int) -> Build:
        return Build([added[id_]], []) if id_ in added else _build(spellings[id_], ranks, read)

    return TokenTable(tokens, added.keys(), "merges" in model, build)


def _build(token: AnyStr, ranks: Mapping[AnyStr, int], read: Callable[[AnyStr], bytes]) -> Build:
    joins: list[MergeStep] = []
    if len(merge_piece(token, ranks, joins)) != 1:
        return Build([read(token)], [])
    return Build([read(token[at : at + 1]) for at in range(len(token))], joins)


# A byte-level file writes each byte as a visible character: itself, or else the next from U+0100 on.
_HIDDEN_BYTES = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_BYTE_OF_STAND_IN = dict(enumerate(_HIDDEN_BYTES, 0x100))
_FALLBACK_BYTE = re.compile("<0x([0-9A-F]{2})>")


def _from_byte_level(spelling: str) -> bytes:
    try:
        return spelling.translate(_BYTE_OF_STAND_IN).encode("latin-1")
    except UnicodeEncodeError:
        return spelling.encode()  # The library's decoder does the same.


def _from_sentencepiece(spelling: str) -> bytes:
    byte = _FALLBACK_BYTE.fullmatch(spelling)
    return bytes.fromhex(byte[1]) if byte else spelling.replace("▁", " ").encode()
