"""The Segment menu: every edit to the selected segments."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from tally.budget.config import Rules
from tally.budget.segment import Priority, Segment
from tally.display import plural
from tally.errors import TallyError
from tally.workspace import editing
from tally.workspace.request_rows import frame_new_rows, is_read_only, tied_rows
from tally_gui import dialogs
from tally_gui.budget.pool_dialog import PoolDialog
from tally_gui.budget.segment_model import Column
from tally_gui.budget.wording import STRATEGIES, menu_text
from tally_gui.document import Document
from tally_gui.page import Page
from tally_gui.widgets.drawing import short

_NUMBERS: dict[str, tuple[Callable[[str], float], str]] = {
    "score": (float, "a number, such as 0.75"),
    "overhead": (int, "a whole number of tokens"),
}


class SegmentCommands(QObject):
    edit_requested = Signal(object)  # A column, for the list to edit in place.

    def __init__(self, page: Page, document: Document, caret: Callable[[], int]) -> None:
        super().__init__(page)
        self._page, self._document, self._caret = page, document, caret
        self._needing_rows: list[QAction] = []
        self._add("Duplicate", self._duplicate, "Ctrl+D")
        self._split = self._add("Split at the cursor", self._split_at_caret, "Ctrl+Return")
        self._add("Move up", lambda: self.move_to(min(document.selection) - 1), "Alt+Up")
        self._add("Move down", lambda: self.move_to(min(document.selection) + 1), "Alt+Down")
        self.delete = self._add("Delete", self._delete)
        self.delete.setShortcuts([QKeySequence("Del"), QKeySequence("Backspace")])
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # Elsewhere they are for text.
        page.add_separator("Segment")
        self._add("Rename", partial(self.edit_requested.emit, Column.NAME), "F2")
        self._add("Change role", partial(self.edit_requested.emit, Column.ROLE), "Shift+F2")
        self._add("Change score", partial(self.edit_requested.emit, Column.SCORE), "Ctrl+F2")
        self.menu = page.menu("Segment")
        self.menus = {Column.PRIORITY: page.menu("Segment/Priority"), Column.POOL: page.menu("Segment/Pool")}
        self._choices: dict[tuple[str, Any], QAction] = {}
        for number, priority in enumerate(Priority, 1):
            self._add_choice("Priority", priority.title(), "priority", priority, f"Ctrl+Alt+{number}")
        self.menus[Column.POOL].aboutToShow.connect(self._list_pools)
        page.add_separator("Segment")
        self._extensions = [
            self._add_choice("Truncation", text, "truncate", strategy)
            for strategy, text in [(None, "As the plan does"), *STRATEGIES.items()]
        ]
        self._extensions += [
            self._add("Overhead…", partial(self._ask, "overhead", "Framing tokens sent with the text")),
            self._add("Group", self._group, "Ctrl+Alt+G"),
            self._add("Ungroup", partial(self.set_field, "group", None), "Ctrl+Alt+U"),
            self._add("Name the group…", partial(self._ask, "group", "Dropped together with the group")),
        ]
        document.described.connect(self._enable)
        document.selected.connect(self._enable)
        self._enable()

    def add(self, segments: Sequence[Segment], place: int | None = None) -> None:
        """Insert at `place`, or else after the selection."""
        workspace, selection = self._document.workspace, self._document.selection
        if place is None:
            place = max(selection) + 1 if selection else len(workspace.segments)
        place = min(place, len(workspace.segments))
        with dialogs.reporting(self._page, "Could not add that"):
            longer = frame_new_rows(editing.insert(workspace, place, segments))
            self._document.edit(_counted("add", segments), longer, range(place, place + len(segments)))

    def move_to(self, place: int) -> None:
        workspace, selection = self._document.workspace, self._document.selection
        place = min(max(0, place), len(workspace.segments) - len(selection))
        moved = editing.move(workspace, selection, place)
        self._document.edit(_counted("move", selection), moved, range(place, place + len(selection)))

    def set_field(self, field: str, value: object) -> None:
        document = self._document
        with dialogs.reporting(self._page, f"Could not change the {field}"):
            changed = editing.change(document.workspace, document.selection, **{field: value})
            document.edit(f"change {'truncation' if field == 'truncate' else field}", changed)
        self._enable()  # Choosing what is chosen already has unticked it.

    def type_field(self, field: str, text: str) -> None:
        """`set_field`, from what a person typed."""
        text = text.strip()
        if field not in _NUMBERS:
            self.set_field(field, text if field == "role" else text or None)
            return
        number, expected = _NUMBERS[field]
        try:
            self.set_field(field, number(text or "0"))
        except ValueError:
            error = TallyError(f"The {field} must be {expected}, not `{short(text)}`.")
            dialogs.show_error(self._page, error, f"Could not change the {field}")

    def _add(self, text: str, slot: Callable[[], object], keys: str | None = None, menu: str = "") -> QAction:
        action = self._page.add_action(f"Segment/{menu}".rstrip("/"), text, slot, keys)
        self._needing_rows.append(action)
        return action

    def _add_choice(
        self, menu: str, text: str, field: str, value: object, keys: str | None = None
    ) -> QAction:
        action = self._choices[field, value] = self._add(
            text, partial(self.set_field, field, value), keys, menu
        )
        action.setCheckable(True)
        return action

    def _enable(self) -> None:
        document, segment = self._document, self._document.segment
        editable = segment is not None and not document.read_only
        barred = set(self._extensions) if document.workspace.rules == Rules.ORIGINAL else set()
        if segment and is_read_only(segment):
            barred.add(self._split)
        for action in self._needing_rows:
            action.setEnabled(editable and action not in barred)
        for (field, value), action in self._choices.items():
            action.setChecked(segment is not None and getattr(segment, field) == value)
        self.menus[Column.POOL].setEnabled(editable)

    def _list_pools(self) -> None:
        menu: QMenu = self.menus[Column.POOL]
        menu.clear()
        if (segment := self._document.segment) is None or self._document.read_only:
            return
        for name in (None, *(pool.name for pool in self._document.workspace.pools)):
            action = menu.addAction(menu_text(name or "No pool"), partial(self.set_field, "pool", name))
            action.setCheckable(True)
            action.setChecked(name == segment.pool)
        menu.addSeparator()
        selection = self._document.selection
        menu.addAction(
            "In a new pool…", lambda: PoolDialog(self._page, self._document, None, selection).open()
        )

    def _ask(self, field: str, label: str) -> None:
        value = getattr(self._document.segment, field)
        text = dialogs.ask_text(self._page, field.title(), label, "" if value is None else str(value))
        if text is not None:
            self.type_field(field, text)

    def _duplicate(self) -> None:
        workspace, selection = self._document.workspace, self._document.selection
        first = max(selection) + 1
        with dialogs.reporting(self._page, "Could not duplicate"):
            longer = editing.duplicate(workspace, selection)
            self._document.edit(
                _counted("duplicate", selection), longer, range(first, first + len(selection))
            )

    def _split_at_caret(self) -> None:
        index = self._document.selection[0]
        with dialogs.reporting(self._page, "Could not split"):
            self._document.edit(
                "split", editing.split(self._document.workspace, index, self._caret()), [index + 1]
            )

    def _delete(self) -> None:
        workspace, selection = self._document.workspace, self._document.selection
        rows = sorted({*selection, *tied_rows(workspace, selection)})
        shorter = editing.remove(workspace, rows)
        self._document.edit(_counted("delete", rows), shorter, [min(rows[0], len(shorter.segments) - 1)])
        if tied := len(rows) - len(selection):
            self._page.flash(f"Also deleted {plural(tied, 'row')} that could not be sent alone")

    def _group(self) -> None:
        taken = (segment.group for segment in self._document.workspace.segments)
        self.set_field("group", editing.unused_name("group", taken))


def _counted(verb: str, segments: Sequence[object]) -> str:
    return f"{verb} segment" if len(segments) == 1 else f"{verb} {len(segments):,} segments"
