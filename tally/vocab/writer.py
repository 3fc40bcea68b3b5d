"""Writing `tally-vocab` files."""

import hashlib
import re
from collections.abc import Mapping

from tally.vocab.lines import b64_encode
from tally.vocab.normalising import Normaliser
from tally.vocab.splits import CL100K, Split

V1_SETTINGS = [f"split {CL100K.name}"]


def format_header(version: int = 1) -> str:
    return f"# tally-vocab v{version}"


def write_vocab(
    tokens: Mapping[int, bytes],
    ranks: Mapping[bytes, int],
    specials: Mapping[bytes, int],
    settings: list[str],
    unicode: str,
) -> str:
    """v1 wherever it can say it all. v2 always has a `split` line, on which a reader of v1 must stop."""
    fits_v1 = settings == V1_SETTINGS and max(tokens) == len(tokens) - 1
    lines = [
        format_header(1 if fits_v1 else 2),
        f"# unicode {unicode}",
        f"# tokens {len(tokens)}",
        *([] if fits_v1 else settings),
        "[specials]",
        *literal_lines(specials),
        "[tokens]",
        *(f"{id_} {ranks.get(token, id_)} {b64_encode(token)}" for id_, token in sorted(tokens.items())),
    ]
    return "\n".join(lines) + "\n"


def setting_lines(split: Split, normaliser: Normaliser, symbols: Mapping[bytes, int]) -> list[str]:
    return [
        f"split {split.name}",
        *(f"normalise {step}" for step in normaliser.steps),
        *(f"symbol {line}" for line in literal_lines(symbols)),
    ]


def literal_lines(ids: Mapping[bytes, int]) -> list[str]:
    return [f"{ids[literal]} {b64_encode(literal)}" for literal in sorted(ids, key=ids.__getitem__)]


def fingerprint(vocab_text: str) -> str:
    """Twelve hex digits that name a vocabulary, whichever Unicode version wrote its file."""
    without_unicode = re.sub(r"\n# unicode .*", "", vocab_text, count=1)
    return hashlib.sha256(without_unicode.encode()).hexdigest()[:12]
