"""The lines and fields that all vocabulary files are made of."""

import binascii
from collections.abc import Iterator
from typing import NamedTuple

from tally.display import printable
from tally.vocab.errors import InvalidBase64, MalformedLine

_LARGEST_NUMBER = 2**32 - 2  # tiktoken keeps the next one to mean "no rank"


def b64_encode(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def b64_decode(text: str) -> bytes:
    try:
        return binascii.a2b_base64(text, strict_mode=True)
    except ValueError:
        raise InvalidBase64(f"{_quote(text)} is not standard, padded Base64") from None


class Line(NamedTuple):
    """One line that is not empty. Its methods raise errors that name it."""

    number: int
    text: str

    def fields(self, shape: str) -> list[str]:
        """The fields, which must be as many as in `shape`, such as `<id> <rank> <base64>`."""
        fields = self.text.split()
        if len(fields) != shape.count(" ") + 1:
            raise self.malformed(f"expected `{shape}`, found {_quote(self.text)}")
        return fields

    def integer(self, field: str) -> int:
        if not (field.isascii() and field.isdigit() and len(field) <= 10 and int(field) <= _LARGEST_NUMBER):
            raise self.malformed(f"expected a number from 0 to {_LARGEST_NUMBER}, found {_quote(field)}")
        return int(field)

    def base64(self, field: str) -> bytes:
        try:
            return b64_decode(field)
        except InvalidBase64 as error:
            raise InvalidBase64(f"line {self.number}: {error}") from None

    def malformed(self, problem: str) -> MalformedLine:
        return MalformedLine(f"line {self.number}: {problem}")


def read_lines(text: str) -> Iterator[Line]:
    """Skips a byte-order mark, empty lines and the spaces around a line. Any line end will do."""
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if stripped := line.strip():
            yield Line(number, stripped)


def _quote(text: str) -> str:
    return f"`{printable(text[:40])}{'…' if len(text) > 40 else ''}`"
