"""`MergeTree`: how a piece's bytes join into tokens, merge by merge."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from tally.vocab.merge import MergeStep
from tally_gui import theme
from tally_gui.text.chips import hex_bytes, token_label
from tally_gui.text.tree_layout import Branch, Spot, branches_of

_MARGIN = 14
_LEAF_HEIGHT, _JOIN_HEIGHT, _HEX_HEIGHT = 26, 22, 22
_COLUMN_WIDTHS, _LEVEL_HEIGHTS = (34, 84), (25, 40)
_CORNER = 7
_MEASURED_JOINS = 300
_CENTRED = Qt.AlignmentFlag.AlignCenter


class _Style(NamedTuple):
    fill: QColor
    ink: QColor
    rank_ink: QColor
    outline: QPen
    line: QPen


class MergeTree(QAbstractScrollArea):
    """Joins that are made are solid, those about to be are amber, and the rest are dashed."""

    def __init__(self) -> None:
        super().__init__()
        self.leaves: Sequence[bytes] = ()
        self.joins: Sequence[MergeStep] = ()
        self.made = self.upcoming = 0
        self.show_hex = True
        self._branches: list[Branch] = []
        self._levels = 0
        self._narrowest = float(_COLUMN_WIDTHS[0])
        self._placeholder = ""
        self._zoom = 1.0
        self._column, self._level, self._origin = 0.0, 0.0, QPointF()
        self.setAccessibleName("Merge tree")
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)

    def set_tree(self, leaves: Sequence[bytes], joins: Sequence[MergeStep]) -> None:
        """The joins come in the order in which they are made, and count in leaves."""
        self.leaves, self.joins, self._branches = leaves, joins, branches_of(joins)
        self._levels = max((branch.spot.level for branch in self._branches), default=0)
        # A join's label has to fit between the lines that pass on either side of it.
        needs = ((self._join_width(join) + 10) / _room(join) for join in joins[:_MEASURED_JOINS])
        self._narrowest = max(_COLUMN_WIDTHS[0], max(needs, default=0))
        self._arrange()
        self.horizontalScrollBar().setValue(0)
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
        self.set_progress(len(joins), 0)

    def set_progress(self, made: int, upcoming: int = 1) -> None:
        self.made, self.upcoming = made, upcoming
        self.setAccessibleDescription(" ".join(map(token_label, self.tokens()[:40])))
        self.viewport().update()

    def set_merges(self, merges: int) -> None:
        """As it stands after so many merges of a training run."""
        made, with_next = (bisect_right(self.joins, merges + more, key=lambda j: j.rank) for more in (0, 1))
        self.set_progress(made, with_next - made)

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        self._arrange()

    def set_placeholder(self, text: str) -> None:
        self._placeholder = text
        self.viewport().update()

    def tokens(self) -> list[bytes]:
        """The piece after the joins made so far."""
        closed = {join.middle for join in self.joins[: self.made]}
        bounds = [gap for gap in range(len(self.leaves) + 1) if gap not in closed]
        return [b"".join(self.leaves[start:end]) for start, end in pairwise(bounds)]

    def reveal(self, join: int) -> None:
        """Scroll to the join with this index, if it is out of sight."""
        centre = self._centre(self._branches[join].spot) * self._zoom
        for bar, place in (self.horizontalScrollBar(), centre.x()), (self.verticalScrollBar(), centre.y()):
            if not 0.15 <= (place - bar.value()) / bar.pageStep() <= 0.85:
                bar.setValue(round(place - bar.pageStep() / 2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colours().background)
            if not self.leaves:
                painter.setPen(theme.colours().faint)
                painter.setFont(theme.font(round(13 * self._zoom)))
                area = self.viewport().rect().adjusted(20, 0, -20, 0)
                painter.drawText(area, _CENTRED | Qt.TextFlag.TextWordWrap, self._placeholder)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-self.horizontalScrollBar().value(), -self.verticalScrollBar().value())
            painter.scale(self._zoom, self._zoom)
            self._paint_tree(painter)

    def _arrange(self) -> None:
        """Spread over the room that there is. A tree that needs more scrolls."""
        room = self.viewport().size().toSizeF() / self._zoom
        columns, foot = max(1, len(self.leaves)), _LEAF_HEIGHT + _HEX_HEIGHT * self.show_hex + _MARGIN
        self._column = max(self._narrowest, min((room.width() - 2 * _MARGIN) / columns, _COLUMN_WIDTHS[1]))
        spread = (room.height() - foot) / max(1, self._levels)
        self._level = max(_LEVEL_HEIGHTS[0], min(spread, _LEVEL_HEIGHTS[1]))
        width, height = columns * self._column + 2 * _MARGIN, self._levels * self._level + foot
        self._origin = QPointF(
            round(max(0, room.width() - width) / 2 + _MARGIN + self._column / 2),
            round(max(0, room.height() - height) / 2 + height - foot + (_MARGIN + _LEAF_HEIGHT) / 2),
        )
        for bar, needed, available in (
            (self.horizontalScrollBar(), width, room.width()),
            (self.verticalScrollBar(), height, room.height()),
        ):
            bar.setRange(0, max(0, int((needed - available) * self._zoom)))
            bar.setPageStep(max(1, round(available * self._zoom)))
            bar.setSingleStep(_COLUMN_WIDTHS[0])
        self.viewport().update()

    def _centre(self, spot: Spot) -> QPointF:
        return self._origin + QPointF(round(spot.column * self._column), -round(spot.level * self._level))

    def _paint_tree(self, painter: QPainter) -> None:
        left = self.horizontalScrollBar().value() / self._zoom - self._origin.x()
        first = max(0, int(left / self._column))
        stop = min(len(self.leaves), first + int(self.viewport().width() / self._zoom / self._column) + 3)
        made, upcoming, later = _styles()
        shown = [
            (branch, made if index < self.made else upcoming if index < self.made + self.upcoming else later)
            for index, branch in enumerate(self._branches)
            if branch.join.end > first and branch.join.start < stop
        ]
        for branch, style in shown:
            for part in branch.left, branch.right:
                painter.strokePath(_elbow(self._centre(branch.spot), self._centre(part)), style.line)
        for branch, style in shown:
            self._paint_join(painter, branch, style)
        for leaf in range(first, stop):
            self._paint_leaf(painter, self.leaves[leaf], self._centre(Spot(leaf, 0)))

    def _paint_leaf(self, painter: QPainter, leaf: bytes, centre: QPointF) -> None:
        colours, label = theme.colours(), token_label(leaf)
        is_fragment = label == f"‹{hex_bytes(leaf)}›"
        label = hex_bytes(leaf) if is_fragment else label
        painter.setFont(theme.mono(11 if len(label) > 1 else 13))
        width = max(30, painter.fontMetrics().horizontalAdvance(label) + 8)
        box = _box(centre, width, _LEAF_HEIGHT)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours.well)
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(colours.muted if is_fragment else colours.text)
        painter.drawText(box, _CENTRED, label)
        if self.show_hex and not is_fragment:
            painter.setFont(theme.mono(11))
            painter.setPen(colours.faint)
            painter.drawText(_box(centre + QPointF(0, 26), self._column, 16), _CENTRED, hex_bytes(leaf))

    def _paint_join(self, painter: QPainter, branch: Branch, style: _Style) -> None:
        box = _box(self._centre(branch.spot), self._join_width(branch.join), _JOIN_HEIGHT)
        painter.setPen(style.outline)
        painter.setBrush(style.fill)
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
        rule = box.left() + _rank_width(branch.join.rank)
        painter.setPen(style.rank_ink)
        painter.setFont(theme.font(11, 600))
        painter.drawText(box.adjusted(1, 0, rule - box.right(), 0), _CENTRED, str(branch.join.rank))
        painter.setOpacity(0.35)
        painter.fillRect(QRectF(rule, box.top() + 5, 1, box.height() - 10), style.rank_ink)
        painter.setOpacity(1)
        painter.setPen(style.ink)
        painter.setFont(theme.mono(12))
        painter.drawText(box.adjusted(rule - box.left(), 0, 0, 0), _CENTRED, self._label(branch.join))

    def _label(self, join: MergeStep) -> str:
        return token_label(b"".join(self.leaves[join.start : join.end]))

    def _join_width(self, join: MergeStep) -> int:
        label = QFontMetricsF(theme.mono(12)).horizontalAdvance(self._label(join))
        return _rank_width(join.rank) + round(label) + 12


def _room(join: MergeStep) -> int:
    """In columns, that a join's label can count on."""
    return min(join.end - join.start, 3 + (join.end - join.start) // 4)


def _rank_width(rank: int) -> int:
    return 7 * len(str(rank)) + 11


def _box(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width // 2, centre.y() - height // 2, width, height)


def _elbow(join: QPointF, part: QPointF) -> QPainterPath:
    """Sideways from a join, round a corner, and down to one of its parts."""
    path = QPainterPath(join)
    path.lineTo(part.x() + (_CORNER if part.x() < join.x() else -_CORNER), join.y())
    path.quadTo(part.x(), join.y(), part.x(), join.y() + _CORNER)
    path.lineTo(part)
    return path


def _styles() -> tuple[_Style, _Style, _Style]:
    """Of the joins that are made, about to be made, and still to come."""
    colours, dashes, none = theme.colours(), Qt.PenStyle.DashLine, QPen(Qt.PenStyle.NoPen)
    warn, faint = colours.warn, colours.faint
    return (
        _Style(colours.token(0), colours.text, colours.accent_hover, none, QPen(faint, 1.3)),
        _Style(colours.warn_tint, warn, warn, QPen(warn, 1), QPen(warn, 1.5, dashes)),
        _Style(colours.background, faint, faint, QPen(faint, 1, dashes), QPen(colours.border, 1.3, dashes)),
    )
