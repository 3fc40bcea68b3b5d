"""Where the window goes: the stacked bar, and its legend."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import ceil

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from tally.budget.outcome import Outcome
from tally_gui.budget.fitted import Share
from tally_gui.budget.wording import title_of
from tally_gui.figures import figure, tokens_text
from tally_gui.widgets.drawing import SMALL, SMALL_STRONG, Canvas, text_width
from tally_gui.widgets.labels import dotted, plain_tip

_BAR_HEIGHT, _LEGEND_TOP, _LEGEND_LINE = 26, 34, 20
_NARROWEST_BLOCK = 4


class ShareBar(QWidget):
    chosen = Signal(int)  # The index of a segment.

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Shares of the window")
        self.setMouseTracking(True)
        self.show_shares([], exact=True)

    def show_shares(self, shares: Sequence[Share], exact: bool, limit: int | None = None) -> None:
        """`limit` is marked on a bar that passes it."""
        self.shares, self._exact, self._limit = shares, exact, limit
        self._total = max(1, sum(share.tokens for share in shares))
        self._legend = [(share, figure(share.tokens, exact or share.look == "hatched")) for share in shares]
        self.setAccessibleDescription(", ".join(f"{share.label} {text}" for share, text in self._legend))
        needs = (
            text_width(share.label[:8], SMALL) + text_width(text, SMALL_STRONG)
            for share, text in self._legend
        )
        self._widest = max(needs, default=0) + 18
        self._fit_legend()
        self.update()

    def outcome_at(self, x: float) -> Outcome | None:
        position = x / self.width() * self._total
        for share in self.shares:
            if position < share.tokens:
                ends = list(accumulate(outcome.tokens for outcome in share.outcomes))
                return share.outcomes[bisect_right(ends, position)] if ends else None
            position -= share.tokens
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, left = (self.width() + 1) / self._total, 0.0
        with Canvas(self) as canvas:
            if not self.shares:
                canvas.block(QRectF(0, 0, self.width(), _BAR_HEIGHT), canvas.colours.well, 3)
            for share in self.shares:
                for tokens in _blocks(share, _NARROWEST_BLOCK / scale):
                    start, left = round(left), left + tokens * scale
                    _paint_look(
                        canvas, QRectF(start, 0, max(1, round(left) - start - 1), _BAR_HEIGHT), share.look
                    )
            if self._limit is not None:
                canvas.fillRect(round(self._limit * scale) - 2, 0, 4, _BAR_HEIGHT, canvas.colours.panel)
                canvas.fillRect(round(self._limit * scale) - 1, 0, 2, _BAR_HEIGHT + 4, canvas.colours.fail)
            self._paint_legend(canvas)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_segment = event.position().y() < _BAR_HEIGHT and self.outcome_at(event.position().x())
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_segment else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().y() < _BAR_HEIGHT and (outcome := self.outcome_at(event.position().x())):
            self.chosen.emit(outcome.index)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_legend()
        elif (
            isinstance(event, QHelpEvent)
            and event.y() < _BAR_HEIGHT
            and (found := self.outcome_at(event.x()))
        ):
            tip = dotted(title_of(found.segment), tokens_text(found.tokens, self._exact))
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        return super().event(event)

    def _fit_legend(self) -> None:
        self._columns = 3 if 3 * self._widest + 24 <= self.width() else 2
        # It keeps two lines at least, so that the slider below does not jump as shares come and go.
        self.setFixedHeight(_LEGEND_TOP + _LEGEND_LINE * max(2, ceil(len(self.shares) / self._columns)))

    def _paint_legend(self, canvas: Canvas) -> None:
        step = (self.width() + 12) // self._columns
        for number, (share, text) in enumerate(self._legend):
            line, place = divmod(number, self._columns)
            left, y = place * step, _LEGEND_TOP + _LEGEND_LINE * line + _LEGEND_LINE // 2
            _paint_look(canvas, QRectF(left, y - 4, 9, 9), share.look)
            start = canvas.text_right(left + step - 12, y, step, text, SMALL_STRONG, canvas.colours.text)
            canvas.text(left + 14, y, start - left - 16, share.label, SMALL, canvas.colours.muted)


def _blocks(share: Share, least: float) -> list[int]:
    """The tokens of each block. Segments too small to see are drawn as one with their neighbours."""
    if not share.outcomes or share.tokens < least * len(share.outcomes):
        return [share.tokens] if share.tokens else []
    blocks = [0]
    for outcome in share.outcomes:
        if blocks[-1] >= least and outcome.tokens >= least:
            blocks.append(0)
        blocks[-1] += outcome.tokens
    return blocks


def _paint_look(canvas: Canvas, area: QRectF, look: int | str) -> None:
    colours = canvas.colours
    if isinstance(look, int):
        canvas.block(area, colours.pool(look))
    elif look == "free":
        canvas.block(area, colours.background, outline=colours.border)
    elif look == "hatched":
        canvas.hatch(area, colours.faint)
    else:
        canvas.block(area, colours.tone(look))
