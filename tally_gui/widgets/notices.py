"""What a page says when it is empty, worried or busy."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from tally_gui import theme
from tally_gui.jobs import Job
from tally_gui.widgets.buttons import Button, IconButton
from tally_gui.widgets.labels import Icon, Label
from tally_gui.widgets.layout import STRETCH, column, row

_ICONS = {"warn": "warning", "fail": "failed", "passed": "passed"}
PATIENCE_MS = 150


class EmptyState(QWidget):
    """Says how to begin."""

    def __init__(self, icon: str, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title = Label(title, size=18, weight=600, wrap=True)
        self.text = Label(text, "muted", wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture = row(STRETCH, Icon(icon, "faint", 40), STRETCH)
        content = QWidget()
        content.setMaximumWidth(520)
        content.setLayout(
            column(STRETCH, picture, 6, self.title, self.text, 10, row(STRETCH, *buttons, STRETCH), STRETCH)
        )
        self.setLayout(row(STRETCH, (content, 100), STRETCH, margins=(24, 12, 24, 36)))


class Banner(QFrame):
    """A strip across a page. It is hidden until it has something to say."""

    def __init__(self) -> None:
        super().__init__()
        self._icon = Icon("info")
        self.label = Label(wrap=True, selectable=True)
        self._buttons = row()
        dismiss = IconButton("close", "Dismiss", self.hide)
        self.setLayout(row(self._icon, (self.label, 1), self._buttons, dismiss, margins=(20, 6, 12, 6)))
        self.hide()

    def show_message(self, text: str, tone: str = "warn", *buttons: QWidget) -> None:
        while item := self._buttons.takeAt(0):
            if old := item.widget():
                old.hide()
        for button in buttons:
            self._buttons.addWidget(button)
            button.show()
        self._icon.set_icon(_ICONS.get(tone, "info"), tone)
        self.label.setText(text)
        theme.restyle(self, tone=tone)
        self.show()


class ProgressStrip(QWidget):
    """A job's progress and its Cancel button. Quick work ends before the strip appears."""

    def __init__(self, job: Job, text: str) -> None:
        super().__init__()
        self.label = Label(text, "muted", size=12)
        self.bar = QProgressBar()
        self.bar.setAccessibleName(text)
        self.bar.setMinimumWidth(80)
        self.cancel_button = Button("Cancel", job.cancel)
        self.setLayout(row(self.label, (self.bar, 1), self.cancel_button, spacing=12))
        self._delay = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._delay.timeout.connect(self.show)
        job.busy_changed.connect(self._follow)
        job.progressed.connect(self._advance)
        self.hide()

    def _follow(self, busy: bool) -> None:
        if busy:
            self.bar.setRange(0, 0)
            self._delay.start()
        else:
            self._delay.stop()
            self.hide()

    def _advance(self, progress: tuple[int, int]) -> None:
        done, total = progress
        # In thousandths, since a count of bytes can pass what the bar's integers hold.
        self.bar.setRange(0, 1000 if total else 0)
        self.bar.setValue(1000 * done // max(total, 1))
