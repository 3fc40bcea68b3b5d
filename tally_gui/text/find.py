"""The find bar."""

from bisect import bisect_left, bisect_right

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from tally.display import to_text
from tally.vocab.inspecting.matches import MOST_MATCHES, find_all
from tally_gui.jobs import Job
from tally_gui.text.view import TokenView
from tally_gui.widgets.buttons import IconButton
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import Panel, row

_LONGEST_QUERY = 500


class FindBar(Panel):
    def __init__(self, view: TokenView) -> None:
        super().__init__()
        self._view, self._job = view, Job(self)
        self._matches: list[tuple[int, int]] = []
        self.query = QLineEdit(placeholderText="Find", maxLength=_LONGEST_QUERY)
        self.query.setAccessibleName("Find")
        self.tally = Label(tone="muted", size=12)
        self.tally.setMinimumWidth(76)
        self.tally.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = (
            IconButton("chevron-up", "Previous match", lambda: self.step(forwards=False)),
            IconButton("chevron-down", "Next match", self.step),
            IconButton("close", "Close find", self.close_bar),
        )
        self.setLayout(row((self.query, 1), self.tally, *buttons, spacing=2, margins=(20, 6, 12, 6)))
        self.query.textChanged.connect(lambda: self._search(jump=True))
        view.text_changed.connect(self._search)
        self.hide()

    def open_bar(self) -> None:
        start, end = self._view.selection
        selected = to_text(self._view.buffer.data[start:end]) if end - start <= _LONGEST_QUERY else ""
        self.show()
        if selected and selected.isprintable():
            self.query.setText(selected)
        self._search(jump=True)
        self.query.selectAll()
        self.query.setFocus()

    def close_bar(self) -> None:
        self.hide()
        self._view.set_matches(None)
        self._view.setFocus()

    def step(self, *, forwards: bool = True) -> None:
        if self.isHidden():
            self.open_bar()
        elif self._matches:
            start, end = self._view.selection
            self._go_to(
                bisect_left(self._matches, (end,)) if forwards else bisect_left(self._matches, (start,)) - 1
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close_bar()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(forwards=not event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        else:
            event.ignore()

    def _search(self, *, jump: bool = False) -> None:
        if self.isHidden():
            return
        data, query = self._view.buffer.data, self.query.text()
        self._matches = []
        self._view.set_matches(self._within)
        self._job.start_task(
            lambda task: find_all(data, query, task.progress) if query else [],
            lambda matches: self._show(matches, jump),
        )

    def _show(self, matches: list[tuple[int, int]], jump: bool) -> None:
        self._matches = matches
        self._view.set_matches(self._within)
        self.tally.setText((f"{self._total()} found" if matches else "No match") if self.query.text() else "")
        if matches and jump:
            self._go_to(bisect_left(matches, (self._view.selection[0],)))

    def _go_to(self, match: int) -> None:
        match %= len(self._matches)
        self._view.select(*self._matches[match])
        self.tally.setText(f"{match + 1:,} of {self._total()}")

    def _total(self) -> str:
        return f"{len(self._matches):,}{'+' * (len(self._matches) > MOST_MATCHES)}"

    def _within(self, start: int, end: int) -> list[tuple[int, int]]:
        first = bisect_right(self._matches, start, key=lambda match: match[1])
        return self._matches[first : bisect_left(self._matches, (end,))]
