import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import (
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QInputMethodEvent,
    QKeyEvent,
    QShortcut,
)
from PySide6.QtTest import QTest

from tally_gui.text.rows import Mode
from tests.strategies import any_bytes, texts

Key, CTRL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
NONE, LEFT = Qt.KeyboardModifier.NoModifier, Qt.MouseButton.LeftButton
MOVES = [Key.Key_Left, Key.Key_Right, Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End, Key.Key_PageDown]

actions = st.one_of(
    st.tuples(
        st.just("move"), st.tuples(st.sampled_from(MOVES), st.sampled_from([NONE, SHIFT, CTRL | SHIFT]))
    ),
    st.tuples(st.just("click"), st.tuples(st.integers(0, 300), st.integers(0, 100))),
    st.tuples(st.sampled_from(["paste", "commit"]), texts.filter(bool)),
    st.tuples(st.just("type"), st.sampled_from("a <é猫")),
    st.tuples(st.just("delete"), st.sampled_from([Key.Key_Backspace, Key.Key_Delete])),
    st.tuples(st.sampled_from(["cut and paste", "undo"]), st.none()),
)


def send(view, event):
    QGuiApplication.sendEvent(view, event)
    return event


def compose(view, composed="", committed="", *replacing):
    event = QInputMethodEvent(composed, [])
    event.setCommitString(committed, *replacing)
    send(view, event)


def point_at(view, offset):
    return view.rects(offset, offset + 1)[0].adjusted(1, 5, 0, 0).topLeft().toPoint()


