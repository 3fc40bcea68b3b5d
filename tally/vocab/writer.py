"""Writing `tally-vocab` files."""

import hashlib
import re
from collections.abc import Mapping

from tally.vocab.lines import b64_encode
from tally.vocab.splits import CL100K, Split


def format_header(version: int = 1) -> str:
    return f"# tally-vocab v{version}"


def write_vocab(
    tokens: Mapping[int, bytes],
    ranks: Mapping[bytes, int],
    specials: Mapping[bytes, int],
    split: Split,
    unicode: str,
) -> str:
    """v1 wherever it can say it all. v2 always has a `split` line, on which a reader of v1 must stop."""
    fits_v1 = split is CL100K and max(tokens) == len(tokens) - 1
    lines = [
        format_header(1 if fits_v1 else 2),
        f"# unicode {unicode}",
        f"# tokens {len(tokens)}",
        *([] if fits_v1 else [f"split {split.name}"]),
        "[specials]",
        *(
            f"{specials[literal]} {b64_encode(literal)}"
            for literal in sorted(specials, key=specials.__getitem__)
        ),
        "[tokens]",
        *(f"{id_} {ranks.get(token, id_)} {b64_encode(token)}" for id_, token in sorted(tokens.items())),
    ]
    return "\n".join(lines) + "\n"


def fingerprint(vocab_text: str) -> str:
    """Twelve hex digits that name a vocabulary, whichever Unicode version wrote its file."""
    without_unicode = re.sub(r"\n# unicode .*", "", vocab_text, count=1)
    return hashlib.sha256(without_unicode.encode()).hexdigest()[:12]
