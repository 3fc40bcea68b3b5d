"""Selecting with the mouse: click, drag, double-click for a word and triple-click for a line."""

from PySide6.QtCore import QElapsedTimer, QObject, QPoint, QTimer
from PySide6.QtGui import QGuiApplication

from tally_gui.text.editor import TextEditor
from tally_gui.text.moves import word_around

_SCROLL_INTERVAL_MS = 40


class Pointer(QObject):
    def __init__(self, editor: TextEditor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._point = QPoint()
        self._held: tuple[int, int] | None = None
        """What the press selected, which stays selected while the button is down."""
        self._since_double_click = QElapsedTimer()
        self._scrolling = QTimer(self, interval=_SCROLL_INTERVAL_MS)
        self._scrolling.timeout.connect(self._scroll_on)

    def press(self, point: QPoint, extend: bool) -> None:
        editor, hints = self._editor, QGuiApplication.styleHints()
        editor.finish_composing()
        clock, nearby = (
            self._since_double_click,
            (point - self._point).manhattanLength() < hints.startDragDistance(),
        )
        if nearby and clock.isValid() and not clock.hasExpired(hints.mouseDoubleClickInterval()):
            self._hold(editor.buffer.line_at(editor.anchor))
        else:
            self.place_caret(point, extend)
            self._held = (editor.anchor, editor.anchor)
        clock.invalidate()

    def double_click(self, point: QPoint) -> None:
        editor = self._editor
        self._point = point
        self._since_double_click.start()
        row = editor.placed_at(point.y()).row
        self._hold(word_around(editor.rows, editor.offset_near(row, point.x() - editor.face.advance / 2)))

    def drag(self, point: QPoint) -> None:
        if self._held is None:
            return
        editor, (start, end) = self._editor, self._held
        self._point = point
        row = editor.placed_at(point.y()).row
        offset = editor.offset_near(row, point.x())
        editor.anchor = end if offset < start else start
        editor.move_caret(offset if offset < start else max(offset, end), extend=True, row=row, reveal=False)
        if 0 <= point.y() < editor.viewport().height():
            self._scrolling.stop()
        elif not self._scrolling.isActive():
            self._scrolling.start()

    def release(self) -> None:
        self._held = None
        self._scrolling.stop()

    def place_caret(self, point: QPoint, extend: bool = False) -> None:
        row = self._editor.placed_at(point.y()).row
        self._editor.move_caret(self._editor.offset_near(row, point.x()), extend=extend, row=row)

    def _hold(self, selection: tuple[int, int]) -> None:
        self._held = selection
        self._editor.anchor = selection[0]
        self._editor.move_caret(selection[1], extend=True, reveal=False)

    def _scroll_on(self) -> None:
        y, height = self._point.y(), self._editor.viewport().height()
        self._editor.scroll_by(y // 12 if y < 0 else (y - height) // 12 + 1)
        self.drag(self._point)
