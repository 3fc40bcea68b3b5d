"""Where the window keeps what it remembers between runs."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def data_folder() -> Path:
    """The folder for settings, the log and recovered work. It may not exist yet."""
    usual = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
    return Path(os.environ.get("TALLY_GUI_HOME") or usual / "tally")


def settings() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)
