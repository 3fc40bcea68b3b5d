from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest

import tally
from tally.vocab.tokenizer import Piece, Token
from tally_gui import theme
from tally_gui.text.boxes import Look
from tally_gui.text.cut import Cut
from tally_gui.text.rows import Mode
from tests.strategies import any_bytes, noise

LINES = "".join(f"line {number:03}\n" for number in range(300))


def boxes(view):
    return [box for placed in view.placed() for box in placed.boxes]


def shown_ids(view):
    return [int(cell) for placed in view.placed() for cell in placed.row.cells.texts]


def hover(view, offset):
    QTest.mouseMove(view.viewport(), QPoint(1, 1))
    QTest.mouseMove(view.viewport(), view.rects(offset, offset + 1)[0].center().toPoint())
    return view.card


def fill_at(view, offset):
    rect = view.rects(offset, offset + 1)[0]
    return view.viewport().grab().toImage().pixelColor(round(rect.center().x()), round(rect.top()) + 1)


@settings(max_examples=50)
@given(any_bytes)
def test_the_ids_shown_are_the_encoders(panel, view, data):
    panel.resize(590, 2000)
    panel.modes.set_current(Mode.IDS)
    view.set_data(data)
    assert shown_ids(view) == tally.encode(view.source.tokenizer, data, specials=False)


@settings(max_examples=10)
@given(st.randoms(use_true_random=True), st.integers(200, 900))
def test_rows_are_the_same_upwards_and_downwards(panel, view, random, width):
    panel.resize(width, 500)
    view.set_data(noise(random, 3000).replace("\n", "").encode() + b"\n\nend\n")
    rows = list(view.rows.downwards(0))
    assert rows == list(view.rows.upwards(len(view.data)))[::-1]
    assert all(above.end == below.start for above, below in pairwise(rows))


def test_the_parrots_tokens_lie_on_the_parrot(view, show):
    show("a🦜b")
    placed = view.placed()[0]
    assert [box.token.id for box in placed.boxes] == [64, 9468, 65]
    assert placed.crowded == {1: 3}
    assert placed.boxes[2].left + view.text_left == view.rects(5, 6)[0].left()
    assert [(line.label, line.id) for line in hover(view, 1).lines] == [
        ("‹F0 9F›", 9468),
        ("‹A6›", 99),
        ("‹9C›", 250),
        ("b", 65),
    ]


def test_the_card_tells_of_the_piece(view, show):
    show("without an idempotency <b>key")
    card = hover(view, 12)
    assert card.isVisible()
    assert (card.title, card.count) == ("·idempotency", "4 tokens")
    assert card.place == "One piece  ·  12 bytes at offset 10"
    assert card.lines[0][:3] == ("·id", 887, "20 69 64")
    QTest.keyClicks(view, "x")
    assert not card.isVisible()


def test_right_to_left_words_are_boxed_where_they_are_drawn(view, show):
    text = "one שלום עולם two"
    show(text)
    lefts = [
        view.rects(at := len(text[: text.index(word)].encode()), at + 1)[0].left() for word in text.split()
    ]
    assert lefts[0] < lefts[2] < lefts[1] < lefts[3]
    assert hover(view, len("one שלום ע".encode())).title == "·עולם"
    spans = sorted((box.left, box.right) for box in boxes(view))
    assert all(abs(following[0] - span[1]) <= 2 for span, following in pairwise(spans))


def test_a_literal_is_text_unless_asked(panel, view, show, settle):
    panel.modes.set_current(Mode.IDS)
    show("a <|endoftext|> b")
    assert len(shown_ids(view)) == 8
    view.set_tokenizer(view.source.tokenizer, specials=True)
    assert 100257 in shown_ids(view)


@pytest.mark.parametrize(("text", "tokens"), [("=" * 100_000, 1563), (" " * 1_000_000 + "x", 7813)], ids="=s")
def test_a_huge_piece_is_tokenized_off_the_painting_thread(view, settle, text, tokens):
    view.set_data(text.encode())
    view.select(50_000)
    assert not boxes(view)
    settle()
    assert hover(view, 50_000).count == f"{tokens:,} tokens"
    assert len(view.card.lines) == 8


