"""An entry in the applications menu, by the freedesktop.org Desktop Entry Specification."""

import re
import sys
from importlib.resources import files
from pathlib import Path

from platformdirs import user_data_path

from tally.errors import TallyError
from tally.files import file_errors, write_atomic

_ENTRY = """\
[Desktop Entry]
Type=Application
Name=tally
GenericName=Context window inspector
Comment=See every token, fit a prompt to a budget, and verify sealed plans
Exec={python} -P -m tally_gui %F
Icon=tally
Categories=Development;
Keywords=LLM;token;prompt;BPE;
StartupWMClass=tally
"""


def add_to_menu() -> list[Path]:
    """Write the entry and the icon for this user and this installation. Gives the files."""
    if sys.platform in ("win32", "darwin"):
        raise TallyError("this system has no desktop entries. Make a shortcut to tally-gui instead.")
    contents = {
        "applications/tally.desktop": _ENTRY.format(python=_quoted(sys.executable)).encode(),
        "icons/hicolor/scalable/apps/tally.svg": (files("tally_resources") / "icons/tally.svg").read_bytes(),
    }
    paths = [user_data_path() / name for name in contents]
    for path, data in zip(paths, contents.values(), strict=True):
        with file_errors("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
        write_atomic(path, data)
    return paths


def _quoted(argument: str) -> str:
    """Escaped twice: once as an argument of `Exec`, and once as any value in the file."""
    quoted = '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument) + '"'
    return quoted.replace("\\", "\\\\").replace("%", "%%")
