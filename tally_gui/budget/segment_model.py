"""The segments of the open workspace, as a table."""

from enum import IntEnum
from typing import Any

from PySide6.QtCore import Qt

from tally.budget.explain import explain
from tally.budget.outcome import Outcome
from tally.budget.segment import Segment
from tally.workspace.editing import differing
from tally.workspace.model import Workspace
from tally_gui.budget.rows import Index, RowModel
from tally_gui.budget.wording import preview, reason, title_of
from tally_gui.document import Document
from tally_gui.figures import figure
from tally_gui.widgets.drawing import short
from tally_gui.widgets.labels import plain_tip

Role = Qt.ItemDataRole


class Column(IntEnum):
    """The first five are named for the field of a segment that they edit."""

    NAME = 0
    ROLE = 1
    PRIORITY = 2
    POOL = 3
    SCORE = 4
    TOKENS = 5
    FATE = 6

    @property
    def heading(self) -> str:
        return "#" if self == Column.NAME else self.name.title()

    @property
    def is_editable(self) -> bool:
        return self <= Column.SCORE


_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
_FLAGS = [_FIXED | Qt.ItemFlag.ItemIsEditable if column.is_editable else _FIXED for column in Column]


class SegmentModel(RowModel):
    columns = len(Column)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._workspace = Workspace()
        self.pool_numbers: dict[str, int] = {}

    @property
    def segments(self) -> tuple[Segment, ...]:
        return self._workspace.segments

    def follow(self) -> None:
        before, workspace = self._workspace, self._document.workspace
        if (len(before.segments), before.pools) == (len(workspace.segments), workspace.pools):
            self._workspace = workspace
            if rows := differing(before, workspace):
                # A group's bracket reaches into the neighbours.
                self.refresh(max(0, rows[0] - 1), min(rows[-1] + 1, self.count - 1))
            return
        with self.changing(len(workspace.segments)):
            self._workspace = workspace
            self.pool_numbers = {pool.name: number for number, pool in enumerate(workspace.pools)}

    def outcome(self, row: int) -> Outcome | None:
        return self._document.outcome(row) if self.segments is self._document.workspace.segments else None

    @property
    def exact(self) -> bool:
        return self._document.plan is None or self._document.plan.exact

    @property
    def pending(self) -> str:
        """What stands for a count that is not there."""
        return "–" if self._document.fitted.error else "…"

    def figures(self, row: int) -> object:
        """All that a row shows of the plan."""
        if outcome := self.outcome(row):
            return self.exact, outcome.fate, outcome.original_tokens, outcome.tokens
        return self.exact, self.pending

    def cells(self, row: int) -> tuple[str, ...]:
        segment, outcome = self.segments[row], self.outcome(row)
        return (
            str(row),
            short(segment.role),
            segment.priority.value,
            short(segment.pool or "–"),
            f"{segment.score:g}" if segment.score else "–",
            figure(outcome.original_tokens, self.exact) if outcome else self.pending,
            outcome.fate.title() if outcome else "",
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS[index.column()]

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return (
            Column(section).heading if role == Role.DisplayRole and orientation.name == "Horizontal" else None
        )

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role == Role.DisplayRole:
            return self.cells(row)[column]
        if role == Role.AccessibleTextRole and column == Column.NAME:
            return f"{row}, {title_of(self.segments[row])}, {preview(self.segments[row])}"
        if role == Role.ToolTipRole and column >= Column.TOKENS and self._document.plan and self.outcome(row):
            return plain_tip(reason(explain(self._document.plan, row), self.exact))
        return None
