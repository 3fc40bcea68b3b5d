"""A table of any length whose first column is a token or a piece, drawn as a chip."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from tally_gui import theme
from tally_gui.text.chips import CHIP_HEIGHT, chip_width, paint_chip

Index: TypeAlias = QModelIndex | QPersistentModelIndex
Cells: TypeAlias = Callable[[int], Sequence[str]]
"""Gives the texts of a row. It is asked only about those on screen."""

_ROOT = QModelIndex()
_SIDE = 20


class Heading(NamedTuple):
    title: str
    width: int = 0
    """The first column takes what is left."""
    is_figure: bool = True


class ChipTable(QTableView):
    chosen = Signal(int)
    """A row was clicked, or Enter was pressed on it."""

    def __init__(self, name: str, headings: Sequence[Heading]) -> None:
        super().__init__()
        self.rows = _Rows(self, headings)
        self.setModel(self.rows)
        self.setItemDelegate(_Painter(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(
            "QTableView { background: transparent } QHeaderView::section:first { padding-left: 18px }"
        )
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(30)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section, heading in enumerate(headings[1:], 1):
            header.resizeSection(section, heading.width)
        self.clicked.connect(lambda index: self.chosen.emit(index.row()))

    def show_rows(self, count: int, cells: Cells) -> None:
        self.rows.beginResetModel()
        self.rows.count, self.rows.cells = count, lru_cache(64)(cells)
        self.rows.endResetModel()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.chosen.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)


class _Rows(QAbstractTableModel):
    def __init__(self, table: ChipTable, headings: Sequence[Heading]) -> None:
        super().__init__(table)
        self.headings, self.count = headings, 0
        self.cells: Cells = lambda _: ()
        self._arrows: dict[int, str] = {}

    def show_order(self, section: int, order: Qt.SortOrder) -> None:
        """In the title itself, since Qt's own arrow keeps to the section's edge, far from the word."""
        self._arrows = {section: " ↓" if order == Qt.SortOrder.DescendingOrder else " ↑"}
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.headings) - 1)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        is_text = role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
        return self.cells(index.row())[index.column()] if is_text else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return _alignment(self.headings[section])
        if role == Qt.ItemDataRole.InitialSortOrderRole and self.headings[section].is_figure:
            return Qt.SortOrder.DescendingOrder.value
        title = self.headings[section].title + self._arrows.get(section, "")
        return title if role == Qt.ItemDataRole.DisplayRole else None


class _Painter(QStyledItemDelegate):
    def __init__(self, table: ChipTable) -> None:
        super().__init__(table)
        self._rows = table.rows
        self._fonts = theme.mono(11), theme.font(13, tabular=True)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, area, heading = theme.colours(), option.rect, self._rows.headings[index.column()]
        text = self._rows.cells(index.row())[index.column()]
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, colours.selection)
        if not index.column():
            width = min(chip_width(text), area.width() - _SIDE)
            chip = QRect(area.left() + _SIDE, area.center().y() - CHIP_HEIGHT // 2 + 1, width, CHIP_HEIGHT)
            paint_chip(painter, chip, text, colours.token(0))
            return
        area = area.adjusted(11, 0, -11 if heading.is_figure else 0, 0)
        painter.setFont(self._fonts[heading.is_figure])
        painter.setPen(colours.text if heading.is_figure else colours.muted)
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area, _alignment(heading), text)


def _alignment(heading: Heading) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if heading.is_figure else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
