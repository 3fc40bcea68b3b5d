"""Keeping a copy of unsaved work, and offering the one that a killed run left behind."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QTimer

from tally.errors import TallyError
from tally.workspace.recovery import RecoveryFolder, Unsaved
from tally_gui.budget.saving import Saver
from tally_gui.document import Document
from tally_gui.jobs import Job
from tally_gui.settings import data_folder
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.drawing import short
from tally_gui.widgets.notices import Banner

_DELAY_MS = 1500


class _Claim:
    """A recovery folder with its lock, which tells other windows that its run is alive."""

    def __init__(self, path: Path) -> None:
        self.folder, self.lock = RecoveryFolder(path), QLockFile(f"{path}.lock")
        self.lock.setStaleLockTime(0)  # A lock lasts as long as its process, however old it is.

    def give_up(self) -> None:
        self.folder.discard()
        self.lock.unlock()


class Recovery(Banner):
    def __init__(self, document: Document, saver: Saver) -> None:
        super().__init__()
        self._document, self._saver, self._root = document, saver, data_folder() / "recovery"
        self._own = _Claim(self._root / os.urandom(8).hex())
        self._found: _Claim | None = None
        self._work: Unsaved | None = None
        self._has_warned = False
        self._writing, self._reading = Job(self), Job(self)
        self.restore_button = Button("Restore", self._restore, kind="primary")
        self.discard_button = Button("Discard", self._discard)
        # Further edits do not put it off, or steady typing would never be kept.
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._keep)
        document.described.connect(self._follow)
        self._offer_next()

    def shut_down(self) -> None:
        """The user has saved the work or let it go. What was found and not answered is offered again."""
        self.timer.stop()
        self._own.give_up()
        if self._found:
            self._found.lock.unlock()

    def _follow(self) -> None:
        if not self._document.is_modified:
            self.timer.stop()
            if self._own.lock.isLocked():
                self._own.give_up()
        elif not self.timer.isActive():
            self.timer.start()

    def _keep(self) -> None:
        document = self._document
        if not self._own.lock.isLocked():
            with suppress(OSError):  # The write will say what is wrong.
                self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._own.lock.tryLock(0)
        self._own.folder.hold(Unsaved(document.workspace, document.title, document.path, document.stamp))
        self._writing.start(self._own.folder.write, lambda _: None, self._warn)

    def _warn(self, error: TallyError) -> None:
        if self._document.is_modified and not self._has_warned:
            self._has_warned = True
            self.show_message(f"Unsaved work would not survive a crash, so save often: {error}")

    def _offer_next(self) -> None:
        self.hide()
        claims = (_Claim(path) for path in self._root.glob("*/") if path != self._own.folder.path)
        self._found = next((claim for claim in claims if claim.lock.tryLock(0)), None)
        if self._found:
            self._reading.start(self._found.folder.read, self._offer, self._offer_to_discard)

    def _offer(self, work: Unsaved | None) -> None:
        self._work = work
        if work is None:
            self._discard()
            return
        when = f"{datetime.fromtimestamp(work.written):%d %b at %H:%M}"
        text = f"tally was stopped with unsaved work in {short(work.title)}, last edited on {when}."
        self.show_message(text, "accent", self.restore_button, self.discard_button)

    def _offer_to_discard(self, error: TallyError) -> None:
        self.show_message(f"Unsaved work was found and cannot be read: {error}", "warn", self.discard_button)

    def _restore(self) -> None:
        work = self._work
        if work and self._found and self._saver.may_let_go():
            # Its folder becomes ours, so there is no moment at which the work is on no disk.
            self._own.give_up()
            self._own = self._found
            self._document.open(work.workspace, work.title, work.path, work.stamp, is_saved=False)
            self._offer_next()

    def _discard(self) -> None:
        if self._found:
            self._found.give_up()
            if not self._found.folder.path.exists():
                self._offer_next()
