"""Adding a pool, or changing or removing one."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from tally.budget.config import PoolQuota
from tally.errors import TallyError
from tally.workspace import editing
from tally_gui.budget.token_box import TokenBox
from tally_gui.dialogs import Dialog
from tally_gui.document import Document
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import field, row

_ABOUT = (
    "A pool keeps one kind of segment from crowding out the rest. Over its quota, it borrows what the "
    "other pools leave unused, and then its own segments are cut or dropped."
)


class PoolDialog(Dialog):
    def __init__(
        self, parent: QWidget, document: Document, pool: PoolQuota | None = None, members: Sequence[int] = ()
    ) -> None:
        """With no `pool`, a new one is made and `members` go into it."""
        super().__init__(parent, "Change pool" if pool else "Add a pool", "Change" if pool else "Add")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._document, self._pool, self._members = document, pool, members
        workspace = document.workspace
        unused = editing.unused_name("pool", (each.name for each in workspace.pools))
        self.name, self.quota = QLineEdit(pool.name if pool else unused), TokenBox()
        self.quota.setKeyboardTracking(True)
        self.quota.setValue(pool.quota if pool else max(0, workspace.window - workspace.reserve) // 4)
        self.body.addWidget(Label(_ABOUT, "muted", wrap=True))
        self.body.addLayout(row((field("Name", self.name), 1), field("Quota", self.quota), spacing=16))
        if pool:
            self.remove_button = Button("Remove pool", lambda: self._remove(pool), icon="trash")
            self.buttons.insertWidget(0, self.remove_button)
        first = self.quota if pool else self.name
        first.setFocus()
        first.selectAll()

    def accept(self) -> None:
        workspace = self._document.workspace
        try:
            pool = PoolQuota(self.name.text().strip(), self.quota.value())
            if self._pool:
                self._document.edit("change pool", editing.change_pool(workspace, self._pool.name, pool))
            else:
                filled = editing.change(editing.add_pool(workspace, pool), self._members, pool=pool.name)
                self._document.edit("add pool", filled)
        except TallyError as error:
            self.show_problem(str(error))
        else:
            super().accept()

    def _remove(self, pool: PoolQuota) -> None:
        self._document.edit("remove pool", editing.remove_pool(self._document.workspace, pool.name))
        super().accept()
