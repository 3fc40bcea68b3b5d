import random
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tally
from tally.vocab import BUNDLED
from tally.vocab.merge import merge_piece
from tests.reference import tiktoken_encoding
from tests.strategies import any_bytes, noise, texts

ONE_PER_PATTERN = ["r50k_base", "cl100k_base", "o200k_base"]


@pytest.fixture(scope="module")
def cl100k():
    return tally.get_vocab("cl100k_base")


@pytest.mark.parametrize("name", BUNDLED)
class TestEqualsTiktoken:
    @settings(max_examples=60)
    @given(text=texts)
    def test_short_text(self, name, text):
        vocab, reference = tally.get_vocab(name), tiktoken_encoding(name)
        assert tally.encode_string(vocab, text, specials=False) == reference.encode_ordinary(text)
        assert tally.encode_string(vocab, text) == reference.encode(text, allowed_special="all")

    def test_long_text(self, name):
        library = Path(sysconfig.get_path("stdlib"))
        real = (library / "pydoc_data/topics.py").read_text("utf-8")[:100_000]
        text = real + (library / "argparse.py").read_text("utf-8") + noise(random.Random(1), 40_000)
        vocab, expected = tally.get_vocab(name), tiktoken_encoding(name).encode(text, allowed_special="all")
        assert tally.encode_string(vocab, text) == expected
        assert tally.count(vocab, text) == len(expected)

    def test_specials(self, name):
        vocab, reference = tally.get_vocab(name), tiktoken_encoding(name)
        assert {literal: vocab.special_id(literal) for literal in vocab.special_literals()} == {
            literal: reference.encode_single_token(literal) for literal in reference.special_tokens_set
        }


@pytest.mark.parametrize("name", ONE_PER_PATTERN)
@pytest.mark.parametrize("length", [1023, 1024, 1025, 1026, 2049, 2050])
def test_white_space_around_a_stride(name, length):
    for text in (" " * length + "x", "x" + "\t" * length, "\n" + " " * length + "!"):
        assert tally.get_vocab(name).encode_string(text) == tiktoken_encoding(name).encode_ordinary(text)


@given(name=st.sampled_from(ONE_PER_PATTERN), data=any_bytes, specials=st.booleans())
def test_any_bytes_round_trip_and_all_counts_agree(name, data, specials):
    vocab = tally.get_vocab(name)
    ids = tally.encode(vocab, data, specials=specials)
    pieces = vocab.pieces(data, specials=specials)
    assert tally.decode(vocab, ids) == data
    assert tally.count_bytes(vocab, data, specials=specials) == len(ids)
    assert [token.id for piece in pieces for token in piece.tokens] == ids
    assert tally.piece_counts(vocab, data, specials=specials) == [
        (data[piece.start : piece.end].decode(errors="backslashreplace"), len(piece.tokens))
        for piece in pieces
    ]


@given(data=any_bytes, start=st.integers(0, 90), size=st.integers(1, 20), specials=st.booleans())
def test_pieces_of_a_range_are_those_of_the_whole(cl100k, data, start, size, specials):
    whole = cl100k.pieces(data, specials=specials)
    assert cl100k.pieces(data, start, start + size, specials=specials) == [
        piece for piece in whole if piece.end > start and piece.start < start + size
    ]


@given(blocks=st.lists(any_bytes), size=st.integers(1, 60), specials=st.booleans())
def test_a_stream_counts_as_one_text(cl100k, blocks, size, specials):
    data = b"".join(blocks)
    stream = (data[start : start + size] for start in range(0, len(data), size))
    assert cl100k.count_stream(stream, specials=specials) == cl100k.count_bytes(data, specials=specials)


@given(word=st.text("abcdeilnorst猫", min_size=1, max_size=40))
def test_the_plain_merge_equals_tiktoken(cl100k, word):
    tokens = merge_piece(word.encode(), cl100k.view().ranks)
    assert [cl100k.id_of(token) for token in tokens] == tiktoken_encoding("cl100k_base").encode(word)


def test_merge_steps_by_hand():
    steps = []
    assert merge_piece(b"abcab", {b"ab": 1, b"bc": 2}, steps) == [b"ab", b"c", b"ab"]
    assert steps == [(1, 0, 1, 2), (1, 3, 4, 5)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("你是一个诗人，请写一首七言绝句", 17),
        ("a <|endoftext|> b", 8),
        pytest.param("=" * 100_000, 1563, id="rule"),
        pytest.param(" " * 1_000_000 + "x", 7814, id="spaces"),
    ],
)
def test_known_counts(cl100k, text, tokens):
    assert tally.count(cl100k, text, specials=False) == tokens


def test_three_tokens_lie_on_the_parrot(cl100k):
    tokens = [token for piece in cl100k.pieces("a🦜b".encode()) for token in piece.tokens]
    assert tokens == [(64, 0, 1), (9468, 1, 3), (99, 3, 4), (250, 4, 5), (65, 5, 6)]


def test_an_invalid_run_is_one_piece(cl100k):
    assert tally.piece_counts(cl100k, b"We'll \xff\xfego") == [
        ("We", 1),
        ("'ll", 1),
        (" ", 1),
        ("\\xff\\xfe", 2),
        ("go", 1),
    ]


def test_the_encoder_knows_the_unicode_version_that_we_state(cl100k):
    def is_a_letter(character):  # after a symbol, the quote would join that symbol's piece
        return cl100k.encode_string(f'{character}"a')[-1] == cl100k.id_of(b'"a')

    assert tally.unicode_version() == "16.0.0"
    assert is_a_letter("\u1c89")  # new in 16
    assert not is_a_letter("\U000323b0")  # new in 17


def test_look_ups(cl100k):
    assert (cl100k.id_of(b" the"), cl100k.rank_of(b" the"), cl100k.byte_id(ord("a"))) == (279, 279, 64)
    assert cl100k.special_literals()[0] == "<|endofprompt|>"
    assert [cl100k.id_of(b"no such"), cl100k.rank_of(b"no such"), cl100k.special_id("x")] == [None] * 3
    with pytest.raises(TypeError):
        cl100k.view().ranks[b"a"] = 0


def test_errors_say_what_to_do(cl100k):
    with pytest.raises(tally.VocabError, match="id 100256"):
        tally.decode(cl100k, [1, 100256])
    with pytest.raises(tally.VocabError, match="o200k_base"):
        tally.get_vocab("gpt")
    with pytest.raises(tally.TallyError, match=r"character 1 .* U\+D83E"):
        tally.count(cl100k, "a\ud83e")


def test_many_threads_get_the_same_counts(cl100k):
    documents = [noise(random.Random(seed % 4), 20_000) for seed in range(12)]
    with ThreadPoolExecutor(6) as threads:
        counts = list(threads.map(lambda text: cl100k.count(text, specials=False), documents))
    assert counts == [len(tiktoken_encoding("cl100k_base").encode_ordinary(text)) for text in documents]


@settings(max_examples=30)
@given(data=any_bytes)
def test_a_first_short_text_gets_the_ids_of_any_later_one(cl100k, data):
    tables = cl100k.view()
    fresh = tally.Vocab(tables.ids, tables.ranks, tables.specials.items())
    tally.encode(cl100k, b"no longer the first")
    assert tally.encode(fresh, data) == tally.encode(cl100k, data)


def test_a_short_stream_does_not_wait_for_the_whole_engine(cl100k):
    tables = cl100k.view()
    fresh = tally.Vocab(tables.ids, tables.ranks)
    assert fresh.count_stream([b"Several words, and so several safe points.", b""]) == 9
    assert "_engine" not in vars(fresh)
