"""`Vocab`: the tables of a byte-level BPE vocabulary, and the tokens that they give."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate, chain, islice
from types import MappingProxyType
from typing import NamedTuple

from tally.display import to_bytes, to_text
from tally.vocab import writer
from tally.vocab.cache import ChunkCache
from tally.vocab.chunks import CHUNK_BYTES, split_chunks, split_evenly
from tally.vocab.engine import Engine, tokens_in
from tally.vocab.errors import VocabError
from tally.vocab.layout import PieceCounts, tokens_per_piece
from tally.vocab.normalising import UNCHANGED, Normaliser
from tally.vocab.specials import Specials
from tally.vocab.splits import CL100K, Split
from tally.vocab.threads import map_chunks
from tally.vocab.tokenizer import Piece, Token, Tokenizer, piece_text
from tally.vocab.unicode import unicode_version

_SHORT_BYTES = 2000
_MOSTLY_ASCII_BYTES = 512
"""ASCII splits faster, and in chunks this small a stray accent slows only its neighbours."""


class VocabView(NamedTuple):
    """A vocabulary's tables, read-only."""

    tokens: Mapping[int, bytes]
    """Every id, the specials' too."""
    ids: Mapping[bytes, int]
    """The tokens that ordinary text can give."""
    ranks: Mapping[bytes, int]
    """The same tokens. A lower rank merges first."""
    specials: Mapping[bytes, int]
    symbols: Mapping[bytes, int]
    """Literals that are always one token, even where specials are read as text."""


