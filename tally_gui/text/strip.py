"""The whole text as one bar: what is omitted, what is kept, and the part that is on screen."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tally_gui import theme
from tally_gui.text.view import TokenView

_HANDLE = 15
_HATCH = 4


class CutStrip(QWidget):
    def __init__(self, view: TokenView) -> None:
        super().__init__()
        self._view = view
        self.colour: Callable[[], QColor] | None = None
        self.setFixedHeight(38)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName("Omitted and kept parts")
        view.scrolled.connect(lambda: self.update())

    def captions(self) -> tuple[str, str]:
        """Left and right, each at the end of the bar that it tells of."""
        cut = self._view.cut
        if cut is None:
            return "", ""
        about = "" if cut.exact else "~"
        omitted, kept = (
            f"{about}{cut.omitted:,} omitted",
            f"{about}{cut.kept:,} kept" if cut.kept else "none kept",
        )
        return (omitted, kept) if cut.kept_start or cut.is_dropped else (kept, omitted)

    def paintEvent(self, event: QPaintEvent) -> None:
        view, colours = self._view, theme.colours()
        if view.cut is None:
            return
        bar, outline = QRectF(0, 5, self.width(), 8), QPainterPath()
        outline.addRoundedRect(bar, 3, 3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(11))
            painter.setPen(colours.muted)
            for text, side in zip(
                self.captions(), (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight), strict=True
            ):
                painter.drawText(self.rect(), side | Qt.AlignmentFlag.AlignBottom, text)

            painter.setClipPath(outline)
            painter.fillRect(bar, colours.well)
            painter.setPen(QPen(colours.border, 1.2))
            for x in range(-8, self.width(), _HATCH):
                painter.drawLine(QPointF(x, bar.bottom()), QPointF(x + 8, bar.top()))
            left, right = self._x_of(view.cut.kept_start), self._x_of(view.cut.kept_end)
            if not view.cut.is_dropped:
                kept = QRectF(min(left, self.width() - 3), bar.top(), max(3, right - left), bar.height())
                painter.fillRect(kept, self.colour() if self.colour else colours.accent)
            painter.setClipping(False)

            left, right = self._x_of(view.top), self._x_of(view.bottom)
            width = min(max(_HANDLE, right - left), self.width() - 2)
            handle_left = max(1, min((left + right - width) / 2, self.width() - width - 1))
            painter.setPen(QPen(colours.text, 1.3))
            painter.drawRoundedRect(QRectF(handle_left, 1.5, width, _HANDLE), 4, 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = max(0.0, min(event.position().x() / self.width(), 1.0))
        self._view.centre_on(round(share * len(self._view.buffer.data)))

    def _x_of(self, offset: int) -> float:
        return self.width() * offset / max(1, len(self._view.buffer.data))
