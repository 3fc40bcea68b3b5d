import io
import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally.display import to_bytes, to_text
from tally.vocab.splits import SPLITS
from tally.vocab.training.counting import count_corpus, splitter_for
from tally.vocab.training.runs import count_by_runs
from tally.vocab.training.settings import Settings
from tests.strategies import any_bytes, noise, texts

LITERALS = ["<|endoftext|>", "<|", " the "]
variants = st.sampled_from(
    [
        *({"split": name} for name in SPLITS),
        {"specials": LITERALS[:2], "symbols": LITERALS[2:]},
        {"normalise": ["nfkc", "lower", "digits"]},
        {"textbook": True},
    ]
)


def counts(corpus, share_bytes=None, encoding="utf-8", **settings):
    return count_corpus(
        corpus, Settings(999, **settings), workers=1, share_bytes=share_bytes, encoding=encoding
    )


def plain_pieces(document, variant):
    splitter = splitter_for(Settings(999, **variant))
    parts = re.split(rb"<\|endoftext\|>|<\|| the ", document) if "specials" in variant else [document]
    return [piece for part in parts for piece in splitter.pieces(part)]


@given(
    documents=st.lists(any_bytes, max_size=4), size=st.integers(1, 40), variant=variants, once=st.booleans()
)
def test_counts_are_the_same_for_shares_of_any_size(tmp_path, documents, size, variant, once):
    expected = Counter()
    for document in documents:
        pieces = plain_pieces(document, variant)
        expected.update(set(pieces) if once else pieces)
    files = [tmp_path / str(number) for number in range(len(documents))]
    for file, document in zip(files, documents, strict=True):
        file.write_bytes(document)
    for corpus in (documents, files, map(io.BytesIO, documents)):
        found = counts(corpus, size, None, once_per_document=once, **variant)
        assert found == (expected, sum(map(len, documents)))


@given(documents=st.lists(any_bytes | st.text("\0a ").map(str.encode), max_size=4), variant=variants)
def test_runs_split_into_the_pieces_of_the_whole(documents, variant):
    splitter = splitter_for(Settings(999, split=variant.get("split"), normalise=variant.get("normalise", ())))
    expected = Counter(piece for document in documents * 2 for piece in splitter.pieces(document))
    assert count_by_runs([documents, documents], splitter) == expected


@pytest.mark.parametrize("split", SPLITS)
def test_every_ascii_character_splits_as_its_shape_does(split):
    sides = ["", " ", "\n", ".\n", "a", "A", "1", "'", "a'", "l", "/", "é"]
    texts = [f"{a}{chr(code)}{b}".encode() for code in range(128) for a in sides for b in sides]
    splitter = splitter_for(Settings(999, split=split))
    assert count_by_runs([texts], splitter) == Counter(
        piece for text in texts for piece in splitter.pieces(text)
    )


def test_a_text_of_several_blocks():
    text = noise(Random(2), 5000).encode()
    variant = {"specials": LITERALS[:2], "symbols": LITERALS[2:]}
    once = Counter(plain_pieces(text + b"<|", variant))
    assert counts([(text + b"<|") * 80], 2**30, **variant).pieces == {
        piece: 80 * n for piece, n in once.items()
    }


@given(text=texts, split=st.sampled_from(list(SPLITS)))
def test_pieces_are_the_encoders_own_whatever_unicode_the_regex_library_knows(text, split):
    # With no floor and no end, each of training's pieces becomes one token. The encoder must find just those.
    result = tally.train([text], 9999, 0, split=split)
    tokens = [result.vocab.decode_ids([id_]) for id_ in result.vocab.encode_string(text)]
    assert tokens == list(map(to_bytes, splitter_for(result.settings).pieces(text.encode())))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("size", [None, 7])
def test_files_and_streams_as_people_save_them(tmp_path, encoding, size):
    text = "café au lait\r\n猫 au lait, café au lait\n"
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert (
        counts([tmp_path / "a.txt"], size)
        == counts([io.BytesIO(text.encode(encoding))], size)
        == counts([text])
    )


def test_a_file_in_another_encoding_is_named_with_the_offset(tmp_path):
    file = tmp_path / "old.txt"
    file.write_bytes(("a b " * 50 + "café").encode("cp1252"))
    with pytest.raises(tally.EncodingError, match=r"old\.txt is not UTF-8 text at byte offset 203"):
        counts([file], 20)
    assert counts([file], encoding="windows-1252").pieces[" café"] == 1
    assert counts([file], encoding=None).pieces[to_text(b"\xe9")] == 1


def test_a_character_across_the_blocks_in_which_a_file_is_checked(tmp_path):
    file = tmp_path / "cats.txt"
    file.write_bytes("猫".encode() * 30_000)
    assert counts([file]).pieces == {"猫" * 30_000: 1}
    file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(tally.EncodingError, match="offset 89997"):
        counts([file])


def test_a_folder_is_read_by_name_at_any_depth_without_its_hidden_files(tmp_path):
    for name in ("b", "a/c", ".git/d", ".e"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name[-1])
    assert counts([tmp_path]).pieces == {"b": 1, "c": 1}
    assert counts([tmp_path], first_lines=1).pieces == {"c": 1}


def test_a_missing_file_is_named_before_work_starts():
    stream = io.BytesIO(b"text")
    with pytest.raises(tally.FileError, match=r"missing\.txt"):
        counts([stream, Path("missing.txt")])
    assert stream.tell() == 0


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ({"first_lines": 1}, ["a\n"]),
        ({"first_lines": 2}, ["a\nb"]),
        ({"first_lines": 3}, ["a\nb", "猫\r\n"]),
        ({"first_bytes": 5}, ["a\nb"]),
        ({"first_bytes": 6}, ["a\nb", "猫"]),
        ({"first_bytes": 99, "first_lines": 99}, ["a\nb", "猫\r\nd\n"]),
    ],
)
def test_a_sample_is_the_start_of_the_corpus(sample, expected):
    assert counts(["a\nb", "", "猫\r\nd\n"], **sample) == counts(expected)


def test_a_sample_ends_an_endless_corpus():
    assert counts(iter(lambda: b"word\n", None), first_lines=3).pieces == {"word": 3, "\n": 3}


def test_rare_pieces_are_left_out():
    assert counts([b" a b a c a b"], min_piece_count=2).pieces == {" a": 3, " b": 2}
