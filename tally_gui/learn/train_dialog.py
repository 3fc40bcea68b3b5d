"""Train on files: the form, the progress of another process, and the result."""

from PySide6.QtWidgets import QProgressBar

from tally.errors import TallyError
from tally.vocab.training.background import BackgroundTraining
from tally.vocab.training.settings import Settings
from tally.vocab.training.steps import Progress
from tally_gui import dialogs
from tally_gui.learn.process_job import ProcessJob
from tally_gui.learn.train_form import TrainForm
from tally_gui.learn.train_result import Trained, TrainedCard
from tally_gui.page import Page
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import Group, column


class TrainDialog(dialogs.Dialog):
    """The page keeps it, so that the form and the result are still there when it is opened again."""

    def __init__(self, page: Page) -> None:
        super().__init__(page, "Train on files", "Train")
        self.form, self.card = TrainForm(), TrainedCard(page)
        self.job = ProcessJob(self)
        self.stage, self.bar = Label(tone="muted", size=12), QProgressBar()
        self.bar.setAccessibleName("Training")
        self._progress = Group(column(self.stage, self.bar, spacing=6))
        self.body.addWidget(self.form, 1)
        self.body.addWidget(self._progress)
        self.body.addWidget(self.card)
        self.job.busy_changed.connect(self._follow_job)
        self.job.reported.connect(self._advance)
        self.card.handed_over.connect(self.hide)
        self._follow_job(False)
        self.resize(700, 460)

    def accept(self) -> None:
        self.show_problem("" if self.form.paths else "Add a file or a folder to train on.")
        if self.form.paths:
            self.job.start(self.form.settings(), self._train, self._fail)

    def reject(self) -> None:
        if self.job.busy:
            self.job.cancel()
        else:
            super().reject()

    def _train(self, settings: Settings) -> None:
        paths, encoding = list(self.form.paths), self.form.encoding.text()
        self.job.start_process(
            BackgroundTraining(settings, paths, encoding),
            lambda result: self._finish(Trained(paths, encoding, result)),
            self._fail,
        )

    def _finish(self, trained: Trained) -> None:
        self.card.show_result(trained)
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _fail(self, error: TallyError) -> None:
        self.show_problem(str(error))

    def _follow_job(self, busy: bool) -> None:
        self.form.setEnabled(not busy)
        self.accept_button.setEnabled(not busy)
        self.cancel_button.setText("Cancel" if busy else "Close")
        self.stage.setText("Starting…")
        self.bar.setRange(0, 0)
        self.card.setVisible(not busy and self.card.trained is not None)
        self._progress.setVisible(busy)

    def _advance(self, progress: Progress) -> None:
        stage, done, total = progress
        if stage == "counting":
            self.stage.setText(
                f"Counting pieces: {done / 1e6:,.1f}" + (f" of {total / 1e6:,.1f} MB" if total else " MB")
            )
        else:
            self.stage.setText(f"Merge {done:,} of at most {total:,}")
        self.bar.setRange(0, 1000 if total else 0)
        self.bar.setValue(1000 * done // (total or done or 1))
