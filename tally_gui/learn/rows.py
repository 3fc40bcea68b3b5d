"""A list whose rows are painted, and which keyboards and screen readers use like any other."""

from collections.abc import Callable
from typing import Any, TypeAlias

from PySide6.QtCore import QAbstractListModel, QEvent, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from tally_gui import theme

Index: TypeAlias = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class PaintedRows(QTableView):
    """A table of one column, since a list view visits every row whenever their number changes."""

    chosen = Signal(int)
    pointed = Signal(int)
    """At the row under the mouse or the keyboard, or -1."""

    def __init__(
        self, name: str, describe: Callable[[int], str], paint: Callable[[QPainter, int, QRect], None]
    ) -> None:
        super().__init__()
        self.zoom = 1.0
        self._model = _Model(self, describe)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self, paint))
        self.setAccessibleName(name)
        self.setStyleSheet("QTableView { background: transparent; }")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))
        self.entered.connect(lambda index: self.pointed.emit(index.row()))
        self.viewportEntered.connect(lambda: self.pointed.emit(-1))

    def show_rows(self, count: int, height: int, zoom: float) -> None:
        self.zoom = zoom
        self.verticalHeader().setDefaultSectionSize(round(height * zoom))
        self._model.set_count(count)

    def texts(self) -> list[str]:
        return list(map(self._model.describe, range(self._model.count)))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.pointed.emit(current.row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(-1)


class _Model(QAbstractListModel):
    def __init__(self, view: PaintedRows, describe: Callable[[int], str]) -> None:
        super().__init__(view)
        self.describe, self.count = describe, 0

    def set_count(self, count: int) -> None:
        self.beginResetModel()
        self.count = count
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.describe(index.row()) if role == Qt.ItemDataRole.AccessibleTextRole else None


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: PaintedRows, paint: Callable[[QPainter, int, QRect], None]) -> None:
        super().__init__(view)
        self._view, self._paint = view, paint

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        zoom, colours = self._view.zoom, theme.colours()
        area = QRect(0, 0, int(option.rect.width() / zoom), int(option.rect.height() / zoom))
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(option.rect.topLeft())
        painter.scale(zoom, zoom)
        if option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(colours.accent if has_focus else Qt.PenStyle.NoPen)
            painter.setBrush(colours.selection)
            painter.drawRoundedRect(area.toRectF().adjusted(8.5, 0.5, -8.5, -0.5), 6, 6)
        self._paint(painter, index.row(), area)
        painter.restore()
