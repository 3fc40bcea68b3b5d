"""Two small controls: a panel that drops down, and a search box that steers a list."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QWidget

from tally_gui import theme

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Popup(QDialog):
    def __init__(self, anchor: QWidget) -> None:
        # As the child of a combo box, its own children would be styled as parts of one.
        super().__init__(anchor.window(), Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(theme.colours().border)
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))


class SearchBox(QLineEdit):
    def __init__(self, name: str, hint: str, results: QWidget) -> None:
        super().__init__(placeholderText=hint)
        self.setAccessibleName(name)
        self._results = results

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS:
            QApplication.sendEvent(self._results, event)
        else:
            super().keyPressEvent(event)
