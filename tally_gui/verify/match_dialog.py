"""Was this what the model saw? The text is pasted or read, never edited: a text box would alter it."""

from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from tally.audit.findings import Findings, Verdict
from tally.audit.match import Match, match_text
from tally.display import printable, to_bytes
from tally_gui import dialogs
from tally_gui.jobs import Job
from tally_gui.verify.compare import Compare
from tally_gui.verify.looks import VERDICTS
from tally_gui.verify.verdict import Headline
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.layout import Group, column
from tally_gui.widgets.notices import EmptyState


class MatchDialog(dialogs.Dialog):
    def __init__(self, parent: QWidget, findings: Findings) -> None:
        super().__init__(parent, "Was this what the model saw?", "Close")
        self._findings, self._matching = findings, Job(self)
        self.headline, self.compare = Headline(size=15), Compare()
        how = "It is compared, byte for byte, with each segment that entered the window."
        self._views = QStackedWidget()
        self._views.addWidget(EmptyState("compare", "Paste a text or choose a file", how))
        self._views.addWidget(Group(column(self.headline, (self.compare, 1), spacing=14)))
        self.body.addWidget(self._views)
        self.paste_button = Button("Paste text", self._paste, icon="copy")
        self.paste_button.setShortcut("Ctrl+V")
        self.file_button = Button("Choose file…", self._choose_file, icon="file")
        self.buttons.insertWidget(0, self.paste_button)
        self.buttons.insertWidget(1, self.file_button)
        self.cancel_button.hide()
        self.finished.connect(self.deleteLater)
        self.resize(min(1140, parent.width() - 80), 560)

    def _paste(self) -> None:
        if text := QApplication.clipboard().text():
            self._match(text, "the clipboard")
        else:
            self.show_problem("The clipboard holds no text.")

    def _choose_file(self) -> None:
        path = dialogs.choose_file(self, "Choose a text")
        if path and (text := dialogs.read_text_file(self, path)) is not None:
            self._match(text, printable(path.name))

    def _match(self, text: str, name: str) -> None:
        self.show_problem("")
        self._views.setCurrentIndex(0)
        self._matching.start(
            lambda: match_text(self._findings, text, name),
            lambda match: self._show(match, to_bytes(text), name),
            lambda error: self.show_problem(str(error)),
        )

    def _show(self, match: Match, data: bytes, name: str) -> None:
        findings = self._findings
        # A yes is worth only as much as the digest that gives it.
        look = VERDICTS[findings.verdict if match.seen else Verdict.FAILED]
        caveat = "" if findings.verified else " So this answer rests on a digest that nothing vouches for."
        self.headline.show_verdict(look, match.message, f"{findings.headline.removesuffix('.')}.{caveat}")
        self.compare.caption.setText(match.mismatch.message if match.mismatch else "")
        if match.mismatch:
            self.compare.show_mismatch(match.mismatch, [match.mismatch])
        else:
            self.compare.show_alone("Text", f"from {name}", data, data)
        self._views.setCurrentIndex(1)
