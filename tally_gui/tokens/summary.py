"""The figures for the whole text."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from tally.chat.cost import cost_of, dollars
from tally_gui.figures import price
from tally_gui.tokens.choice import Choice
from tally_gui.widgets.labels import Label, caption
from tally_gui.widgets.layout import STRETCH, column, row

_PENDING = "…"


class Summary(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tokens, self.unit = Label("0", size=28, weight=600), Label("tokens", "muted", size=14)
        self.cost, self.price = Label(size=15, weight=600), Label(tone="muted", size=12)
        self.figures = {
            name: Label("0", size=14, weight=600)
            for name in ("Pieces", "Characters", "Bytes", "Bytes / token")
        }
        self.unit.setContentsMargins(0, 9, 0, 0)
        for label in self.cost, self.price:
            label.setAlignment(Qt.AlignmentFlag.AlignRight)
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for place, (name, figure) in enumerate(self.figures.items()):
            grid.addWidget(caption(name), 0, place)
            grid.addWidget(figure, 1, place)
        top = row(self.tokens, self.unit, STRETCH, column(self.cost, self.price, spacing=1), spacing=6)
        self.setLayout(column(top, grid, spacing=10, margins=(20, 14, 20, 14)))

    def show_pending(self) -> None:
        """The figures on show are those of another text or vocabulary."""
        for label in self.tokens, *self.figures.values():
            label.setText(_PENDING)
        self.cost.clear()

    def show_out_of_date(self) -> None:
        self.setEnabled(False)
        self.figures["Pieces"].setEnabled(False)  # it comes later than the rest

    def show_count(self, choice: Choice, tokens: int, characters: int, size: int) -> None:
        self.setEnabled(True)
        exact = choice.tokenizer is not None
        cost = cost_of(choice.model, tokens) if choice.model else None
        self.tokens.setText(choice.figure(tokens))
        self.unit.setText("token" if tokens == 1 else "tokens")
        self.cost.setText(price(cost.input, exact) if cost else "No price")
        self.cost.set_tone("text" if cost else "faint")
        if cost and choice.model and choice.model.prices:
            rate = cost.input / tokens * 1e6 if tokens else choice.model.prices.input
            self.price.setText(f"at {dollars(rate)} / 1M")
        else:
            self.price.setText("for this model" if choice.model else "Choose a model")
        self.figures["Characters"].setText(f"{characters:,}")
        self.figures["Bytes"].setText(f"{size:,}")
        self.figures["Bytes / token"].setText(f"{'' if exact else '≈'}{size / tokens:.2f}" if tokens else "–")

    def show_pieces(self, pieces: int | None) -> None:
        self.figures["Pieces"].setEnabled(True)
        self.figures["Pieces"].setText("–" if pieces is None else f"{pieces:,}")
