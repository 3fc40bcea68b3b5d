"""Redraw the pictures in docs/images: each page at work, light and dark. Usage: screenshots.py [FOLDER]"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtGui import QImage

import tally
from tally.workspace.file import load_workspace
from tally_gui import jobs, theme
from tally_gui.launch import start_application
from tally_gui.window import PAGES, MainWindow

EXAMPLE = "support-agent"


def stage_budget(window: MainWindow, scratch: Path) -> None:
    window.show_page("budget").open_example(EXAMPLE)


def stage_tokens(window: MainWindow, scratch: Path) -> None:
    window.show_page("tokens").open_example("tour")


def stage_learn(window: MainWindow, scratch: Path) -> None:
    window.show_page("learn").open_example("how-bpe-learns")


def stage_verify(window: MainWindow, scratch: Path) -> None:
    """A report in which someone has made a cut look smaller than it was."""
    workspace = load_workspace(theme.RESOURCES / "examples" / f"{EXAMPLE}.tally.json")
    folder = scratch / "audits" / "january" / EXAMPLE
    tally.seal_folder(workspace, folder, os.urandom(32), key_id="audit-2027")
    cut = next(outcome for outcome in workspace.fit().outcomes if outcome.fate == "truncated")
    report = (folder / "report.txt").read_text(encoding="utf-8")
    row = next(line for line in report.splitlines() if "omitted=" in line)
    forged = row
    for number in (cut.original_tokens, cut.original_tokens - cut.tokens):
        forged = forged.replace(str(number), str(number - 2000))
    report = report.replace(row, forged).replace("over the", "over\N{NO-BREAK SPACE}the", 1)
    (folder / "report.txt").write_bytes(report.encode())
    window.show_page("verify").open_paths([folder])


def with_palette(image: QImage) -> QImage:
    """The picture in 256 colours, at a third of the size: those that are common, and unlike the others."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    colours, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), return_counts=True)
    channels = colours.view(np.uint8).reshape(-1, 4).astype(int)
    palette, error = [], np.full(len(colours), 2**20)
    for _ in range(256):
        worst = np.argmax(error * counts)
        palette.append(int(colours[worst]))
        error = np.minimum(error, ((channels - channels[worst]) ** 2).sum(axis=1))
    return image.convertToFormat(QImage.Format.Format_Indexed8, palette)


def main(out: Path) -> None:
    with TemporaryDirectory() as scratch:
        os.environ.update(QT_QPA_PLATFORM="offscreen", TALLY_GUI_HOME=scratch)
        start_application("light")
        window = MainWindow()
        window.resize(1440, 900)
        window.show()
        out.mkdir(parents=True, exist_ok=True)
        for name in PAGES:
            STAGES[name](window, Path(scratch))
            for scheme, suffix in (("light", ""), ("dark", "-dark")):
                theme.apply(scheme)
                jobs.wait_until_idle()
                with_palette(window.grab().toImage()).save(str(out / f"{name}{suffix}.png"))
                print(f"{name}{suffix}.png")
        window.shut_down()


STAGES = {"budget": stage_budget, "tokens": stage_tokens, "verify": stage_verify, "learn": stage_learn}

if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "docs" / "images")
