"""Text and icons. Qt guesses at rich text and prompts are full of tags, so all text here is plain."""

import html

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QToolTip, QWidget

from tally_gui import icons, theme


class Label(QLabel):
    def __init__(
        self,
        text: str = "",
        tone: str = "text",
        *,
        size: int = 13,
        weight: int = 400,
        mono: bool = False,
        wrap: bool = False,
        elide: bool = False,
        selectable: bool = False,
    ) -> None:
        self._elide = elide
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setFont((theme.mono if mono else theme.font)(size, weight))
        self.setWordWrap(wrap)
        self.set_tone(tone)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def set_tone(self, tone: str) -> None:
        theme.restyle(self, tone=tone)

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        # One long word, such as a path, must not widen the window.
        return QSize(min(hint.width(), 24), hint.height()) if self._elide or self.wordWrap() else hint

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_cut():
            super().paintEvent(event)
            return
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._is_cut() and not self.toolTip():
            QToolTip.showText(event.globalPos(), plain_tip(self.text()), self)
            return True
        return super().event(event)

    def _is_cut(self) -> bool:
        return self._elide and self.sizeHint().width() > self.width()


class Icon(QWidget):
    def __init__(self, name: str, tone: str = "muted", size: int = 16) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.set_icon(name, tone)

    def set_icon(self, name: str, tone: str = "muted") -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            icons.paint(painter, self._name, self.rect(), theme.colours().tone(self._tone))


class Badge(QFrame):
    """A state, told by an icon and a word as well as by colour."""

    def __init__(self, text: str, tone: str, icon: str) -> None:
        super().__init__()
        self._icon, self._label = Icon(icon, size=15), Label(size=12, weight=600)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(7, 0, 10, 0)
        layout.setSpacing(5)
        layout.addWidget(self._icon)
        layout.addWidget(self._label)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(23)
        self.show_state(text, tone, icon)

    def text(self) -> str:
        return self._label.text()

    def show_state(self, text: str, tone: str, icon: str) -> None:
        self._label.setText(text)
        self._label.set_tone(tone)
        self._icon.set_icon(icon, tone)
        theme.restyle(self, tone=tone)


def heading(text: str) -> Label:
    return Label(text, size=14, weight=600)


def caption(text: str = "") -> Label:
    return Label(text, "muted", size=12, elide=True)


def plain_tip(text: str) -> str:
    """A tool tip that shows `text` as it is. Tool tips cannot be told to be plain."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def dotted(*parts: str) -> str:
    return "  ·  ".join(part for part in parts if part)


def sentence(message: str) -> str:
    """The library's errors are written to follow `error: `. A file's name keeps its letter case."""
    if message.partition(" ")[0].isalpha():
        message = message[0].upper() + message[1:]
    return message if not message or message.endswith((".", "?", "!")) else f"{message}."
