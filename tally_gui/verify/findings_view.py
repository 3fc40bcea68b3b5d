"""The findings on one folder or one set of loose files, from the verdict down to the bytes."""

from datetime import datetime

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tally.audit.evidence import File
from tally.audit.findings import Findings
from tally.audit.mismatch import Mismatch
from tally_gui.jobs import Job
from tally_gui.verify.compare import Compare
from tally_gui.verify.looks import VERDICTS
from tally_gui.verify.mismatch_table import MismatchTable
from tally_gui.verify.verdict import Checks, Headline
from tally_gui.widgets.labels import Icon, Label, dotted, heading
from tally_gui.widgets.layout import STRETCH, Card, Group, column, row
from tally_gui.widgets.notices import ProgressStrip


class FindingsView(QWidget):
    moved = Signal()  # Another mismatch or file is in view.

    def __init__(self, verifying: Job, search: Job, *steppers: QWidget) -> None:
        super().__init__()
        self.findings: Findings | None = None
        self.mismatch: Mismatch | None = None
        self.file: File | None = None
        self.headline, self.checks = Headline(), Checks()
        self.notes = Label(tone="muted", size=12, wrap=True, selectable=True)
        self._notes = Group(row(Icon("info"), (self.notes, 1)))
        self.progress = ProgressStrip(search, "Looking for the changed byte")
        self.recomputing = ProgressStrip(verifying, "Recomputing the plan, to find the bytes that differ")
        self._count = Label(tone="muted")
        self.table = MismatchTable()
        self.table.selectionModel().selectionChanged.connect(self._follow_table)
        card = Card(column(self.table, margins=(0, 0, 0, 4)))
        self._mismatches = Group(column(row(heading("Mismatches"), self._count, STRETCH), card))
        self._steppers = steppers
        self.compare = Compare(*steppers)
        parts = (
            self.headline,
            2,
            self.checks,
            self._notes,
            self.recomputing,
            self.progress,
            self._mismatches,
        )
        layout = column(*parts, (self.compare, 1000), STRETCH, spacing=14, margins=(28, 20, 28, 14))
        self.setLayout(layout)

    def show_verdict(self, findings: Findings, read: datetime, outdated: bool) -> None:
        look = VERDICTS[findings.verdict]
        self.headline.show_reading(look, findings.headline, findings.summary, read, outdated)
        self.checks.setVisible(not outdated)

    def show_findings(self, findings: Findings) -> None:
        self.findings = findings
        self.checks.show_checks(findings.relevant_checks)
        self.notes.setText("\n".join(findings.notes))
        self._notes.setVisible(bool(findings.notes))
        self._count.setText(f"{len(findings.mismatches):,}")
        self._mismatches.setVisible(bool(findings.mismatches))
        for stepper in self._steppers:
            stepper.setVisible(bool(findings.mismatches))
        self.table.show_mismatches(findings.mismatches)
        if findings.mismatches:
            placed = (number for number, each in enumerate(findings.mismatches) if each.comparison)
            self.table.selectRow(next(placed, 0))
        else:
            self._show(None, next(iter(findings.evidence.files.values()), None))

    def show_file(self, file: File) -> None:
        """Go to the file's first mismatch, or else show it as it is."""
        for number, mismatch in enumerate(() if self.findings is None else self.findings.mismatches):
            if mismatch.file == file.name:
                self.table.selectRow(number)
                return
        self.table.selectionModel().clear()
        self._show(None, file)

    def can_step(self, step: int) -> bool:
        return 0 <= self.table.currentIndex().row() + step < self.table.model().rowCount()

    def step(self, step: int) -> None:
        self.table.selectRow(self.table.currentIndex().row() + step)

    def _follow_table(self) -> None:
        if self.findings is not None and (rows := self.table.selectionModel().selectedRows()):
            mismatches, number = self.findings.mismatches, rows[0].row()
            files = self.findings.evidence.files.values()
            file = next((file for file in files if file.name == mismatches[number].file), None)
            caption = dotted(f"Mismatch {number + 1:,} of {len(mismatches):,}", mismatches[number].message)
            self._show(mismatches[number], file, caption)

    def _show(self, mismatch: Mismatch | None, file: File | None, caption: str = "") -> None:
        self.mismatch, self.file = mismatch, file
        self.compare.caption.setText(caption)
        self.compare.setVisible(file is not None)
        if self.findings is not None and mismatch and mismatch.comparison:
            self.compare.show_mismatch(mismatch, self.findings.mismatches)
        elif file:
            self.compare.show_file(file, mismatch.line if mismatch else None)
        self.moved.emit()
