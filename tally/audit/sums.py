"""`SHA256SUMS`: the hash of each file in a sealed folder, as `sha256sum -c` reads it."""

from collections.abc import Mapping

from tally.audit.errors import AuditError
from tally.audit.evidence import LISTED, Kind
from tally.audit.lines import HASH, Form, Lines

_ROW = Form("HASH  FILE", f"({HASH}) [ *](.+)")


def render_sums(hashes: Mapping[Kind, str]) -> bytes:
    return "".join(f"{hashes[kind]}  {kind}\n" for kind in LISTED if kind in hashes).encode()


def parse_sums(data: str | bytes, name: str = Kind.SUMS) -> dict[Kind, str]:
    """Only a sealed folder's own file names are accepted, so no row can lead outside the folder."""
    lines = Lines(data, name, AuditError)
    rows = lines.table(_ROW)
    for line, (_, file) in rows:
        if file not in LISTED:
            raise lines.refuse("this names no file of a sealed folder", line)
    lines.refuse_repeats("file", ((line, file) for line, (_, file) in rows))
    return {Kind(file): hashed for _, (hashed, file) in rows}
