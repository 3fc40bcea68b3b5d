"""Reading the audit formats line by line. They are strict: there is one way to write each file."""

import re
from collections.abc import Iterator

from tally.audit.errors import AuditError, Cause
from tally.audit.normal import normalise

HASH = "[0-9a-f]{64}"
NUMBER = "(?:0|[1-9][0-9]{0,17})"
NAME = r"[^\s\x00-\x1f\x7f-\x9f]+"


class Form:
    """The shape of a line: a pattern for the reader, and the same in words for whoever it refuses."""

    def __init__(self, words: str, pattern: str | None = None) -> None:
        self.words = words
        self.match = re.compile(pattern or re.escape(words)).fullmatch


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

    def rows(self, form: Form, until: str | None = None) -> Iterator[tuple[str, ...]]:
        """The lines up to the line `until`, or to the end."""
        while self.number < len(self._lines) and self._lines[self.number] != until:
            yield self.take(form)

    def end(self) -> None:
        if self.number < len(self._lines):
            self.number += 1
            raise self.refuse(self._repeated_field() or "the file should have ended")

    def refuse(self, problem: str) -> AuditError:
        message = f"{self._name}, line {self.number}: {problem}"
        return self._error(message, Cause.UNREADABLE, self.number)

    def _repeated_field(self) -> str | None:
        *earlier, field = (line.partition(" ")[0] for line in self._lines[: self.number])
        if field in earlier and re.fullmatch("[a-z_]{1,20}", field):
            return f'"{field}" appears a second time, after line {earlier.index(field) + 1}'
        return None
