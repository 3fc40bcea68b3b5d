"""The seal, `tally-seal v1`: an HMAC over the hash of one file."""

import hmac
import re
from dataclasses import dataclass

from tally.audit.digest import parse_digest
from tally.audit.errors import Cause, SealError
from tally.audit.keys import Key, KeyLike
from tally.audit.lines import HASH, NAME, Form, Lines
from tally.audit.normal import normalise, sha256

_HEADER = Form("tally-seal v1")
_SCHEME = Form("scheme hmac-sha256")
_KEY_ID = Form("key_id ID", f"key_id ({NAME})")
_DIGEST = Form("digest HASH", f"digest ({HASH})")
_MAC = Form("seal HMAC", f"seal ({HASH})")


@dataclass(frozen=True)
class Seal:
    key_id: str | None
    digest: str
    """The hash of the sealed file."""
    mac: str

    def render(self) -> str:
        return f"{_statement(self.key_id, self.digest)}seal {self.mac}\n"

    def made_with(self, key: Key) -> bool:
        # The right HMAC would be a valid seal for a forged file, so only yes or no leaves this method.
        return hmac.compare_digest(self.mac, key.mac(_statement(self.key_id, self.digest).encode()))


def seal_digest(digest: str | bytes, key: KeyLike, key_id: str | None = None) -> str:
    """The seal of a digest and of nothing else, so that no caller can be tricked into sealing a folder."""
    parse_digest(digest)
    return make_seal(normalise(digest), Key(key), key_id).render()


def verify_seal(digest: str | bytes, seal: str | bytes, key: KeyLike) -> Seal:
    """Raise `SealError` unless a holder of `key` sealed this digest."""
    parsed, key = parse_seal(seal), Key(key)
    if parsed.digest != sha256(normalise(digest)):
        raise SealError("the digest does not have the hash that the seal records", Cause.ALTERED)
    if not parsed.made_with(key):
        raise SealError("the seal was made with another key, or has been altered", Cause.WRONG_KEY)
    return parsed


def make_seal(data: bytes, key: Key, key_id: str | None) -> Seal:
    if key_id and not (re.fullmatch(NAME, key_id) and key_id.isprintable()):
        raise SealError("a key id cannot hold white space or control characters. Try one like audit-2027.")
    if key_id and key.is_text_of(key_id.encode()):
        raise SealError("the key id is the key itself, and would be written in the seal. Choose another id.")
    digest = sha256(data)
    return Seal(key_id or None, digest, key.mac(_statement(key_id, digest).encode()))


def parse_seal(data: str | bytes, name: str = "the seal") -> Seal:
    lines = Lines(data, name, SealError)
    lines.take(_HEADER)
    lines.take(_SCHEME)
    (key_id,), (digest,), (mac,) = lines.take(_KEY_ID), lines.take(_DIGEST), lines.take(_MAC)
    lines.end()
    return Seal(None if key_id == "-" else key_id, digest, mac)


def _statement(key_id: str | None, digest: str) -> str:
    return f"tally-seal v1\nscheme hmac-sha256\nkey_id {key_id or '-'}\ndigest {digest}\n"
