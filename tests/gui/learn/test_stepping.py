import csv
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

import tally
from tally import limits
from tally_gui.text.chips import token_label
from tally_gui.text.export import svg_of


def ids_in_view(page):
    view = page.corpus.view
    return [token.id for _, token in view.source.tokens(0, len(view.data))]


@pytest.mark.parametrize("corpus", ["Word endings", "Three scripts", "Right to left"])
def test_every_step_agrees_with_training_to_that_size(page, press, trigger, settle, corpus):
    trigger(corpus)
    settle()
    text, sentence = page.corpus.view.data, page.study.scene.sentence
    whole = tally.train([text], 256 + page.study.scene.merges)
    assert page.transport.slider.maximum() == len(whole.merges)
    for step in range(len(whole.merges) + 1):
        vocab = tally.train([text], 256 + step).vocab
        ids = vocab.encode_bytes(text)
        assert ids_in_view(page) == ids
        assert page.corpus.caption.text().startswith(f"{len(ids)} tokens after {step} merge")
        assert page.curve.figure.text() == f"{len(text) / len(ids):.2f}"
        listed = [
            row.split(": ", 1)[1].rsplit(", id")[0].rsplit(", ", 1)[0] for row in page.merges.rows.texts()
        ]
        pairs = [f"{token_label(merge.left)} + {token_label(merge.right)}" for merge in whole.merges]
        assert listed == pairs[: step + 1]
        marked = page.corpus.view.decorations.marks
        assert {text[a:b] for a, b in (marked(0, len(text)) if marked else ())} == {
            merge.merged for merge in whole.merges[step : step + 1]
        }
        word = b"".join(page.detail.tree.leaves)
        assert word and list(map(vocab.id_of, page.detail.tree.tokens())) == vocab.encode_bytes(word)
        press("T")
        assert page.detail.sentence.real.ids == vocab.encode_string(sentence)
        press("T", "Right")


def test_stepping_back_restores_every_pixel(page, press, settle):
    def picture():
        settle()
        return page.grab().toImage()

    pictures = [picture()]
    for key in ("Right", "Shift+Right", "End"):
        press(key)
        pictures.append(picture())
    assert pictures[2] != pictures[1]
    page.transport.slider.setValue(12)
    for key, earlier in zip(("Left", "Shift+Left", "Left"), pictures[2::-1], strict=True):
        press(key)
        assert picture() == earlier


