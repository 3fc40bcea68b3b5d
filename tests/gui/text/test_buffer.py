from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from tally_gui.text.buffer import BLOCK_BYTES, Edit, TextBuffer, edit_between
from tally_gui.text.cells import cells_of
from tests.strategies import any_bytes

long_texts = st.lists(
    st.tuples(st.sampled_from([b"a", b"\n", b" ", b"word ", "猫".encode(), b"\x80"]), st.integers(0, 30_000)),
    max_size=5,
).map(lambda runs: b"".join(run * times for run, times in runs))


@given(any_bytes, any_bytes, any_bytes, any_bytes)
def test_the_edit_between_two_texts_leaves_out_what_they_share(head, old, new, tail):
    edit = edit_between(head + old + tail, head + new + tail)
    assert edit.apply(head + old + tail) == head + new + tail
    assert len(edit.removed) <= len(old) and len(edit.inserted) <= len(new)


@given(long_texts, st.randoms(use_true_random=False))
def test_lines_stay_right_through_edits(data, random):
    buffer = TextBuffer(data)
    for inserted in (b"\n\n", b"", b"x"):
        start = random.randint(0, len(buffer.data))
        buffer.apply(Edit(start, buffer.data[start : start + 5], inserted))
        offset = random.randint(0, len(buffer.data))
        assert buffer.line_number(offset) == buffer.data[:offset].count(b"\n") + 1
        assert buffer.line_count == buffer.data.count(b"\n") + 1


@given(long_texts, st.randoms(use_true_random=False))
def test_blocks_are_small_and_the_same_from_every_byte(data, random):
    buffer, offset = TextBuffer(data), random.randint(0, len(data))
    block = buffer.block_at(offset)
    assert block.start <= offset < block.end or offset == block.end == len(data)
    assert block.end - block.start < 2 * BLOCK_BYTES
    assert buffer.block_at(block.start) == buffer.block_at(max(block.start, block.end - 1)) == block
    assert not data[block.start :].startswith(("猫".encode()[1:], "猫".encode()[2:]))


@given(any_bytes)
def test_cells_cover_every_byte(data):
    texts, bounds = cells_of(data)
    assert [data[start:end] for start, end in pairwise(bounds)] == [
        text.encode("utf-8", "surrogateescape") for text in texts
    ]
    assert bounds[-1] == len(data)


def test_emoji_stay_whole_but_nothing_hides_behind_a_letter():
    family, hidden = "👨\u200d👩\u200d👧", "a\u200d\U000e0041"
    assert list(cells_of(f"{family}e\u0301{hidden}".encode()).texts) == [family, "e\u0301", *hidden]


def test_a_run_of_typing_or_deleting_continues():
    assert Edit(1, b"", b"b").continues(Edit(0, b"old", b"a"))
    assert Edit(3, b"d", b"").continues(Edit(4, b"e", b""))
    assert not Edit(1, b"", b"\n").continues(Edit(0, b"", b"a"))
    assert not Edit(5, b"", b"b").continues(Edit(0, b"", b"a"))
    assert not Edit(0, b"a", b"").continues(Edit(0, b"", b"a"))
