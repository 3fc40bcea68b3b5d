"""Two other ways to encode with a vocabulary, for study. A model's own tokenizer does neither."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from random import Random

from tally.display import to_bytes
from tally.vocab.errors import VocabError
from tally.vocab.merge import merge_piece
from tally.vocab.vocab import Vocab


def encode_greedy(vocab: Vocab, data: bytes) -> list[int]:
    """Within each piece, always take the longest token that comes next, whatever the merges' order."""
    ids = vocab.view().ids
    longest = max(map(len, ids))

    def longest_matches(piece: bytes) -> Iterator[bytes]:
        start = 0
        while start < len(piece):
            end = min(len(piece), start + longest)
            while piece[start:end] not in ids:
                end -= 1
            yield piece[start:end]
            start = end

    return _encode_pieces(vocab, data, longest_matches)


def encode_with_dropout(vocab: Vocab, data: bytes, probability: float, seed: int = 0) -> list[int]:
    """BPE-dropout: each chance to merge is passed over with this probability. 1 leaves single bytes."""
    if not 0 <= probability <= 1:
        raise VocabError(f"the probability of dropout must be from 0 to 1, not {probability}")
    ranks = _ForgetfulRanks(vocab.view().ranks, probability, Random(seed))
    return _encode_pieces(vocab, data, lambda piece: merge_piece(piece, ranks))


class _ForgetfulRanks(Mapping[bytes, int]):
    def __init__(self, ranks: Mapping[bytes, int], probability: float, random: Random) -> None:
        self._ranks, self._probability, self._random = ranks, probability, random

    def __getitem__(self, token: bytes) -> int:
        rank = self._ranks[token]
        if self._random.random() < self._probability:
            raise KeyError(token)
        return rank

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._ranks)

    def __len__(self) -> int:
        return len(self._ranks)


def _encode_pieces(vocab: Vocab, data: bytes, tokens_of: Callable[[bytes], Iterable[bytes]]) -> list[int]:
    """The pieces are the encoder's own. Special literals are text, and symbols stay whole."""
    tables = vocab.view()
    symbol_ids = set(tables.symbols.values())
    ids: list[int] = []
    for piece in vocab.pieces(to_bytes(data), specials=False):
        if piece.tokens[0].id in symbol_ids and len(piece.tokens) == 1:
            ids.append(piece.tokens[0].id)
        else:
            ids += map(
                tables.ids.__getitem__, tokens_of(vocab.decode_ids(token.id for token in piece.tokens))
            )
    return ids
