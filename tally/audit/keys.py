"""Sealing keys. The secret lives in a `Key`, which no repr, message or export can spill."""

import hmac
import os
import secrets
from pathlib import Path
from typing import TypeAlias

from tally.audit.errors import SealError
from tally.display import printable, to_bytes
from tally.errors import FileError
from tally.files import StrPath, decode_text, file_errors, read_bytes

KEY_FILE_BYTES = 2**16


class Key:
    __slots__ = ("_secret", "source")

    def __init__(self, secret: "KeyLike", source: str = "") -> None:
        self.source: str = secret.source if isinstance(secret, Key) else source
        """The name of the file that it was read from, if any."""
        self._secret: bytes = secret._secret if isinstance(secret, Key) else to_bytes(secret)
        if not self._secret:
            raise SealError("the key is empty. `tally keygen FILE` makes one.")

    def __repr__(self) -> str:
        return "Key(hidden)"

    def mac(self, data: bytes) -> str:
        return hmac.digest(self._secret, data, "sha256").hex()

    @property
    def is_padded(self) -> bool:
        return self._secret != self._secret.strip()

    def is_text_of(self, data: bytes) -> bool:
        return hmac.compare_digest(self._secret.strip(), data.strip())


KeyLike: TypeAlias = Key | str | bytes


def read_key(path: StrPath) -> Key:
    """The text of a file, less its final line ends."""
    try:
        data = read_bytes(path, KEY_FILE_BYTES)
    except FileError as error:
        # The likeliest wrong path is the key itself, so the path is not repeated.
        reason = getattr(error.__cause__, "strerror", None) or "it is not a file"
        raise FileError(f"cannot read the key file: {reason}") from None
    return Key(decode_text(data, "the key file").rstrip("\r\n"), printable(Path(path).name))


def generate_key(path: StrPath) -> Key:
    """Write 256 random bits, as text, to a new file that only its owner can read."""
    secret = secrets.token_hex(32)
    with file_errors("write", path):
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
        except FileExistsError:
            raise FileError(f"{path} exists, and a key is never overwritten. Choose another name.") from None
        try:
            with os.fdopen(descriptor, "wb") as stream:
                stream.write(f"{secret}\n".encode())
                stream.flush()
                os.fsync(descriptor)
        except OSError:
            Path(path).unlink()
            raise
    return Key(secret)
