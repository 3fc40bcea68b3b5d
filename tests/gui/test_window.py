"""The frame, and what must hold on every page."""

import gc
from collections import Counter

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QAccessible, QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

import tally
from tally_gui import dialogs, theme
from tally_gui.commands import CommandFinder
from tally_gui.settings import settings
from tally_gui.window import PAGES, MainWindow, page_for
from tests.audit.folders import KEY, WORKSPACE, edit

EXAMPLES = {"budget": "support-agent", "tokens": "tour", "learn": "ties"}


@pytest.fixture
def folder(tmp_path):
    return tally.seal_folder(WORKSPACE, tmp_path / "sealed", KEY).path


@pytest.fixture(params=PAGES)
def page_at_work(request, window, folder, settle):
    window.resize(1100, 700)
    page = window.show_page(request.param)
    if page.name == "verify":
        edit(folder / "report.txt", "system", "System")
        page.open_paths([folder])
    else:
        page.open_example(EXAMPLES[page.name])
    settle()
    return page


def name_of(widget):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def is_clipped(widget):
    too_small = widget.width() < widget.minimumSizeHint().width() or widget.height() < widget.heightForWidth(
        widget.width()
    )
    return too_small or not widget.parentWidget().rect().contains(widget.geometry())


def test_every_page_is_whole_named_and_within_reach(window, page_at_work):
    widgets = [each for each in window.findChildren(QWidget) if each.isVisible()]
    least = window.minimumSizeHint()
    assert least.width() <= 1100 and least.height() <= 700
    worded = [each for each in widgets if isinstance(each, QLabel | QAbstractButton) and each.text()]
    assert [each.text() for each in worded if is_clipped(each)] == []

    stops = [
        each for each in widgets if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
    ]
    assert [each for each in stops if not name_of(each)] == []
    reached = []
    for _ in stops:
        window.focusNextChild()
        reached.append(QApplication.focusWidget())
    # The arrow keys move within a group of buttons, and Tab stops at the chosen one.
    alone = [
        each
        for each in stops
        if each.isEnabled() and not (isinstance(each, QAbstractButton) and each.group())
    ]
    assert [name_of(each) for each in alone if each not in reached] == []

    offered = [each.action for each in window.commands() if each.page in (None, page_at_work.name)]
    keys = Counter(keys.toString() for action in set(offered) for keys in action.shortcuts())
    assert [each for each, uses in keys.items() if uses > 1] == []
    own = page_at_work.findChildren(QAction)
    commands = [each for each in own if each.text() and each.isVisible() and not each.menu()]
    assert [each.text() for each in commands if each not in offered] == []


def test_menus_keep_their_commands_however_often_they_are_rebuilt(window, trigger):
    window.show_page("verify")
    before = [command.name for command in window.commands()]
    for name in (*PAGES, "verify"):
        trigger(f"Go to {name.title()}")
        assert window.header.tabs.currentIndex() == PAGES.index(name)
    gc.collect()
    assert [command.name for command in window.commands()] == before
    assert {"Save", "Quit", "Verify again"} <= set(before)


def test_find_a_command_runs_one_from_another_page(window, qtbot, user, folder, settle):
    window.show_page("budget")
    qtbot.keyClick(window, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier)
    query = window.findChild(CommandFinder).query
    user.chooses(folder)
    qtbot.keyClicks(query, "verify folder open")
    qtbot.keyClick(query, Qt.Key.Key_Return)
    settle()
    assert (window.page.name, window.windowTitle()) == ("verify", "sealed[*] — tally")


def test_the_finder_appears_before_the_other_pages_are_built(window, qtbot):
    window.show_page("verify")
    window.find_command()
    finder = window.findChild(CommandFinder)
    assert finder.results.topLevelItemCount() and list(window.pages) == ["verify"]
    qtbot.waitUntil(lambda: bool(finder.results.findItems("Save", Qt.MatchFlag.MatchExactly)))
    finder.reject()


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Older Qt has no other constructor.
def test_dropped_files_go_to_the_page_that_they_belong_on(window, folder, tmp_path, settle):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "tokenizer.json").write_text("{}")
    paths = (folder / "seal.txt", tmp_path / "model", folder / "inputs.tally.json", tmp_path / ("x" * 300))
    assert [page_for([path]) for path in paths] == ["verify", "budget", None, None]
    assert page_for([tmp_path / "audit.key"]) == "verify"

    window.show_page("budget")
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(folder)])
    for kind in (QDragEnterEvent, QDropEvent):
        held = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(window, kind(QPoint(9, 9), Qt.DropAction.CopyAction, dragged, *held))
    settle()
    assert (window.page.name, window.page.title) == ("verify", "sealed")


def test_the_theme_and_the_size_are_remembered(window, trigger):
    window.show_page("verify")
    trigger("Dark theme")
    assert window.grab().toImage().pixelColor(5, 400) == theme.colours().background != Qt.GlobalColor.white
    window.resize(window.width(), 555)
    window.close()
    assert (settings().value("theme"), MainWindow().height()) == ("dark", 555)


def test_a_stray_space_gives_a_question_its_safe_answer(window, qtbot):
    question = dialogs.Question(window, "Save?", "", ["Save", "Discard"])
    question.open()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is question)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Space)
    assert (question.isVisible(), question.answer) == (False, "Save")


@pytest.mark.parametrize(
    ("message", "shown"),
    [("cannot read it " * 20 + "x", "Cannot read it"), ("report.txt is missing", "report.txt is missing.")],
)
def test_an_error_is_a_sentence_in_a_dialog_that_fits_it(window, user, message, shown):
    dialogs.show_error(window, tally.TallyError(message))
    dialog = window.findChild(dialogs.ErrorDialog)
    assert dialog.text.text().startswith(shown)
    assert dialog.height() == dialog.heightForWidth(dialog.width())
    assert user.errors() == [message]
