from pathlib import Path

import pytest

import tally
from tally_gui.settings import data_folder, settings
from tally_gui.verify.seal_dialog import SealDialog
from tests.audit.folders import KEY, WORKSPACE, make_signer, needs_ssh_keygen


@pytest.fixture
def dialog(page, tmp_path):
    dialog = SealDialog(page, WORKSPACE, "a/plan")
    dialog.open()
    dialog.folder.setText(str(tmp_path / "out"))
    return dialog


def test_sealing_needs_a_key_and_says_what_the_folder_holds(dialog, page, key_file, tmp_path, user, settle):
    assert not dialog.accept_button.isEnabled()
    assert "holds the prompt's text" in dialog.notice.text()
    dialog.inputs.click()
    user.chooses(key_file)
    dialog.key.choose_button.click()
    dialog.accept_button.click()
    settle()
    assert "none of the prompt's text" in dialog.message.text()
    assert tally.verify_folder(tmp_path / "out", KEY).verified
    assert not (tmp_path / "out" / "inputs.tally.json").exists()
    dialog.reject()

    again = SealDialog(page, WORKSPACE, "a/plan")
    assert (again.key.path, Path(again.folder.text()).parent) == (key_file, tmp_path)
    settings().sync()
    assert KEY not in (data_folder() / "window.ini").read_text("utf-8")


def test_nothing_is_overwritten_and_the_key_is_never_repeated(dialog, key_file, folder, user, settle):
    user.chooses(key_file)
    dialog.new_key_button.click()
    assert "never overwritten" in dialog.problem.text()
    assert key_file.read_text() == f"{KEY}\n"

    key_file.write_text("hunter2\n")
    dialog.key.set_path(key_file)
    dialog.key_id.setText("hunter2")
    dialog.accept_button.click()
    settle()
    assert "the key itself" in dialog.problem.text()
    assert "hunter2" not in dialog.problem.text()
    assert not settings().value("seal/key_id")

    dialog.key_id.clear()
    dialog.folder.setText(str(folder))
    dialog.accept_button.click()
    settle()
    assert "never overwrites" in dialog.problem.text()
    dialog.reject()


def test_a_key_id_does_not_pass_to_another_key(dialog, key_file, tmp_path, user):
    dialog.key.set_path(key_file)
    dialog.key_id.setText("ci")
    user.chooses(tmp_path / "new.key")
    dialog.new_key_button.click()
    assert dialog.key_id.text() == ""
    dialog.reject()


@needs_ssh_keygen
def test_signing_alone(dialog, tmp_path, user, settle):
    ssh_key, signers = make_signer(tmp_path, "build")
    user.chooses(ssh_key)
    dialog.ssh_key.choose_button.click()
    dialog.accept_button.click()
    dialog.reject()  # Hidden while it works, it comes back with the outcome.
    settle()
    assert dialog.isVisible()
    assert tally.verify_folder(tmp_path / "out", signers=signers).signer == "build@example.com"
    dialog.reject()
