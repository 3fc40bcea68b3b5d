"""Drawing what the token view has placed, from the back to the front."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QRegion

from tally.vocab.tokenizer import Piece
from tally_gui import theme
from tally_gui.text.boxes import RADIUS, Box, Colouring, paint_boxes
from tally_gui.text.canvas import Placed
from tally_gui.text.cut import BAND_HEIGHT, paint_band
from tally_gui.text.editor import TextEditor
from tally_gui.text.rows import Mode

Ranges: TypeAlias = Callable[[int, int], Iterable[tuple[int, int]]]
"""Gives the ranges of some kind that overlap the one asked about."""


@dataclass
class Decorations:
    """What is drawn besides the text and its tokens."""

    placeholder: str = ""
    colouring: Colouring | None = None
    marks: Ranges | None = None
    matches: Ranges | None = None
    spotlight: Ranges | None = None
    hovered: Piece | None = None
    echo: tuple[int, int] = (0, 0)
    """What is hovered or selected in another view of this text."""


def paint_view(painter: QPainter, view: TextEditor, decorations: Decorations, area: QRect) -> None:
    colours, height = theme.colours(), view.face.row_height
    rows = [one for one in view.placed() if area.top() - height < one.top <= area.bottom() + BAND_HEIGHT]
    painter.fillRect(area, colours.background)
    if not rows:
        return
    _shade_unsent(painter, view)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    start, end = rows[0].row.start, rows[-1].row.end
    lit = list(chain.from_iterable(decorations.spotlight(start, end))) if decorations.spotlight else None
    inks = [_paint_boxes(painter, view, placed, decorations.colouring, lit) for placed in rows]

    for match in decorations.matches(start, end) if decorations.matches else ():
        _outline(painter, view.rects(*match), colours.accent, 1, None)
    for mark in decorations.marks(start, end) if decorations.marks else ():
        fill = None if mark == view.selection else _faded(colours.warn, 40)
        _outline(painter, view.rects(*mark), colours.warn, 1.2, fill)
    for rect in view.rects(*view.selection):
        painter.fillRect(rect.adjusted(0, -1, 0, 1), _faded(colours.accent, 95 if view.hasFocus() else 70))

    for placed, row_inks in zip(rows, inks, strict=True):
        _paint_text(painter, view, placed, row_inks)
        if placed.band and view.cut:
            band = QRect(0, placed.top - BAND_HEIGHT, view.viewport().width(), BAND_HEIGHT)
            paint_band(painter, band, placed.band, "dropped" if view.cut.is_dropped else "truncated")
    if view.line_numbers:
        _paint_line_numbers(painter, view, rows)
    if not view.buffer.data:
        _paint_placeholder(painter, view, decorations.placeholder)

    _outline(painter, view.rects(*decorations.echo), colours.accent, 1.5, None)
    if hovered := decorations.hovered:
        _outline(painter, view.rects(hovered.start, hovered.end), colours.text, 1.3, None)
    for rect in view.rects(view.composing.start, view.composing.end):
        painter.fillRect(QRectF(rect.left(), rect.bottom() - 1, rect.width(), 1.5), colours.text)
    if view.hasFocus() and view.caret_lit:
        painter.fillRect(view.caret_rect(), colours.accent if view.is_editable else colours.faint)


def _is_sent(view: TextEditor, placed: Placed) -> bool:
    return view.cut is None or view.cut.sends(placed.row.start, len(view.buffer.data))


def _shade_unsent(painter: QPainter, view: TextEditor) -> None:
    """Each row shades everything below it, so the shade reaches the edges and the middle of a band."""
    area, shaded = view.viewport().rect(), False
    for number, placed in enumerate(view.placed()):
        if shaded == _is_sent(view, placed):
            shaded = not shaded
            top = placed.top - BAND_HEIGHT // 2 if number else 0
            painter.fillRect(
                area.adjusted(0, top, 0, 0), theme.colours().tone("panel" if shaded else "background")
            )


def _paint_boxes(
    painter: QPainter, view: TextEditor, placed: Placed, colouring: Colouring | None, lit: list[int] | None
) -> dict[int, QRegion]:
    """Gives the parts of the row where the text has a colour of its own.

    `lit` holds the start and the end of each range in the spotlight, in order.
    """
    colours, left, inks = theme.colours(), view.text_left, defaultdict[int, QRegion](QRegion)
    if view.mode == Mode.TEXT:
        return inks
    if not _is_sent(view, placed):
        grey = colours.well.rgba()
        filled = [(box, grey) for box in placed.boxes]
    elif colouring:
        filled = []
        for box in placed.boxes:
            fill, ink = colouring(box.piece, box.token)
            filled.append((_gapped(box), fill.rgba()))
            if ink is not None:
                inks[ink.rgba()] += QRect(
                    left + box.left, placed.top, box.right - box.left + 1, view.face.row_height
                )
    else:
        in_turn = [colour.rgba() for colour in colours.tokens]
        filled = [(box, in_turn[box.turn % len(in_turn)]) for box in placed.boxes]
        if lit is not None:
            grey = colours.well.rgba()
            filled = [
                (box, rgba) if bisect_right(lit, box.token.start) % 2 else (_gapped(box), grey)
                for box, rgba in filled
            ]
    paint_boxes(painter, filled, left, placed.top + view.face.box_top, view.face.box_height)
    return inks


def _gapped(box: Box) -> Box:
    """Neighbours of one colour need a gap to tell them apart."""
    return box if box.round_right else box._replace(right=box.right - 1)


def _paint_text(painter: QPainter, view: TextEditor, placed: Placed, inks: dict[int, QRegion]) -> None:
    colours, left = theme.colours(), view.text_left
    ink = colours.text if _is_sent(view, placed) else colours.faint
    if inks:
        rest = QRegion(view.viewport().rect())
        for region in inks.values():
            rest -= region
        painter.save()
        for rgba, region in [(ink.rgba(), rest), *inks.items()]:
            painter.setClipRegion(region)
            painter.setPen(QColor.fromRgba(rgba))
            placed.shape.draw(painter, left, placed.top)
        painter.restore()
    else:
        painter.setPen(ink)
        placed.shape.draw(painter, left, placed.top)
    if view.mode == Mode.TOKENS and placed.crowded:
        _paint_dots(painter, view, placed, ink)


def _paint_dots(painter: QPainter, view: TextEditor, placed: Placed, ink: QColor) -> None:
    """One for each token, under a character that takes several."""
    dots, y = [], placed.top + view.face.box_top + view.face.box_height + 1
    for cell, tokens in placed.crowded.items():
        for left, right in placed.shape.extents(cell, cell + 1)[:1]:
            shown = min(tokens, 12)
            step = min(4.0, (right - left + 2) / shown)
            first = view.text_left + (left + right - step * (shown - 1)) / 2
            dots += [QPointF(first + step * dot, y) for dot in range(shown)]
    painter.setPen(QPen(ink, 2.5, c=Qt.PenCapStyle.RoundCap))
    painter.drawPoints(dots)


def _paint_line_numbers(painter: QPainter, view: TextEditor, rows: list[Placed]) -> None:
    colours, caret_line = theme.colours(), view.buffer.line_number(view.caret)
    painter.setFont(theme.mono(round(view.face.size * 0.85)))
    for placed in rows:
        if placed.row.block.starts_line and placed.row.start == placed.row.block.start:
            painter.setPen(colours.text if placed.line == caret_line else colours.faint)
            rect = QRect(0, placed.top + view.face.box_top + 1, view.text_left - 14, view.face.box_height)
            painter.drawText(
                rect, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, str(placed.line)
            )


def _paint_placeholder(painter: QPainter, view: TextEditor, text: str) -> None:
    painter.setFont(theme.font(view.face.size))
    painter.setPen(theme.colours().faint)
    top = view.placed()[0].top + view.face.baseline - painter.fontMetrics().ascent()
    painter.drawText(
        view.viewport().rect().adjusted(view.text_left + 3, top, -20, 0), Qt.TextFlag.TextWordWrap, text
    )


def _outline(
    painter: QPainter, rects: list[QRectF], colour: QColor, width: float, fill: QColor | None
) -> None:
    painter.setPen(QPen(colour, width))
    painter.setBrush(fill or Qt.BrushStyle.NoBrush)
    for rect in rects:
        painter.drawRoundedRect(rect.adjusted(-0.5, -0.5, -0.5, 0.5), RADIUS + 1, RADIUS + 1)


def _faded(colour: QColor, alpha: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), alpha)
