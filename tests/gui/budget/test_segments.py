"""The list of segments, and the text of the selected one."""

from PySide6.QtCore import QMimeData, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import tally
from tally import middle, newest, oldest, pinned
from tally_gui.budget.segment_model import Column
from tests.gui.budget import driving as do
from tests.gui.budget.driving import CTRL, column, texts

ABC = (middle("user", "a"), middle("user", "b"), middle("user", "c"))


def test_the_empty_page_leads_to_a_first_segment(budget):
    assert budget.welcome.isVisible()
    do.press(budget, "Ctrl+Shift+N")
    QTest.keyClicks(QApplication.focusWidget(), "Hello there")
    assert (texts(budget), column(budget, "Tokens")) == (["Hello there"], ["3"])
    assert "3 tokens with separator" in budget.editor.details.text()
    do.press(budget, "Ctrl+Z")
    do.press(budget, "Ctrl+Z")
    do.press(budget, "Ctrl+Z")
    assert budget.welcome.isVisible() and not budget.modified


def test_segments_come_from_the_clipboard_files_and_drops(budget, given, trigger, user, tmp_path):
    given(*ABC)
    (tmp_path / "one.txt").write_bytes(b"one\r\n")
    (tmp_path / "two.txt").write_text("twö", "utf-16")
    QApplication.clipboard().setText("pasted")
    do.click_row(budget, 0)
    do.press(budget, "Ctrl+V")
    do.idle()
    user.chooses(tmp_path / "one.txt")
    trigger("Add files…")
    do.idle()
    do.drop(budget.segments.table.viewport(), do.carrying([tmp_path / "two.txt"]))
    do.drop(budget.segments.table.viewport(), do.carrying("dropped"), y=600)
    assert texts(budget) == ["twö", "a", "pasted", "one\r\n", "b", "c", "dropped"]


def test_a_file_that_is_not_utf8_asks_for_its_encoding(budget, user, tmp_path):
    (tmp_path / "old.txt").write_bytes("café".encode("cp1252"))
    user.answers("windows-1252")
    budget.open_paths([tmp_path / "old.txt"])
    do.a_second_passes(budget)
    assert texts(budget) == ["café"] and budget.watcher.isHidden()


def test_every_change_to_the_list_can_be_undone_and_redone(budget, given, trigger):
    given(middle("user", "left right"), *ABC[1:])
    history = [texts(budget)]

    def expect(*after):
        assert texts(budget) == list(after)
        history.append(list(after))

    budget.editor.view.select(4)
    trigger("Split at the cursor")
    expect("left", " right", "b", "c")
    trigger("Move down")
    expect("left", "b", " right", "c")
    do.click_row(budget, 0, CTRL)
    trigger("Duplicate")
    expect("left", "b", " right", "left", " right", "c")
    rows = QMimeData()
    rows.setData("application/x-tally-rows", b"")
    do.drop(budget.segments.table.viewport(), rows)
    expect("left", " right", "left", "b", " right", "c")
    do.press(budget, "Del")
    expect("left", "b", " right", "c")
    for before in history[-2::-1]:
        do.press(budget, "Ctrl+Z")
        assert texts(budget) == before
    for after in history[1:]:
        do.press(budget, "Ctrl+Shift+Z")
        assert texts(budget) == after


def test_delete_spares_the_segment_while_its_text_has_the_focus(budget, given, trigger):
    given(*ABC)
    trigger("Show ids")
    budget.editor.view.setFocus()
    do.press(budget, "Del")
    assert texts(budget) == ["a", "b", "c"]


