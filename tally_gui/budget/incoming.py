"""What a drop or the clipboard holds."""

from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QMimeData

from tally_gui.paths import files_in

Incoming: TypeAlias = list[Path] | str


def incoming(contents: QMimeData | None) -> Incoming:
    """Files if there are any, and otherwise text."""
    if contents is None:
        return ""
    return files_in(contents) or contents.text()
