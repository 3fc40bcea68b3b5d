"""The middle column: the token view, kept in step with the selected segment."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from tally.budget.config import Rules
from tally.budget.outcome import DroppedSegment, Outcome, TruncatedSegment
from tally.budget.segment import Segment
from tally.display import plural
from tally.workspace import editing
from tally.workspace.request_rows import is_read_only
from tally_gui import theme
from tally_gui.budget.wording import STRATEGIES, title_of
from tally_gui.document import Document
from tally_gui.figures import figure, tokens_text
from tally_gui.text.buffer import Edit
from tally_gui.text.cut import Cut
from tally_gui.text.panel import TokenPanel
from tally_gui.widgets.drawing import short
from tally_gui.widgets.labels import dotted

_ONE_LINE_HEADING = 520


class SegmentEditor(TokenPanel):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[int, int] | None = None
        """The segment's index, and how many segments there were."""
        self._reveal = False
        self._last_edit: Edit | None = None
        self._gesture = object()
        self.setMinimumWidth(340)
        self.view.edited.connect(self._take_edit)
        document.opened.connect(self._forget)
        document.changed.connect(self._show_text)
        document.selected.connect(self._show_text)
        document.planned.connect(self._show_plan)
        self._show_text()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow column, the details get a line of their own."""
        is_beside, has_room = self.title_row.indexOf(self.details) >= 0, self.width() >= _ONE_LINE_HEADING
        if is_beside != has_room:
            head = cast(QBoxLayout, self.title_row.parent())
            old, new = (head, self.title_row) if has_room else (self.title_row, head)
            old.removeWidget(self.details)
            new.insertWidget(1, self.details, int(has_room))
            self.title_row.setAlignment(self.modes, Qt.AlignmentFlag.AlignRight)

    def _forget(self) -> None:
        self._shown = None

    def _take_edit(self, edit: Edit) -> None:
        if not (self._last_edit and edit.continues(self._last_edit)):
            self._gesture = object()
        self._last_edit, self._reveal = edit, False
        workspace = editing.set_text(self._document.workspace, self._document.selection[0], self.view.data)
        self._document.edit("typing", workspace, gesture=self._gesture)

    def _show_text(self) -> None:
        document, segment = self._document, self._document.segment
        self.view.set_read_only(document.read_only or segment is None or is_read_only(segment))
        place = (document.selection[0], len(document.workspace.segments)) if segment else None
        if segment and place == self._shown:
            self.view.update_data(segment.data)
            return
        self._shown, self._last_edit, self._reveal = place, None, True
        self.show_cut(None)
        self.view.set_data(segment.data if segment else b"")
        self.view.set_placeholder(_placeholder(segment))
        self._show_plan()

    def _show_plan(self) -> None:
        document, segment, plan = self._document, self._document.segment, self._document.plan
        is_original = document.workspace.rules == Rules.ORIGINAL
        if document.is_current:
            estimate = plan.config.counter.count_bytes if plan and not plan.exact else None
            self.view.set_tokenizer(document.fitted.tokenizer, specials=is_original, estimate=estimate)
            has_tokens = plan is None or document.fitted.tokenizer is not None
            self.modes.setEnabled(has_tokens)
            self.modes.setToolTip("" if has_tokens else "This count is an estimate, with no tokens to draw.")
        if segment is None:
            self.set_heading("", "")
            return
        index = document.selection[0]
        outcome, exact = document.outcome(index), plan is None or plan.exact
        tokens = tokens_text(outcome.original_tokens, exact) if outcome else ""
        if tokens and document.workspace.separator and not is_original:
            tokens += " with separator"
        self.set_heading(title_of(segment), dotted(f"Segment {index}", tokens, *_particulars(segment, exact)))
        if outcome is None:
            self.show_cut(None)
        elif outcome.segment.data == segment.data:  # Or else the view has moved the cut with the typing.
            self.show_cut(_cut(outcome, exact), self._pool_colour)
            if self._reveal:
                self._reveal = False
                self.view.reveal_cut()

    def _pool_colour(self) -> QColor:
        names, segment = [pool.name for pool in self._document.workspace.pools], self._document.segment
        colours = theme.colours()
        return (
            colours.pool(names.index(segment.pool)) if segment and segment.pool in names else colours.accent
        )


def _cut(outcome: Outcome, exact: bool) -> Cut | None:
    if isinstance(outcome, DroppedSegment):
        return Cut(0, 0, outcome.original_tokens, 0, exact=exact)
    if isinstance(outcome, TruncatedSegment):
        marker = outcome.data[outcome.kept_end - outcome.kept_start :]
        return Cut(outcome.kept_start, outcome.kept_end, outcome.omitted, outcome.tokens, marker, exact)
    return None


def _particulars(segment: Segment, exact: bool) -> list[str]:
    return [
        f"{figure(segment.overhead, exact)} of them overhead" if segment.overhead else "",
        "linked file" if segment.file else "",
        plural(len(segment.data), "byte"),
        f"group {short(segment.group)}" if segment.group else "",
        STRATEGIES[segment.truncate] if segment.truncate else "",
    ]


def _placeholder(segment: Segment | None) -> str:
    if segment is None:
        return "Select a segment to see its tokens."
    return "This part of the request has no text." if is_read_only(segment) else "Type or paste the text."
