import gc
import json
import shutil
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

import tally
from tally.audit.evidence import Kind
from tally.audit.keys import Key
from tally_gui.settings import data_folder
from tally_gui.verify import case
from tally_gui.verify.match_dialog import MatchDialog
from tests.audit.folders import KEY, WORKSPACE, edit, make_signer, needs_ssh_keygen


def verdict(page):
    assert page.view.isVisible()
    return page.view.headline.title.text()


def badges(page):
    return {name: card.badge.text() for name, card in page.view.checks.cards.items() if card.isVisible()}


def cells(table, role=Qt.ItemDataRole.DisplayRole):
    model = table.model()
    columns = range(model.columnCount())
    return [[model.index(row, column).data(role) for column in columns] for row in range(model.rowCount())]


def marked(view):
    return [text for row in view.visible_rows() for text, is_marked in view.runs(row) if is_marked]


def test_a_folder_is_verified_only_while_its_key_is_loaded(
    page, load, folder, key_file, user, trigger, settle
):
    user.chooses(folder)
    trigger("Open folder…")
    settle()
    assert verdict(page).startswith("Not verified")
    assert badges(page) == {"consistency": "Passed", "seal": "Not checked", "recompute": "Passed"}
    seal = page.view.checks.cards["seal"]
    assert "can also make one" in seal.toolTip()
    assert (page.sidebar.key.name.text(), page.sidebar.claims["Dropped"].text()) == ("ci", "1 segment")

    user.chooses(key_file)
    trigger("Load key…")
    settle()
    assert verdict(page).startswith("Verified")
    assert page.sidebar.key.name.text() == "ci.key" and "ci.key" in page.status[1]
    assert seal.proves.isVisible() and "can also make one" in seal.proves.text()
    trigger("Forget key")
    settle()
    assert verdict(page).startswith("Not verified")
    trigger("Run only the checks that need no seal")
    settle()
    assert verdict(page).startswith("Consistent")


def test_each_mismatch_is_listed_and_shown_as_text_and_hex(page, load, folder, trigger):
    first = edit(folder / "report.txt", "window 12", "window 13") + len("window 1")
    second = edit(folder / "report.txt", "pinned system", "pinned\u00a0system") + len("pinned")
    load(folder)
    rows = cells(page.view.table, Qt.ItemDataRole.AccessibleTextRole)
    assert rows[0][:6] == ["report.txt", "3", "9", str(first), "window 1[2]  32", "window 1[3]  33"]
    assert "no-break space" in rows[1][6]
    expected, found = page.view.compare.expected, page.view.compare.found
    assert (marked(expected.text)[0], marked(found.text)[0], found.hex.current) == ("2", "3", first)

    trigger("Next mismatch")
    assert (found.hex.current, found.hex.marks[1]) == (second, (second, second + 2))
    assert found.hex.row_of(second) in found.hex.visible_rows()
    assert marked(found.text)[-1] == "\\u00a0"
    assert f"byte {second}" in page.status[1]
    trigger("Copy mismatch")
    assert "C2 A0" in QApplication.clipboard().text()
    trigger("Compare as hex")
    assert found.hex.isVisible() and not found.text.isVisible()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_as_text_and_is_placed_as_stored(page, load, folder, encoding):
    text = (folder / "report.txt").read_text("utf-8").replace("window 12", "window 1Z")
    stored = text.replace("\n", "\r\n").encode(encoding)
    (folder / "report.txt").write_bytes(stored)
    load(folder)
    found = page.view.compare.found
    assert (marked(found.text), found.hex.current) == (["Z"], stored.index(b"Z"))


def test_the_byte_search_runs_in_the_background_and_can_be_cancelled(
    page, tmp_path, qtbot, trigger, settle, monkeypatch
):
    bare = tally.seal_folder(WORKSPACE, tmp_path / "bare", KEY, inputs=False).path
    offset = edit(bare / "report.txt", "system", "System")
    go_on, search = threading.Event(), case.search_bytes
    monkeypatch.setattr(case, "search_bytes", lambda *given: go_on.wait(30) and search(*given))
    page.open_paths([bare])
    qtbot.waitUntil(page.view.progress.isVisible)
    assert verdict(page).startswith("Not verified")
    page.view.progress.cancel_button.click()
    go_on.set()
    settle()
    assert page.view.mismatch.offset is None

    trigger("Look for the changed byte")
    settle()
    assert page.view.compare.found.hex.current == offset


