"""Keeping a copy of each page's unsaved work, and offering those that a killed run left behind."""

import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QTimer

from tally.errors import TallyError
from tally.workspace.recovery import RecoveryFolder, Unsaved
from tally_gui.jobs import Job
from tally_gui.page import Page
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

    def take(self) -> None:
        if not self.lock.isLocked():
            with suppress(OSError):  # The write will say what is wrong.
                self.folder.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.lock.tryLock(0)

    def give_up(self) -> None:
        self.folder.discard()
        self.lock.unlock()


class Keeper(Job):
    """Copies one page's work shortly after each edit, until it is saved or let go of."""

    def __init__(self, page: Page, folder: Path, warn: Callable[[TallyError], None]) -> None:
        super().__init__(page)
        self._page, self._warn, self.claim = page, warn, _Claim(folder)
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._keep)
        page.described.connect(self._follow)

    def let_go(self) -> None:
        self.timer.stop()
        if self.claim.lock.isLocked():
            self.claim.give_up()

    def _follow(self) -> None:
        if not self._page.modified:
            self.let_go()
        elif not self.timer.isActive():  # Further edits do not put it off, or steady typing is never kept.
            self.timer.start()

    def _keep(self) -> None:
        if work := self._page.unsaved_work():
            self.claim.take()
            self.claim.folder.hold(work)
            self.start(self.claim.folder.write, lambda _: None, self._warn)


class Recovery(Banner):
    def __init__(self, show_page: Callable[[str], Page]) -> None:
        super().__init__()
        self._show_page, self._root = show_page, data_folder() / "recovery"
        self.keepers: dict[str, Keeper] = {}
        self._found: _Claim | None = None
        self._work: Unsaved | None = None
        self._has_warned = False
        self._reading = Job(self)
        self.restore_button = Button("Restore", self._restore, kind="primary")
        self.discard_button = Button("Discard", self._discard)
        self._offer_next()

    def watch(self, page: Page) -> None:
        self.keepers[page.name] = Keeper(page, self._root / os.urandom(8).hex(), self._warn)

    def shut_down(self) -> None:
        """The user has saved the work or let it go. What was found and not answered is offered again."""
        for keeper in self.keepers.values():
            keeper.let_go()
        if self._found:
            self._found.lock.unlock()

    def _warn(self, error: TallyError) -> None:
        if not self._has_warned:
            self._has_warned = True
            self.show_message(f"Unsaved work would not survive a crash, so save often: {error}")

    def _offer_next(self) -> None:
        self.hide()
        claims = map(_Claim, self._root.glob("*/"))
        self._found = next((claim for claim in claims if claim.lock.tryLock(0)), None)
        if self._found:
            self._reading.start(self._found.folder.read, self._offer, self._offer_to_discard)

    def _offer(self, work: Unsaved | None) -> None:
        self._work = work
        if work is None:
            self._discard()
            return
        when = f"{datetime.fromtimestamp(work.written):%d %b at %H:%M}"
        place = f"{short(work.title)}, on the {work.page.title()} page"
        text = f"tally was stopped with unsaved work in {place}, last edited on {when}."
        self.show_message(text, "accent", self.restore_button, self.discard_button)

    def _offer_to_discard(self, error: TallyError) -> None:
        self.show_message(f"Unsaved work was found and cannot be read: {error}", "warn", self.discard_button)

    def _restore(self) -> None:
        work = self._work
        if work and self._found and self._show_page(work.page).restore(work):
            # Its folder becomes the page's, so there is no moment at which the work is on no disk.
            keeper = self.keepers[work.page]
            keeper.claim.give_up()
            keeper.claim = self._found
            self._offer_next()

    def _discard(self) -> None:
        if self._found:
            self._found.give_up()
            if not self._found.folder.path.exists():
                self._offer_next()
