import csv
import io

import pytest

from tally.errors import TallyError
from tally.learn.lessons import BUNDLED_LESSONS, lesson_files, read_lesson
from tally.learn.moment import Moment
from tally.learn.scene import Scene
from tally.learn.table import steps_csv

LESSON = """title = "Bananas"

[[task]]
set = { corpus = "Fruit", text = \"\"\"
banana
bandana\"\"\", merges = 5 }
say = "Look at “an”."
ask = "Merge it."
until = { step = 1 }
"""


def after(number, task):
    """The moment at which a bundled lesson says its `then`."""
    lesson = read_lesson(lesson_files(BUNDLED_LESSONS)[number - 1])
    scene = lesson.tasks[task - 1].until.applied_to(lesson.scene_of(task - 1))
    return Moment(scene, scene.setup.record())


def at(moment, step):
    return Moment(moment.scene.changed(step=step), moment.history)


def spelt(moment, ids=None):
    return b" ".join(moment.history.names[id_].replace(b" ", b"_") for id_ in ids or moment.sentence_ids())


def made_by(moment, token):
    return moment.history.ids[token.encode()] - 255


def test_what_the_lessons_say_of_bytes_merges_and_ties_is_so():
    assert after(1, 1).tree.end - after(1, 1).tree.start == 6
    assert after(1, 2).sentence_ids() == [72, 105, 33]
    assert b"[UNK] u i c [UNK]" in spelt(after(1, 3))
    first = after(2, 1)
    assert (first.history.steps[0].pair, at(first, 0).tokens - first.tokens) == ((b" ", b"t", 57), 57)
    assert [made_by(first, token) for token in (" t", "he", " the")] == [1, 2, after(2, 2).step]
    assert after(2, 3).next.pair == (b"e", b"n", 21)
    assert {b" token", b" token ", b" the tokenizer "} <= after(2, 4).history.ids.keys()
    assert (after(3, 1).next.pair, len(after(3, 1).next.ties)) == ((b"c", b"d", 2), 2)
    tie = after(3, 2)
    assert next(step for step in tie.history.steps if step.ties) == tie.next
    assert [pair.count for pair in tie.next.ties] == [22]


def test_what_the_lessons_say_of_encoding_is_so():
    assert (spelt(after(4, 1)), made_by(after(4, 1), " tokenizer")) == (b"t he _tokenizer", after(4, 1).step)
    assert spelt(after(4, 2)) == b"a _token l es s _w i n t er"
    longest, agreeing = after(5, 1), after(5, 2)
    assert (spelt(longest), spelt(longest, longest.other_ids())) == (b"a _w i nd o w", b"a _w in d o w")
    assert (made_by(longest, "nd"), made_by(longest, "in"), agreeing.step) == (16, 59, 58)
    assert agreeing.other_ids() == agreeing.sentence_ids()
    assert [made_by(after(6, 1), token) for token in (" cat", "猫")] == [6, after(6, 2).last_step]
    assert spelt(after(6, 2)).endswith("猫 , _ ".encode() + b"\xf0 \x9f \x90 \x88")
    assert spelt(after(7, 1)).endswith(b" ?<| end |>")
    assert spelt(at(after(7, 2), 0)).endswith(b" ? <|end|>")
    assert len(after(7, 3).sentence_ids()) == 7
    draws = [after(9, task).other_ids() for task in (1, 2, 3)]
    assert len(after(9, 1).sentence_ids()) < len(draws[0]) and draws[0] != draws[1]
    assert bytes(draws[2]) == after(9, 3).scene.sentence.encode()


def test_what_the_lessons_say_of_compression_is_so():
    early, late, by_heart = (after(8, task) for task in (1, 2, 3))
    assert [f"{early.history.bytes_per_token(step):.2f}" >= "1.50" for step in (19, 20)] == [False, True]
    assert (at(early, 0).tokens - early.tokens, early.tokens - late.tokens, late.last_step) == (369, 349, 118)
    assert "no pair is left" in by_heart.explanation()
    assert len(by_heart.sentence_ids()) > 0.85 * len(by_heart.scene.sentence)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_lesson_reads_the_same_however_it_is_saved(tmp_path, encoding, line_end):
    (path := tmp_path / "BANANAS.TOML").write_text(LESSON, encoding, newline=line_end)
    assert lesson_files(tmp_path) == [path]
    lesson = read_lesson(path)
    assert (lesson.tasks[0].say, lesson.scene_of(0).text) == ("Look at “an”.", b"banana\nbandana")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("merges = 5", "merge = 5", r"unknown field `merge` - at `\$.task\[0\].set`"),
        ("merges = 5", "merges = 99999", "<= 5000"),
        ("merges = 5", 'specials = ["a"]', "task 1: `a` is an ordinary token"),
        ("until = { step = 1 }", "", "`ask` and `until` go together"),
        ("step = 1", 'corpus = "Nuts"', "no ready corpus is named `Nuts`.*How BPE learns"),
        ('"Merge it."', "Merge it.", "line 8"),
        ('"Merge it."', "[" * 5000, "nest"),
    ],
    ids=range(7),
)
def test_a_fault_in_a_lesson_is_named(tmp_path, old, new, message):
    (path := tmp_path / "bananas.toml").write_text(LESSON.replace(old, new), "utf-8")
    with pytest.raises(TallyError, match=f"bananas.toml.*{message}"):
        read_lesson(path)


def test_the_table_of_steps_holds_no_formula():
    history = Scene(text=b"=@ =@ =@", merges=2).setup.record()
    assert list(csv.reader(io.StringIO(steps_csv(history).decode("utf-8-sig"))))[1:] == [
        ["1", "'=", "'@", "'=@", "256", "3", "no", "5", "1.6000", "0x3d", "0x40"],
        ["2", "·", "'=@", "·=@", "257", "2", "no", "3", "2.6667", "0x20", "0x3d40"],
    ]
