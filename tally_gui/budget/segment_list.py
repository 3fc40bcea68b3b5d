"""The left column: the list of segments, between its Add button and its total."""

from PySide6.QtWidgets import QMenu

from tally_gui.budget.segment_commands import SegmentCommands
from tally_gui.budget.segment_model import Column
from tally_gui.budget.segment_row import FATE_INDENT
from tally_gui.budget.segment_table import SegmentTable
from tally_gui.document import Document
from tally_gui.figures import figure
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Label, heading
from tally_gui.widgets.layout import STRETCH, Divider, Panel, column, row


class SegmentList(Panel):
    def __init__(self, document: Document, commands: SegmentCommands, add_menu: QMenu) -> None:
        super().__init__(surface="background")
        self._document = document
        self.table = SegmentTable(document, commands)
        self._add = Button("Add", icon="plus")
        self._add.setMenu(add_menu)
        self.offered, self.sent = Label(weight=600), Label(tone="muted", size=12)
        self.sent.setContentsMargins(0, 0, 8, 0)
        self._total = row(Label("Total offered", "muted", size=12), STRETCH, self.offered, self.sent)
        self._total.setSpacing(FATE_INDENT)
        top = row(heading("Segments"), STRETCH, self._add, margins=(20, 8, 16, 7))
        self.setLayout(column(top, (self.table, 1), Divider(), self._total, spacing=0))
        self.table.laid_out.connect(self._line_up)
        document.planned.connect(self._show_totals)
        document.described.connect(lambda: self._add.setEnabled(not document.read_only))

    def _line_up(self, edges: list[int]) -> None:
        """Put each total under its column, as far as there is room."""
        self._total.setContentsMargins(edges[Column.ROLE], 13, 0, 13)
        self.sent.setMinimumWidth(self.table.width() - edges[Column.FATE] - FATE_INDENT)

    def _show_totals(self) -> None:
        plan = None if self._document.is_stale else self._document.plan
        self.offered.setText(
            figure(self._document.fitted.offered, plan.exact) if plan else self.table.segments.pending
        )
        self.sent.setText(f"{figure(plan.tokens_used, plan.exact)} sent" if plan else "")
