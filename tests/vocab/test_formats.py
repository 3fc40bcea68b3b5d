import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally import vocab as errors
from tally.vocab.merge import merge_piece
from tests.reference import rank_file

BYTES = [bytes([byte]) for byte in range(256)]
SMALL = tally.build_vocab([*BYTES, b"ab", b"bc", b"<s>"], {b"ab": 301, b"bc": 300}, [("<s>", 258)]).to_text()


def test_rank_not_id_decides_a_merge():
    vocab = tally.load(SMALL)
    assert tally.encode(vocab, b"abc<s>") == [97, 257, 258]
    assert tally.encode(vocab, b"<s>", specials=False) == list(b"<s>")


@given(ranks=st.lists(st.integers(0, 6), min_size=5, max_size=5), word=st.text("ab", min_size=4))
def test_any_ranks_tied_or_not_merge_the_plain_way(ranks, word):
    merged = [b"ab", b"ba", b"aa", b"aab", b"bab"]
    table = dict(zip(merged, ranks, strict=True))
    vocab = tally.build_vocab(BYTES + merged, table, [])
    assert vocab.encode_string(word) == [vocab.id_of(token) for token in merge_piece(word.encode(), table)]


@pytest.mark.parametrize("name", ["sample-vocab.txt", "bytes-vocab.txt"])
def test_the_originals_files_are_written_back_unchanged(shared, name):
    text = (shared / "conformance/original" / name).read_text("utf-8")
    assert tally.to_text(tally.load(text)) == text


def test_the_name_is_a_hash_that_leaves_out_the_unicode_line():
    expected = hashlib.sha256(SMALL.replace("# unicode 16.0.0\n", "").encode()).hexdigest()[:12]
    assert tally.load(SMALL.replace("16.0.0", "17.0.0")).name == f"vocab@{expected}"


def test_gaps_and_another_pattern_are_written_as_v2():
    bundled = tally.get_vocab("p50k_edit")
    text = bundled.to_text()
    assert text.startswith("# tally-vocab v2\n# unicode 16.0.0\n# tokens 50284\nsplit r50k_base\n")
    sample = "def f():\n        return 12345<|fim_prefix|>"
    assert tally.load(text).encode_string(sample) == bundled.encode_string(sample)


def test_two_literals_may_share_an_id():
    vocab = tally.load(tally.build_vocab([*BYTES, b"<a>"], {}, [("<a>", 256), ("<b>", 256)]).to_text())
    assert vocab.encode_string("<a><b>") == [256, 256]


def test_a_tiktoken_file_may_have_gaps_and_far_specials():
    vocab = tally.load_tiktoken(rank_file("p50k_base.tiktoken").decode(), [("<|far|>", 60_000)])
    assert vocab.encode_string("Hello<|far|>") == [15496, 60_000]
    assert vocab.to_text().startswith("# tally-vocab v2\n")


def test_a_file_as_windows_saves_it():
    assert tally.load("\ufeff" + SMALL.replace("\n", " \r\n\r\n")).to_text() == SMALL


@pytest.mark.parametrize(
    ("old", "new", "error", "place"),
    [
        ("256 301 YWI=", "256 301 YWI", errors.InvalidBase64, "line 263"),
        ("256 301 YWI=", "256 YWI=", errors.MalformedLine, "line 263"),
        ("256 301 YWI=", "256 -1 YWI=", errors.MalformedLine, "line 263"),
        ("256 301 YWI=", "256 301 YmM=", errors.DuplicateToken, "256 and 257"),
        ("256 301 YWI=", "255 301 YWI=", errors.DuplicateToken, "line 263"),
        ("256 301 YWI=", "999 301 YWI=", errors.MalformedLine, "id 256"),
        ("7 7 Bw==", "7 7 Bwc=", errors.MissingByteToken, "byte 7"),
        ("[specials]\n258", "[specials]\n259", errors.SpecialOutOfRange, "259"),
        ("[specials]\n258", "[specials]\n257", errors.DuplicateToken, "257"),
        ("[specials]", "[extras]", errors.UnknownSection, "line 4"),
        ("[specials]", "split r50k_base\n[specials]", errors.MalformedLine, "line 4"),
        ("# tokens 259", "# tokens 260", errors.MalformedLine, "line 3"),
        ("v1", "v9", errors.MalformedLine, "line 1"),
    ],
)
def test_each_fault_has_its_error_and_place(old, new, error, place):
    with pytest.raises(error, match=place):
        tally.load(SMALL.replace(old, new, 1))


def test_an_empty_token_is_refused():
    with pytest.raises(errors.EmptyToken, match="256"):
        tally.build_vocab([*BYTES, b""], {}, [])


@given(position=st.integers(0, len(SMALL)), removed=st.integers(0, 9), inserted=st.text(max_size=3))
def test_a_damaged_file_loads_whole_or_raises_our_error(position, removed, inserted):
    try:
        vocab = tally.load(SMALL[:position] + inserted + SMALL[position + removed :])
    except tally.VocabError:
        return
    assert vocab.decode_ids(vocab.encode_bytes(b"abc<s>\xff")) == b"abc<s>\xff"
