"""The caret, the selection and edits, with the clipboard and input methods."""

from PySide6.QtCore import QMimeData, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QGuiApplication, QInputMethodEvent

from tally import limits
from tally.display import to_bytes, to_text
from tally.errors import LimitError
from tally_gui.dialogs import reporting
from tally_gui.jobs import Job
from tally_gui.text.buffer import Edit, TextBuffer, edit_between
from tally_gui.text.canvas import TextCanvas
from tally_gui.text.rows import Row
from tally_gui.text.shape import utf16_length

EXACT_BYTES = "application/x-tally-bytes"
"""Beside plain text on the clipboard, which cannot hold invalid bytes and may have its line ends changed."""


class TextEditor(TextCanvas):
    """Keeps no history. Its owner hears of each edit, and undoes one with `update_data`."""

    edited = Signal(object)
    text_changed = Signal()
    """For any reason, not only an edit."""
    selection_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.caret = 0
        self.anchor = 0
        self.read_only = False
        self.composing = Edit(0, b"", b"")
        """What an input method has yet to commit. It is in the buffer to be seen, but not in `data`."""
        self.caret_lit = True
        self._at_row_end = False
        self._sharers = [self]
        self._copying = Job(self)
        self._blink = QTimer(self)
        self._blink.timeout.connect(self._toggle_caret)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)

    # The text

    @property
    def data(self) -> bytes:
        start, _, composed = self.composing
        return Edit(start, composed, b"").apply(self.buffer.data) if composed else self.buffer.data

    @property
    def is_editable(self) -> bool:
        return not self.read_only and not self.shows_ids

    def set_data(self, data: bytes) -> None:
        """Show another text, from its start."""
        for editor in self._sharers:
            editor._abandon_composing()
        buffer = TextBuffer(data)
        for editor in self._sharers:
            editor._read(buffer)
        for editor in self._sharers:
            editor.move_caret(0)
            editor.text_changed.emit()

    def share_text_of(self, other: "TextEditor") -> None:
        """From now on both show one text, which either may edit."""
        self._sharers = other._sharers
        self._sharers.append(self)
        self._read(other.buffer)

    def _read(self, buffer: TextBuffer) -> None:
        self.buffer, self.cut = buffer, None
        self.caret = self.anchor = self._top = 0
        self.source.read(buffer)
        self.refresh()

    def update_data(self, data: bytes) -> None:
        """Show a changed form of this text, with the caret at the change."""
        if data != self.data:
            self._abandon_composing()
            self.make(edit_between(self.data, data))

    def make(self, edit: Edit) -> None:
        """An edit that is not the user's typing, such as an undo. `edited` is not sent."""
        self._abandon_composing()
        self._apply(edit)
        self.move_caret(self.snapped(edit.end, forwards=True))

    def insert(self, inserted: bytes) -> None:
        """Replace the selection, as typing does."""
        self.replace(*self.selection, inserted)

    def replace(self, start: int, end: int, inserted: bytes) -> None:
        edit = Edit(start, self.buffer.data[start:end], inserted)
        if not self.is_editable or not (edit.removed or inserted):
            return
        self.make(edit)
        self.edited.emit(edit)

    def _apply(self, edit: Edit) -> None:
        self.cut = self.cut and self.cut.after(edit, len(self.buffer.data))
        self.buffer.apply(edit)
        for editor in self._sharers:
            editor._follow(edit)
        for editor in self._sharers:
            editor.text_changed.emit()

    def _follow(self, edit: Edit) -> None:
        self.source.follow(edit)
        self.caret, self.anchor, self._top = map(edit.moved, (self.caret, self.anchor, self._top))
        self.refresh()

    # The caret

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    def select(self, start: int, end: int | None = None) -> None:
        """Select whole cells, and bring them to the middle unless they are on screen."""
        self.finish_composing()
        if not self.top <= start < self.placed()[-1].row.start:
            self.centre_on(min(start, len(self.buffer.data)))
        self.anchor = self.snapped(start, forwards=False)
        caret = self.anchor if end is None else self.snapped(end, forwards=True)
        self.move_caret(caret, extend=True, reveal=False)

    def select_all(self) -> None:
        self.finish_composing()
        self.anchor = 0
        self.move_caret(len(self.buffer.data), extend=True, reveal=False)

    def move_caret(
        self, offset: int, *, extend: bool = False, row: Row | None = None, reveal: bool = True
    ) -> None:
        """Where a line wraps, one offset ends a row and starts the next. `row` says which is meant."""
        self.caret, self.anchor = offset, self.anchor if extend else offset
        self._at_row_end = row is not None and row.start < offset == row.end
        if reveal:
            self.reveal(offset - self._at_row_end)
        self._light_caret()
        if self.hasFocus():
            QGuiApplication.inputMethod().update(Qt.InputMethodQuery.ImQueryInput)
        self.selection_changed.emit(self.selection)

    def caret_row(self) -> Row:
        return self.rows.at(self.caret - self._at_row_end)

    def caret_x(self) -> float:
        row = self.caret_row()
        return self.text_left + self.shape(row).x_of(row.cell_from(self.caret))

    def caret_rect(self) -> QRect:
        """Empty if the caret is off screen."""
        start = self.caret_row().start
        tops = (placed.top + self.face.box_top for placed in self.placed() if placed.row.start == start)
        return next((QRect(round(self.caret_x()) - 1, top, 2, self.face.box_height) for top in tops), QRect())

    def snapped(self, offset: int, *, forwards: bool) -> int:
        offset = max(0, min(offset, len(self.buffer.data)))
        if self.shows_ids:
            return offset
        row = self.rows.at(offset)
        return row.offset_of(row.cell_from(offset) if forwards else row.cell_at(offset))

    def _light_caret(self) -> None:
        self.caret_lit = True
        interval = QGuiApplication.styleHints().cursorFlashTime() // 2
        if self.hasFocus() and interval > 0:
            self._blink.start(interval)
        self.viewport().update()

    def _toggle_caret(self) -> None:
        self.caret_lit = not self.caret_lit
        self.viewport().update(self.caret_rect())

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._light_caret()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.finish_composing()
        self._blink.stop()
        self.viewport().update()

    # The clipboard

    def copy(self) -> None:
        """In IDs mode, the ids."""
        start, end = self.selection
        if start == end:
            return
        clipboard = QGuiApplication.clipboard()
        if self.shows_ids:
            self._copying.start(lambda: str(self.source.ids(start, end)), clipboard.setText)
        else:
            contents, selected = QMimeData(), self.buffer.data[start:end]
            contents.setText(selected.decode("utf-8", "backslashreplace"))
            contents.setData(EXACT_BYTES, selected)
            clipboard.setMimeData(contents)

    def cut_selection(self) -> None:
        self.copy()
        self.insert(b"")

    def paste(self) -> None:
        if contents := QGuiApplication.clipboard().mimeData():
            self.insert_contents(contents)

    def insert_contents(self, contents: QMimeData) -> None:
        with reporting(self, "Could not paste"):
            exact = contents.hasFormat(EXACT_BYTES)
            pasted = bytes(contents.data(EXACT_BYTES).data()) if exact else to_bytes(contents.text())
            if len(self.buffer.data) + len(pasted) > limits.FILE_BYTES:
                raise LimitError(f"the text would be over {limits.FILE_BYTES:,} bytes. Paste less of it.")
            if pasted:
                self.insert(pasted)

    # Input methods

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if not self.is_editable:
            return
        self._drop_composed()
        committed, composed = to_bytes(event.commitString()), to_bytes(event.preeditString())
        if event.replacementLength():
            start = self._offset_at_units(event.replacementStart())
            self.replace(
                start, self._offset_at_units(event.replacementStart() + event.replacementLength()), committed
            )
        elif committed or composed:
            self.insert(committed)
        if composed:
            self.composing = Edit(self.caret, b"", composed)
            self._apply(self.composing)
            self.move_caret(self.composing.end)
            for attribute in event.attributes():
                if attribute.type == QInputMethodEvent.AttributeType.Cursor:
                    self.move_caret(
                        self._offset_at_units(attribute.start - utf16_length(event.preeditString()))
                    )

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> object:
        queries = Qt.InputMethodQuery
        if query == queries.ImEnabled:
            return self.is_editable
        if query == queries.ImCursorRectangle:
            return self.caret_rect()
        if query == queries.ImSurroundingText:
            return "".join(self._around_caret())
        if query in (queries.ImCursorPosition, queries.ImAnchorPosition):
            return utf16_length(self._around_caret()[0])
        return super().inputMethodQuery(query)

    def finish_composing(self) -> None:
        if self.composing.inserted:
            QGuiApplication.inputMethod().commit()
            self._drop_composed()

    def _abandon_composing(self) -> None:
        if self.composing.inserted:
            self._drop_composed()
            QGuiApplication.inputMethod().reset()

    def _drop_composed(self) -> None:
        start, _, composed = self.composing
        if composed:
            self.composing = Edit(0, b"", b"")
            self._apply(Edit(start, composed, b""))
            self.move_caret(start)

    def _around_caret(self) -> tuple[str, str]:
        """The committed text of the caret's block, before the caret and after it."""
        start, end = (
            (self.composing.start, self.composing.end) if self.composing.inserted else (self.caret,) * 2
        )
        block, data = self.buffer.block_at(start), self.buffer.data
        return to_text(data[block.start : start]), to_text(data[end : block.end])

    def _offset_at_units(self, units: int) -> int:
        """So many UTF-16 units from the caret."""
        block, data = self.buffer.block_at(self.caret), self.buffer.data
        side = (
            to_text(data[block.start : self.caret])[::-1]
            if units < 0
            else to_text(data[self.caret : block.end])
        )
        offset, remaining = self.caret, abs(units)
        for character in side:
            if remaining <= 0:
                break
            remaining -= utf16_length(character)
            offset += len(to_bytes(character)) * (-1 if units < 0 else 1)
        return offset
