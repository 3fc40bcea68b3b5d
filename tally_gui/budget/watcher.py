"""Following the workspace's file, and the linked ones, as other programs change them.

It looks once a second, off the UI thread. The system's notices miss files that are replaced by renaming,
as editors and git do, and those on a network drive.
"""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from tally.display import plural
from tally.errors import TallyError
from tally.workspace.editing import reload_files
from tally.workspace.links import link_to
from tally.workspace.opening import Saved, open_saved
from tally.workspace.watching import LinkNews, Stamp, look_at_links, stamp_of
from tally_gui.document import Document
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.drawing import short
from tally_gui.widgets.labels import sentence
from tally_gui.widgets.notices import Banner

_INTERVAL_MS = 1000


class Watcher(Banner):
    def __init__(self, page: Page, document: Document, saving: Job) -> None:
        super().__init__()
        self._page, self._document, self._saving = page, document, saving
        self._links: dict[str, Stamp] = {}
        self._known: tuple[Path | None, Stamp] = (None, None)
        self._noticed: Stamp = None
        """The file's state when we last looked, so that each change is told once."""
        self._looking, self._reading = Job(self), Job(self)
        self.reload_button = Button("Reload", partial(self._read, asked=True))
        self.timer = QTimer(self, interval=_INTERVAL_MS)
        self.timer.timeout.connect(self._look)
        self.timer.start()
        document.opened.connect(self._start_again)
        document.described.connect(self._follow_saving)
        saving.busy_changed.connect(self._stop_looking)  # Our own write is no news.

    def _start_again(self) -> None:
        self._links = {}
        self._forget_file()

    def _follow_saving(self) -> None:
        if self._known != (self._document.path, self._document.stamp):
            self._forget_file()

    def _stop_looking(self) -> None:
        self._looking.cancel()
        self._reading.cancel()

    def _forget_file(self) -> None:
        self._stop_looking()
        self._known, self._noticed = (self._document.path, self._document.stamp), self._document.stamp
        self.hide()

    def _look(self) -> None:
        path, workspace, links = self._document.path, self._document.workspace, self._links
        if not (self._looking.busy or self._reading.busy or self._saving.busy or self._document.read_only):
            self._looking.start(
                lambda: (stamp_of(path) if path else None, look_at_links(workspace, links)),
                lambda news: self._take(*news),
            )

    def _take(self, stamp: Stamp, news: LinkNews) -> None:
        self._take_links(news)
        path = self._document.path
        if path is None or stamp == self._noticed:
            return
        self._noticed = stamp
        if stamp is None:
            self._document.mark_unsaved()
            self.show_message(f"{short(path.name)} is no longer on disk. Save to keep this work.")
        else:
            self._read(asked=False)

    def _take_links(self, news: LinkNews) -> None:
        document, path = self._document, self._document.path
        self._links = news.seen
        if news.problems:
            self.show_message(f"{sentence(str(news.problems[0]))} Save to keep the text that it had.")
            document.mark_unsaved()  # The saved file may name only the link, and this be the last copy.
        if news.changes:
            # The saved file names a link, not its text, so it is as true after the reload as before.
            is_saved = not document.is_modified and all(
                path and link_to(file, path.parent) for file in news.changes
            )
            document.edit("reload", reload_files(document.workspace, news.changes))
            if path and is_saved:
                document.mark_saved(Saved(document.workspace, path, document.stamp))
            first, *others = news.changes
            what = plural(len(news.changes), "linked file") if others else short(Path(first).name)
            self._page.flash(f"Reloaded {what}")

    def _read(self, asked: bool) -> None:
        if path := self._document.path:
            self._reading.start(partial(open_saved, path), partial(self._compare, asked), self._unreadable)

    def _compare(self, asked: bool, saved: Saved) -> None:
        document, name = self._document, short(saved.path.name)
        if saved.workspace == document.saved and not asked:
            document.stamp = saved.stamp  # Touched, and no different.
            self._forget_file()
        elif document.is_modified and saved.workspace != document.workspace and not asked:
            advice = "Reload it, which can be undone, or go on with your own edits."
            self.show_message(f"{name} has changed on disk. {advice}", "warn", self.reload_button)
        else:
            document.edit("reload", saved.workspace)
            document.end_gesture()
            document.mark_saved(Saved(document.workspace, saved.path, saved.stamp))
            self._forget_file()
            self._page.flash(f"Reloaded {name}")

    def _unreadable(self, error: TallyError) -> None:
        self._document.mark_unsaved()
        self.show_message(f"The file has changed on disk and can no longer be opened: {error}")
