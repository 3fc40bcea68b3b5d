"""One row of cells as glyphs, and where on it each cell lies."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby
from operator import itemgetter

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QPaintEngine,
    QPainter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from tally_gui import theme
from tally_gui.text.cells import direction, glyphs_of


class Typeface:
    """The view's font at one size, and the measures that follow from it."""

    def __init__(self, size: int, spacing: int = 0) -> None:
        """`spacing` is room after each character, which widens the gap between boxes."""
        self.size, self.spacing = size, spacing
        self.font = theme.mono(size)
        if spacing:
            self.font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spacing)
        self._metrics = QFontMetricsF(self.font)
        self.advance = self._metrics.horizontalAdvance("0" * 100) / 100
        self.row_height = round(size * 1.95)
        self.box_height = round(size * 1.65)
        self.box_top = (self.row_height - self.box_height) // 2
        self.baseline = self.box_top + round((self.box_height + self._metrics.capHeight()) / 2)
        self.width_of = lru_cache(maxsize=8192)(self._width_of)

    def _width_of(self, cell: str) -> float:
        text = glyphs_of(cell).text
        if text.isascii():
            return len(text) * self.advance
        # Ideographs are all one width, and asking a fallback font about each is slow.
        if text != "一" and len(text) == 1 and "一" < text <= "鿿":
            return self.width_of("一")
        return self._metrics.horizontalAdvance(text)


typeface = lru_cache(maxsize=None)(Typeface)


class Shape:
    def __init__(
        self, cells: Sequence[str], face: Typeface, right_to_left: bool, white_space: bool, line_ends: bool
    ) -> None:
        glyphs = [glyphs_of(cell, white_space, line_ends) for cell in cells]
        texts = list(map(itemgetter(0), glyphs))
        text = "".join(texts)
        self._is_plain = "".join(cells).isascii()
        self._is_bidirectional = right_to_left or direction(text) != "ltr"
        if self._is_bidirectional:
            face = typeface(face.size)  # spacing would part the letters of Arabic
        self.face, self._glyphs = face, glyphs
        self._extents: dict[tuple[int, int], list[tuple[float, float]]] = {}
        self._units = list(accumulate(map(len if self._is_plain else utf16_length, texts), initial=0))
        self._layout = QTextLayout(text, face.font)
        self._layout.setCacheEnabled(True)
        self._layout.setTextOption(_option(right_to_left))
        self._layout.setFormats(self._tones(list(map(itemgetter(1), glyphs))))
        self._layout.beginLayout()
        self._line = self._layout.createLine()
        self._line.setNumColumns(self._units[-1])
        self._layout.endLayout()
        self._rise = face.baseline - self._line.ascent()

    def draw(self, painter: QPainter, left: float, top: float) -> None:
        if painter.paintEngine().type() == QPaintEngine.Type.SVG and not self._is_bidirectional:
            self._draw_cells(painter, left, top + self.face.baseline)
        else:
            self._layout.draw(painter, QPointF(left, top + self._rise))

    def _draw_cells(self, painter: QPainter, left: float, baseline: float) -> None:
        """Each in its own place, so that it stays on its box in whatever font the picture is shown."""
        ink = painter.pen().color()
        painter.setFont(self.face.font)
        clip = painter.clipRegion() if painter.hasClipping() else None
        painter.setClipping(False)  # Not every program that reads SVG clips text.
        for cell, (text, tone) in enumerate(self._glyphs):
            place = QPointF(left + self.x_of(cell), baseline)
            if clip is None or clip.contains(place.toPoint() + QPoint(2, 0)):
                painter.setPen(theme.colours().tone(tone) if tone else ink)
                painter.drawText(place, text)

    def x_of(self, cell: int) -> float:
        """Where the caret stands before a cell."""
        if self._is_plain and not self._is_bidirectional:
            return self._units[cell] * self.face.advance
        return float(self._line.cursorToX(self._units[cell])[0])  # type: ignore[index]

    def extents(self, first: int, stop: int) -> list[tuple[float, float]]:
        """The stretches that these cells cover: one, or several where the direction changes."""
        if not self._is_bidirectional:
            return [(self.x_of(first), self.x_of(stop))]
        if (first, stop) not in self._extents:
            runs = self._line.glyphRuns(self._units[first], self._units[stop] - self._units[first])
            extents = self._extents[first, stop] = []
            for rect in sorted((run.boundingRect() for run in runs), key=QRectF.left):
                touches = extents and rect.left() - extents[-1][1] < 1
                extents.append((extents.pop()[0] if touches else rect.left(), rect.right()))
        return self._extents[first, stop]

    def runs_backwards(self, cell: int) -> bool:
        return self._is_bidirectional and direction(self._glyphs[cell].text) == "rtl"

    def cell_near(self, x: float) -> int:
        """The cell before which a click here puts the caret."""
        return bisect_right(self._units, self._line.xToCursor(x)) - 1

    def _tones(self, tones: list[str | None]) -> list[QTextLayout.FormatRange]:
        ranges, first = [], 0
        for tone, run in groupby(tones):
            stop = first + len(list(run))
            if tone:
                toned = QTextLayout.FormatRange()
                toned.start, toned.length = self._units[first], self._units[stop] - self._units[first]
                toned.format = _format(tone, theme.colours().dark)
                ranges.append(toned)
            first = stop
        return ranges


@lru_cache(maxsize=512)
def shape_of(
    cells: Sequence[str], face: Typeface, right_to_left: bool, white_space: bool, line_ends: bool, dark: bool
) -> Shape:
    """A shape holds the colours of its stand-ins, so each scheme has its own."""
    return Shape(cells, face, right_to_left, white_space, line_ends)


def utf16_length(text: str) -> int:
    """Qt counts in these units."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@cache
def _format(tone: str, dark: bool) -> QTextCharFormat:
    toned = QTextCharFormat()
    toned.setForeground(theme.colours().tone(tone))
    return toned


@cache
def _option(right_to_left: bool) -> QTextOption:
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    option.setFlags(QTextOption.Flag.IncludeTrailingSpaces)
    option.setTextDirection(
        Qt.LayoutDirection.RightToLeft if right_to_left else Qt.LayoutDirection.LeftToRight
    )
    return option
