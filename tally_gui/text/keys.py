"""What each key does in the token view. The platform says which keys mean what."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

from tally.display import to_bytes
from tally_gui.text.editor import TextEditor
from tally_gui.text.moves import by_cell, by_word

Key = QKeySequence.StandardKey
Command = Callable[[], object]

_EMACS_KEYS = (Qt.Key.Key_D, Qt.Key.Key_E)


class Keys:
    def __init__(self, editor: TextEditor) -> None:
        self._editor = editor
        self._goal = (-1, 0.0)
        """Where the last move up or down left the caret, and the x that it aimed for."""
        self._always: dict[Key, Command] = {Key.Copy: editor.copy, Key.SelectAll: editor.select_all}
        self._edits: dict[Key, Command] = {
            Key.Cut: editor.cut_selection,
            Key.Paste: editor.paste,
            Key.Delete: partial(self._delete, by_cell, True),
            Key.DeleteEndOfWord: partial(self._delete, by_word, True),
            Key.DeleteStartOfWord: partial(self._delete, by_word, False),
        }
        self._moves: dict[Key, Command] = {}
        moves: dict[str, Callable[[bool], None]] = {
            "NextChar": partial(self._sideways, by_cell, True),
            "PreviousChar": partial(self._sideways, by_cell, False),
            "NextWord": partial(self._sideways, by_word, True),
            "PreviousWord": partial(self._sideways, by_word, False),
            "NextLine": partial(self._vertically, 1),
            "PreviousLine": partial(self._vertically, -1),
            "NextPage": partial(self._by_page, 1),
            "PreviousPage": partial(self._by_page, -1),
            "StartOfLine": partial(self._to_row_edge, False),
            "EndOfLine": partial(self._to_row_edge, True),
            "StartOfDocument": lambda extend: editor.move_caret(0, extend=extend),
            "EndOfDocument": lambda extend: editor.move_caret(len(editor.buffer.data), extend=extend),
        }
        for name, move in moves.items():
            self._moves[getattr(Key, f"MoveTo{name}")] = partial(move, False)
            self._moves[getattr(Key, f"Select{name}")] = partial(move, True)

    def command(self, event: QKeyEvent, *, before_shortcuts: bool = False) -> Command | None:
        """Where nothing can be typed, the page's shortcuts come before the keys that move the caret."""
        editable = self._editor.is_editable
        tables = (
            self._always,
            self._edits if editable else {},
            self._moves if editable or not before_shortcuts else {},
        )
        if editable and (typing := self._typing(event)):
            return typing
        # X11 also reads Ctrl+D as Delete and Ctrl+E as End. A page that has a use for such a key gets it.
        if before_shortcuts and event.key() in _EMACS_KEYS:
            return None
        return next(
            (command for table in tables for key, command in table.items() if event.matches(key)), None
        )

    def _typing(self, event: QKeyEvent) -> Command | None:
        editor, text, modifiers = self._editor, event.text(), Qt.KeyboardModifier
        held = event.modifiers() & (
            modifiers.ControlModifier | modifiers.AltModifier | modifiers.MetaModifier
        )
        if not held and event.key() == Qt.Key.Key_Backspace:
            return self._backspace
        if not held and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return lambda: editor.insert(editor.buffer.line_end())
        # AltGr arrives as Ctrl+Alt on Windows, and Option types accents on macOS.
        is_shortcut = held in (modifiers.ControlModifier, modifiers.MetaModifier) or (
            held == modifiers.AltModifier and text.isascii() and text.isalnum()
        )
        if text >= " " and text != "\x7f" and not is_shortcut:
            return lambda: editor.insert(to_bytes(text))
        return None

    def _backspace(self) -> None:
        self._delete(by_cell, False)

    def _delete(self, move: Callable[..., int], forwards: bool) -> None:
        start, end = self._editor.selection
        if start == end:
            start, end = sorted((start, move(self._editor.rows, start, forwards)))
        self._editor.replace(start, end, b"")

    def _sideways(self, move: Callable[..., int], right: bool, extend: bool) -> None:
        editor = self._editor
        forwards, (start, end) = right != editor.caret_row().right_to_left, editor.selection
        if start < end and not extend and move is by_cell:
            editor.move_caret(end if forwards else start)
        else:
            editor.move_caret(move(editor.rows, editor.caret, forwards), extend=extend)

    def _vertically(self, rows: int, extend: bool) -> None:
        editor = self._editor
        x = self._goal[1] if self._goal[0] == editor.caret else editor.caret_x()
        here = editor.caret_row()
        row = editor.rows.step(here.start, rows)
        if row == here:
            editor.move_caret(row.end if rows > 0 else 0, extend=extend)
        else:
            editor.move_caret(editor.offset_near(row, x), extend=extend, row=row)
        self._goal = (editor.caret, x)

    def _by_page(self, pages: int, extend: bool) -> None:
        self._editor.scroll_by(pages * self._editor.page_rows)
        self._vertically(pages * self._editor.page_rows, extend)

    def _to_row_edge(self, end: bool, extend: bool) -> None:
        row = self._editor.caret_row()
        self._editor.move_caret(row.offset_of(row.last_stop if end else 0), extend=extend, row=row)
