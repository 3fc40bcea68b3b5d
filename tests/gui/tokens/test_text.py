"""The text, its figures, and what goes in and out."""

import xml.etree.ElementTree as ET

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

import tally


def figures(page):
    summary = page.side.summary
    return [label.text() for label in (summary.tokens, *summary.figures.values(), summary.cost)]


def test_the_figures_follow_typing_and_undo(page, settle, trigger):
    QTest.keyClicks(page.view, "Hello idempotency")
    settle()
    assert figures(page) == ["5", "2", "17", "17", "3.40", "$0.00015"]
    assert b"".join(page.why.trace.leaves) == b" idempotency"
    trigger("Undo")
    settle()
    assert (page.view.data, figures(page)[:5]) == (b"", ["0", "0", "0", "0", "–"])
    trigger("Redo")
    assert page.view.data == b"Hello idempotency"


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("", 0),
        ("x", 1),
        ("a🦜b", 5),
        ("你是一个诗人，请写一首七言绝句", 17),
        ("שלום עולם", 10),
        ("a <|endoftext|> b", 8),
        ("=" * 100_000, 1563),
        ("a" * 100_000, 12_500),
    ],
    ids=lambda value: str(value)[:8],
)
def test_awkward_texts_are_counted_drawn_and_explained(page, show, cl100k, text, tokens):
    show(text)
    assert figures(page)[0] == f"{tokens:,}"
    for view in page.view, page.ids.view:
        shown = [token.id for token in view.placed()[0].tokens]
        assert shown == cl100k.encode_string(text, specials=False)[: len(shown)]
        assert bool(shown) == bool(text)
    assert [cl100k.id_of(token) for token in page.why.tree.tokens()] == page.why.trace.ids
    assert bool(page.why.trace.ids) == bool(text)


def test_the_switch_reads_special_literals_as_tokens(page, show, settle, click):
    show("a <|endoftext|> b")
    page.commands.specials.click()
    settle()
    assert [box.token.id for box in page.ids.view.placed()[0].boxes] == [64, 220, 100257, 293]
    assert figures(page)[0] == "4"
    click(page.view, 5, 6)
    assert "special token, 100257" in page.why.sentence.text()


def test_hovering_or_selecting_either_the_text_or_the_ids_marks_the_other(page, show):
    show("Hello big world")
    text, ids = page.view, page.ids.view
    for source, target in (text, ids), (ids, text):
        QTest.mouseMove(source.viewport(), source.rects(5, 9)[0].center().toPoint())
        assert target.decorations.echo == (5, 9)
        source.select(9, 15)
        assert target.decorations.echo == (9, 15)


def test_pointing_at_a_character_marks_all_of_its_ids(page, show):
    show("a🦜b")
    QTest.mouseMove(page.view.viewport(), page.view.rects(1, 5)[0].center().toPoint())
    assert page.ids.view.decorations.echo == (1, 5)


def test_ids_are_copied_as_a_list_and_pasted_back(page, show, settle, trigger):
    show("a🦜b")
    trigger("Copy ids as a list")
    settle()
    assert QGuiApplication.clipboard().text() == "[64, 9468, 99, 250, 65]"
    page.view.select(1, 5)
    trigger("Copy ids as a list")
    settle()
    QTest.keyClick(page.ids.view, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    settle()
    assert page.view.data == "🦜".encode()
    trigger("Undo")
    assert page.view.data == "a🦜b".encode()


@pytest.mark.parametrize(("pasted", "problem"), [("1 two", "`two`"), ("999999", "no token"), ("", "no ids")])
def test_bad_ids_leave_the_text_alone(page, show, settle, trigger, user, pasted, problem):
    show("kept")
    QGuiApplication.clipboard().setText(pasted)
    trigger("Paste ids and decode")
    settle()
    assert problem in user.errors()[0]
    assert page.view.data == b"kept"


def test_an_estimate_is_never_shown_as_exact(page, show, pick):
    show("Hello world, twice over")
    pick(page.columns.first, "estimate@4")
    assert figures(page)[:2] == ["≈6", "–"]
    assert page.status[0].startswith("Estimate")
    assert not page.view.placed()[0].boxes and not page.ids.isVisible()


def test_files_count_the_same_however_they_were_saved(page, settle, trigger, user, tmp_path):
    path = tmp_path / "café.txt"
    user.answers("windows-1252")
    for encoding in "utf-8", "utf-8-sig", "utf-16", "windows-1252":
        path.write_bytes("café\r\n".encode(encoding))
        user.chooses(path)
        trigger("Open text…")
        settle()
        assert (page.title, page.view.data, figures(page)[0]) == ("café.txt", "café\r\n".encode(), "3")


def test_typed_text_is_not_lost_without_a_question(page, trigger, user, tmp_path):
    QTest.keyClicks(page.view, "precious")
    user.answers(None, "Save")
    trigger("New text")
    assert page.view.data == b"precious"
    user.chooses(tmp_path / "saved.txt")
    trigger("New text")
    assert (page.view.data, (tmp_path / "saved.txt").read_bytes()) == (b"", b"precious")


def test_the_view_exports_as_png_svg_and_html(page, cl100k, show, settle, trigger, user, tmp_path):
    show("<b>bold</b> \x1b[0m")
    for kind in "png", "svg", "html":
        user.chooses(tmp_path / f"view.{kind}")
        trigger(f"Export view as {kind.upper()}…")
    settle()
    assert QImage(str(tmp_path / "view.png")).size() == page.columns.size() * 2
    assert r"<b>bold</b> \x1b[0m" in "".join(ET.parse(tmp_path / "view.svg").getroot().itertext()).replace(
        "\n", ""
    )
    assert f'<span title="{cl100k.id_of(b"<b")}">&lt;b</span>' in (tmp_path / "view.html").read_text(
        encoding="utf-8"
    )


def test_a_picture_has_no_caret(page, show, trigger, user, tmp_path):
    show("some text")
    for place in 0, 4:
        page.view.select(place, place)
        user.chooses(tmp_path / f"{place}.png")
        trigger("Export view as PNG…")
    assert QImage(tmp_path / "0.png") == QImage(tmp_path / "4.png")
    assert page.view.hasFocus()


def test_the_text_goes_to_the_budget_page_as_a_segment(window, show, trigger):
    show("Be brief.\r\n")
    trigger("Send to Budget")
    segment = window.page.document.workspace.segments[-1]
    assert (window.page.name, segment.name, segment.data) == ("budget", "prompt", b"Be brief.\r\n")


def test_a_dropped_vocabulary_is_counted_with(page, show, settle, tmp_path):
    vocab = tally.train([b"low lower lowest"], 259, workers=1).vocab
    (tmp_path / "mine.vocab").write_text(vocab.to_text(), encoding="utf-8")
    show("slower")
    page.open_paths([tmp_path / "mine.vocab"])
    settle()
    assert page.why.trace.ids == vocab.encode_string("slower")
    assert (page.columns.first.label, page.view.data) == ("mine.vocab", b"slower")
