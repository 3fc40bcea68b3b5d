"""The most frequent pairs as bars, or in the quiz as answers to choose from."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent

from tally.display import plural
from tally.learn.moment import Moment
from tally.vocab.training.steps import TIE_RULES, Pair
from tally_gui import theme
from tally_gui.learn.pane import CENTRE, MARGIN, RIGHT, Pane, paint_pair, pair_label, write
from tally_gui.learn.rows import PaintedRows
from tally_gui.learn.study import Study
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import STRETCH, column, row

_ROW_HEIGHTS = (23, 31)
_CHOICE_HEIGHT = 42
_BAR_HEIGHT = 14


class PairsPane(Pane):
    pointed = Signal(object)
    """At a pair, or None."""

    def __init__(self, study: Study) -> None:
        super().__init__(study, "Most frequent pairs")
        self.pairs: list[Pair] = []
        self.rows = PaintedRows("Pairs", self._describe, self._paint_row)
        self.note = Label(tone="muted", size=11, wrap=True)
        head = row(self.heading, STRETCH, self.caption, margins=(MARGIN, 16, MARGIN, 6))
        self.setLayout(column(head, (self.rows, 1), row(self.note, margins=(MARGIN, 0, 12, 12)), spacing=6))
        self.rows.chosen.connect(self.choose)
        self.rows.pointed.connect(lambda at: self.pointed.emit(self.pairs[at] if at >= 0 else None))

    def choose(self, position: int) -> None:
        if position < len(self.pairs):
            self.study.answer(self.pairs[position])

    def show_moment(self, moment: Moment) -> None:
        self._moment, scene, asking = moment, moment.scene, moment.is_asking
        self.pairs = moment.choices() if asking else list(moment.history.leaders(moment.step))
        self.heading.setText("Which is next?" if asking else "Most frequent pairs")
        score = f"{scene.right_guesses} of {scene.guesses} right"
        self.caption.setText(score if scene.quiz and scene.guesses else "" if asking else "times seen")
        self.note.setText(TIE_RULES[scene.ties] if self.pairs else "No token has a neighbour in its piece.")
        self.rows.setCursor(Qt.CursorShape.PointingHandCursor if asking else Qt.CursorShape.ArrowCursor)
        self._fit_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.pairs:
            self._fit_rows()

    def _fit_rows(self) -> None:
        even = int(self.rows.height() / self.zoom) // max(1, len(self.pairs))
        tallest = _CHOICE_HEIGHT if self._moment.is_asking else _ROW_HEIGHTS[1]
        self.rows.show_rows(len(self.pairs), max(_ROW_HEIGHTS[0], min(even, tallest)), self.zoom)

    def _tags(self, position: int) -> str:
        pair, upcoming = self.pairs[position], self._moment.next
        is_leading = upcoming is not None and pair.count == upcoming.pair.count
        standing = ["tied" if position else "next"] * is_leading
        return ", ".join(standing + ["yours"] * (pair == self._moment.scene.guess))

    def _describe(self, position: int) -> str:
        pair = self.pairs[position]
        if self._moment.is_asking:
            return f"{position + 1}: {pair_label(pair)}"
        return ", ".join(filter(None, (pair_label(pair), plural(pair.count, "time"), self._tags(position))))

    def _paint_row(self, painter: QPainter, position: int, area: QRect) -> None:
        margin = round(MARGIN / self.zoom)
        area = area.adjusted(margin, 0, -margin, 0)
        if self._moment.is_asking:
            self._paint_choice(painter, position, area)
        else:
            self._paint_bar(painter, position, area)

    def _paint_choice(self, painter: QPainter, position: int, area: QRect) -> None:
        colours, key = theme.colours(), QRect(area.left(), area.center().y() - 10, 22, 22)
        painter.setPen(colours.accent)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(key)
        write(painter, key, str(position + 1), theme.font(12, 600), colours.accent, CENTRE)
        paint_pair(painter, self._moment, self.pairs[position], area.adjusted(36, 0, 0, 0), "+")

    def _paint_bar(self, painter: QPainter, position: int, area: QRect) -> None:
        colours, pair, most, tags = (
            theme.colours(),
            self.pairs[position],
            self.pairs[0].count,
            self._tags(position),
        )
        chips = max(100, area.width() * 2 // 5)
        paint_pair(painter, self._moment, pair, QRect(area.left(), 0, chips - 6, area.height()))
        longest = area.width() - chips - 8 * len(f"{most:,}") - 8
        top = area.center().y() + 1 - _BAR_HEIGHT // 2
        bar = QRect(area.left() + chips, top, max(3, longest * pair.count // most), _BAR_HEIGHT)
        is_next, is_tied = tags.startswith("next"), tags.startswith("tied")
        painter.setPen(colours.warn if is_tied else Qt.PenStyle.NoPen)
        painter.setBrush(colours.warn if is_next else colours.warn_tint if is_tied else colours.accent)
        painter.setOpacity(1 if is_next or is_tied else 0.45)
        painter.drawRoundedRect(bar.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
        painter.setOpacity(1)
        tag_ink = colours.background if is_next else colours.warn if is_tied else colours.text
        write(painter, bar.adjusted(7, -3, 60, 2), tags, theme.font(11, 600), tag_ink)
        ink, count = colours.warn if is_next or is_tied else colours.muted, f"{pair.count:,}"
        figure = QRect(bar.right(), 0, 8 * len(count) + 8, area.height())
        write(painter, figure, count, theme.font(12, 600 if is_next else 400, tabular=True), ink, RIGHT)
