"""Reading a report, `tally-plan v2` or `v3`, and checking that its numbers add up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tally.audit.errors import DigestError
from tally.audit.lines import NAME, NUMBER, Form, Lines

OVERFLOW_INDEX = -1
"""The row that tells of an overflow is listed as dropped, but is no segment."""

_HEADER = Form("tally-plan v3", "tally-plan v([23])")
_COUNTER = Form("counter NAME exact=true|false", f"counter ({NAME}) exact=(true|false)")
_FIELDS = ("window", "reserve", "input_limit", "used", "pinned")
_NUMBERS = [Form(f"{field} NUMBER", f"{field} ({NUMBER})") for field in _FIELDS]
_OVERFLOW = Form("overflow true|false", "overflow (true|false)")
_FIELD_LINES = {field: line for line, field in enumerate((*_FIELDS, "overflow"), 3)}

_POOL = Form("NAME QUOTA DEMAND USED BORROWED LENT", f"({NAME})" + f" ({NUMBER})" * 5)
_WHO = f"(pinned|newest|middle|oldest) ({NAME})"
_KEPT = Form("INDEX PRIORITY ROLE TOKENS", f"({NUMBER}) {_WHO} ({NUMBER})")
_CUT_WORDS = "INDEX PRIORITY ROLE ORIGINAL->TOKENS prefix|suffix|compress"
_CUT = f"({NUMBER}) {_WHO} ({NUMBER})->({NUMBER}) (?:prefix|suffix|compress)"
_TRUNCATED = {2: Form(_CUT_WORDS, _CUT), 3: Form(f"{_CUT_WORDS} omitted=NUMBER", f"{_CUT} omitted={NUMBER}")}
_DROPPED = Form("INDEX PRIORITY ROLE TOKENS REASON", f"(-1|{NUMBER}) {_WHO} ({NUMBER}) .+")
_SECTIONS = {name: Form(f"[{name}]") for name in ("pools", "kept", "truncated", "dropped")}


class PoolRow(NamedTuple):
    line: int
    name: str
    quota: int
    demand: int
    used: int
    borrowed: int
    lent: int


class Row(NamedTuple):
    line: int
    segment: int
    fate: str
    priority: str
    role: str
    original: int
    tokens: int
    """After any cut."""


@dataclass(frozen=True)
class Report:
    """What a report claims. Reading one proves nothing about it."""

    version: int
    counter: str
    exact: bool
    window: int
    reserve: int
    input_limit: int
    used: int
    pinned: int
    overflow: bool
    pools: tuple[PoolRow, ...]
    rows: dict[int, Row]
    """By segment index."""

    def contradictions(self) -> Iterator[tuple[int, str]]:
        """The line and the words for each number that the other numbers rule out."""
        sent = [row for row in self.rows.values() if row.fate != "dropped"]
        for field, source, right in (
            ("input_limit", "window - reserve is", self.window - self.reserve),
            ("used", "the rows add up to", sum(row.tokens for row in sent)),
            ("pinned", "the pinned rows add up to", sum(r.tokens for r in sent if r.priority == "pinned")),
        ):
            if (claimed := getattr(self, field)) != right:
                yield _FIELD_LINES[field], f"{field} is {claimed:,}, but {source} {right:,}"

        excess = self.used - self.input_limit
        last = self.rows.get(OVERFLOW_INDEX)
        usage = f"{self.used:,} of {self.input_limit:,} tokens are used"
        if self.overflow != (excess > 0):
            yield _FIELD_LINES["overflow"], f"overflow is {str(self.overflow).lower()}, but {usage}"
        elif self.overflow and not last:
            yield _FIELD_LINES["overflow"], "overflow is true, but no row says by how much"
        elif last and not (self.overflow and last.original == excess):
            yield last.line, f"the overflow is given as {last.original:,}, but {usage}"

        borrowed, lent = sum(pool.borrowed for pool in self.pools), sum(pool.lent for pool in self.pools)
        if borrowed != lent:
            yield self.pools[0].line, f"the pools borrowed {borrowed:,} tokens, but lent {lent:,}"


def parse_report(data: str | bytes, name: str = "the report") -> Report:
    lines = Lines(data, name, DigestError)
    version = int(lines.take(_HEADER)[0])
    counter, exact = lines.take(_COUNTER)
    window, reserve, limit, used, pinned = (int(lines.take(form)[0]) for form in _NUMBERS)
    overflow = lines.take(_OVERFLOW) == ("true",)

    pools = []
    if version > 2:
        lines.take(_SECTIONS["pools"])
        pools = [
            PoolRow(line, pool, *map(int, sizes)) for line, (pool, *sizes) in lines.table(_POOL, "[kept]")
        ]
        lines.refuse_repeats("pool", (pool[:2] for pool in pools))

    rows = []
    for fate, form, until in (
        ("kept", _KEPT, "[truncated]"),
        ("truncated", _TRUNCATED[version], "[dropped]"),
        ("dropped", _DROPPED, None),
    ):
        lines.take(_SECTIONS[fate])
        rows += [
            Row._make((line, int(row[0]), fate, row[1], row[2], int(row[3]), int(row[-1])))
            for line, row in lines.table(form, until)
        ]
    by_index = {row.segment: row for row in rows}
    if len(by_index) < len(rows):
        lines.refuse_repeats("segment", (row[:2] for row in rows))
    return Report(
        version, counter, exact == "true", window, reserve, limit, used, pinned, overflow, (*pools,), by_index
    )


def in_version_of(found: bytes, report: bytes) -> bytes:
    """A `v3` report as `v2` would have put it, if that is the version of the report `found`."""
    if not found.startswith(b"tally-plan v2\n") or b"\n[pools]\n" in found:
        return report
    head, _, rest = report.partition(b"\n[pools]")
    rows = re.sub(rb"(?m)(->\d+ \w+) omitted=\d+$", rb"\1", rest[rest.index(b"\n[kept]\n") :])
    return head.replace(b"v3", b"v2", 1) + rows


def counter_named_in(report: bytes) -> str:
    """Read from a report that may be too damaged to parse."""
    found = re.search(rb"\ncounter ([!-~]+)", report)
    return found[1].decode() if found else ""
