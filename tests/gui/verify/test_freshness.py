"""No verdict says more than is known now."""

import shutil
import threading

import pytest

from tally.audit import first_look
from tally_gui.verify import case
from tests.audit.folders import edit
from tests.gui.verify.test_verifying import badges, cells, verdict


@pytest.fixture
def come_back(page, settle):
    def come_back():
        page.hide()
        page.show()
        settle()

    return come_back


@pytest.fixture
def many(folder, tmp_path):
    for name in ("a", "b"):
        shutil.copytree(folder, tmp_path / "many" / name)
    return tmp_path / "many"


def test_a_verdict_is_withdrawn_when_its_files_change(
    page, load, folder, key_file, come_back, trigger, settle
):
    load(folder, key_file)
    come_back()
    assert verdict(page).startswith("Verified")
    edit(folder / "report.txt", "system", "systems")
    come_back()
    assert verdict(page).startswith("Out of date") and not badges(page)
    with pytest.raises(AssertionError, match="is disabled"):
        trigger("Export findings as JSON…")
    trigger("Verify again")
    settle()
    assert verdict(page).startswith("Not verified")


def test_a_key_checks_the_files_as_they_are_now(page, load, folder, key_file):
    load(folder)
    edit(folder / "report.txt", "system", "System")
    load(key_file)
    assert verdict(page).startswith("Not verified: report.txt")


def test_the_table_follows_its_folders(page, load, many, key_file, come_back, trigger, settle):
    load(many, key_file)
    edit(many / "b" / "report.txt", "system", "systems")
    come_back()
    assert page.folders.headline.title.text().startswith("Out of date")
    (many / "c").mkdir()
    (many / "c" / "report.txt").touch()
    trigger("Verify again")
    settle()
    assert page.folders.headline.title.text() == "Not verified: 2 of 3 folders"


def test_a_row_is_read_afresh_and_the_table_only_if_they_disagree(
    page, load, many, key_file, trigger, settle, qtbot
):
    def open_and_go_back():
        page.folders.table.chosen.emit(0)
        settle()
        seen = verdict(page)
        trigger("All folders")
        settle()
        return seen

    load(many, key_file)
    with qtbot.assertNotEmitted(page.case.listed):
        assert open_and_go_back().startswith("Verified")
    shutil.rmtree(many / "a")
    assert open_and_go_back().startswith("Not verified: cannot read")
    assert [row[:2] for row in cells(page.folders.table)] == [["a", "Failed"], ["b", "Verified"]]


@pytest.mark.parametrize("altered", ["report.txt", "inputs.tally.json"])
def test_only_a_failure_is_shown_before_the_plan_is_recomputed(
    page, folder, key_file, altered, qtbot, settle, monkeypatch
):
    offset = edit(folder / altered, "system", "System")
    reached, go_on, verify = threading.Event(), threading.Event(), case.verify_evidence

    def held_up(*given, **named):
        reached.set()
        go_on.wait(30)
        return verify(*given, **named)

    monkeypatch.setattr(first_look, "LARGE_REPORT_BYTES", 0)
    monkeypatch.setattr(case, "verify_evidence", held_up)
    page.open_paths([folder, key_file])
    assert reached.wait(30)
    if altered == "report.txt":
        qtbot.waitUntil(page.view.recomputing.isVisible)
        assert verdict(page).startswith("Not verified")
        assert badges(page)["recompute"] == "Not checked"
    else:
        qtbot.wait(1)
        assert page.case.findings is None
    go_on.set()
    settle()
    assert badges(page)["recompute"] == "Failed"
    assert altered != "report.txt" or page.view.mismatch.offset == offset