@settings(max_examples=120)
@given(any_bytes, st.lists(actions, max_size=12))
def test_random_editing_keeps_every_byte(view, data, script):
    view.set_data(data)
    edits, history = [], [data]
    connection = view.edited.connect(edits.append)
    for action, argument in script:
        (start, end), before, caret = view.selection, view.data, view.caret
        edits.clear()
        expected = before
        if action in ("paste", "commit", "type"):
            expected = before[:start] + argument.encode() + before[end:]
        if action == "move":
            QTest.keyClick(view, *argument)
        elif action == "click":
            QTest.mouseClick(view.viewport(), LEFT, SHIFT, QPoint(*argument))
        elif action == "paste":
            QGuiApplication.clipboard().setText(argument)
            QTest.keyClick(view, Key.Key_V, CTRL)
        elif action == "commit":
            compose(view, "ねこ")
            compose(view, "", argument)
        elif action == "type":
            send(view, QKeyEvent(QKeyEvent.Type.KeyPress, 0, NONE, argument))
        elif action == "cut and paste" and start < end:
            QTest.keyClick(view, Key.Key_X, CTRL)
            assert view.data == before[:start] + before[end:]
            QTest.keyClick(view, Key.Key_V, CTRL)
        elif action == "delete":
            QTest.keyClick(view, argument)
            lost = end - start or len(before) - len(view.data)
            first = caret - lost if start == end and argument == Key.Key_Backspace else start
            expected = before[:first] + before[first + lost :]
            assert lost or caret in (0, len(before))
        elif action == "undo":
            before = expected = history[len(history) // 2]
            view.update_data(expected)
        for edit in edits:
            before = edit.apply(before)
        assert view.data == before == expected
        history.append(expected)
        view.viewport().repaint()
    view.disconnect(connection)


def test_what_other_editors_change_survives_typing(view, show):
    text = "\ufeffa\r\nb\rc\xa0d\u2028e\u2029f\0".encode() + b"\xff"
    show(text)
    QTest.keyClicks(view, "Hi")
    QTest.keyClick(view, Key.Key_Return)
    assert view.data == b"Hi\r\n" + text
    assert view.status == "Line 2, column 1  ·  UTF-8  ·  CRLF"


def test_the_caret_crosses_whole_characters_and_words(view, show):
    show("👍🏽e\u0301 two_words, x\r\n")
    stops = []
    for modifier in (NONE, NONE, CTRL, CTRL, CTRL, NONE, NONE):
        QTest.keyClick(view, Key.Key_Right, modifier)
        stops.append(view.caret)
    assert stops == [8, 11, 21, 22, 24, 26, 26]


def test_up_and_down_keep_their_column_and_end_stays_on_a_wrapped_row(view, show):
    show("0123456789\nab\n0123456789\n" + "word " * 40)
    view.select(7)
    QTest.keyClick(view, Key.Key_Down)
    assert view.caret == 13
    QTest.keyClick(view, Key.Key_Down)
    assert view.caret == 21
    QTest.keyClick(view, Key.Key_Down)
    top = view.caret_rect().top()
    QTest.keyClick(view, Key.Key_End)
    assert (view.caret, view.caret_rect().top()) == (view.placed()[3].row.end, top)


def test_the_mouse_selects_a_range_a_word_and_a_line(view, show):
    show("one two three\nfour")
    QTest.mousePress(view.viewport(), LEFT, NONE, point_at(view, 2))
    QTest.mouseMove(view.viewport(), point_at(view, 16))
    QTest.mouseRelease(view.viewport(), LEFT, NONE, point_at(view, 16))
    assert view.selection == (2, 16)
    QTest.mouseDClick(view.viewport(), LEFT, NONE, point_at(view, 5))
    assert view.selection == (4, 7)
    QTest.mouseClick(view.viewport(), LEFT, NONE, point_at(view, 5))
    assert view.selection == (0, 14)


def test_composing_is_seen_but_is_no_edit_until_committed(view, show):
    show("ab")
    view.select(1)
    edits = []
    view.edited.connect(edits.append)
    compose(view, "ねこ")
    assert "".join(view.placed()[0].row.cells.texts) == "aねこb"
    assert (view.data, edits) == (b"ab", [])
    assert view.inputMethodQuery(Qt.InputMethodQuery.ImSurroundingText) == "ab"
    assert view.inputMethodQuery(Qt.InputMethodQuery.ImCursorRectangle) == view.caret_rect()
    compose(view, "", "🦜")
    compose(view, "", "猫", -2, 2)
    compose(view, "unfinished")
    view.clearFocus()
    assert view.buffer.data == "a猫b".encode()


@pytest.mark.parametrize(
    "lock", [lambda view: view.set_read_only(True), lambda view: view.set_mode(Mode.IDS)]
)
def test_nothing_edits_a_locked_view(view, show, settle, lock):
    show("Hello world")
    lock(view)
    QTest.keyClick(view, Key.Key_A, CTRL)
    for key, modifier in [(Key.Key_C, CTRL), (Key.Key_X, NONE), (Key.Key_X, CTRL), (Key.Key_Delete, NONE)]:
        QTest.keyClick(view, key, modifier)
    compose(view, "ね", "猫")
    settle()
    assert view.buffer.data == b"Hello world"
    assert QGuiApplication.clipboard().text() == ("[9906, 1917]" if view.shows_ids else "Hello world")


def test_editing_keys_beat_the_pages_shortcuts_and_undo_does_not(panel, view, show):
    fired = []
    for keys in ("Del", "Ctrl+Z", "Space"):
        QShortcut(keys, panel, lambda keys=keys: fired.append(keys))
    show("ab")
    for key, modifier in [(Key.Key_Delete, NONE), (Key.Key_Z, CTRL), (Key.Key_Space, NONE)]:
        QTest.keyClick(view, key, modifier)
    assert (view.data, fired) == (b" b", ["Ctrl+Z"])


@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent")  # Older PySide6 has no other constructor.
def test_text_can_be_dropped_and_files_are_left_to_the_window(view, show):
    show("ab")
    text, files, copy = QMimeData(), QMimeData(), Qt.DropAction.CopyAction
    text.setText("-")
    files.setUrls([QUrl.fromLocalFile("/notes.txt")])
    assert not send(view.viewport(), QDragEnterEvent(QPoint(), copy, files, LEFT, NONE)).isAccepted()
    assert send(view.viewport(), QDragEnterEvent(QPoint(), copy, text, LEFT, NONE)).isAccepted()
    send(view.viewport(), QDropEvent(point_at(view, 1), copy, text, LEFT, NONE))
    assert view.data == b"a-b"
