"""The text as bytes: its lines, the blocks in which it is laid out, and edits to it."""

from bisect import bisect_left
from typing import NamedTuple

from tally.display import to_text

BLOCK_BYTES = 2048
"""A longer line is laid out in blocks of about this size, so that no work depends on its length."""

_PAGE_BYTES = 65_536
_KEYSTROKE_BYTES = 32
_REACH_FOR_A_SPACE = 128


class Edit(NamedTuple):
    """At `start`, the bytes `removed` gave way to `inserted`."""

    start: int
    removed: bytes
    inserted: bytes

    @property
    def end(self) -> int:
        """Where the inserted bytes end."""
        return self.start + len(self.inserted)

    def apply(self, data: bytes) -> bytes:
        whole = memoryview(data)
        return b"".join((whole[: self.start], self.inserted, whole[self.start + len(self.removed) :]))

    def moved(self, offset: int) -> int:
        """Where an offset in the old text lies in the new one."""
        if offset <= self.start:
            return offset
        return max(self.start, offset - len(self.removed)) + len(self.inserted)

    def continues(self, previous: "Edit") -> bool:
        """Whether both belong to one run of typing or deleting, which one Undo should take back."""
        if max(map(len, (self.inserted, self.removed, previous.inserted))) > _KEYSTROKE_BYTES:
            return False
        if self.inserted:
            typed_on = bool(previous.inserted) and not self.removed and self.start == previous.end
            return typed_on and b"\n" not in self.inserted
        return not previous.inserted and previous.start in (self.start, self.start + len(self.removed))


def edit_between(old: bytes, new: bytes) -> Edit:
    """The one edit that turns `old` into `new`, leaving out the start and end that they share."""
    source, most = memoryview(new), min(len(old), len(new))
    head = bisect_left(range(1, most + 1), True, key=lambda size: not old.startswith(source[:size]))
    tail = bisect_left(range(1, most - head + 1), True, key=lambda size: not old.endswith(source[-size:]))
    return Edit(head, old[head : len(old) - tail], new[head : len(new) - tail])


class Block(NamedTuple):
    """A line with its line end, or part of a long one."""

    start: int
    end: int
    starts_line: bool


class TextBuffer:
    def __init__(self, data: bytes = b"") -> None:
        self.data = data
        self._line = (0, 0)
        self._line_ends_before_page = [0]
        self.line_count = self.line_number(len(data))

    def apply(self, edit: Edit) -> None:
        self.data = edit.apply(self.data)
        self.line_count += edit.inserted.count(b"\n") - edit.removed.count(b"\n")
        self._line = (0, 0)
        del self._line_ends_before_page[edit.start // _PAGE_BYTES + 1 :]

    def line_number(self, offset: int) -> int:
        page, before = offset // _PAGE_BYTES, self._line_ends_before_page
        for start in range((len(before) - 1) * _PAGE_BYTES, page * _PAGE_BYTES, _PAGE_BYTES):
            before.append(before[-1] + self.data.count(b"\n", start, start + _PAGE_BYTES))
        return before[page] + self.data.count(b"\n", page * _PAGE_BYTES, offset) + 1

    def column(self, offset: int) -> int:
        return len(to_text(self.data[self.line_at(offset)[0] : offset])) + 1

    def line_at(self, offset: int) -> tuple[int, int]:
        if not self._line[0] <= offset < self._line[1]:
            end = self.data.find(b"\n", offset) + 1 or len(self.data)
            self._line = (self.data.rfind(b"\n", 0, offset) + 1, end)
        return self._line

    def line_end(self) -> bytes:
        """The kind that the text uses, going by its first line."""
        first = self.data.find(b"\n")
        return b"\r\n" if first > 0 and self.data[first - 1 : first] == b"\r" else b"\n"

    def block_at(self, offset: int) -> Block:
        start, end = self.line_at(offset)
        last = max(0, end - start - 2 * _REACH_FOR_A_SPACE) // BLOCK_BYTES

        def boundary(number: int) -> int:
            return (
                end if number > last else self._break_near(start + number * BLOCK_BYTES) if number else start
            )

        number = min(last, (offset - start) // BLOCK_BYTES)
        number -= offset < boundary(number)
        return Block(boundary(number), boundary(number + 1), number == 0)

    def _break_near(self, offset: int) -> int:
        """At the next space if one is near, and never within a character."""
        space = self.data.find(b" ", offset, offset + _REACH_FOR_A_SPACE)
        starts = (at for at in range(offset, offset + 3) if not 0x80 <= self.data[at] <= 0xBF)
        return space if space >= 0 else next(starts, offset + 3)
