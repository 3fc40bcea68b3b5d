"""The window's header and status bar."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout, QMenuBar, QSizePolicy, QTabBar, QWidget

from tally_gui import icons, theme
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Icon, Label, caption
from tally_gui.widgets.layout import STRETCH, row

_FLASH_MS = 4000
_NARROW = 1280


class Header(QFrame):
    """The name, the pages, what is open, the menus and the way to every command."""

    def __init__(self, pages: Iterable[str], find_command: QAction) -> None:
        super().__init__()
        self.setFixedHeight(44)
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("Pages")
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for name in pages:
            self.tabs.addTab(name.title())
        self.menu_bar = QMenuBar(self)
        self.menu_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.title = Label(weight=600, elide=True)
        self.subtitle = Label(tone="muted", elide=True)
        self._search = _SearchBox(find_command)
        self._titles = _Centred(row(self.title, (self.subtitle, 1)))
        brand = Label("tally", size=15, weight=600)
        items = (_Logo(), brand, 20, self.tabs, (self._titles, 1), self.menu_bar, self._search)
        self.setLayout(row(*items, margins=(17, 0, 20, 0)))

    def show_title(self, title: str, subtitle: str) -> None:
        if (title, subtitle) != (self.title.text(), self.subtitle.text()):
            self.title.setText(title)
            self.subtitle.setText(subtitle)
            self._titles.place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._search.set_brief(self.width() < _NARROW)


class StatusBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(27)
        self.left, self.right = caption(), caption()
        self.message = Label(tone="accent", size=12, weight=500, elide=True)
        self.message.hide()
        self.setLayout(row(self.message, self.left, STRETCH, self.right, spacing=16, margins=(20, 0)))
        self._timer = QTimer(self, singleShot=True, interval=_FLASH_MS)
        self._timer.timeout.connect(self.end_flash)

    def show_status(self, left: str, right: str) -> None:
        self.left.setText(left)
        self.right.setText(right)

    def flash(self, message: str) -> None:
        self.message.setText(message)
        self.left.hide()
        self.message.show()
        self._timer.start()

    def end_flash(self) -> None:
        self.message.hide()
        self.left.show()


class _Centred(QWidget):
    """Keeps its content as near the middle of the window as its own place allows."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self._content = QWidget(self)
        self._content.setLayout(layout)

    def place(self) -> None:
        width = min(self._content.sizeHint().width(), self.width())
        ideal = (self.window().width() - width) // 2 - self.x()
        self._content.setGeometry(max(0, min(ideal, self.width() - width)), 0, width, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place()


class _Logo(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(23, 23)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icons.paint(painter, "tally-marks", self.rect(), theme.colours().text)
            icons.paint(painter, "tally-stroke", self.rect(), theme.colours().accent)


class _SearchBox(Button):
    def __init__(self, action: QAction) -> None:
        super().__init__("")
        self.follow(action)
        self.setObjectName("commands")
        self.setAccessibleName("Find a command")
        self._words = caption("Find a command")
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText).replace("+", " ")
        hint = Label(keys, "muted", size=11, weight=500)
        self.setLayout(row(Icon("search", size=14), self._words, STRETCH, hint, margins=(10, 0)))

    def set_brief(self, brief: bool) -> None:
        """Leave the room to the title."""
        self._words.setVisible(not brief)
        self.setFixedWidth(80 if brief else 200)
