"""The `tally-gui` command. Qt is imported late, so that `--help` and the advice on installing need none."""

import argparse
import re
import sys
from pathlib import Path

from tally_gui import requirements


def main() -> None:
    options = _parser().parse_args()
    if options.add_to_menu:
        return _add_to_menu()
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        sys.exit(requirements.missing_library(str(error)))

    from tally_gui.launch import launch

    sys.exit(launch(options))


def _add_to_menu() -> None:
    from tally.errors import TallyError
    from tally_gui.desktop import add_to_menu

    try:
        for path in add_to_menu():
            print(f"Wrote {path}")
    except TallyError as error:
        sys.exit(f"error: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tally-gui", description="Inspect a context window.")
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="FILE | DIR", help="a workspace, a text, or what to verify")
    add("--page", choices=("budget", "tokens", "verify", "learn"), help="the page to open on")
    add("--example", metavar="NAME", help="open an example, such as support-agent")
    add("--theme", choices=("system", "light", "dark"), help="the colours, for this run")
    add("--size", type=_size, metavar="WxH", help="the size of the window, such as 1100x700")
    add("--screenshot", type=Path, metavar="PNG", help="save a picture once the work is done, and exit")
    add("--add-to-menu", action="store_true", help="put tally in a Linux desktop's menu, and exit")
    return parser


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([1-9]\d{2,3})[xX×]([1-9]\d{2,3})", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{text!r} is not a width and a height, such as 1100x700")
