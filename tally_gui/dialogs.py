"""Questions, file choosers, and the one place where an error becomes a dialog."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QFileDialog, QLineEdit, QWidget

from tally.errors import EncodingError, TallyError
from tally_gui.paths import local_path
from tally_gui.settings import data_folder, settings
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Label, sentence
from tally_gui.widgets.layout import STRETCH, column, field, order_tabs, row

log = logging.getLogger("tally")

_LONGEST_MESSAGE = 1500
_ENCODINGS = {
    "windows-1252": "Western European",
    "utf-16le": "Unicode, little-endian",
    "utf-16be": "Unicode, big-endian",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "shift_jis": "Japanese",
    "euc-jp": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "euc-kr": "Korean",
    "macintosh": "Mac Roman",
}


class Dialog(QDialog):
    """A title, a `body` to fill, a line for what is wrong, and the buttons."""

    def __init__(self, parent: QWidget | None, title: str, accept: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(460)
        self.heading = Label(title, size=16, weight=600, wrap=True)
        self.body = column(spacing=10)
        self.problem = Label(tone="fail", wrap=True, selectable=True)
        self.problem.hide()
        self.cancel_button = Button("Cancel", self.reject)
        self.accept_button = Button(accept, self.accept, kind="primary")
        self.buttons = row(STRETCH, self.cancel_button, self.accept_button)
        self.setLayout(
            column(self.heading, (self.body, 1), self.problem, 4, self.buttons, spacing=12, margins=(24, 20))
        )
        self.accept_button.setDefault(True)

    def setVisible(self, visible: bool) -> None:
        if visible:
            order_tabs(self)
            if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
                # Qt would take the height that the words need at a narrower width than the dialog's least.
                self.ensurePolished()
                width = max(self.minimumWidth(), self.sizeHint().width())
                self.resize(width, self.heightForWidth(width))
        super().setVisible(visible)

    def show_problem(self, text: str) -> None:
        self.problem.setText(sentence(text))
        self.problem.setVisible(bool(text))
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


class ErrorDialog(Dialog):
    def __init__(self, parent: QWidget | None, title: str, message: str) -> None:
        super().__init__(parent, title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.message = message
        self.text = Label(sentence(message[:_LONGEST_MESSAGE]), "muted", wrap=True, selectable=True)
        self.body.addWidget(self.text)
        self.cancel_button.hide()


class Question(Dialog):
    def __init__(self, parent: QWidget, title: str, text: str, answers: Sequence[str]) -> None:
        super().__init__(parent, title, answers[0])
        self.answer = answers[0]
        self.body.addWidget(Label(text, "muted", wrap=True))
        for position, answer in enumerate(answers[1:]):
            self.buttons.insertWidget(position, Button(answer, partial(self._choose, answer)))
        self.accept_button.setFocus()  # Or a stray space bar would press Discard.

    def _choose(self, answer: str) -> None:
        self.answer = answer
        self.accept()


def show_error(parent: QWidget | None, error: BaseException, title: str = "That did not work") -> None:
    """Show an error without waiting. Whatever is not the user's to mend is a bug, and is logged too."""
    if isinstance(error, TallyError | OSError):
        message = str(error)
    else:
        log.error("unexpected error", exc_info=error)
        title = "tally ran into a fault of its own"
        message = (
            f"{type(error).__name__}: {error}\n\n"
            f"Your work is still open. The details are in {data_folder() / 'tally.log'}."
        )
    # A fault in painting comes back with every frame.
    showing = (each for each in QApplication.topLevelWidgets() if isinstance(each, ErrorDialog))
    if not any(each.isVisible() and each.message == message for each in showing):
        dialog = ErrorDialog(parent or QApplication.activeWindow(), title, message)
        dialog.finished.connect(lambda: dialog.deleteLater())  # Keeps a dialog with no parent alive.
        dialog.open()


@contextmanager
def reporting(parent: QWidget, title: str = "That did not work") -> Iterator[None]:
    try:
        yield
    except (TallyError, OSError) as error:
        show_error(parent, error, title)


def ask(parent: QWidget, title: str, text: str, answers: Sequence[str]) -> str | None:
    """One of `answers`, of which the first is the default, or None for Cancel."""
    dialog = Question(parent, title, text, answers)
    return dialog.answer if _accepted(dialog) else None


def ask_text(parent: QWidget, title: str, label: str, text: str = "") -> str | None:
    dialog, edit = Dialog(parent, title), QLineEdit(text)
    dialog.body.addLayout(field(label, edit))
    edit.selectAll()
    edit.setFocus()
    return edit.text() if _accepted(dialog) else None


def choose_file(parent: QWidget, title: str, filter: str = "") -> Path | None:
    return _chosen(QFileDialog.getOpenFileName(parent, title, str(last_folder()), filter)[0])


def choose_files(parent: QWidget, title: str, filter: str = "") -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(last_folder()), filter)
    return [path for name in names if (path := _chosen(name))]


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, str(last_folder())))


def choose_save(
    parent: QWidget, title: str, name: str, filter: str = "", replacing: bool = True
) -> Path | None:
    """Unless `replacing`, the chooser does not offer to replace a file, for the caller will refuse to."""
    options = QFileDialog.Option(0) if replacing else QFileDialog.Option.DontConfirmOverwrite
    return _chosen(
        QFileDialog.getSaveFileName(parent, title, str(last_folder() / name), filter, "", options)[0]
    )


def last_folder() -> Path:
    return Path(str(settings().value("folder", str(Path.home()))))


def save_bytes(parent: QWidget, title: str, name: str, data: bytes, filter: str = "") -> Path | None:
    from tally.files import write_atomic

    if path := choose_save(parent, title, name, filter):
        with reporting(parent, "Could not save"):
            write_atomic(path, data)
            return path
    return None


def read_text_file(parent: QWidget, path: Path) -> str | None:
    """A file's text, or None once the user knows why not. An encoding is asked for, never guessed."""
    from tally.files import read_text

    encoding: str | None = "utf-8"
    with reporting(parent, f"Could not open {path.name}"):
        while encoding:
            try:
                return read_text(path, encoding)
            except EncodingError as error:
                encoding = _ask_encoding(parent, error)
    return None


def _ask_encoding(parent: QWidget, error: EncodingError) -> str | None:
    dialog, choice = Dialog(parent, "Which encoding is this file in?", "Open"), QComboBox()
    for encoding, script in _ENCODINGS.items():
        choice.addItem(f"{script} ({encoding})", encoding)
    dialog.body.addWidget(Label(f"{error.problem}.", "muted", wrap=True))
    dialog.body.addLayout(field("Read it as", choice))
    return str(choice.currentData()) if _accepted(dialog) else None


def _accepted(dialog: Dialog) -> bool:
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def _chosen(name: str) -> Path | None:
    if not name:
        return None
    settings().setValue("folder", str(Path(name).parent))
    return local_path(name)
