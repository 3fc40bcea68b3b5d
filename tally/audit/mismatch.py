"""A place where a file is not as it should be."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tally.audit.align import Run, differing_runs
from tally.audit.evidence import File, Kind
from tally.audit.normal import Places
from tally.audit.wording import explain_run, whole_characters
from tally.display import printable, to_text

_CONTEXT_CHARACTERS = 14
_SHOWN_CHARACTERS = 64


@dataclass(frozen=True)
class Comparison:
    expected: bytes = field(repr=False)
    found: bytes = field(repr=False)
    """As stored."""
    origin: str
    """Where the expected bytes come from."""
    found_text: bytes = field(repr=False)
    """`found` as it was compared: in normal form, unless it is a prompt's text."""


@dataclass(frozen=True)
class Excerpt:
    """One side of a mismatch: a range of the comparison's bytes, and a printable view of it in its line."""

    start: int
    end: int
    line: int
    data: bytes
    before: str
    text: str
    after: str
    span: tuple[int, int]
    """The same range in the comparison's `expected` or `found_text`."""

    @property
    def hex(self) -> str:
        """`C2 A0`. A long run is cut short."""
        return self.data[:16].hex(" ").upper() + ("…" if self.data[16:] else "")


@dataclass(frozen=True)
class Mismatch:
    file: str
    message: str
    offset: int | None = None
    """The first differing byte, from 0, in the file as stored. None where the files cannot tell."""
    line: int | None = None
    column: int | None = None
    expected: Excerpt | None = None
    found: Excerpt | None = None
    comparison: Comparison | None = field(default=None, repr=False)

    @property
    def place(self) -> str:
        parts = (("line", self.line), ("column", self.column), ("byte", self.offset))
        return ", ".join([self.file, *(f"{unit} {number}" for unit, number in parts if number is not None)])


def compare_file(file: File, expected: bytes, origin: str) -> Iterator[Mismatch]:
    """Every run in which a file's normal form differs from `expected`, placed in the file as stored."""
    comparison, places = Comparison(expected, file.stored, origin, file.data), Places(expected)
    for run in differing_runs(expected, file.data):
        stored = slice(file.form.offset(run.start), file.form.offset(run.end))
        yield _mismatch(file.name, file.kind, comparison, run, stored, places, file.places)


def compare_text(name: str, expected: bytes, found: bytes, origin: str) -> Iterator[Mismatch]:
    """The same for a prompt's text, in which every byte counts, line ends included."""
    comparison, places = Comparison(expected, found, origin, found), (Places(expected), Places(found))
    for run in differing_runs(expected, found):
        yield _mismatch(name, None, comparison, run, slice(run.start, run.end), *places)


def _mismatch(
    name: str,
    kind: Kind | None,
    comparison: Comparison,
    run: Run,
    stored: slice,
    expected_places: Places,
    places: Places,
) -> Mismatch:
    expected, found, line = comparison.expected, comparison.found_text, places.line(run.start)
    old, new = whole_characters(expected, found, run)
    start, end = run.expected_start, run.expected_end
    return Mismatch(
        name,
        explain_run(kind, expected, found, run),
        stored.start,
        line,
        places.column(run.start),
        Excerpt(start, end, expected_places.line(start), expected[start:end], *_view(expected, old), run[:2]),
        Excerpt(stored.start, stored.stop, line, comparison.found[stored], *_view(found, new), run[2:]),
        comparison,
    )


def _view(data: bytes, part: slice) -> tuple[str, str, str]:
    reach = 4 * (_CONTEXT_CHARACTERS + 1)
    before = to_text(data[max(part.start - reach, 0) : part.start]).rpartition("\n")[2]
    after = to_text(data[part.stop : part.stop + reach]).partition("\n")[0]
    if len(before) > _CONTEXT_CHARACTERS:
        before = "…" + before[-_CONTEXT_CHARACTERS:]
    text = to_text(data[part][: 4 * (_SHOWN_CHARACTERS + 1)])
    return printable(before), _shorten(text, _SHOWN_CHARACTERS), _shorten(after, _CONTEXT_CHARACTERS)


def _shorten(text: str, length: int) -> str:
    return printable(text if len(text) <= length else text[:length] + "…")
