"""The merges made so far, and the next."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tally.display import plural
from tally.learn.moment import Moment
from tally_gui import theme
from tally_gui.learn.pane import RIGHT, Pane, paint_pair, pair_label, write, zoomed
from tally_gui.learn.rows import PaintedRows
from tally_gui.learn.study import Study
from tally_gui.widgets.layout import STRETCH, Divider, column, row

_ROW_HEIGHT, _HEADER_HEIGHT = 35, 26
_NARROWEST = 270


class MergesPane(Pane):
    def __init__(self, study: Study) -> None:
        super().__init__(study, "Merges", "panel")
        self.rows = PaintedRows("Merges", self._describe, self._paint_row)
        self._header = _Header(self)
        head = row(self.heading, STRETCH, self.caption, margins=(20, 16, 20, 12))
        self.setLayout(
            column(head, self._header, Divider(), 6, (self.rows, 1), spacing=0, margins=(0, 0, 0, 6))
        )
        self.rows.chosen.connect(study.go_to)
        bar = self.rows.verticalScrollBar()
        bar.rangeChanged.connect(lambda _, end: bar.setValue(end))

    def show_moment(self, moment: Moment) -> None:
        self._moment, specials = (
            moment,
            len(moment.history.names) - moment.history.alphabet_size - moment.last_step,
        )
        parts = [moment.history.alphabet_size, moment.step, *[specials] * bool(specials)]
        self.caption.setText("vocabulary " + " + ".join(f"{part:,}" for part in parts))
        self._header.setFixedHeight(round(_HEADER_HEIGHT * self.zoom))
        self._header.update()
        self.setMinimumWidth(round(_NARROWEST * self.zoom))
        self.rows.show_rows(moment.step + bool(moment.next and not moment.is_asking), _ROW_HEIGHT, self.zoom)
        self.rows.scrollToBottom()

    def columns(self, height: int) -> tuple[QRect, QRect, QRect, QRect]:
        """Rank, pair, times seen and id. They keep their places when the scroll bar comes."""
        steps, width = (
            self.study.moment.history.steps if self.study.moment else (),
            int(self.width() / self.zoom),
        )
        rank, seen, id_ = (
            max(28, 8 * len(f"{number:,}"))
            for number in ((steps[-1].number, steps[0].pair.count, steps[-1].id) if steps else (0, 0, 0))
        )
        id_left = width - 26 - id_
        seen_left, pair_left = id_left - 10 - seen, 14 + rank + 12
        return (
            QRect(14, 0, rank, height),
            QRect(pair_left, 0, seen_left - pair_left - 2, height),
            QRect(seen_left, 0, seen, height),
            QRect(id_left, 0, id_, height),
        )

    def _describe(self, position: int) -> str:
        step, is_next = self._moment.history.steps[position], position == self._moment.step
        seen = plural(step.pair.count, "time")
        return f"{step.number}: {pair_label(step.pair)}, {seen}, id {step.id}" + ", next" * is_next

    def _paint_row(self, painter: QPainter, position: int, area: QRect) -> None:
        colours, step, is_next = (
            theme.colours(),
            self._moment.history.steps[position],
            position == self._moment.step,
        )
        rank, pair, seen, id_ = self.columns(area.height())
        if is_next:
            painter.setPen(colours.warn)
            painter.setBrush(colours.warn_tint)
            outline = QRect(8, 0, id_.right() + 2, area.height()).toRectF()
            painter.drawRoundedRect(outline.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        end = paint_pair(painter, self._moment, step.pair, pair, "+")
        if is_next and pair.right() - end > 34:
            write(painter, QRect(end + 8, 0, 40, area.height()), "next", theme.font(11, 600), colours.warn)
        for cell, text, ink in (
            (rank, str(step.number), colours.muted),
            (seen, f"{step.pair.count:,}", colours.text),
            (id_, str(step.id), colours.muted),
        ):
            font = theme.font(12, 600 if is_next else 400, tabular=True)
            write(painter, cell, text, font, colours.warn if is_next else ink, RIGHT)


class _Header(QWidget):
    def __init__(self, pane: MergesPane) -> None:
        super().__init__()
        self._pane = pane

    def paintEvent(self, event: QPaintEvent) -> None:
        font, ink = theme.font(11, 500), theme.colours().muted
        with zoomed(self, self._pane.zoom) as (painter, area):
            rank, pair, seen, id_ = self._pane.columns(area.height())
            write(painter, pair, "Pair", font, ink)
            for cell, title in ((rank, "Rank"), (seen, "Seen"), (id_, "ID")):
                write(painter, cell, title, font, ink, RIGHT)
