"""The part of the token view that scrolls, and places the rows that are on screen."""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider, QApplication

from tally.vocab.tokenizer import Piece, Token
from tally_gui import theme
from tally_gui.text.boxes import Box, TurnedToken, id_boxes, text_boxes
from tally_gui.text.buffer import Block, TextBuffer
from tally_gui.text.cut import BAND_HEIGHT, Cut
from tally_gui.text.rows import Mode, Row, Rows
from tally_gui.text.shape import Shape, shape_of, typeface
from tally_gui.text.token_source import TokenSource

TEXT_SIZE = 13
_MARGIN = 20
_PADDING = 12
_SCROLL_BAR_ROOM = 26
_WHEEL_NOTCH = 120
_MORE_THAN_A_SCREEN = 65_536
"""In bytes. Further than this from its end, the text's last rows need not be laid out."""


class Placed(NamedTuple):
    """A row on screen."""

    row: Row
    top: int
    shape: Shape
    boxes: list[Box]
    crowded: dict[int, int]
    line: int
    band: str | None
    """The label of a cut just above."""
    tokens: list[Token]
    """With those that lie within a cell, and so have no box."""


class TextCanvas(QAbstractScrollArea):
    """The scroll position is the offset of the top row, so nothing off screen is ever laid out."""

    scrolled = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.buffer = TextBuffer()
        self.source = TokenSource(self, self.buffer)
        self.face = typeface(TEXT_SIZE)
        self.mode = Mode.TOKENS
        self.white_space = False
        self.line_numbers = True
        self.cut: Cut | None = None
        self._top = 0
        self._wheel_rows = 0.0
        self._rows: Rows | None = None
        self._bands: dict[int, str] = {}
        self._last_top: int | None = None
        self._placed: list[Placed] | None = None
        self._moving_bar = False
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().actionTriggered.connect(self._step_bar)
        self.verticalScrollBar().valueChanged.connect(self._follow_bar)
        self.source.changed.connect(self.refresh)
        theme.notifier().changed.connect(self.refresh)

    def refresh(self) -> None:
        """Lay out again when next asked."""
        self._rows = self._last_top = self._placed = None
        self.viewport().update()

    @property
    def shows_ids(self) -> bool:
        return self.mode == Mode.IDS and self.source.has_tokens

    @property
    def text_left(self) -> int:
        digits = max(3, len(str(self.buffer.line_count)))
        return _MARGIN + (round(digits * self.face.advance * 0.85) + 16 if self.line_numbers else 0)

    @property
    def rows(self) -> Rows:
        if self._rows is None:
            width = self.width() - self.text_left - _SCROLL_BAR_ROOM
            labels = self.cut.labels(len(self.buffer.data)) if self.cut else {}
            ids = self.source if self.shows_ids else None
            rows = self._rows = Rows(self.buffer, self.face, max(width, 40), tuple(labels), ids)
            # A cut within a cell is drawn after it.
            starts = (row.start if row.start == at else row.end for at in labels for row in [rows.at(at)])
            self._bands = dict(zip(starts, labels.values(), strict=True))
        return self._rows

    # Scrolling

    @property
    def top(self) -> int:
        """The offset of the first row on screen."""
        if self._last_top is None and len(self.buffer.data) - self._top > _MORE_THAN_A_SCREEN:
            return self.rows.at(self._top).start
        if self._last_top is None:
            self._last_top = self._top_that_ends_with(len(self.buffer.data), self.viewport().height())
        return self.rows.at(min(self._top, self._last_top)).start

    @property
    def bottom(self) -> int:
        return self.placed()[-1].row.end

    @property
    def page_rows(self) -> int:
        return max(1, self.viewport().height() // self.face.row_height - 1)

    def scroll_to(self, offset: int) -> None:
        if offset != self._top:
            self._top, self._placed = max(0, offset), None
            self.viewport().update()
            self.scrolled.emit(self.top)

    def scroll_by(self, rows: int) -> None:
        self.scroll_to(self.rows.step(self.top, rows).start)

    def centre_on(self, offset: int) -> None:
        self.scroll_to(self._top_that_ends_with(offset, self.viewport().height() // 2 + self.face.row_height))

    def reveal(self, offset: int) -> None:
        """Scroll no further than it takes to show this offset."""
        lowest = self._top_that_ends_with(offset, self.viewport().height()) if offset > self.top else 0
        if not lowest <= self.top <= offset:
            self.scroll_to(min(self.rows.at(offset).start, max(self.top, lowest)))

    def _top_that_ends_with(self, offset: int, height: int) -> int:
        room, top = height - _PADDING, offset
        for number, row in enumerate(self.rows.upwards(offset)):
            room -= self.face.row_height + BAND_HEIGHT * (row.start in self._bands)
            if room < 0 and number:
                break
            top = row.start
        return top

    def _step_bar(self, action: int) -> None:
        """The bar counts bytes, but its steps should be rows."""
        actions = QAbstractSlider.SliderAction
        rows = {
            actions.SliderSingleStepAdd.value: 1,
            actions.SliderSingleStepSub.value: -1,
            actions.SliderPageStepAdd.value: self.page_rows,
            actions.SliderPageStepSub.value: -self.page_rows,
        }.get(action)
        if rows:
            self.verticalScrollBar().setSliderPosition(self.rows.step(self.top, rows).start)

    def _follow_bar(self, value: int) -> None:
        if not self._moving_bar:
            self.scroll_to(len(self.buffer.data) if value == self.verticalScrollBar().maximum() else value)

    def _move_bar(self, top: int, bottom: int) -> None:
        bar, self._moving_bar = self.verticalScrollBar(), True
        if not bar.isSliderDown():
            bar.setRange(
                0, len(self.buffer.data) - (bottom - top) if self._last_top is None else self._last_top
            )
            bar.setPageStep(max(1, bottom - top))
            bar.setSingleStep(max(1, (bottom - top) // self.page_rows))
            bar.setValue(top)
        self._moving_bar = False

    def wheelEvent(self, event: QWheelEvent) -> None:
        if pixels := event.pixelDelta().y():
            self._wheel_rows -= pixels / self.face.row_height
        else:
            self._wheel_rows -= event.angleDelta().y() / _WHEEL_NOTCH * QApplication.wheelScrollLines()
        rows = int(self._wheel_rows)
        self._wheel_rows -= rows
        self.scroll_by(rows)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        """`scroll_to` has already asked for a repaint."""

    # What is on screen

    def placed(self) -> list[Placed]:
        if self._placed is None:
            self._placed = self._place()
            first, last = self._placed[0].row, self._placed[-1].row
            self._move_bar(first.start, last.end)
            self.source.request([(one.row.block.start, one.row.block.end) for one in self._placed])
        return self._placed

    def shape(self, row: Row) -> Shape:
        white_space = self.white_space and not self.shows_ids
        line_ends = white_space or self.mode == Mode.TOKENS
        return shape_of(
            row.cells.texts, self.face, row.right_to_left, white_space, line_ends, theme.colours().dark
        )

    def _place(self) -> list[Placed]:
        placed: list[Placed] = []
        top, line = _PADDING, self.buffer.line_number(self.top)
        block: Block | None = None
        tokens: list[tuple[Piece, Token]] = []
        for row in self.rows.downwards(self.top):
            if placed and top >= self.viewport().height():
                break
            if row.block != block:
                line += bool(placed) and row.block.starts_line
                block, tokens = row.block, self.source.tokens(row.block.start, row.block.end)
            band = self._bands.get(row.start)
            top += BAND_HEIGHT if band else 0
            shape = self.shape(row)
            first = bisect_right(tokens, row.start, key=lambda found: found[1].end)
            own = tokens[first : bisect_left(tokens, row.end, key=lambda found: found[1].start)]
            boxes, crowded = self._boxes(row, shape, list(enumerate(own, first)), placed)
            placed.append(Placed(row, top, shape, boxes, crowded, line, band, [token for _, token in own]))
            top += self.face.row_height
        return placed

    def _boxes(
        self, row: Row, shape: Shape, turned: list[TurnedToken], above: list[Placed]
    ) -> tuple[list[Box], dict[int, int]]:
        """Colours start afresh in each block, so that an edit changes none on other lines."""
        if self.shows_ids:
            return id_boxes(row, shape, turned), {}
        if turned and above and above[-1].boxes and above[-1].boxes[-1].token == turned[0][1][1]:
            turned[0] = (above[-1].boxes[-1].turn, turned[0][1])
        return text_boxes(row, shape, turned)

    def placed_at(self, y: int) -> Placed:
        placed = self.placed()
        return placed[max(0, bisect_right(placed, y, key=lambda one: one.top) - 1)]

    def box_at(self, point: QPoint) -> Box | None:
        placed, x = self.placed_at(point.y()), point.x() - self.text_left
        if not 0 <= point.y() - placed.top < self.face.row_height:
            return None
        return next((box for box in placed.boxes if box.left <= x <= box.right), None)

    def offset_near(self, row: Row, x: float) -> int:
        return row.offset_of(min(row.last_stop, self.shape(row).cell_near(x - self.text_left)))

    def rects(self, start: int, end: int) -> list[QRectF]:
        """Where these bytes are on screen."""
        placed, rects = self.placed(), []
        for row, top, shape, *_ in placed[bisect_right(placed, start, key=lambda one: one.row.end) :]:
            if row.start >= end:
                break
            first, stop = row.cell_at(start), row.cell_from(end)
            for left, right in shape.extents(first, stop) if first < stop else []:
                x, y = self.text_left + round(left), top + self.face.box_top
                rects.append(QRectF(x, y, round(right) - round(left), self.face.box_height))
        return rects
