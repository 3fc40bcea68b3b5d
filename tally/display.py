"""Moving between bytes and text without loss, and showing either safely."""

import unicodedata

from tally.errors import TallyError

_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


def to_text(data: bytes) -> str:
    """Any bytes as text. Each byte that is not UTF-8 becomes a surrogate that `to_bytes` turns back."""
    return data.decode("utf-8", "surrogateescape")


def to_bytes(text: str | bytes | bytearray | memoryview) -> bytes:
    if isinstance(text, bytes):
        return text
    if not isinstance(text, str):
        return memoryview(text).tobytes()
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        raise TallyError(
            f"character {error.start} of the text, U+{ord(text[error.start]):04X}, is half of a surrogate "
            "pair. Something cut an emoji in two: remove that half."
        ) from None


def printable(text: str | bytes) -> str:
    r"""One line that a terminal or label shows as it is: `a\n\x1b[0m\xff`."""
    if isinstance(text, bytes):
        text = to_text(text)
    return text if text.isprintable() else "".join(map(_escape, text))


def plural(number: int, noun: str) -> str:
    """`1 token`, `1,234 tokens`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _escape(character: str) -> str:
    code = ord(character)
    # What this Python does not know yet, such as last year's emoji, is no control character.
    if character.isprintable() or unicodedata.category(character) == "Cn":
        return character
    if character in _ESCAPES:
        return _ESCAPES[character]
    if code < 0x80 or 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code & 0xFF:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
