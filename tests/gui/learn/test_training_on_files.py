import random

import psutil
import pytest

import tally
from tally.learn.lessons import first_scene

TEXT = first_scene().text


@pytest.fixture
def corpus(tmp_path):
    (path := tmp_path / "notes.txt").write_bytes(TEXT)
    return path


@pytest.fixture
def dialog(page, trigger):
    trigger("Train on files…")
    yield page.train_dialog
    page.train_dialog.hide()


@pytest.fixture
def new_processes():
    before = set(psutil.Process().children(recursive=True))
    return lambda: set(psutil.Process().children(recursive=True)) - before


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_the_result_is_the_librarys_and_goes_to_the_other_pages(
    dialog, corpus, window, user, settle, tmp_path
):
    dialog.form.add([corpus])
    dialog.form.size_box.setValue(300)
    dialog.form.specials.setText("<|end|>")
    dialog.accept_button.click()
    settle()
    card, expected = dialog.card, tally.train([TEXT], 300, specials=["<|end|>"])
    assert card.summary.text() == expected.summary()
    assert dialog.height() <= 660  # with its title bar, on a screen of 700
    assert f"yours needs {expected.vocab.count_bytes(TEXT)} tokens" in card.figures.text()
    assert f"o200k_base needs {tally.get_vocab('o200k_base').count_bytes(TEXT)}" in card.figures.text()

    user.answers(None)
    assert not window.close()

    for button in ("Browse the tokens", "Side by side"):
        window.show_page("learn")
        card.buttons[button].click()
        settle()
        assert window.page.name == "tokens"

    user.chooses(saved := tmp_path / "mine.tally-train")
    card.buttons["Use on the Budget page"].click()
    settle()
    assert saved.read_text("utf-8") == expected.to_text()
    assert saved.name in repr(window.page.document.workspace)


def test_what_is_wrong_is_said_in_the_dialog(dialog, tmp_path, settle):
    dialog.accept_button.click()
    assert "Add a file" in dialog.problem.text()
    (latin := tmp_path / "latin.txt").write_bytes("café café".encode("cp1252"))
    dialog.form.add([latin])
    dialog.accept_button.click()
    settle()
    assert "latin.txt is not UTF-8 text" in dialog.problem.text()
    assert dialog.form.isEnabled() and not dialog.card.isVisible()


@pytest.mark.parametrize("ending", ["cancel", "close"])
def test_stopping_leaves_no_process(dialog, window, tmp_path, qtbot, settle, new_processes, ending):
    (path := tmp_path / "noise.txt").write_text(random.Random(0).randbytes(300_000).hex(" ", 8))
    dialog.form.add([path])
    dialog.form.size_box.setValue(2_000_000)
    dialog.form.min_frequency.setValue(1)
    dialog.accept_button.click()
    qtbot.waitUntil(lambda: dialog.stage.text() != "Starting…", timeout=60_000)
    processes = new_processes()
    assert processes and dialog.job.busy
    dialog.cancel_button.click() if ending == "cancel" else window.close()
    qtbot.waitUntil(lambda: all(map(is_gone, processes)))
    settle()
    assert dialog.card.trained is None and not dialog.problem.text()
    assert dialog.isVisible() == (ending == "cancel")


@pytest.mark.parametrize("ending", ["cancel", "close"])
def test_a_large_corpus_for_stepping_can_be_stopped_too(page, window, corpus, new_processes, ending):
    corpus.write_bytes(TEXT * 100)
    window.open_paths([corpus])
    assert new_processes()
    page.study.cancel() if ending == "cancel" else window.close()
    assert not new_processes()
    assert page.study.scene.corpus == page.title == "How BPE learns"


def test_one_file_is_a_corpus_and_several_are_for_training_on(page, window, corpus, settle):
    corpus.write_text("été été", "utf-16")
    window.open_paths([corpus])
    settle()
    assert (page.title, page.corpus.view.data) == ("notes.txt", "été été".encode())
    (other := corpus.with_name("more.txt")).touch()
    window.open_paths([corpus, other])
    assert page.train_dialog.form.paths == [corpus, other]
    page.train_dialog.reject()
