"""What every page gives the window, and may ask of it."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from PySide6.QtCore import QByteArray, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHeaderView, QMenu, QSplitter, QWidget

from tally.errors import TallyError
from tally_gui.settings import settings

if TYPE_CHECKING:
    from tally.workspace.recovery import Unsaved
    from tally_gui.window import MainWindow

P = TypeVar("P", bound="Page")
Shortcut = str | QKeySequence | QKeySequence.StandardKey | None


class Page(QWidget):
    name: ClassVar[str]

    described = Signal()  # The title or the status changed.
    flashed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.title, self.subtitle, self.modified = "", "", False
        self.status = ("", "")
        self.first_focus: QWidget = self
        """Not a focus proxy: with one, Qt leaves the page out of the window's chain of Tab stops."""
        self.menus: dict[str, QMenu] = {}
        self._remembered: dict[str, QSplitter | QHeaderView] = {}

    def set_title(self, title: str, subtitle: str = "", modified: bool = False) -> None:
        self.title, self.subtitle, self.modified = title, subtitle, modified
        self.described.emit()

    def set_status(self, left: str, right: str = "") -> None:
        self.status = (left, right)
        self.described.emit()

    def flash(self, message: str) -> None:
        """Say in the status bar, for a moment, that something happened."""
        self.flashed.emit(message)

    def menu(self, path: str) -> QMenu:
        """This page's part of a menu, such as "File", or a submenu, such as "File/Open recent"."""
        if path not in self.menus:
            parent, _, title = path.rpartition("/")
            menu = QMenu(title, self)
            if parent:
                self.menu(parent).addMenu(menu)
            self.menus[path] = menu
        return self.menus[path]

    def add_action(
        self,
        menu: str,
        text: str,
        slot: Callable[..., object],
        shortcut: Shortcut = None,
        *,
        checked: bool | None = None,
    ) -> QAction:
        """A command whose shortcut works while the page shows. With `checked`, `slot` gets the new state."""
        action = make_action(self, text, slot, shortcut, checked)
        self.menu(menu).addAction(action)
        return action

    def add_separator(self, menu: str) -> None:
        self.menu(menu).addSeparator()

    def remember(self, key: str, widget: QSplitter | QHeaderView) -> None:
        """Give a widget the sizes it had last time, and keep them for next time."""
        key = f"{self.name}/{key}"
        self._remembered[key] = widget
        if isinstance(state := settings().value(key), QByteArray):
            widget.restoreState(state)

    def save_layout(self) -> None:
        store = settings()
        for key, widget in self._remembered.items():
            store.setValue(key, widget.saveState())

    def open_page(self, kind: type[P]) -> P:
        """Go to another page, to hand it something."""
        return self._window().open_page(kind)

    def set_presenting(self, presenting: bool) -> None:
        self._window().set_presenting(presenting)

    def open_paths(self, paths: list[Path]) -> None:
        """Take files from the command line or a drop. Those that a page has no use for go to Budget."""
        self._window().show_page("budget").open_paths(paths)

    def open_example(self, name: str) -> None:
        raise TallyError(f"the {self.name.title()} page has no example named {name!r}")

    def started(self) -> None:
        """The program has started on this page, with nothing to open."""

    def can_close(self) -> bool:
        """The chance to ask about unsaved work."""
        return True

    def unsaved_work(self) -> "Unsaved | None":
        """What a kill would lose. It is asked for while the page is `modified`."""
        return None

    def restore(self, work: "Unsaved") -> bool:
        """Take back what `unsaved_work` gave in a run that was killed. False if the user would rather not."""
        return False

    def shut_down(self) -> None:
        """The window is closing: end whatever a cancelled job would leave running."""

    def _window(self) -> "MainWindow":
        return cast("MainWindow", self.window())


def make_action(
    owner: QWidget,
    text: str,
    slot: Callable[..., object],
    shortcut: Shortcut = None,
    checked: bool | None = None,
) -> QAction:
    action = QAction(text, owner)
    if isinstance(shortcut, QKeySequence.StandardKey):
        action.setShortcuts(shortcut)
    elif shortcut:
        action.setShortcut(QKeySequence(shortcut))
    if checked is None:
        action.triggered.connect(lambda: slot())
    else:
        action.setCheckable(True)
        action.setChecked(checked)
        action.toggled.connect(slot)
    owner.addAction(action)
    return action
