"""The list of segments: selecting, editing in place and dragging."""

from bisect import bisect_left
from itertools import accumulate, groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelection,
    QItemSelectionModel,
    QMimeData,
    QPoint,
    QRect,
    QRectF,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QHeaderView, QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tally_gui.budget.incoming import Incoming, incoming
from tally_gui.budget.rows import Index, RowView
from tally_gui.budget.segment_commands import SegmentCommands
from tally_gui.budget.segment_model import Column, SegmentModel
from tally_gui.budget.segment_row import (
    FATE_INDENT,
    FIRST_LINE,
    MARGIN,
    ROW_HEIGHT,
    SECOND_LINE,
    column_widths,
    paint_segment,
)
from tally_gui.document import Document
from tally_gui.widgets.drawing import SMALL_MEDIUM, Canvas

_ROWS = "application/x-tally-rows"
_EDIT_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
Selecting = QItemSelectionModel.SelectionFlag


class SegmentTable(RowView):
    dropped = Signal(object, int)  # What came from another program, and the row to put it before.
    laid_out = Signal(object)  # Where each column starts.

    def __init__(self, document: Document, commands: SegmentCommands) -> None:
        self.segments = SegmentModel(document)
        self._document, self._commands = document, commands
        self._selected: set[int] = set()
        self._edges = [0] * (len(Column) + 1)
        self._following = False
        self._pressed: Column | None = None
        self._drop_place: int | None = None
        self._painted: dict[int, object] = {}
        super().__init__(self.segments, "Segments", ROW_HEIGHT)
        self.setHorizontalHeader(_Header(self))
        self.setItemDelegate(_FieldDelegate(self, commands))
        self.setDragDropMode(self.DragDropMode.DragDrop)
        self.setMinimumWidth(390)
        self.addAction(commands.delete)
        self.selectionModel().selectionChanged.connect(self._tell_selection)
        self.selectionModel().currentChanged.connect(self._tell_selection)
        document.opened.connect(self._start_again)
        document.changed.connect(self._follow)
        document.selected.connect(self._follow_selection)
        document.planned.connect(self._show_new_fates)
        commands.edit_requested.connect(self.edit_field)

    def edit_field(self, column: Column) -> None:
        """Edit a field of the current row. The new value goes to every selected row."""
        if self._document.read_only or not self._document.selection or not column.is_editable:
            return
        row = self._document.selection[0]
        index = self.segments.index(row, column)
        self.scrollTo(index)
        if menu := self._commands.menus.get(column):
            menu.popup(self.viewport().mapToGlobal(self.field_area(row, column).bottomLeft()))
        else:
            self.setFocus()
            self.edit(index)

    def finish_editing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def field_area(self, row: int, column: Column) -> QRect:
        top, edges = self.rowViewportPosition(row), self._edges
        if column == Column.NAME:
            return QRect(edges[1] - 5, top + SECOND_LINE - 11, edges[Column.SCORE] - edges[1], 22)
        shift = 6 if column in (Column.SCORE, Column.TOKENS) else 11 if column == Column.FATE else -5
        return QRect(edges[column] + shift, top + FIRST_LINE - 11, edges[column + 1] - edges[column], 22)

    def paint_row(self, canvas: Canvas, row: int, area: QRect) -> None:
        colours = canvas.colours
        if row in self._selected:
            canvas.fillRect(area, colours.selection)
            canvas.fillRect(0, area.top(), 3, area.height(), colours.accent)
            current = self.currentIndex()
            if row == current.row() and current.column() and self.hasFocus():
                field = QRectF(self.field_area(row, Column(current.column())))
                canvas.block(field, colours.background, 4, colours.border)
        canvas.fillRect(0, area.bottom(), area.width(), 1, colours.line)
        paint_segment(canvas, self.segments, row, area, self._edges)
        self._painted[row] = self.segments.figures(row)
        if self._drop_place in (row, row + 1):
            y = area.top() if self._drop_place == row else area.bottom()
            canvas.fillRect(0, y - 1, area.width(), 3, colours.accent)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _EDIT_KEYS and self.state() != self.State.EditingState:
            self.edit_field(Column(max(0, self.currentIndex().column())))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        on_selected = plain and self.rowAt(point.y()) in self._selected and not self._document.read_only
        self._pressed = self._field_at(point) if on_selected else None
        if self.rowAt(point.y()) >= 0:  # A click below the last row would leave no text to type in.
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        # A click on a value of a selected row edits it. Qt would let go of the other selected rows.
        column, self._pressed = self._pressed, None
        if column and column == self._field_at(event.position().toPoint()):
            self.setState(self.State.NoState)
            self.edit_field(column)
        else:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._field_at(event.position().toPoint())
        if self._pressed == Column.NAME:
            self.edit_field(Column.NAME)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._commands.menu.popup(event.globalPos())

    def startDrag(self, actions: Qt.DropAction) -> None:
        self._pressed = None
        if not self._document.read_only:
            drag, contents = QDrag(self), QMimeData()
            contents.setData(_ROWS, b"")
            drag.setMimeData(contents)
            drag.setPixmap(self.viewport().grab(self.row_area(self.currentIndex().row())).scaledToWidth(280))
            drag.exec(Qt.DropAction.MoveAction)
            self.setState(self.State.NoState)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # Scrolls near the ends.
        contents = event.mimeData()
        is_ours = contents.hasFormat(_ROWS)
        wanted = is_ours or contents.hasUrls() or contents.hasText()
        event.setDropAction(Qt.DropAction.MoveAction if is_ours else Qt.DropAction.CopyAction)
        event.setAccepted(wanted)
        self._show_drop_place(self._place_at(event.position().y()) if wanted else None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._show_drop_place(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.stopAutoScroll()
        self._show_drop_place(None)
        place = self._place_at(event.position().y())
        if event.mimeData().hasFormat(_ROWS):
            self._commands.move_to(place - bisect_left(sorted(self._selected), place))
        else:
            # Adding may ask a question, and the other program waits until we return.
            arrival: Incoming = incoming(event.mimeData())
            QTimer.singleShot(0, self, lambda: self.dropped.emit(arrival, place))
            event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _place_at(self, y: float) -> int:
        return min(max(0, round((y + self.verticalOffset()) / ROW_HEIGHT)), self.segments.count)

    def _show_drop_place(self, place: int | None) -> None:
        self._drop_place = place
        self.viewport().update()

    def _field_at(self, point: QPoint) -> Column | None:
        row = self.rowAt(point.y())
        fields = (column for column in Column if column.is_editable and row >= 0)
        return next((column for column in fields if self.field_area(row, column).contains(point)), None)

    def _lay_out(self) -> None:
        widths = column_widths(self.viewport().width(), self.segments.count)
        if (edges := [0, *accumulate(widths)]) != self._edges:
            self._edges = edges
            for column, width in enumerate(widths):
                self.setColumnWidth(column, width)
            self.laid_out.emit(edges)

    def _start_again(self) -> None:
        self._following = True
        self.reset()  # Closes an editor, whose text is meant for the last workspace.
        self.scrollToTop()
        self._selected, self._following = set(), False

    def _follow(self) -> None:
        self._following = True
        self.segments.follow()
        self._following = False
        self._lay_out()

    def _show_new_fates(self) -> None:
        """Most plans change few of the rows on screen, and painting them all would halve the frame rate."""
        first = max(0, self.rowAt(0))
        rows = range(first, min(first + self.viewport().height() // ROW_HEIGHT + 2, self.segments.count))
        self._painted = {row: self._painted.get(row) for row in rows}
        if changed := [row for row in rows if self._painted[row] != self.segments.figures(row)]:
            self.segments.refresh(changed[0], changed[-1])

    def _follow_selection(self) -> None:
        selection = self._document.selection
        self._selected = set(selection)
        self.viewport().update()
        if self._following:
            return
        self._following = True
        ranges, index = QItemSelection(), self.segments.index
        for _, run in groupby(enumerate(sorted(selection)), lambda pair: pair[1] - pair[0]):
            rows = [row for _, row in run]
            ranges.select(index(rows[0], 0), index(rows[-1], len(Column) - 1))
        self.selectionModel().select(ranges, Selecting.ClearAndSelect)
        if selection:
            self.updateGeometries()  # The scroll bar must know of new rows.
            current = index(selection[0], max(0, self.currentIndex().column()))
            self.selectionModel().setCurrentIndex(current, Selecting.NoUpdate)
            self.scrollTo(current)
        self._following = False

    def _tell_selection(self, *_: Any) -> None:
        if not self._following:
            self._following = True
            spans: Any = self.selectionModel().selection()
            rows = {row for span in spans for row in range(span.top(), span.bottom() + 1)}
            current = self.currentIndex().row()
            self._document.select([*rows & {current}, *sorted(rows - {current})])
            self.viewport().update()
            self._following = False


class _Header(QHeaderView):
    """Qt's own asks about every selected cell each time it paints."""

    def __init__(self, table: SegmentTable) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self.setMinimumSectionSize(1)
        self.setSectionResizeMode(self.ResizeMode.Fixed)
        self.setFixedHeight(29)

    def paintEvent(self, event: QPaintEvent) -> None:
        indents = {Column.NAME: MARGIN, Column.FATE: FATE_INDENT}
        with Canvas(self.viewport()) as canvas:
            canvas.fillRect(0, self.height() - 1, self.width(), 1, canvas.colours.line)
            for column in Column:
                left, width = self.sectionPosition(column), self.sectionSize(column)
                words = (14, width, column.heading, SMALL_MEDIUM, canvas.colours.muted)
                if column in (Column.SCORE, Column.TOKENS):
                    canvas.text_right(left + width, *words)
                else:
                    canvas.text(left + indents.get(column, 0), *words)


class _FieldDelegate(QStyledItemDelegate):
    """The editor of a name, a role or a score."""

    def __init__(self, table: SegmentTable, commands: SegmentCommands) -> None:
        super().__init__(table)
        self._table, self._commands = table, commands

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        column = Column(index.column())
        value = getattr(self._table.segments.segments[index.row()], column.name.lower())
        editor = QLineEdit(str(value or ""), parent, placeholderText=column.name.title())
        editor.setAccessibleName(column.name.title())
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor has its text from the start, and a new plan must not undo the typing."""

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        area = self._table.field_area(index.row(), Column(index.column()))
        editor.setGeometry(area.adjusted(min(0, area.width() - 64), 0, 0, 0))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        # Merely opening and leaving an editor must not copy one row's value to the others.
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            self._commands.type_field(Column(index.column()).name.lower(), editor.text())
