"""Undo and redo for a token view whose text belongs to no workspace."""

from PySide6.QtGui import QUndoCommand, QUndoStack

from tally_gui.text.buffer import Edit, edit_between
from tally_gui.text.editor import TextEditor


class EditHistory(QUndoStack):
    def __init__(self, editor: TextEditor) -> None:
        super().__init__(editor)
        self._editor = editor
        editor.edited.connect(self.record)
        # Qt empties a stack as it destroys it, and would tell a window that is half gone.
        editor.destroyed.connect(self._fall_silent)

    def record(self, edit: Edit) -> None:
        """Keep an edit that has been made."""
        self.push(_Step(self._editor, edit))

    def change_to(self, data: bytes) -> None:
        """Replace the text, in one step that can be undone."""
        if data != self._editor.data:
            edit = edit_between(self._editor.data, data)
            self._editor.make(edit)
            self.record(edit)

    def _fall_silent(self) -> None:
        self.blockSignals(True)


class _Step(QUndoCommand):
    """One edit, or a run of typing."""

    def __init__(self, editor: TextEditor, edit: Edit) -> None:
        super().__init__()
        self._editor, self._edits, self._is_made = editor, [edit], True

    def id(self) -> int:
        return 0  # Qt offers to merge only commands that have an id.

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not (isinstance(other, _Step) and other._edits[0].continues(self._edits[-1])):
            return False
        self._edits += other._edits
        return True

    def undo(self) -> None:
        for start, removed, inserted in reversed(self._edits):
            self._editor.make(Edit(start, inserted, removed))
        self._is_made = False

    def redo(self) -> None:
        if not self._is_made:
            for edit in self._edits:
                self._editor.make(edit)
        self._is_made = True
