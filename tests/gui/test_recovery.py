"""The Budget page's recovery is tested with a real kill. These are the other pages'."""

import shutil

from tally_gui.learn.corpus_dialog import CorpusDialog
from tally_gui.settings import data_folder
from tally_gui.window import MainWindow


def after_a_kill(window, name, settle):
    """A second window, which finds the first one's copy with no lock on it."""
    timer = window.recovery.keepers[name].timer
    assert timer.isActive()
    timer.timeout.emit()
    settle()
    (kept,) = data_folder().glob("recovery/*/")
    shutil.copytree(kept, kept.with_name("killed"))
    window.shut_down()
    again = MainWindow()
    again.show_page("budget")
    again.show()
    settle()
    assert f"on the {name.title()} page" in again.recovery.label.text()
    again.recovery.restore_button.click()
    settle()
    assert again.page.name == name and again.page.modified and again.recovery.isHidden()
    return again


def test_text_typed_on_the_tokens_page_comes_back(window, settle, user, tmp_path):
    window.show_page("tokens").view.insert(b"my \xff text\r\n")
    again = after_a_kill(window, "tokens", settle)
    assert again.page.view.data == b"my \xff text\r\n"
    user.chooses(tmp_path / "mine.txt")
    assert again.page.save()
    assert not list(data_folder().glob("recovery/*"))


def test_an_edited_corpus_comes_back(window, settle, user):
    page = window.show_page("learn")
    settle()
    page.edit_corpus()
    dialog = page.findChild(CorpusDialog)
    dialog.editor.replace(0, len(dialog.editor.data), b"mine mine")
    dialog.accept_button.click()
    settle()
    again = after_a_kill(window, "learn", settle)
    assert again.page.corpus.view.data == b"mine mine"
    user.answers("Discard")
    assert again.close()
    assert not list(data_folder().glob("recovery/*"))
