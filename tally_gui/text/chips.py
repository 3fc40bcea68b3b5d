"""A token on its own, as a small box, for cards, tables and trees."""

import unicodedata
from functools import cache
from itertools import groupby

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from tally.display import to_bytes, to_text
from tally_gui import theme
from tally_gui.text.cells import glyphs_of

CHIP_HEIGHT = 22
_PADDING = 7
_LONGEST_LABEL_BYTES = 256


def token_label(token: bytes) -> str:
    """`·id`, with white space made visible. Part of a character is its bytes: `‹F0 9F›`."""
    label = ""
    for is_fragment, run in groupby(
        to_text(token[:_LONGEST_LABEL_BYTES]), lambda c: "\udc80" <= c <= "\udcff"
    ):
        if is_fragment:
            label += f"‹{hex_bytes(to_bytes(''.join(run)))}›"
        else:
            label += "".join(glyphs_of(character).text.rstrip(" ") for character in run)
    if label and unicodedata.category(label[0]).startswith("M"):
        label = f"◌{label}"  # A mark needs something to sit on.
    return label + "…" * (len(token) > _LONGEST_LABEL_BYTES)


def hex_bytes(data: bytes) -> str:
    return data.hex(" ").upper()


def chip_width(label: str) -> int:
    return _metrics().horizontalAdvance(label) + 2 * _PADDING


def paint_chip(
    painter: QPainter,
    rect: QRect,
    label: str,
    fill: QColor,
    ink: QColor | None = None,
    outline: QColor | None = None,
) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(outline or Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5) if outline else QRectF(rect), 4, 4)
    painter.setPen(ink or theme.colours().text)
    painter.setFont(theme.mono(12))
    label = _metrics().elidedText(label, Qt.TextElideMode.ElideRight, rect.width() - 2 * _PADDING + 2)
    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, label)
    painter.restore()


@cache
def _metrics() -> QFontMetrics:
    return QFontMetrics(theme.mono(12))
