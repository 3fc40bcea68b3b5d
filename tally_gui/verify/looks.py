"""How verdicts, checks and differing bytes look, wherever they are shown."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from tally.audit.findings import Status, Verdict
from tally_gui import theme

GAP_WIDTH = 3
"""Of the mark at a place where only the other side has bytes."""


class Look(NamedTuple):
    label: str
    tone: str
    icon: str


STATUSES = {
    Status.FAILED: Look(Status.FAILED.label, "fail", "failed"),
    Status.NOT_CHECKED: Look(Status.NOT_CHECKED.label, "muted", "unchecked"),
    Status.PASSED: Look(Status.PASSED.label, "passed", "passed"),
}
VERDICTS = {
    Verdict.FAILED: Look("Failed", "fail", "failed"),
    Verdict.UNCHECKED: Look("Not verified", "warn", "warning"),
    Verdict.CONSISTENT: Look("Consistent", "accent", "info"),
    Verdict.VERIFIED: Look("Verified", "passed", "passed"),
}
"""Both run from worst to best, which is how tables sort them."""
OUTDATED = Look("Out of date", "warn", "refresh")


def paint_mark(painter: QPainter, area: QRectF, found: bool) -> QColor:
    """What was found is filled and what was expected is underlined. Gives the colour to write on it in."""
    colours = theme.colours()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    tint = colours.accent_tint if area.width() > GAP_WIDTH else colours.accent
    painter.setBrush(colours.fail if found else tint)
    painter.drawRoundedRect(area, 2, 2)
    if found:
        return colours.on_accent
    painter.fillRect(QRectF(area.left(), area.bottom() - 2, area.width(), 2), colours.accent)
    return colours.accent


def paint_runs(
    painter: QPainter,
    start: QPointF,
    runs: Iterable[tuple[str, bool]],
    found: bool,
    colour: QColor,
    size: int = 13,
) -> None:
    """Write (text, whether it is marked) pairs from `start`, the middle of the line's left end."""
    x, fonts = start.x(), (theme.mono(size), theme.mono(size, 700))
    for text, marked in runs:
        width, pen = QFontMetricsF(fonts[marked]).horizontalAdvance(text), colour
        if marked:
            width = width or GAP_WIDTH
            pen = paint_mark(painter, QRectF(x, start.y() - size / 2 - 2.5, width, size + 5), found)
        painter.setFont(fonts[marked])
        painter.setPen(pen)
        # The override keeps right-to-left text in the order of its bytes.
        painter.drawText(QPointF(x, start.y() + round(size * 0.36)), f"\u202d{text}")
        x += width
