"""What costs tokens unseen, with the saving of each and a way to have it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tally.display import plural
from tally.vocab.inspecting.hidden import KINDS, HiddenCost, Kind
from tally_gui.figures import tokens_text
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import STRETCH, Card, column, row, scrolling

_NOTHING = (
    "Nothing hidden: no zero-width or look-alike characters, curly quotes, decomposed accents, runs of "
    "white space, CRLF, \\u escapes or indented JSON."
)


class CostCard(Card):
    def __init__(self, kind: Kind) -> None:
        super().__init__()
        self.saving, self.details = Label(weight=600), Label(tone="muted", size=12, wrap=True)
        self.show_button, self.fix_button = Button("Show"), Button("Fix")
        self.show_button.setAccessibleName(f"Show the next of: {kind.name}")
        self.fix_button.setAccessibleName(f"Fix: {kind.name}")
        top = row((Label(kind.name, weight=600, elide=True), 1), self.saving)
        bottom = row((self.details, 1), self.show_button, self.fix_button, spacing=6)
        self.setLayout(column(top, bottom, spacing=6, margins=(14, 10, 12, 10)))

    def describe(self, cost: HiddenCost, exact: bool) -> None:
        tokens = tokens_text(abs(cost.saving), exact)
        self.saving.setText(
            f"Saves {tokens}" if cost.saving > 0 else f"Adds {tokens}" if cost.saving else "Saves none"
        )
        self.saving.set_tone("warn" if cost.saving > 0 else "muted")
        self.details.setText(f"{plural(len(cost.starts), 'place')}, if {cost.kind.remedy}")


class HiddenTab(QWidget):
    show_asked = Signal(object)
    fix_asked = Signal(object)
    """Each with a `Kind`."""

    def __init__(self) -> None:
        super().__init__()
        self.costs: dict[Kind, HiddenCost] = {}
        self.cards = {kind: CostCard(kind) for kind in KINDS}
        self.note = Label(tone="muted", size=12, wrap=True)
        self._list = column(*self.cards.values(), self.note, STRETCH, margins=(16, 14))
        for kind, card in self.cards.items():
            card.show_button.clicked.connect(partial(self.show_asked.emit, kind))
            card.fix_button.clicked.connect(partial(self.fix_asked.emit, kind))
            card.hide()
        content = QWidget()
        content.setLayout(self._list)
        self.setLayout(column(scrolling(content)))

    def show_costs(self, costs: list[HiddenCost], exact: bool) -> None:
        self.costs = {cost.kind: cost for cost in costs}
        self.setEnabled(True)
        for place, cost in enumerate(costs):
            self.cards[cost.kind].describe(cost, exact)
            self._list.insertWidget(place, self.cards[cost.kind])
        for kind, card in self.cards.items():
            card.setVisible(kind in self.costs)
        self.note.setText("Each saving is counted on its own. A fix can be undone." if costs else _NOTHING)

    def show_out_of_date(self) -> None:
        """The savings are those of the text before an edit, and the places have moved."""
        self.costs = {}
        self.setEnabled(False)

    def show_none(self, reason: str) -> None:
        self.show_costs([], True)
        self.note.setText(reason)
