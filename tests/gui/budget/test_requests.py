"""Providers' requests, models and money."""

import json

import pytest
import tokenizers
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import tally
from tally.chat.models import table_date
from tally_gui.budget.across_models import AcrossModelsDialog
from tally_gui.budget.request_chooser import RequestChooser
from tally_gui.model_picker import ModelList
from tests.gui.budget import driving as do
from tests.gui.budget.driving import column, texts, words


def chat(model="gpt-4", turns=3):
    messages = [{"role": "system", "content": "Be brief."}]
    for turn in range(turns):
        messages += [{"role": role, "content": f"{turn}{words(50)}"} for role in ("user", "assistant")]
    messages.append({"role": "user", "content": "Why?"})
    return {"model": model, "messages": messages, "max_tokens": 10, "mine": {"a": 1}}


def paste(page, request):
    QApplication.clipboard().setText(request if isinstance(request, str) else json.dumps(request))
    do.press(page, "Ctrl+V")
    do.idle()


def copied(page):
    page.toolbar.copy_button.click()
    do.idle()
    return json.loads(QApplication.clipboard().text())


def choose_model(page, query):
    do.press(page, "Ctrl+M")
    do.fill(do.shown(page, ModelList).query, query)
    do.idle()


def test_a_pasted_request_comes_back_edited_and_fitted(budget):
    request = chat()
    paste(budget, request)
    assert budget.plan.used.text().lstrip("≈") == str(tally.count_request(request).tokens)
    assert "of them overhead" in budget.editor.details.text()
    assert budget.toolbar.copy_button.text() == "Copy request" and copied(budget) == request
    do.type_text(budget, "Please. ")
    do.fill(budget.toolbar.window_box, 200)
    system = {"role": "system", "content": "Please. Be brief."}
    assert copied(budget) == request | {"messages": [system, *request["messages"][-3:]]}


def test_a_dropped_log_offers_its_requests(budget, window, tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_text("\r\n".join(json.dumps(chat(turns=turns)) for turns in range(3)), "utf-16")
    do.drop(window, do.carrying([log]))
    chooser = do.shown(budget, RequestChooser)
    QTest.keyClicks(chooser.query, "no such")
    assert not chooser.accept_button.isEnabled()
    chooser.query.setText("messages")
    QTest.keyClick(chooser.query, Qt.Key.Key_Down)
    QTest.keyClick(chooser.query, Qt.Key.Key_Return)
    do.idle()
    assert (budget.title, budget.document.workspace.request) == ("log-2", chat(turns=1))


def test_what_is_not_a_request_leaves_the_work_as_it_was(budget, given, trigger, user):
    given(tally.newest("user", "mine"))
    for text, place in (
        ('{"messages": [\n{"role": "user",}]}', "line 2"),
        ('{"choices": [{"message": {"role": "assistant", "content": "Hi"}}]}', "response"),
        ('{"name": "other"}', "messages"),
    ):
        QApplication.clipboard().setText(text)
        trigger("Paste a request")
        do.idle()
        assert place in user.errors()[0] and texts(budget) == ["mine"]


def test_other_json_is_refused_when_opened_and_a_segment_when_dropped(
    budget, window, trigger, user, tmp_path
):
    (tmp_path / "schema.json").write_text('{"name": "other"}')
    user.chooses(tmp_path / "schema.json")
    trigger("Open…")
    do.idle()
    assert "messages" in user.errors()[0] and texts(budget) == []
    do.drop(window, do.carrying([tmp_path / "schema.json"]))
    assert texts(budget) == ['{"name": "other"}']


def test_an_estimate_says_so_everywhere_and_keeps_a_margin(budget):
    paste(budget, chat("claude-sonnet-4-5"))
    panel = budget.plan
    figures = [
        *column(budget, "Tokens"),
        panel.used.text(),
        panel.cost.text(),
        budget.segments.offered.text(),
    ]
    assert all(figure.startswith("≈") for figure in figures) and budget.status[0].startswith("Estimate")
    assert do.entry(budget, "Kept").endswith("(Estimated.)")
    assert "not public" in do.entry(budget, "About this count")
    do.click_row(budget, 1)
    assert "≈" in budget.editor.details.text().partition("tokens")[2] and not budget.editor.modes.isEnabled()
    assert panel.margin.isVisible() and panel.margin.box.value() == 15
    do.fill(budget.toolbar.window_box, 1010)
    do.fill(panel.margin.box, 30)
    do.idle()
    assert panel.limit.text() == "of 700 tokens"


def test_a_request_with_no_model_asks_for_one(budget):
    paste(budget, {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]})
    assert budget.plan.verdict.text() == "No window yet" and "spare" not in do.entry(budget, "Kept")
    assert budget.toolbar.model.currentText() == "No model · estimate"
    choose_model(budget, "gemini-2.5-flash")
    assert budget.plan.verdict.text().startswith("Fits")


