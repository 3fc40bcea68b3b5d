"""The files under audit, the key and signers that check them, and what the report claims."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from tally.audit.evidence import SEALS, File, Kind
from tally.audit.findings import Findings
from tally.display import plural, printable
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Icon, Label, caption, heading, plain_tip
from tally_gui.widgets.layout import STRETCH, Card, Divider, Group, Panel, column, row, scrolling

_ICONS = {
    Kind.DIGEST: "hash",
    Kind.SEAL: "lock",
    Kind.INPUTS: "layers",
    Kind.SUMS: "hash",
    Kind.SUMS_SEAL: "lock",
    Kind.SIGNATURE: "signature",
}
_LOOSE_SET = (Kind.REPORT, Kind.DIGEST, Kind.SEAL, Kind.INPUTS)


class LoadOrForget(Group):
    """One button or the other, by whether there is something to forget."""

    def __init__(self, what: str, load: QAction, forget: QAction) -> None:
        self._load, self._forget = (
            Button(f"Load {what}…").follow(load),
            Button(f"Forget {what}").follow(forget),
        )
        super().__init__(row(self._load, self._forget))
        forget.visibleChanged.connect(lambda: self._swap(forget.isVisible()))
        self._swap(forget.isVisible())

    def _swap(self, loaded: bool) -> None:
        self._load.setVisible(not loaded)
        self._forget.setVisible(loaded)


class Slot(Card):
    """The place of one file, which may be empty."""

    def __init__(self, title: str, icon: str, button: QWidget | None = None) -> None:
        super().__init__()
        self._title, self._icon_name, self._icon = title, icon, Icon(icon)
        self.name = Label(tone="muted", size=11, mono=True, elide=True)
        self.facts = Label(tone="muted", size=12, elide=not button, wrap=bool(button))
        top = row(self._icon, 2, Label(title, weight=600), STRETCH, self.name)
        below = column(self.facts, spacing=6, margins=(26, 0, 0, 0))
        if button:
            below.addLayout(row(button, STRETCH))
        self.setLayout(column(top, below, spacing=3, margins=(12, 8, 12, 9)))

    def fill(self, name: str, facts: str, tone: str | None, at_fault: bool = False) -> None:
        self.name.setText(name)
        self.facts.setText(facts)
        self.set_tone(tone)
        icon_tone = "fail" if at_fault else "accent" if tone == "accent" else "muted"
        self._icon.set_icon("failed" if at_fault else self._icon_name, icon_tone)
        self.setAccessibleName(f"{self._title} {name}: {facts}")


class FileSlot(Slot):
    chosen = Signal(object)

    def __init__(self, kind: Kind) -> None:
        super().__init__(kind.label, _ICONS.get(kind, "file"))
        self._kind = kind
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.chosen.emit(self._kind)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit(self._kind)
        else:
            super().keyPressEvent(event)


class Sidebar(Panel):
    chosen = Signal(object)  # A Kind.

    def __init__(self, key_button: QWidget, signers_button: QWidget) -> None:
        super().__init__()
        self.setMinimumWidth(260)
        self._count = caption()
        self.slots = {kind: FileSlot(kind) for kind in Kind}
        for slot in self.slots.values():
            slot.chosen.connect(self.chosen)
        self.key = Slot("Key", "key", key_button)
        self.signers = Slot("Allowed signers", "signature", signers_button)
        self._claim_rows = column(spacing=8)
        self.claims: dict[str, Label] = {}
        claims = column(heading("The report claims"), self._claim_rows, spacing=10, margins=(20, 12))
        self._claims = Group(column(Divider(), claims, spacing=0))
        top = row(heading("Files"), STRETCH, self._count, margins=(4, 0, 4, 4))
        files = column(top, self.key, self.signers, *self.slots.values(), spacing=6, margins=(16, 14))
        self.setLayout(column(scrolling(Group(column(files, self._claims, STRETCH, spacing=0)))))

    def show_files(self, findings: Findings, in_view: File | None) -> None:
        evidence, blamed = findings.evidence, {mismatch.file for mismatch in findings.mismatches}
        self._count.setText(plural(len(evidence.files), "file"))
        for kind, slot in self.slots.items():
            file, at_fault = evidence.files.get(kind), evidence.name(kind) in blamed
            slot.setVisible(bool(file) or at_fault or (not evidence.is_folder and kind in _LOOSE_SET))
            slot.setToolTip(plain_tip(f"SHA-256 {file.sha256}" if file else ""))
            if file:
                slot.fill(file.name, findings.describe(file), "accent" if file is in_view else None, at_fault)
            elif evidence.is_folder:
                slot.fill(kind.value, "Missing from the folder.", "faint", at_fault)
            else:
                slot.fill("", "Not loaded. Drop it here.", "faint", at_fault)
        self._show_credentials(findings)

    def show_claims(self, findings: Findings) -> None:
        claims = findings.claims()
        self._claims.setVisible(bool(claims))
        for name, value in claims:
            if name not in self.claims:
                self.claims[name] = Label(size=12, weight=500, elide=True)
                self._claim_rows.addLayout(row(Label(name, "muted", size=12), STRETCH, self.claims[name]))
            self.claims[name].setText(value)

    def _show_credentials(self, findings: Findings) -> None:
        evidence, key_id = findings.evidence, findings.key_id
        self.key.setVisible(bool(evidence.key or evidence.files.keys() & SEALS))
        if evidence.key:
            self.key.fill(evidence.key.source, "Loaded, and kept in memory only.", None)
        else:
            named = "The seal names this key." if key_id else "The seal needs it."
            self.key.fill(key_id or "", f"Not loaded. {named}", "faint")
        self.signers.setVisible(findings.involves_signature)
        if evidence.signers:
            self.signers.fill(printable(evidence.signers.name), "Only these may have signed.", None)
        else:
            self.signers.fill("", "Not loaded. They name the signer.", "faint")
