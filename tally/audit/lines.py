"""Reading the audit formats line by line. They are strict: there is one way to write each file."""

import re
from collections.abc import Iterable
from typing import Any

from tally.audit.errors import AuditError, Cause
from tally.audit.normal import normalise

HASH = "[0-9a-f]{64}"
NUMBER = "(?:0|[1-9][0-9]{0,17})"
NAME = r"[^\s\x00-\x1f\x7f-\x9f]+"


class Form:
    """The shape of a line: a pattern for the reader, and the same in words for whoever it refuses."""

    def __init__(self, words: str, pattern: str | None = None) -> None:
        self.words = words
        whole_line = re.compile(f"^{pattern or re.escape(words)}$", re.MULTILINE)
        self.match, self.find_all = whole_line.match, whole_line.findall


class Lines:
    """A cursor over a file's lines. Its errors never quote the file, which may be a key given in error."""

    def __init__(self, data: str | bytes, name: str, error: type[AuditError]) -> None:
        data = normalise(data)
        self.number = 0
        """The line last taken."""
        self._name = name
        self._error = error
        try:
            self._lines = data.decode().split("\n")[:-1]
        except UnicodeDecodeError as problem:
            line = data.count(b"\n", 0, problem.start) + 1
            raise error(f"{name}, line {line}: this is not UTF-8 text", line=line) from None

    def take(self, form: Form) -> tuple[str, ...]:
        self.number += 1
        if self.number > len(self._lines):
            raise self.refuse(f'the file ends where "{form.words}" should be')
        if found := form.match(self._lines[self.number - 1]):
            return found.groups()
        raise self.refuse(self._repeated_field() or f'expected "{form.words}"')

    def table(self, form: Form, until: str | None = None) -> list[tuple[int, Any]]:
        """The number and fields of each line up to the line `until`, or to the end."""
        lines = self._lines[self.number :]
        lines = lines[: lines.index(until)] if until in lines else lines
        # One call for all the rows is three times as quick as one each. A row that does not fit is left out.
        rows = form.find_all("\n".join(lines))
        if len(rows) < len(lines):
            for _ in lines:
                self.take(form)
        first, self.number = self.number + 1, self.number + len(lines)
        return list(enumerate(rows, first))

    def refuse_repeats(self, noun: str, rows: Iterable[tuple[int, object]]) -> None:
        """`rows` gives each line's number and the value that no other may have."""
        seen: dict[object, int] = {}
        for line, value in rows:
            if (first := seen.setdefault(value, line)) != line:
                raise self.refuse(f"this {noun} is listed a second time, after line {first}", line)

    def end(self) -> None:
        if self.number < len(self._lines):
            self.number += 1
            raise self.refuse(self._repeated_field() or "the file should have ended")

    def refuse(self, problem: str, line: int | None = None) -> AuditError:
        line = line or self.number
        return self._error(f"{self._name}, line {line}: {problem}", Cause.UNREADABLE, line)

    def _repeated_field(self) -> str | None:
        *earlier, field = (line.partition(" ")[0] for line in self._lines[: self.number])
        if field in earlier and re.fullmatch("[a-z_]{1,20}", field):
            return f'"{field}" appears a second time, after line {earlier.index(field) + 1}'
        return None
