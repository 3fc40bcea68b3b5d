"""`Columns`: one text under one to four vocabularies, which scroll together."""

from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from tally.vocab.inspecting.differences import differences
from tally_gui.text.canvas import Placed
from tally_gui.text.painting import Ranges
from tally_gui.text.rows import Mode
from tally_gui.text.view import TokenView
from tally_gui.tokens.column import Column
from tally_gui.tokens.heat import Heat, HeatKey
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import caption
from tally_gui.widgets.layout import STRETCH, Divider, Panel, column, row

MOST_COLUMNS = 4
HEAT = len(Mode)
"""The mode after the token view's own."""

_SUGGESTED = ("cl100k_base", "o200k_base", "p50k_base", "r50k_base")


class Columns(QWidget):
    changed = Signal()
    """A column came, went or took another vocabulary."""

    def __init__(self) -> None:
        super().__init__()
        self.all = [Column(number + 1) for number in range(MOST_COLUMNS)]
        self.first = self.all[0]
        self.shown = [self.first]
        self.next_button = Button("Next difference", icon="chevron-down", kind="flat")
        self._heat_key = HeatKey()
        self._difference_key = caption("Tokens have colour only where the vocabularies split differently.")
        self._mode: int = Mode.TOKENS
        self._marks: Ranges | None = None
        self._compared: list[list[Placed]] = []
        self._differences: list[tuple[int, int]] = []
        self._is_scrolling = False
        self._dividers = [Divider(vertical=True) for _ in self.all]
        layout = row(spacing=0)
        for each, divider in zip(self.all, self._dividers, strict=True):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
            layout.addWidget(divider)
            layout.addWidget(each, 1)
            if each is not self.first:
                each.view.share_text_of(self.first.view)
            each.changed.connect(self._arrange)
            each.close_button.clicked.connect(lambda _checked=False, closed=each: self.close_column(closed))
            each.view.scrolled.connect(lambda _top, view=each.view: self._scroll_with(view))
            each.view.source.changed.connect(self._repaint)
        keys = row(self._heat_key, self._difference_key, STRETCH, self.next_button, margins=(20, 3, 8, 3))
        self._foot = Panel(column(Divider(), keys, spacing=0))
        self.setLayout(column((layout, 1), self._foot, spacing=0))
        self._arrange()

    @property
    def views(self) -> list[TokenView]:
        return [each.view for each in self.shown]

    def add_column(self) -> None:
        """With a bundled vocabulary that is not yet on show."""
        taken = {each.wanted for each in self.shown}
        self.show_columns(len(self.shown) + 1)
        self.shown[-1].choose(next(name for name in _SUGGESTED if name not in taken))

    def close_column(self, closed: Column) -> None:
        """Those to its right move along, so that the first column always stays."""
        later = self.shown[self.shown.index(closed) :]
        for each, following in pairwise(later):
            if following.choice:
                each.use(following.choice)
        self.show_columns(len(self.shown) - 1)

    def show_columns(self, number: int) -> None:
        self.shown = self.all[:number]
        self._arrange()
        self._scroll_with(self.first.view)

    def set_mode(self, mode: int) -> None:
        self._mode = mode
        for each in self.all:
            each.view.set_mode(Mode.TOKENS if mode == HEAT else Mode(mode))
        self._decorate()

    def set_marks(self, marks: Ranges | None) -> None:
        """To outline in the first column."""
        self._marks = marks
        self._decorate()

    def differences(self) -> list[tuple[int, int]]:
        """Those on screen. Each column asks when it paints, so the answer is kept until one is laid out."""
        views = [view for view in self.views if view.source.has_tokens]
        layouts = [view.placed() for view in views]
        if list(map(id, layouts)) != list(map(id, self._compared)):
            splits = [[token for placed in layout for token in placed.tokens] for layout in layouts]
            self._compared, self._differences = layouts, differences(splits)
        return self._differences

    def _arrange(self) -> None:
        for each, divider in zip(self.all, self._dividers, strict=True):
            each.setVisible(each in self.shown)
            divider.setVisible(each in self.shown[1:])
            each.set_alone(len(self.shown) == 1)
            each.view.set_line_numbers(len(self.shown) <= 2)
        self._decorate()
        self.changed.emit()

    def _decorate(self) -> None:
        is_comparing = len(self.shown) > 1
        self._foot.setVisible(is_comparing or self._mode == HEAT)
        self._heat_key.setVisible(self._mode == HEAT)
        self._difference_key.setVisible(self._mode in (Mode.TOKENS, Mode.IDS))
        self.next_button.setVisible(is_comparing)
        for each in self.shown:
            each.view.set_colouring(Heat(each.view) if self._mode == HEAT else None)
            each.view.set_marks(self._marks if each is self.first else None)
            each.view.set_spotlight((lambda *_: self.differences()) if is_comparing else None)

    def _scroll_with(self, leader: TokenView) -> None:
        if not self._is_scrolling and leader in self.views:
            self._is_scrolling = True
            for view in self.views:
                if view is not leader:
                    view.scroll_to(leader.top)
            self._is_scrolling = False

    def _repaint(self) -> None:
        for view in self.views:
            view.viewport().update()
