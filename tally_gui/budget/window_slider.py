"""A slider to try other windows. Each stretch of it multiplies the window by the same amount."""

from dataclasses import replace
from math import log2

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSlider, QWidget

from tally_gui.document import Document
from tally_gui.widgets.drawing import SMALL, SMALL_STRONG, Canvas, text_width
from tally_gui.widgets.layout import STRETCH, column

_STEPS = 16
"""To a doubling."""
_USUAL, _WIDE = range(11, 18), range(8, 21, 2)
"""The marks, as powers of two: 2K to 128K, or 256 to 1M for a window outside those."""
_LEFT, _RIGHT, _HANDLE = 58, 6, 16


class WindowSlider(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document, self._marks = document, _USUAL
        self._gesture = object()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(_STEPS)
        self.slider.setAccessibleName("Try another window")
        self.slider.actionTriggered.connect(
            lambda: self._set_window(2 ** (self.slider.sliderPosition() / _STEPS))
        )
        self.slider.sliderPressed.connect(self._new_gesture)
        self.slider.sliderReleased.connect(self._new_gesture)
        self.setLayout(column(self.slider, STRETCH, margins=(_LEFT, 0, _RIGHT, 0)))
        self.setFixedHeight(38)
        document.described.connect(self._follow)
        self._follow()

    def paintEvent(self, event: QPaintEvent) -> None:
        with Canvas(self) as canvas:
            canvas.text(0, 9, _LEFT, "Window", SMALL, canvas.colours.muted)
            for power in self._marks:
                is_current = 2**power == self._document.workspace.window
                text, face = (
                    f"{2 ** (power % 10)}{('', 'K', 'M')[power // 10]}",
                    SMALL_STRONG if is_current else SMALL,
                )
                left = min(
                    self._place(power) - text_width(text, face) // 2, self.width() - text_width(text, face)
                )
                canvas.text(
                    left, 29, 60, text, face, canvas.colours.text if is_current else canvas.colours.muted
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if x > _LEFT - _HANDLE:
            self._new_gesture()
            self._set_window(2 ** min(self._marks, key=lambda power: abs(self._place(power) - x)))

    def _place(self, power: int) -> int:
        share = (power - self._marks[0]) / (self._marks[-1] - self._marks[0])
        return round(_LEFT + _HANDLE / 2 + share * (self.slider.width() - _HANDLE))

    def _new_gesture(self) -> None:
        self._gesture = object()

    def _set_window(self, tokens: float) -> None:
        workspace = self._document.workspace
        grain = 2 ** (int(log2(tokens)) - 5)  # So that the figures are round ones.
        window = max(round(tokens / grain) * grain, workspace.reserve + 1)
        self._document.edit("change window", replace(workspace, window=window), gesture=self._gesture)

    def _follow(self) -> None:
        self.setEnabled(not self._document.read_only)
        if not self.slider.isSliderDown():
            power = log2(self._document.workspace.window)
            self._marks = _USUAL if _USUAL[0] <= power <= _USUAL[-1] else _WIDE
            self.slider.setRange(self._marks[0] * _STEPS, self._marks[-1] * _STEPS)
            self.slider.setValue(round(power * _STEPS))
        self.update()
