"""The strip of settings above the columns."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QWidget

from tally.workspace.counters import open_counter
from tally.workspace.model import Workspace
from tally.workspace.requests import needs_window, with_model, with_vocab
from tally_gui import theme
from tally_gui.budget.options import OptionsPopup
from tally_gui.budget.token_box import TokenBox
from tally_gui.budget.wording import STRATEGIES
from tally_gui.document import Document
from tally_gui.jobs import Job
from tally_gui.model_picker import Choice, ModelPicker
from tally_gui.widgets.buttons import Button, IconButton
from tally_gui.widgets.layout import STRETCH, Toolbar, field, row


class SettingsBar(Toolbar):
    def __init__(self, document: Document, copy: QAction, seal: QAction) -> None:
        self.model, self.window_box, self.reserve = ModelPicker(), TokenBox(0, 1024, "Not set"), TokenBox()
        self.strategy = QComboBox()
        self.strategy.addItems(list(STRATEGIES.values()))
        self.strategy.setFont(theme.font(13, 500))
        self._options = IconButton("settings", "More settings", self.show_options)
        self._settings = QWidget()
        fields = {
            "Model": self.model,
            "Window": self.window_box,
            "Reserve": self.reserve,
            "Truncation": self.strategy,
        }
        self._settings.setLayout(row(*(field(*each) for each in fields.items()), spacing=16))
        self.copy_button = Button(copy.text()).follow(copy)
        seal_button = Button("Seal…", icon="lock", kind="primary").follow(seal)
        super().__init__(self._settings, self._options, STRETCH, self.copy_button, seal_button)
        self._document, self._switching = document, Job(self)

        copy.changed.connect(lambda: self.copy_button.setText(copy.text()))
        self.model.chosen.connect(self.count_with)
        self.window_box.valueChanged.connect(partial(self._set_tokens, "window", self.window_box))
        self.reserve.valueChanged.connect(partial(self._set_tokens, "reserve", self.reserve))
        self.strategy.activated.connect(self._set_strategy)
        document.opened.connect(self._switching.cancel)
        document.described.connect(self._follow)
        self._follow()

    def count_with(self, choice: Choice) -> None:
        """A tokenizer may take a while to load, or fail to. The workspace changes only once it has."""
        before = self._document.workspace

        def switch() -> Workspace:
            after = (with_model if choice.is_model else with_vocab)(before, choice.name)
            open_counter(after.vocab)
            return after

        def finish(after: Workspace) -> None:
            if self._document.workspace is before:
                self._document.edit("change model", after)
            else:
                self.count_with(choice)

        self._switching.start(switch, finish)

    def show_options(self) -> None:
        OptionsPopup(self._options, self._document).show()

    def _set_tokens(self, setting: str, box: TokenBox, tokens: int) -> None:
        if tokens or setting != "window":
            changed = replace(self._document.workspace, **{setting: tokens})  # type: ignore[arg-type]
            self._document.edit(f"change {setting}", changed, gesture=box.gesture)
        self._follow()

    def _set_strategy(self, number: int) -> None:
        self._document.edit(
            "change truncation", replace(self._document.workspace, truncate=list(STRATEGIES)[number])
        )

    def _follow(self) -> None:
        workspace = self._document.workspace
        self._settings.setEnabled(not self._document.read_only)
        self.model.show_choice(workspace.model, workspace.vocab)
        self.window_box.show_value(0 if needs_window(workspace) else workspace.window)
        self.reserve.show_value(workspace.reserve)
        self.strategy.setCurrentIndex(list(STRATEGIES).index(workspace.truncate))
