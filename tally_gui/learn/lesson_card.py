"""A lesson, one task at a time: it sets the page up, asks for something, and sees when that is done."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from tally.learn.lessons import BUNDLED_LESSONS, Lesson, Task, lesson_files
from tally.learn.moment import Moment
from tally_gui.learn.pane import Pane
from tally_gui.learn.study import Study
from tally_gui.settings import data_folder
from tally_gui.widgets.buttons import Button, IconButton
from tally_gui.widgets.labels import Icon, Label
from tally_gui.widgets.layout import STRETCH, Card, column, row, scrolling


def own_lessons_folder() -> Path:
    return data_folder() / "lessons"


def all_lesson_files() -> list[Path]:
    return [*lesson_files(BUNDLED_LESSONS), *lesson_files(own_lessons_folder())]


class LessonCard(Pane):
    began = Signal(object)
    """A task."""
    moved = Signal()
    finished = Signal(object)

    def __init__(self, study: Study) -> None:
        super().__init__(study, "Lesson", "panel")
        self.lesson: Lesson | None = None
        self.index, self.is_done = 0, False
        self.heading.setWordWrap(True)
        self.say, self.ask, self.then = Label(wrap=True), Label(weight=600, wrap=True), Label(wrap=True)
        self._mark = Icon("arrow-right")
        self._request = Card(row(column(1, self._mark, STRETCH, spacing=0), (self.ask, 1), margins=(10, 8)))
        self.back = IconButton("chevron-left", "Previous task", lambda: self.go_by(-1), kind="normal")
        self.show_me = Button("Show me", self.do_task)
        self.forward = Button("Next", lambda: self.go_by(1), kind="primary")
        words = QWidget()
        words.setLayout(
            column(self.say, self._request, self.then, STRETCH, spacing=10, margins=(20, 0, 16, 0))
        )
        self._words = scrolling(words)
        self._words.verticalScrollBar().rangeChanged.connect(self._follow_words)
        leave = IconButton("close", "Leave the lesson", self.leave)
        self.setLayout(
            column(
                row((self.heading, 1), column(leave, STRETCH), margins=(20, 12, 10, 0)),
                (self._words, 1),
                row(self.back, self.caption, STRETCH, self.show_me, self.forward, margins=(20, 0, 16, 14)),
            )
        )
        self.hide()

    @property
    def task(self) -> Task:
        assert self.lesson
        return self.lesson.tasks[self.index]

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self.lesson, self.index, self.is_done = lesson, index, False
        self.study.set_playing(False)
        self.study.show(lesson.scene_of(index))
        self._show_task()
        self.show()
        self.began.emit(self.task)

    def go_by(self, tasks: int) -> None:
        if lesson := self.lesson:
            if self.index + tasks < len(lesson.tasks):
                self.begin(lesson, max(0, self.index + tasks))
            else:
                self.leave()
                self.finished.emit(lesson)

    def do_task(self) -> None:
        if self.lesson and self.task.until:
            self.is_done = True
            self.study.set_playing(False)
            self.study.show(self.task.until.applied_to(self.study.scene))
            self._show_task()

    def leave(self) -> None:
        self.lesson = None
        self.hide()
        self.moved.emit()

    def show_moment(self, moment: Moment) -> None:
        if self.lesson and not self.is_done and self.task.until and self.task.until.holds_in(moment.scene):
            self.is_done = True
            self.study.set_playing(False)
            self._show_task()

    def _show_task(self) -> None:
        assert self.lesson
        task, done, is_last = self.task, self.is_done, self.index + 1 == len(self.lesson.tasks)
        self.heading.setText(self.lesson.title)
        self.caption.setText(f"{self.index + 1} of {len(self.lesson.tasks)}")
        self.say.setText(task.say)
        self.say.set_tone("muted" if done else "text")
        self.ask.setText(task.ask)
        self.ask.setAccessibleDescription("Done" if done else "To do")
        self._request.setVisible(bool(task.ask))
        self._request.set_tone(None if done else "accent")
        self._mark.set_icon(*(("passed", "passed") if done else ("arrow-right", "accent")))
        self.then.setText(task.then if done else "")
        self.back.setEnabled(self.index > 0)
        self.show_me.setVisible(bool(task.until) and not done)
        self.forward.setText("Skip" if task.until and not done else "Finish" if is_last else "Next")
        self._follow_words()
        self.moved.emit()

    def _follow_words(self) -> None:
        """Where they do not all fit, the newest are the ones to see."""
        bar = self._words.verticalScrollBar()
        bar.setValue(bar.maximum() if self.is_done else 0)
