"""The Tokens page's menus and toolbar."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QCheckBox, QWidget

from tally.vocab.inspecting.hidden import KINDS
from tally_gui.text.export import save_picture
from tally_gui.text.panel import add_view_actions
from tally_gui.text.rows import Mode
from tally_gui.tokens.columns import MOST_COLUMNS
from tally_gui.widgets.buttons import Button, Segmented
from tally_gui.widgets.labels import plain_tip
from tally_gui.widgets.layout import STRETCH, Toolbar

if TYPE_CHECKING:
    from PySide6.QtGui import QAction

    from tally_gui.page import Shortcut
    from tally_gui.tokens.page import TokensPage

Key = QKeySequence.StandardKey


class Commands:
    def __init__(self, page: "TokensPage") -> None:
        self._page = page
        self._conditions: dict[QAction, Callable[[], object]] = {}
        self.modes = Segmented(("Text", "Tokens", "IDs", "Heat"), "View mode", Mode.TOKENS)
        self.modes.changed.connect(page.columns.set_mode)
        self.specials = QCheckBox("Special tokens")
        self.specials.setToolTip(plain_tip("Read a literal such as <|endoftext|> as its one token"))
        self.specials.toggled.connect(page.set_specials)
        self._open, self._example = Button("Open…", icon="folder"), Button("Example", kind="flat")
        self._compare, self._export = Button("Compare", icon="compare"), Button("Export", icon="export")
        self._send = Button("Send to Budget", icon="arrow-right", kind="primary")
        self.toolbar = Toolbar(
            self._open,
            self._example,
            8,
            self.modes,
            8,
            self.specials,
            STRETCH,
            self._compare,
            self._export,
            self._send,
        )
        self._add_file_menu()
        self._add_edit_menu()
        self._add_choosing()
        self._add_explaining()
        page.why.traced.connect(self.refresh)
        page.side.costs_changed.connect(self.refresh)
        page.history.indexChanged.connect(self.refresh)

    def refresh(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def search_vocabulary(self) -> None:
        browser = self._page.side.browser
        self._page.side.tabs.setCurrentWidget(browser)
        browser.query.selectAll()
        browser.query.setFocus()

    def _add(
        self,
        menu: str,
        text: str,
        slot: Callable[[], object],
        shortcut: "Shortcut" = None,
        when: Callable[[], object] | None = None,
    ) -> "QAction":
        action = self._page.add_action(menu, text, slot, shortcut)
        if when:
            self._conditions[action] = when
        return action

    def _has_text(self) -> bool:
        return bool(self._page.view.buffer.data)

    def _has_tokens(self) -> bool:
        return self._has_text() and self._page.view.source.has_tokens

    def _is_comparing(self) -> bool:
        return len(self._page.columns.shown) > 1

    def _add_file_menu(self) -> None:
        page, add = self._page, self._add
        add("File", "New text", page.new, Key.New)
        self._open.follow(add("File", "Open text…", page.choose_and_open, Key.Open))
        self._example.follow(add("File", "Open the tour of tokens", partial(page.open_example, "tour")))
        add("File", "Save text as…", page.save, Key.Save, self._has_text)
        page.add_separator("File")
        for kind in "png", "svg":
            export = partial(self._export_picture, page.columns, "tokens", kind)
            add("File/Export", f"Export view as {kind.upper()}…", export, when=self._has_text)
        add("File/Export", "Export view as HTML…", page.transfer.export_html, when=self._has_tokens)
        page.add_separator("File/Export")
        for kind in "png", "svg":
            export = partial(self._export_picture, page.why, "merge-tree", kind)
            add(
                "File/Export",
                f"Export merge tree as {kind.upper()}…",
                export,
                when=lambda: page.why.trace.ids,
            )
        self._export.setMenu(page.menu("File/Export"))
        self._send.follow(add("File", "Send to Budget", self._send_to_budget, "Ctrl+B", self._has_text))

    def _add_edit_menu(self) -> None:
        page, add, history = self._page, self._add, self._page.history
        add("Edit", "Undo", history.undo, Key.Undo, history.canUndo)
        add("Edit", "Redo", history.redo, Key.Redo, history.canRedo)
        page.add_separator("Edit")
        copy = add("Edit", "Copy ids as a list", self._copy_ids, "Ctrl+Shift+C", self._has_tokens)
        paste = add(
            "Edit",
            "Paste ids and decode",
            page.transfer.paste_ids,
            "Ctrl+Shift+V",
            lambda: page.view.source.has_tokens,
        )
        page.ids.copy_button.follow(copy)
        page.ids.paste_button.follow(paste)
        page.ids.paste_asked.connect(paste.trigger)
        page.add_separator("Edit")
        add_view_actions(page, [each.view for each in page.columns.all], self.modes, page.find_bar)

    def _add_choosing(self) -> None:
        page, add = self._page, self._add
        columns = page.columns
        add("Inspect", "Choose a model or vocabulary…", columns.first.picker.showPopup, "Ctrl+M")
        specials = page.add_action(
            "Inspect", "Read special literals as tokens", self.specials.setChecked, checked=False
        )
        self.specials.toggled.connect(specials.setChecked)
        add("Inspect", "Search the vocabulary", self.search_vocabulary, "Ctrl+Shift+F")
        page.add_separator("Inspect")
        self._compare.follow(
            add(
                "Inspect",
                "Compare with another vocabulary",
                columns.add_column,
                "Ctrl+D",
                lambda: len(columns.shown) < MOST_COLUMNS,
            )
        )
        columns.next_button.follow(
            add("Inspect", "Next difference", page.finder.go_to_difference, "F8", self._is_comparing)
        )
        add("Inspect", "Stop comparing", partial(columns.show_columns, 1), "Ctrl+Shift+D", self._is_comparing)

    def _add_explaining(self) -> None:
        page, add, side, why = self._page, self._add, self._page.side, self._page.why
        page.add_separator("Inspect")
        add("Inspect", "Why this split?", page.finder.explain_caret, "Ctrl+E", self._has_tokens)
        steps = (-sys.maxsize, "Ctrl+Shift+["), (-1, "Ctrl+["), (1, "Ctrl+]"), (sys.maxsize, "Ctrl+Shift+]")
        for button, (merges, keys) in zip(why.buttons, steps, strict=True):
            button.follow(
                add(
                    "Inspect",
                    button.accessibleName(),
                    partial(why.step, merges),
                    keys,
                    lambda: why.trace.joins,
                )
            )
        page.add_separator("Inspect")
        for field in "total", "times", "tokens", "text":
            add("Inspect/Pieces", f"Sort pieces by {field}", partial(self._sort_pieces, field))
        for kind in KINDS:
            is_found = partial(lambda kind: kind in side.hidden.costs, kind)
            add("Inspect/Hidden costs", f"Show: {kind.name}", partial(page.show_cost, kind), when=is_found)
            add("Inspect/Hidden costs", f"Fix: {kind.name}", partial(page.fix, kind), when=is_found)

    def _sort_pieces(self, field: str) -> None:
        side = self._page.side
        side.tabs.setCurrentWidget(side.pieces)
        side.pieces.sort_by(field)

    def _copy_ids(self) -> None:
        page = self._page
        views = [page.ids.view, *page.columns.views]
        page.transfer.copy_ids(next((view for view in views if view.hasFocus()), page.view))

    def _send_to_budget(self) -> None:
        self._page.transfer.send_to_budget(self._page.path.stem if self._page.path else "")

    def _export_picture(self, widget: QWidget, name: str, kind: str) -> None:
        if path := save_picture(widget, name, kind):
            self._page.flash(f"Exported {path.name}")
