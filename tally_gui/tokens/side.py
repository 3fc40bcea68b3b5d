"""The panel beside the text, and the background work that keeps it true."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QTabWidget

from tally.chat.cost import cost_of, dollars
from tally.errors import TallyError
from tally.vocab.inspecting.hidden import HiddenCost, hidden_costs
from tally.vocab.inspecting.survey import PieceUse, Survey, count_characters
from tally_gui.jobs import Job, Task
from tally_gui.tokens.browser import Browser
from tally_gui.tokens.choice import Choice
from tally_gui.tokens.column import Column
from tally_gui.tokens.columns import Columns
from tally_gui.tokens.hidden_tab import HiddenTab
from tally_gui.tokens.pieces_tab import PiecesTab
from tally_gui.tokens.summary import Summary
from tally_gui.widgets.labels import dotted
from tally_gui.widgets.layout import Panel, column

_COUNTING = "Counting…"
_MOST_ROWS = 2000
_LONG_TEXT_BYTES = 50_000
_PAUSE_MS = 150
"""A long text is looked at again only when typing pauses, since a busy thread would slow the next key."""


class SidePanel(Panel):
    """The counts come first, then the pieces, then the hidden costs. An edit starts again from the first."""

    surveyed = Signal()
    costs_changed = Signal()
    failed = Signal(object)

    def __init__(self, columns: Columns) -> None:
        super().__init__()
        self._columns = columns
        self._survey: Survey | None = None
        self._counting, self._surveying, self._seeking = Job(self), Job(self), Job(self)
        self.summary, self.pieces, self.hidden, self.browser = Summary(), PiecesTab(), HiddenTab(), Browser()
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Details")
        self.tabs.setStyleSheet("QTabWidget::tab-bar { left: 8px }")
        for tab, title in (
            (self.pieces, "Pieces"),
            (self.hidden, "Hidden costs"),
            (self.browser, "Vocabulary"),
        ):
            self.tabs.addTab(tab, title)
        self.setLayout(column(self.summary, (self.tabs, 1), spacing=0))
        self.setMinimumWidth(350)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._count)
        self.pieces.order_changed.connect(self._count)

    def start_afresh(self) -> None:
        """What is on show belongs to another text or vocabulary."""
        self._forget(_COUNTING)
        self._count()

    def follow_edit(self) -> None:
        if len(self._columns.first.view.buffer.data) > _LONG_TEXT_BYTES:
            self._cancel()
            self._show_out_of_date()
            self._pause.start()
        else:
            self._count()

    def _show_out_of_date(self) -> None:
        """Until each part's new figures come."""
        self.summary.show_out_of_date()
        self.hidden.show_out_of_date()
        self.pieces.note.setText(_COUNTING)
        for each in self._columns.shown:
            each.count.setEnabled(False)
        self.costs_changed.emit()

    def _cancel(self) -> None:
        self._pause.stop()
        for job in self._counting, self._surveying, self._seeking:
            job.cancel()

    def _count(self) -> None:
        first = self._columns.first
        data, specials = first.view.data, first.specials
        chosen = {each: each.choice for each in self._columns.shown if each.choice}
        self._cancel()
        if first not in chosen:
            return

        def count(task: Task) -> tuple[dict[Column, int], int]:
            counts: dict[Column, int] = {}
            for each, choice in chosen.items():
                task.progress(len(counts), len(chosen))
                counts[each] = choice.counter(specials)(data)
            return counts, count_characters(data)

        def show(result: tuple[dict[Column, int], int]) -> None:
            counts, characters = result
            self.summary.show_count(chosen[first], counts[first], characters, len(data))
            for each, tokens in counts.items():
                each.count.setText(_compared(chosen[each], tokens, counts[first]))
                each.count.setEnabled(True)
            self._look_closer(chosen[first], data, specials)

        self._counting.start_task(count, show, self._fail)

    def _look_closer(self, choice: Choice, data: bytes, specials: bool) -> None:
        if not choice.tokenizer:
            self.summary.show_pieces(None)
            self.pieces.show_none("An estimate has no pieces. Choose a model with a public tokenizer.")
            self._seek(choice, data, specials)
            return
        survey, order = self._survey, self.pieces.order
        if not survey or (survey.tokenizer, survey.specials) != (choice.tokenizer, specials):
            survey = self._survey = Survey(choice.tokenizer, specials)

        def look(task: Task) -> list[PieceUse]:
            survey.update(data, task.progress)
            return survey.leading(_MOST_ROWS, *order)

        def show(uses: list[PieceUse]) -> None:
            self.summary.show_pieces(survey.pieces)
            self.pieces.show_uses(uses, survey.distinct)
            if not uses:
                self.pieces.show_none("The pieces that take the most tokens will be listed here.")
            self.surveyed.emit()
            self._seek(choice, data, specials)

        self._surveying.start_task(look, show, self._fail)

    def _seek(self, choice: Choice, data: bytes, specials: bool) -> None:
        def show(costs: list[HiddenCost]) -> None:
            self.hidden.show_costs(costs, exact=bool(choice.tokenizer))
            self._title_costs(len(costs))

        count = choice.counter(specials)
        self._seeking.start_task(lambda task: hidden_costs(data, count, task.progress), show, self._fail)

    def _fail(self, error: TallyError) -> None:
        self._forget("Not counted")
        self.failed.emit(error)

    def _forget(self, reason: str) -> None:
        self.summary.show_pending()
        self.pieces.show_none(reason)
        self.hidden.show_none(reason)
        for each in self._columns.shown:
            each.count.setText(reason)
        self._title_costs(0)

    def _title_costs(self, kinds: int) -> None:
        title = f"Hidden costs ({kinds})" if kinds else "Hidden costs"
        self.tabs.setTabText(self.tabs.indexOf(self.hidden), title)
        self.costs_changed.emit()


def _compared(choice: Choice, tokens: int, first: int) -> str:
    """`1,234 tokens · +5% · $0.003`"""
    cost = cost_of(choice.model, tokens) if choice.model else None
    change = f"{tokens / first - 1:+.1%}".replace("-", "−") if first and tokens != first else ""
    count = f"{choice.figure(tokens)} token{'s' * (tokens != 1)}"
    return dotted(count, change, dollars(cost.input) if cost else "")
