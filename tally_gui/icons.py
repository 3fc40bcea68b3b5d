"""The line icons in resources/icons, drawn in any colour and sharp at any scale."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from tally_gui import theme


def paint(painter: QPainter, name: str, rect: QRect | QRectF, colour: QColor) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _renderer(name, colour.name()).render(painter, QRectF(rect))
    painter.restore()


def icon(name: str, colour: QColor, sizes: tuple[int, ...] = (16, 32, 48)) -> QIcon:
    result = QIcon()
    for size in sizes:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint(painter, name, pixmap.rect(), colour)
        result.addPixmap(pixmap)
    return result


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    drawing = (theme.RESOURCES / "icons" / f"{name}.svg").read_bytes()
    return QSvgRenderer(drawing.replace(b"currentColor", colour.encode()))
