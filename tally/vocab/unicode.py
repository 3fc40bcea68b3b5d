"""One version of Unicode for all splitting: the encoder's.

The `regex` library follows each new version, so it takes for letters some characters that tiktoken has
never heard of. Before `regex` splits a text, each of those is swapped for one that both class alike.
"""

import re
from collections.abc import Callable
from functools import cache

# For each class that a pattern names, a character that every version of Unicode puts in it.
_STAND_INS = {"Lu": "É", "Ll": "é", "Lt": "ǅ", "Lm": "ʰ", "Lo": "猫", "M": "\u0301", "N": "٣"}
_UNCLASSED = "¡"
_PROBE = "|".join(rf"\p{{{name}}}{stand_in}" for name, stand_in in _STAND_INS.items())

# Not worth a probe: Latin, common punctuation, kana and Han.
_IN_DOUBT = re.compile("[^\0-\u024f\u2000-\u205f\u3000-\u3096\u30a0-\u30ff\u4e00-\u9fa5]")


def unicode_version() -> str:
    """The Unicode version by which the encoder tells letters, digits and spaces apart."""
    return "16.0.0"


def with_stand_ins(text: str) -> str:
    """A text of the same length, which `regex` splits where the encoder splits this one."""
    doubtful = set(_IN_DOUBT.findall(text))
    swaps = {ord(character): stand_in for character in doubtful if (stand_in := _stand_in(character))}
    return text.translate(swaps) if swaps else text


@cache
def _stand_in(character: str) -> str | None:
    probe = "".join(f"{character}{stand_in} " for stand_in in _STAND_INS.values())
    by_encoder, by_regex = (match(probe) for match in _matchers())
    return None if by_encoder == by_regex else by_encoder[1:] or _UNCLASSED


@cache
def _matchers() -> tuple[Callable[[str], str], Callable[[str], str]]:
    """Each engine's matches of the probe. tiktoken leaves out whatever its pattern does not match."""
    import regex
    import tiktoken

    single_bytes = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding("", pat_str=_PROBE, mergeable_ranks=single_bytes, special_tokens={})
    find = regex.compile(_PROBE).findall
    return lambda text: bytes(encoding.encode_ordinary(text)).decode(), lambda text: "".join(find(text))
