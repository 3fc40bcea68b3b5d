"""The vocabulary browser."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from tally.display import plural
from tally.errors import TallyError
from tally.vocab.inspecting.search import TokenIndex, index_of
from tally.vocab.tokenizer import Tokenizer
from tally_gui.jobs import Job, Task
from tally_gui.text.chips import hex_bytes, token_label
from tally_gui.tokens.chip_table import ChipTable, Heading
from tally_gui.widgets.buttons import Segmented
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import Divider, column
from tally_gui.widgets.popups import SearchBox

_EXAMPLES = {
    "Text": "Any part of a token, such as tion",
    "ID": "1234, or a range: 1000-1099",
    "Bytes": "In hex, such as F0 9F",
    "Pattern": r"A regular expression, such as ^\d+$",
}
_HEADINGS = Heading("Token", is_figure=False), Heading("ID", 76), Heading("Bytes", 124, is_figure=False)


class Browser(QWidget):
    token_chosen = Signal(object)
    """With its id."""

    def __init__(self) -> None:
        super().__init__()
        self.found: Sequence[int] = ()
        self._tokenizer: Tokenizer | None = None
        self._job = Job(self)
        self.kinds = Segmented(list(_EXAMPLES), "Search by")
        self.table = ChipTable("Tokens of the vocabulary", _HEADINGS)
        self.query = SearchBox("Search the vocabulary", _EXAMPLES["Text"], self.table)
        self.query.setMaxLength(500)
        self.note = Label(tone="muted", size=12, wrap=True)
        head, foot = (
            column(self.query, self.kinds, margins=(20, 12, 20, 4)),
            column(self.note, margins=(20, 8)),
        )
        self.setLayout(column(head, (self.table, 1), Divider(), foot, spacing=0))
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(lambda: self.table.selectRow(0))
        self.kinds.changed.connect(self._search)
        self.table.selectionModel().currentRowChanged.connect(self._choose)
        self.table.chosen.connect(lambda row: self.token_chosen.emit(self.found[row]))

    def set_tokenizer(self, tokenizer: Tokenizer | None) -> None:
        if tokenizer is not self._tokenizer:
            self._tokenizer = tokenizer
            self._show_none("Reading the vocabulary…")
            self._search()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.found:
            self._search()

    def _search(self) -> None:
        tokenizer, query, kind = self._tokenizer, self.query.text(), list(_EXAMPLES)[self.kinds.current()]
        self.query.setPlaceholderText(_EXAMPLES[kind])
        self._job.cancel()
        if not tokenizer:
            self._show_none("An estimate has no vocabulary to browse.")
        elif self.isVisible():
            self._job.start_task(
                lambda task: _find(index_of(tokenizer), kind, query, task), self._show, self._refuse
            )

    def _show(self, result: tuple[TokenIndex, Sequence[int]]) -> None:
        index, self.found = result

        def cells(row: int) -> list[str]:
            token = index.table.tokens[self.found[row]]
            return [token_label(token), str(self.found[row]), hex_bytes(token[:16])]

        self.table.show_rows(len(self.found), cells)
        self.table.scrollToTop()
        share = "" if self.found is index.ids else f"{len(self.found):,} of "
        hint = " Click one to see how it is built." if self.found else ""
        self.note.setText(f"{share}{plural(len(index.ids), 'token')}.{hint}")
        self.note.set_tone("muted")

    def _show_none(self, reason: str, tone: str = "muted") -> None:
        self.found = ()
        self.table.show_rows(0, lambda _: ())
        self.note.setText(reason)
        self.note.set_tone(tone)

    def _refuse(self, error: TallyError) -> None:
        self._show_none(str(error)[:1].upper() + str(error)[1:], "fail")

    def _choose(self, current: QModelIndex) -> None:
        if current.isValid():
            self.token_chosen.emit(self.found[current.row()])


def _find(index: TokenIndex, kind: str, query: str, task: Task) -> tuple[TokenIndex, Sequence[int]]:
    if not query:
        return index, index.ids
    if kind == "Pattern":
        return index, index.by_pattern(query, task.progress)
    return index, {"Text": index.by_text, "ID": index.by_id, "Bytes": index.by_bytes}[kind](query)
