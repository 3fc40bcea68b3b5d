"""`tally-gui`, as a process of its own."""

import os
import shlex
import subprocess
import sys
from configparser import RawConfigParser

import pytest
from PySide6.QtGui import QImage

import tally
from tests.audit.folders import KEY, WORKSPACE

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="about Linux desktops")


@pytest.fixture
def gui(tmp_path):
    def run(*arguments, first="", **variables):
        hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        environment = {name: value for name, value in os.environ.items() if name not in hidden} | variables
        command = [sys.executable, "-c", f"{first}\nfrom tally_gui.app import main; main()", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=60
        )

    return run


def test_a_screenshot_needs_no_display_and_is_sharp_at_twice_the_scale(gui, tmp_path):
    tally.seal_folder(WORKSPACE, tmp_path / "sealed", KEY)
    done = gui("sealed", "--size", "1100x700", "--screenshot", "a.png", QT_SCALE_FACTOR="2")
    assert (done.returncode, done.stderr) == (0, "")
    assert QImage(tmp_path / "a.png").size().toTuple() == (2200, 1400)


def test_a_file_that_cannot_be_opened_gives_an_error_and_no_picture(gui, tmp_path):
    done = gui("absent.zip", "--screenshot", "a.png")
    assert done.returncode == 1 and done.stderr.startswith("error: cannot read absent.zip")
    assert not (tmp_path / "a.png").exists()


def test_closing_does_not_wait_for_work_that_cannot_be_stopped(gui):
    stuck = (
        "import threading; from tally_gui import jobs; from tally_gui.verify.page import VerifyPage\n"
        "VerifyPage.started = lambda page: "
        "(jobs.Job(page).start(threading.Event().wait, print), page.window().close())"
    )
    assert gui("--page", "verify", first=stuck, QT_QPA_PLATFORM="offscreen").returncode == 0


@linux_only
def test_with_no_display_or_no_library_it_says_what_to_install(gui, tmp_path):
    done = gui()
    assert done.returncode == 1 and "xvfb" in done.stderr
    (tmp_path / "libEGL.so.1").write_bytes(b"")
    done = gui(LD_LIBRARY_PATH=str(tmp_path))
    assert done.returncode == 1 and "apt install libegl1" in done.stderr and "Traceback" not in done.stderr


@linux_only
def test_the_menu_entry_starts_this_installation(gui, tmp_path):
    assert gui("--add-to-menu", XDG_DATA_HOME=str(tmp_path)).returncode == 0
    entry = RawConfigParser()
    entry.read(tmp_path / "applications" / "tally.desktop")
    command = shlex.split(entry["Desktop Entry"]["Exec"].replace("%F", "--help"))
    assert subprocess.check_output(command).startswith(b"usage: tally-gui")
    assert list(tmp_path.rglob(f"{entry['Desktop Entry']['Icon']}.svg"))


@linux_only
def test_a_chosen_file_opens_in_a_locale_that_cannot_spell_its_name(gui, tmp_path):
    (tmp_path / os.fsdecode("leçon.txt".encode())).write_text("found")
    choose = (
        "from tally_gui import dialogs\n"
        "dialogs.QFileDialog.getOpenFileName = lambda *_: ('le\\xe7on.txt', '')\n"
        "print(dialogs.choose_file(None, 'Open').read_text()); raise SystemExit"
    )
    assert gui(first=choose, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0").stdout == "found\n"