def test_playing_stops_at_the_end_and_scrubbing_goes_anywhere(page, press, qtbot):
    slider = page.transport.slider
    QTest.mouseClick(slider, Qt.MouseButton.LeftButton, pos=QPoint(slider.width() // 2, slider.height() // 2))
    assert page.transport.step.text() == "Step 30"
    press("End", "Left", "Left", "X", "X", "Space")
    assert page.study.is_playing
    qtbot.waitUntil(lambda: not page.study.is_playing)
    assert page.transport.step.text() == "Step 60"
    press("Space", "Space")
    assert (page.transport.step.text(), page.study.is_playing) == ("Step 0", False)


def test_a_button_reached_with_tab_keeps_the_space_bar(page, press):
    page.transport.quiz.setFocus()
    press("Space")
    assert (page.study.scene.quiz, page.study.is_playing) == (True, False)


@pytest.mark.parametrize(("text", "merges"), [("", 0), ("ab", 1)])
def test_training_that_runs_out_says_why(page, press, edit_corpus, text, merges):
    edit_corpus(text, merges=10, min_frequency=1)
    press("End")
    assert len(page.merges.rows.texts()) == merges
    assert "no pair is left" in page.corpus.explanation.text()


@pytest.mark.parametrize(("keys", "winner", "rule"), [((), "a + b", "smallest"), ("R", "c + d", "largest")])
def test_a_tie_is_shown_and_its_rule_named(page, press, edit_corpus, keys, winner, rule):
    edit_corpus("abcdabcd", merges=1)
    press(*keys)
    first, *others = page.pairs.rows.texts()
    assert first == f"{winner}, 2 times, next"
    assert [row.endswith("tied") for row in others] == [True, True, False]
    assert f"the {rule} bytes" in page.corpus.explanation.text()
    assert f"the {rule} bytes" in page.pairs.note.text()


@pytest.mark.parametrize(
    "text",
    ["", "x", "👨‍👩‍👧 👍🏽👍🏽", "שלום עולם שלום", "a" * 100_000],
    ids=["empty", "one", "emoji", "rtl", "word"],
)
def test_odd_corpora_show_in_every_variant(page, press, edit_corpus, text):
    edit_corpus(text)
    for _ in range(3):
        press("End", "W")
        assert not page.grab().isNull()
        assert (0 < len(page.detail.tree.leaves) <= 48) == bool(text)
        assert page.corpus.lead.text() == "Done"
        press("V")


def test_a_refused_corpus_changes_nothing_and_an_edited_one_is_kept(
    page, press, edit_corpus, trigger, settle
):
    assert "Train on files" in edit_corpus("a " * limits.LEARN_CORPUS_BYTES)
    assert "given twice" in edit_corpus(specials="<s> <s>")
    assert page.title == "How BPE learns"
    edit_corpus("mine mine")
    press("C")
    assert page.title == "How BPE learns"
    edit_corpus("another")
    page.setup_bar.corpus.textActivated.emit("Your corpus")
    settle()
    assert page.corpus.view.data == b"mine mine"


def test_closing_asks_about_each_edited_corpus_until_it_is_saved(page, press, edit_corpus, user, tmp_path):
    edit_corpus(merges=5)
    assert page.can_close()
    edit_corpus("mine mine")
    press("C")
    user.answers(None)
    assert not page.window().close()
    user.answers("Save")
    user.chooses(tmp_path / "mine.txt")
    assert page.can_close() and page.can_close()
    assert (tmp_path / "mine.txt").read_bytes() == b"mine mine"


def test_tokens_stand_apart_and_keep_their_places_in_an_svg(page, press, edit_corpus):
    edit_corpus("ab ab ab")
    press("End")
    view = page.corpus.view
    boxes = view.placed()[0].boxes
    assert [right.left - left.right for left, right in pairwise(boxes)] == [2, 2]
    drawn = sorted(
        (float(each.get("x")), each.text)
        for each in ElementTree.fromstring(svg_of(view)).iterfind(".//{*}text")
    )
    assert [text for _, text in drawn] == list("ab·ab·ab")
    assert [x for x, _ in drawn] == pytest.approx(
        [view.rects(at, at + 1)[0].left() for at in range(8)], abs=0.5
    )


def test_the_quiz_gives_nothing_away_until_it_is_answered(page, press):
    press("Q")
    assert page.corpus.view.decorations.marks is None and not page.corpus.formula.isVisible()
    assert (page.merges.rows.texts(), page.detail.tree.joins) == ([], [])
    choices = page.pairs.rows.texts()
    assert len(choices) == 4 and not any("time" in choice for choice in choices)
    right = next(choice[0] for choice in choices if choice.endswith("· + t"))
    page.pairs.rows.pointed.emit(int(right) - 1)
    assert len(page.corpus.view.decorations.matches(0, 2000)) == 57
    press(right)
    assert (page.corpus.lead.text(), page.pairs.caption.text()) == ("Right", "1 of 1 right")
    press("Right")
    press(next(choice[0] for choice in page.pairs.rows.texts() if not choice.endswith("h + e")))
    assert (page.corpus.lead.text(), page.pairs.caption.text()) == ("No", "1 of 2 right")
    press("Right", "Right")
    assert (page.study.scene.step, page.corpus.lead.text()) == (2, "Next")


def test_a_presentation_has_large_type_and_needs_only_keys(page, press, window, settle):
    usual = page.corpus.view.face.size, page.corpus.explanation.font().pixelSize()
    press("F5")
    settle()
    window.resize(1440, 900)  # The screen of the tests is 800 pixels wide, too narrow for large bars.
    settle()
    assert window.windowHandle().windowState() == Qt.WindowState.WindowFullScreen
    assert not window.header.isVisible()
    assert page.corpus.view.face.size > usual[0] and page.corpus.explanation.font().pixelSize() > usual[1]
    variant = page.setup_bar.variant.buttons[0]
    assert variant.isVisible() and variant.font().pixelSize() > 13
    press("]", "]", "[")
    assert (page.study.scene.encoder, page.study.scene.dropout) == ("dropout", 0.4)
    press("L", "Down", "Return")
    assert page.lesson_card.heading.text() == "The first merge"
    press("Right", "N", "I", "Backspace", "Q", "Return", "Right")
    assert (page.lesson_card.index, page.study.scene.sentence, page.study.scene.step) == (1, "q", 2)
    press("Esc")
    settle()
    assert window.header.isVisible() and window.windowHandle().windowState() == Qt.WindowState.WindowNoState
    assert (page.corpus.view.face.size, page.corpus.explanation.font().pixelSize()) == usual


def test_every_pane_exports_and_so_do_the_steps(page, press, trigger, user, tmp_path):
    press("Shift+Right")
    words = {"corpus": "852 tokens", "pairs": "next", "merge tree": "·tok", "test sentence": "Replaying"}
    for name, word in (words | {"curve": "step 10", "merges": "265"}).items():
        user.chooses(tmp_path / "pane.svg")
        trigger(f"Export the {name} as SVG…")
        assert word in "".join(ElementTree.parse(tmp_path / "pane.svg").getroot().itertext())
    user.chooses(tmp_path / "pane.png")
    trigger("Export the curve as PNG…")
    assert QImage(tmp_path / "pane.png").size() == page.curve.size() * 2
    user.chooses(tmp_path / "steps.csv")
    trigger("Export the steps as CSV…")
    rows = csv.DictReader((tmp_path / "steps.csv").read_text("utf-8-sig").splitlines())
    assert [(int(row["id"]), row["left_hex"], row["right_hex"]) for row in rows] == [
        (merge.rank, f"0x{merge.left.hex()}", f"0x{merge.right.hex()}")
        for merge in tally.train([page.corpus.view.data], 256 + 60).merges
    ]
