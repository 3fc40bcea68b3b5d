"""What to tell someone whose system lacks what Qt needs."""

import os
import sys
from pathlib import Path

_PACKAGES = """\
  Debian, Ubuntu:  sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 \\
                     libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0
  Fedora:          sudo dnf install libglvnd-egl libglvnd-glx glib2 fontconfig dbus-libs \\
                     libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms"""
_WITHOUT = "The `tally` command works without the window."


def missing_library(problem: str) -> str:
    if sys.platform == "linux" and "PySide6'" not in problem:
        advice = f"Install the system libraries that Qt needs:\n{_PACKAGES}"
    else:
        advice = "Install it again: python -m pip install --force-reinstall PySide6-Essentials"
    return f"error: Qt cannot start: {problem}\n{advice}\n{_WITHOUT}"


def has_display() -> bool:
    if sys.platform in ("win32", "darwin"):
        return True
    return any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))


def no_display(problem: str = "there is no display to open the window on") -> str:
    return (
        f"error: {problem}\n"
        "Start tally-gui from a desktop or through `ssh -X`. On a server, install xvfb and use `xvfb-run`,\n"
        f"or save a picture with --screenshot, which needs no display. {_WITHOUT}"
    )


def platform_failure(plugins: Path, messages: list[str]) -> str:
    """Why no platform plug-in started. Qt blames one library whatever the cause, so ask the loader."""
    import ctypes

    if (plugin := plugins / "platforms" / "libqxcb.so").exists():
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            return missing_library(str(error))
    return no_display(f"Qt cannot open the window: {messages[0].strip()}")
