"""`TokenPanel`: a token view under its heading, mode switch, cut strip and find bar."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QColor, QKeySequence

from tally_gui.page import Page
from tally_gui.text.canvas import TEXT_SIZE
from tally_gui.text.cut import Cut
from tally_gui.text.find import FindBar
from tally_gui.text.rows import Mode
from tally_gui.text.strip import CutStrip
from tally_gui.text.view import TokenView
from tally_gui.widgets.buttons import Segmented
from tally_gui.widgets.labels import Label, caption
from tally_gui.widgets.layout import Divider, Panel, column, row

_MODES = ("Text", "Tokens", "IDs")


class TokenPanel(Panel):
    def __init__(self) -> None:
        super().__init__(surface="background")
        self.view = TokenView()
        self.title, self.details = Label(size=14, weight=600, elide=True), caption()
        self.modes = Segmented(_MODES, "View mode", Mode.TOKENS)
        self.strip, self.find_bar = CutStrip(self.view), FindBar(self.view)
        self.title.setMaximumWidth(220)
        self.strip.hide()
        self.modes.changed.connect(self.view.set_mode)
        self.title_row = row(self.title, (self.details, 1), self.modes)
        head = column(self.title_row, self.strip, spacing=8, margins=(20, 9, 16, 9))
        self.setLayout(column(head, Divider(), self.find_bar, (self.view, 1), spacing=0))

    def set_heading(self, title: str, details: str = "") -> None:
        self.title.setText(title)
        self.details.setText(details)

    def show_cut(self, cut: Cut | None, colour: Callable[[], QColor] | None = None) -> None:
        """`colour` gives that of the kept part, and is asked while painting."""
        self.view.set_cut(cut)
        self.strip.colour = colour
        self.strip.setVisible(cut is not None)
        self.strip.setAccessibleDescription(", ".join(self.strip.captions()))
        self.strip.update()

    def add_actions(self, page: Page) -> None:
        add_view_actions(page, [self.view], self.modes, self.find_bar)


def add_view_actions(page: Page, views: Sequence[TokenView], modes: Segmented, find_bar: FindBar) -> None:
    """Find, and the ways to show a text. All the views follow."""
    keys = QKeySequence.StandardKey

    def show_white_space(visible: bool) -> None:
        for view in views:
            view.set_white_space(visible)

    def set_size(pixels: int) -> None:
        for view in views:
            view.set_text_size(pixels)

    page.add_action("Edit", "Find…", find_bar.open_bar, keys.Find)
    page.add_action("Edit", "Find next", find_bar.step, keys.FindNext)
    page.add_action("Edit", "Find previous", lambda: find_bar.step(forwards=False), keys.FindPrevious)
    for mode, button in enumerate(modes.buttons):
        page.add_action(
            "View", f"Show {button.text().lower()}", partial(modes.set_current, mode), f"Alt+{mode + 1}"
        )
    page.add_action("View", "Show white space", show_white_space, "Ctrl+Shift+W", checked=False)
    page.add_action("View", "Larger text", lambda: set_size(views[0].face.size + 1), keys.ZoomIn)
    page.add_action("View", "Smaller text", lambda: set_size(views[0].face.size - 1), keys.ZoomOut)
    page.add_action("View", "Normal text size", lambda: set_size(TEXT_SIZE), "Ctrl+0")
