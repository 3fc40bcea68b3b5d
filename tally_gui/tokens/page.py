"""`TokensPage`: puts the parts together, and holds the text's file."""

from pathlib import Path

from PySide6.QtGui import QShowEvent

from tally.display import plural, printable, to_bytes
from tally.errors import TallyError
from tally.vocab.inspecting.hidden import Kind, without
from tally.vocab.tokenizer import Tokenizer
from tally.workspace.opening import is_vocabulary
from tally.workspace.recovery import Unsaved
from tally_gui import dialogs
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.text.find import FindBar
from tally_gui.text.history import EditHistory
from tally_gui.tokens.choice import Choice
from tally_gui.tokens.columns import Columns
from tally_gui.tokens.commands import Commands
from tally_gui.tokens.example import TOUR
from tally_gui.tokens.finding import Finder
from tally_gui.tokens.ids_pane import IdsPane
from tally_gui.tokens.side import SidePanel
from tally_gui.tokens.transfer import Transfer
from tally_gui.tokens.why import WhyPanel
from tally_gui.unsaved import saved_or_discarded
from tally_gui.widgets.labels import dotted
from tally_gui.widgets.layout import Panel, column, splitter
from tally_gui.widgets.notices import Banner, ProgressStrip

_FIRST_MODEL = "gpt-4o"
_PLACEHOLDER = "Type or paste any text, or drop a file here. It stays on this computer."


