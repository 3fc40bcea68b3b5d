"""Choosing what counts the tokens: a model by name, a vocabulary, or a tokenizer on disk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyle,
    QStyleOptionComboBox,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tally.chat.cost import dollars
from tally.chat.errors import UnknownModelError
from tally.chat.models import Model, find_model, search_models, table_date
from tally.vocab.bundled import BUNDLED
from tally.workspace.counters import names_a_file
from tally_gui import dialogs, theme
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.drawing import BODY, MEDIUM, Canvas, short, text_width
from tally_gui.widgets.labels import Label, caption
from tally_gui.widgets.layout import column, row
from tally_gui.widgets.popups import Popup, SearchBox

USUAL_MODELS = ("gpt-5", "gpt-4.1", "gpt-4o", "claude-sonnet-4-5", "claude-haiku-4-5", "gemini-2.5-flash")
_ESTIMATES = ("estimate@4", "estimate@3")


class Choice(NamedTuple):
    name: str
    """Of a model, or else a workspace's `vocab`."""
    is_model: bool


def vocab_label(vocab: str) -> str:
    if not names_a_file(vocab):
        return short(vocab)
    path = Path(vocab)
    return short(path.parent.name if path.name == "tokenizer.json" and path.parent.name else path.name)


class ModelPicker(QComboBox):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.addItem("")
        self._name = self._aside = ""

    def show_choice(self, model: str | None, vocab: str) -> None:
        counted = "estimate" if vocab.startswith("estimate@") else vocab_label(vocab)
        if vocab.startswith("estimate@") and not vocab.removeprefix("estimate@").isdigit():
            model = model or "No model"  # A stand-in for a request's tokenizer, which nobody chose by name.
        shown = (short(model), f" · {counted}") if model else (vocab_label(vocab), "")
        if shown != (self._name, self._aside):
            self._name, self._aside = shown
            self.setItemText(0, "".join(shown))
            self.updateGeometry()

    def showPopup(self) -> None:
        with dialogs.reporting(self, "Could not list the models"):
            ModelList(self, self.chosen.emit).show()

    def sizeHint(self) -> QSize:
        width = text_width(self._name, MEDIUM) + text_width(self._aside, BODY) + 42
        return QSize(min(max(130, width), 280), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(130, super().sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        with Canvas(self) as canvas:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, canvas, self)
            colours, y, end = canvas.colours, self.height() // 2, self.width() - 26
            after = canvas.text(
                10, y, end - 10, self._name, MEDIUM, colours.text if self.isEnabled() else colours.faint
            )
            if text_width(self._aside, BODY) <= end - after:
                canvas.text(after, y, end - after, self._aside, BODY, colours.muted)


class ModelList(Popup):
    """A search box over the models, dropping down from `anchor`."""

    def __init__(
        self, anchor: QWidget, choose: Callable[[Choice], object], models_only: bool = False
    ) -> None:
        search_models()  # If the user's own table is broken, say so before there is anything to close.
        super().__init__(anchor)
        self._anchor, self._choose, self._models_only = anchor, choose, models_only
        self.results = QTreeWidget()
        self.query = SearchBox("Search models", "Search by name or provider", self.results)
        self.results.setRootIsDecorated(False)
        self.results.setUniformRowHeights(True)
        self.results.setAccessibleName("Models")
        self.results.setHeaderLabels(["Name", "Counted with", "Window", "Input / 1M"])
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = self.results.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for section, width in ((1, 120), (2, 90), (3, 90)):
            header.resizeSection(section, width)
        align_figures(self.results.headerItem())
        self.nothing = Label(tone="muted", wrap=True)
        foot = row((caption(f"Prices of {table_date()}"), 1), margins=(6, 0, 0, 0))
        if not models_only:
            foot.addWidget(Button("Tokenizer file…", partial(self._browse, dialogs.choose_file), icon="file"))
            foot.addWidget(
                Button("Model folder…", partial(self._browse, dialogs.choose_folder), icon="folder")
            )
        self.setLayout(column(self.query, self.nothing, self.results, foot, margins=10))
        self.query.textChanged.connect(self._search)
        self.query.returnPressed.connect(self._take)
        self.results.itemClicked.connect(self._take)
        self._search("")
        self.resize(580, 440)
        self.move(anchor.mapToGlobal(anchor.rect().bottomLeft()))
        self.query.setFocus()

    def _search(self, query: str) -> None:
        self.results.clear()
        self._choices: list[Choice] = []
        models = search_models(query)
        first = [] if query else [model for name in USUAL_MODELS for model in models if model.name == name]
        self._add_models(first)
        for vocab in () if self._models_only else (*BUNDLED, *_ESTIMATES):
            if query.strip().lower() in vocab:
                self._add(Choice(vocab, False), "vocabulary" if vocab in BUNDLED else "characters")
        self._add_models([model for model in models if model not in first])
        self.results.setCurrentIndex(self.results.model().index(0, 0))
        self.nothing.setVisible(not self._choices)
        if not self._choices:
            try:
                find_model(query)
            except UnknownModelError as error:
                nearest = f" The nearest are {', '.join(error.suggestions)}." if error.suggestions else ""
                self.nothing.setText(f"No model has that name.{nearest}")

    def _add_models(self, models: list[Model]) -> None:
        for model in models:
            counted = vocab_label(model.vocab) if model.exact else "an estimate"
            cost = dollars(model.prices.input) if model.prices else ""
            self._add(Choice(model.name, True), counted, f"{model.window:,}", cost)

    def _add(self, choice: Choice, *cells: str) -> None:
        self._choices.append(choice)
        item = QTreeWidgetItem(self.results, [short(choice.name), *cells])
        item.setSizeHint(0, QSize(0, 28))
        item.setForeground(1, theme.colours().muted)
        align_figures(item)

    def _take(self) -> None:
        if (index := self.results.currentIndex()).isValid():
            self.accept()
            self._choose(self._choices[index.row()])

    def _browse(self, ask: Callable[[QWidget, str], Path | None]) -> None:
        anchor, choose = self._anchor, self._choose
        self.accept()
        if path := ask(anchor, "Count with a tokenizer"):
            choose(Choice(str(path), False))


def align_figures(item: QTreeWidgetItem) -> None:
    """A table of models has two columns of words, and then figures."""
    for section in range(2, item.columnCount()):
        item.setTextAlignment(section, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
