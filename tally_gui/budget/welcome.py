"""What the page shows while it has no segments."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction

from tally_gui.budget.arrivals import EXAMPLES
from tally_gui.widgets.buttons import Button
from tally_gui.widgets.labels import Label
from tally_gui.widgets.layout import STRETCH, Panel, column, row
from tally_gui.widgets.notices import EmptyState

_HOW_TO_BEGIN = (
    "A prompt is a list of segments: instructions, documents, turns of a chat. "
    "Write one, drop files here, or paste an OpenAI, Anthropic or Gemini request."
)


class Welcome(Panel):
    def __init__(
        self, write: QAction, paste: QAction, open_: QAction, open_example: Callable[[str], object]
    ) -> None:
        state = EmptyState(
            "layers",
            "What goes into the window?",
            _HOW_TO_BEGIN,
            Button("Write a segment", icon="plus", kind="primary").follow(write),
            Button("Paste", icon="copy").follow(paste),
            Button("Open…", icon="folder").follow(open_),
        )
        examples = (
            Button(title, partial(open_example, name), kind="flat") for name, title in EXAMPLES.items()
        )
        foot = row(STRETCH, Label("Or open an example:", "muted"), *examples, STRETCH, spacing=4)
        super().__init__(column((state, 1), foot, 28), surface="background")
