"""Comparing vocabularies, where the tokens go, merge trees and the browser."""

import pytest
import tokenizers
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import tally
from tally.vocab.inspecting.hidden import KINDS
from tally_gui import theme


def rows(table):
    model = table.model()
    return [
        [model.index(row, at).data() for at in range(model.columnCount())]
        for row in range(min(3, model.rowCount()))
    ]


def click_row(table, row):
    QTest.mouseClick(
        table.viewport(),
        Qt.MouseButton.LeftButton,
        pos=table.visualRect(table.model().index(row, 1)).center(),
    )


def selected(view):
    return view.data[slice(*view.selection)]


def fill(view, offset):
    """The colour of the box behind this byte."""
    rect = view.rects(offset, offset + 1)[0]
    return view.viewport().grab().toImage().pixelColor(round(rect.center().x()), round(rect.top()) + 1)


@pytest.fixture
def second(page, trigger, pick):
    trigger("Compare with another vocabulary")
    pick(page.columns.shown[1], "r50k_base")
    return page.columns.shown[1]


def test_only_what_splits_differently_has_colour(page, show, second, trigger, settle):
    show("A tokenizer reads")
    assert [each.count.text() for each in page.columns.shown] == [
        "3 tokens  ·  $0.00009",
        "4 tokens  ·  +33.3%",
    ]
    for view in page.columns.views:
        assert fill(view, 4) in theme.colours().tokens
        assert fill(view, 14) == theme.colours().well
    trigger("Next difference")
    settle()
    assert selected(page.view) == selected(second.view) == b" tokenizer"


def test_the_pages_shortcuts_come_before_the_editors_spare_keys(page, show, settle):
    show("kept")
    QTest.keyClick(page.window().windowHandle(), Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert (page.view.data, len(page.columns.shown)) == (b"kept", 2)


def test_columns_scroll_together_and_edit_one_text(page, show, second, trigger):
    show("a line\n" * 500)
    second.view.scroll_by(30)
    assert page.view.top == second.view.top == 210
    QTest.keyClicks(second.view, "one ")
    assert page.view.data.startswith(b"one a line")
    trigger("Undo")
    assert second.view.data == b"a line\n" * 500


def test_there_are_at_most_four_columns_and_any_can_be_closed(page, second, trigger, settle):
    for _ in range(2):
        trigger("Compare with another vocabulary")
    settle()
    with pytest.raises(AssertionError, match="disabled"):
        trigger("Compare with another vocabulary")
    page.columns.first.close_button.click()
    assert [each.label for each in page.columns.shown] == ["r50k_base", "o200k_base", "p50k_base"]
    trigger("Stop comparing")
    assert page.ids.isVisible() and not second.isVisible()


def test_heat_rises_with_tokens_per_character(page, show, trigger):
    show("information,🦜\n 12")
    trigger("Show heat")
    assert fill(page.view, 3).lightness() > fill(page.view, 19).lightness() > fill(page.view, 11).lightness()


def test_the_table_of_pieces_sorts_and_jumps_to_each_occurrence(page, show, settle):
    show(" idempotency a a a" + "\n" * 90 + "b idempotency")
    table, starts = page.side.pieces.table, []
    assert rows(table)[0] == ["·idempotency", "2", "4", "8"]
    for _ in range(3):
        click_row(table, 0)
        settle()
        starts.append(page.view.selection[0])
        assert selected(page.view) == b" idempotency" and page.view.rects(*page.view.selection)
    assert starts == [0, 109, 0]
    header = table.horizontalHeader()
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=header.rect().center())
    settle()
    assert rows(table)[0] == ["·a", "3", "1", "3"]
    titles = [table.model().headerData(section, header.orientation()) for section in range(4)]
    assert titles == ["Piece", "Times ↓", "Tokens", "Total"]


def test_a_hidden_cost_is_shown_and_its_fix_saves_what_it_said(page, show, settle, trigger):
    show("the pass\u200bword")
    card = page.side.hidden.cards[KINDS[0]]
    assert (page.side.summary.tokens.text(), card.saving.text()) == ("4", "Saves 2 tokens")
    card.show_button.click()
    assert selected(page.view) == "\u200b".encode()
    card.fix_button.click()
    settle()
    assert (page.view.data, page.side.summary.tokens.text(), card.isHidden()) == (b"the password", "2", True)
    trigger("Undo")
    assert page.view.data == "the pass\u200bword".encode()


