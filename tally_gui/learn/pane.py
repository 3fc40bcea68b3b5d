"""What the panes share: a heading, large type for presenting, and tokens drawn as chips."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from tally.learn.moment import Moment
from tally.vocab.training.steps import Pair
from tally_gui import theme
from tally_gui.learn.study import Study
from tally_gui.text.boxes import Look
from tally_gui.text.chips import CHIP_HEIGHT, chip_width, paint_chip, token_label
from tally_gui.widgets.labels import Label, caption, heading
from tally_gui.widgets.layout import Panel

LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
MARGIN = 22


class Pane(Panel):
    """It takes the room that the page gives it, whatever it holds."""

    def __init__(self, study: Study, title: str, surface: str = "background") -> None:
        super().__init__(surface=surface)
        self.study, self.zoom = study, 1.0
        self.heading, self.caption = heading(title), caption()
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        study.shown.connect(self.show_moment)

    def show_moment(self, moment: Moment) -> None:
        raise NotImplementedError

    def set_zoom(self, zoom: float) -> None:
        """What is painted follows when the moment is next shown."""
        self.zoom = zoom
        zoom_type(self, zoom)


def zoom_type(parent: QWidget, zoom: float) -> None:
    """That of its labels and controls."""
    parent.setStyleSheet(f"QPushButton, QComboBox, QSpinBox, QLineEdit {{ font-size: {round(13 * zoom)}px }}")
    for label in parent.findChildren(Label):
        size = label.property("own_size") or label.font().pixelSize()
        label.setProperty("own_size", size)
        label.setStyleSheet(f"font-size: {round(size * zoom)}px")  # a font would be undone with its tone


@contextmanager
def zoomed(widget: QWidget, zoom: float) -> Iterator[tuple[QPainter, QRect]]:
    """A painter that enlarges, and the widget's area in its units."""
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(zoom, zoom)
        yield painter, QRect(0, 0, int(widget.width() / zoom), int(widget.height() / zoom))


def write(
    painter: QPainter,
    area: QRect | QRectF,
    text: str,
    font: QFont,
    ink: QColor,
    side: Qt.AlignmentFlag = LEFT,
) -> None:
    painter.setFont(font)
    painter.setPen(ink)
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter, text)


def look_of(moment: Moment, id_: int) -> Look:
    colours = theme.colours()
    if moment.is_special(id_):
        return Look(colours.token(2))
    return Look(colours.token(0) if moment.is_merged(id_) else colours.well)


def paint_token(painter: QPainter, moment: Moment, token: bytes, x: int, middle: int, room: int) -> int:
    """Gives where the chip ends."""
    label = token_label(token)
    chip = QRect(x, middle - CHIP_HEIGHT // 2, min(chip_width(label), room), CHIP_HEIGHT)
    paint_chip(painter, chip, label, look_of(moment, moment.history.ids[token]).fill)
    return x + chip.width()


def paint_pair(painter: QPainter, moment: Moment, pair: Pair, area: QRect, sign: str = "") -> int:
    """Gives where the pair ends. The longer token is the one to be cut short."""
    gap, middle = 18 if sign else 3, area.center().y() + 1
    room = area.width() - gap
    left_room = max(room // 2, room - chip_width(token_label(pair.right)))
    x = paint_token(painter, moment, pair.left, area.left(), middle, left_room)
    write(
        painter, QRect(x, area.top(), gap, area.height()), sign, theme.font(12), theme.colours().muted, CENTRE
    )
    return paint_token(painter, moment, pair.right, x + gap, middle, area.left() + room - x)


def pair_label(pair: Pair) -> str:
    return f"{token_label(pair.left)} + {token_label(pair.right)}"
