"""Many folders at once: one sortable row each."""

import re
from collections import Counter
from itertools import takewhile
from pathlib import Path

from PySide6.QtCore import QSortFilterProxyModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tally.audit.findings import CheckName, Verdict
from tally.display import plural, printable
from tally_gui import icons, theme
from tally_gui.verify.case import Case
from tally_gui.verify.looks import STATUSES, VERDICTS, Look
from tally_gui.verify.tables import LEFT, Index, RowTable
from tally_gui.verify.verdict import Headline
from tally_gui.widgets.labels import plain_tip
from tally_gui.widgets.layout import Card, column
from tally_gui.widgets.notices import ProgressStrip

_HEADINGS = ("Folder", "Verdict", *(name.capitalize() for name in CheckName), "Why")
_SORT_ROLE, _RESULT_ROLE, _LOOK_ROLE = range(Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 3)
_LOOKS = (*VERDICTS.values(), *STATUSES.values())


class FolderList(QWidget):
    def __init__(self, case: Case, *buttons: QWidget) -> None:
        super().__init__()
        self._case = case
        self._counts: Counter[Verdict] = Counter()
        self.root = Path()
        """The folder that holds them all."""
        self.headline = Headline(*buttons)
        self.progress = ProgressStrip(case.listing, "Verifying")
        self._rows = QStandardItemModel(0, len(_HEADINGS), self)
        self._rows.setHorizontalHeaderLabels(_HEADINGS)
        self.table = _Table(self._rows)
        self.table.chosen.connect(lambda number: case.show_one(case.results[number].folder))
        card = Card(column(self.table, margins=(0, 0, 0, 6)))
        self.setLayout(column(self.headline, self.progress, (card, 1), spacing=18, margins=(28, 22, 28, 16)))
        case.listed.connect(self._start)
        case.checked.connect(self._catch_up)
        case.changed.connect(self._sum_up)

    def _start(self) -> None:
        self._rows.setRowCount(0)
        self._counts.clear()
        # Folders on different drives have no root in common.
        levels = zip(*(path.absolute().parent.parts for path in self._case.many.folders), strict=False)
        self.root = Path(*(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)))

    def _catch_up(self) -> None:
        for number in range(self._rows.rowCount(), len(self._case.results)):
            result = self._case.results[number]
            name = Path(*result.folder.absolute().parts[len(self.root.parts) :])
            looks = (VERDICTS[result.verdict], *(STATUSES[status] for status in result.statuses))
            folder = _text_item(printable(str(name)))
            folder.setData(number, _RESULT_ROLE)
            self._rows.appendRow(
                [folder, *(_look_item(look, folder) for look in looks), _text_item(result.reason)]
            )
            self._counts[result.verdict] += 1
        self._sum_up()

    def _sum_up(self) -> None:
        case, counts = self._case, self._counts
        total, done = len(case.many.folders), counts.total()
        worst = next((verdict for verdict in VERDICTS if counts[verdict]), Verdict.UNCHECKED)
        good = counts[Verdict.VERIFIED] + counts[Verdict.CONSISTENT]
        if done < total:
            state = "Verifying:" if case.listing.busy else "Stopped after"
            title = f"{state} {done:,} of {total:,} folders"
            worst = worst if worst is Verdict.FAILED else Verdict.UNCHECKED
        elif good < total:
            title = f"Not verified: {total - good:,} of {plural(total, 'folder')}"
        else:
            title = f"{VERDICTS[worst].label}: all {plural(total, 'folder')}"
        sums = ", ".join(f"{counts[v]:,} {look.label.lower()}" for v, look in VERDICTS.items() if counts[v])
        if case.results:
            detail, time = f"{sums}. Open a row for its findings.", case.results[0].reading.time
            self.headline.show_reading(VERDICTS[worst], title, detail, time, case.outdated)
        else:
            self.headline.show_verdict(VERDICTS[worst], title, "")


class _Table(RowTable):
    chosen = Signal(int)

    def __init__(self, rows: QStandardItemModel) -> None:
        in_order = QSortFilterProxyModel(sortRole=_SORT_ROLE)
        in_order.setSourceModel(rows)
        super().__init__("Folders", in_order)
        for number in range(1, len(_HEADINGS) - 1):
            self.setItemDelegateForColumn(number, _LookDelegate(self))
            self.setColumnWidth(number, 120)
        self.setColumnWidth(0, 200)
        self.setSortingEnabled(True)
        self.sortByColumn(1, Qt.SortOrder.AscendingOrder)
        self.doubleClicked.connect(self._choose)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Qt's own `activated` is a single click on some desktops, and not Return on others.
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self._choose()
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        self.chosen.emit(self.currentIndex().siblingAtColumn(0).data(_RESULT_ROLE))


class _LookDelegate(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        look, area = _LOOKS[index.data(_LOOK_ROLE)], option.rect
        colour, middle = theme.colours().tone(look.tone), area.height() // 2
        icons.paint(painter, look.icon, area.adjusted(12, middle - 7, 26 - area.width(), 6 - middle), colour)
        painter.save()
        painter.setPen(colour)
        painter.setFont(theme.font(13, 600 if index.column() == 1 else 400))
        painter.drawText(area.adjusted(32, 0, 0, 0), LEFT, look.label)
        painter.restore()


def _text_item(text: str) -> QStandardItem:
    item = QStandardItem(text)
    item.setToolTip(plain_tip(text))
    # So that run-9 comes before run-10.
    item.setData(re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold()), _SORT_ROLE)
    return item


def _look_item(look: Look, folder: QStandardItem) -> QStandardItem:
    item = QStandardItem(look.label)
    item.setData(_LOOKS.index(look), _LOOK_ROLE)
    item.setData(f"{_LOOKS.index(look)} {folder.data(_SORT_ROLE)}", _SORT_ROLE)
    return item