def test_figures_of_a_long_text_are_grey_from_an_edit_until_they_are_true_again(page, show, qtbot, trigger):
    show("a line\n" * 10_000 + "pass\u200bword")
    side = page.side
    figures = side.summary.tokens, side.summary.figures["Pieces"], side.hidden.cards[KINDS[0]].show_button
    QTest.keyClicks(page.view, "one ")
    assert not any(each.isEnabled() for each in figures)
    with pytest.raises(AssertionError, match="disabled"):
        trigger("Show: Zero-width characters")
    qtbot.waitUntil(lambda: all(each.isEnabled() for each in figures), timeout=30_000)
    trigger("Show: Zero-width characters")
    assert selected(page.view) == "\u200b".encode()


def test_a_clicked_piece_steps_from_its_bytes_to_its_tokens(page, show, click, trigger, cl100k):
    show("idempotency lowest")
    click(page.view, 13, 14)
    tree = page.why.tree
    trigger("Back to bytes")
    states = [tree.tokens()]
    assert page.why.sentence.text() == "Next, “s” joins “t”: rank 267 is the lowest of any pair here."
    for _ in tree.joins:
        trigger("Next merge")
        states.append(tree.tokens())
    assert list(map(len, states)) == [7, 6, 5, 4, 3, 2, 1]
    assert list(map(cl100k.id_of, states[-1])) == cl100k.encode_string(" lowest")
    trigger("Previous merge")
    assert tree.tokens() == states[-2]


def test_the_browser_searches_as_you_type_and_shows_how_a_token_is_built(page, trigger, settle):
    trigger("Search the vocabulary")
    browser = page.side.browser
    for kind, query in enumerate(["Hello", "9906", "48 65 6c 6c 6f", "^Hel+[op]$"]):
        browser.kinds.set_current(kind)
        browser.query.clear()
        QTest.keyClicks(browser.query, query)
        settle()
        assert rows(browser.table)[0] == ["Hello", "9906", "48 65 6C 6C 6F"]
    click_row(browser.table, 0)
    settle()
    assert (page.why.title.text(), page.why.tree.tokens()) == ("How token 9906 is built", [b"Hello"])
    QTest.keyClick(browser.query, Qt.Key.Key_Down)
    settle()
    assert page.why.title.text() == f"How token {browser.found[1]} is built"
    QTest.keyClicks(browser.query, "(")
    settle()
    assert browser.note.text().startswith("This is not a pattern") and not rows(browser.table)


def test_a_vocabulary_in_memory_is_browsed_and_compared(page, settle):
    vocab = tally.train([b"low lower lowest"], 259, workers=1).vocab
    page.browse(vocab, "mine")
    settle()
    assert page.side.browser.note.text().startswith("259 tokens")
    page.compare(vocab, "mine", "cl100k_base", "the lowest")
    settle()
    assert [each.label for each in page.columns.shown] == ["mine", "cl100k_base"]
    assert page.side.summary.tokens.text() == str(vocab.count("the lowest"))


def test_a_tokenizer_json_has_trees_and_says_what_it_cannot_take(page, show, pick, settle, trigger, tmp_path):
    model = tokenizers.models.BPE({"a": 0, "b": 1, "ab": 2, "abb": 3}, [("a", "b"), ("ab", "b")])
    tokenizers.Tokenizer(model).save(str(tmp_path / "tokenizer.json"))
    show("abba")
    pick(page.columns.first, tmp_path)
    assert (page.why.tree.tokens(), [join.rank for join in page.why.trace.joins]) == ([b"abb", b"a"], [0, 1])

    pick(page.columns.first, "cl100k_base")
    QGuiApplication.clipboard().setText("9468")  # half of an emoji
    trigger("Paste ids and decode")
    settle()
    pick(page.columns.first, tmp_path)
    assert page.banner.isVisible() and "not UTF-8" in page.banner.label.text()
    assert page.side.summary.tokens.text() == "…"
