"""A sentence of the learner's own, encoded with the merges so far, and by another encoder beside it."""

from typing import get_args

from PySide6.QtCore import QRect, QSignalBlocker, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSpinBox, QWidget

from tally.display import plural
from tally.learn.moment import Moment
from tally.learn.scene import LONGEST_SENTENCE, Encoder
from tally_gui import theme
from tally_gui.learn.pane import CENTRE, MARGIN, look_of, write, zoomed
from tally_gui.learn.study import Study
from tally_gui.text.chips import CHIP_HEIGHT, chip_width, paint_chip, token_label
from tally_gui.widgets.buttons import Button, Segmented
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import STRETCH, column, row, scrolling

ENCODERS: dict[Encoder, str] = dict(
    zip(get_args(Encoder), ("Merges", "Longest match", "Dropout"), strict=True)
)
_LINE_HEIGHT = 42


class SentenceView(QWidget):
    entered = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self.encoders = Segmented(list(ENCODERS.values()), "Encode by")
        """For the pane to put in its heading."""
        self.edit = QLineEdit(placeholderText="Type a sentence to encode", maxLength=LONGEST_SENTENCE)
        self.edit.setAccessibleName("Test sentence")
        self.chance = QSpinBox(suffix="%", maximum=100, singleStep=10)
        self.chance.setAccessibleName("Chance of passing over a merge")
        self.again = Button("Draw again", self.draw_again)
        self.real, self.other = TokenRow(), TokenRow()
        self.real_title, self.other_title = (Label(tone="muted", size=12, wrap=True) for _ in range(2))
        rows = QWidget()
        rows.setLayout(column(self.real_title, self.real, self.other_title, self.other, STRETCH, spacing=5))
        inputs = row((self.edit, 1), self.chance, self.again)
        self.setLayout(column(inputs, (scrolling(rows), 1), spacing=10, margins=(MARGIN, 6, MARGIN, 2)))
        self.edit.textChanged.connect(lambda text: study.change(sentence=text))
        self.edit.returnPressed.connect(self.entered)
        self.chance.valueChanged.connect(lambda percent: study.change(dropout=percent / 100))
        self.encoders.changed.connect(lambda index: study.change(encoder=list(ENCODERS)[index]))

    def draw_again(self) -> None:
        self._study.change(detail="sentence", encoder="dropout", seed=self._study.scene.seed + 1)

    def change_chance(self, notches: int) -> None:
        self._study.change(detail="sentence", encoder="dropout")
        self.chance.setValue(self.chance.value() + notches * self.chance.singleStep())

    def set_zoom(self, zoom: float) -> None:
        self.real.zoom = self.other.zoom = zoom

    def show_moment(self, moment: Moment) -> None:
        scene, real, other = moment.scene, moment.sentence_ids(), moment.other_ids()
        with QSignalBlocker(self.edit), QSignalBlocker(self.chance), QSignalBlocker(self.encoders):
            if self.edit.text() != scene.sentence:
                self.edit.setText(scene.sentence)
            if self.chance.value() != round(100 * scene.dropout):
                self.chance.setValue(round(100 * scene.dropout))
            self.encoders.set_current(list(ENCODERS).index(scene.encoder))
        for control in (self.chance, self.again):
            control.setVisible(scene.encoder == "dropout")
        self.real_title.setText(f"Replaying {plural(moment.step, 'merge')}: {plural(len(real), 'token')}")
        self.real.show_ids(moment, real)
        self.other.show_ids(moment, other or [])
        name = ENCODERS[scene.encoder]
        if other is None:
            self.other_title.setText("" if scene.encoder == "merges" else f"{name} needs the Bytes variant.")
        else:
            verdict = "the same" if other == real else "not the same"
            self.other_title.setText(f"{name}: {plural(len(other), 'token')}, {verdict}")


class TokenRow(QWidget):
    """Chips that wrap like words, each above its id."""

    def __init__(self) -> None:
        super().__init__()
        self.zoom = 1.0
        self.ids: list[int] = []
        self.labels: list[str] = []
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_ids(self, moment: Moment, ids: list[int]) -> None:
        self._moment, self.ids = moment, ids
        self.labels = [token_label(moment.history.names[id_]) for id_ in ids]
        self.setAccessibleName(", ".join(self.labels))
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        chips = self._chips(int(width / self.zoom))
        return round((chips[-1].top() + _LINE_HEIGHT) * self.zoom) if chips else 0

    def paintEvent(self, event: QPaintEvent) -> None:
        with zoomed(self, self.zoom) as (painter, area):
            for id_, label, chip in zip(self.ids, self.labels, self._chips(area.width()), strict=True):
                paint_chip(painter, chip, label, look_of(self._moment, id_).fill)
                below = QRect(chip.left() - 2, chip.bottom() + 2, chip.width() + 4, 15)
                write(painter, below, str(id_), theme.mono(10), theme.colours().muted, CENTRE)

    def _chips(self, width: int) -> list[QRect]:
        chips, x, y = [], 0, 0
        for id_, label in zip(self.ids, self.labels, strict=True):
            size = min(width, max(chip_width(label), 6 * len(str(id_)) + 4))
            if x + size > width:
                x, y = 0, y + _LINE_HEIGHT
            chips.append(QRect(x, y, size, CHIP_HEIGHT))
            x += size + 3
        return chips
