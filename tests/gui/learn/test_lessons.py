import pytest
from PySide6.QtTest import QTest

import tally

# What a learner does for each task, having read what it asks.
LESSONS = {
    "1. Text is bytes": [("click", "café"), ("type", "Hi!"), ("button", "Textbook")],
    "2. The first merge": [
        ("keys", "Right"),
        ("keys", *["Right"] * 3),
        ("keys", "2"),
        ("button", "No split"),
    ],
    "3. Ties": [("keys", "R"), ("keys", *["Right"] * 4)],
    "4. Encoding replays the merges": [("keys", *["Right"] * 24), ("type", "a tokenless winter")],
    "5. Why the longest match gives another answer": [("button", "Longest match"), ("keys", "Left", "Left")],
    "6. Why Chinese and emoji take more tokens": [("keys", *["Right"] * 6), ("keys", "End")],
    "7. Special tokens": [("keys", "End"), ("special", "<|end|>"), ("type", "<|End|>")],
    "8. Vocabulary size against compression": [
        ("keys", *["Shift+Right"] * 2),
        ("keys", "End"),
        ("keys", "End"),
    ],
    "9. Dropout": [("button", "Dropout"), ("button", "Draw again"), ("chance", 100)],
}
OWN = """title = "<b>Bananas</b> & co"
[[task]]
set = { corpus = "Fruit", text = "banana bandana" }
say = "Watch."
[[task]]
say = "Now you."
ask = "Merge twice."
until = { step = 2 }
"""


@pytest.mark.parametrize("title", LESSONS)
def test_a_learner_can_finish_each_lesson(page, press, trigger, settle, edit_corpus, click_word, title):
    card, sentence = page.lesson_card, page.detail.sentence
    buttons = [*page.setup_bar.variant.buttons, *sentence.encoders.buttons, sentence.again]
    ways = {
        "keys": press,
        "click": click_word,
        "type": lambda text: QTest.keyClicks(page.focusWidget(), text),
        "button": lambda text: next(one for one in buttons if one.text() == text and one.isVisible()).click(),
        "special": lambda text: edit_corpus(specials=text),
        "chance": sentence.chance.setValue,
    }
    trigger(title)
    for way, *arguments in LESSONS[title]:
        settle()
        assert card.ask.text() and card.forward.text() == "Skip" and not card.then.text()
        ways[way](*arguments)
        settle()
        assert card.then.text() and card.forward.text() != "Skip"
        scene = page.study.scene
        if scene.variant == "bytes":
            size = 256 + scene.merges + len(scene.specials)
            trained = tally.train([scene.text], size, scene.min_frequency, scene.specials, ties=scene.ties)
            assert page.study.moment.history.result == trained
        card.forward.click()
    assert not card.isVisible() and title[3:] in page.banner.label.text()


def test_show_me_does_the_task_and_going_back_sets_it_again(page, press, trigger, settle):
    trigger("2. The first merge")
    settle()
    press("S", "N", "S")
    assert page.study.scene.step == 4 and page.lesson_card.is_done
    press("P")
    assert page.study.scene.step == 0 and not page.lesson_card.is_done


def test_playing_pauses_where_the_task_is_done(page, press, trigger, qtbot):
    trigger("2. The first merge")
    press("N", "X", "X", "Space")
    qtbot.waitUntil(lambda: not page.study.is_playing)
    assert page.study.scene.step == 4


def test_a_teacher_adds_a_lesson(page, press, trigger, settle, user, tmp_path):
    (path := tmp_path / "bananas.toml").write_text(OWN.replace("step", "steps"))
    user.chooses(path)
    trigger("Add a lesson…")
    assert "unknown field `steps`" in user.errors()[0]
    path.write_text(OWN)
    user.chooses(path)
    trigger("Add a lesson…")
    path.unlink()
    trigger("Leave the lesson")
    trigger("10. <b>Bananas</b> & co")
    page.activateWindow()
    settle()
    press("N", "Right", "Right")
    assert (page.title, page.lesson_card.forward.text()) == ("Fruit", "Finish")
