"""The list of mismatches: where each is, expected beside found, and what differs in words."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPointF, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from tally.audit.mismatch import Excerpt, Mismatch
from tally_gui import theme
from tally_gui.verify.looks import paint_runs
from tally_gui.verify.tables import LEFT, RIGHT, ROW_HEIGHT, Index, RowTable
from tally_gui.widgets.labels import plain_tip

_HEADINGS = ("File", "Line", "Column", "Byte offset", "Expected", "Found", "What differs")
_FILE, _LINE, _COLUMN, _OFFSET, _EXPECTED, _FOUND, _WORDS = range(len(_HEADINGS))
_NUMBERS = (_LINE, _COLUMN, _OFFSET)
_ROOT = QModelIndex()
_MOST_ROWS_IN_VIEW = 4
_PADDING = 12


class MismatchTable(RowTable):
    def __init__(self) -> None:
        self._model = _Model()
        super().__init__("Mismatches", self._model)
        for column in (_EXPECTED, _FOUND):
            self.setItemDelegateForColumn(column, _ExcerptDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_mismatches(self, mismatches: Sequence[Mismatch]) -> None:
        self._model.replace(mismatches)
        # With nothing to put in them, these columns would only crowd out the words.
        for column in (_COLUMN, _OFFSET, _EXPECTED, _FOUND):
            self.setColumnHidden(column, not any(each.comparison for each in mismatches))
        self.setColumnHidden(_LINE, not any(each.line for each in mismatches))
        # Nor need one row leave them empty and cut its words short.
        self.clearSpans()
        for row, mismatch in enumerate(() if self.isColumnHidden(_EXPECTED) else mismatches):
            if not mismatch.comparison:
                self.setSpan(row, _EXPECTED, 1, 3)
        rows = min(len(mismatches), _MOST_ROWS_IN_VIEW)
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows * ROW_HEIGHT)
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        names = {mismatch.file for mismatch in self._model.mismatches}
        file = max(map(QFontMetrics(theme.mono(12)).horizontalAdvance, names), default=0) + 2 * _PADDING + 8
        fixed = {_FILE: min(file, 190), _LINE: 76, _COLUMN: 70, _OFFSET: 92}
        excerpt = (self.viewport().width() - sum(fixed.values())) * 25 // 100
        for column, width in (fixed | {_EXPECTED: excerpt, _FOUND: excerpt}).items():
            self.setColumnWidth(column, width)


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.mismatches: Sequence[Mismatch] = ()

    def replace(self, mismatches: Sequence[Mismatch]) -> None:
        self.beginResetModel()
        self.mismatches = mismatches
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.mismatches)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation == Qt.Orientation.Horizontal:
            if role == Qt.ItemDataRole.DisplayRole:
                return _HEADINGS[section]
            if role == Qt.ItemDataRole.TextAlignmentRole:
                return RIGHT if section in _NUMBERS else LEFT
        return None

    def data(self, index: Index, role: int = 0) -> object:
        mismatch, column = self.mismatches[index.row()], index.column()
        if column == _EXPECTED and not mismatch.comparison:
            column = _WORDS
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return "" if column in (_EXPECTED, _FOUND) else _text(mismatch, column)
            case Qt.ItemDataRole.AccessibleTextRole:
                return _text(mismatch, column)
            case Qt.ItemDataRole.ToolTipRole:
                return plain_tip(_text(mismatch, column))
            case Qt.ItemDataRole.UserRole:
                return mismatch
            case Qt.ItemDataRole.TextAlignmentRole:
                return RIGHT if column in _NUMBERS else LEFT
            case Qt.ItemDataRole.FontRole:
                return theme.mono(12) if column == _FILE else theme.font(tabular=column in _NUMBERS)
        return None


class _ExcerptDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        mismatch, found = index.data(Qt.ItemDataRole.UserRole), index.column() == _FOUND
        if not (excerpt := mismatch.found if found else mismatch.expected):
            return
        area, metrics = option.rect.adjusted(_PADDING, 0, -4, 0), QFontMetrics(theme.mono(12))
        # What differs gets the room first, then what leads up to it.
        text = metrics.elidedText(excerpt.text, Qt.TextElideMode.ElideRight, area.width() * 2 // 3)
        room = area.width() - metrics.horizontalAdvance(text)
        lead = room - min(room // 3, metrics.horizontalAdvance(excerpt.after))
        before = metrics.elidedText(excerpt.before, Qt.TextElideMode.ElideLeft, lead)
        room -= metrics.horizontalAdvance(before)
        after = metrics.elidedText(excerpt.after, Qt.TextElideMode.ElideRight, room)
        painter.save()
        start = QPointF(area.left(), area.center().y() + 1)
        runs = ((before, False), (text, True), (after, False))
        paint_runs(painter, start, runs, found, theme.colours().text, 12)
        painter.restore()


def in_words(mismatch: Mismatch) -> str:
    sides = (("expected", mismatch.expected), ("found", mismatch.found))
    return "\n".join(
        [
            f"{mismatch.place}: {mismatch.message}",
            *(f"{name}: {_spelt(side)}" for name, side in sides if side),
        ]
    )


def _text(mismatch: Mismatch, column: int) -> str:
    cells = (mismatch.file, mismatch.line, mismatch.column, mismatch.offset)
    cell = (*cells, mismatch.expected, mismatch.found, mismatch.message)[column]
    if isinstance(cell, Excerpt):
        return _spelt(cell)
    return f"{cell:,}" if isinstance(cell, int) else cell or ""


def _spelt(excerpt: Excerpt) -> str:
    return f"{excerpt.before}[{excerpt.text}]{excerpt.after}  {excerpt.hex}".rstrip()
