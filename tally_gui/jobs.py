"""The one way to work off the UI thread.

A `Job` runs one piece of work at a time and keeps only the latest request, so a burst of key presses
costs two runs at most, and a result arrives only while it is still the one that was asked for.
"""

import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from tally.errors import TallyError
from tally_gui import dialogs

T = TypeVar("T")
OnError = Callable[[TallyError], object] | None

_PROGRESS_INTERVAL = 0.03
_running: set["Task"] = set()


class Cancelled(BaseException):
    """Unwinds work that nobody wants any more. Like KeyboardInterrupt, it passes `except Exception`."""


class Task:
    """One request. Its public methods are for the work to call, on the work's own thread."""

    def __init__(
        self, job: "Job", work: Callable[["Task"], Any], on_done: Callable[[Any], object], on_error: OnError
    ) -> None:
        self._job, self._work, self._on_done, self._on_error = job, work, on_done, on_error
        self._last_progress = 0.0

    def cancelled(self) -> bool:
        return self._job._wanted is not self or not isValid(self._job)

    def progress(self, done: int, total: int) -> None:
        """Say how far the work has come, and end it here if it is cancelled."""
        if self.cancelled():
            raise Cancelled
        if done == total or time.monotonic() - self._last_progress > _PROGRESS_INTERVAL:
            self._last_progress = time.monotonic()
            self._post(lambda: self._job.progressed.emit((done, total)))

    def report(self, value: object) -> None:
        """Hand over part of the result early."""
        self._post(lambda: self._job.reported.emit(value))

    def _post(self, call: Callable[[], object]) -> None:
        _courier().posted.emit(lambda: self.cancelled() or call())

    def _run(self) -> None:
        result, failure = None, None
        try:
            result = self._work(self)
        except BaseException as error:  # A panic in a Rust extension is no Exception.
            failure = error
        _courier().posted.emit(lambda: self._job._finish(self, result, failure))


class Job(QObject):
    busy_changed = Signal(bool)
    progressed = Signal(object)  # (done, total)
    reported = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._wanted: Task | None = None
        self._occupied = False
        _courier()  # It must be born on the UI thread.

    @property
    def busy(self) -> bool:
        return self._wanted is not None

    def start(self, work: Callable[[], T], on_done: Callable[[T], object], on_error: OnError = None) -> None:
        """Replace any earlier request. A `TallyError` goes to `on_error`, or else to a dialog."""
        self.start_task(lambda _: work(), on_done, on_error)

    def start_task(
        self, work: Callable[[Task], T], on_done: Callable[[T], object], on_error: OnError = None
    ) -> None:
        """`start`, for work that shows progress or can stop early."""
        self._want(Task(self, work, on_done, on_error))
        self._launch()

    def cancel(self) -> None:
        self._want(None)

    def _want(self, task: Task | None) -> None:
        was_busy, self._wanted = self.busy, task
        if self.busy != was_busy and isValid(self):
            self.busy_changed.emit(self.busy)

    def _launch(self) -> None:
        if self._wanted and not self._occupied and isValid(self):
            self._occupied = True
            _running.add(self._wanted)
            threading.Thread(target=self._wanted._run, name="tally job", daemon=True).start()

    def _finish(self, task: Task, result: object, failure: BaseException | None) -> None:
        _running.discard(task)
        self._occupied = False
        if task.cancelled():
            self._launch()
            return
        self._want(None)
        if failure is None:
            task._on_done(result)
        elif isinstance(failure, TallyError) and task._on_error:
            task._on_error(failure)
        elif not isinstance(failure, Cancelled):
            owner = self.parent()
            dialogs.show_error(owner if isinstance(owner, QWidget) else None, failure)


class _Courier(QObject):
    """Carries calls to the UI thread. It outlives every job, so a thread never signals a deleted object."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], object]) -> None:
        call()


@cache
def _courier() -> _Courier:
    return _Courier()


def is_idle() -> bool:
    return not _running


def cancel_all() -> None:
    for task in list(_running):
        task._job.cancel()


def wait_until_idle(timeout: float = 30) -> bool:
    """Handle events until no work is left, or the time is up. Says whether the work ended."""
    deadline = time.monotonic() + timeout
    quiet_rounds = 0
    # A result can lay out a view, whose first paint asks for more work.
    while quiet_rounds < 3 and time.monotonic() < deadline:
        QCoreApplication.processEvents()
        quiet_rounds = quiet_rounds + 1 if is_idle() else 0
        if not quiet_rounds:
            time.sleep(0.001)
    return is_idle()
