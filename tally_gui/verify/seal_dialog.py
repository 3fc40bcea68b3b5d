"""Seal…: write a workspace's plan to a sealed folder. It remembers where a key lies, never the key."""

import os
import re
from datetime import date
from itertools import count
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from tally.audit.keys import Key, generate_key, read_key
from tally.display import printable
from tally.errors import TallyError
from tally.workspace.model import Workspace
from tally.workspace.sealing import SealedFolder, contents_notice, seal_folder
from tally_gui import dialogs
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.settings import settings
from tally_gui.widgets.buttons import Button, IconButton
from tally_gui.widgets.labels import Label, plain_tip
from tally_gui.widgets.layout import Group, column, row


class FileChoice(QWidget):
    """A file that is picked and never typed, so that nobody pastes a secret where its path belongs."""

    changed = Signal()

    def __init__(self, name: str, remembered: str, *buttons: QWidget) -> None:
        super().__init__()
        self._name, self._label = name, Label(elide=True)
        self.choose_button = Button("Choose…", self._choose)
        self.choose_button.setAccessibleName(f"Choose the {name}")
        self.clear_button = IconButton("close", f"Use no {name}", lambda: self.set_path(None))
        self.setLayout(row((self._label, 1), self.clear_button, self.choose_button, *buttons))
        self.set_path(Path(remembered) if remembered else None)

    def set_path(self, path: Path | None) -> None:
        self.path = path
        self._label.setText(printable(path.name) if path else "None")
        self._label.set_tone("text" if path else "muted")
        self._label.setToolTip(plain_tip(printable(str(path or ""))))
        self.clear_button.setVisible(path is not None)
        self.changed.emit()

    def _choose(self) -> None:
        if path := dialogs.choose_file(self, f"Choose the {self._name}"):
            self.set_path(path)


class SealDialog(dialogs.Dialog):
    def __init__(self, page: Page, workspace: Workspace, title: str) -> None:
        super().__init__(page, "Seal this plan", "Seal")
        self._page, self._workspace, self._sealing = page, workspace, Job(self)
        self._sealed: tuple[SealedFolder, Key | None] | None = None
        store = settings()
        self._name = re.sub(r"[^\w.-]+", "-", title).strip(".-") or "plan"
        self._beside = Path(str(store.value("seal/beside", str(dialogs.last_folder()))))
        self.folder = QLineEdit(str(self._free_folder()))
        self.folder.setAccessibleName("New folder")
        browse = Button("Choose…", self._choose_place)
        browse.setAccessibleName("Choose where to make the folder")
        self.new_key_button = Button("New key…", self._make_key)
        self.key = FileChoice("key file", str(store.value("seal/key_file", "")), self.new_key_button)
        self.key_id = QLineEdit(str(store.value("seal/key_id", "")))
        self.key_id.setAccessibleName("Key id")
        self.key_id.setPlaceholderText("Optional: a public name, such as audit-2027")
        self.ssh_key = FileChoice("SSH key", str(store.value("seal/ssh_key_file", "")))
        self.inputs = QCheckBox("Include the inputs, so that an auditor can recompute the plan")
        self.inputs.setChecked(True)
        self.notice = Label(tone="warn", size=12, wrap=True)
        self.message = Label(tone="muted", wrap=True, selectable=True)
        self.message.setText("Seal with a key, sign with an SSH key, or both.")

        form = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
        for name, control, hint in (
            ("New folder", Group(row((self.folder, 1), browse)), ""),
            ("Key file", self.key, "An auditor needs the same key, and could seal with it too."),
            ("Key id", self.key_id, ""),
            ("Sign with", self.ssh_key, "An auditor needs only the public half of your SSH key."),
        ):
            label = Label(name, "muted")
            label.setFixedHeight(30)
            form.addRow(
                label, column(control, Label(hint, "muted", size=12), 2, spacing=2) if hint else control
            )
        self._form = Group(column(form, 4, self.inputs, self.notice))
        self.body.addWidget(self.message)
        self.body.addWidget(self._form)
        self.setMinimumWidth(600)
        for signal in (self.key.changed, self.ssh_key.changed, self.inputs.toggled, self.folder.textChanged):
            signal.connect(self._update)
        self.key.changed.connect(self.key_id.clear)  # It names the key that was there before.
        self._sealing.busy_changed.connect(self._update)
        self._update()

    def accept(self) -> None:
        if self._sealed:
            from tally_gui.verify.page import VerifyPage

            super().accept()
            sealed, key = self._sealed
            self._page.open_page(VerifyPage).open_sealed(sealed.path, key)
        elif self.accept_button.isEnabled():
            self._seal()

    def done(self, result: int) -> None:
        super().done(result)
        # Writing cannot be called off. The dialog comes back to say how it went.
        if not self._sealing.busy:
            self.deleteLater()

    def _update(self) -> None:
        busy, vouched = self._sealing.busy, bool(self.key.path or self.ssh_key.path)
        self.notice.setText(contents_notice(self.inputs.isChecked()))
        self.notice.set_tone("warn" if self.inputs.isChecked() else "muted")
        self.key_id.setEnabled(self.key.path is not None)
        self._form.setEnabled(not busy)
        self.accept_button.setEnabled(vouched and bool(self.folder.text().strip()) and not busy)
        self.accept_button.setText("Sealing…" if busy else "Seal")
        self.cancel_button.setText("Hide" if busy else "Cancel")

    def _free_folder(self) -> Path:
        stem = f"{self._name}-{date.today()}"
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(self._beside / name for name in names if not os.path.lexists(self._beside / name))

    def _choose_place(self) -> None:
        if beside := dialogs.choose_folder(self, "Make the sealed folder in"):
            self._beside = beside
            self.folder.setText(str(self._free_folder()))

    def _make_key(self) -> None:
        if path := dialogs.choose_save(self, "Save the new key as", "tally.key", replacing=False):
            try:
                generate_key(path)
            except TallyError as error:
                self.show_problem(str(error))
            else:
                self.show_problem("")
                self.key.set_path(path)

    def _seal(self) -> None:
        out = self._beside / os.path.expanduser(self.folder.text().strip())  # noqa: PTH111 - it never raises
        key_file, ssh_key, inputs = self.key.path, self.ssh_key.path, self.inputs.isChecked()
        key_id = self.key_id.text().strip() if key_file else ""

        def seal() -> tuple[SealedFolder, Key | None]:
            key = read_key(key_file) if key_file else None
            return seal_folder(self._workspace, out, key, key_id=key_id, sign=ssh_key, inputs=inputs), key

        self.show_problem("")
        self._sealing.start(seal, self._succeed, self._fail)

    def _fail(self, error: TallyError) -> None:
        self.show_problem(str(error))
        self.show()

    def _succeed(self, result: tuple[SealedFolder, Key | None]) -> None:
        self._sealed, sealed = result, result[0]
        store = settings()
        store.setValue("seal/beside", str(sealed.path.parent))
        store.setValue("seal/key_file", str(self.key.path or ""))
        store.setValue("seal/key_id", self.key_id.text() if self.key.path else "")
        store.setValue("seal/ssh_key_file", str(self.ssh_key.path or ""))
        self._form.hide()
        self.heading.setText("Sealed")
        self.message.setText(f"{printable(str(sealed.path))}\n\n{sealed.notice}")
        self.cancel_button.setText("Close")
        self.accept_button.setText("Verify it")
        self.accept_button.setFocus()
        self.show()
        self.adjustSize()
