"""Where vocabularies split the same text differently."""

from collections.abc import Sequence

from tally.vocab.inspecting.parts import Progress, ignore_progress
from tally.vocab.tokenizer import Token, Tokenizer

_WINDOW_BYTES, _MARGIN_BYTES = 4096, 512


def differences(splits: Sequence[Sequence[Token]]) -> list[tuple[int, int]]:
    """The stretches, each between two cuts that all make, within which some cut and others do not.

        to|ken|izer|s  and  token|izer|s   ->   "token"

    The tokens may be those of a range. Then only the bytes that all of them cover are compared.
    """
    if not splits or not all(splits):
        return []
    # Only ends count, since some tokenizers leave out the space that others put in front of a word.
    cuts = [{tokens[0].start, *(token.end for token in tokens)} for tokens in splits]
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
    start, window = offset, _WINDOW_BYTES
    while start < len(data):
        progress(start, len(data))
        # A little to either side, to see the whole of a stretch that lies across the window's edge.
        end = start + window
        around = max(0, start - _MARGIN_BYTES), end + _MARGIN_BYTES
        pieces = [tokenizer.pieces(data, *around, specials=specials) for tokenizer in tokenizers]
        for found in differences([[token for piece in own for token in piece.tokens] for own in pieces]):
            if start <= found[0] < end:
                return found
        # Text with no safe point is tokenized whole for each window, so there must be few.
        start, window = end, min(2 * window, max(_WINDOW_BYTES, len(data) // 32))
    return next_difference(tokenizers, data, specials=specials, progress=progress) if offset else None
