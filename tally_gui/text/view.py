"""`TokenView`: an editor for any bytes that shows their tokens."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QContextMenuEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QMenu

from tally.display import plural, printable
from tally.vocab.tokenizer import Tokenizer
from tally_gui.jobs import Job
from tally_gui.text.boxes import Box, Colouring
from tally_gui.text.cut import Cut
from tally_gui.text.editor import TextEditor
from tally_gui.text.hover_card import HoverCard
from tally_gui.text.keys import Keys
from tally_gui.text.painting import Decorations, Ranges, paint_view
from tally_gui.text.pointer import Pointer
from tally_gui.text.rows import Mode
from tally_gui.text.shape import typeface
from tally_gui.text.token_source import PieceFinder
from tally_gui.widgets.labels import dotted

_SIZES = range(9, 41)


class TokenView(TextEditor):
    hovered = Signal(object)
    piece_clicked = Signal(object)
    status_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.decorations = Decorations()
        self.card = HoverCard(self)
        self._keys, self._pointer = Keys(self), Pointer(self)
        self._hovered: Box | None = None
        self._estimate: Callable[[bytes], int] | None = None
        self._counting = Job(self)
        self._selected = ""
        self._spoken_row = -1
        self.setAccessibleName("Text")
        self.setAcceptDrops(True)
        self.viewport().setMouseTracking(True)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.destroyed.connect(self.card.deleteLater)
        self.selection_changed.connect(self._describe_selection)
        self.scrolled.connect(self._unhover)

    # Settings

    def set_tokenizer(
        self,
        tokenizer: Tokenizer | None,
        *,
        specials: bool = False,
        estimate: Callable[[bytes], int] | None = None,
    ) -> None:
        """With no tokenizer there are no boxes, and `estimate` counts the selection."""
        self._estimate = estimate
        if (tokenizer, specials) != (self.source.tokenizer, self.source.specials):
            self.source.use(tokenizer, specials)
            self._describe_selection()

    def share_tokens_of(self, other: "TokenView") -> None:
        """Show the other's text and tokens, which are then found only once."""
        self.share_text_of(other)
        self.source = other.source
        self.source.changed.connect(self.refresh)

    def set_pieces(self, finder: PieceFinder) -> None:
        """Show the pieces that `finder(start, stop)` gives, in place of a tokenizer's. It must be quick."""
        self.source.use(None, False, finder)

    def set_cut(self, cut: Cut | None) -> None:
        if cut != self.cut:
            self.cut = cut
            self.refresh()

    def reveal_cut(self) -> None:
        if self.cut:
            self.centre_on(min(self.cut.labels(len(self.buffer.data)), default=0))

    def set_mode(self, mode: Mode) -> None:
        self.finish_composing()
        self.mode = Mode(mode)
        self.refresh()
        self.anchor, self.caret = (
            self.snapped(offset, forwards=False) for offset in (self.anchor, self.caret)
        )

    def set_white_space(self, visible: bool) -> None:
        self.white_space = visible
        self.refresh()

    def set_line_numbers(self, visible: bool) -> None:
        self.line_numbers = visible
        self.refresh()

    def set_text_size(self, pixels: int, spacing: int = 0) -> None:
        self.face = typeface(max(_SIZES[0], min(pixels, _SIZES[-1])), spacing)
        self.refresh()

    def set_read_only(self, read_only: bool) -> None:
        self.finish_composing()
        self.read_only = read_only

    def set_placeholder(self, text: str) -> None:
        self.decorations.placeholder = text
        self.viewport().update()

    def set_colouring(self, colouring: Colouring | None) -> None:
        self.decorations.colouring = colouring
        self.viewport().update()

    def set_marks(self, marks: Ranges | None) -> None:
        self.decorations.marks = marks
        self.viewport().update()

    def set_spotlight(self, ranges: Ranges | None) -> None:
        """Only the tokens in these ranges keep their colours."""
        self.decorations.spotlight = ranges
        self.viewport().update()

    def set_matches(self, matches: Ranges | None) -> None:
        self.decorations.matches = matches
        self.viewport().update()

    def set_echo(self, start: int, end: int) -> None:
        if (start, end) != self.decorations.echo:
            self.decorations.echo = (start, end)
            self.viewport().update()

    def refresh(self) -> None:
        super().refresh()
        self._unhover()

    # Status

    @property
    def status(self) -> str:
        place = f"Line {self.buffer.line_number(self.caret):,}, column {self.buffer.column(self.caret):,}"
        return dotted(place, self._selected, "UTF-8", "LF" if self.buffer.line_end() == b"\n" else "CRLF")

    def _describe_selection(self) -> None:
        """The selection is counted on its own, as it would be if it were copied out."""
        (start, end), tokenizer, data = self.selection, self.source.tokenizer, self.buffer.data
        count = partial(tokenizer.count_bytes, specials=self.source.specials) if tokenizer else self._estimate
        size, about = plural(end - start, "byte"), "" if tokenizer else "about "
        self._counting.cancel()
        self._say(f"{size} selected" if start < end else "")
        if count and start < end:
            self._counting.start(
                lambda: count(data[start:end]),
                lambda tokens: self._say(f"{about}{plural(tokens, 'token')}, {size} selected"),
                on_error=lambda _: None,
            )
        if self.hasFocus() and QAccessible.isActive():
            self._speak()

    def _say(self, selected: str) -> None:
        self._selected = selected
        self.status_changed.emit(self.status)

    def _speak(self) -> None:
        """A screen reader hears the row that the caret enters, and after that each cell."""
        row = self.caret_row()
        cell = row.cell_from(self.caret)
        texts = row.cells.texts[cell : cell + 1] if row.start == self._spoken_row else row.cells.texts
        self._spoken_row = row.start
        QAccessible.updateAccessibility(
            QAccessibleAnnouncementEvent(self, printable("".join(texts).rstrip("\n")))
        )

    # Events

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            paint_view(painter, self, self.decorations, event.rect())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(self._keys.command(event, before_shortcuts=True) is not None)
            return True
        if event.type() == QEvent.Type.Leave:
            self._unhover()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if command := self._keys.command(event):
            self.finish_composing()
            command()
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pointer.press(
                event.position().toPoint(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pointer.double_click(event.position().toPoint())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._unhover()
            self._pointer.drag(event.position().toPoint())
        else:
            self._hover(event.position().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pointer.release()
        box = self.box_at(event.position().toPoint())
        if box and event.button() == Qt.MouseButton.LeftButton and self.anchor == self.caret:
            self.piece_clicked.emit(box.piece)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._unhover()
        menu, selected = QMenu(self), self.anchor != self.caret
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Cut", self.cut_selection).setEnabled(selected and self.is_editable)
        menu.addAction("Copy ids" if self.shows_ids else "Copy", self.copy).setEnabled(selected)
        menu.addAction("Paste", self.paste).setEnabled(self.is_editable)
        menu.addAction("Select all", self.select_all)
        menu.popup(event.globalPos())

    def hideEvent(self, event: QHideEvent) -> None:
        self._unhover()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(self._takes(event.mimeData()))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._pointer.place_caret(event.position().toPoint())

    def dropEvent(self, event: QDropEvent) -> None:
        self._pointer.place_caret(event.position().toPoint())
        self.insert_contents(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _takes(self, contents: QMimeData) -> bool:
        """Files are the window's to open."""
        return (
            self.is_editable and contents.hasText() and not any(url.isLocalFile() for url in contents.urls())
        )

    # Hovering

    def _hover(self, point: QPoint) -> None:
        box = self.box_at(point)
        if box is self._hovered:
            return
        if box is None:
            self._unhover()
            return
        self._hovered, self.decorations.hovered = box, box.piece
        self.viewport().update()
        self.hovered.emit(box.token)
        rects = self.rects(box.piece.start, box.piece.end)
        if rects and self.mode != Mode.TEXT:
            target = min(rects, key=lambda rect: abs(rect.center().y() - point.y())).toRect()
            if self.card.parent() is not self.window():
                self.card.setParent(self.window())
            self.card.describe(self.buffer.data, box)
            self.card.point_at(target.translated(self.viewport().mapTo(self.window(), QPoint())))

    def _unhover(self) -> None:
        if self._hovered:
            self._hovered = self.decorations.hovered = None
            self.card.hide()
            self.viewport().update()
            self.hovered.emit(None)
