"""What a drop or the clipboard holds."""

from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QMimeData

Incoming: TypeAlias = list[Path] | str


def incoming(contents: QMimeData | None) -> Incoming:
    """Files if there are any, and otherwise text."""
    if contents is None:
        return ""
    return [Path(url.toLocalFile()) for url in contents.urls() if url.isLocalFile()] or contents.text()
