"""The Verify page: its commands, and which of its views is showing."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QWidget

from tally.audit.evidence import Kind
from tally.audit.keys import Key, read_key
from tally.display import plural, printable
from tally.workspace.verifying import sealed_workspace
from tally_gui import dialogs
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.verify.case import Case
from tally_gui.verify.exporting import FORMATS, export
from tally_gui.verify.findings_view import FindingsView
from tally_gui.verify.folder_table import FolderList
from tally_gui.verify.match_dialog import MatchDialog
from tally_gui.verify.mismatch_table import in_words
from tally_gui.verify.sidebar import LoadOrForget, Sidebar
from tally_gui.widgets.buttons import Button, IconButton
from tally_gui.widgets.labels import Label, dotted, plain_tip
from tally_gui.widgets.layout import Toolbar, column, scrolling, splitter
from tally_gui.widgets.notices import PATIENCE_MS, EmptyState

_WATCH_MS, _WATCH_MS_PER_FOLDER = 1500, 2
_PROMISE = dotted("Read-only", "files are compared as bytes and never changed")
_HOW_TO_BEGIN = (
    "Drop a sealed folder here, a zip of one, or a folder that holds many. A loose report, digest, seal, "
    "workspace and key can come in any order. To make a sealed folder, use Seal… on the Budget page."
)


class VerifyPage(Page):
    name = "verify"

    def __init__(self) -> None:
        super().__init__()
        self.case = Case(self)
        self._exporting, self._opening_plan = Job(self), Job(self)
        self._add_actions()
        toolbar = self._toolbar()
        self._views = self._build_views()
        self.setLayout(column(toolbar, (self._views, 1), spacing=0))
        # The last verdict gives way to a notice, unless the next comes too soon for anyone to read it.
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._show_case)
        self._watch = QTimer(self)
        self._watch.timeout.connect(self.case.look_for_changes)
        self.case.verifying.busy_changed.connect(lambda: self._patience.start())
        self.case.searching.busy_changed.connect(self._enable_actions)
        self.case.changed.connect(self._show_case)
        self.view.moved.connect(self._follow_view)
        self.view.table.clicked.connect(self._reveal_bytes)
        self.sidebar.chosen.connect(self._show_file)
        self._show_case()

    def open_paths(self, paths: list[Path]) -> None:
        if paths:
            self.case.open(paths)

    def open_sealed(self, folder: Path, key: Key | None) -> None:
        """A folder that has just been sealed, with its own key and no other."""
        self.case.close()
        self.case.open([folder], key)

    def showEvent(self, event: QShowEvent) -> None:
        self.case.look_for_changes()
        self._watch.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._watch.stop()

    def _add_actions(self) -> None:
        add, case = self.add_action, self.case
        self._open = add("File", "Open folder…", self._choose_folder, "Ctrl+O")
        self._add = add("File", "Add files or zips…", self._choose_files, "Ctrl+Shift+O")
        self._close = add("File", "Close files", case.close, "Ctrl+W")
        self.add_separator("File")
        self._exports = [
            add("File", "Export findings as a web page…", partial(self._export, "html"), "Ctrl+E"),
            add("File", "Export findings as JSON…", partial(self._export, "json"), "Ctrl+Shift+E"),
        ]
        self._again = add("Verify", "Verify again", case.verify_again, "Ctrl+R")
        self._all = add("Verify", "All folders", case.show_all, "Alt+Left")
        add("Verify", "Run only the checks that need no seal", case.set_unsealed, checked=False)
        self.add_separator("Verify")
        self._load_key = add("Verify", "Load key…", self._choose_key, "Ctrl+L")
        self._forget_key = add("Verify", "Forget key", lambda: case.use_key(None))
        self._load_signers = add("Verify", "Load allowed signers…", self._choose_signers, "Ctrl+Shift+L")
        self._forget_signers = add("Verify", "Forget allowed signers", lambda: case.use_signers(None))
        self.add_separator("Verify")
        self._previous = add("Verify", "Previous mismatch", partial(self._step, -1), "Shift+F8")
        self._next = add("Verify", "Next mismatch", partial(self._step, 1), "F8")
        self._copy = add("Verify", "Copy mismatch", self._copy_mismatch, "Ctrl+Shift+C")
        self._search = add("Verify", "Look for the changed byte", case.search)
        self.add_separator("Verify")
        self._match = add("Verify", "Was this what the model saw?", self._ask_match, "Ctrl+T")
        self._plan = add("Verify", "Open the plan on the Budget page", self._open_plan, "Ctrl+B")
        for index, text in enumerate(("text", "hex", "text and hex")):
            add("View", f"Compare as {text}", lambda index=index: self.view.compare.mode.set_current(index))

    def _toolbar(self) -> Toolbar:
        self._place = Label(tone="muted", elide=True)
        self._back = Button("All folders", icon="chevron-left").follow(self._all)
        self._export_button, formats = Button("Export findings…"), QMenu(self)
        formats.addActions(self._exports)
        self._export_button.setMenu(formats)
        return Toolbar(
            Button("Open folder…").follow(self._open),
            Button("Add files…", icon="plus").follow(self._add),
            self._back,
            8,
            (self._place, 1),
            Button("Match a text…", kind="flat").follow(self._match),
            Button("Open plan", kind="flat").follow(self._plan),
            self._export_button,
            Button("Verify again", kind="primary").follow(self._again),
        )

    def _build_views(self) -> QStackedWidget:
        buttons = (
            Button("Open folder…", kind="primary").follow(self._open),
            Button("Add files…").follow(self._add),
        )
        self._empty = EmptyState("lock", "Check a sealed plan", _HOW_TO_BEGIN, *buttons)
        cancel = Button("Cancel", self.case.verifying.cancel)
        self._waiting = EmptyState(
            "refresh", "Verifying…", "Reading the files and recomputing the plan.", cancel
        )
        self.sidebar = Sidebar(*self._credential_buttons())
        self.view = FindingsView(
            self.case.verifying,
            self.case.searching,
            IconButton("chevron-up", "Previous mismatch", kind="normal").follow(self._previous),
            IconButton("chevron-down", "Next mismatch", kind="normal").follow(self._next),
        )
        self._scroller = scrolling(self.view)
        self._one = splitter(self.sidebar, self._scroller, sizes=(304, 1136), stretch=1)
        self.remember("panes", self._one)
        self.folders = FolderList(self.case, *self._credential_buttons())
        views = QStackedWidget()
        for view in (self._empty, self._waiting, self._one, self.folders):
            views.addWidget(view)
        return views

    def _credential_buttons(self) -> tuple[QWidget, QWidget]:
        key = LoadOrForget("key", self._load_key, self._forget_key)
        return key, LoadOrForget("signers", self._load_signers, self._forget_signers)

    def _show_case(self) -> None:
        case, findings = self.case, self.case.findings
        view: QWidget = (
            self._one if findings is not None else self.folders if case.many.folders else self._empty
        )
        if findings is not None and case.reading:
            self.view.show_verdict(findings, case.reading.time, case.outdated)
            if findings is not self.view.findings or case.outdated:
                self._scroller.verticalScrollBar().setValue(0)
            if findings is not self.view.findings:
                self.view.show_findings(findings)
                self.sidebar.show_claims(findings)
        else:
            self.view.findings = None  # They hold the key.
        if case.verifying.busy and not (self._patience.isActive() or case.is_first_look):
            view = self._waiting
        if view is not self._views.currentWidget():
            self._views.setCurrentWidget(view)
            if self.isVisible():
                (self.folders.table if view is self.folders else self).setFocus()
        listed = len(case.results) if findings is None else 0
        self._watch.setInterval(_WATCH_MS + _WATCH_MS_PER_FOLDER * listed)
        self._back.setVisible(findings is not None and bool(case.many.folders))
        self._describe()
        self._enable_actions()

    def _describe(self) -> None:
        case, evidence, place = self.case, self.case.evidence, None
        if case.findings is not None:
            place = evidence.paths[0].absolute()
            self.set_title(printable(place.name), "sealed plan" if evidence.is_folder else "loose files")
        elif case.many.folders:
            place = self.folders.root
            self.set_title(printable(place.name), plural(len(case.many.folders), "sealed plan"))
        else:
            self.set_title("")
        self._place.setText(printable(" / ".join(place.parts[1:][-3:])) if place else "")
        self._place.setToolTip(plain_tip(printable(str(place or ""))))
        mismatch = None if case.findings is None else self.view.mismatch
        key, signers = evidence.key, evidence.signers
        loaded = (
            f"Key from {key.source}" if key else "",
            f"Signers from {printable(signers.name)}" if signers else "",
        )
        self.set_status(_PROMISE, dotted(mismatch.place if mismatch else "", *loaded, "Offline"))

    def _enable_actions(self) -> None:
        case, evidence, findings = self.case, self.case.evidence, self.case.findings
        ready = not case.verifying.busy
        one = ready and findings is not None
        anything = one or (ready and bool(case.many.folders))
        # An export, a match or a plan would repeat a pass that the files may no longer earn.
        standing = findings if one and not (case.outdated and findings is not None and findings.ok) else None
        listed = ready and findings is None and bool(case.results) and not case.listing.busy
        can_export = standing is not None or listed
        self._forget_key.setVisible(evidence.key is not None)
        self._forget_signers.setVisible(evidence.signers is not None)
        for control, enabled in (
            (self._close, anything or evidence.key or evidence.signers),
            (self._again, anything),
            (self._all, one and case.many.folders),
            (self._load_key, ready),
            (self._load_signers, ready),
            (self._forget_key, ready),
            (self._forget_signers, ready),
            (self._previous, one and self.view.can_step(-1)),
            (self._next, one and self.view.can_step(1)),
            (self._copy, one and self.view.mismatch),
            (self._search, one and findings is not None and findings.searches and not case.searching.busy),
            (self._match, standing is not None and standing.digest),
            (self._plan, standing is not None and Kind.INPUTS in evidence.files),
            *((action, can_export) for action in self._exports),
        ):
            control.setEnabled(bool(enabled))
        self._export_button.setEnabled(can_export)

    def _follow_view(self) -> None:
        if self.view.findings is not None:
            self.sidebar.show_files(self.view.findings, self.view.file)
        self._describe()
        self._enable_actions()

    def _step(self, step: int) -> None:
        self.view.step(step)
        self._reveal_bytes()

    def _reveal_bytes(self) -> None:
        """In a small window they are below the fold."""
        self._scroller.ensureWidgetVisible(self.view.compare)

    def _show_file(self, kind: Kind) -> None:
        if file := self.case.evidence.files.get(kind):
            self.view.show_file(file)
            self._reveal_bytes()
        elif not self.case.evidence.is_folder:
            self._choose_files()

    def _choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Open a sealed folder, or a folder of them"):
            self.open_paths([folder])

    def _choose_files(self) -> None:
        self.open_paths(dialogs.choose_files(self, "Add zips, or a report, digest, seal, workspace or key"))

    def _choose_key(self) -> None:
        if path := dialogs.choose_file(self, "Load a key file"):
            with dialogs.reporting(self, "Could not load the key"):
                self.case.use_key(read_key(path))

    def _choose_signers(self) -> None:
        if path := dialogs.choose_file(self, "Load an allowed-signers file"):
            self.case.use_signers(path)

    def _copy_mismatch(self) -> None:
        if self.view.mismatch:
            QApplication.clipboard().setText(in_words(self.view.mismatch))
            self.flash("Copied the mismatch")

    def _ask_match(self) -> None:
        if self.case.findings is not None:
            MatchDialog(self, self.case.findings).open()

    def _export(self, suffix: str) -> None:
        everything = self.case.verify_all() if self.case.findings is None else [self.case.findings]
        if path := dialogs.choose_save(
            self, "Export findings", f"{self.title}-findings.{suffix}", FORMATS[suffix]
        ):
            saved = f"Exported {printable(path.name)}"
            self._exporting.start(partial(export, everything, path, suffix), lambda _: self.flash(saved))

    def _open_plan(self) -> None:
        from tally_gui.budget.page import BudgetPage

        if (findings := self.case.findings) is not None:
            # Budget fits the inputs afresh, so it must not pass them off as the plan that was sealed.
            title = self.title if findings.verified else f"{self.title} (not verified)"
            self._opening_plan.start(
                partial(sealed_workspace, findings.evidence),
                lambda workspace: self.open_page(BudgetPage).open_workspace(workspace, title, read_only=True),
            )
