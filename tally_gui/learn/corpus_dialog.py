"""Editing the corpus, and how far to train on it."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from tally import limits
from tally.display import plural, to_bytes
from tally.errors import TallyError
from tally.learn.scene import Scene
from tally_gui import dialogs
from tally_gui.page import make_action
from tally_gui.text.history import EditHistory
from tally_gui.text.rows import Mode
from tally_gui.text.view import TokenView
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import caption
from tally_gui.widgets.layout import field, row


class CorpusDialog(dialogs.Dialog):
    """Once accepted, `scene` is the one to show."""

    def __init__(self, parent: QWidget, scene: Scene, name: str) -> None:
        """The corpus takes that name if its text is changed."""
        super().__init__(parent, "Edit corpus", "Train")
        self.scene, self._name = scene, name
        self.editor = TokenView()
        self.editor.setAccessibleName("Corpus")
        self.editor.setProperty("framed", True)
        self.editor.set_mode(Mode.TEXT)
        self.editor.set_line_numbers(False)
        self.editor.set_placeholder("Type or paste the text to train on")
        self._history = EditHistory(self.editor)
        make_action(self.editor, "Undo", self._history.undo, QKeySequence.StandardKey.Undo)
        make_action(self.editor, "Redo", self._history.redo, QKeySequence.StandardKey.Redo)
        self.merges = QSpinBox(maximum=limits.LEARN_MERGES, value=scene.merges)
        self.min_frequency = QSpinBox(minimum=1, maximum=limits.LEARN_CORPUS_BYTES, value=scene.min_frequency)
        self.specials = QLineEdit(
            " ".join(scene.specials), placeholderText="None. Put spaces between several."
        )
        self._size = caption()
        self.body.addWidget(self.editor, 1)
        self.body.addLayout(
            row(field("Most merges", self.merges), 12, field("Fewest times seen", self.min_frequency))
        )
        self.body.addLayout(field("Special tokens", self.specials))
        self.buttons.insertWidget(0, Button("Open a file…", self._open_file))
        self.buttons.insertWidget(1, self._size)
        self.editor.text_changed.connect(lambda: self._size.setText(plural(len(self.editor.data), "byte")))
        self.editor.set_data(scene.text)
        self.editor.setFocus()
        self.resize(720, 560)

    def accept(self) -> None:
        scene = self.scene.changed(
            merges=self.merges.value(),
            min_frequency=self.min_frequency.value(),
            specials=tuple(self.specials.text().split()),
        )
        if self.editor.data != scene.text:
            scene = scene.changed(corpus=self._name, text=self.editor.data, step=0)
        try:
            scene.setup.check()
        except TallyError as error:
            self.show_problem(str(error))
            return
        self.scene = scene
        super().accept()

    def _open_file(self) -> None:
        path = dialogs.choose_file(self, "Open a corpus")
        if path and (text := dialogs.read_text_file(self, path)) is not None:
            self._history.change_to(to_bytes(text))
