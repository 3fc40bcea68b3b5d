"""Where vocabularies split the same text differently."""

from collections.abc import Iterable, Sequence
from itertools import chain

from tally.vocab.inspecting.parts import Progress, ignore_progress
from tally.vocab.tokenizer import Token, Tokenizer

_WINDOW_BYTES = 4096


def differences(splits: Sequence[Iterable[Token]]) -> list[tuple[int, int]]:
    """The stretches, each between two cuts that all make, within which some cut and others do not.

        to|ken|izer|s  and  token|izer|s   ->   "token"

    The tokens may be those of a range. Then only the bytes that all of them cover are compared.
    """
    cuts = [{bound for token in tokens for bound in (token.start, token.end)} for tokens in splits]
    if not cuts or not all(cuts):
        return []
    first, last = max(map(min, cuts)), min(map(max, cuts))
    shared = set.intersection(*cuts)
    found, start, disputed = [], first, False
    for cut in sorted(cut for cut in set.union(*cuts) if first <= cut <= last):
        disputed = disputed or cut not in shared
        if cut in shared or cut == last:
            if disputed and start < cut:
                found.append((start, cut))
            start, disputed = cut, False
    return found


def next_difference(
    tokenizers: Sequence[Tokenizer],
    data: bytes,
    offset: int = 0,
    *,
    specials: bool = False,
    progress: Progress = ignore_progress,
) -> tuple[int, int] | None:
    """The first from `offset` on, or else the first of all."""
    start = offset
    while start < len(data):
        progress(start, len(data))
        # A little to either side, to see the whole of a stretch that lies across the window's edge.
        around = max(0, start - _WINDOW_BYTES // 8), start + _WINDOW_BYTES * 9 // 8
        pieces = [tokenizer.pieces(data, *around, specials=specials) for tokenizer in tokenizers]
        end = max(start + _WINDOW_BYTES, min((own[-1].start for own in pieces if own), default=0))
        if all(len(own) == 1 for own in pieces):
            end = max(end, min(own[0].end for own in pieces))  # One long piece is not tokenized again.
        for found in differences([chain.from_iterable(piece.tokens for piece in own) for own in pieces]):
            if start <= found[0] < end:
                return found
        start = end
    return next_difference(tokenizers, data, specials=specials, progress=progress) if offset else None
