"""Reading and writing users' files, with errors that name the file."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

import webencodings

from tally import limits
from tally.errors import EncodingError, FileError, LimitError

StrPath: TypeAlias = str | os.PathLike[str]

_BLOCK_BYTES = 4 * 2**20


@contextmanager
def file_errors(verb: str, path: StrPath) -> Iterator[None]:
    """Turn the system's refusal into `cannot read notes.txt: Permission denied`."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot {verb} {path}: {error.strerror or error}") from error


def read_bytes(path: StrPath, limit: int = limits.FILE_BYTES) -> bytes:
    with file_errors("read", path), Path(path).open("rb") as stream:
        _check_size(os.fstat(stream.fileno()).st_size, str(path), limit)
        return join_blocks(read_blocks(stream), str(path), limit)


def join_blocks(blocks: Iterator[bytes], source: str, limit: int = limits.FILE_BYTES) -> bytes:
    """All of a stream. Pipes and devices do not say how long they are, so the limit is watched as we go."""
    held, size = [], 0
    for block in blocks:
        size += len(block)
        _check_size(size, source, limit)
        held.append(block)
    return b"".join(held)


def read_blocks(stream: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: stream.read(_BLOCK_BYTES), b"")


def read_text(path: StrPath, encoding: str = "utf-8") -> str:
    return decode_text(read_bytes(path), str(path), encoding)


def decode_text(data: bytes, source: str, encoding: str = "utf-8") -> str:
    """Text exactly as saved, line ends included. A byte-order mark overrules `encoding` and is removed."""
    return "".join(decode_blocks(iter([data]), source, encoding))


def decode_blocks(blocks: Iterator[bytes], source: str, encoding: str = "utf-8") -> Iterator[str]:
    """`decode_text` for a stream of any length."""
    if webencodings.lookup(encoding) is None:
        raise FileError(f"unknown encoding {encoding!r}. Try utf-8, utf-16, windows-1252, shift_jis or gbk.")
    decoder = webencodings.IncrementalDecoder(encoding, errors="strict")
    fed = 0
    try:
        for block in blocks:
            fed += len(block)
            yield decoder.decode(block)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        # The codec saw only the end of what was fed, so count back from there.
        raise EncodingError(source, error.encoding, fed - len(error.object) + error.start) from None


def write_atomic(path: StrPath, data: bytes, mode: int = 0o666) -> None:
    """Replace a file whole or not at all. An old file keeps its permissions, and a link stays a link."""
    target = Path(path).resolve()
    draft = target.with_name(f".tally-{os.urandom(6).hex()}.tmp")
    with file_errors("write", path):
        _check_replaceable(target)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                with suppress(FileNotFoundError):
                    shutil.copymode(target, draft)
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def check_output(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """Find out before the work that its result could not be kept, or would replace an input.

    An input that is a folder stands for all the files in it.
    """
    from tempfile import TemporaryFile

    target = Path(path).resolve()
    with file_errors("write", path):
        _check_replaceable(target)
        read = (Path(name).resolve() for name in inputs if name and Path(name).exists())
        if target.exists() and any(target.samefile(each) or each in target.parents for each in read):
            raise FileError(f"{path} is one of the inputs. Write the result to another file.")
        TemporaryFile(dir=target.parent).close()


def _check_replaceable(target: Path) -> None:
    """Renaming onto a device or a read-only file would succeed, and destroy it."""
    if target.exists() and not target.is_file():
        raise OSError("it is not a file")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only")


def _check_size(size: int, source: str, limit: int) -> None:
    if size > limit:
        raise LimitError(f"{source} is over the limit of {limit:,} bytes. Split it into smaller files.")
