"""Find a command: every action of every page, by typing part of its name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tally_gui import theme
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import column

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


@dataclass(frozen=True)
class Command:
    action: QAction
    page: str | None  # None for the window's own.
    place: str

    @property
    def name(self) -> str:
        return "&".join(part.replace("&", "") for part in self.action.text().split("&&"))


def commands_in(menu: QMenu, page: str | None, place: str) -> Iterator[Command]:
    menu.aboutToShow.emit()  # Some menus fill themselves at the last moment.
    for action in menu.actions():
        if isinstance(submenu := action.menu(), QMenu):
            yield from commands_in(submenu, page, f"{place} › {submenu.title()}")
        elif action.isVisible() and not action.isSeparator():
            yield Command(action, page, place)


def matching(commands: list[Command], query: str) -> list[Command]:
    """Those that hold every word. Usable ones come first, then the better matches, then as given."""
    query = query.casefold().strip()
    words = query.split()

    def rank(command: Command) -> tuple[bool, bool, int]:
        name = command.name.casefold()
        return not command.action.isEnabled(), not name.startswith(query), sum(w not in name for w in words)

    found = (each for each in commands if all(w in f"{each.name} {each.place}".casefold() for w in words))
    return sorted(found, key=rank)


class CommandFinder(QDialog):
    chosen = Signal(object)

    def __init__(
        self, window: QWidget, at_hand: list[Command], everything: Callable[[], list[Command]]
    ) -> None:
        """`everything` may have pages to build, so it waits until the finder is seen or typed in."""
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._everything = cache(everything)
        self.query = QLineEdit(placeholderText="Find a command")
        self.query.setAccessibleName("Find a command")
        self.query.installEventFilter(self)
        self.results = QTreeWidget(columnCount=3)
        self.results.setHeaderHidden(True)
        self.results.setRootIsDecorated(False)
        self.results.setAccessibleName("Commands")
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = self.results.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(1, 220)
        header.resizeSection(2, 120)
        self._nothing = Label("No command has those words.", "muted")
        self._nothing.setContentsMargins(9, 4, 0, 0)
        self.setLayout(column(self.query, self._nothing, self.results, margins=10))
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._choose)
        self.results.itemClicked.connect(self._choose)
        self._list(at_hand)
        self.resize(680, 420)
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 52)))
        self.query.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            QApplication.sendEvent(self.results, event)
            return True
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._everything.cache_info().currsize:
            QTimer.singleShot(0, self, self._search)

    def _search(self) -> None:
        self._list(self._everything())

    def _list(self, commands: list[Command]) -> None:
        self._shown = matching(commands, self.query.text())
        self.results.clear()
        for command in self._shown:
            action = command.action
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            name = command.name + ("  ✓" if action.isChecked() else "")
            item = QTreeWidgetItem(self.results, [name, command.place, keys])
            item.setDisabled(not action.isEnabled())
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for aside in (1, 2):
                item.setForeground(aside, theme.colours().muted)
        self._nothing.setVisible(not self._shown)
        self.results.setCurrentIndex(self.results.model().index(0, 0))

    def _choose(self) -> None:
        index = self.results.currentIndex()
        if index.isValid() and self._shown[index.row()].action.isEnabled():
            self.accept()
            self.chosen.emit(self._shown[index.row()])
