"""The files to train on, and the options."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from tally.vocab.bundled import BUNDLED, get_vocab
from tally.vocab.splits import SPLITS
from tally.vocab.training.settings import Settings
from tally_gui import dialogs
from tally_gui.learn.bars import TIES
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import STRETCH, column, row

_NORMALISATIONS = {"nfkc": "NFKC", "lower": "Lower case", "digits": "Digits as 0"}
_MOST = 2_000_000


class TrainForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self.files = QListWidget()
        self.files.setAccessibleName("Files to train on")
        self.files.setProperty("framed", True)
        self.files.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.files.setMinimumHeight(80)
        self.files.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._hint = Label("Add the text files, or folders of them, to train on.", "faint")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.files.setLayout(column(self._hint))
        buttons = [
            Button("Add files…", lambda: self.add(dialogs.choose_files(self, "Files to train on"))),
            Button(
                "Add a folder…", lambda: self.add(filter(None, [dialogs.choose_folder(self, "Train on")]))
            ),
            Button("Remove", self._remove),
        ]
        self.size_box = QSpinBox(minimum=256, maximum=_MOST, value=8000, singleStep=1000)
        self.min_frequency = QSpinBox(minimum=1, maximum=_MOST, value=2)
        self.base = _choice({None: "256 bytes", **{name: name for name in BUNDLED}})
        self.split = _choice({name: name for name in SPLITS})
        self.split.setCurrentText(str(Settings(256).split))
        self.ties = _choice({str(rule): name for rule, name in TIES.items()})
        self.first_megabytes = QSpinBox(maximum=_MOST, prefix="The first ", suffix=" MB")
        self.first_megabytes.setSpecialValueText("Everything")
        self.encoding = QLineEdit("utf-8", placeholderText="utf-8, windows-1252, shift_jis …")
        self.specials = QLineEdit(placeholderText="<|endoftext|> …")
        self.normalise = {step: QCheckBox(name) for step, name in _NORMALISATIONS.items()}
        options = _grid(
            {
                "Vocabulary size": self.size_box,
                "Fewest times seen": self.min_frequency,
                "Start from": self.base,
                "Split as": self.split,
                "Read": self.first_megabytes,
                "Encoding": self.encoding,
                "Special tokens": self.specials,
                "Ties": self.ties,
            }
        )
        options.addWidget(Label("Normalise", "muted"), 4, 0)
        options.addLayout(row(*self.normalise.values(), STRETCH, spacing=18, margins=(0, 6)), 4, 1, 1, 3)
        self.setLayout(column((self.files, 1), row(*buttons, STRETCH), 8, options))
        self.base.currentIndexChanged.connect(self._follow_base)

    def add(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self.paths:
                self.paths.append(path)
                self.files.addItem(str(path))
        self._hint.setVisible(not self.paths)

    def settings(self) -> Callable[[], Settings]:
        """To be called off the UI thread, since a vocabulary to extend takes time to load."""
        base = self.base.currentData()
        settings = partial(
            Settings,
            self.size_box.value(),
            self.min_frequency.value(),
            self.specials.text().split(),
            ties=self.ties.currentData(),
            first_bytes=self.first_megabytes.value() * 10**6 or None,
            split=None if base else self.split.currentData(),
            normalise=[step for step, box in self.normalise.items() if box.isChecked() and not base],
        )
        return lambda: settings(base=get_vocab(base) if base else None)

    def _remove(self) -> None:
        for position in sorted((index.row() for index in self.files.selectedIndexes()), reverse=True):
            self.files.takeItem(position)
            del self.paths[position]
        self._hint.setVisible(not self.paths)

    def _follow_base(self) -> None:
        """A vocabulary that is extended keeps its own way of reading text."""
        for control in (self.split, *self.normalise.values()):
            control.setEnabled(not self.base.currentData())


def _choice(names: dict[str | None, str]) -> QComboBox:
    choice = QComboBox()
    for value, name in names.items():
        choice.addItem(name, value)
    return choice


def _grid(controls: dict[str, QWidget]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(14)
    for position, (name, control) in enumerate(controls.items()):
        control.setAccessibleName(name)
        line, side = divmod(position, 2)
        grid.addWidget(Label(name, "muted"), line, 2 * side)
        grid.addWidget(control, line, 2 * side + 1)
        grid.setColumnStretch(2 * side + 1, 1)
    return grid
