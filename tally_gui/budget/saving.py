"""The workspace's own file: saving it, asking before work is lost, and the list of recent ones."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit

from tally.workspace.file import save_workspace
from tally.workspace.opening import SUFFIX, title_of_file
from tally.workspace.watching import stamp_of
from tally_gui import dialogs
from tally_gui.budget.wording import short
from tally_gui.document import Document
from tally_gui.page import Page
from tally_gui.settings import settings

_RECENT, _MOST_RECENT = "budget/recent", 10


def recent_files() -> list[Path]:
    return [Path(name) for name in str(settings().value(_RECENT, "")).splitlines()]


def remember_file(path: Path) -> None:
    paths = [path, *(other for other in recent_files() if other != path)]
    settings().setValue(_RECENT, "\n".join(map(str, paths[:_MOST_RECENT])))


def forget_files() -> None:
    settings().remove(_RECENT)


class Saver(QObject):
    def __init__(self, page: Page, document: Document) -> None:
        super().__init__(page)
        self._page, self._document = page, document

    def add_actions(self) -> None:
        self._page.add_action("File", "Save", self.save, QKeySequence.StandardKey.Save)
        self._page.add_action("File", "Save as…", self.save_as, "Ctrl+Shift+S")

    def may_let_go(self) -> bool:
        """Whether the open workspace is saved, or the user has said that it can go."""
        self._finish_typing()
        if not self._document.is_modified:
            return True
        self._page.open_page(type(self._page))
        answer = dialogs.ask(
            self._page,
            f"Save the changes to {short(self._document.title)}?",
            "They are lost unless you save them.",
            ["Save", "Discard"],
        )
        return answer == "Discard" or (answer == "Save" and self.save())

    def save(self) -> bool:
        path = self._document.path
        if path is None:
            return self.save_as()
        if stamp_of(path) in (self._document.stamp, None):
            return self._write(path)
        answer = dialogs.ask(
            self._page,
            f"{short(path.name)} has changed on disk",
            "Another program has written to it. Overwriting it loses those changes.",
            ["Save as…", "Overwrite"],
        )
        return self._write(path) if answer == "Overwrite" else bool(answer) and self.save_as()

    def save_as(self) -> bool:
        name = self._document.path or self._document.title + SUFFIX
        chosen = dialogs.choose_save(self._page, "Save the workspace", str(name), f"Workspaces (*{SUFFIX})")
        if chosen is None:
            return False
        # The chooser has asked about replacing the name that was typed, and no other.
        completed = chosen if chosen.suffix else chosen.with_name(chosen.name + SUFFIX)
        if completed != chosen and stamp_of(completed):
            title = f"Replace {short(completed.name)}?"
            if not dialogs.ask(self._page, title, "A file of that name is there already.", ["Replace"]):
                return False
        return self._write(completed.absolute())

    def _write(self, path: Path) -> bool:
        self._finish_typing()
        with dialogs.reporting(self._page, "Could not save. Your work is still open"):
            save_workspace(self._document.workspace, path)
            self._document.mark_saved(path, title_of_file(path), stamp_of(path))
            remember_file(path)
            self._page.flash(f"Saved {short(path.name)}")
            return True
        return False

    def _finish_typing(self) -> None:
        """A figure or a name counts once it is typed, though Enter was not pressed."""
        box = self._page.focusWidget()
        if isinstance(box, QAbstractSpinBox):
            box.interpretText()
        elif isinstance(box, QLineEdit):
            box.clearFocus()