def test_loose_files_are_known_in_any_order_under_any_names(page, load, folder, key_file, tmp_path):
    load(key_file)
    for name, alias in (
        ("seal.txt", "a"),
        ("inputs.tally.json", "b"),
        ("report.txt", "c"),
        ("digest.txt", "d"),
    ):
        (tmp_path / alias).mkdir()
        load(shutil.copy(folder / name, tmp_path / alias / alias))
        assert verdict(page).startswith("Verified") == (alias == "d")
    assert page.sidebar.slots[Kind.REPORT].name.text() == "c"


def test_a_file_card_shows_its_file(page, load, folder, qtbot):
    load(folder)
    qtbot.keyClick(page.sidebar.slots[Kind.DIGEST], Qt.Key.Key_Space)
    assert page.view.compare.found.hex.data == (folder / "digest.txt").read_bytes()
    assert not page.view.compare.expected.isVisible()


def test_a_verdict_does_not_outlive_its_files(page, load, folder, key_file, trigger, settle, user):
    load(folder, key_file)
    (folder / "seal.txt").unlink()
    trigger("Verify again")
    settle()
    assert "seal.txt is missing" in verdict(page)
    assert "Missing" in page.sidebar.slots[Kind.SEAL].facts.text()

    load(folder / "digest.txt")
    shutil.rmtree(folder)
    trigger("Verify again")
    settle()
    assert "cannot read" in user.errors()[0]
    assert not page.view.isVisible()


def test_what_is_not_evidence_is_refused_and_changes_nothing(page, load, folder, key_file, tmp_path, user):
    load(folder, key_file)
    (tmp_path / "notes.txt").write_text("one\ntwo\n")
    load(tmp_path / "notes.txt")
    assert "is not a report" in user.errors()[0]
    assert (page.title, verdict(page)[:8]) == ("sealed", "Verified")


@needs_ssh_keygen
def test_a_signature_names_its_signer(page, load, tmp_path, user, trigger, settle):
    (ssh_key, signers), (_, strangers) = make_signer(tmp_path, "build"), make_signer(tmp_path, "other")
    load(tally.seal_folder(WORKSPACE, tmp_path / "signed", sign=ssh_key).path)
    assert badges(page)["signature"] == "Not checked"
    user.chooses(signers)
    trigger("Load allowed signers…")
    settle()
    assert verdict(page).startswith("Verified: signed by build@example.com")
    load(strangers)
    assert badges(page)["signature"] == "Failed"

    user.chooses(tmp_path / "signed" / "report.txt")
    trigger("Load allowed signers…")
    settle()
    assert "signers" in user.errors()[0]
    assert badges(page)["signature"] == "Failed"


def test_many_folders_and_zips_make_a_sortable_table(
    page, load, folder, key_file, tmp_path, qtbot, trigger, settle
):
    many = tmp_path / "many"
    for name in ("a", "c"):
        shutil.copytree(folder, many / name)
    shutil.make_archive(many / "b", "zip", folder)
    offset = edit(many / "c" / "report.txt", "system", "System")
    load(many)
    table = page.folders.table
    assert [row[1] for row in cells(table)] == ["Failed", "Not verified", "Not verified"]
    table.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    table.selectRow(0)
    qtbot.keyClick(table, Qt.Key.Key_Return)
    settle()
    assert (page.title, page.view.mismatch.offset) == ("c", offset)

    load(key_file)
    trigger("All folders")
    settle()
    assert [row[:2] for row in cells(table)] == [["c", "Failed"], ["b.zip", "Verified"], ["a", "Verified"]]
    assert page.folders.headline.title.text() == "Not verified: 1 of 3 folders"


