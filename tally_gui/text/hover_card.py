"""The card that says what the piece under the mouse is made of."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPainterPath, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from tally.display import plural
from tally_gui import theme
from tally_gui.text.boxes import Box
from tally_gui.text.chips import CHIP_HEIGHT, chip_width, hex_bytes, paint_chip, token_label
from tally_gui.widgets.labels import dotted

_WIDTH = 320
_SHADOW = 14
_ARROW = 7
_PADDING = 15
_HEAD = 60
_LINE = 27
_MOST_LINES = 8
_SHOWN_BYTES = 300


class TokenLine(NamedTuple):
    label: str
    id: int
    bytes: str
    turn: int


class HoverCard(QWidget):
    """It floats over the whole window, so that a narrow view does not clip it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.title = self.count = self.place = self.rest = ""
        self.lines: list[TokenLine] = []
        self._arrow_x, self._is_below = 0, True
        self.hide()

    def describe(self, data: bytes, box: Box) -> None:
        piece = box.piece
        hovered = piece.tokens.index(box.token)
        first = max(0, min(hovered - _MOST_LINES // 2, len(piece.tokens) - _MOST_LINES))
        self.title = token_label(data[piece.start : min(piece.end, piece.start + _SHOWN_BYTES)])
        self.count = plural(len(piece.tokens), "token")
        self.place = dotted(
            "One piece", f"{plural(piece.end - piece.start, 'byte')} at offset {piece.start:,}"
        )
        self.lines = [
            TokenLine(
                token_label(data[start:end]), id_, hex_bytes(data[start:end]), box.turn + number - hovered
            )
            for number, (id_, start, end) in enumerate(piece.tokens[first : first + _MOST_LINES], first)
        ]
        is_partial = len(piece.tokens) > _MOST_LINES
        self.rest = f"Tokens {first + 1:,} to {first + _MOST_LINES:,} of {len(piece.tokens):,}" * is_partial

    def point_at(self, target: QRect) -> None:
        """Below the target, which is in the parent's coordinates, or above it if there is no room."""
        parent = self.parentWidget()
        assert parent
        height = _HEAD + 30 + _LINE * (len(self.lines) + bool(self.rest)) + 8 + 2 * _SHADOW
        self.resize(_WIDTH + 2 * _SHADOW, height)
        below = target.bottom() + _ARROW + 3 - _SHADOW
        self._is_below = below + height - _SHADOW <= parent.height()
        x = max(0, min(target.center().x() - self.width() // 2, parent.width() - self.width()))
        self.move(QPoint(x, below if self._is_below else target.top() - _ARROW - 3 + _SHADOW - height))
        self._arrow_x = max(_SHADOW + 20, min(target.center().x() - x, _SHADOW + _WIDTH - 20))
        self.raise_()
        self.show()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        card = self.rect().adjusted(_SHADOW, _SHADOW, -_SHADOW, -_SHADOW)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_surface(painter, QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5))
            painter.fillRect(card.left() + 1, card.top() + _HEAD, _WIDTH - 2, 1, theme.colours().line)
            painter.translate(card.left() + _PADDING, card.top())
            self._paint_contents(painter, _WIDTH - 2 * _PADDING)

    def _paint_surface(self, painter: QPainter, card: QRectF) -> None:
        colours = theme.colours()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(10, 14, 30, 16 if colours.dark else 6))
        for spread in range(1, _SHADOW - 3, 2):
            painter.drawRoundedRect(
                card.adjusted(-spread, 4 - spread, spread, 4 + spread), 10 + spread, 10 + spread
            )
        edge, out = (card.top(), -1) if self._is_below else (card.bottom(), 1)
        outline, arrow, x = QPainterPath(), QPainterPath(), self._arrow_x
        outline.addRoundedRect(card, 10, 10)
        corners = (x - _ARROW - 1, edge - out), (x, edge + out * _ARROW), (x + _ARROW + 1, edge - out)
        arrow.addPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
        painter.setPen(colours.border)
        painter.setBrush(colours.panel if colours.dark else colours.background)
        painter.drawPath(outline.united(arrow))

    def _paint_contents(self, painter: QPainter, width: int) -> None:
        colours, left, right = theme.colours(), Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight

        def write(
            text: str, x: int, y: int, room: int, font: QFont, ink: QColor, side: Qt.AlignmentFlag = left
        ) -> None:
            painter.setFont(font)
            painter.setPen(ink)
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(QRect(x, y, room, CHIP_HEIGHT), side | Qt.AlignmentFlag.AlignVCenter, text)

        write(self.title, 0, 12, width - 90, theme.mono(13, 700), colours.text)
        write(self.count, width - 88, 12, 88, theme.font(12, 600), colours.text, right)
        write(self.place, 0, 32, width, theme.font(12), colours.muted)
        y, small = _HEAD + 6, theme.font(11, 500)
        write("Token", 0, y, 90, small, colours.muted)
        write("ID", 100, y, 52, small, colours.muted, right)
        write("Bytes", 168, y, 90, small, colours.muted)
        y -= 3
        for line in self.lines:
            y += _LINE
            paint_chip(
                painter,
                QRect(0, y, min(98, chip_width(line.label)), CHIP_HEIGHT),
                line.label,
                colours.token(line.turn),
            )
            write(str(line.id), 100, y, 52, theme.mono(12), colours.text, right)
            write(line.bytes, 168, y, width - 160, theme.mono(12), colours.muted)
        write(self.rest, 0, y + _LINE, width, theme.font(12), colours.muted)
