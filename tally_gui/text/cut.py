"""Where a truncated text is cut, and the band that says so."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from tally.display import plural
from tally_gui import icons, theme
from tally_gui.text.buffer import Edit

BAND_HEIGHT = 42


class Cut(NamedTuple):
    """The bytes from `kept_start` to `kept_end` are sent, and then `marker`. None are, if they are equal."""

    kept_start: int
    kept_end: int
    omitted: int
    kept: int
    marker: bytes = b""
    exact: bool = True

    @property
    def is_dropped(self) -> bool:
        return self.kept_start == self.kept_end

    def sends(self, offset: int, size: int) -> bool:
        return (
            not self.is_dropped
            and self.kept_start <= offset
            and (offset < self.kept_end or self.kept_end >= size)
        )

    def after(self, edit: Edit, size_before: int) -> "Cut":
        """The same cut in the edited text, which serves until the next plan."""
        typed_at_the_end = self.kept_end == size_before and not self.is_dropped
        end = edit.moved(self.kept_end + typed_at_the_end) - typed_at_the_end
        return self._replace(kept_start=edit.moved(self.kept_start), kept_end=end)

    def labels(self, size: int) -> dict[int, str]:
        """What to say at each offset where a band is drawn."""
        tokens = f"{'' if self.exact else '~'}{plural(self.omitted, 'token')}"
        not_sent = "is not sent" if self.omitted == 1 else "are not sent"
        if self.is_dropped:
            return {0: f"Dropped: the {tokens} below {not_sent}"}
        labels = {}
        if 0 < self.kept_start < size:
            labels[self.kept_start] = f"Cut here: the {tokens} above {not_sent}"
        if self.kept_end < size:
            what = (
                f"a short note replaces the {tokens} below"
                if self.marker
                else f"the {tokens} below {not_sent}"
            )
            labels[self.kept_end] = f"Cut here: {what}"
        return labels


def paint_band(painter: QPainter, band: QRect, label: str, icon: str) -> None:
    colours, middle = theme.colours(), band.top() + band.height() // 2 + 0.5
    dashes = QPen(colours.warn, 1)
    dashes.setDashPattern([4, 4])
    painter.setPen(dashes)
    painter.drawLine(QPointF(band.left(), middle), QPointF(band.right(), middle))

    painter.setFont(theme.font(12, 600))
    label = painter.fontMetrics().elidedText(label, Qt.TextElideMode.ElideRight, band.width() - 60)
    width = painter.fontMetrics().horizontalAdvance(label) + 44
    pill = QRectF((band.width() - width) // 2 + 0.5, middle - 12, width, 24)
    edge = colours.warn.toRgb()
    edge.setAlpha(110)
    painter.setPen(edge)
    painter.setBrush(colours.warn_tint)
    painter.drawRoundedRect(pill, 12, 12)
    icons.paint(painter, icon, QRect(int(pill.left()) + 9, int(middle) - 7, 15, 15), colours.warn)
    painter.setPen(colours.warn)
    painter.drawText(pill.adjusted(30, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, label)