def test_fields_are_edited_in_place_for_many_rows(budget, given, trigger, user):
    given(*ABC, pools=(tally.PoolQuota("docs", 50),))
    table = budget.segments.table
    do.click_row(budget, 2, CTRL)
    for field, typed in ((Column.ROLE, "tool"), (Column.SCORE, "0.5")):
        QTest.mouseClick(table.viewport(), do.LEFT, pos=table.field_area(2, field).center())
        do.fill(budget.focusWidget(), typed)
        do.idle()
    do.press(budget, "F2")
    do.fill(budget.focusWidget(), "x y")
    do.idle()
    trigger("Oldest")
    trigger("docs")
    assert column(budget, "Role") == ["tool", "user", "tool"]
    assert column(budget, "Score") == ["0.5", "–", "0.5"]
    assert column(budget, "Priority") == ["oldest", "middle", "oldest"]
    assert column(budget, "Pool") == ["docs", "–", "docs"]
    assert budget.editor.title.text() == "x y"

    for command, typed, why in (("Change role", "a b", "white space"), ("Change score", "nan", "finite")):
        before = budget.document.workspace
        trigger(command)
        do.fill(budget.focusWidget(), typed)
        do.idle()
        assert why in user.errors()[0] and budget.document.workspace is before


def test_a_group_is_dropped_together(budget, given, trigger):
    given(oldest("user", do.words(10)), newest("assistant", do.words(10)), newest("user", "?"), window=15)
    assert column(budget, "Fate") == ["Dropped", "Kept", "Kept"]
    do.click_row(budget, 1, CTRL)
    trigger("Group")
    assert column(budget, "Fate") == ["Dropped", "Dropped", "Kept"]


def test_the_cut_is_drawn_where_it_falls(budget, given):
    given(pinned("system", do.words(2)), newest("log", "猫猫"), window=6, truncate=tally.truncate_tail())
    do.click_row(budget, 1)
    assert budget.editor.view.cut[:2] == (0, len("猫".encode()))
    do.click_row(budget, 0)
    assert budget.editor.view.cut is None


def test_markup_and_escapes_stay_text(budget, window):
    hostile = "<b>x</b><img src=x>\x1b[31m&amp;"
    segment = tally.Segment("<i>", tally.Priority.OLDEST, hostile.encode(), name=hostile)
    budget.open_workspace(tally.Workspace("cl100k_base", 5, (segment,)), hostile)
    assert do.entry(budget, "<b>x</b><img src=x>\\x1b[31m&amp;")
    labels = [label for label in window.findChildren(QLabel) if "<b>" in label.text()]
    assert len(labels) == 2
    assert all(each.textFormat() == Qt.TextFormat.PlainText and "\x1b" not in each.text() for each in labels)


def test_text_with_no_place_to_split_is_counted_and_typed_in(budget, given):
    given(newest("log", "=" * 100_000))
    assert column(budget, "Tokens") == ["1,563"]
    do.type_text(budget, "x ")
    assert column(budget, "Tokens") == [f"{tally.get_vocab('cl100k_base').count('x ' + '=' * 100_000):,}"]


def test_a_sealed_plan_cannot_be_changed_but_its_copy_can(budget):
    budget.open_workspace(tally.Workspace("cl100k_base", segments=ABC), "sealed", read_only=True)
    do.type_text(budget, "x")
    do.click_row(budget, 0)
    do.press(budget, "Del")
    assert texts(budget) == ["a", "b", "c"] and not budget.toolbar.window_box.isEnabled()
    budget.copy_to_edit.click()
    do.type_text(budget, "x")
    assert texts(budget) == ["xa", "b", "c"] and not budget.copy_to_edit.isVisible()


def test_home_and_end_go_to_the_first_and_last_row(budget, given):
    given(*ABC)
    do.click_row(budget, 1)
    do.press(budget, "End")
    assert budget.document.selection == (2,)
    do.press(budget, "Shift+Home")
    assert budget.document.selection == (0, 1, 2)


def test_a_name_that_is_being_typed_goes_to_its_row_before_a_command_runs(budget, given):
    given(*ABC)
    do.click_row(budget, 0)
    do.press(budget, "F2")
    QTest.keyClicks(QApplication.focusWidget(), "first")
    do.press(budget, "Ctrl+D")
    assert [segment.name for segment in budget.document.workspace.segments] == ["first", "first", None, None]


def test_a_click_below_the_last_row_keeps_the_selection(budget, given):
    given(*ABC)
    QTest.mouseClick(budget.segments.table.viewport(), do.LEFT, pos=QPoint(100, 500))
    assert budget.document.selection == (0,)
