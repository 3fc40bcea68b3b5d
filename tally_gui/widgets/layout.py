"""Rows, columns and the surfaces that hold them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final, TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from tally_gui import theme
from tally_gui.widgets.labels import Label

STRETCH: Final = None

# A number is a gap, and a pair gives an item its share of the spare room.
Item: TypeAlias = QWidget | QLayout | int | tuple[QWidget | QLayout, int] | None
# All round; (sides, top and bottom); or (left, top, right, bottom).
Margins: TypeAlias = int | tuple[int, int] | tuple[int, int, int, int]


def row(*items: Item, spacing: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _fill(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 8, margins: Margins = 0) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, spacing, margins)


def field(name: str, control: QWidget) -> QBoxLayout:
    label = Label(name, "muted")
    label.setBuddy(control)
    control.setAccessibleName(name)
    return row(label, (control, 1))


def splitter(
    *widgets: QWidget, vertical: bool = False, sizes: Sequence[int] = (), stretch: int = 0
) -> QSplitter:
    """Panes with a line between them. The pane at `stretch` takes up changes in size."""
    panes = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    panes.setHandleWidth(1)
    panes.setChildrenCollapsible(False)
    for widget in widgets:
        panes.addWidget(widget)
    panes.setStretchFactor(stretch, 1)
    if sizes:
        panes.setSizes(list(sizes))
    return panes


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    widget.setAutoFillBackground(False)
    return area


def order_tabs(widget: QWidget) -> None:
    """Make Tab follow the layout. Qt's own order is that in which the widgets were put together."""
    stops = [each for each in _laid_out(widget.layout()) if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


class Group(QWidget):
    """A layout that can be shown and hidden as one."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self.setLayout(layout)


class Panel(QFrame):
    def __init__(self, layout: QLayout | None = None, surface: str = "panel") -> None:
        super().__init__()
        self.setProperty("surface", surface)
        if layout is not None:
            self.setLayout(layout)


class Card(Panel):
    def __init__(self, layout: QLayout | None = None, surface: str = "background") -> None:
        super().__init__(layout, surface)

    def set_tone(self, tone: str | None) -> None:
        """Mark the card as chosen ("accent"), absent ("faint"), or at fault ("warn", "fail")."""
        theme.restyle(self, tone=tone or "")


class Toolbar(QFrame):
    def __init__(self, *items: Item) -> None:
        super().__init__()
        self.setFixedHeight(49)
        self.setLayout(row(*items, margins=(20, 0)))


class Divider(QFrame):
    def __init__(self, vertical: bool = False) -> None:
        super().__init__()
        (self.setFixedWidth if vertical else self.setFixedHeight)(1)


def _laid_out(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _laid_out(item.widget() or item.layout())
    elif isinstance(part, QSplitter):
        for index in range(part.count()):
            yield from _laid_out(part.widget(index))
    elif part is not None:
        yield part
        yield from _laid_out(part.widget() if isinstance(part, QScrollArea) else part.layout())


def _fill(layout: QBoxLayout, items: Sequence[Item], spacing: int, margins: Margins) -> QBoxLayout:
    sides = (margins,) if isinstance(margins, int) else margins
    layout.setContentsMargins(*(sides * 4)[:4])
    layout.setSpacing(spacing)
    for entry in items:
        item, share = entry if isinstance(entry, tuple) else (entry, 0)
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout
