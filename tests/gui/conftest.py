"""The real window with settings of its own. A test fails if it leaves a dialog open or a job goes wrong."""

from collections import deque

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QFileDialog, QLineEdit, QPushButton

from tally_gui import dialogs, jobs, theme
from tally_gui.commands import commands_in
from tally_gui.window import MainWindow


class User:
    """Answers the dialogs that would otherwise wait for a person."""

    def __init__(self):
        self.choices, self.replies = deque(), deque()

    def chooses(self, *paths):
        """What to pick in the next file chooser. Nothing cancels it."""
        self.choices.append([str(path) for path in paths])

    def answers(self, *replies):
        """For each of the next questions: a button, a text to type or an encoding. None cancels."""
        self.replies.extend(replies)

    def errors(self):
        """Read and close the error dialogs."""
        shown = [dialog for dialog in open_dialogs() if isinstance(dialog, dialogs.ErrorDialog)]
        for dialog in shown:
            dialog.accept()
        return [dialog.message for dialog in shown]

    def pick(self, _parent, title, *_):
        assert self.choices, f"an unexpected file chooser: {title}"
        return self.choices.popleft()

    def pick_one(self, *arguments):
        return "".join(self.pick(*arguments))

    def reply(self, dialog):
        assert self.replies, f"an unexpected dialog: {dialog.windowTitle()}"
        reply = self.replies.popleft()
        buttons = {button.text(): button for button in dialog.findChildren(QPushButton)}
        if reply is None:
            dialog.cancel_button.click()
        elif reply in buttons:
            buttons[reply].click()
        elif choice := dialog.findChild(QComboBox):
            choice.setCurrentIndex(choice.findData(reply))
            dialog.accept_button.click()
        else:
            dialog.findChild(QLineEdit).setText(reply)
            dialog.accept_button.click()
        return dialog.result()


def open_dialogs():
    return [each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible()]


@pytest.fixture(scope="session")
def application(qapp):
    theme.install()
    return qapp


@pytest.fixture
def user(monkeypatch):
    user = User()
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *given: (user.pick_one(*given), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *given: (user.pick_one(*given), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *given: (user.pick(*given), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", user.pick_one)
    monkeypatch.setattr(dialogs.Dialog, "exec", lambda dialog: user.reply(dialog))
    return user


@pytest.fixture(autouse=True)
def themed(application, qtbot, user, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("TALLY_GUI_HOME", str(tmp_path_factory.mktemp("home")))
    theme.apply("light")
    yield application
    jobs.cancel_all()
    ended = jobs.wait_until_idle()
    left = user.errors() + [dialog.windowTitle() for dialog in open_dialogs()]
    for widget in QApplication.topLevelWidgets():
        if isinstance(widget, MainWindow | QDialog):
            widget.hide()
            widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert ended, "a job is still running"
    assert not left, f"dialogs were left open: {left}"
    assert not user.choices and not user.replies, "a dialog that the test expected never came"


@pytest.fixture
def window(themed, qtbot):
    window = MainWindow()
    window.resize(1440, 900)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    # Qt takes the keys of the last event to be held still, and after a test's Ctrl+S, selectRow deselects.
    qtbot.keyRelease(window, Qt.Key.Key_Control)
    yield window
    window.shut_down()


@pytest.fixture
def settle():
    def settle():
        assert jobs.wait_until_idle(), "the jobs did not end"

    return settle


@pytest.fixture
def trigger(window):
    """Use a command from the menu bar, by its text."""

    def trigger(name):
        menus = [action.menu() for action in window.header.menu_bar.actions()]
        offered = {each.name: each.action for menu in menus for each in commands_in(menu, None, "")}
        assert name in offered, f"{name!r} is not among {list(offered)}"
        assert offered[name].isEnabled(), f"{name!r} is disabled"
        offered[name].trigger()

    return trigger
