"""The question before work is let go of."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from tally_gui import dialogs


def saved_or_discarded(parent: QWidget, title: str, text: str, save: Callable[[], object]) -> bool:
    """False if the user cancels, here or in `save`, which then gives something false."""
    answer = dialogs.ask(parent, title, text, ["Save", "Discard"])
    return answer == "Discard" or (answer == "Save" and bool(save()))
