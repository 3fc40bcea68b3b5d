"""A file as lines of text and as rows of hex. Only what is in view is read, so its size does not matter."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter, sub

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from tally.audit.normal import Places, character_end, character_start
from tally.display import printable
from tally_gui import theme
from tally_gui.verify.looks import GAP_WIDTH, paint_mark, paint_runs
from tally_gui.verify.tables import RIGHT

Span = tuple[int, int]

_PLAIN = bytes(range(0x20, 0x7F)) + b"\n"


class ByteView(QAbstractScrollArea):
    """Rows of bytes, of which some are marked and one may be current. It scrolls by rows."""

    row_height = 22
    top, bottom = 5, 12
    """Margins. The lower one is where a scroll bar goes, so that two sides show the same rows."""

    def __init__(self, name: str, found: bool) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumHeight(self.top + 3 * self.row_height + self.bottom)
        self.viewport().setAutoFillBackground(False)
        self.found = found
        self.data = b""
        self.marks: Sequence[Span] = ()
        self.current: int | None = None
        """The offset of the byte that is pointed at."""

    def show_bytes(self, data: bytes, marks: Sequence[Span], current: int | None) -> None:
        self.data, self.marks, self.current = data, marks, current
        self._lay_out()
        self._reveal()
        self.viewport().update()

    def row_of(self, offset: int) -> int:
        raise NotImplementedError

    def visible_rows(self) -> range:
        first = self.verticalScrollBar().value()
        return range(first, min(first + self._rows_that_fit(), self._row_count()))

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        if self.current is not None:
            self._reveal()

    def _paint_row(self, painter: QPainter, row: int, area: QRect) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for place, row in enumerate(self.visible_rows()):
                top = self.top + place * self.row_height
                self._paint_row(painter, row, QRect(0, top, self.viewport().width(), self.row_height))

    def _row_count(self) -> int:
        # A mark after the last byte needs a row to stand in.
        return self.row_of(max(len(self.data) - 1, self.marks[-1][0] if self.marks else 0, 0)) + 1

    def _rows_that_fit(self) -> int:
        return max(1, (self.height() - self.top - self.bottom) // self.row_height)

    def _lay_out(self) -> None:
        self.verticalScrollBar().setRange(0, max(0, self._row_count() - self._rows_that_fit()))
        self.verticalScrollBar().setPageStep(self._rows_that_fit())

    def _reveal(self) -> None:
        self.verticalScrollBar().setValue(self.row_of(self.current or 0) - (self._rows_that_fit() - 1) // 2)

    def _marks_in(self, start: int, end: int) -> Iterator[Span]:
        """The parts of marks that lie in a range. An empty mark is a place between two bytes."""
        for index in range(bisect_left(self.marks, start, key=itemgetter(1)), len(self.marks)):
            first, last = self.marks[index]
            if first >= end:
                return
            if last > start or first == last:
                yield max(first, start), min(last, end)


class TextView(ByteView):
    def __init__(self, name: str, found: bool) -> None:
        super().__init__(name, found)
        self._places, self._longest, self._is_plain = Places(b""), 0, True
        self._advance = self._width(b"0")

    def show_bytes(self, data: bytes, marks: Sequence[Span], current: int | None) -> None:
        if data is not self.data:
            self._places = Places(data)
            starts = self._places.starts
            self._longest = max(map(sub, [*starts[1:], len(data)], starts))
            self._is_plain = not data.translate(None, _PLAIN)
        super().show_bytes(data, marks, current)

    def row_of(self, offset: int) -> int:
        return self._places.line(offset) - 1

    def runs(self, row: int) -> Iterator[tuple[str, bool]]:
        """The part of a line that is in view, as (text, whether it is marked)."""
        data, starts = self.data, self._places.starts
        line_end = starts[row + 1] - 1 if row + 1 < len(starts) else len(data)
        position = character_start(data, starts[row] + self.horizontalScrollBar().value())
        end = min(line_end, position + 4 * self._columns())
        # The line's LF shows only where it is marked.
        for first, last in self._marks_in(position, end + 1) if position <= end else ():
            begin = max(position, character_start(data, first))
            last = character_end(data, character_start(data, last - 1)) if last > first else begin
            yield printable(data[position:begin]), False
            yield printable(data[begin:last]), True
            position = max(position, last)
        yield printable(data[position:end]), False

    def _gutter(self) -> int:
        return 46 + round(self._advance * max(3, len(str(len(self._places.starts)))))

    def _columns(self) -> int:
        return max(1, int((self.viewport().width() - self._gutter()) / self._advance))

    def _lay_out(self) -> None:
        super()._lay_out()
        # In bytes, so that a line of megabytes costs no more than a short one. `\xff` is four wide.
        surely_fit = self._columns() // (1 if self._is_plain else 4)
        self.horizontalScrollBar().setRange(0, max(0, self._longest - surely_fit))
        self.horizontalScrollBar().setPageStep(self._columns())

    def _reveal(self) -> None:
        super()._reveal()
        offset, room = self.current or 0, max(1, self._columns() - 8)
        column = offset - self._places.starts[self.row_of(offset)]
        lead = column if column < room else room // 2
        while self._width(self.data[offset - lead : offset]) > room * self._advance:
            lead //= 2
        self.horizontalScrollBar().setValue(column - lead)

    def _width(self, data: bytes) -> float:
        return QFontMetricsF(theme.mono()).horizontalAdvance(printable(data))

    def _paint_row(self, painter: QPainter, row: int, area: QRect) -> None:
        colours, gutter, starts = theme.colours(), self._gutter(), self._places.starts
        end = starts[row + 1] if row + 1 < len(starts) else len(self.data) + 1
        differs = any(self._marks_in(starts[row], end))
        if self.current is not None and row == self.row_of(self.current):
            painter.fillRect(area, colours.selection)
        painter.setFont(theme.mono(11, 700 if differs else 400))
        painter.setPen(colours.text if differs else colours.muted)
        painter.drawText(QRect(0, area.top(), gutter - 28, area.height()), RIGHT, str(row + 1))
        if differs:
            painter.setPen(colours.fail if self.found else colours.accent)
            painter.drawText(QRect(0, area.top(), gutter - 11, area.height()), RIGHT, "≠")
        colour = colours.muted if self.marks and not differs else colours.text
        paint_runs(painter, QPointF(gutter, area.center().y() + 1), self.runs(row), self.found, colour)


class HexView(ByteView):
    row_height = 20
    top, bottom = 26, 0

    _CELL, _HALF_GAP, _GAP = 20, 5, 14

    def __init__(self, name: str, found: bool) -> None:
        super().__init__(name, found)
        self._advance = QFontMetricsF(theme.mono(12)).horizontalAdvance("0")

    def row_of(self, offset: int) -> int:
        return offset // self._columns()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setFont(theme.mono(10))
            painter.setPen(theme.colours().muted)
            for column in range(self._columns()):
                painter.drawText(self._cell(column, 6), Qt.AlignmentFlag.AlignCenter, str(column))
        super().paintEvent(event)

    def _gutter(self) -> int:
        return 24 + round(self._advance * max(4, len(str(len(self.data)))))

    def _columns(self) -> int:
        # By the whole width, so that a scroll bar's coming and going changes nothing.
        needed = self._cell(16, 0).left() + self._GAP + 16 * self._advance
        return 16 if self.width() >= needed else 8

    def _cell(self, column: int, top: int) -> QRectF:
        left = self._gutter() + column * self._CELL + column // 8 * self._HALF_GAP
        return QRectF(left, top + 1, self._CELL - 1, self.row_height - 2)

    def _paint_row(self, painter: QPainter, row: int, area: QRect) -> None:
        colours, columns = theme.colours(), self._columns()
        start = row * columns
        data, marked = self.data[start : start + columns], [False] * columns
        painter.setFont(theme.mono(11))
        painter.setPen(colours.muted)
        painter.drawText(QRect(0, area.top(), self._gutter() - 10, area.height()), RIGHT, str(start))
        for first, last in self._marks_in(start, start + columns):
            marked[first - start : last - start] = [True] * (last - first)
            if first == last:
                cell = self._cell(first - start, area.top())
                paint_mark(painter, QRectF(cell.left() - 2, cell.top(), GAP_WIDTH, cell.height()), self.found)
        fonts = theme.mono(12), theme.mono(12, 700)
        for column, byte in enumerate(data):
            cell = self._cell(column, area.top())
            painter.setPen(paint_mark(painter, cell, self.found) if marked[column] else colours.muted)
            painter.setFont(fonts[marked[column]])
            painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, f"{byte:02X}")
        letters = zip((chr(byte) if 0x20 <= byte < 0x7F else "·" for byte in data), marked, strict=False)
        runs = (("".join(map(itemgetter(0), run)), mark) for mark, run in groupby(letters, itemgetter(1)))
        left = self._cell(columns, 0).left() + self._GAP - 2 * self._HALF_GAP
        paint_runs(painter, QPointF(left, area.center().y() + 1), runs, self.found, colours.muted, 12)
