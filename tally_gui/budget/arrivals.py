"""All that comes into the page: files that are opened or dropped, the clipboard, and the examples."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from tally.budget.config import Rules
from tally.budget.segment import Segment
from tally.chat.reading import LoggedRequest
from tally.errors import EncodingError, TallyError
from tally.workspace import opening
from tally.workspace.editing import new_workspace
from tally.workspace.file import load_workspace
from tally.workspace.model import Workspace
from tally.workspace.requests import import_request
from tally_gui import dialogs, theme
from tally_gui.budget.incoming import Incoming, incoming
from tally_gui.budget.request_chooser import RequestChooser
from tally_gui.budget.saving import Saver, forget_files, recent_files, remember_file
from tally_gui.budget.wording import menu_text
from tally_gui.document import UNTITLED, Document
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.widgets.drawing import short

EXAMPLES = {"support-agent": "Support agent", "retrieval": "Retrieval", "long-chat": "Long chat"}

Arrival = opening.Contents | Path
"""A path is a text that is not UTF-8, whose encoding has to be asked for."""


class Arrivals(QObject):
    segments_came = Signal(object, object)  # And the row to put them before, or None.
    vocabulary_came = Signal(object)

    def __init__(self, page: Page, document: Document, saver: Saver) -> None:
        super().__init__(page)
        self._page, self._document, self._saver = page, document, saver
        self.reading, self._importing = Job(page), Job(page)
        self._waiting: deque[tuple[Callable[[], Sequence[Arrival]], int | None]] = deque()
        self.reading.busy_changed.connect(self._read_next, Qt.ConnectionType.QueuedConnection)
        keys = QKeySequence.StandardKey
        page.add_action("File", "New", lambda: self.replace(new_workspace(), UNTITLED), keys.New)
        self.open_action = page.add_action("File", "Open…", self._open, keys.Open)
        self._recent = page.menu("File/Open recent")
        self._recent.aboutToShow.connect(self._list_recent)
        for name, title in EXAMPLES.items():
            page.add_action("File/Open an example", title, partial(self.open_example, name))
        page.add_separator("File")
        self.import_actions = [
            page.add_action("File", "Import a request…", self._import_file, "Ctrl+I"),
            page.add_action("File", "Paste a request", self._import_clipboard, "Ctrl+Shift+V"),
        ]
        page.add_separator("File")

    def replace(self, workspace: Workspace, title: str, read_only: bool = False) -> bool:
        agreed = self._saver.may_let_go()
        if agreed:
            self._document.open(workspace, title, read_only=read_only)
        return agreed

    def open_example(self, name: str) -> None:
        if name not in EXAMPLES:
            raise TallyError(f"no example is named {name!r}. Use {' or '.join(EXAMPLES)}")
        workspace = load_workspace(theme.RESOURCES / "examples" / f"{name}{opening.SUFFIX}")
        if self.replace(workspace, name):
            sizes = [len(segment.data) for segment in workspace.segments]
            self._document.select([sizes.index(max(sizes))])  # The longest has the most to show.

    def take(self, arrival: Incoming, place: int | None = None) -> None:
        """Do with files or text what they are for. Plain text becomes segments, before the row `place`."""
        if isinstance(arrival, list):
            self._read_files(arrival, opening.open_any, place)
        elif arrival:
            self._read(lambda: [opening.open_pasted(arrival)], place)

    def paste(self) -> None:
        self.take(self._clipboard())

    def add_files(self) -> None:
        self._read_files(dialogs.choose_files(self._page, "Add files as segments"), opening.linked_segment)

    def add_clipboard(self) -> None:
        """As text, even if it is a request."""
        held = self._clipboard()
        if isinstance(held, list):
            self._read_files(held, opening.linked_segment)
        elif held:
            self._read(lambda: [opening.text_segment(held)])

    def _clipboard(self) -> Incoming:
        if not (held := incoming(QApplication.clipboard().mimeData())):
            self._page.flash("The clipboard holds no text")
        return held

    def _open(self) -> None:
        if path := dialogs.choose_file(self._page, "Open"):
            self._read_files([path], opening.open_chosen)

    def _import_file(self) -> None:
        if path := dialogs.choose_file(self._page, "Import a request"):
            self._read(lambda: [opening.open_requests(path)])

    def _import_clipboard(self) -> None:
        held = self._clipboard()
        if isinstance(held, list):
            self._read(lambda: [opening.open_requests(held[0])])
        elif held:
            self._read(lambda: [opening.pasted_requests(held)])

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in recent_files():
            self._recent.addAction(menu_text(f"{path.name}  ·  {path.parent}"), partial(self.take, [path]))
        self._recent.addSeparator()
        self._recent.addAction("Clear recent files", forget_files).setEnabled(bool(recent_files()))

    def _read_files(
        self, paths: list[Path], read: Callable[[Path, Rules], opening.Contents], place: int | None = None
    ) -> None:
        rules = self._document.workspace.rules

        def read_one(path: Path) -> Arrival:
            try:
                return read(path, rules)
            except EncodingError:
                if opening.is_json(path):
                    raise
                return path

        if paths:
            self._read(lambda: [read_one(path) for path in paths], place)

    def _read(self, work: Callable[[], Sequence[Arrival]], place: int | None = None) -> None:
        """Everything is read before anything is asked or changed, so a bad file costs nothing."""
        self._waiting.append((work, place))
        self._read_next()

    def _read_next(self) -> None:
        # In turn, since a job would forget a slow file for a paste that followed it.
        if self._waiting and not self.reading.busy:
            work, place = self._waiting.popleft()
            self.reading.start(work, partial(self._use, place), self._refuse)

    def _refuse(self, error: TallyError) -> None:
        dialogs.show_error(self._page, error, "Could not open that")

    def _use(self, place: int | None, arrivals: Sequence[Arrival]) -> None:
        whole = [each for each in arrivals if isinstance(each, opening.Saved | opening.Requests)]
        if whole and len(arrivals) > 1:
            advice = "Open it alone, or use Segment > Add files to take them all as text"
            self._refuse(TallyError(f"one of those files is a workspace or a request. {advice}."))
            return
        segments: list[Segment] = []
        for arrival in arrivals:
            match arrival:
                case opening.Saved():
                    self._open_saved(arrival)
                case opening.Requests():
                    self._choose_request(arrival)
                case opening.Vocabulary():
                    self.vocabulary_came.emit(arrival.path)
                case Segment():
                    segments.append(arrival)
                case _ if (text := dialogs.read_text_file(self._page, arrival)) is not None:
                    segments.append(opening.text_segment(text, arrival.name))
        if segments:
            self.segments_came.emit(segments, place)

    def _open_saved(self, saved: opening.Saved) -> None:
        stamp = self._document.stamp
        if not self._saver.may_let_go():
            return
        if self._document.path == saved.path and self._document.stamp != stamp:
            return  # The answer was to save into this very file, so what we read from it is out of date.
        self._document.open(saved.workspace, opening.title_of_file(saved.path), saved.path, saved.stamp)
        remember_file(saved.path)

    def _choose_request(self, found: opening.Requests) -> None:
        if len(found.requests) == 1:
            self._import(found.title, found.requests[0])
            return
        chooser = RequestChooser(self._page, short(found.title), found.requests)
        chooser.chosen.connect(lambda request: self._import(f"{found.title}-{request.line}", request))
        chooser.open()

    def _import(self, title: str, request: LoggedRequest) -> None:
        self._importing.start(
            lambda: import_request(request.body, request.model),
            lambda workspace: self.replace(workspace, title),
            self._refuse,
        )
