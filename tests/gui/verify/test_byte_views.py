import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tally.audit.mismatch import compare_text
from tally.display import printable
from tally_gui.verify.compare import Compare

PARTS = [b"a", b"b", b" ", b"\n", b"\r", b"\xff", b"\xc3", *(c.encode() for c in "éè旧😀א")]
texts = st.lists(st.sampled_from(PARTS), max_size=8).map(b"".join)


@pytest.fixture
def compare(qtbot):
    compare = Compare()
    qtbot.addWidget(compare)
    compare.resize(1400, 700)
    compare.show()
    return compare


@given(expected=texts, found=texts)
@example(expected=b"\xc3\xc3\xa9a", found=b"\xc3\xa9a")
def test_marks_neither_lose_nor_repeat_a_byte(compare, expected, found):
    if mismatches := list(compare_text("text", expected, found, "")):
        compare.show_mismatch(mismatches[-1], mismatches)
        for view in (compare.expected.text, compare.found.text):
            rows = [list(view.runs(row)) for row in view.visible_rows()]
            shown = ["".join(text for text, _ in runs).removesuffix("\\n") for runs in rows]
            assert shown == [printable(line) for line in view.data.split(b"\n")][: len(shown)]
            assert view.row_of(view.current) in view.visible_rows()
            assert any(marked for runs in rows for _, marked in runs)


def test_a_byte_far_along_a_huge_line_is_in_view_and_the_sides_scroll_together(compare):
    half = "旧x".encode() * 250_000
    [mismatch] = compare_text("text", half + b"1" + half, half + b"2" + half, "")
    compare.show_mismatch(mismatch, [mismatch])
    runs = list(compare.found.text.runs(0))
    assert ("2", True) in runs and sum(len(text) for text, _ in runs) < 500

    bar = compare.found.hex.verticalScrollBar()
    before = bar.value()
    bar.triggerAction(bar.SliderAction.SliderPageStepAdd)
    assert compare.expected.hex.verticalScrollBar().value() == bar.value() > before
