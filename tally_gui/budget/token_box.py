"""A spin box for a number of tokens."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QSpinBox

from tally import limits
from tally_gui import theme


class TokenBox(QSpinBox):
    def __init__(self, least: int = 0, step: int = 128, unset: str = "") -> None:
        """With `unset`, the least value is shown as those words."""
        super().__init__(minimum=least, maximum=limits.TOKENS, singleStep=step)
        self.setSpecialValueText(unset)
        self.gesture = object()
        """All that is done in one visit to the box is one step to undo."""
        self.setKeyboardTracking(False)
        self.setAccelerated(True)
        self.setFont(theme.font(13, 500))
        self.setLocale(self.locale().Language.English)  # The page writes 8,192 everywhere else.
        self.setGroupSeparatorShown(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: int) -> None:
        """Set the value without announcing it as the user's."""
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def sizeHint(self) -> QSize:
        return QSize(106, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.gesture = object()
        super().focusInEvent(event)
