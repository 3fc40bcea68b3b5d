"""Any widget as a picture."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRect
from PySide6.QtGui import QImage, QPainter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from tally_gui import dialogs, theme

_PNG_SCALE = 2
_GENERIC_FAMILIES = {b"Inter": b"Helvetica, Arial, sans-serif", b"JetBrains Mono": b"monospace"}
"""Whoever opens the picture may not have our fonts."""


def save_picture(widget: QWidget, name: str, kind: str) -> Path | None:
    """`kind` is "png" or "svg"."""
    with _unfocused():
        picture = png_of(widget) if kind == "png" else svg_of(widget)
    title, file_filter = f"Export as {kind.upper()}", f"{kind.upper()} pictures (*.{kind})"
    return dialogs.save_bytes(widget, title, f"{name}.{kind}", picture, file_filter)


@contextmanager
def _unfocused() -> Iterator[None]:
    """A caret or a focus ring has no place in a picture."""
    if focus := QApplication.focusWidget():
        focus.clearFocus()
    yield
    if focus:
        focus.setFocus()


def png_of(widget: QWidget) -> bytes:
    image = QImage(widget.size() * _PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_PNG_SCALE)
    image.fill(theme.colours().background)
    widget.render(image)
    output = QBuffer()
    image.save(output, "PNG")  # type: ignore[call-overload]  # The stubs ask for bytes, which Qt refuses.
    return bytes(output.data().data())


def svg_of(widget: QWidget) -> bytes:
    """Widget by widget, since Qt puts a child's clips in the wrong place and lets it draw past its edges."""
    width, height = widget.width(), widget.height()
    layers = (_layer(part, widget, number) for number, part in enumerate(_family(widget)))
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n'
        f"<title>{escape(widget.accessibleName())}</title>\n"
        f'<rect width="{width}" height="{height}" fill="{theme.colours().background.name()}"/>\n'
        f"{''.join(layers)}</svg>\n"
    ).encode()
    for family, generic in _GENERIC_FAMILIES.items():
        svg = svg.replace(b'font-family="%b"' % family, b'font-family="%b, %b"' % (family, generic))
    return svg


def _family(widget: QWidget) -> Iterator[QWidget]:
    """From the back to the front."""
    yield widget
    for child in widget.children():
        if isinstance(child, QWidget) and not child.isHidden() and not child.isWindow():
            yield from _family(child)


def _layer(part: QWidget, whole: QWidget, number: int) -> str:
    output, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(output)
    generator.setSize(part.size())
    generator.setResolution(part.logicalDpiX())
    with QPainter(generator) as painter:
        part.render(painter, QPoint(), QRegion(), QWidget.RenderFlag(0))
    drawing = bytes(output.data().data()).decode()
    drawing = drawing[drawing.index("<defs>") : drawing.rindex("</svg>")]
    # Qt numbers its clips and gradients afresh in each drawing.
    drawing = re.sub(r'(<\w+ [^<>]*?(?:id="|url\(#))', rf"\1w{number}-", drawing)
    shown, above = part.rect(), part
    while above is not whole and (parent := above.parentWidget()):
        shown &= QRect(part.mapFrom(parent, QPoint()), parent.size())
        above = parent
    corner = part.mapTo(whole, QPoint())
    return (
        f'<clipPath id="w{number}"><rect x="{shown.x()}" y="{shown.y()}" width="{shown.width()}" '
        f'height="{shown.height()}"/></clipPath>\n'
        f'<g transform="translate({corner.x()},{corner.y()})" clip-path="url(#w{number})">{drawing}</g>\n'
    )