def test_a_cut_breaks_its_row_and_greys_what_is_not_sent(panel, view, show, settle):
    show(LINES)
    panel.show_cut(Cut(904, len(LINES), 401, 799))
    view.reveal_cut()
    settle()
    assert [(one.row.start, one.band) for one in view.placed() if one.band] == [
        (904, "Cut here: the 401 tokens above are not sent")
    ]
    assert fill_at(view, 901) == theme.colours().well
    assert fill_at(view, 910) in theme.colours().tokens
    assert panel.strip.captions() == ("401 omitted", "799 kept")

    view.select(890)
    QTest.keyClicks(view, "abc")
    assert view.cut[:2] == (907, len(LINES) + 3)
    QTest.mouseClick(panel.strip, Qt.MouseButton.LeftButton, pos=QPoint(panel.strip.width() - 1, 8))
    assert view.bottom == len(view.data)


def test_a_dropped_estimate_says_so(panel, view, show, settle):
    view.set_tokenizer(None, estimate=tally.estimate(4).count_bytes)
    show("twelve bytes")
    panel.show_cut(Cut(0, 0, 3, 0, exact=False))
    view.select_all()
    settle()
    assert view.placed()[0].band == "Dropped: the ~3 tokens below are not sent"
    assert not boxes(view)
    assert "about 3 tokens, 12 bytes selected" in view.status


def test_a_selection_shows_its_count(view, show, settle):
    show("你是一个诗人，请写一首七言绝句")
    view.select_all()
    settle()
    assert view.status == "Line 1, column 16  ·  17 tokens, 45 bytes selected  ·  UTF-8  ·  LF"


def test_white_space_shows_without_moving_anything(view, show):
    show("a b\tc")
    plain, places = view.viewport().grab().toImage(), boxes(view)
    view.set_white_space(True)
    assert view.viewport().grab().toImage() != plain
    assert boxes(view) == places


def test_wheel_bar_and_keys_scroll_by_rows(view, show):
    show(LINES)
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    QGuiApplication.sendEvent(
        view.viewport(), QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *none, False)
    )
    assert view.placed()[0].line == 4
    bar = view.verticalScrollBar()
    bar.triggerAction(bar.SliderAction.SliderSingleStepSub)
    assert view.placed()[0].line == 3
    bar.setValue(bar.maximum())
    last = view.placed()[-1]
    assert last.line == 301 and last.top + view.face.row_height <= view.viewport().height()
    QTest.keyClick(view, Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    assert view.top == 0


def test_find_steps_through_matches_and_follows_edits(panel, view, show, settle):
    show("Été " + "x" * 65_528 + "été ÉTÉ")
    bar = panel.find_bar
    bar.open_bar()
    bar.query.setText("été")
    settle()
    assert (bar.tally.text(), view.selection) == ("1 of 3", (0, 5))
    QTest.keyClick(bar.query, Qt.Key.Key_Return)
    assert (bar.tally.text(), view.selection) == ("2 of 3", (65_534, 65_539))
    assert view.rects(*view.selection)
    view.insert(b"gone")
    settle()
    assert bar.tally.text() == "2 found"
    bar.query.setText("ÉTÉ")
    settle()
    assert bar.tally.text() == "1 of 1"
    QTest.keyClick(bar.query, Qt.Key.Key_Escape)
    assert bar.isHidden() and view.hasFocus()


def test_an_owner_can_bring_its_own_tokens_and_colours(view, show):
    show("abcd")
    view.set_pieces(lambda start, stop: [Piece(0, 4, (Token(7, 0, 3), Token(8, 3, 4)))])
    view.set_colouring(lambda piece, token: Look(QColor("red" if token.id == 7 else "blue"), QColor("white")))
    assert (fill_at(view, 1), fill_at(view, 3)) == (QColor("red"), QColor("blue"))
    view.set_marks(lambda start, stop: [(0, 3)])
    assert fill_at(view, 1) != QColor("red")
