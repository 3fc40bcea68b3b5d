"""A vocabulary that is not bundled, on its way into a sealed folder and out again."""

import codecs
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

from tally.audit.align import common_prefix
from tally.audit.evidence import File, Kind
from tally.audit.normal import sha256
from tally.files import file_errors, write_atomic
from tally.vocab.vocab import Vocab
from tally.workspace.counters import names_a_file, open_tokenizer

if TYPE_CHECKING:
    from tally.vocab.hugging_face import HuggingFaceTokenizer


def pack_vocab(vocab: str) -> tuple[Kind, bytes] | None:
    if not names_a_file(vocab):
        return None
    tokenizer = open_tokenizer(vocab)
    if isinstance(tokenizer, Vocab):
        return Kind.VOCAB, tokenizer.to_text().encode()
    return Kind.TOKENIZER, cast("HuggingFaceTokenizer", tokenizer).source


@lru_cache(maxsize=8)
def unpack_vocab(file: File, counter: str) -> str:
    """The path of a private copy, which lasts as long as this process.

    The folder's own file will not do: it may be in a zip, and may change after it has been hashed.
    """
    data = _as_first_saved(file.data, counter) if file.kind is Kind.TOKENIZER else file.data
    with file_errors("copy", file.name):
        path = Path(_copies().name, sha256(data), file.kind)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(path, data)
    return str(path)


def _as_first_saved(normal: bytes, counter: str) -> bytes:
    """A `tokenizer.json` is named by its hash but sealed in normal form. Undo that, to fit the name."""
    forms = (
        mark + (normal[:-1] + ending).replace(b"\n", line_end)
        for mark in (b"", codecs.BOM_UTF8)
        for line_end in (b"\n", b"\r\n")
        for ending in (b"\n", b"")
    )
    return max(forms, key=lambda form: common_prefix(f"vocab@{sha256(form)}".encode(), counter.encode()))


@cache
def _copies() -> "TemporaryDirectory[str]":
    return TemporaryDirectory(prefix="tally-", ignore_cleanup_errors=True)
