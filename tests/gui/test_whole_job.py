"""From a prompt to the byte that changed, through the window alone."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import tally
from tally.workspace.file import load_workspace, save_workspace
from tally.workspace.model import Workspace
from tally_gui.budget.pool_dialog import PoolDialog
from tally_gui.verify.seal_dialog import SealDialog

WORKSPACE = Workspace(
    window=50,
    refill=False,
    pools=(tally.PoolQuota("docs", 5), tally.PoolQuota("chat", 30)),
    segments=(
        tally.pinned("system", "Be brief."),
        tally.middle("doc", "Refunds take five days. " * 3).with_pool("docs"),
        tally.oldest("user", "Where is my parcel? " * 4).with_pool("chat"),
        tally.newest("user", "And how long does a refund take? " * 2).with_pool("chat"),
    ),
)


def test_the_whole_job(window, user, trigger, settle, qtbot, tmp_path):
    path, sealed = tmp_path / "prompt.tally.json", tmp_path / "sealed"
    save_workspace(WORKSPACE, path)
    budget = window.show_page("budget")

    def fates():
        settle()
        model = budget.segments.table.model()
        return [model.index(row, model.columnCount() - 1).data() for row in range(model.rowCount())]

    user.chooses(path)
    trigger("Open…")
    assert fates() == ["Kept", "Dropped", "Dropped", "Kept"]

    budget.segments.table.selectRow(0)
    trigger("Go to the text")
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_End)
    qtbot.keyClicks(QApplication.focusWidget(), " Be kind.")
    settle()
    assert budget.plan.used.text() == "23"

    budget.segments.table.selectRow(3)
    trigger("Oldest")
    budget.segments.table.selectRow(2)
    trigger("Newest")
    assert fates() == ["Kept", "Dropped", "Kept", "Dropped"]

    entries = budget.plan.list
    [docs] = entries.model().match(entries.model().index(0, 0), Qt.ItemDataRole.DisplayRole, "docs")
    qtbot.mouseClick(entries.viewport(), Qt.MouseButton.LeftButton, pos=entries.visualRect(docs).center())
    pool = budget.findChild(PoolDialog)
    pool.quota.setValue(19)
    pool.accept_button.click()
    assert fates() == ["Kept", "Kept", "Kept", "Dropped"]

    trigger("Save")
    trigger("New")
    user.chooses(path)
    trigger("Open…")
    assert fates() == ["Kept", "Kept", "Kept", "Dropped"]
    assert budget.document.workspace.segments[0].text == "Be brief. Be kind."

    trigger("Seal…")
    seal = budget.findChild(SealDialog)
    seal.folder.setText(str(sealed))
    user.chooses(tmp_path / "new.key")
    seal.new_key_button.click()
    seal.accept_button.click()
    settle()
    seal.accept_button.click()
    settle()
    verify = window.pages["verify"]
    assert verify.isVisible() and verify.view.headline.title.text().startswith("Verified")

    report = (sealed / "report.txt").read_bytes()
    assert report.decode() == load_workspace(path).fit().render()
    offset = report.index(b"middle doc 19") + len(b"middle doc 1")
    (sealed / "report.txt").write_bytes(report[:offset] + b"8" + report[offset + 1 :])
    trigger("Verify again")
    settle()
    assert verify.view.headline.title.text().startswith("Not verified")
    [selected] = verify.view.table.selectionModel().selectedRows(3)
    assert selected.data() == str(offset)
    assert verify.view.compare.found.hex.current == offset
