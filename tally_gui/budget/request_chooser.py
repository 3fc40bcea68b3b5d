"""Choosing one of the requests in a log."""

from collections.abc import Sequence

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QListView, QWidget

from tally.chat.reading import LoggedRequest
from tally_gui.dialogs import Dialog
from tally_gui.widgets.popups import SearchBox


class RequestChooser(Dialog):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, source: str, requests: Sequence[LoggedRequest]) -> None:
        super().__init__(parent, f"{source} holds {len(requests):,} requests", "Import")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._requests, self._labels = requests, QStringListModel(self)
        self.list = QListView()
        self.query = SearchBox("Search requests", "Search by line, model or question", self.list)
        self.list.setUniformItemSizes(True)
        self.list.setSpacing(3)
        self.list.setAccessibleName("Requests")
        self.list.setProperty("framed", True)
        self.list.setModel(self._labels)
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.addWidget(self.query)
        self.body.addWidget(self.list, 1)
        self.query.textChanged.connect(self._search)
        self.list.doubleClicked.connect(self.accept)
        self._search("")
        self.resize(760, 500)
        self.query.setFocus()

    def accept(self) -> None:
        super().accept()
        self.chosen.emit(self._shown[self.list.currentIndex().row()])

    def _search(self, query: str) -> None:
        words = query.casefold().split()
        self._shown = [each for each in self._requests if all(w in each.label.casefold() for w in words)]
        self._labels.setStringList([each.label for each in self._shown])
        self.list.setCurrentIndex(self._labels.index(0))
        self.accept_button.setEnabled(bool(self._shown))
