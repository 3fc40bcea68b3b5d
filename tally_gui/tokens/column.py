"""`Column`: the text under one vocabulary, with the picker that chooses it."""

from functools import partial

from PySide6.QtCore import Signal

from tally_gui.jobs import Job
from tally_gui.model_picker import ModelPicker, vocab_label
from tally_gui.text.view import TokenView
from tally_gui.tokens.choice import Choice, load_choice
from tally_gui.widgets.buttons import IconButton
from tally_gui.widgets.labels import caption
from tally_gui.widgets.layout import STRETCH, Divider, Panel, column, row


class Column(Panel):
    changed = Signal()
    """It counts with something else now."""

    def __init__(self, number: int) -> None:
        super().__init__(surface="background")
        self.choice: Choice | None = None
        self.wanted = ""
        """The vocabulary in use, or the one that is still loading."""
        self.specials = False
        self.view, self.picker, self.count = TokenView(), ModelPicker(), caption()
        self.note = caption("An estimate has a count, but no tokens to show")
        self.note.hide()
        self.close_button = IconButton("close", f"Close vocabulary {number}")
        self._loading = Job(self)
        self.view.setAccessibleName("Text" if number == 1 else f"Text under vocabulary {number}")
        self.picker.setAccessibleName(f"Model or vocabulary {number}")
        self.picker.chosen.connect(lambda chosen: self.choose(chosen.name, chosen.is_model))
        head = row(self.picker, self.note, STRETCH, self.close_button, spacing=0)
        self.note.setContentsMargins(10, 0, 0, 0)
        top = column(head, self.count, spacing=6, margins=(14, 8, 2, 8))
        self.count.setContentsMargins(6, 0, 0, 0)
        self.setLayout(column(top, Divider(), (self.view, 1), spacing=0))

    @property
    def label(self) -> str:
        choice = self.choice
        return "" if not choice else choice.model.name if choice.model else vocab_label(choice.vocab)

    def choose(self, name: str, is_model: bool = False) -> None:
        self.wanted = name
        self._loading.start(partial(load_choice, name, is_model), self.use)

    def use(self, choice: Choice) -> None:
        self._loading.cancel()
        self.choice, self.wanted = choice, choice.vocab
        self.picker.show_choice(choice.model.name if choice.model else None, choice.vocab)
        self.note.setVisible(not choice.tokenizer)
        self.set_specials(self.specials)
        self.changed.emit()

    def set_specials(self, specials: bool) -> None:
        self.specials = specials
        if choice := self.choice:
            self.view.set_tokenizer(choice.tokenizer, specials=specials, estimate=choice.counter(specials))

    def set_alone(self, alone: bool) -> None:
        self.close_button.setVisible(not alone)
        self.count.setVisible(not alone)
