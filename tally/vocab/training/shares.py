"""Dealing a corpus into shares that can be counted apart, in any number and anywhere."""

import codecs
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tally.errors import EncodingError, FileError
from tally.files import file_errors
from tally.vocab.training.corpus import Document, Extent, blocks_of, first_of, size_of
from tally.vocab.training.splitter import Splitter

_WINDOW_BYTES = 4096
_CHECK_BYTES = 2**16
_PART_BYTES = 64  # what a part costs beyond its text, so that empty documents cannot pile up


class Share(NamedTuple):
    """Some whole documents, or one part of a large one."""

    parts: list[bytes | Extent]
    continues: bool = False
    """Whether this goes on with the document of the share before."""


def deal(
    documents: Iterable[Document],
    splitter: Splitter,
    size: int,
    first_lines: int | None,
    first_bytes: int | None,
) -> Iterator[Share]:
    """Shares of about `size` bytes, in the corpus's order."""
    cut_up: Iterable[Iterator[bytes | Extent]]
    if first_lines or first_bytes:
        sample = first_of(map(blocks_of, documents), first_lines, first_bytes)
        cut_up = (cut_stream(blocks, splitter, size) for blocks in sample)
    else:
        cut_up = (cut_document(document, splitter, size) for document in documents)
    small: list[bytes | Extent] = []
    small_bytes = 0
    for parts in cut_up:
        first, second = next(parts), next(parts, None)
        if second is None:
            small.append(first)
            small_bytes += (size_of(first) or 0) + _PART_BYTES
        if small and (second is not None or small_bytes >= size):
            yield Share(small)
            small, small_bytes = [], 0
        if second is not None:
            yield Share([first])
            yield Share([second], continues=True)
            yield from (Share([part], continues=True) for part in parts)
    if small:
        yield Share(small)


def cut_document(document: Document, splitter: Splitter, size: int) -> Iterator[bytes | Extent]:
    if isinstance(document, bytes | Extent) and (size_of(document) or 0) <= size:
        return iter([document])
    if isinstance(document, Extent):
        return _cut_file(document, splitter, size)
    return cut_stream(blocks_of(document), splitter, size)


def cut_stream(blocks: Iterable[bytes], splitter: Splitter, size: int) -> Iterator[bytes]:
    held: list[bytes] = []
    wanted = size
    for block in blocks:
        start, look_at = 0, max(0, wanted)
        while look_at < len(block):
            cut = splitter.find_cut(block[look_at : look_at + _WINDOW_BYTES + 2 * splitter.margin])
            if cut is None:
                look_at += _WINDOW_BYTES
            else:
                yield b"".join([*held, block[start : look_at + cut]])
                held, start = [], look_at + cut
                look_at = start + size
        held.append(block[start:])
        wanted = look_at - len(block)
    yield b"".join(held)


def read_part(part: bytes | Extent) -> bytes:
    if isinstance(part, bytes):
        return part
    with file_errors("read", part.path), part.path.open("rb") as stream:
        stream.seek(part.start)
        data = stream.read(part.stop - part.start)
    if len(data) < part.stop - part.start:
        raise FileError(f"{part.path} became shorter while it was being read")
    if not part.raw:
        _check_utf8(data, part)
    return data


def _check_utf8(data: bytes, part: Extent) -> None:
    """A little at a time: as one string, a share with an emoji would take four times its size."""
    checked = 0
    try:
        while checked < len(data):
            stop = checked + _CHECK_BYTES
            checked += codecs.utf_8_decode(data[checked:stop], "strict", stop >= len(data))[1]
    except UnicodeDecodeError as error:
        raise EncodingError(str(part.path), "utf-8", part.start + checked + error.start) from None


def _cut_file(file: Extent, splitter: Splitter, size: int) -> Iterator[Extent]:
    """Reads only a window at each cut."""
    start, look_at = file.start, file.start + size
    while look_at < file.stop:
        stop = min(file.stop, look_at + _WINDOW_BYTES + 2 * splitter.margin)
        cut = splitter.find_cut(read_part(Extent(file.path, look_at, stop, raw=True)))
        if cut is None:
            look_at += _WINDOW_BYTES
        else:
            yield file._replace(start=start, stop=look_at + cut)
            start = look_at + cut
            look_at = start + size
    yield file._replace(start=start)
