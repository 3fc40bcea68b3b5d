"""The ids beside the text. Pointing at or selecting either marks the other."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QKeySequence

from tally.vocab.tokenizer import Token
from tally_gui.text.rows import Mode
from tally_gui.text.view import TokenView
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import heading
from tally_gui.widgets.layout import STRETCH, Divider, Panel, column, row


class IdsPane(Panel):
    paste_asked = Signal()

    def __init__(self, text: TokenView) -> None:
        super().__init__(surface="background")
        self._text, self.view = text, TokenView()
        self.copy_button = Button("Copy", icon="copy", kind="flat")
        self.paste_button = Button("Paste", icon="import", kind="flat")
        self.copy_button.setAccessibleName("Copy ids")
        self.paste_button.setAccessibleName("Paste ids")
        self.view.setAccessibleName("Token ids")
        self.view.share_tokens_of(text)
        self.view.set_mode(Mode.IDS)
        self.view.set_read_only(True)
        self.view.set_line_numbers(False)
        self.view.set_text_size(12)
        self.view.set_placeholder("Paste ids here to decode them.")
        head = row(
            heading("IDs"), STRETCH, self.copy_button, self.paste_button, spacing=0, margins=(20, 8, 8, 8)
        )
        self.setLayout(column(head, Divider(), (self.view, 1), spacing=0))
        self.setMinimumWidth(230)
        for source, target in (text, self.view), (self.view, text):
            source.hovered.connect(partial(self._echo, source, target))
            source.selection_changed.connect(lambda _, one=source, other=target: self._echo(one, other, None))
        text.scrolled.connect(self.view.scroll_to)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste_asked.emit()
        else:
            event.ignore()

    def _echo(self, source: TokenView, target: TokenView, token: Token | None) -> None:
        start, end = source.selection
        if token:  # With the other tokens of a character that takes several.
            start, end = token.start, source.snapped(token.end, forwards=True)
        target.set_echo(start, end)
        if self.isVisible() and (token or source.hasFocus()):
            target.reveal(start if token else source.caret)
