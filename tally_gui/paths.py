"""Paths that come from Qt: a chooser's, a drop's or the clipboard's."""

import os
from pathlib import Path

from PySide6.QtCore import QMimeData


def local_path(name: str) -> Path:
    """Qt takes file names to be UTF-8 in any locale, and Python does not."""
    return Path(os.fsdecode(name.encode(errors="surrogatepass")))


def files_in(contents: QMimeData) -> list[Path]:
    return [local_path(url.toLocalFile()) for url in contents.urls() if url.isLocalFile()]
