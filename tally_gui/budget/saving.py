"""The workspace's own file: saving it, asking before work is lost, and the list of recent ones."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QObject
from PySide6.QtGui import QKeySequence

from tally.errors import TallyError
from tally.workspace.opening import SUFFIX, Saved, save
from tally.workspace.watching import stamp_of
from tally_gui import dialogs
from tally_gui.document import Document
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.settings import settings
from tally_gui.widgets.drawing import short
from tally_gui.widgets.labels import sentence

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
        self.writing = Job(page)

    def add_actions(self) -> None:
        self._page.add_action("File", "Save", self.save, QKeySequence.StandardKey.Save)
        self._page.add_action("File", "Save as…", self.save_as, "Ctrl+Shift+S")

    def may_let_go(self) -> bool:
        """Whether the open workspace is saved, or the user has said that it can go."""
        self._wait()
        if not self._document.is_modified:
            return True
        self._page.open_page(type(self._page))
        answer = dialogs.ask(
            self._page,
            f"Save the changes to {short(self._document.title)}?",
            "They are lost unless you save them.",
            ["Save", "Discard"],
        )
        if answer == "Save":
            self.save()
            self._wait()
        return answer == "Discard" or not self._document.is_modified

    def save(self) -> None:
        self._wait()
        path = self._document.path
        if path is None:
            self.save_as()
        elif stamp_of(path) in (self._document.stamp, None):
            self._write(path)
        else:
            title = f"{short(path.name)} has changed on disk"
            text = "Another program has written to it. Overwriting it loses those changes."
            match dialogs.ask(self._page, title, text, ["Save as…", "Overwrite"]):
                case "Save as…":
                    self.save_as()
                case "Overwrite":
                    self._write(path)

    def save_as(self) -> None:
        self._wait()
        name = self._document.path or self._document.title + SUFFIX
        chosen = dialogs.choose_save(self._page, "Save the workspace", str(name), f"Workspaces (*{SUFFIX})")
        if chosen is None:
            return
        # The chooser has asked about replacing the name that was typed, and no other.
        completed = chosen if chosen.suffix.lower() == ".json" else chosen.with_name(chosen.name + SUFFIX)
        if completed != chosen and stamp_of(completed):
            title = f"Replace {short(completed.name)}?"
            if not dialogs.ask(self._page, title, "A file of that name is there already.", ["Replace"]):
                return
        self._write(completed.absolute())

    def _write(self, path: Path) -> None:
        self._document.end_gesture()
        self.writing.start(partial(save, self._document.workspace, path), self._finish, self._refuse)

    def _finish(self, saved: Saved) -> None:
        self._document.mark_saved(saved)
        remember_file(saved.path)
        self._page.flash(f"Saved {short(saved.path.name)}")

    def _refuse(self, error: TallyError) -> None:
        advice = TallyError(f"{sentence(str(error))} File › Save as can put it somewhere else.")
        dialogs.show_error(self._page, advice, "Could not save. Your work is still open")

    def _wait(self) -> None:
        """For a save under way. The window is painted meanwhile, and keys and clicks are kept for later."""
        if self.writing.busy:
            loop = QEventLoop()
            self.writing.busy_changed.connect(loop.quit)
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
