"""What training on files gave, and where it can go from here."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from tally.display import plural
from tally.errors import TallyError
from tally.learn.comparing import Comparison, compare
from tally.vocab.bundled import BUNDLED
from tally.vocab.training.result import TrainResult
from tally_gui import dialogs
from tally_gui.jobs import Job
from tally_gui.page import Page
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Icon, Label
from tally_gui.widgets.layout import STRETCH, Card, column, field, row

if TYPE_CHECKING:
    from tally_gui.tokens.page import TokensPage


class Trained(NamedTuple):
    paths: list[Path]
    encoding: str
    result: TrainResult

    @property
    def label(self) -> str:
        return f"{self.paths[0].stem}-{self.result.token_count}"


class TrainedCard(Card):
    handed_over = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__(surface="panel")
        self.trained: Trained | None = None
        self.saved_as: Path | None = None
        self._page, self._job, self._sample = page, Job(self), b""
        self.summary, self.figures = Label(weight=600, wrap=True), Label(tone="muted", wrap=True)
        self.figures.setMinimumHeight(2 * self.figures.fontMetrics().lineSpacing() + 2)
        self.bundled = QComboBox()
        self.bundled.addItems(BUNDLED)
        self.bundled.setCurrentText("o200k_base")
        self.bundled.currentIndexChanged.connect(self._measure)
        self.buttons = {
            text: Button(text, slot)
            for text, slot in (
                ("Side by side", self._side_by_side),
                ("Browse the tokens", self._browse),
                ("Use on the Budget page", self._use),
                ("Save…", self.save),
            )
        }
        side_by_side, *others = self.buttons.values()
        self.setLayout(
            column(
                row(Icon("passed", "passed"), (self.summary, 1)),
                row(field("Compare with", self.bundled), side_by_side, STRETCH),
                self.figures,
                row(*others, STRETCH),
                margins=(14, 12),
            )
        )

    @property
    def is_unsaved(self) -> bool:
        return self.trained is not None and self.saved_as is None

    def show_result(self, trained: Trained) -> None:
        self.trained, self.saved_as, self._sample = trained, None, b""
        self.summary.setText(trained.result.summary())
        self._measure()
        self.show()

    def save(self) -> Path | None:
        assert self.trained
        name, text = f"{self.trained.label}.tally-train", self.trained.result.to_text()
        if path := dialogs.save_bytes(self, "Save the vocabulary", name, text.encode()):
            self.saved_as = path
            self._page.flash(f"Saved {path.name}")
        return path

    def _measure(self) -> None:
        assert self.trained
        paths, encoding, result = self.trained
        self._say("Measuring…", is_ready=False)
        work = partial(compare, result, self.bundled.currentText(), paths, encoding)
        self._job.start(work, self._show_comparison, self._fail)

    def _show_comparison(self, comparison: Comparison) -> None:
        self._sample, ours, theirs = comparison
        self._say(
            f"On the first {plural(len(self._sample), 'byte')} of its own corpus, which favours it, "
            f"yours needs {plural(ours.tokens, 'token')} ({ours.bytes_per_token:.2f} bytes each). "
            f"{theirs.name} needs {theirs.tokens:,} ({theirs.bytes_per_token:.2f} each)."
        )

    def _fail(self, error: TallyError) -> None:
        self._say(f"Could not compare: {error}")

    def _say(self, figures: str, is_ready: bool = True) -> None:
        self.figures.setText(figures)
        self.buttons["Side by side"].setEnabled(is_ready)

    def _browse(self) -> None:
        assert self.trained
        self._tokens_page().browse(self.trained.result.vocab, self.trained.label)

    def _side_by_side(self) -> None:
        assert self.trained
        vocab, label = self.trained.result.vocab, self.trained.label
        self._tokens_page().compare(vocab, label, self.bundled.currentText(), self._sample)

    def _use(self) -> None:
        """A workspace names its vocabulary by a file, so there has to be one."""
        from tally_gui.budget.page import BudgetPage

        if path := self.saved_as or self.save():
            self.handed_over.emit()
            self._page.open_page(BudgetPage).use_vocab(path)

    def _tokens_page(self) -> "TokensPage":
        from tally_gui.tokens.page import TokensPage

        self.handed_over.emit()
        return self._page.open_page(TokensPage)
