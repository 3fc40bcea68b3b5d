"""A difference in words: "The omitted count is 2,000 too low", "A no-break space replaces a space"."""

import re
import unicodedata

from tally.audit.align import Run
from tally.audit.evidence import Kind
from tally.audit.normal import character_end, character_start
from tally.display import plural, printable, to_text

_LONGEST_LINE = 2000

# Each line's groups are its fields, and each field's name may quote the groups.
_WHO = ["The segment's index", "The priority of segment {0}", "The role of segment {0}"]
_ROW = r"(-?\d+) (pinned|newest|middle|oldest) (\S+) (\d+)"
_FIELDS = {
    Kind.REPORT: [
        (r"counter (\S+) exact=(\w+)", ["The counter", "The claim to be exact"]),
        (r"(window|reserve) (\d+)", ["", "The {0}"]),
        (r"input_limit (\d+)", ["The input limit"]),
        (r"(used|pinned) (\d+)", ["", "The {0} count"]),
        (r"overflow (\w+)", ["The overflow flag"]),
        (
            _ROW + r"->(\d+) (\w+)(?: omitted=(\d+))?",
            [
                *_WHO,
                "The original size of segment {0} ({2})",
                "The kept size of segment {0} ({2})",
                "The cut of segment {0} ({2})",
                "The omitted count",
            ],
        ),
        (
            _ROW + "(?: (.+))?",
            [*_WHO, "The size of segment {0} ({2})", "The reason for dropping segment {0} ({2})"],
        ),
        (
            r"(\S+) (\d+) (\d+) (\d+) (\d+) (\d+)",
            [
                "The pool's name",
                *(f"The {part} of pool {{0}}" for part in ("quota", "demand", "use", "borrowing", "lending")),
            ],
        ),
    ],
    Kind.DIGEST: [
        (r"report (\w+)", ["The report's hash"]),
        (r"plan (\w+)", ["The hash of the rows"]),
        (r"(-?\d+) (\w+) (\S+)", [_WHO[0], "The fate of segment {0}", "The hash of segment {0}"]),
    ],
    Kind.SUMS: [(r"(\w+)  (\S+)", ["The hash of {1}", "The file's name"])],
    Kind.SEAL: [(r"digest (\w+)", ["The digest's hash"])],
    Kind.SUMS_SEAL: [(r"digest (\w+)", ["The hash of SHA256SUMS"])],
}
_PLAIN_NAMES = {" ": "a space", "\n": "a line end", "\r": "a carriage return", "\t": "a tab"}


def explain_run(kind: Kind | None, expected: bytes, found: bytes, run: Run) -> str:
    old, new = whole_characters(expected, found, run)
    was, now = to_text(expected[old]), to_text(found[new])
    if was.isascii() and now.isascii() and (sentence := _explain_field(kind, expected, found, run)):
        return sentence
    if was and now:
        sentence = f"{_name(now)} replaces {_name(was)}"
    elif lines := _whole_lines(expected, old) or _whole_lines(found, new):
        count = lines.count(b"\n")
        subject = f"the line {_quote(to_text(lines[:-1]))} is" if count == 1 else f"{count:,} lines are"
        sentence = f"{subject} {'missing' if was else 'added'}"
    else:
        sentence = f"{_name(was)} is missing" if was else f"{_name(now)} is added"
    return sentence[0].upper() + sentence[1:]


def whole_characters(expected: bytes, found: bytes, run: Run) -> tuple[slice, slice]:
    """The run on each side, widened by the same shared bytes until it splits no character on either."""
    sides = ((expected, run.expected_start, run.expected_end), (found, run.start, run.end))
    before = max(start - character_start(data, start) for data, start, _ in sides)
    after = max(
        character_end(data, first) - end if (first := character_start(data, end)) < end else 0
        for data, _, end in sides
    )
    old, new = (slice(max(start - before, 0), end + after) for _, start, end in sides)
    return old, new


def _explain_field(kind: Kind | None, expected: bytes, found: bytes, run: Run) -> str | None:
    """Name the field, if the run lies within one and the line is still well formed."""
    old_line, old_start = _line_at(expected, run.expected_start)
    new_line, new_start = _line_at(found, run.start)
    for pattern, names in _FIELDS.get(kind, []) if kind else []:
        old, new = re.fullmatch(pattern.encode(), old_line), re.fullmatch(pattern.encode(), new_line)
        if not (old and new):
            continue
        for group, name in enumerate(names, 1):
            inside = old.start(group) <= old_start <= old.end(group) - (run.expected_end - run.expected_start)
            inside &= new.start(group) <= new_start <= new.end(group) - (run.end - run.start)
            if name and inside and old[group] != new[group]:
                field = name.format(*(printable(value) for value in old.groups(b"")))
                return f"{field} {_change(to_text(old[group]), to_text(new[group]))}"
    return None


def _change(was: str, now: str) -> str:
    if re.fullmatch(r"-?[0-9]{1,18} -?[0-9]{1,18}", f"{was} {now}") and (error := int(now) - int(was)):
        return f"is {abs(error):,} too {'high' if error > 0 else 'low'}"
    if max(len(was), len(now)) > 60:
        return "differs"
    return f"is {_quote(now)}, not {_quote(was)}"


def _line_at(data: bytes, offset: int) -> tuple[bytes, int]:
    """The line, and the offset within it. A line too long to be a row is not read to its ends."""
    before = data[max(offset - _LONGEST_LINE, 0) : offset].rpartition(b"\n")[2]
    return before + data[offset : offset + _LONGEST_LINE].partition(b"\n")[0], len(before)


def _whole_lines(data: bytes, part: slice) -> bytes:
    """The lines that `part` amounts to: taking `b\\na` out of `ab\\nac\\n` is taking out the line `ab`."""
    text = data[part]
    head = _line_at(data, part.start)[1]
    lines = data[part.start - head : part.stop - head]
    same = data[part.start - head : part.start] == data[part.stop - head : part.stop]
    return lines if same and len(text) > 1 and lines.endswith(b"\n") else b""


def _name(text: str) -> str:
    """Look-alikes and invisible characters are named, since quoting them would show nothing."""
    if len(text) != 1:
        return _quote(text) if len(text) <= 40 else f"a run of {plural(len(text), 'character')}"
    if text in _PLAIN_NAMES:
        return _PLAIN_NAMES[text]
    if 0xDC80 <= ord(text) <= 0xDCFF:
        return f"the byte {ord(text) & 0xFF:02X}"
    name = unicodedata.name(text, "").lower()
    if not name:
        return f"the character U+{ord(text):04X}"
    if text.isascii() or name.startswith("cjk"):
        return _quote(text)
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def _quote(text: str) -> str:
    return f'"{printable(text[:60])}{"…" if len(text) > 60 else ""}"'
