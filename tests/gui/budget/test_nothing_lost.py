"""Saving, files that change on disk, and runs that are killed."""

import errno
import os
import shutil
import stat
import subprocess
import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

import tally
from tally_gui.settings import data_folder
from tally_gui.window import MainWindow
from tests.gui.budget import driving as do
from tests.gui.budget.driving import a_second_passes, texts

TYPING_UNTIL_KILLED = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from tally_gui import jobs, launch, window

application = launch.start_application("light")
main = window.MainWindow()
page = main.show_page("budget")
page.open_paths([Path(sys.argv[1])])
jobs.wait_until_idle()
main.recovery.keepers["budget"].timer.setInterval(50)
typing = QTimer(interval=10)
typing.timeout.connect(lambda: page.editor.view.insert(b"x"))
typing.start()
application.exec()
"""


def on_disk(path):
    do.idle()
    return [segment.text for segment in tally.load_workspace(path).segments]


def change_on_disk(path, text):
    workspace = tally.load_workspace(path)
    first, *rest = workspace.segments
    tally.save_workspace(replace(workspace, segments=(first.with_text(text), *rest)), path)


def recovery_files():
    return list(data_folder().glob("recovery/*/unsaved-work"))


def test_opening_editing_and_saving_changes_no_other_byte(budget, given, trigger, user, tmp_path):
    odd = ["\ufeffa\r\nb\rc\u00a0\u2028\0 ".encode(), b"\xff\xfe", b""]
    given(*(tally.newest("user", data) for data in odd))
    do.type_text(budget, "x")
    user.chooses(tmp_path / "odd-4.1")
    trigger("Save")
    trigger("New")
    trigger(f"odd-4.1.tally.json  ·  {tmp_path}")
    do.idle()
    assert [segment.data for segment in budget.document.workspace.segments] == [b"x" + odd[0], *odd[1:]]
    assert (budget.title, budget.modified) == ("odd-4.1", False)


def test_unsaved_work_is_asked_about(budget, window, saved, trigger, user):
    do.type_text(budget, "my ")
    user.answers(None, None)
    trigger("New")
    assert not window.close() and texts(budget)[0] == "my own"
    user.answers("Save")
    budget.open_paths([saved])
    do.idle()
    assert texts(budget)[0] == on_disk(saved)[0] == "my own"
    do.type_text(budget, "very ")
    user.answers("Discard")
    assert window.close() and on_disk(saved)[0] == "my own"


def test_a_start_opens_the_last_file_or_else_an_example(budget, saved, trigger):
    trigger("New")
    budget.started()
    do.idle()
    assert budget.document.path == saved
    trigger("Clear recent files")
    budget.started()
    assert budget.title == "support-agent"


def test_a_figure_that_is_still_being_typed_is_saved(budget, saved):
    budget.toolbar.reserve.setFocus()
    budget.toolbar.reserve.selectAll()
    QTest.keyClicks(budget.toolbar.reserve, "77")
    do.press(budget, "Ctrl+S")
    do.idle()
    assert tally.load_workspace(saved).reserve == 77


def test_a_broken_workspace_is_refused_by_its_place(budget, saved, user, tmp_path):
    (tmp_path / "bad.json").write_text(saved.read_text("utf-8").replace("pinned", "pined"), "utf-8")
    budget.open_paths([tmp_path / "bad.json"])
    do.idle()
    assert "segments[0].priority" in user.errors()[0] and budget.document.path == saved


def test_a_full_disk_leaves_the_file_whole_and_the_work_open(budget, window, saved, user, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = {path: path.read_bytes() for path in saved.parent.iterdir()}
    monkeypatch.setattr(os, "fsync", full)
    do.type_text(budget, "my ")
    a_second_passes(budget)
    assert "would not survive a crash" in window.recovery.label.text()
    user.answers("Save")
    assert not window.close()
    assert "No space left" in user.errors()[0] and budget.modified and texts(budget)[0] == "my own"
    assert {path: path.read_bytes() for path in saved.parent.iterdir()} == before


def test_a_vanished_folder_leaves_the_work_open_and_unsaved(budget, saved, trigger, user, tmp_path_factory):
    shutil.rmtree(saved.parent)
    a_second_passes(budget)
    assert "no longer on disk" in budget.watcher.label.text() and budget.modified
    trigger("Save")
    do.idle()
    assert "Cannot write" in user.errors()[0]
    user.chooses(elsewhere := tmp_path_factory.mktemp("other") / "a.tally.json")
    trigger("Save as…")
    assert on_disk(elsewhere) == ["own", "linked"] and budget.watcher.isHidden()


def test_changes_on_disk_are_followed_while_nothing_is_edited(budget, saved):
    (saved.parent / "notes.txt").write_bytes(b"linked anew")
    a_second_passes(budget)
    assert texts(budget) == ["own", "linked anew"] and not budget.modified
    change_on_disk(saved, "theirs")
    a_second_passes(budget)
    assert texts(budget) == ["theirs", "linked anew"] and not budget.modified


def test_an_edited_segment_no_longer_follows_its_file(budget, saved, trigger):
    do.click_row(budget, 1)
    assert "linked file" in budget.editor.details.text()
    do.type_text(budget, "un")
    do.idle()
    assert "linked file" not in budget.editor.details.text()
    (saved.parent / "notes.txt").write_bytes(b"theirs!")
    a_second_passes(budget)
    trigger("Save")
    assert on_disk(saved)[1] == "unlinked" and (saved.parent / "notes.txt").read_bytes() == b"theirs!"


def test_nobodys_edit_is_overwritten_unasked(budget, saved, trigger, user):
    do.type_text(budget, "my ")
    os.utime(saved, (0, 0))
    a_second_passes(budget)
    assert budget.watcher.isHidden()
    change_on_disk(saved, "theirs")
    user.answers(None)
    trigger("Save")
    a_second_passes(budget)
    assert (texts(budget)[0], on_disk(saved)[0]) == ("my own", "theirs") and budget.watcher.isVisible()
    budget.watcher.reload_button.click()
    do.idle()
    assert texts(budget)[0] == "theirs"
    trigger("Undo reload")
    change_on_disk(saved, "theirs again")
    user.answers("Overwrite")
    trigger("Save")
    assert on_disk(saved)[0] == "my own"


@pytest.mark.parametrize("ending", ["Save", "Discard"])
def test_recovery_files_are_private_and_go_with_the_work(budget, saved, trigger, user, ending):
    do.type_text(budget, "my ")
    a_second_passes(budget)
    (kept,) = recovery_files()
    if os.name == "posix":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (kept, kept.parent)] == [0o600, 0o700]
    other = MainWindow()
    recovery = other.recovery
    do.idle()
    assert recovery.isHidden(), "another window offered the work of one that is alive"
    user.answers(ending)
    trigger("New")
    do.idle()
    assert not list(data_folder().glob("recovery/*"))


def test_the_work_of_a_killed_run_is_offered(request, qtbot, tmp_path):
    path = tmp_path / "work.tally.json"
    tally.save_workspace(tally.Workspace("estimate@4", segments=(tally.newest("user", b"\xff"),)), path)
    with subprocess.Popen([sys.executable, "-c", TYPING_UNTIL_KILLED, path]) as run:
        try:
            qtbot.waitUntil(lambda: bool(recovery_files()), timeout=60_000)
        finally:
            run.kill()
    window, trigger = map(request.getfixturevalue, ("window", "trigger"))  # the next start
    budget = window.show_page("budget")
    do.idle()
    assert "unsaved work in work" in window.recovery.label.text()
    window.recovery.restore_button.click()
    data = budget.document.segment.data
    assert data.startswith(b"x") and data.lstrip(b"x") == b"\xff" and budget.modified and recovery_files()
    trigger("Save")
    do.idle()
    assert tally.load_workspace(path).segments[0].data == data and not recovery_files()


def test_typing_goes_on_during_a_slow_save(budget, window, saved, trigger, user, monkeypatch):
    go_on = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: go_on.wait(30))
    do.type_text(budget, "a")
    trigger("Save")
    do.type_text(budget, "b")
    assert budget.status[0] == "Saving…"
    go_on.set()
    user.answers(None)
    assert not window.close(), "what was typed during the save was taken as saved"
    a_second_passes(budget)
    assert (on_disk(saved)[0], texts(budget)[0]) == ("aown", "abown") and budget.watcher.isHidden()
    trigger("Undo typing")
    assert not budget.modified


def test_the_text_of_a_deleted_linked_file_is_unsaved_work(budget, window, saved, user):
    (saved.parent / "notes.txt").unlink()
    a_second_passes(budget)
    user.answers("Save")
    assert window.close() and on_disk(saved) == ["own", "linked"]