class Vocab(Tokenizer):
    """Immutable, and safe to share between threads. Get one from `get_vocab`, `load` or `build_vocab`."""

    def __init__(
        self,
        ids: dict[bytes, int],
        ranks: dict[bytes, int],
        specials: Iterable[tuple[bytes, int]] = (),
        *,
        split: Split = CL100K,
        normaliser: Normaliser = UNCHANGED,
        symbols: Iterable[tuple[bytes, int]] = (),
        special_ranks: Mapping[bytes, int] | None = None,
        unicode: str | None = None,
        bundled_name: str | None = None,
    ) -> None:
        """The tables are trusted. `special_ranks` and `unicode` only go back into the file."""
        self._ids, self._ranks, self._specials = ids, ranks, Specials(specials)
        self._symbols = Specials(symbols)
        self._all_literals = Specials((self._specials.ids | self._symbols.ids).items())
        self._special_ranks = special_ranks or {}
        self._bundled_name = bundled_name
        self._split, self._normaliser = split, normaliser
        self._unicode = unicode or unicode_version()
        self._has_encoded = False

    def __repr__(self) -> str:
        return f"<Vocab {self.name}, {self.token_count():,} tokens>"

    def __getstate__(self) -> dict[str, object]:
        """Another process gets the tables, and builds its own engine and cache."""
        return {name: value for name, value in vars(self).items() if name not in ("_engine", "chunk_cache")}

    # Tables

    @cached_property
    def name(self) -> str:
        return self._bundled_name or f"vocab@{writer.fingerprint(self.to_text())}"

    @property
    def split(self) -> Split:
        return self._split

    @property
    def normaliser(self) -> Normaliser:
        """What is done to text before it is split. Ids decode to the text as it is afterwards."""
        return self._normaliser

    @property
    def has_symbols(self) -> bool:
        """A symbol may cross a safe point, so then a text's chunks cannot be counted on their own."""
        return bool(self._symbols.ids)

    def view(self) -> VocabView:
        return VocabView(
            MappingProxyType(self._tokens),
            MappingProxyType(self._ids),
            MappingProxyType(self._ranks),
            MappingProxyType(self._specials.ids),
            MappingProxyType(self._symbols.ids),
        )

    def token_count(self) -> int:
        return len(self._tokens)

    def id_of(self, token: bytes) -> int | None:
        return self._ids.get(token, self._all_literals.ids.get(token))

    def rank_of(self, token: bytes) -> int | None:
        return self._ranks.get(token, self._special_ranks.get(token))

    def byte_id(self, byte: int) -> int | None:
        return self._ids[bytes([byte])] if 0 <= byte < 256 else None

    def special_id(self, literal: str) -> int | None:
        return self._specials.ids.get(to_bytes(literal))

    def special_literals(self) -> list[str]:
        """Longest first, which is the order in which they are matched."""
        return [to_text(literal) for literal in self._specials.longest_first]

    def to_text(self) -> str:
        """The vocabulary as a `tally-vocab` file."""
        ranks = {**self._special_ranks, **self._ranks}
        settings = writer.setting_lines(self._split, self._normaliser, self._symbols.ids)
        return writer.write_vocab(self._tokens, ranks, self._specials.ids, settings, self._unicode)

    # Tokens

    def encode_bytes(self, data: bytes, *, specials: bool = True) -> list[int]:
        literals = self._literals(specials)
        ids: list[int] = []
        for part in self._encode_chunks(_chunks(data, literals), literals):
            ids += part
        return ids

    def decode_ids(self, ids: Iterable[int]) -> bytes:
        try:
            return b"".join(map(self._tokens.__getitem__, ids))
        except KeyError as error:
            raise VocabError(
                f"{self.name} has no token with the id {error}. Is it the right vocabulary?"
            ) from None

    def count_bytes(self, data: bytes, *, specials: bool = True) -> int:
        texts = self._literals(specials).split(data)[::2]
        if len(texts) == 1 and len(data) <= CHUNK_BYTES:
            return self.chunk_cache.count(data)
        chunks = list(chain.from_iterable(map(split_chunks, texts)))
        return sum(self.chunk_cache.count_all(chunks)) + len(texts) - 1

    def count_stream(self, blocks: Iterable[bytes], *, specials: bool = True) -> int:
        """Holds two blocks at a time, and whatever follows the last safe point before them."""
        literals = self._literals(specials)
        tokens, held = 0, [b""]
        for block in filter(None, blocks):
            # A block is cut only once more follows, so that a short text is counted in one go.
            # A literal could reach over either end of it, so a point near them proves nothing.
            last = held[-1]
            point = literals.safe_point_before(last, len(last) - literals.reach)
            if point > literals.reach:
                tokens += self._count_once(b"".join([*held[:-1], last[:point]]), literals)
                held = [last[point:]]
            held.append(block)
        return tokens + self._count_once(b"".join(held), literals)

    def pieces(
        self, data: bytes, start: int = 0, stop: int | None = None, *, specials: bool = True
    ) -> list[Piece]:
        """Tokenizes only the range asked for, widened to the nearest safe points."""
        literals = self._literals(specials)
        stop = len(data) if stop is None else stop
        offset = literals.safe_point_before(data, min(start, len(data)))
        chunks = _chunks(data[offset : literals.safe_point(data, stop)], literals)
        pieces = []
        for chunk, ids in zip(chunks, self._encode_chunks(chunks, literals), strict=True):
            if chunk in literals.ids:
                lengths, counts = [len(chunk)], [1]
            else:
                lengths = list(map(len, map(self._tokens.__getitem__, ids)))
                counts = tokens_per_piece(self._normaliser.apply(chunk), lengths, self._split)
                lengths = self._normaliser.source_lengths(chunk, lengths)
            bounds = list(accumulate(lengths, initial=offset))
            tokens = map(Token, ids, bounds, bounds[1:])
            groups = (tuple(islice(tokens, size)) for size in counts)
            pieces += [Piece(group[0].start, group[-1].end, group) for group in groups]
            offset = bounds[-1]
        return [piece for piece in pieces if piece.end > start and piece.start < stop]

    def piece_counts(self, data: bytes, *, specials: bool = True) -> list[tuple[str, int]]:
        literals = self._literals(specials)
        counted = PieceCounts(self._ids, self._engine)
        pieces: list[tuple[str, int]] = []
        for chunk in _chunks(data, literals, _MOSTLY_ASCII_BYTES):
            if chunk in literals.ids:
                pieces.append((piece_text(chunk), 1))
            else:
                pieces += map(counted.__getitem__, self._split.pieces(to_text(self._normaliser.apply(chunk))))
        return pieces

    @cached_property
    def chunk_cache(self) -> ChunkCache:
        """The counts of text that holds no literal, shared by all that counts with this vocabulary."""
        return ChunkCache(self._engine.count)

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self._ids, self._ranks, self._split, self._normaliser)

    @cached_property
    def _tokens(self) -> dict[int, bytes]:
        tokens = dict(zip(self._ids.values(), self._ids, strict=True))
        for literal, id_ in self._all_literals.ids.items():
            tokens.setdefault(id_, literal)
        return tokens

    def _literals(self, specials: bool) -> Specials:
        return self._all_literals if specials else self._symbols

    def _encode_chunks(self, chunks: list[bytes], literals: Specials) -> list[list[int]]:
        ids, encode = literals.ids, self._engine_for(chunks).encode
        return map_chunks(lambda chunk: [ids[chunk]] if chunk in ids else encode(chunk), chunks)

    def _count_once(self, data: bytes, literals: Specials) -> int:
        """Count text that will not come again, and would only push other text out of the cache."""
        chunks = _chunks(data, literals)
        ids, count = literals.ids, self._engine_for(chunks).count
        return sum(map_chunks(lambda chunk: 1 if chunk in ids else count(chunk), chunks))

    def _engine_for(self, chunks: list[bytes]) -> Engine:
        """The whole engine takes 0.2 s to build, which a program with one short text need not wait for."""
        is_first, self._has_encoded = not self._has_encoded, True
        if not is_first or sum(map(len, chunks)) > _SHORT_BYTES:
            return self._engine
        tokens = tokens_in(map(self._normaliser.apply, chunks), self._ids)
        ids, ranks = ({token: table[token] for token in tokens} for table in (self._ids, self._ranks))
        return Engine(ids, ranks, self._split, self._normaliser)


def _chunks(data: bytes, literals: Specials, size: int = 4 * CHUNK_BYTES) -> list[bytes]:
    """The text as chunks, each literal being one."""
    chunks: list[bytes] = []
    for part in literals.split(data):
        chunks += [part] if part in literals.ids else split_evenly(part, size)
    return chunks