def test_the_picker_sets_the_vocabulary_the_window_and_the_cost(budget, given):
    given(tally.newest("user", words(2000)))
    do.press(budget, "Ctrl+M")
    picker = do.shown(budget, ModelList)
    picker.query.setText("gpt-4p")
    assert "The nearest are" in picker.nothing.text()
    do.fill(picker.query, "gpt-4o")
    do.idle()
    assert budget.toolbar.model.currentText() == "gpt-4o · o200k_base"
    assert budget.toolbar.window_box.value() == 128_000
    assert budget.plan.cost.text() == "$0.005"
    assert budget.plan.prices.text() == f"$5.00 per 1,000  ·  input prices of {table_date()}"


def test_the_workspace_is_shown_across_models(budget, given, trigger):
    given(tally.newest("user", words(9000)), model="gpt-4")
    trigger("Across models…")
    do.idle()
    dialog = do.shown(budget, AcrossModelsDialog)
    items = [dialog.table.topLevelItem(n) for n in range(dialog.table.topLevelItemCount())]
    rows = {item.text(0): [item.text(1), item.text(2)] for item in items}
    assert rows["gpt-4"] == ["Over by 808", "9,000"] and rows["gpt-5"] == ["Fits", "9,000"]
    assert rows["claude-haiku-4-5"][1].startswith("≈")
    dialog.table.setCurrentItem(items[list(rows).index("gpt-5")])
    dialog.accept_button.click()
    assert column(budget, "Fate") == ["Kept"] and budget.document.workspace.model == "gpt-5"


@pytest.mark.parametrize("name", ["tokenizer.json", ""])
def test_a_tokenizer_on_disk_counts_and_a_broken_one_changes_nothing(budget, given, user, tmp_path, name):
    given(tally.newest("user", "abba"))
    (tmp_path / "tokenizer.json").write_text("{}")
    budget.open_paths([tmp_path / name])
    assert column(budget, "Tokens") == ["2"] and "tokenizer.json" in user.errors()[0]
    tokenizers.Tokenizer(tokenizers.models.BPE({"a": 0, "b": 1}, [])).save(str(tmp_path / "tokenizer.json"))
    budget.open_paths([tmp_path / name])
    assert column(budget, "Tokens") == ["4"]


def test_what_is_not_counted_is_told_before_the_long_lists(budget):
    request = chat(turns=100)
    request["messages"][-1]["content"] = [{"type": "text", "text": "Why?"}, {"type": "hologram"}]
    paste(budget, request)
    assert "not counted: hologram" in do.entries(budget)[0]


def test_a_window_that_the_model_lacks_is_not_called_a_fit(budget, given):
    given(tally.newest("user", words(9000)), tally.pinned("user", "Hi"), model="gpt-4", window=16_384)
    assert budget.plan.verdict.text() == "Too long for the model"
    assert "at most 8,192" in do.entry(budget, "Too long for the model")
    choose_model(budget, "gpt-4")
    assert budget.plan.verdict.text().startswith("Fits")


def test_a_broken_line_of_a_log_is_refused_only_when_chosen(budget, user):
    paste(budget, json.dumps(chat()) + '\n{"messages": [')
    chooser = do.shown(budget, RequestChooser)
    QTest.keyClick(chooser.query, Qt.Key.Key_Down)
    chooser.accept_button.click()
    do.idle()
    assert "line 2" in user.errors()[0] and texts(budget) == []
