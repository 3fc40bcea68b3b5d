"""What costs tokens without being seen, and how many would be saved without it."""

import json
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import regex

from tally.display import to_bytes, to_text
from tally.vocab.inspecting.parts import Progress, ignore_progress

Fix: TypeAlias = tuple[int, int, str]
"""The characters from here to there should be these."""
Finder: TypeAlias = Callable[[str], Iterator[Fix]]


class Kind(NamedTuple):
    name: str
    remedy: str
    find: Finder
    in_ascii: bool = True


class HiddenCost(NamedTuple):
    kind: Kind
    saving: int
    """The text's tokens, less those of the text with this kind alone put right."""
    starts: Sequence[int]
    ends: Sequence[int]
    """Of each place, in bytes."""

    def places(self, start: int, end: int) -> list[tuple[int, int]]:
        """Those that overlap a range."""
        first, stop = bisect_right(self.ends, start), bisect_left(self.starts, end)
        return list(zip(self.starts[first:stop], self.ends[first:stop], strict=True))


def hidden_costs(
    data: bytes, count: Callable[[bytes], int], progress: Progress = ignore_progress
) -> list[HiddenCost]:
    """Each kind that the text holds, the dearest first. Savings are counted, not reckoned."""
    text, tokens, costs = to_text(data), count(data), []
    for kind in KINDS:
        progress(0, len(text))
        if kind.in_ascii or not text.isascii():
            mended, starts, ends = _mend(text, kind, progress)
            if starts:
                costs.append(HiddenCost(kind, tokens - count(mended), starts, ends))
    return sorted(costs, key=lambda cost: -cost.saving)


def without(data: bytes, kind: Kind) -> bytes:
    return _mend(to_text(data), kind, ignore_progress)[0]


def _mend(text: str, kind: Kind, progress: Progress) -> tuple[bytes, Sequence[int], Sequence[int]]:
    mended, starts, ends = bytearray(), array("q"), array("q")
    done = 0
    for start, end, replacement in kind.find(text):
        if not len(starts) % 1024:
            progress(start, len(text))
        kept = to_bytes(text[done:start])
        mended += kept + to_bytes(replacement)
        starts.append((ends[-1] if ends else 0) + len(kept))
        ends.append(starts[-1] + len(to_bytes(text[start:end])))
        done = end
    return bytes(mended) + to_bytes(text[done:]), starts, ends


def _replacing(pattern: str, replace: Callable[[str], str]) -> Finder:
    def find(text: str) -> Iterator[Fix]:
        for found in regex.finditer(pattern, text, regex.VERBOSE, concurrent=True):
            if (replacement := replace(found[0])) != found[0]:
                yield found.start(), found.end(), replacement

    return find


# Joiners are needed in emoji and in many scripts, and tags in the flags of Scotland and Wales.
_INVISIBLE = r"""
    (?=[\xad\u200b-\u206f\ufeff\U000e0000-\U000e007f])
    (?: [\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff]
      | (?<![^\0-\x7f]) [\u200c\u200d]++
      | (?<![\U0001f3f4\U000e0000-\U000e007f]) [\U000e0000-\U000e007f]++ )+
"""

_FOREIGN = "аеорсухіјѕАВЕКМНОРСТХІοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"
_LATIN = str.maketrans(_FOREIGN, "aeopcyxijsABEKMHOPCTXIoABEZHIKMNOPTYX")
_LOOK_ALIKE = rf"""
      [\xa0\u2000-\u200a\u202f\u205f]+                     # spaces
    | [\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d6a3\U0001d7ce-\U0001d7ff]+
    | (?=[{_FOREIGN}]) (?<![\p{{Cyrillic}}\p{{Greek}}])    # letters that stand in a Latin word
      (?: (?<=[A-Za-z]) [{_FOREIGN}]++ (?![\p{{Cyrillic}}\p{{Greek}}]) | [{_FOREIGN}]++ (?=[A-Za-z]) )
"""

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_PASS_OVER_STRINGS = rf"(?<!\\) {_STRING} (*SKIP)(*FAIL)"

# A straight quote would end the string that it stands in.
_CURLY = rf"{_PASS_OVER_STRINGS} | [\u2018\u2019\u201c\u201d]"
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")

# Indentation has a meaning in code, and white space in a string is part of its value.
_SPARE_WHITE_SPACE = rf"""
      {_PASS_OVER_STRINGS}
    | (?<![ \t]) [ \t]++ (?=\r?\n|\Z)
    | (?<=\S[ \t]) [ \t]++
    | (?<=\n\r?\n) (?:\r?\n)++
"""

_ESCAPE = r"\\\\ | \\u[dD][89abAB][0-9a-fA-F]{2} \\u[dD][c-fC-F][0-9a-fA-F]{2} | \\u[0-9a-fA-F]{4}"


def _unescape(escape: str) -> str:
    character = str(json.loads(f'"{escape}"'))
    return character if character.isprintable() and character not in '"\\' else escape


def _compose(cluster: str) -> str:
    return min(cluster, unicodedata.normalize("NFC", cluster), key=len)


_JSON_START = regex.compile(rf"[\[{{]\r?\n[ \t]++(?:[\[{{]\s*+){{0,4}}{_STRING}\s*+:")
_SCALAR = rf"(?:{_STRING}|-?\d[\d.eE+-]*+|true|false|null)(?:[:,]|(?=\s*+[:,\]}}]))"
_JSON_STEP = regex.compile(rf"([ \t\r\n]*+)(?:([\[{{])|([\]}}])|[:,]|{_SCALAR})")


def _json_layout(text: str) -> Iterator[Fix]:
    """The white space between the tokens of each indented JSON value, alone or amid prose."""
    position = 0
    while opening := _JSON_START.search(text, position, concurrent=True):
        position, depth, gaps = opening.start(), 0, array("q")
        while step := _JSON_STEP.match(text, position):
            position, depth = step.end(), depth + bool(step[2]) - bool(step[3])
            if step[1]:
                gaps.extend(step.span(1))
            if not depth:
                yield from ((start, end, "") for start, end in zip(gaps[::2], gaps[1::2], strict=True))
                break


KINDS = (
    Kind("Zero-width characters", "removed", _replacing(_INVISIBLE, lambda _: ""), in_ascii=False),
    Kind(
        "Look-alike characters",
        "written in ASCII",
        _replacing(_LOOK_ALIKE, lambda found: unicodedata.normalize("NFKC", found).translate(_LATIN)),
        in_ascii=False,
    ),
    Kind(
        "Curly quotes",
        "made straight",
        _replacing(_CURLY, lambda quote: quote.translate(_STRAIGHT)),
        in_ascii=False,
    ),
    Kind(
        "Decomposed accents",
        "composed (NFC)",
        _replacing(r"[^\p{M}\u1160-\u11ff] [\p{M}\u1160-\u11ff]{1,30}", _compose),
        in_ascii=False,
    ),
    Kind("Runs of white space", "trimmed", _replacing(_SPARE_WHITE_SPACE, lambda _: "")),
    Kind("CRLF line ends", "changed to LF", _replacing(r"\r\n", lambda _: "\n")),
    Kind(r"\u escapes", "written as characters", _replacing(_ESCAPE, _unescape)),
    Kind("Indentation in JSON", "put on one line", _json_layout),
)
