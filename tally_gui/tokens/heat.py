"""Colouring each piece by its tokens per character, and the key to the colours."""

from bisect import bisect_right
from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tally.vocab.inspecting.survey import tokens_per_character
from tally.vocab.tokenizer import Piece, Token
from tally_gui import theme
from tally_gui.text.boxes import Look
from tally_gui.text.view import TokenView

_STEPS = (0.3, 0.5, 1.0, 1.5)
"""In tokens per character. English prose takes about 0.22."""
_SWATCH = 30


class Heat:
    def __init__(self, view: TokenView) -> None:
        self._view = view
        self._last: tuple[Piece | None, int] = (None, 0)

    def __call__(self, piece: Piece, token: Token) -> Look:
        if piece is not self._last[0]:  # One long piece may fill the screen.
            self._last = piece, bisect_right(_STEPS, tokens_per_character(self._view.buffer.data, piece))
        return _looks(theme.colours().dark)[self._last[1]]


class HeatKey(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(130 + _SWATCH * (len(_STEPS) + 1), 30)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        with QPainter(self) as painter:
            painter.setPen(colours.muted)
            painter.setFont(theme.font(12))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, "Tokens per character")
            painter.setFont(theme.font(10))
            for step, look in enumerate(_looks(colours.dark)):
                left = 130 + step * _SWATCH
                painter.fillRect(left, 4, _SWATCH - 1, 10, look.fill)
                if step:
                    place = QRectF(left - _SWATCH / 2, 15, _SWATCH, 14)
                    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, f"{_STEPS[step - 1]:g}")


@cache
def _looks(dark: bool) -> list[Look]:
    """Ever stronger as well as ever redder, so that the order shows without colour vision."""
    on_light = ("#EEF0F4", "#FEF1D9", "#FDDCA4", "#FBBD85", "#F5917A")
    on_dark = ("#232733", "#38301F", "#58421B", "#7E4A1D", "#A83F2B")
    return [Look(QColor(name)) for name in (on_dark if dark else on_light)]
