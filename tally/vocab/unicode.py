"""The classes of characters, as the encoder sees them.

Each regex library knows another version of Unicode, and Python's own has no classes at all. So the encoder
is asked for each character's class, and a text is split as a string of stand-ins: `Éé 猫½!` as `Xx 文0!`.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import tiktoken

INVALID = "\udc80"
"""The stand-in of a byte that is not UTF-8."""

# A long s matches the s of `'s` where case is ignored, and so stands for itself.
_MEMBERS = {"Lu": "A-Z", "Lt": "", "Ll": "a-zſ", "Lm": "", "Lo": "文", "M": "\u0301", "N": "0-9"}
_MEMBERS["L"] = "".join(members for name, members in _MEMBERS.items() if name.startswith("L"))

# Classes that no pattern tells apart share a stand-in.
_STAND_INS = {
    r"\p{Lu}\p{Lt}": "X",
    r"\p{Ll}": "x",
    r"\p{Lm}\p{Lo}": "文",
    r"\p{M}": "\u0301",
    r"\p{N}": "0",
    r"\s": "\t",
}
_UNCLASSED = "!"


def unicode_version() -> str:
    """The Unicode version by which the encoder tells letters, digits and spaces apart."""
    return "16.0.0"


def as_stand_ins(text: str) -> str:
    return text.translate(_stand_in_of)


def compile_for_stand_ins(pattern: str) -> re.Pattern[str]:
    bracketed = re.sub(r"(\[[^]]*\])|(\\p\{\w+\})", lambda found: found[1] or f"[{found[2]}]", pattern)
    narrowed = re.sub(r"\\p\{(\w+)\}", lambda found: _MEMBERS[found[1]], bracketed)
    return re.compile(narrowed.replace("(?i:", "(?iu:"), re.ASCII)


class _StandIns(dict[int, str]):
    def __missing__(self, code: int) -> str:
        # tiktoken leaves out what its pattern does not match: all but the pair that has the right class.
        pairs = "".join(f"{chr(code)}{number}!" for number in range(len(_STAND_INS)))
        matched = _prober().encode_ordinary(pairs)
        self[code] = [*_STAND_INS.values()][matched[-2] - ord("0")] if matched else _UNCLASSED
        return self[code]


_stand_in_of = _StandIns({code: chr(code) for code in (*range(128), ord("ſ"))})
_stand_in_of.update(dict.fromkeys(range(0xDC80, 0xDD00), INVALID))


@cache
def _prober() -> "tiktoken.Encoding":
    import tiktoken

    pattern = "|".join(f"[{classes}]{number}!" for number, classes in enumerate(_STAND_INS))
    single_bytes = {bytes([byte]): byte for byte in range(256)}
    return tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=single_bytes, special_tokens={})
