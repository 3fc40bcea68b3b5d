"""The settings that are changed less often. Each takes effect at once, so the plan can be watched."""

import json
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from tally.budget.config import Rules
from tally_gui.budget.token_box import TokenBox
from tally_gui.document import Document
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import column, row
from tally_gui.widgets.popups import Popup

_SEPARATORS = {
    "A blank line": "\n\n",
    "A line break": "\n",
    "Nothing": "",
    "Not set": None,
    "Other": "\n---\n",
}
_RULES = {Rules.STANDARD: "Standard", Rules.ORIGINAL: "Original (the MoonBit library's)"}


class OptionsPopup(Popup):
    def __init__(self, anchor: QWidget, document: Document) -> None:
        super().__init__(anchor)
        self._document = document
        self.separator, self.other, self.rules = QComboBox(), QLineEdit(), QComboBox()
        self.separator.addItems(list(_SEPARATORS))
        self.other.setAccessibleName("Other separator")
        self.rules.addItems(list(_RULES.values()))
        self.cache_step = TokenBox(0, 256, "Off")
        self.refill = QCheckBox("Bring dropped segments back")
        self.balance = QCheckBox("Cut the largest segments first")
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(20, 18, 20, 18)
        self._grid.setSpacing(14)
        self._add(
            "Separator",
            "Joins the segments, and is counted with each. Write a line break as \\n.",
            self.separator,
            self.other,
        )
        self._add("Refill", "After trimming, whatever turns out to fit whole returns.", self.refill)
        self._add(
            "Balance",
            "One that holds over half the room is cut before others are dropped for it.",
            self.balance,
        )
        self._add(
            "Cache step",
            "Remove tokens in steps of this size, so that the start of a growing chat stays cached.",
            self.cache_step,
        )
        self._add(
            "Rules",
            "The original rules ignore the three settings above, groups, overhead and per-segment cuts.",
            self.rules,
        )

        self.separator.activated.connect(
            lambda: self._set(separator=_SEPARATORS[self.separator.currentText()])
        )
        self.other.textEdited.connect(self._type_separator)
        self.rules.activated.connect(lambda number: self._set(rules=list(_RULES)[number]))
        self.cache_step.valueChanged.connect(
            lambda tokens: self._set(self.cache_step, cache_step=tokens or None)
        )
        self.refill.clicked.connect(lambda on: self._set(refill=on))
        self.balance.clicked.connect(lambda on: self._set(balance=on))
        document.changed.connect(self._follow)
        self._follow()
        self.setFixedWidth(440)
        self.adjustSize()
        self.move(anchor.mapToGlobal(QPoint(anchor.width() - self.width() // 2, anchor.height() + 6)))

    def _add(self, name: str, about: str, *controls: QWidget) -> None:
        label, line = Label(name, weight=500), self._grid.rowCount() if self._grid.count() else 0
        label.setBuddy(controls[0])
        label.setFixedHeight(controls[0].sizeHint().height())
        controls[0].setAccessibleName(name)
        controls[0].setAccessibleDescription(about)
        self._grid.addWidget(label, line, 0, Qt.AlignmentFlag.AlignTop)
        self._grid.addLayout(
            column(row(*controls), Label(about, "muted", size=12, wrap=True), spacing=4), line, 1
        )

    def _set(self, gesture: object = None, **setting: Any) -> None:
        label = f"change {next(iter(setting)).replace('_', ' ')}"
        self._document.edit(label, replace(self._document.workspace, **setting), gesture=gesture)

    def _type_separator(self, text: str) -> None:
        try:
            separator = json.loads('"' + text.replace('"', "\\u0022") + '"', strict=False)
            separator.encode()
        except ValueError:  # A backslash that begins no escape stands for itself.
            separator = text
        self._set(self.other, separator=separator)

    def _follow(self) -> None:
        workspace, editable = self._document.workspace, not self._document.read_only
        separator = workspace.separator
        if not self.other.hasFocus():
            names = {value: name for name, value in _SEPARATORS.items()}
            self.separator.setCurrentText(names.get(separator, "Other"))
            self.other.setText(json.dumps(separator or "", ensure_ascii=False)[1:-1].replace('\\"', '"'))
        self.rules.setCurrentText(_RULES[workspace.rules])
        self.cache_step.show_value(workspace.cache_step or 0)
        self.refill.setChecked(workspace.refill)
        self.balance.setChecked(workspace.balance)
        standard = editable and workspace.rules == Rules.STANDARD
        self.rules.setEnabled(editable)
        self.separator.setEnabled(editable and workspace.request is None)
        self.other.setEnabled(self.separator.isEnabled() and self.separator.currentText() == "Other")
        self.cache_step.setEnabled(standard)
        self.balance.setEnabled(standard)
        self.refill.setEnabled(standard and not workspace.cache_step)
