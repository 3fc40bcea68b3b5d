"""The two bars above the panes: what to train on and how, and where in the run to stand."""

from collections.abc import Mapping
from itertools import chain, count
from typing import get_args

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QComboBox, QMenu, QSlider, QStyle

from tally.learn.lessons import ready_corpora, with_corpus
from tally.learn.moment import Moment
from tally.learn.scene import Scene, Ties, Variant
from tally_gui.learn.pane import zoom_type
from tally_gui.learn.study import SPEEDS, Study
from tally_gui.widgets.buttons import Button, IconButton, Segmented
from tally_gui.widgets.labels import Label, plain_tip
from tally_gui.widgets.layout import STRETCH, Divider, Toolbar

VARIANTS: dict[Variant, str] = dict(zip(get_args(Variant), ("Bytes", "Textbook", "No split"), strict=True))
TIES: dict[Ties, str] = {"smallest": "Smallest bytes", "largest": "Largest bytes"}
_VARIANT_TIPS = (
    "As real tokenizers do: bytes, merged within pieces.",
    "Characters, merged within words. Each word ends with </w>.",
    "Bytes, with the whole corpus as one piece.",
)
_HANDLE = 16
_HEIGHT, _LINE = 49, 16
_CORPUS_WIDTH = 150


class _Bar(Toolbar):
    def set_zoom(self, zoom: float) -> None:
        zoom_type(self, zoom)
        self.setFixedHeight(round(_HEIGHT + _LINE * (zoom - 1)))


class SetupBar(_Bar):
    def __init__(self, study: Study, commands: Mapping[str, QAction], lessons: QMenu) -> None:
        self.corpus, self.ties = _choice("Corpus"), _choice("Ties")
        self.corpus.setFixedWidth(_CORPUS_WIDTH)
        self.ties.addItems(list(TIES.values()))
        self.variant = Segmented(list(VARIANTS.values()), "Variant")
        for button, tip in zip(self.variant.buttons, _VARIANT_TIPS, strict=True):
            button.setToolTip(plain_tip(tip))
        self.lessons = Button("Lessons", kind="primary")
        self.lessons.setMenu(lessons)
        super().__init__(
            *(
                Label("Corpus", "muted", size=12),
                self.corpus,
                Button("Edit corpus…").follow(commands["edit"]),
            ),
            *(6, self.variant, 6, Label("Ties", "muted", size=12), self.ties, STRETCH),
            *(Button("Train on files…").follow(commands["train"]), self.lessons),
        )
        self._study = study
        self.corpora = dict(ready_corpora())
        """The learner's own stay here while another is on show."""
        self.corpus.addItems(list(self.corpora))
        self.corpus.textActivated.connect(self.choose_corpus)
        self.variant.changed.connect(lambda index: study.change(variant=list(VARIANTS)[index]))
        self.ties.activated.connect(lambda index: study.change(ties=list(TIES)[index]))
        study.shown.connect(self._show)

    def set_zoom(self, zoom: float) -> None:
        super().set_zoom(zoom)
        self.corpus.setFixedWidth(round(_CORPUS_WIDTH * zoom))

    def choose_corpus(self, name: str) -> None:
        self._study.show(with_corpus(self._study.scene, self.corpora[name]))

    def name_for_edits(self) -> str:
        """A ready corpus is edited as a copy, which replaces none of the learner's own."""
        if self._study.scene.corpus not in ready_corpora():
            return self._study.scene.corpus
        return self.unused_name(Scene.corpus)

    def unused_name(self, wanted: str) -> str:
        names = chain([wanted], (f"{wanted} {number}" for number in count(2)))
        return next(name for name in names if name not in self.corpora)

    def _show(self, moment: Moment) -> None:
        scene = moment.scene
        self.keep(scene)
        self.corpus.setCurrentIndex(list(self.corpora).index(scene.corpus))
        self.ties.setCurrentIndex(list(TIES).index(scene.ties))
        with QSignalBlocker(self.variant):
            self.variant.set_current(list(VARIANTS).index(scene.variant))

    def keep(self, scene: Scene) -> None:
        if scene.corpus not in self.corpora:
            self.corpus.addItem(scene.corpus)
        if scene.corpus not in ready_corpora():
            self.corpora[scene.corpus] = scene


class Transport(_Bar):
    def __init__(self, study: Study, commands: Mapping[str, QAction]) -> None:
        buttons = [
            IconButton(icon, commands[name].text(), kind="round" if name == "play" else "flat").follow(
                commands[name]
            )
            for name, icon in (
                ("first", "first"),
                ("back", "chevron-left"),
                ("play", "play"),
                ("forward", "chevron-right"),
                ("last", "last"),
            )
        ]
        self.step, self.total = Label("Step 0", size=14, weight=600), Label(tone="muted", size=14)
        self.slider = _Scrubber()
        self.speed = Segmented([f"{speed}×" for speed in SPEEDS], "Speed")
        self.quiz, self.present = (
            Button(name.title()).follow(commands[name]) for name in ("quiz", "present")
        )
        rule = Divider(vertical=True)
        rule.setFixedHeight(24)
        super().__init__(
            *buttons,
            *(10, self.step, self.total, 8, (self.slider, 1), 8),
            *(self.speed, 4, rule, 4, self.quiz, self.present),
        )
        self.slider.valueChanged.connect(study.go_to)
        self.speed.changed.connect(lambda index: study.set_speed(SPEEDS[index]))
        study.playing_changed.connect(lambda playing: buttons[2].set_icon("pause" if playing else "play"))
        study.shown.connect(self._show)

    def _show(self, moment: Moment) -> None:
        self.step.setText(f"Step {moment.step:,}")
        # The slider must not shift under the mouse as the number grows.
        widest = f"Step {moment.last_step:,}".translate(str.maketrans("123456789", "0" * 9))
        self.step.setFixedWidth(self.step.fontMetrics().horizontalAdvance(widest) + 2)
        self.step.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.total.setText(f"of {moment.last_step:,}")
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, moment.last_step)
            self.slider.setValue(moment.step)


class _Scrubber(QSlider):
    """A press anywhere takes the handle there."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Step")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = round(event.position().x()) - _HANDLE // 2
        self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, self.width() - _HANDLE))
        super().mousePressEvent(event)


def _choice(name: str) -> QComboBox:
    choice = QComboBox()
    choice.setAccessibleName(name)
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return choice
