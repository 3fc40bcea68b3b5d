"""The Learn page: it lays the panes out around one `Study`, and does what the commands ask."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QGridLayout

from tally import limits
from tally.display import plural, to_bytes
from tally.errors import TallyError
from tally.files import read_bytes, write_atomic
from tally.learn.lessons import (
    BUNDLED_LESSONS,
    Lesson,
    Task,
    lesson_files,
    read_lesson,
    ready_corpora,
    with_corpus,
)
from tally.learn.moment import Moment
from tally.learn.scene import SPLIT, Scene
from tally.learn.table import steps_csv
from tally.workspace.recovery import Unsaved
from tally_gui import dialogs
from tally_gui.learn.bars import SetupBar, Transport
from tally_gui.learn.corpus import CorpusPane
from tally_gui.learn.corpus_dialog import CorpusDialog
from tally_gui.learn.curve import CurvePane
from tally_gui.learn.detail import DetailPane
from tally_gui.learn.lesson_card import LessonCard, own_lessons_folder
from tally_gui.learn.menus import add_commands
from tally_gui.learn.merges import MergesPane
from tally_gui.learn.pairs import PairsPane
from tally_gui.learn.pane import Pane
from tally_gui.learn.study import Study
from tally_gui.learn.train_dialog import TrainDialog
from tally_gui.page import Page
from tally_gui.text.export import save_picture
from tally_gui.unsaved import saved_or_discarded
from tally_gui.widgets.buttons import Segmented
from tally_gui.widgets.labels import dotted
from tally_gui.widgets.layout import Panel, column, row
from tally_gui.widgets.notices import Banner, ProgressStrip

_SPLITTING = {
    "bytes": f"Pieces split with the {SPLIT} pattern",
    "textbook": "Words split at white space",
    "no-split": "No split: the corpus is one piece",
}
_ROOM_PER_ZOOM = (1000, 620)
"""The size of page that the panes need at their usual size of type."""
_LESSON_HEIGHT = 330
_OWN_FILE_MERGES = 1000


class LearnPage(Page):
    name = "learn"

    def __init__(self) -> None:
        super().__init__()
        study = self.study = Study(self)
        self.corpus, self.pairs = CorpusPane(study), PairsPane(study)
        self.detail, self.curve = DetailPane(study), CurvePane(study)
        self.lesson_card, self.merges = LessonCard(study), MergesPane(study)
        self.panes: dict[str, Pane] = {
            "corpus": self.corpus,
            "pairs": self.pairs,
            "merge tree": self.detail,
            "test sentence": self.detail,
            "curve": self.curve,
            "merges": self.merges,
        }
        self.commands = add_commands(self)
        self.setup_bar = SetupBar(study, self.commands, self.menu("Lessons/Start a lesson"))
        self.transport = Transport(study, self.commands)
        self.banner = Banner()
        self.train_dialog: TrainDialog | None = None
        self._unsaved: dict[str, bytes] = {}
        """The text of each corpus that was edited here, by its name."""
        self.zoom, self._enlarged = 1.0, 0
        self._lay_out()
        self.first_focus = self.corpus.view
        study.shown.connect(self._describe)
        self.pairs.pointed.connect(self.corpus.point_at)
        self.detail.sentence.entered.connect(self.corpus.view.setFocus)
        self.lesson_card.moved.connect(self._enable_commands)
        self.lesson_card.began.connect(self._focus_for)
        self.lesson_card.finished.connect(self._finish_lesson)
        self._enable_commands()

    def _lay_out(self) -> None:
        """The lines between the panes are their ground, showing through."""
        grid = QGridLayout()
        grid.setSpacing(1)
        for position, pane in enumerate((self.corpus, self.pairs, self.detail, self.curve)):
            grid.addWidget(pane, *divmod(position, 2))
        for index, (width, height) in enumerate(((790, 55), (360, 45))):
            grid.setColumnStretch(index, width)
            grid.setRowStretch(index, height)
        progress = ProgressStrip(self.study, "Training…")
        progress.setContentsMargins(20, 6, 20, 6)
        side = column((self.lesson_card, 55), (self.merges, 45), spacing=1)
        self.lesson_card.setMinimumHeight(_LESSON_HEIGHT)
        panes = Panel(row((grid, 1150), (side, 310), spacing=1), "well")
        self.setLayout(column(self.setup_bar, self.transport, self.banner, progress, (panes, 1), spacing=0))

    # Corpora

    def edit_corpus(self) -> None:
        dialog = CorpusDialog(self, self.study.scene, self.setup_bar.name_for_edits())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.accepted.connect(lambda: self._take_edits(dialog.scene))
        dialog.open()

    def _take_edits(self, scene: Scene) -> None:
        if scene.text != self.study.scene.text:
            self._unsaved[scene.corpus] = scene.text
        self.study.show(scene)
        self._entitle(scene)

    def choose_file(self) -> None:
        if path := dialogs.choose_file(self, "Open a corpus or lesson"):
            self.open_paths([path])

    def open_paths(self, paths: list[Path]) -> None:
        """One file is a lesson or a corpus. Several, or a large one, are for Train on files."""
        path = paths[0]
        with dialogs.reporting(self, f"Could not open {path.name}"):
            if len(paths) == 1 and path.suffix.lower() == ".toml":
                self.open_lesson(path)
            elif len(paths) > 1 or path.is_dir() or path.stat().st_size > limits.LEARN_CORPUS_BYTES:
                self.train_on_files().form.add(paths)
            elif (text := dialogs.read_text_file(self, path)) is not None:
                self.lesson_card.leave()
                own = Scene(path.name, to_bytes(text), _OWN_FILE_MERGES, sentence=self.study.scene.sentence)
                self.study.show(with_corpus(self.study.scene, own))

    def open_example(self, name: str) -> None:
        """A ready corpus part of the way through, or a lesson, as in `how-bpe-learns` and `ties`."""
        corpora = {title.lower().replace(" ", "-"): scene for title, scene in ready_corpora().items()}
        lessons = {path.stem.partition("-")[2]: path for path in lesson_files(BUNDLED_LESSONS)}
        if name in corpora:
            self.study.show(corpora[name].changed(step=corpora[name].merges * 3 // 8))
        elif name in lessons:
            self.open_lesson(lessons[name])
        else:
            raise TallyError(
                f"the Learn page has no example named {name!r}. It has {', '.join(corpora | lessons)}."
            )

    def save_corpus(self) -> None:
        self._save_text(self.study.scene.corpus, self.study.scene.text)

    def _save_text(self, name: str, text: bytes) -> Path | None:
        path = dialogs.save_bytes(self, "Save the corpus", "corpus.txt", text)
        if path and self._unsaved.get(name) == text:
            del self._unsaved[name]
            self._entitle(self.study.scene)
        self._say_saved(path)
        return path

    def train_on_files(self) -> TrainDialog:
        self.train_dialog = self.train_dialog or TrainDialog(self)
        self.train_dialog.show()
        self.train_dialog.activateWindow()
        return self.train_dialog

    # Lessons

    def choose_lesson(self) -> None:
        menu = self.menu("Lessons/Start a lesson")
        menu.popup(self.transport.mapToGlobal(QPoint(self.width() - 380, 0)))
        menu.setActiveAction(menu.actions()[0])

    def open_lesson(self, path: Path) -> None:
        with dialogs.reporting(self, "Could not open the lesson"):
            self.lesson_card.begin(read_lesson(path))
            self.banner.hide()

    def add_lesson(self) -> None:
        if path := dialogs.choose_file(self, "Add a lesson", "Lessons (*.toml)"):
            with dialogs.reporting(self, "Could not add the lesson"):
                lesson, copy = read_lesson(path), own_lessons_folder() / f"{path.stem}.toml"
                question = ("Replace the lesson?", f"You have added a {copy.name} before.", ["Replace"])
                if not copy.exists() or dialogs.ask(self, *question):
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    write_atomic(copy, read_bytes(path))
                    self.lesson_card.begin(lesson)
                    self.flash(f"Added as {copy}")

    def set_quiz(self, quiz: bool) -> None:
        if quiz != self.study.scene.quiz:
            self.study.change(quiz=quiz)

    def type_sentence(self) -> None:
        self.study.change(detail="sentence")
        self.detail.sentence.edit.setFocus()
        self.detail.sentence.edit.selectAll()

    def _focus_for(self, task: Task) -> None:
        """The keys that the task asks for must go to the right place."""
        is_typing = task.until is not None and task.until.sentence is not None
        (self.detail.sentence.edit if is_typing else self.corpus.view).setFocus()

    def _finish_lesson(self, lesson: Lesson) -> None:
        self.banner.show_message(f"That was “{lesson.title}”. Press L to choose another lesson.", "passed")
        self.corpus.view.setFocus()

    # For a class

    def present(self, presenting: bool) -> None:
        self.set_presenting(presenting)
        self.corpus.view.setFocus()
        self._enlarged = 0
        self._fit_type()
        self._enable_commands()

    def enlarge(self, notches: int) -> None:
        self._enlarged = max(-2, min(self._enlarged + notches, 6))
        self._fit_type()

    def export_pane(self, name: str, kind: str) -> None:
        if self.panes[name] is self.detail:
            self.study.change(detail=name.split()[-1])
        self._say_saved(
            save_picture(self.panes[name], f"{name.replace(' ', '-')}-{self.study.scene.step}", kind)
        )

    def export_steps(self) -> None:
        if moment := self.study.moment:
            table = steps_csv(moment.history)
            self._say_saved(
                dialogs.save_bytes(self, "Export the steps", "steps.csv", table, "CSV tables (*.csv)")
            )

    def _fit_type(self) -> None:
        """A presentation has the largest type that the screen has room for."""
        room = min(self.width() / _ROOM_PER_ZOOM[0], self.height() / _ROOM_PER_ZOOM[1])
        zoom = round((max(1.2, room) if self.commands["present"].isChecked() else 1) + self._enlarged / 10, 1)
        if zoom != self.zoom:
            self.zoom = zoom
            for bar in self.setup_bar, self.transport:
                bar.set_zoom(min(zoom, max(1, room)))  # a bar cannot scroll
            for pane in self.findChildren(Pane):
                pane.set_zoom(zoom)
            self.study.show(self.study.scene)

    # The page's own state

    def _describe(self, moment: Moment) -> None:
        scene = moment.scene
        self._entitle(scene)
        keys = "1 to 4  answer     →  go on" if scene.quiz else "Space  play or pause     ← →  step"
        stop = f"training stops after {plural(moment.last_step, 'merge')}"
        self.set_status(
            f"{keys}     Click a word to see its tree", dotted(_SPLITTING[scene.variant], stop, "Offline")
        )
        self.commands["quiz"].setChecked(scene.quiz)

    def _entitle(self, scene: Scene) -> None:
        self.set_title(scene.corpus, plural(len(scene.text), "byte"), bool(self._unsaved))

    def _enable_commands(self) -> None:
        for name in ("next task", "previous task", "show me", "leave lesson"):
            self.commands[name].setEnabled(self.lesson_card.lesson is not None)
        self.commands["leave"].setEnabled(self.commands["present"].isChecked())

    def _say_saved(self, path: Path | None) -> None:
        if path:
            self.flash(f"Saved {path.name}")

    def can_close(self) -> bool:
        for name, text in list(self._unsaved.items()):
            question = f"“{name}” on the Learn page has changes that are not saved."
            if not saved_or_discarded(
                self, "Save the corpus?", question, partial(self._save_text, name, text)
            ):
                return False
        if not (self.train_dialog and self.train_dialog.card.is_unsaved):
            return True
        question = "The vocabulary that you trained on files has not been saved."
        return saved_or_discarded(self, "Save the vocabulary?", question, self.train_dialog.card.save)

    def unsaved_work(self) -> Unsaved:
        return Unsaved.of_texts("learn", self._unsaved)

    def restore(self, work: Unsaved) -> bool:
        for name, text in work.texts().items():
            scene = with_corpus(self.study.scene, Scene(self.setup_bar.unused_name(name), text))
            self.setup_bar.keep(scene)
            self._unsaved[scene.corpus] = text
            self._take_edits(scene)
        return True

    def shut_down(self) -> None:
        self.study.set_playing(False)
        self.study.cancel()
        if self.train_dialog:
            self.train_dialog.job.cancel()
            self.train_dialog.hide()

    def showEvent(self, event: QShowEvent) -> None:
        if not self.study.moment:
            self.study.show(self.study.scene)

    def hideEvent(self, event: QEvent) -> None:
        self.study.set_playing(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_type()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(self._focus_needs(event.key()))
            return True
        return super().event(event)

    def _focus_needs(self, key: int) -> bool:
        """A control that was reached with Tab keeps the keys that work it."""
        focus = self.focusWidget()
        if key == Qt.Key.Key_Space:
            return isinstance(focus, QAbstractButton | QComboBox)
        return (
            key in (Qt.Key.Key_Left, Qt.Key.Key_Right)
            and bool(focus)
            and isinstance(focus.parent(), Segmented)
        )
