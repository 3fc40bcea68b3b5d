"""Bytes per token: the figure now, and its curve over the whole run."""

import math

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from tally.display import plural
from tally.learn.moment import Moment
from tally_gui import theme
from tally_gui.learn.pane import CENTRE, LEFT, MARGIN, RIGHT, Pane, write, zoomed
from tally_gui.learn.study import Study
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import column, row

_MOST_POINTS = 120


class CurvePane(Pane):
    def __init__(self, study: Study) -> None:
        super().__init__(study, "Bytes per token")
        self.figure, self.chart = Label(size=28, weight=600), _Chart(self)
        figures = row(self.figure, (self.caption, 1))
        self.setLayout(
            column(self.heading, figures, (self.chart, 1), spacing=4, margins=(MARGIN, 16, MARGIN, 10))
        )

    def show_moment(self, moment: Moment) -> None:
        self.figure.setText(f"{moment.history.bytes_per_token(moment.step):,.2f}" if moment.tokens else "–")
        self.caption.setText(f"{plural(len(moment.scene.text), 'byte')} ÷ {plural(moment.tokens, 'token')}")
        self.chart.update()


class _Chart(QWidget):
    """A click or a drag goes to that step."""

    def __init__(self, pane: CurvePane) -> None:
        super().__init__()
        self._pane = pane
        self._plot = QRectF()

    def paintEvent(self, event: QPaintEvent) -> None:
        moment = self._pane.study.moment
        if not moment or not moment.last_step:
            return
        value, last = moment.history.bytes_per_token, moment.last_step
        levels = _ticks(value(0), value(last), 4 if self.height() > 130 * self._pane.zoom else 2)
        labels = [f"{level:,.{2 if levels[-1] < 100 else 0}f}" for level in levels]
        with zoomed(self, self._pane.zoom) as (painter, area):
            left = 7 * len(labels[-1]) + 6
            plot = self._plot = area.toRectF().adjusted(left, 20, -6, -26)

            def y_of(level: float) -> float:
                return plot.bottom() - plot.height() * (level - levels[0]) / (levels[-1] - levels[0])

            def points(first: int, end: int) -> list[QPointF]:
                steps = [*range(first, end, 1 + last // _MOST_POINTS), end]
                return [
                    QPointF(plot.left() + plot.width() * step / last, y_of(value(step))) for step in steps
                ]

            self._paint_axes(painter, dict(zip(labels, map(y_of, levels), strict=True)), last)
            self._paint_curve(painter, moment, points(0, moment.step), points(moment.step, last))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (moment := self._pane.study.moment) and self._plot.width() > 0:
            share = (event.position().x() / self._pane.zoom - self._plot.left()) / self._plot.width()
            self._pane.study.go_to(round(share * moment.last_step))

    def _paint_axes(self, painter: QPainter, levels: dict[str, float], last: int) -> None:
        colours, plot, font = theme.colours(), self._plot, theme.font(11, tabular=True)
        for label, y in levels.items():
            painter.fillRect(QRectF(plot.left(), round(y), plot.width(), 1), colours.line)
            write(painter, QRectF(-10, y - 8, plot.left() + 3, 16), label, font, colours.muted, RIGHT)
        below = QRectF(plot.left(), plot.bottom() + 8, plot.width() + 6, 16)
        write(painter, below, "merges", font, colours.muted, RIGHT)
        for step in _ticks(0, last, 4):
            x = plot.left() + plot.width() * step / last
            if step == int(step) and x < plot.right() - 50:
                write(
                    painter, QRectF(x - 30, below.top(), 60, 16), f"{step:,.0f}", font, colours.muted, CENTRE
                )

    def _paint_curve(
        self, painter: QPainter, moment: Moment, past: list[QPointF], future: list[QPointF]
    ) -> None:
        colours, plot, now, end = theme.colours(), self._plot, past[-1], future[-1]
        shade = QColor(colours.accent)
        shade.setAlpha(34)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(shade)
        painter.drawPolygon(QPolygonF([*past, QPointF(now.x(), plot.bottom()), plot.bottomLeft()]))
        painter.setPen(QPen(colours.faint, 1.3, Qt.PenStyle.DashLine))
        painter.drawPolyline(future)
        painter.setPen(QPen(colours.accent, 2))
        painter.drawPolyline(past)
        painter.setPen(QPen(colours.background, 1.5))
        painter.setBrush(colours.accent)
        painter.drawEllipse(now, 5, 5)
        # Above and to the left, which a rising curve leaves free, unless the axis is there.
        label, is_early = f"step {moment.step:,}", now.x() < plot.left() + 50
        here = QRect(
            round(now.x()) + (12 if is_early else -76), round(now.y()) - (9 if is_early else 22), 70, 16
        )
        write(painter, here, label, theme.font(11, 600), colours.text, LEFT if is_early else RIGHT)
        there = QRect(round(end.x()) - 124, round(end.y()) - 21, 130, 16)
        if not here.intersects(there):
            final = f"{moment.history.bytes_per_token(moment.last_step):,.2f} at step {moment.last_step:,}"
            write(painter, there, final, theme.font(11), colours.muted, RIGHT)


def _ticks(low: float, high: float, about: int) -> list[float]:
    """Round numbers that span a range."""
    rough = (high - low) / about
    power = 10.0 ** math.floor(math.log10(rough))
    gap = next(factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power >= rough)
    return [gap * count for count in range(math.floor(low / gap), math.ceil(high / gap) + 1)]
