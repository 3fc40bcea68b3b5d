"""Finding a corpus's documents, and reading them as blocks of UTF-8."""

import codecs
import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeAlias

import webencodings

from tally.display import to_bytes
from tally.errors import FileError
from tally.files import decode_blocks, file_errors, read_blocks

Source: TypeAlias = bytes | str | os.PathLike[str] | BinaryIO
"""A document's own text, the path of a file or folder, or a stream."""


class Extent(NamedTuple):
    """A stretch of a file that is UTF-8 already, or is taken raw, so a worker can read it for itself."""

    path: Path
    start: int
    stop: int
    raw: bool


class Stream(NamedTuple):
    """A document that can only be read from the start: a pipe, or text in another encoding."""

    source: Path | BinaryIO
    encoding: str | None


Document: TypeAlias = bytes | Extent | Stream


def find_documents(corpus: Iterable[Source], encoding: str | None) -> Iterator[Document]:
    """Each file is opened once here, so listing the documents finds those that are missing or unreadable."""
    for source in [corpus] if isinstance(corpus, bytes | str | os.PathLike) else corpus:
        if isinstance(source, bytes | str):
            yield to_bytes(source)
        elif isinstance(source, os.PathLike):
            yield from (_open_file(path, encoding) for path in _files_in(Path(source)))
        else:
            yield Stream(source, encoding)


def size_of(document: Document) -> int | None:
    if isinstance(document, Stream):
        return None
    return len(document) if isinstance(document, bytes) else document.stop - document.start


def blocks_of(document: Document) -> Iterator[bytes]:
    match document:
        case bytes():
            yield document
        case Extent(path, raw=raw):
            yield from blocks_of(Stream(path, None if raw else "utf-8"))
        case Stream(Path() as path, encoding):
            with file_errors("read", path), path.open("rb") as stream:
                yield from _decoded(stream, str(path), encoding)
        case Stream(stream, encoding):
            yield from _decoded(stream, "the input", encoding)


def first_of(
    documents: Iterable[Iterable[bytes]], lines: int | None, size: int | None
) -> Iterator[Iterator[bytes]]:
    """The first lines or bytes of all the documents together. A document's last line needs no line end."""

    def shorten(blocks: Iterable[bytes]) -> Iterator[bytes]:
        nonlocal lines, size
        line_is_open = False
        for block in filter(None, blocks):
            if lines is not None:
                if block.count(b"\n") >= lines:
                    block = block[: len(block) - len(block.split(b"\n", lines)[-1])]
                lines -= block.count(b"\n")
                line_is_open = not block.endswith(b"\n")
            if size is not None:
                end, size = size, max(0, size - len(block))
                while 0 < end < len(block) and 0x80 <= block[end] < 0xC0:
                    end -= 1  # to the start of the character
                block = block[:end]
            yield block
            if 0 in (lines, size):
                return
        if lines and line_is_open:
            lines -= 1

    for blocks in documents:
        yield shorten(blocks)
        if 0 in (lines, size):
            return


def _files_in(path: Path) -> Iterator[Path]:
    """A folder's files at any depth, by name, but for hidden ones, such as `.git`, and linked folders."""
    if not path.is_dir():
        yield path
        return
    found = False
    for file in _walk(path):
        found = True
        yield file
    if not found:
        raise FileError(f"the folder {path} holds no files to train on")


def _walk(folder: Path) -> Iterator[Path]:
    with file_errors("read", folder):
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(Path(entry))
        elif entry.is_file():
            yield Path(entry)


def _open_file(path: Path, encoding: str | None) -> Extent | Stream:
    with file_errors("read", path):
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            return Stream(path, encoding)
        with path.open("rb") as stream:
            head = stream.read(len(codecs.BOM_UTF8))
    if encoding is None:
        return Extent(path.resolve(), 0, status.st_size, raw=True)
    if webencodings.lookup(encoding) and webencodings.decode(head, encoding)[1].name == "utf-8":
        return Extent(path.resolve(), len(head) if head == codecs.BOM_UTF8 else 0, status.st_size, raw=False)
    return Stream(path, encoding)


def _decoded(stream: BinaryIO, name: str, encoding: str | None) -> Iterator[bytes]:
    blocks = read_blocks(stream)
    return blocks if encoding is None else map(str.encode, decode_blocks(blocks, name, encoding))