def test_the_table_is_in_natural_order_and_is_exported_whole(
    page, load, folder, key_file, tmp_path, user, trigger, settle
):
    load(*(shutil.copytree(folder, tmp_path / name) for name in ("run-10", "run-9")), key_file)
    assert [row[0] for row in cells(page.folders.table)] == ["run-9", "run-10"]
    user.chooses(tmp_path / "all.json")
    trigger("Export findings as JSON…")
    settle()
    lines = (tmp_path / "all.json").read_bytes().splitlines()
    assert [json.loads(line)["verified"] for line in lines] == [True, True]


def test_stepping_brings_the_bytes_into_a_small_window(window, page, load, folder, trigger):
    window.resize(1100, 600)
    edit(folder / "report.txt", "window 12", "window 13")
    edit(folder / "report.txt", "system", "System")
    load(folder)
    in_hex = page.view.compare.found.hex.viewport()
    assert in_hex.visibleRegion().boundingRect() != in_hex.rect()
    trigger("Next mismatch")
    assert in_hex.visibleRegion().boundingRect() == in_hex.rect()


def test_a_mismatch_without_bytes_has_their_room_for_its_words(page, load, folder):
    edit(folder / "report.txt", "system", "System")
    (folder / "stray").touch()
    load(folder)
    assert [page.view.table.columnSpan(row, 4) for row in (0, 1)] == [1, 3]
    assert cells(page.view.table)[1][4].startswith("stray is not listed")


def test_a_list_that_was_stopped_is_not_called_verified(page, load, folder, key_file, tmp_path):
    page.case.checked.connect(page.folders.progress.cancel_button.click)
    load(folder, shutil.copytree(folder, tmp_path / "copy"), key_file)
    assert page.folders.headline.title.text() == "Stopped after 1 of 2 folders"


def test_findings_are_exported_and_the_key_is_nowhere(
    window, page, load, folder, key_file, tmp_path, user, trigger, settle
):
    offset = edit(folder / "report.txt", "system", "System")
    load(folder, key_file)
    for name, command in (
        ("f.json", "Export findings as JSON…"),
        ("f.html", "Export findings as a web page…"),
    ):
        user.chooses(tmp_path / name)
        trigger(command)
        settle()
    assert json.loads((tmp_path / "f.json").read_bytes())["mismatches"][0]["offset"] == offset
    assert b"Not verified" in (tmp_path / "f.html").read_bytes()

    user.chooses(folder / "report.txt")
    trigger("Export findings as JSON…")
    settle()
    assert "would change the files under audit" in user.errors()[0]

    shown = [label.text() + label.toolTip() for label in page.findChildren(QLabel)]
    window.close()
    written = [*data_folder().rglob("*.*"), tmp_path / "f.json", tmp_path / "f.html"]
    assert data_folder() / "window.ini" in written
    assert KEY not in "".join([*shown, *(path.read_text("utf-8") for path in written)])


@pytest.mark.parametrize("command", ["Forget key", "Close files"])
def test_a_key_that_is_let_go_is_held_by_nothing(load, folder, key_file, trigger, settle, command):
    def held():
        gc.collect()
        return any(type(each) is Key and each.source == command for each in gc.get_objects())

    load(folder, key_file.rename(key_file.with_name(command)))
    assert held()
    trigger(command)
    settle()
    assert not held()


def test_was_this_what_the_model_saw(page, load, folder, tmp_path, user, trigger, settle):
    load(folder)
    trigger("Was this what the model saw?")
    dialog = page.findChild(MatchDialog)
    QApplication.clipboard().setText("Be brief.")
    dialog.paste_button.click()
    settle()
    assert dialog.headline.title.text().startswith("Yes: it is kept segment 0")
    assert dialog.headline.detail.text().startswith("Not verified")

    (tmp_path / "seen.txt").write_bytes(b"How long?\r\n")
    user.chooses(tmp_path / "seen.txt")
    dialog.file_button.click()
    settle()
    assert "first differs at byte 9" in dialog.headline.title.text()
    assert marked(dialog.compare.found.text) == ["\\r\\n"]
    dialog.accept()


def test_a_sealed_plan_opens_read_only_on_the_budget_page(window, load, folder, trigger, settle):
    load(folder)
    trigger("Open the plan on the Budget page")
    settle()
    document = window.page.document
    assert (document.read_only, document.title) == (True, "sealed (not verified)")
    assert document.plan.render() == (folder / "report.txt").read_text("utf-8")
