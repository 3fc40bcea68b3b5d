"""The main window: it holds the pages, and shows the title, menus and status of the current one."""

import os
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QWidget

from tally_gui import dialogs, icons, jobs, theme
from tally_gui.bars import Header, StatusBar
from tally_gui.commands import Command, CommandFinder, commands_in
from tally_gui.page import P, Page, make_action
from tally_gui.paths import files_in
from tally_gui.recovery import Recovery
from tally_gui.settings import settings
from tally_gui.widgets.labels import Label, dotted
from tally_gui.widgets.layout import column, order_tabs

# Each is the class NamePage in tally_gui/NAME/page.py, imported and built on the first visit.
PAGES: tuple[str, ...] = ("budget", "tokens", "verify", "learn")


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self._own_menus = {title: QMenu(title, self) for title in ("File", "View", "Help")}
        self._bar_menus: list[QMenu] = []
        self._find = make_action(self, "Find a command…", self.find_command, "Ctrl+K")
        self._add_own_actions()
        self.header = Header(PAGES, self._find)
        self.header.tabs.currentChanged.connect(lambda index: self.show_page(PAGES[index]))
        self.status_bar = StatusBar()
        self.recovery = Recovery(self.show_page)
        centre = QWidget()
        centre.setLayout(column(self.header, self.recovery, (self._stack, 1), self.status_bar, spacing=0))
        self.setCentralWidget(centre)
        self.setWindowIcon(icons.icon("tally", theme.colours().accent, sizes=(32, 128)))
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))
        if isinstance(geometry := settings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    @property
    def page(self) -> Page:
        return cast(Page, self._stack.currentWidget())

    def show_page(self, name: str) -> Page:
        return self.open_page(_page_class(name))

    def open_page(self, kind: type[P]) -> P:
        page = self._built(kind)
        if page is not self.page or not self._bar_menus:
            # Left to itself, Qt would put the focus ring on the first button of the toolbar.
            focus = (
                self.header.tabs if self.header.tabs.hasFocus() else page.focusWidget() or page.first_focus
            )
            self._stack.setCurrentWidget(page)
            self._show_menus(page)
            self._describe()
            self.status_bar.end_flash()
            if kind.name in PAGES:
                self.header.tabs.setCurrentIndex(PAGES.index(kind.name))
            focus.setFocus()
        return page

    def open_paths(self, paths: list[Path]) -> None:
        """Give files to the page that they belong on."""
        self.show_page(page_for(paths) or self.page.name).open_paths(paths)

    def set_presenting(self, presenting: bool) -> None:
        self.header.setVisible(not presenting)
        self.status_bar.setVisible(not presenting)
        self._set_full_screen(presenting)

    def commands(self) -> list[Command]:
        """Every action: the current page's, the window's, then the other pages'."""
        others = [page for name in PAGES if (page := self._built(_page_class(name))) is not self.page]
        own = (each for title, menu in self._own_menus.items() for each in commands_in(menu, None, title))
        return [
            *_page_commands(self.page),
            *(command for command in own if command.action is not self._find),
            *(command for page in others for command in _page_commands(page)),
        ]

    def find_command(self) -> None:
        finder = CommandFinder(self, list(_page_commands(self.page)), self.commands)
        finder.chosen.connect(self._run)
        finder.show()

    def shut_down(self) -> None:
        for page in self.pages.values():
            page.shut_down()
        self.recovery.shut_down()
        jobs.cancel_all()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(page.can_close() for page in list(self.pages.values())):
            event.ignore()
            return
        if self._is_full_screen():
            self._set_full_screen(False)
        settings().setValue("geometry", self.saveGeometry())
        for page in self.pages.values():
            page.save_layout()
        self.shut_down()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # Opening may ask a question, and the program that the files came from waits until we return.
        QTimer.singleShot(0, self, partial(self.open_paths, files_in(event.mimeData())))
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _built(self, kind: type[P]) -> P:
        if kind.name not in self.pages:
            page = self.pages[kind.name] = kind()
            page.described.connect(self._describe)
            page.flashed.connect(self.status_bar.flash)
            self.recovery.watch(page)
            self._stack.addWidget(page)
            order_tabs(page)
        return cast(P, self.pages[kind.name])

    def _describe(self) -> None:
        page = self.page
        self.header.show_title(page.title, dotted(page.subtitle, "Edited" if page.modified else ""))
        self.status_bar.show_status(*page.status)
        self.setWindowTitle(f"{page.title}[*] — tally" if page.title else "tally[*]")
        self.setWindowModified(page.modified)

    def _add_own_actions(self) -> None:
        file, view, help_ = self._own_menus.values()
        file.addAction(make_action(self, "Quit", self.close, "Ctrl+Q"))
        for number, name in enumerate(PAGES, 1):
            go = partial(self.show_page, name)
            view.addAction(make_action(self, f"Go to {name.title()}", go, f"Ctrl+{number}"))
        view.addSeparator()
        themes, group = QMenu("Theme", self), QActionGroup(self)
        for choice in theme.CHOICES:
            action = make_action(self, f"{choice.title()} theme", partial(_choose_theme, choice))
            action.setCheckable(True)
            action.setChecked(choice == theme.notifier().choice)
            themes.addAction(group.addAction(action))
        view.addMenu(themes)
        view.addAction(
            make_action(self, "Full screen", lambda: self._set_full_screen(not self._is_full_screen()), "F11")
        )
        help_.addActions([self._find, make_action(self, "About tally", self._about)])

    def _show_menus(self, page: Page) -> None:
        """Rebuild the menu bar, so that no other page's shortcuts stay in reach."""
        bar = self.header.menu_bar
        _empty(bar)
        for menu in self._bar_menus:
            _empty(menu)
            menu.deleteLater()
        self._bar_menus = []
        extra = [title for title in page.menus if "/" not in title and title not in self._own_menus]
        for title in ("File", *sorted(extra, key=lambda title: title != "Edit"), "View", "Help"):
            parts = [menus[title] for menus in (page.menus, self._own_menus) if title in menus]
            menu = QMenu(title, bar)
            menu.aboutToShow.connect(partial(_merge, menu, parts))
            _merge(menu, parts)
            bar.addMenu(menu)
            self._bar_menus.append(menu)

    def _run(self, command: Command) -> None:
        if command.page:
            self.open_page(type(self.pages[command.page]))
        command.action.trigger()

    def _is_full_screen(self) -> bool:
        """The native window knows. The widget forgets when its layout outgrows a small screen."""
        native = self.windowHandle()
        return bool(native) and native.windowState() == Qt.WindowState.WindowFullScreen

    def _set_full_screen(self, full: bool) -> None:
        native, flag = self.windowHandle(), Qt.WindowState.WindowFullScreen
        native.setWindowStates(native.windowStates() | flag if full else native.windowStates() & ~flag)

    def _about(self) -> None:
        from importlib.metadata import version

        dialog = dialogs.Dialog(self, f"tally {version('tally-inspector')}", "Close")
        text = (
            "An inspector for LLM context windows. It makes no network connection.\n\n"
            "Free software under the Apache License 2.0. It uses Qt through PySide6 (LGPL 3), "
            "and the Inter and JetBrains Mono typefaces (SIL Open Font License)."
        )
        dialog.body.addWidget(Label(text, "muted", wrap=True))
        dialog.cancel_button.hide()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.open()


def page_for(paths: list[Path]) -> str | None:
    """The page that these files need, if they need one in particular."""
    for path in paths:
        from tally.audit.opening import is_audit_file

        # Unlike Path's, these tests never raise.
        is_model = os.path.isfile(path / "tokenizer.json") and not os.path.isfile(path / "SHA256SUMS")  # noqa: PTH113
        if is_model:
            return "budget"
        # As a segment, a key would be on show, and saved with the workspace.
        if os.path.isdir(path) or path.suffix.lower() in (".zip", ".key") or is_audit_file(path):  # noqa: PTH112
            return "verify"
    return None


def _page_class(name: str) -> type[Page]:
    return cast(type[Page], getattr(import_module(f"tally_gui.{name}.page"), f"{name.title()}Page"))


def _page_commands(page: Page) -> Iterator[Command]:
    for title, menu in list(page.menus.items()):
        if "/" not in title:
            yield from commands_in(menu, page.name, f"{page.name.title()} › {title}")


def _merge(menu: QMenu, parts: list[QMenu]) -> None:
    _empty(menu)
    for part in parts:
        part.aboutToShow.emit()
        menu.addActions(part.actions())
        menu.addSeparator()


def _empty(menu: QWidget) -> None:
    # PySide's clear() disowns the actions, and those that belong to a page would then be deleted.
    for action in menu.actions():
        menu.removeAction(action)


def _choose_theme(choice: str) -> None:
    settings().setValue("theme", choice)
    theme.apply(choice)
