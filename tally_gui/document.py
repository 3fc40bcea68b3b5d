"""The open workspace: its history, what is selected in it, and its latest plan.

A workspace is immutable, so a step of history is just the one before and the one after.
"""

from collections import deque
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from tally.budget.outcome import Outcome
from tally.budget.plan import Plan
from tally.budget.segment import Segment
from tally.workspace.editing import differing, new_workspace
from tally.workspace.model import Workspace
from tally.workspace.opening import Saved, title_of_file
from tally.workspace.watching import Stamp
from tally_gui.budget.fitted import Fitted, work_out
from tally_gui.jobs import Job

UNTITLED = "Untitled"

_UNDO_STEPS, _UNDO_BYTES = 500, 256 * 2**20
_PATIENCE_MS = 200


class _State(NamedTuple):
    workspace: Workspace
    selection: tuple[int, ...]


class _Step(NamedTuple):
    label: str
    before: _State
    after: _State
    weight: int


class Document(QObject):
    opened = Signal()  # Another workspace altogether. The other signals follow.
    changed = Signal()
    selected = Signal()
    planned = Signal()  # There is a new plan, or the last one has become stale.
    described = Signal()  # The title, the path, or whether it is modified or read-only.

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workspace = new_workspace()
        self.selection: tuple[int, ...] = ()
        """Indexes of segments. The first is the one whose text is shown."""
        self.fitted = Fitted(self.workspace)
        self.is_stale = False
        """Whether the plan has been behind the workspace for long enough to mislead."""
        self.title, self.read_only = UNTITLED, False
        self.path: Path | None = None
        self.stamp: Stamp = None
        """The state of the file at `path` when we last read or wrote it."""
        self.saved: Workspace | None = self.workspace
        """What there is no need to save."""
        self._done: deque[_Step] = deque(maxlen=_UNDO_STEPS)
        self._undone: list[_Step] = []
        self._gesture: object = None
        self._fitting = Job(self)
        # An edit is painted before its fit starts, since the two would take turns at the interpreter.
        self._after_paint = QTimer(self, singleShot=True, interval=0)
        self._after_paint.timeout.connect(self._fit)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._grow_stale)

    @property
    def is_modified(self) -> bool:
        return self.workspace is not self.saved

    @property
    def plan(self) -> Plan | None:
        """The latest plan, which is a moment behind an edit."""
        return self.fitted.plan

    @property
    def is_current(self) -> bool:
        return self.fitted.workspace is self.workspace

    @property
    def segment(self) -> Segment | None:
        return self.workspace.segments[self.selection[0]] if self.selection else None

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def outcome(self, index: int) -> Outcome | None:
        """What the latest plan did with a segment, unless the plan is stale or rows have moved since."""
        segments = self.workspace.segments
        if self.plan is None or self.is_stale or len(self.plan.outcomes) != len(segments):
            return None
        outcome, segment = self.plan.outcomes[index], segments[index]
        return outcome if (outcome.role, outcome.segment.name) == (segment.role, segment.name) else None

    def open(
        self,
        workspace: Workspace,
        title: str,
        path: Path | None = None,
        stamp: Stamp = None,
        *,
        read_only: bool = False,
        is_saved: bool = True,
    ) -> None:
        self._done.clear()
        self._undone.clear()
        self._fitting.cancel()
        self.title, self.path, self.stamp, self.read_only = title, path, stamp, read_only
        self.saved = workspace if is_saved else None
        self.workspace, self.selection, self.fitted = workspace, (), Fitted(new_workspace())
        self.opened.emit()
        self._enter(_State(workspace, (0,)))
        self.planned.emit()

    def edit(
        self, label: str, workspace: Workspace, select: Iterable[int] | None = None, gesture: object = None
    ) -> None:
        """Take one step that can be undone. Edits in a row with the same `gesture` object are one step."""
        if self.read_only or workspace == self.workspace:
            return
        before = _State(self.workspace, self.selection)
        if gesture is not None and gesture is self._gesture:
            before = self._done.pop().before
        after = _State(workspace, self.selection if select is None else tuple(select))
        self._done.append(_Step(label, before, after, _weight(before.workspace, workspace)))
        while len(self._done) > 1 and sum(step.weight for step in self._done) > _UNDO_BYTES:
            self._done.popleft()
        self._undone.clear()
        self._enter(after, gesture)

    def undo(self) -> None:
        if self._done:
            self._undone.append(self._done.pop())
            self._enter(self._undone[-1].before)

    def redo(self) -> None:
        if self._undone:
            self._done.append(self._undone.pop())
            self._enter(self._done[-1].after)

    def select(self, indexes: Iterable[int]) -> None:
        selection = self._existing(indexes)
        if selection != self.selection:
            self.selection = selection
            self.selected.emit()

    def end_gesture(self) -> None:
        """So that undo can come back to the workspace as it is now."""
        self._gesture = None

    def mark_saved(self, saved: Saved) -> None:
        self.saved, self.path, self.stamp = saved.workspace, saved.path, saved.stamp
        self.title, self.read_only = title_of_file(saved.path), False
        self.described.emit()

    def mark_unsaved(self) -> None:
        """No file holds this workspace."""
        self.saved = None
        self.described.emit()

    def _existing(self, indexes: Iterable[int]) -> tuple[int, ...]:
        return tuple(filter(range(len(self.workspace.segments)).__contains__, indexes))

    def _enter(self, state: _State, gesture: object = None) -> None:
        self.workspace, self._gesture = state.workspace, gesture
        previous, self.selection = self.selection, self._existing(state.selection)
        self.changed.emit()
        if self.selection != previous:
            self.selected.emit()
        self.described.emit()
        self._after_paint.start()

    def _fit(self) -> None:
        if self.is_current:  # An edit was undone before its plan came.
            self._fitting.cancel()
            self._take(self.fitted)
            return
        if not self._patience.isActive():
            self._patience.start()
        # A fit under way is left to finish. Were each edit to replace it, a drag would show no plan at all.
        if not self._fitting.busy:
            self._fitting.start(partial(work_out, self.workspace), self._take)

    def _take(self, fitted: Fitted) -> None:
        self.fitted = fitted
        if self.is_current:
            self.is_stale = False
        self._patience.stop()
        self.planned.emit()
        if not self.is_current:
            self._after_paint.start()

    def _grow_stale(self) -> None:
        self.is_stale = True
        self.planned.emit()


def _weight(before: Workspace, after: Workspace) -> int:
    """Roughly the bytes that only the history holds. Each edit of a text leaves a whole copy behind."""
    weight = 8 * len(before.segments)
    if len(before.segments) == len(after.segments):
        pairs = ((before.segments[row].data, after.segments[row].data) for row in differing(before, after))
        weight += sum(len(old) for old, new in pairs if old is not new)
    return weight
