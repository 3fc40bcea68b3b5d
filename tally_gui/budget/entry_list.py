"""The list in the plan panel. Only the rows on screen are ever worded or measured."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent

from tally_gui import theme
from tally_gui.budget.entries import POOLS, Entry, Gauge, Section
from tally_gui.budget.rows import Index, RowModel, RowView
from tally_gui.widgets.drawing import (
    BODY,
    SMALL,
    SMALL_MEDIUM,
    SMALL_STRONG,
    STRONG,
    Canvas,
    paragraph_height,
)

_MARGIN, _INDENT = 20, 40
_HEADING_TOP, _ITEM_TOP, _TITLE_LINE, _GAUGE, _SECTION_END = 12, 3, 20, 19, 8
_MEASURED_AHEAD = 4


class EntryModel(RowModel):
    def __init__(self) -> None:
        super().__init__()
        self._sections: list[Section] = []
        self._starts = [0]
        self._made: dict[int, Entry] = {}

    def show_sections(self, sections: list[Section]) -> None:
        starts = [0, *accumulate(1 + section.size for section in sections)]
        with self.changing(starts[-1]):
            self._sections, self._starts, self._made = sections, starts, {}

    def entry(self, row: int) -> Entry:
        if row not in self._made:
            number = bisect_right(self._starts, row) - 1
            section, place = self._sections[number], row - self._starts[number]
            self._made[row] = section.item(place - 1) if place and section.item else section.heading
        return self._made[row]

    def ends_section(self, row: int) -> bool:
        return row + 1 in self._starts

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.entry(index.row()).spoken if role == Qt.ItemDataRole.DisplayRole else None


class EntryList(RowView):
    chosen = Signal(object)  # An entry.

    def __init__(self) -> None:
        self.entries = EntryModel()
        self._marked: int | None = None
        super().__init__(self.entries, "Pools and reasons", 64)
        theme.restyle(self, surface="panel")
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.verticalScrollBar().valueChanged.connect(self._measure)
        self.clicked.connect(lambda index: self.chosen.emit(self.entries.entry(index.row())))

    def show_sections(self, sections: list[Section]) -> None:
        self.entries.show_sections(sections)
        self._measure()

    def mark(self, segment: int | None) -> None:
        self._marked = segment
        self.viewport().update()

    def paint_row(self, canvas: Canvas, row: int, area: QRect) -> None:
        entry, colours = self.entries.entry(row), canvas.colours
        heads_pools = entry.is_heading and entry.title == POOLS
        left, right = _MARGIN if entry.pool or heads_pools else _INDENT, self._right()
        top = area.top() + (_HEADING_TOP if entry.is_heading else _ITEM_TOP)
        y = top + _TITLE_LINE // 2
        is_current = self.hasFocus() and row == self.currentIndex().row()
        is_marked = entry.segment is not None and entry.segment == self._marked
        if is_marked or is_current:
            box = QRectF(area.adjusted(8, 1, -8, -_SECTION_END if self.entries.ends_section(row) else -1))
            canvas.block(
                box,
                colours.selection if is_marked else colours.panel,
                6,
                colours.accent if is_current else None,
            )
        if entry.is_heading and row:
            canvas.fillRect(0, area.top(), area.width(), 1, colours.line)
        if entry.icon:
            canvas.icon(_MARGIN, y, entry.icon, colours.tone(entry.tone))
        end = right
        if entry.button:
            canvas.icon(right - 12, y, entry.button, colours.muted)
            end -= 20
        if entry.figure:
            stands_out = entry.gauge is not None and entry.tone == "text"
            face, colour = (SMALL_MEDIUM, colours.text) if stands_out else (SMALL, colours.muted)
            end = canvas.text_right(end, y, (right - left) // 2, entry.figure, face, colour) - 8
            if heads_pools:
                canvas.fillRect(end, y - 6, 2, 12, colours.text)
        faces = (STRONG, BODY) if entry.is_heading else (SMALL_STRONG, SMALL)
        room = (end - left) * 2 // 3 if entry.aside else end - left
        after = canvas.text(left, y, room, entry.title, faces[0], colours.text) + 7
        canvas.text(after, y, end - after, entry.aside, faces[1], colours.muted)
        if entry.text:
            canvas.paragraph(
                left, top + _TITLE_LINE + 3 * entry.is_heading, right - left, entry.text, colours.muted
            )
        if entry.gauge:
            _paint_gauge(canvas, QRectF(left, top + _TITLE_LINE + 3, right - left, 8), entry.gauge)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._measure()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.currentIndex().isValid()
        ):
            self.chosen.emit(self.entries.entry(self.currentIndex().row()))
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(round(event.position().y()))
        entry = self.entries.entry(row) if row >= 0 else Entry("")
        responds = entry.button or entry.pool or entry.segment is not None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if responds else Qt.CursorShape.ArrowCursor
        )

    def _right(self) -> int:
        # The scroll bar lies within the margin, so that text does not wrap again as it comes and goes.
        return self.width() - _MARGIN

    def _measure(self) -> None:
        """Give the rows on screen, and a few beyond, the height of their text."""
        row, beyond = max(0, self.rowAt(0)), 0
        while row < self.entries.count and beyond < _MEASURED_AHEAD:
            entry = self.entries.entry(row)
            height = _TITLE_LINE + paragraph_height(entry.text, self._right() - _INDENT) + 4
            height += _HEADING_TOP + 3 * bool(entry.text) if entry.is_heading else _ITEM_TOP
            height += _GAUGE * bool(entry.gauge) + _SECTION_END * self.entries.ends_section(row)
            if height != self.rowHeight(row):
                self.setRowHeight(row, height)
            beyond += self.rowViewportPosition(row) > self.viewport().height()
            row += 1


def _paint_gauge(canvas: Canvas, area: QRectF, gauge: Gauge) -> None:
    def stretch(start: int, end: int) -> QRectF:
        scale = area.width() / gauge.scale
        return QRectF(area.left() + start * scale, area.top(), (end - start) * scale, area.height())

    colours = canvas.colours
    canvas.block(stretch(0, gauge.quota), colours.line)
    canvas.block(stretch(0, min(gauge.used, gauge.quota)), colours.pool(gauge.colour))
    if gauge.used > gauge.quota:
        canvas.hatch(stretch(gauge.quota, gauge.used), colours.pool(gauge.colour), gap=3)
    end = gauge.quota
    for colour, tokens in gauge.lent:
        canvas.hatch(stretch(end - tokens, end), colours.pool(colour), gap=3)
        end -= tokens
    canvas.fillRect(round(stretch(0, gauge.quota).right()) - 1, round(area.top()) - 3, 2, 14, colours.text)