class TokensPage(Page):
    name = "tokens"

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self._untitled = "Untitled"
        self.columns, self.why, self.banner = Columns(), WhyPanel(), Banner()
        self.view = self.columns.first.view
        self.ids, self.side, self.find_bar = IdsPane(self.view), SidePanel(self.columns), FindBar(self.view)
        self.history = EditHistory(self.view)
        self.finder = Finder(self, self.columns, self.why)
        self.transfer = Transfer(self, self.columns, self.history)
        self.commands = Commands(self)
        self._fixing = Job(self)
        self._lay_out()
        self._connect()
        self.view.set_placeholder(_PLACEHOLDER)
        self.first_focus = self.view
        self._describe()

    # What the window and other pages ask for

    def open_paths(self, paths: list[Path]) -> None:
        """A vocabulary's file is counted with. Any other is opened as the text."""
        path = paths[0]
        text = "" if is_vocabulary(path) else dialogs.read_text_file(self, path)
        if text is None:
            return
        if is_vocabulary(path, text):
            self.columns.first.choose(str(path))
        elif self.can_close():
            self._begin(to_bytes(text), path)
        if len(paths) > 1:
            self.flash(f"This page takes one file at a time, so only {printable(path.name)} was opened")

    def open_example(self, name: str) -> None:
        if name != "tour":
            raise TallyError(f"the Tokens page has no example named {name!r}. It has tour.")
        if self.can_close():
            self._begin(TOUR.encode(), untitled="A tour of tokens")

    def browse(self, tokenizer: Tokenizer, label: str) -> None:
        self.columns.first.use(Choice(label, tokenizer))
        self.commands.search_vocabulary()

    def compare(self, tokenizer: Tokenizer, label: str, other: str, text: str | bytes = b"") -> None:
        self.columns.first.use(Choice(label, tokenizer))
        self.columns.show_columns(2)
        self.columns.shown[1].choose(other)
        if text and self.can_close():
            self._begin(to_bytes(text))

    def can_close(self) -> bool:
        question = f"The text on the Tokens page, {self.title}, has changes that are not saved."
        return not self.modified or saved_or_discarded(self, "Save the text?", question, self.save)

    def unsaved_work(self) -> Unsaved:
        return Unsaved.of_texts("tokens", {self.title: self.view.data})

    def restore(self, work: Unsaved) -> bool:
        if may_restore := self.can_close():
            self._begin(b"".join(work.texts().values()), untitled=work.title)
            self.history.resetClean()
        return may_restore

    def showEvent(self, event: QShowEvent) -> None:
        # Not before, since the command finder builds every page.
        if not self.columns.first.wanted:
            self.columns.first.choose(_FIRST_MODEL, is_model=True)

    # The text

    def new(self) -> None:
        if self.can_close():
            self._begin(b"")

    def choose_and_open(self) -> None:
        if path := dialogs.choose_file(self, "Open a text"):
            self.open_paths([path])

    def save(self) -> bool:
        """Always asks where, since the file that was opened may be in another encoding."""
        name = str(self.path or "text.txt")
        if path := dialogs.save_bytes(self, "Save the text as UTF-8", name, self.view.data):
            self.path = path
            self.history.setClean()
            self._describe()
        return path is not None

    def fix(self, kind: Kind) -> None:
        data = self.view.data
        self._fixing.start(lambda: without(data, kind), self.history.change_to)

    def show_cost(self, kind: Kind) -> None:
        self.side.tabs.setCurrentWidget(self.side.hidden)
        self.finder.go_to_cost(self.side.hidden.costs[kind])

    def set_specials(self, specials: bool) -> None:
        for each in self.columns.all:
            each.set_specials(specials)
        self.columns.changed.emit()

    def _begin(self, data: bytes, path: Path | None = None, untitled: str = "Untitled") -> None:
        self.path, self._untitled = path, untitled
        self.view.set_data(data)
        self.history.clear()
        self._start_afresh()
        self.view.setFocus()

    # Keeping the parts in step

    def _lay_out(self) -> None:
        texts = splitter(self.columns, self.ids, sizes=(740, 310))
        progress = ProgressStrip(self.transfer.export_job, "Exporting")
        progress.setContentsMargins(20, 6, 20, 6)
        upper = Panel(column(self.find_bar, progress, (texts, 1), spacing=0))
        left = splitter(upper, self.why, vertical=True, sizes=(500, 280))
        for panes in texts, left:  # Both sides give way in a small window.
            panes.setStretchFactor(0, 2)
            panes.setStretchFactor(1, 1)
        panes = splitter(left, self.side, sizes=(1060, 380))
        for key, each in ("texts", texts), ("tree", left), ("side", panes):
            self.remember(key, each)
        self.setLayout(column(self.commands.toolbar, self.banner, (panes, 1), spacing=0))

    def _connect(self) -> None:
        side, finder = self.side, self.finder
        self.columns.changed.connect(self._start_afresh)
        self.view.text_changed.connect(self._follow_edit)
        self.history.cleanChanged.connect(self._describe)
        for each in self.columns.all:
            each.view.piece_clicked.connect(
                lambda piece, own=each: finder.explain(own, piece, own.view.caret)
            )
            each.view.status_changed.connect(self._show_status)
            if each.view is not self.view:
                each.view.edited.connect(self.history.record)
        self.ids.view.piece_clicked.connect(
            lambda piece: finder.explain(self.columns.first, piece, self.ids.view.caret)
        )
        side.failed.connect(lambda error: self.banner.show_message(str(error), "fail"))
        side.surveyed.connect(finder.explain_something)
        side.pieces.chosen.connect(finder.go_to_piece)
        side.hidden.show_asked.connect(self.show_cost)
        side.hidden.fix_asked.connect(self.fix)
        side.browser.token_chosen.connect(self._explain_token)

    def _follow_edit(self) -> None:
        self._fixing.cancel()
        self.banner.hide()
        self.side.follow_edit()
        self._describe()

    def _start_afresh(self) -> None:
        source = self.view.source
        self.banner.hide()
        self.why.clear()
        has_tokens = any(each.view.source.has_tokens or not each.choice for each in self.columns.shown)
        self.why.setVisible(has_tokens)
        self.ids.setVisible(has_tokens and len(self.columns.shown) == 1)
        self.side.browser.set_tokenizer(source.tokenizer)
        self.side.start_afresh()
        self._show_status(self.view.status)
        self._describe()

    def _explain_token(self, id_: int) -> None:
        if tokenizer := self.view.source.tokenizer:
            self.why.show_token(tokenizer, self.columns.first.label, id_)

    def _describe(self) -> None:
        data = self.view.buffer.data
        modified = bool(data) and not self.history.isClean()
        self.set_title(self.path.name if self.path else self._untitled, plural(len(data), "byte"), modified)
        self.commands.refresh()

    def _show_status(self, place: str) -> None:
        first, kind = self.columns.first, "Exact count" if self.view.source.has_tokens else "Estimate"
        self.set_status(dotted(kind, first.label) if first.choice else "", dotted(place, "Offline"))
