"""Starting the application, and ending it."""

import gc
import logging
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from tally.errors import FileError, TallyError
from tally_gui import dialogs, jobs, requirements, theme
from tally_gui.settings import data_folder, settings
from tally_gui.window import MainWindow, page_for

_LARGEST_LOG = 2**20
_SCREENSHOT_PATIENCE = 600


def launch(options: Namespace) -> int:
    """Run the window, and give the exit status."""
    if not requirements.has_display():
        if not options.screenshot:
            print(requirements.no_display(), file=sys.stderr)
            return 1
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = start_application(options.theme)
    window = MainWindow()
    if size := options.size or (options.screenshot and (1440, 900)):
        window.resize(*size)
    page = window.show_page(options.page or page_for(options.paths) or "budget")
    window.show()

    def begin() -> None:
        if options.example:
            page.open_example(options.example)
        if options.paths:
            page.open_paths(options.paths)
        if not (options.example or options.paths or options.screenshot):
            page.started()

    if options.screenshot:
        status = _screenshot(window, begin, options.screenshot)
    else:
        application.processEvents()  # The first paint comes before any file is read.
        QTimer.singleShot(0, begin)
        status = application.exec()
    if not jobs.wait_until_idle(timeout=1):
        # Work inside an extension cannot be interrupted, and nothing that it makes is wanted now.
        settings().sync()
        os._exit(status)
    return status


def start_application(theme_choice: str | None) -> QApplication:
    messages: list[str] = []

    def explain_instead_of_aborting(kind: QtMsgType, _context: object, message: str) -> None:
        messages.append(message)
        if kind == QtMsgType.QtFatalMsg:
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            print(requirements.platform_failure(plugins, messages), file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(explain_instead_of_aborting)
    application = QApplication(["tally"])
    qInstallMessageHandler(_pass_on)
    application.setDesktopFileName("tally")
    theme.install()
    theme.apply(theme_choice or str(settings().value("theme", "system")))
    _start_log()
    sys.excepthook = lambda _kind, error, _traceback: dialogs.show_error(None, error)
    # Python sees Ctrl+C only between its own instructions, and Qt's event loop runs none.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A paint calls Python many times, and each call waits this long for a busy job to let go.
    sys.setswitchinterval(0.0002)
    # A large plan is a million small objects and no garbage. Each sweep of them would stall the window.
    gc.set_threshold(200_000)
    return application


def _pass_on(kind: QtMsgType, _context: object, message: str) -> None:
    # With no display, Qt lists what it cannot do to the window that nobody sees.
    if kind != QtMsgType.QtInfoMsg and not message.startswith("This plugin does not support"):
        dialogs.log.warning("%s", message)


def _start_log() -> None:
    dialogs.log.addHandler(logging.StreamHandler())
    path = data_folder() / "tally.log"
    with suppress(OSError):  # With nowhere to write, the terminal still gets it.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = "w" if path.exists() and path.stat().st_size > _LARGEST_LOG else "a"
        handler = logging.FileHandler(path, mode, encoding="utf-8", errors="backslashreplace")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        dialogs.log.addHandler(handler)


def _screenshot(window: MainWindow, begin: Callable[[], None], path: Path) -> int:
    """Nobody is there to answer a dialog, so what it says goes to the terminal."""
    problems: list[str] = []

    def dismiss_dialogs() -> None:
        for dialog in QApplication.topLevelWidgets():
            if isinstance(dialog, dialogs.Dialog) and dialog.isVisible():
                question = f"the window asks: {dialog.windowTitle()}"
                problems.append(dialog.message if isinstance(dialog, dialogs.ErrorDialog) else question)
                dialog.reject()

    watch = QTimer(window, interval=50)
    watch.timeout.connect(dismiss_dialogs)
    watch.start()
    try:
        begin()
        if not jobs.wait_until_idle(_SCREENSHOT_PATIENCE):
            raise TallyError(f"the window was still at work after {_SCREENSHOT_PATIENCE} seconds")
        dismiss_dialogs()
        if not problems and not window.grab().save(str(path), "PNG"):
            raise FileError(f"cannot write {path}")
    except TallyError as error:
        problems.append(str(error))
    window.shut_down()
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    return 1 if problems else 0
