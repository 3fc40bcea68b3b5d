"""Text and swatches for the views that paint their own rows."""

from functools import cache, lru_cache
from typing import NamedTuple, Self

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QTextLayout
from PySide6.QtWidgets import QWidget

from tally.display import printable
from tally_gui import icons, theme

LINE_HEIGHT = 18
LONGEST_LABEL = 160


class Face(NamedTuple):
    size: int
    weight: int = 400


BODY, MEDIUM, STRONG = Face(13), Face(13, 500), Face(13, 600)
SMALL, SMALL_MEDIUM, SMALL_STRONG = Face(12), Face(12, 500), Face(12, 600)


class Canvas(QPainter):
    """A painter that knows the theme. A `y` is the middle of a line of text."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.colours = theme.colours()
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setLayoutDirection(Qt.LayoutDirection.LeftToRight)

    def __enter__(self) -> Self:
        return self

    def text(self, left: int, y: int, room: int, text: str, face: Face, colour: QColor) -> int:
        """Write from `left`, eliding what does not fit in `room`. Gives where the text ends."""
        shown, width = _elided(text, face, room)
        self.setFont(_font(face))
        self.setPen(colour)
        self.drawText(left, y + round(face.size * 0.36), shown)
        return left + width

    def text_right(self, right: int, y: int, room: int, text: str, face: Face, colour: QColor) -> int:
        """Write up to `right`. Gives where the text starts."""
        left = right - _elided(text, face, room)[1]
        self.text(left, y, room, text, face, colour)
        return left

    def paragraph(self, left: int, top: int, width: int, text: str, colour: QColor) -> None:
        self.setPen(colour)
        _wrapped(text, width).draw(self, QPointF(left, top))

    def icon(self, left: int, y: int, name: str, colour: QColor, size: int = 14) -> None:
        icons.paint(self, name, QRect(left, y - size // 2, size, size), colour)

    def block(self, area: QRectF, fill: QColor, radius: float = 2, outline: QColor | None = None) -> None:
        self.setPen(outline or Qt.PenStyle.NoPen)
        self.setBrush(fill)
        self.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5) if outline else area, radius, radius)

    def hatch(self, area: QRectF, colour: QColor, gap: int = 4) -> None:
        """Stripes, for room that is set aside or on loan."""
        self.save()
        self.setClipRect(area, Qt.ClipOperation.IntersectClip)
        self.fillRect(area, self.colours.well)
        self.setPen(QPen(colour, 1.2))
        for x in range(int(area.left() - area.height()), int(area.right()) + 1, gap):
            self.drawLine(QPointF(x, area.bottom()), QPointF(x + area.height(), area.top()))
        self.restore()


def short(text: str) -> str:
    """Users' text for one line of a label. It is cut first, since a name may be a megabyte long."""
    return printable(text[:LONGEST_LABEL])


def text_width(text: str, face: Face) -> int:
    return _elided(text, face, 2**20)[1]


def paragraph_height(text: str, width: int) -> int:
    return _wrapped(text, width).lineCount() * LINE_HEIGHT if text else 0


@cache
def _font(face: Face) -> QFont:
    return theme.font(*face)


@lru_cache(maxsize=1024)
def _elided(text: str, face: Face, room: int) -> tuple[str, int]:
    metrics = QFontMetrics(_font(face))
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room)
    return shown, metrics.horizontalAdvance(shown)


@lru_cache(maxsize=128)
def _wrapped(text: str, width: int) -> QTextLayout:
    layout = QTextLayout(text.replace("\n", "\u2028"), _font(SMALL))
    option = layout.textOption()
    option.setWrapMode(option.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        line.setPosition(QPointF(0, line.lineNumber() * LINE_HEIGHT + 1))
    layout.endLayout()
    return layout
