"""The normal form in which files are hashed, so that they still check after Windows or git."""

import codecs
import hashlib
from bisect import bisect_left
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from tally.display import to_bytes, to_text
from tally.errors import EncodingError
from tally.files import decode_text

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def normalise(data: str | bytes) -> bytes:
    """UTF-8 with no byte-order mark, LF for CRLF, and exactly one LF at the end."""
    return Stored(to_bytes(data)).normal


class Stored:
    """A file as it lies on disk, its normal form, and the way back from a place in one to the other."""

    def __init__(self, data: bytes) -> None:
        self._mark = b""
        self._utf8 = data
        if mark := next(filter(data.startswith, _MARKS), None):
            # What is not text is left as it is, for the readers to refuse and the hashes to fail on.
            with suppress(EncodingError):
                self._utf8, self._mark = decode_text(data, "").encode(), mark
        self.normal = self._utf8.replace(b"\r\n", b"\n").rstrip(b"\n") + b"\n"

    def offset(self, normal_offset: int) -> int:
        offset = min(normal_offset + bisect_left(self._joined_line_ends, normal_offset), len(self._utf8))
        if self._mark in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            offset = len(self._utf8[:offset].decode(errors="ignore").encode("utf-16-le"))
        return len(self._mark) + offset

    @cached_property
    def _joined_line_ends(self) -> list[int]:
        """Where, in the normal form, an LF stands for a CRLF."""
        return [end - 1 for end in accumulate(len(line) + 1 for line in self._utf8.split(b"\r\n")[:-1])]


class Places:
    """Lines and columns of byte offsets. Both count from 1, and columns count characters."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.starts = [0, *accumulate(len(line) + 1 for line in data.split(b"\n")[:-1])]

    def line(self, offset: int) -> int:
        return bisect_left(self.starts, offset + 1)

    def column(self, offset: int) -> int:
        start = self.starts[self.line(offset) - 1]
        return len(to_text(self._data[start : character_start(self._data, offset)])) + 1


def character_start(data: bytes, offset: int) -> int:
    """Where the character that holds `offset` begins. A byte that is part of none stands for itself."""
    for start in range(offset - 1, max(offset - 4, -1), -1):
        if character_end(data, start) > offset:
            return start
    return offset


def character_end(data: bytes, start: int) -> int:
    return start + len(to_bytes(to_text(data[start : start + 4])[:1]))
