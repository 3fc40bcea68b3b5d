"""Working through a long text a little at a time, with any tokenizer."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import TypeAlias

from tally.vocab.chunks import split_chunks
from tally.vocab.specials import Specials
from tally.vocab.tokenizer import Tokenizer
from tally.vocab.vocab import Vocab

Progress: TypeAlias = Callable[[int, int], object]
"""Is told how much is done of how much. It may raise, to end the work."""


def ignore_progress(done: int, total: int) -> None:
    pass


def parts_of(tokenizer: Tokenizer, data: bytes, specials: bool) -> list[bytes]:
    """Parts whose tokens, one after another, are the text's. An edit changes only those around it."""
    if not isinstance(tokenizer, Vocab):
        return [data] if data else []
    literals = _literals(tokenizer, specials)
    return [
        part
        for stretch in literals.split(data)
        for part in ([stretch] if stretch in literals.ids else split_chunks(stretch))
    ]


def parts_from(tokenizer: Tokenizer, data: bytes, specials: bool, offset: int) -> Iterator[tuple[int, bytes]]:
    """Each part with its start: from the one that holds `offset`, round the end, to that one again."""
    parts = parts_of(tokenizer, data, specials)
    placed = list(zip(accumulate(map(len, parts), initial=0), parts, strict=False))
    yield from ((start, part) for start, part in placed if start + len(part) > offset)
    yield from ((start, part) for start, part in placed if start < offset)


def ids_within(
    tokenizer: Tokenizer, data: bytes, start: int, end: int, *, specials: bool = False
) -> list[int]:
    """Those of the text's tokens that overlap a range."""
    ids, offset = list[int](), 0
    for part in parts_of(tokenizer, data, specials):
        first, stop = start - offset, end - offset
        if first <= 0 and len(part) <= stop:
            ids += tokenizer.encode_bytes(part, specials=specials)
        elif first < len(part) and stop > 0:
            pieces = tokenizer.pieces(part, max(0, first), stop, specials=specials)
            ids += (
                id_ for piece in pieces for id_, left, right in piece.tokens if right > first and left < stop
            )
        offset += len(part)
    return ids


@lru_cache(maxsize=8)
def _literals(vocab: Vocab, specials: bool) -> Specials:
    tables = vocab.view()
    return Specials({**(tables.specials if specials else {}), **tables.symbols}.items())
