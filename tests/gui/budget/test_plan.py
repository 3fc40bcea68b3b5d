"""The plan panel, the settings, and what comes out."""

import threading

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import tally
from tally import newest, oldest, pinned
from tally_gui.budget.arrivals import EXAMPLES
from tally_gui.budget.options import OptionsPopup
from tally_gui.budget.output import OutputDialog
from tally_gui.budget.pool_dialog import PoolDialog
from tests.gui.budget import driving as do
from tests.gui.budget.driving import column, entry, words


def test_the_plan_follows_the_typing(budget, given):
    given(oldest("history", words(6)), pinned("question", words(4)), window=12, reserve=2)
    assert (budget.plan.used.text(), budget.plan.limit.text()) == ("10", "of 10 tokens")
    do.click_row(budget, 1)
    do.type_text(budget, " the")
    assert column(budget, "Fate") == ["Dropped", "Kept"]
    assert budget.plan.verdict.text() == "Fits, 5 to spare"
    assert "1 token over the limit of 10" in entry(budget, "history")
    assert budget.status[0].endswith("11 tokens in, 5 sent")


def test_rows_that_are_painted_one_by_one_look_as_if_all_were(budget, given, window):
    given(*(oldest("user", words(10)) for _ in range(8)), window=80, truncate=tally.truncate_tail())

    def on_screen():
        do.idle()
        table = budget.segments.table
        area = QRect(table.mapTo(window, QPoint()), table.size())
        return window.screen().grabWindow(window.winId()).copy(area).toImage()

    before = on_screen()
    for tokens in (55, 54):
        do.fill(budget.toolbar.window_box, tokens)
        shown = on_screen()
        window.update()
        assert before != shown == on_screen()
        before = shown


def test_overflow_names_the_segments_and_says_what_to_do(budget, given, trigger, user):
    given(pinned("rules", words(80)), pinned("question", words(40)), window=100, separator="")
    assert budget.plan.verdict.text() == "Over by 20"
    advice = entry(budget, "Overflow")
    assert "rules (80) and question (40)" in advice and "raise the window to 120" in advice
    trigger("Copy prompt")
    do.idle()
    assert "raise the window to 120" in user.errors()[0]


def test_settings_that_give_no_plan_say_why(budget, given, trigger, user):
    given(newest("user", "one"), window=10, reserve=12)
    assert budget.plan.verdict.text() == "No plan" and column(budget, "Tokens") == ["–"]
    assert "Lower the reserve" in entry(budget, "There is no plan")
    trigger("Pin for comparison")
    do.idle()
    assert "leaves no room for input" in user.errors()[0]


def test_a_slow_fit_is_not_passed_off_as_current(budget, given, monkeypatch, qtbot):
    given(newest("user", "one"))
    go_on, fit = threading.Event(), tally.Workspace.fit
    monkeypatch.setattr(tally.Workspace, "fit", lambda workspace: go_on.wait() and fit(workspace))
    do.type_text(budget, "two ")
    qtbot.waitUntil(lambda: budget.plan.verdict.text() == "Fitting…")
    assert budget.segments.table.model().index(0, 5).data() == "…"
    go_on.set()
    assert column(budget, "Tokens") == ["2"]


def test_a_fault_in_the_fit_is_shown_and_the_page_goes_on(budget, given, monkeypatch, user, caplog):
    given(newest("user", "one"))
    with monkeypatch.context() as patch:
        patch.setattr(tally.Workspace, "fit", lambda _: 1 / 0)
        do.type_text(budget, "x")
        do.idle()
    assert "ZeroDivisionError" in user.errors()[0] and "ZeroDivisionError" in caplog.text
    do.type_text(budget, " ")
    assert column(budget, "Tokens") == ["2"]


def test_pools_are_added_changed_and_removed(budget, given, trigger):
    given(newest("document", words(30)), oldest("user", words(5)), window=100)

    def answer(name, quota):
        dialog = do.shown(budget, PoolDialog)
        dialog.name.setText(name)
        dialog.quota.setValue(quota)
        dialog.accept_button.click()
        return dialog

    trigger("In a new pool…")
    answer("docs", 20)
    assert column(budget, "Fate") == ["Dropped", "Kept"]
    do.click_entry(budget, "Pools")
    assert "already a pool" in answer("docs", 15).problem.text()
    answer("spare", 15)
    assert entry(budget, "docs") == "docs, 30 of 20, borrowed 10"
    assert entry(budget, "spare") == "spare, 0 of 15, lent 10 to docs"
    do.click_entry(budget, "docs")
    answer("papers", 40)
    assert column(budget, "Pool") == ["papers", "–"] and entry(budget, "papers").endswith("10 unused")
    do.click_entry(budget, "papers")
    do.shown(budget, PoolDialog).remove_button.click()
    assert column(budget, "Pool") == ["–", "–"]


