"""Any widget as a picture."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from tally_gui import dialogs, theme

_PNG_SCALE = 2
_GENERIC_FAMILIES = {b"Inter": b"sans-serif", b"JetBrains Mono": b"monospace"}
"""Whoever opens the picture may not have our fonts."""


def save_picture(widget: QWidget, name: str, kind: str) -> Path | None:
    """`kind` is "png" or "svg"."""
    picture = png_of(widget) if kind == "png" else svg_of(widget)
    title, file_filter = f"Export as {kind.upper()}", f"{kind.upper()} pictures (*.{kind})"
    return dialogs.save_bytes(widget, title, f"{name}.{kind}", picture, file_filter)


def png_of(widget: QWidget) -> bytes:
    image = QImage(widget.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    image.fill(theme.colours().background)
    widget.render(image)
    output = QBuffer()
    image.save(output, "PNG")  # type: ignore[call-overload]  # The stubs ask for bytes, which Qt refuses.
    return bytes(output.data().data())


def svg_of(widget: QWidget) -> bytes:
    output, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(output)
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    generator.setResolution(widget.logicalDpiX())
    generator.setTitle(widget.accessibleName())
    generator.setDescription("")
    with QPainter(generator) as painter:
        painter.fillRect(widget.rect(), theme.colours().background)
        widget.render(painter, QPoint())
    svg = bytes(output.data().data())
    for family, generic in _GENERIC_FAMILIES.items():
        svg = svg.replace(b'font-family="%b"' % family, b'font-family="%b, %b"' % (family, generic))
    return svg
