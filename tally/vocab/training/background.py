"""Training in another process, for a caller that must stay responsive and may change its mind."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from tally.files import StrPath
from tally.vocab.errors import TrainingCancelled
from tally.vocab.training.process import Process, ProcessLost, report
from tally.vocab.training.result import TrainResult
from tally.vocab.training.settings import Settings
from tally.vocab.training.steps import Progress

T = TypeVar("T")


class Background(Generic[T]):
    """One call in a process of its own. The function and its result must pickle."""

    def __init__(self, function: Callable[[], T]) -> None:
        self._function = function
        self._process = Process()
        self._cancelled = False

    def wait(self, on_progress: Callable[[Progress], None] | None = None) -> T:
        """Make the call, and return its result. The calling thread only sleeps on a pipe."""
        try:
            return self._process.call(self._function, on_progress)
        except ProcessLost:
            if self._cancelled:
                raise TrainingCancelled("training was cancelled") from None
            raise
        finally:
            self._process.end()

    def cancel(self) -> None:
        """From any thread. The process's own workers end with it."""
        self._cancelled = True
        self._process.end()


class BackgroundTraining(Background[TrainResult]):
    def __init__(self, settings: Settings, paths: Iterable[StrPath], encoding: str | None = "utf-8") -> None:
        super().__init__(partial(_train, settings, list(map(Path, paths)), encoding))


def _train(settings: Settings, paths: list[Path], encoding: str | None) -> TrainResult:
    from tally.vocab.training.trainer import train_with  # so that only the child loads numpy

    return train_with(settings, paths, encoding=encoding, on_progress=report)
