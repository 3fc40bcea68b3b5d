"""From a corpus to a table of piece frequencies. Memory follows the distinct pieces, not the corpus."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from tally.vocab.splits import SPLITS
from tally.vocab.training.corpus import Document, Source, find_documents, size_of
from tally.vocab.training.runs import count_by_runs
from tally.vocab.training.settings import Settings
from tally.vocab.training.shares import Share, deal, read_part
from tally.vocab.training.splitter import Splitter
from tally.vocab.training.steps import Progress
from tally.vocab.training.workers import Workers, open_workers

_LEAST_SHARE, _STREAM_SHARE, _LARGEST_SHARE = 2**20, 8 * 2**20, 16 * 2**20
_BLOCK_BYTES = 2**20  # the arrays of a block this size stay in the processor's cache
_FEW_BYTES = 4096  # with fewer, arrays cost more than they save


class PieceCounts(NamedTuple):
    pieces: dict[str, int]
    corpus_bytes: int


def count_corpus(
    corpus: Iterable[Source],
    settings: Settings,
    *,
    encoding: str | None = "utf-8",
    workers: int | None = None,
    scheduler: str | None = None,
    share_bytes: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> PieceCounts:
    """The result is the same whatever the workers and the size of their shares."""
    documents: Iterable[Document] = find_documents(corpus, encoding)
    total = None
    if isinstance(corpus, Sequence):
        documents = list(documents)
        if not settings.first_lines and None not in (sizes := list(map(size_of, documents))):
            total = sum(filter(None, sizes))
            total = min(total, settings.first_bytes or total)
    splitter = splitter_for(settings)
    pieces: dict[str, int] = {}
    in_document: set[str] = set()
    done = 0
    with open_workers(workers, scheduler) as pool:
        size = share_bytes or _share_size(total, pool.size)
        shares = deal(documents, splitter, size, settings.first_lines, settings.first_bytes)
        count = partial(count_share, splitter, settings.once_per_document)
        for continues, counted in _in_order(count, shares, pool):
            found: Iterable[tuple[str, int]] = counted.pieces.items()
            if settings.once_per_document:
                in_document = in_document if continues else set()
                found = [item for item in found if item[0] not in in_document]
                in_document.update(counted.pieces)
            _add(pieces, found)
            done += counted.corpus_bytes
            if on_progress:
                on_progress(Progress("counting", done, total))
    if settings.min_piece_count > 1:
        pieces = {piece: count for piece, count in pieces.items() if count >= settings.min_piece_count}
    return PieceCounts(pieces, done)


def splitter_for(settings: Settings) -> Splitter:
    split = None if settings.textbook else SPLITS[str(settings.split)]
    return Splitter(split, tuple(settings.literals), settings.normaliser)


def count_share(splitter: Splitter, once_per_document: bool, share: Share) -> PieceCounts:
    """A worker's task."""
    documents = list(map(read_part, share.parts))
    pieces: dict[str, int] = {}
    if once_per_document:
        for document in documents:
            _add(pieces, dict.fromkeys(_count_pieces([document], splitter), 1).items())
    else:
        pieces = _count_pieces(documents, splitter)
    return PieceCounts(pieces, sum(map(len, documents)))


def _count_pieces(documents: list[bytes], splitter: Splitter) -> dict[str, int]:
    blocks = _blocks(documents, splitter)
    if splitter.split is None or sum(map(len, documents)) <= _FEW_BYTES:
        return Counter(chain.from_iterable(splitter.pieces_of_each(chain.from_iterable(blocks))))
    return count_by_runs(blocks, splitter)


def _blocks(documents: list[bytes], splitter: Splitter) -> Iterator[list[bytes]]:
    """The text between the literals, about a block of it at a time."""
    for share in deal(documents, splitter, _BLOCK_BYTES, None, None):
        yield [text for part in share.parts for text in splitter.texts(read_part(part))]


def _add(table: dict[str, int], counts: Iterable[tuple[str, int]]) -> None:
    if not table:
        table.update(counts)
        return
    for piece, count in counts:
        table[piece] = table.get(piece, 0) + count


def _share_size(total: int | None, workers: int) -> int:
    """As large as memory allows, since each share splits its distinct runs anew, and as many for each."""
    if total is None:
        return _STREAM_SHARE
    rounds = total // (workers * _LARGEST_SHARE) + 1
    return max(_LEAST_SHARE, total // (workers * rounds) + 1)


def _in_order(
    count: Callable[[Share], PieceCounts], shares: Iterator[Share], pool: Workers
) -> Iterator[tuple[bool, PieceCounts]]:
    """Keeps every worker busy while reading only a little ahead. One share is not worth a process."""
    first_two = list(islice(shares, 2))
    shares = chain(first_two, shares)
    if pool.is_local and (len(first_two) < 2 or pool.size == 1):
        yield from ((share.continues, count(share)) for share in shares)
        return
    running: deque[tuple[bool, Future[PieceCounts]]] = deque()
    while True:
        for share in islice(shares, 2 * pool.size - len(running)):
            running.append((share.continues, pool.executor.submit(count, share)))
        if not running:
            return
        continues, future = running.popleft()
        yield continues, future.result()
