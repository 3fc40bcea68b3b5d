"""What comes out of a plan, to view, copy or save: the report, the prompt and the fitted request."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication

from tally.display import to_text
from tally.errors import TallyError
from tally.workspace.model import Workspace
from tally.workspace.requests import request_text
from tally_gui import dialogs
from tally_gui.document import Document
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.text.rows import Mode
from tally_gui.text.view import TokenView
from tally_gui.widgets.buttons import Button, Segmented
from tally_gui.widgets.layout import STRETCH, Card, column, row


class Output(NamedTuple):
    name: str
    suffix: str
    make: Callable[[Workspace], bytes]
    """Fits afresh, so that what is given out is never a key press behind."""


REPORT = Output("report", "-report.txt", lambda workspace: workspace.fit().render().encode())
PROMPT = Output("prompt", "-prompt.txt", lambda workspace: workspace.fit().prompt_bytes())
REQUEST = Output("request", "-request.json", lambda workspace: request_text(workspace).encode())


def what_is_sent(workspace: Workspace) -> Output:
    return PROMPT if workspace.request is None else REQUEST


class OutputCommands(QObject):
    def __init__(self, page: Page, document: Document) -> None:
        super().__init__(page)
        self._page, self._document, self._making = page, document, Job(self)
        self.copy = page.add_action(
            "Plan", "", lambda: self._copy(what_is_sent(document.workspace)), "Ctrl+Shift+C"
        )
        self._view = page.add_action(
            "Plan", "", lambda: self._show(what_is_sent(document.workspace)), "Ctrl+E"
        )
        page.add_action("Plan", "Copy report", partial(self._copy, REPORT), "Ctrl+Shift+R")
        page.add_action("Plan", "View report…", partial(self._show, REPORT), "Ctrl+R")
        document.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        workspace = self._document.workspace
        name = what_is_sent(workspace).name
        for action, text in ((self.copy, f"Copy {name}"), (self._view, f"View {name}…")):
            action.setText(text)
            action.setEnabled(bool(workspace.segments))

    def _copy(self, output: Output) -> None:
        def finish(data: bytes) -> None:
            QApplication.clipboard().setText(to_text(data))
            self._page.flash(f"Copied the {output.name}")

        def refuse(error: TallyError) -> None:
            dialogs.show_error(self._page, error, f"There is no {output.name} to copy")

        self._making.start(partial(output.make, self._document.workspace), finish, refuse)

    def _show(self, output: Output) -> None:
        OutputDialog(self._page, self._document, output).open()


class OutputDialog(dialogs.Dialog):
    def __init__(self, page: Page, document: Document, first: Output) -> None:
        super().__init__(page, "What the plan gives", "Copy")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._page, self._workspace, self._title = page, document.workspace, document.title
        self._outputs, self._making = (REPORT, what_is_sent(document.workspace)), Job(self)
        self.switch = Segmented(
            [each.name.title() for each in self._outputs], "Output", self._outputs.index(first)
        )
        self.view = TokenView()
        self.view.set_mode(Mode.TEXT)
        self.view.set_read_only(True)
        self.save_button = Button("Save…", self._save, icon="export")
        self.buttons.insertWidget(0, self.save_button)
        self.cancel_button.setText("Close")
        self.body.addLayout(row(self.switch, STRETCH))
        self.body.addWidget(Card(column(self.view, margins=4)), 1)
        self.resize(min(860, page.width() - 80), min(680, page.height()))
        self.switch.changed.connect(self._make)
        self.view.setFocus()
        self._make()

    def accept(self) -> None:
        QApplication.clipboard().setText(to_text(self.view.data))
        self._page.flash(f"Copied the {self._output.name}")
        super().accept()

    def _make(self) -> None:
        self._output = self._outputs[self.switch.current()]
        self._show(None)
        work = partial(self._output.make, self._workspace)
        self._making.start(work, self._show, lambda error: self.show_problem(str(error)))

    def _show(self, data: bytes | None) -> None:
        self.show_problem("")
        self.view.set_data(data or b"")
        for button in (self.accept_button, self.save_button):
            button.setEnabled(data is not None)

    def _save(self) -> None:
        output = self._output
        if path := dialogs.save_bytes(
            self, f"Save the {output.name}", self._title + output.suffix, self.view.data
        ):
            self._page.flash(f"Saved {path.name}")
