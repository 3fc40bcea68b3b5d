"""What the window's benchmarks share: the real window, off screen, with settings of its own."""

import os
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tally_gui import jobs
from tally_gui.launch import start_application
from tally_gui.window import MainWindow


@contextmanager
def shown_page(name):
    """Gives the page and a scratch folder."""
    with TemporaryDirectory() as scratch:
        os.environ.update(QT_QPA_PLATFORM="offscreen", TALLY_GUI_HOME=scratch)
        start_application("light")
        window = MainWindow()
        window.resize(1440, 900)
        page = window.show_page(name)
        window.show()
        window.activateWindow()
        jobs.wait_until_idle()
        yield page, Path(scratch)
        window.shut_down()
        jobs.wait_until_idle()