def test_an_entry_or_the_bar_selects_its_segment(budget, given):
    given(pinned("system", words(20)), oldest("old", words(90)), newest("new", words(60)), window=100)
    do.click_entry(budget, "old")
    assert budget.editor.title.text() == "old"
    QTest.mouseClick(budget.plan.bar, do.LEFT, pos=QPoint(budget.plan.bar.width() // 2, 10))
    assert budget.editor.title.text() == "new"


def test_a_drag_of_the_slider_is_one_step_to_undo(budget, given, trigger):
    given(oldest("document", words(9000)), window=8192)
    slider = budget.plan.slider.slider
    QTest.mousePress(slider, do.LEFT, pos=QPoint(slider.width() // 3, slider.height() // 2))
    for x in range(slider.width() // 2, slider.width() + 20, 20):
        QTest.mouseMove(slider, QPoint(x, 5))
    QTest.mouseRelease(slider, do.LEFT)
    assert column(budget, "Fate") == ["Kept"] and budget.toolbar.window_box.text() == "131,072"
    trigger("Undo change window")
    assert column(budget, "Fate") == ["Dropped"] and not budget.modified


def test_the_settings_reach_the_plan(budget, given, trigger):
    given(*(oldest("user", words(10)) for _ in range(6)))
    do.fill(budget.toolbar.window_box, 60)
    do.fill(budget.toolbar.reserve, 5)
    assert column(budget, "Fate").count("Dropped") == 1
    trigger("More settings…")
    options = do.shown(budget, OptionsPopup)
    do.fill(options.cache_step, 30)
    assert column(budget, "Fate").count("Dropped") == 3
    options.close()
    trigger("Undo change cache step")
    QTest.keyClick(budget.toolbar.strategy, Qt.Key.Key_Down)
    assert column(budget, "Fate")[0] == "Truncated"


def test_the_report_and_the_prompt_are_viewed_copied_and_saved(budget, given, trigger, user, tmp_path):
    given(
        pinned("system", "Be brief."),
        oldest("old", words(50)),
        newest("user", "Hi"),
        window=20,
        separator="\n",
    )
    report = budget.document.workspace.fit().render()
    budget.toolbar.copy_button.click()
    do.idle()
    assert QApplication.clipboard().text() == "Be brief.\nHi"
    trigger("View report…")
    do.idle()
    dialog = do.shown(budget, OutputDialog)
    user.chooses(tmp_path / "report.txt")
    dialog.save_button.click()
    dialog.accept_button.click()
    assert (tmp_path / "report.txt").read_bytes().decode() == QApplication.clipboard().text() == report


def test_a_plan_is_compared_with_its_past_and_with_a_file(budget, given, trigger, user, tmp_path):
    given(pinned("system", words(5)), oldest("old", words(20)), newest("user", words(5)), window=30)
    tally.save_workspace(budget.document.workspace, tmp_path / "before.tally.json")
    trigger("Pin for comparison")
    assert entry(budget, "Comparison").startswith("Comparison, 0 changes")
    do.fill(budget.toolbar.window_box, 20)
    told = entry(budget, "Comparison")
    assert "30 → 10 (-20)" in told and "Shared prefix" in told
    do.click_entry(budget, "old, segment 1, kept, 20 → dropped")
    assert budget.editor.title.text() == "old"
    trigger("Stop comparing")
    assert told not in do.entries(budget)
    user.chooses(tmp_path / "before.tally.json")
    trigger("Compare with a file…")
    assert entry(budget, "Comparison") == told.replace("the pinned plan", "before.tally.json") != told


@pytest.mark.parametrize("title", EXAMPLES.values())
def test_each_example_fits_by_giving_something_up(budget, trigger, title):
    trigger(title)
    assert {"Kept", "Dropped"} <= set(column(budget, "Fate"))
    assert budget.plan.verdict.text().startswith("Fits") and not budget.modified


def test_a_plan_that_sends_nothing_is_not_called_a_fit(budget, given):
    given(newest("document", words(50)), window=20)
    assert budget.plan.verdict.text() == "Nothing is sent" and "truncation" in entry(
        budget, "Nothing is sent"
    )


def test_a_comparison_of_estimates_says_so_for_each_change(budget, given, trigger):
    given(oldest("old", words(20)), newest("user", "Hi"), vocab="estimate@4")
    trigger("Pin for comparison")
    do.fill(budget.toolbar.window_box, 10)
    assert entry(budget, "old, segment 0, kept").endswith("(Estimated.)")


def test_a_figure_counts_for_a_button_though_enter_was_not_pressed(budget, given):
    given(oldest("old", words(50)), newest("user", "Hi"), separator="")
    budget.toolbar.window_box.setFocus()
    budget.toolbar.window_box.selectAll()
    QTest.keyClicks(budget.toolbar.window_box, "20")
    QTest.mouseClick(budget.toolbar.copy_button, do.LEFT)
    do.idle()
    assert QApplication.clipboard().text() == "Hi"
