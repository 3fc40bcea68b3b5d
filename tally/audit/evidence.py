"""The files that an audit looks at, held in memory so that every check sees the same bytes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from tally.audit.keys import Key
from tally.audit.normal import Places, Stored, sha256

_T = TypeVar("_T")


class Kind(StrEnum):
    """The part that a file plays. The value is its name in a sealed folder."""

    REPORT = "report.txt"
    DIGEST = "digest.txt"
    SEAL = "seal.txt"
    INPUTS = "inputs.tally.json"
    VOCAB = "vocab.txt"
    TOKENIZER = "tokenizer.json"
    REQUEST = "request.json"
    SUMS = "SHA256SUMS"
    SUMS_SEAL = "SHA256SUMS.seal"
    SIGNATURE = "SHA256SUMS.sig"

    @property
    def label(self) -> str:
        return {Kind.VOCAB: "Vocabulary", Kind.SUMS_SEAL: "Folder seal"}.get(self, self.name.capitalize())


SOURCES = (Kind.INPUTS, Kind.VOCAB, Kind.TOKENIZER)
"""What a plan is recomputed from."""

LISTED = (Kind.REPORT, Kind.DIGEST, Kind.SEAL, *SOURCES, Kind.REQUEST)
"""What `SHA256SUMS` lists, in its order."""

SEALS = {Kind.SUMS_SEAL: Kind.SUMS, Kind.SEAL: Kind.DIGEST}
"""Each seal, and the file that it is over."""


@dataclass(frozen=True)
class File:
    kind: Kind
    name: str
    stored: bytes = field(repr=False)
    path: Path | None = None
    """Where a loose file came from."""

    @cached_property
    def form(self) -> Stored:
        return Stored(self.stored)

    @property
    def data(self) -> bytes:
        """The normal form, which is what is hashed and read."""
        return self.form.normal

    @cached_property
    def sha256(self) -> str:
        return sha256(self.data)

    @cached_property
    def places(self) -> Places:
        return Places(self.data)

    def parsed(self, parse: Callable[[bytes, str], _T]) -> _T:
        """Remembered, since the same evidence is examined again when a key or a recomputed plan arrives."""
        if parse not in self._parsed:
            self._parsed[parse] = parse(self.data, self.name)
        found: _T = self._parsed[parse]
        return found

    @cached_property
    def _parsed(self) -> dict[object, Any]:
        return {}


@dataclass(frozen=True)
class Evidence:
    source: str
    """What to call it."""
    files: dict[Kind, File] = field(default_factory=dict)
    paths: tuple[Path, ...] = ()
    """What to open to read it again."""
    is_folder: bool = False
    strays: tuple[str, ...] = ()
    """What else the folder holds. It is named and never read, for it might be a key."""
    key: Key | None = None
    signers: Path | None = None

    def name(self, kind: Kind) -> str:
        """What messages call a file, whether or not it is there."""
        if kind in self.files:
            return self.files[kind].name
        return kind.value if self.is_folder else f"the {kind.label.lower()}"
