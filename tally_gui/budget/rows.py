"""What the page's two long lists share: a model that changes length in place, and a view that paints rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QTableView

from tally_gui.widgets.drawing import Canvas

Index: TypeAlias = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


class RowModel(QAbstractTableModel):
    """Rows are worked out only when they are asked for, so a long list costs no more than a short one."""

    count = 0
    columns = 1

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.columns

    @contextmanager
    def changing(self, count: int) -> Iterator[None]:
        """Swap the contents inside this. Unlike a reset, it keeps a view's place and focus."""
        old = self.count
        if count > old:
            self.beginInsertRows(ROOT, old, count - 1)
        elif count < old:
            self.beginRemoveRows(ROOT, count, old - 1)
        yield
        self.count = count
        if count > old:
            self.endInsertRows()
        elif count < old:
            self.endRemoveRows()
        if count:
            self.refresh(0, count - 1)

    def refresh(self, first: int, last: int) -> None:
        self.dataChanged.emit(self.index(first, 0), self.index(last, self.columns - 1))


class RowView(QTableView):
    """Paints a row at a time: text runs across cells, and it is several times quicker than cell by cell."""

    def __init__(self, model: RowModel, name: str, row_height: int) -> None:
        super().__init__()
        self.setModel(model)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(20)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(row_height)

    def row_area(self, row: int) -> QRect:
        return QRect(0, self.rowViewportPosition(row), self.viewport().width(), self.rowHeight(row))

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Home and End go to the first and last row, as in a list, and not to the ends of this one."""
        if action in (self.CursorAction.MoveHome, self.CursorAction.MoveEnd):
            row = 0 if action == self.CursorAction.MoveHome else self.model().rowCount() - 1
            return self.model().index(row, max(0, self.currentIndex().column()))
        return super().moveCursor(action, modifiers)

    def keyboardSearch(self, search: str) -> None:
        """Qt's would read every row."""

    def paintEvent(self, event: QPaintEvent) -> None:
        first, last = self.rowAt(event.rect().top()), self.rowAt(event.rect().bottom())
        if first >= 0:
            with Canvas(self.viewport()) as canvas:
                for row in range(first, last + 1 if last >= 0 else self.model().rowCount()):
                    self.paint_row(canvas, row, self.row_area(row))

    def paint_row(self, canvas: Canvas, row: int, area: QRect) -> None:
        raise NotImplementedError
