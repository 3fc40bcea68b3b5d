"""The table of where the tokens go."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from tally.display import plural
from tally.vocab.inspecting.survey import PieceUse
from tally_gui.text.chips import token_label
from tally_gui.tokens.chip_table import ChipTable, Heading
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import Divider, column

_HEADINGS = (
    Heading("Piece", is_figure=False),
    Heading("Times", 78),
    Heading("Tokens", 76),
    Heading("Total", 82),
)


class PiecesTab(QWidget):
    order_changed = Signal()
    chosen = Signal(object)
    """With the piece's text."""

    def __init__(self) -> None:
        super().__init__()
        self.uses: list[PieceUse] = []
        self.table = ChipTable("Pieces", _HEADINGS)
        self.note = Label(tone="muted", size=12, wrap=True)
        header = self.table.horizontalHeader()
        header.setSortIndicator(PieceUse._fields.index("total"), Qt.SortOrder.DescendingOrder)
        header.sortIndicatorChanged.connect(self.order_changed)
        header.sortIndicatorChanged.connect(self.table.rows.show_order)
        self.table.rows.show_order(header.sortIndicatorSection(), header.sortIndicatorOrder())
        self.table.chosen.connect(lambda row: self.chosen.emit(self.uses[row].text))
        self.setLayout(column((self.table, 1), Divider(), column(self.note, margins=(20, 8)), spacing=0))

    @property
    def order(self) -> tuple[str, bool]:
        """The field to sort by, and whether the greatest comes first."""
        header = self.table.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return PieceUse._fields[header.sortIndicatorSection()], descending

    def sort_by(self, field: str) -> None:
        order = Qt.SortOrder.AscendingOrder if field == "text" else Qt.SortOrder.DescendingOrder
        self.table.horizontalHeader().setSortIndicator(PieceUse._fields.index(field), order)

    def show_uses(self, uses: list[PieceUse], distinct: int) -> None:
        if uses != self.uses:
            self.uses = uses
            self.table.show_rows(len(uses), self._cells)
        shown = f"{len(uses):,} of " if len(uses) < distinct else ""
        self.note.setText(f"{shown}{plural(distinct, 'distinct piece')}. Click one to go to it.")

    def show_none(self, reason: str) -> None:
        self.show_uses([], 0)
        self.note.setText(reason)

    def _cells(self, row: int) -> list[str]:
        text, *figures = self.uses[row]
        return [token_label(text[:300].encode()), *(f"{figure:,}" for figure in figures)]
