"""The boxes under a row's text: one for each token, rounded where its piece starts and ends."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPixmap

from tally.vocab.tokenizer import Piece, Token
from tally_gui.text.rows import Row
from tally_gui.text.shape import Shape

RADIUS = 4


class Look(NamedTuple):
    fill: QColor
    ink: QColor | None = None


Colouring: TypeAlias = Callable[[Piece, Token], Look]
TurnedToken: TypeAlias = tuple[int, tuple[Piece, Token]]
"""A token and its turn among the colours."""


class Box(NamedTuple):
    left: int
    right: int
    round_left: bool
    round_right: bool
    turn: int
    piece: Piece
    token: Token


def text_boxes(row: Row, shape: Shape, tokens: Iterable[TurnedToken]) -> tuple[list[Box], dict[int, int]]:
    """Boxes snap to whole cells. Also gives the number of tokens on each cell that has several."""
    boxes, crowded, first = [], dict[int, int](), 0
    bounds, base, cells = row.cells.bounds, row.block.start, len(row.cells.texts)
    gap = 1 + shape.face.spacing
    for turn, (piece, token) in tokens:
        start = token.start - base
        if start > bounds[first]:
            first = row.cell_at(token.start)  # some tokenizers skip bytes
        elif first and start < bounds[first]:
            crowded[first - 1] = crowded.get(first - 1, 1) + 1
        stop = bisect_left(bounds, token.end - base, first, cells)
        if stop > first:
            opens, closes = token.start == piece.start, base + bounds[stop] >= piece.end
            if shape.runs_backwards(stop - 1):
                opens, closes = closes, opens
            for left, right in shape.extents(first, stop):
                boxes.append(Box(round(left), round(right) - gap * closes, opens, closes, turn, piece, token))
            first = stop
    return boxes, crowded


def id_boxes(row: Row, shape: Shape, tokens: Iterable[TurnedToken]) -> list[Box]:
    boxes = []
    starting_here = (turned for turned in tokens if turned[1][1].start >= row.start)
    for cell, (turn, (piece, token)) in zip(range(len(row.cells.texts)), starting_here, strict=False):
        opens, closes = token is piece.tokens[0], token is piece.tokens[-1]
        left, right = round(shape.x_of(cell)) + 2 * opens, round(shape.x_of(cell + 1)) - 2 * closes
        boxes.append(Box(left, right, opens, closes, turn, piece, token))
    return boxes


def paint_boxes(
    painter: QPainter, boxes: Iterable[tuple[Box, int]], left: int, top: int, height: int
) -> None:
    """Each box comes with its colour as RGBA. On screen they are stamped, which is five times faster."""
    if painter.paintEngine().type() == QPaintEngine.Type.Raster:
        scale = painter.deviceTransform().m11()
        for box, rgba in boxes:
            stamp = _stamp(box.right - box.left, height, box.round_left, box.round_right, rgba, scale)
            painter.drawPixmap(left + box.left, top, stamp)
    else:
        for box, rgba in boxes:
            rect = QRectF(left + box.left, top, box.right - box.left, height)
            _draw_box(painter, rect, box.round_left, box.round_right, rgba)


@lru_cache(maxsize=1024)
def _stamp(width: int, height: int, round_left: bool, round_right: bool, rgba: int, scale: float) -> QPixmap:
    stamp = QPixmap(max(1, round(width * scale)), round(height * scale))
    stamp.setDevicePixelRatio(scale)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_box(painter, QRectF(0, 0, width, height), round_left, round_right, rgba)
    return stamp


def _draw_box(painter: QPainter, rect: QRectF, round_left: bool, round_right: bool, rgba: int) -> None:
    colour, half = QColor.fromRgba(rgba), rect.width() / 2
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawRoundedRect(rect, RADIUS, RADIUS)
    if not round_left:
        painter.drawRect(rect.adjusted(0, 0, -half, 0))
    if not round_right:
        painter.drawRect(rect.adjusted(half, 0, 0, 0))
