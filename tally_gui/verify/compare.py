"""Expected beside found, as text and as hex."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from tally.audit.evidence import File
from tally.audit.mismatch import Excerpt, Mismatch
from tally.display import plural
from tally_gui.verify.byte_views import HexView, TextView
from tally_gui.verify.looks import paint_mark
from tally_gui.widgets.buttons import Segmented
from tally_gui.widgets.labels import Label, caption, heading
from tally_gui.widgets.layout import STRETCH, Card, Divider, column, row

MODES = ("Text", "Hex", "Both")


class Pane(Card):
    def __init__(self, side: str, found: bool) -> None:
        super().__init__(surface="panel")
        self._swatch, self._title = _Swatch(found), Label(size=12, weight=600, elide=True)
        self._origin, self._size = caption(), Label(tone="muted", size=12)
        self.text, self.hex = TextView(f"{side} text", found), HexView(f"{side} bytes in hex", found)
        self._between = Divider()
        header = row(self._swatch, self._title, (self._origin, 1), self._size, margins=(15, 9))
        views = column((self.text, 1), self._between, (self.hex, 1), spacing=0)
        self.setLayout(column(header, Divider(), (views, 1), spacing=0, margins=(0, 0, 0, 6)))

    def show_side(
        self, title: str, origin: str, text: bytes, stored: bytes, parts: Sequence[Excerpt], current: Excerpt
    ) -> None:
        self._describe(title, origin, stored, marked=True)
        self.text.show_bytes(text, [part.span for part in parts], current.span[0])
        self.hex.show_bytes(stored, [(part.start, part.end) for part in parts], current.start)

    def show_whole(self, title: str, origin: str, text: bytes, stored: bytes, at: int | None = None) -> None:
        self._describe(title, origin, stored, marked=False)
        self.text.show_bytes(text, (), at)
        self.hex.show_bytes(stored, (), None)

    def set_mode(self, mode: str) -> None:
        self.text.setVisible(mode != "Hex")
        self.hex.setVisible(mode != "Text")
        self._between.setVisible(mode == "Both")

    def _describe(self, title: str, origin: str, stored: bytes, marked: bool) -> None:
        self._swatch.setVisible(marked)
        self._title.setText(title)
        self._origin.setText(origin)
        self._size.setText(plural(len(stored), "byte"))


class Compare(QWidget):
    def __init__(self, *controls: QWidget) -> None:
        super().__init__()
        self.heading, self.caption = heading("Compare"), caption()
        self.mode = Segmented(MODES, "Show bytes as", MODES.index("Both"))
        self.expected, self.found = Pane("Expected", found=False), Pane("Found", found=True)
        top = row(self.heading, self.caption, STRETCH, *controls, 4, self.mode)
        self.setLayout(column(top, (row((self.expected, 1), (self.found, 1), spacing=12), 1)))
        self.mode.changed.connect(self._set_mode)
        for one, other in ((self.expected, self.found), (self.found, self.expected)):
            _lead(one.text.verticalScrollBar(), other.text.verticalScrollBar())
            _lead(one.hex.verticalScrollBar(), other.hex.verticalScrollBar())

    def show_mismatch(self, mismatch: Mismatch, among: Sequence[Mismatch]) -> None:
        """One that has both sides, with every other in the same file marked too."""
        comparison, expected, found = mismatch.comparison, mismatch.expected, mismatch.found
        assert comparison and expected and found
        others = [each for each in among if each.comparison is comparison]
        self.heading.setText("Compare")
        self.expected.show()
        self.expected.show_side(
            "Expected",
            comparison.origin,
            comparison.expected,
            comparison.expected,
            [each.expected for each in others if each.expected],
            expected,
        )
        self.found.show_side(
            "Found",
            f"in {mismatch.file}",
            comparison.found_text,
            comparison.found,
            [each.found for each in others if each.found],
            found,
        )

    def show_file(self, file: File, line: int | None = None) -> None:
        starts = file.places.starts
        at = starts[min(line, len(starts)) - 1] if line else None
        self.show_alone(file.kind.label, file.name, file.data, file.stored, at)

    def show_alone(self, title: str, name: str, text: bytes, stored: bytes, at: int | None = None) -> None:
        self.heading.setText("Contents")
        self.expected.hide()
        self.found.show_whole(title, name, text, stored, at)

    def _set_mode(self, index: int) -> None:
        for pane in (self.expected, self.found):
            pane.set_mode(MODES[index])


class _Swatch(QWidget):
    def __init__(self, found: bool) -> None:
        super().__init__()
        self._found = found
        self.setFixedSize(12, 13)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_mark(painter, QRectF(self.rect()), self._found)


def _lead(leader: QScrollBar, follower: QScrollBar) -> None:
    """When the user scrolls one side, the other moves as far. The signal comes before the value moves."""
    leader.actionTriggered.connect(
        lambda: follower.setValue(follower.value() + leader.sliderPosition() - leader.value())
    )
