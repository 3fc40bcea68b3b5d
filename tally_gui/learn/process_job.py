"""A job that can hand its work to another process, since a busy Python thread slows painting."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject

from tally.vocab.training.background import Background
from tally_gui.jobs import Job, OnError, Task

T = TypeVar("T")


class ProcessJob(Job):
    """The process ends as soon as its work is cancelled or replaced. `reported` gives its progress."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._background: Background[Any] | None = None

    def start_process(
        self, background: Background[T], on_done: Callable[[T], object], on_error: OnError = None
    ) -> None:
        self.start_task(lambda task: background.wait(task.report), on_done, on_error)
        self._background = background

    def start_task(
        self, work: Callable[[Task], T], on_done: Callable[[T], object], on_error: OnError = None
    ) -> None:
        super().start_task(work, on_done, on_error)
        self._end_process()

    def cancel(self) -> None:
        super().cancel()
        self._end_process()

    def _end_process(self) -> None:
        if self._background:
            self._background.cancel()
            self._background = None
