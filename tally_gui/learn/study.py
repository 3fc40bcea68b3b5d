"""The page's state: the scene that is wanted, the moment that is shown, and playing."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from tally.errors import TallyError
from tally.learn.lessons import first_scene
from tally.learn.moment import Moment
from tally.learn.scene import Scene
from tally.vocab.training.background import Background
from tally.vocab.training.steps import Pair
from tally_gui import dialogs
from tally_gui.learn.process_job import ProcessJob

if TYPE_CHECKING:
    from tally.vocab.training.history import History

SPEEDS = (1, 4, 16)
"""In merges a second."""
_QUICK_BYTES = 8192
"""Training on less takes less time than starting a process."""


class Study(ProcessJob):
    """While it is busy training, `moment` is still that of the scene before."""

    shown = Signal(object)
    playing_changed = Signal(bool)

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.scene = first_scene()
        self.moment: Moment | None = None
        self._page = page
        self._player = QTimer(self, interval=1000 // SPEEDS[0])
        self._player.timeout.connect(self._advance)

    def change(self, **changes: Any) -> None:
        self.show(self.scene.changed(**changes))

    def show(self, scene: Scene) -> None:
        is_under_way = self.busy and scene.setup == self.scene.setup
        self.scene = scene
        if self.moment and scene.setup == self.moment.scene.setup:
            super().cancel()
            self._arrive(self.moment.history)
        elif not is_under_way:
            self.set_playing(False)
            if len(scene.text) <= _QUICK_BYTES:
                self.start(scene.setup.record, self._arrive, self._fail)
            else:
                self.start_process(Background(scene.setup.record), self._arrive, self._fail)

    def cancel(self) -> None:
        """Go back to what is on show."""
        super().cancel()
        if self.moment:
            self.show(self.moment.scene)

    # Stepping

    def go_to(self, step: int) -> None:
        self.change(step=max(0, step))

    def step_by(self, steps: int) -> None:
        """A question that is still open is answered before the page moves on."""
        if steps == 1 and self.moment and self.moment.is_asking:
            self.answer(None)
        else:
            self.go_to(self.scene.step + steps)

    def answer(self, guess: Pair | None) -> None:
        if self.moment and self.moment.is_asking and not self.busy:
            self.show(self.moment.answer(guess))

    @property
    def is_playing(self) -> bool:
        return self._player.isActive()

    def set_playing(self, playing: bool) -> None:
        if playing == self.is_playing:
            return
        if playing and self.moment and not self.busy:
            self.change(quiz=False, step=self.scene.step if self.moment.next else 0)
            self._player.start()
        else:
            self._player.stop()
        self.playing_changed.emit(self.is_playing)

    def set_speed(self, speed: int) -> None:
        self._player.setInterval(1000 // speed)

    def _advance(self) -> None:
        self.step_by(1)
        if self.moment and not self.moment.next:
            self.set_playing(False)

    def _arrive(self, history: "History") -> None:
        self.scene = self.scene.changed(step=min(self.scene.step, len(history.steps)))
        self.moment = Moment(self.scene, history)
        if self.moment.is_asking:
            self.set_playing(False)
        self.shown.emit(self.moment)

    def _fail(self, error: TallyError) -> None:
        self.cancel()
        dialogs.show_error(self._page, error, "Could not train")
