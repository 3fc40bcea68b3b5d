"""The verdict, and a card for each check: what it asked, what it found and what a pass is worth."""

import re
from collections.abc import Sequence
from datetime import datetime

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from tally.audit.findings import Check, CheckName, Status
from tally_gui import icons, theme
from tally_gui.verify.looks import OUTDATED, STATUSES, Look
from tally_gui.widgets.labels import Badge, Label, heading, plain_tip
from tally_gui.widgets.layout import STRETCH, Card, column, row

_NARROWEST_CARD, _GAP = 228, 12


class Headline(QWidget):
    def __init__(self, *buttons: QWidget, size: int = 20) -> None:
        super().__init__()
        self.medal = _Medal()
        self.title = Label(size=size, weight=600, wrap=True, selectable=True)
        self.detail = Label(tone="muted", wrap=True, selectable=True)
        words = column(self.title, self.detail, spacing=4)
        self.setLayout(row(self.medal, 8, (words, 1), *buttons))

    def show_verdict(self, look: Look, title: str, detail: str) -> None:
        self.medal.look = look
        self.medal.update()
        self.title.setText(title)
        self.detail.setText(detail)

    def show_reading(self, look: Look, title: str, detail: str, time: datetime, outdated: bool) -> None:
        """A verdict with its time. Once the files have changed, it is only quoted."""
        if outdated:
            news = f"{OUTDATED.label}: the files may have changed since {time:%H:%M:%S}"
            self.show_verdict(OUTDATED, news, f"Verify again to check them. It was then “{title}”.")
        else:
            self.show_verdict(look, title, f"{detail} Read at {time:%H:%M:%S}.")


class CheckCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._title, self.badge = heading(""), Badge(*STATUSES[Status.NOT_CHECKED])
        self._question = Label(size=12, wrap=True)
        self.detail = Label(tone="muted", size=12, wrap=True)
        self.proves = Label(tone="muted", size=12, wrap=True)
        top = row(self._title, STRETCH, self.badge, spacing=4)
        items = (top, self._question, 4, self.detail, self.proves, STRETCH)
        self.setLayout(column(*items, spacing=3, margins=(15, 11, 12, 12)))

    def show_check(self, check: Check) -> None:
        self._title.setText(check.title)
        self.badge.show_state(*STATUSES[check.status])
        self._question.setText(check.question)
        # A fingerprint is wider than a card, and Qt breaks lines only between words.
        self.detail.setText(re.sub(r"\S{26}(?=\S)", "\\g<0>\N{ZERO WIDTH SPACE}", check.detail))
        # Only a pass can be taken for more than it is. On the others the line would crowd out the bytes.
        self.proves.setText(check.proves)
        self.proves.setVisible(check.status is Status.PASSED)
        self.setToolTip(plain_tip(f"A pass {check.proves[0].lower()}{check.proves[1:]}"))
        self.set_tone("fail" if check.status is Status.FAILED else None)
        self.setAccessibleName(f"{check.title}: {check.status.label}")


class Checks(QWidget):
    """The cards in a row, or two by two where a row would be cramped."""

    def __init__(self) -> None:
        super().__init__()
        self.cards = {name: CheckCard() for name in CheckName}
        self._shown: list[CheckCard] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(_GAP)
        for card in self.cards.values():
            self._grid.addWidget(card)

    def show_checks(self, checks: Sequence[Check]) -> None:
        self._shown = [self.cards[check.name] for check in checks]
        for check in checks:
            self.cards[check.name].show_check(check)
        for card in self.cards.values():
            card.setVisible(card in self._shown)
        self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(2 * _NARROWEST_CARD + _GAP, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange()

    def _arrange(self) -> None:
        fits = len(self._shown) * (_NARROWEST_CARD + _GAP) <= self.width() + _GAP
        columns = len(self._shown) if fits else 2
        for place, card in enumerate(self._shown):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(place, columns))
        for number in range(len(CheckName)):
            self._grid.setColumnStretch(number, int(number < columns))


class _Medal(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.look: Look | None = None
        self.setFixedSize(44, 44)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.look:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colours().tone(f"{self.look.tone}_tint"))
                painter.drawEllipse(self.rect())
                icons.paint(
                    painter, self.look.icon, QRect(8, 8, 28, 28), theme.colours().tone(self.look.tone)
                )
