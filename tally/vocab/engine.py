"""Ordinary bytes to token ids: tiktoken where it can, and the plain merge where it cannot."""

from collections.abc import Callable, Iterable

from tally.display import to_bytes, to_text
from tally.vocab.merge import merge_piece
from tally.vocab.normalising import UNCHANGED, Normaliser
from tally.vocab.splits import INVALID_RUN, Split


class Engine:
    def __init__(
        self, ids: dict[bytes, int], ranks: dict[bytes, int], split: Split, normaliser: Normaliser = UNCHANGED
    ) -> None:
        self._ids, self._ranks, self._split, self._normaliser = ids, ranks, split, normaliser
        self._encode_text = self._choose_encoder()
        # The first thread to use one of tiktoken's regexes owns it, and halves the speed of any other
        # that works beside it. Claiming them here keeps the counting threads equals.
        self._encode_text("a  b\n")

    def encode(self, data: bytes) -> list[int]:
        return self.encode_normalised(self._normaliser.apply(data))

    def count(self, data: bytes) -> int:
        return len(self.encode_normalised(self._normaliser.apply(data)))

    def encode_normalised(self, data: bytes) -> list[int]:
        try:
            return self._encode_text(data.decode())
        except UnicodeDecodeError:
            ids: list[int] = []
            for position, run in enumerate(INVALID_RUN.split(to_text(data))):
                ids += self._encode_piece(to_bytes(run)) if position % 2 else self._encode_text(run)
            return ids

    def _choose_encoder(self) -> Callable[[str], list[int]]:
        """tiktoken takes a token's rank for its id, so other vocabularies need renumbering."""
        if self._ranks is self._ids or self._ranks == self._ids:
            return self._tiktoken(self._ranks)
        merged_ranks = [rank for token, rank in self._ranks.items() if len(token) > 1]
        if len(set(merged_ranks)) < len(merged_ranks):
            return self._encode_plainly  # no numbering can say that two merges tie
        in_order = sorted(self._ranks, key=self._ranks.__getitem__)
        encode = self._tiktoken({token: number for number, token in enumerate(in_order)})
        id_of_number = [self._ids[token] for token in in_order]
        return lambda text: [id_of_number[number] for number in encode(text)]

    def _tiktoken(self, ranks: dict[bytes, int]) -> Callable[[str], list[int]]:
        import tiktoken

        pattern = self._split.engine_pattern
        return tiktoken.Encoding(
            "", pat_str=pattern, mergeable_ranks=ranks, special_tokens={}
        ).encode_ordinary

    def _encode_plainly(self, text: str) -> list[int]:
        return [id_ for piece in self._split.pieces(text) for id_ in self._encode_piece(piece.encode())]

    def _encode_piece(self, piece: bytes) -> list[int]:
        # As in tiktoken, a piece that is itself a token is taken whole.
        tokens = [piece] if piece in self._ids else merge_piece(piece, self._ranks)
        return [self._ids[token] for token in tokens]


def tokens_in(texts: Iterable[bytes], ids: dict[bytes, int]) -> set[bytes]:
    """All that merging these texts could look up: the single bytes, and each token that is part of one."""
    longest = max(map(len, ids))
    parts = (
        text[start:end]
        for text in texts
        for start in range(len(text))
        for end in range(start + 2, min(start + longest, len(text)) + 1)
    )
    return {bytes([byte]) for byte in range(256)}.union(filter(ids.__contains__, parts))
