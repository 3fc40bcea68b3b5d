"""The Budget page: segments on the left, the tokens of one in the middle, and the plan on the right."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QMenu, QStackedWidget

from tally.budget.segment import Segment
from tally.display import plural
from tally.workspace.editing import new_workspace
from tally.workspace.model import Workspace
from tally.workspace.opening import text_segment
from tally.workspace.recovery import Unsaved
from tally_gui.budget.across_models import AcrossModelsDialog
from tally_gui.budget.arrivals import Arrivals
from tally_gui.budget.comparing import Comparer
from tally_gui.budget.editor import SegmentEditor
from tally_gui.budget.output import OutputCommands
from tally_gui.budget.plan_panel import PlanPanel
from tally_gui.budget.saving import Saver, recent_files
from tally_gui.budget.segment_commands import SegmentCommands
from tally_gui.budget.segment_list import SegmentList
from tally_gui.budget.toolbar import SettingsBar
from tally_gui.budget.watcher import Watcher
from tally_gui.budget.welcome import Welcome
from tally_gui.document import UNTITLED, Document
from tally_gui.figures import figure, tokens_text
from tally_gui.model_picker import Choice, vocab_label
from tally_gui.page import Page, Shortcut
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.drawing import short
from tally_gui.widgets.labels import dotted
from tally_gui.widgets.layout import column, splitter
from tally_gui.widgets.notices import Banner


class BudgetPage(Page):
    name = "budget"

    def __init__(self) -> None:
        super().__init__()
        document = self.document = Document(self)
        self._saver = Saver(self, document)
        self._arrivals = Arrivals(self, document, self._saver)
        self._saver.add_actions()
        self._unseal = self.add_action("File", "Edit a copy", self._edit_a_copy)
        self.editor = SegmentEditor(document)
        self._add_edit_actions()
        add_menu = self._add_adding_actions()
        self._commands = SegmentCommands(self, document, lambda: self.editor.view.caret)
        self.segments = SegmentList(document, self._commands, add_menu)
        self._add_plan_parts()
        self.watcher = Watcher(self, document, self._saver.writing)
        self._read_only = Banner()
        self.copy_to_edit = Button("Edit a copy").follow(self._unseal)
        self.welcome = Welcome(self._write, self._paste, self._arrivals.open_action, self.open_example)

        self._columns = splitter(self.segments, self.editor, self.plan, sizes=(484, 592, 364), stretch=1)
        self.remember("columns", self._columns)
        self._body = QStackedWidget()
        self._body.addWidget(self.welcome)
        self._body.addWidget(self._columns)
        self.setLayout(column(self.toolbar, self.watcher, self._read_only, (self._body, 1), spacing=0))
        self.setAcceptDrops(True)

        self._arrivals.segments_came.connect(self._add_segments)
        self._arrivals.vocabulary_came.connect(self.use_vocab)
        self.segments.table.dropped.connect(self._arrivals.take)
        self.editor.view.status_changed.connect(self._show_status)
        self._arrivals.reading.busy_changed.connect(self._show_status)
        self._saver.writing.busy_changed.connect(self._show_status)
        document.planned.connect(self._show_status)
        document.opened.connect(self._greet)
        document.described.connect(self._describe)
        self._describe()
        self._show_status()

    # For the window and the other pages

    def open_paths(self, paths: list[Path]) -> None:
        self._arrivals.take(paths)

    def open_example(self, name: str) -> None:
        self._arrivals.open_example(name)

    def open_workspace(self, workspace: Workspace, title: str, read_only: bool = False) -> bool:
        """False if the user chose to stay with unsaved work."""
        return self._arrivals.replace(workspace, title, read_only)

    def add_text(self, text: str, name: str = "") -> None:
        self._add_segments([text_segment(text, name)])

    def use_vocab(self, vocab: str | Path) -> None:
        """Count with a bundled vocabulary, a vocabulary file, a tokenizer.json or a model's folder."""
        if self.document.read_only:
            self._edit_a_copy()
        self.toolbar.count_with(Choice(str(vocab), is_model=False))

    def started(self) -> None:
        last = recent_files()[:1]
        if last and last[0].is_file():
            self.open_paths(last)
        else:
            self.open_example("support-agent")

    def can_close(self) -> bool:
        self._finish_typing()
        return self._saver.may_let_go()

    def unsaved_work(self) -> Unsaved:
        document = self.document
        return Unsaved(document.workspace, document.title, document.path, document.stamp)

    def restore(self, work: Unsaved) -> bool:
        if may_restore := self.can_close():
            self.document.open(work.workspace, work.title, work.path, work.stamp, is_saved=False)
        return may_restore

    def shut_down(self) -> None:
        self.watcher.timer.stop()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        # Files are left to the window, since they may be for another page.
        event.setAccepted(event.mimeData().hasText() and not event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        text = event.mimeData().text()
        QTimer.singleShot(0, self, lambda: self._arrivals.take(text))
        event.accept()

    # Building

    def add_action(
        self,
        menu: str,
        text: str,
        slot: Callable[..., object],
        shortcut: Shortcut = None,
        *,
        checked: bool | None = None,
    ) -> QAction:
        def command(*state: bool) -> None:
            self._finish_typing()
            slot(*state)

        return super().add_action(menu, text, command, shortcut, checked=checked)

    def _add_edit_actions(self) -> None:
        keys = QKeySequence.StandardKey
        self._undo = self.add_action("Edit", "Undo", self.document.undo, keys.Undo)
        self._redo = self.add_action("Edit", "Redo", self.document.redo, keys.Redo)
        self.add_separator("Edit")
        self._paste = self.add_action("Edit", "Paste a segment or request", self._arrivals.paste, keys.Paste)
        self.add_action("Edit", "Go to the segments", lambda: self.segments.table.setFocus(), "Ctrl+L")
        self.add_action("Edit", "Go to the text", self.editor.view.setFocus, "Ctrl+T")
        self.add_separator("Edit")
        self.editor.add_actions(self)

    def _add_adding_actions(self) -> QMenu:
        self._write = self.add_action("Segment", "Add an empty segment", self._write_segment, "Ctrl+Shift+N")
        menu = QMenu(self)
        menu.addActions(
            [
                self._write,
                self.add_action("Segment", "Add from the clipboard", self._arrivals.add_clipboard),
                self.add_action("Segment", "Add files…", self._arrivals.add_files, "Ctrl+Shift+O"),
            ]
        )
        menu.addSeparator()
        menu.addActions(self._arrivals.import_actions)
        self.add_separator("Segment")
        return menu

    def _add_plan_parts(self) -> None:
        output = OutputCommands(self, self.document)
        self._seal = self.add_action("Plan", "Seal…", self._ask_to_seal, "Ctrl+Shift+L")
        self.toolbar = SettingsBar(self.document, output.copy, self._seal)
        self.add_separator("Plan")
        self._settings = [
            self.add_action("Plan", "Choose a model…", self.toolbar.model.showPopup, "Ctrl+M"),
            self.add_action("Plan", "Add a pool…", lambda: self.plan.edit_pool(), "Ctrl+Alt+P"),
        ]
        self.add_action("Plan", "More settings…", self.toolbar.show_options, "Ctrl+,")
        self.add_separator("Plan")
        self.add_action("Plan", "Across models…", self._show_across_models, "Ctrl+Shift+M")
        self.plan = PlanPanel(self.document, Comparer(self, self.document))

    # Commands

    def _finish_typing(self) -> None:
        """A figure or a name counts once it is typed. Shortcuts and buttons leave the focus where it is."""
        box = self.focusWidget()
        if isinstance(box, QAbstractSpinBox):
            box.interpretText()
        self.segments.table.finish_editing()

    def _add_segments(self, segments: list[Segment], place: int | None = None) -> None:
        if self.document.read_only:
            self.open_workspace(new_workspace(), UNTITLED)
        self._commands.add(segments, place)

    def _write_segment(self) -> None:
        self._add_segments([text_segment("")])
        self.editor.view.setFocus()

    def _edit_a_copy(self) -> None:
        self.open_workspace(self.document.workspace, f"{self.document.title}-copy")

    def _ask_to_seal(self) -> None:
        from tally_gui.verify.seal_dialog import SealDialog

        SealDialog(self, self.document.workspace, self.document.title).open()

    def _show_across_models(self) -> None:
        dialog = AcrossModelsDialog(self, self.document.workspace)
        dialog.accept_button.setEnabled(not self.document.read_only)
        dialog.chosen.connect(self.toolbar.count_with)
        dialog.open()

    # Following the document

    def _greet(self) -> None:
        if self.document.read_only:
            text = "These are the inputs of a sealed folder, fitted afresh and read-only."
            self._read_only.show_message(text, "accent", self.copy_to_edit)

    def _describe(self) -> None:
        document, count = self.document, len(self.document.workspace.segments)
        self.set_title(short(document.title), plural(count, "segment"), document.is_modified)
        for action, verb, label in (
            (self._undo, "Undo", document.undo_label),
            (self._redo, "Redo", document.redo_label),
        ):
            action.setText(f"{verb} {label or ''}".strip())
            action.setEnabled(label is not None)
        self._seal.setEnabled(count > 0)
        self._unseal.setEnabled(document.read_only)
        for action in self._settings:
            action.setEnabled(not document.read_only)
        if not document.read_only:
            self._read_only.hide()
        body = self._columns if count else self.welcome
        if body is not self._body.currentWidget():
            self._body.setCurrentWidget(body)
            (self.segments.table if count else self).setFocus()

    def _show_status(self) -> None:
        plan, vocab = self.document.plan, vocab_label(self.document.fitted.workspace.vocab)
        counts = ""
        if self._arrivals.reading.busy:
            counts = "Opening…"
        elif self._saver.writing.busy:
            counts = "Saving…"
        elif self.document.is_stale:
            counts = "Counting…"
        elif plan and plan.outcomes:
            offered = tokens_text(self.document.fitted.offered, plan.exact)
            sent = figure(plan.tokens_used, plan.exact)
            counts = dotted("Exact count" if plan.exact else "Estimate", vocab, f"{offered} in, {sent} sent")
        self.set_status(counts, dotted(self.editor.view.status if self.document.segment else "", "Offline"))
