"""OpenAI's six vocabularies, from the rank files that ship with tally."""

import gzip
import hashlib
import threading
import zlib
from binascii import a2b_base64
from functools import cache
from importlib.resources import files

from tally.display import printable
from tally.vocab.errors import VocabError
from tally.vocab.splits import CL100K, O200K, R50K, Split
from tally.vocab.vocab import Vocab

_SHA256 = {
    "r50k_base": "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930",
    "p50k_base": "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
}
"""The hashes that tiktoken pins for these files."""

_O200K_SPECIALS = {"endoftext": 199999, "endofprompt": 200018}
_HARMONY_NAMED = {
    "startoftext": 199998,
    "return": 200002,
    "constrain": 200003,
    "channel": 200005,
    "start": 200006,
    "end": 200007,
    "message": 200008,
    "call": 200012,
}
_HARMONY_RESERVED = {
    f"reserved_{id_}": id_ for id_ in sorted({*range(200000, 201088)} - {*_HARMONY_NAMED.values()})
}


def _fill_in_the_middle(first: int) -> dict[str, int]:
    return {"fim_prefix": first, "fim_middle": first + 1, "fim_suffix": first + 2}


# name: (rank file, split pattern, specials without their <| |>)
_RECIPES: dict[str, tuple[str, Split, dict[str, int]]] = {
    "o200k_base": ("o200k_base", O200K, _O200K_SPECIALS),
    "o200k_harmony": ("o200k_base", O200K, _O200K_SPECIALS | _HARMONY_NAMED | _HARMONY_RESERVED),
    "cl100k_base": (
        "cl100k_base",
        CL100K,
        {"endoftext": 100257, **_fill_in_the_middle(100258), "endofprompt": 100276},
    ),
    "p50k_base": ("p50k_base", R50K, {"endoftext": 50256}),
    "p50k_edit": ("p50k_base", R50K, {"endoftext": 50256, **_fill_in_the_middle(50281)}),
    "r50k_base": ("r50k_base", R50K, {"endoftext": 50256}),
}

BUNDLED = tuple(_RECIPES)
DEFAULT_VOCAB = "o200k_base"

_loading = threading.Lock()


def get_vocab(name: str) -> Vocab:
    """A bundled vocabulary. It is loaded once, with no network."""
    if name.lower() not in _RECIPES:
        raise VocabError(
            f"no bundled vocabulary is named `{printable(name)}`. There are {', '.join(BUNDLED)}."
        )
    with _loading:
        return _load(name.lower())


def split_of_rank_file(text: str) -> Split:
    """A `.tiktoken` file does not name its pattern. OpenAI's own are known by their hash."""
    lines = "".join(f"{' '.join(fields)}\n" for fields in map(str.split, text.splitlines()) if fields)
    digest = hashlib.sha256(lines.encode()).hexdigest()
    return next((_RECIPES[name][1] for name, pinned in _SHA256.items() if pinned == digest), CL100K)


@cache
def _load(name: str) -> Vocab:
    rank_file, split, specials = _RECIPES[name]
    ranks = _read_ranks(rank_file)
    literals = [(f"<|{word}|>".encode(), id_) for word, id_ in specials.items()]
    return Vocab(ranks, ranks, literals, split=split, bundled_name=name)


@cache
def _read_ranks(name: str) -> dict[bytes, int]:
    try:
        data = gzip.decompress((files("tally_resources") / "vocab" / f"{name}.tiktoken.gz").read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise VocabError(
            f"the bundled file of {name} cannot be read ({error}). Install tally again."
        ) from error
    if hashlib.sha256(data).hexdigest() != _SHA256[name]:
        raise VocabError(f"the bundled file of {name} has been altered. Install tally again.")
    fields = data.split()  # the hash vouches for every line, so none is checked
    return dict(zip(map(a2b_base64, fields[::2]), map(int, fields[1::2]), strict=True))
