import random
from itertools import product
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally.vocab import cache as cache_module
from tally.vocab.cache import ChunkCache
from tally.vocab.chunks import safe_point, split_chunks, split_evenly
from tally.vocab.measure import count_joined, measure_all
from tally.vocab.splits import SPLITS
from tests.strategies import FRAGMENTS, any_bytes, noise

NAMES = list(SPLITS)


def prose(lines, end="\n"):
    words = random.Random(lines)
    return "".join(
        f"{n} " + " ".join(words.choices(["a", "token", "is", "cut"], k=12)) + end for n in range(lines)
    )


@pytest.mark.parametrize("name", NAMES)
def test_no_piece_crosses_a_safe_point(name):
    split = SPLITS[name]
    text = "".join(map("".join, product(FRAGMENTS, repeat=2))) + noise(random.Random(2), 50_000)
    parts = list(split_evenly(text.encode(), 0))
    assert len(parts) > 5000
    assert [piece for part in parts for piece in split.pieces(part.decode())] == split.pieces(text)


@given(name=st.sampled_from(NAMES), data=any_bytes)
def test_tokens_of_the_parts_are_the_tokens_of_the_whole(name, data):
    encode = tally.get_vocab(name).encode_ordinary_bytes
    assert [id_ for part in split_evenly(data, 0) for id_ in encode(part)] == encode(data)


def test_a_line_end_is_safe_only_between_words():
    assert safe_point(b".\n\n\n.", 0) == 5
    assert safe_point("да,\nнет".encode(), 0) == 6


@pytest.mark.parametrize("end", ["\n", ". ", " "])
@pytest.mark.parametrize(("inserted", "most"), [(1, 2), (5000, 8)])
def test_an_edit_changes_only_nearby_chunks(end, inserted, most):
    data = prose(10_000, end).encode()
    before = split_chunks(data)
    places = range(10_000, 400_000, 13_001)
    edited = (split_chunks(data[:place] + b"e" * inserted + data[place:]) for place in places)
    assert b"".join(before) == data
    assert len(before) > 60
    assert mean(len(set(after) - set(before)) for after in edited) <= most


@pytest.mark.parametrize("name", NAMES)
def test_prefixes_and_suffixes_equal_a_recount(name):
    vocab, choose = tally.get_vocab(name), random.Random(3)
    data = noise(choose, 6000).encode() + b"\xff\xe7" + b"=" * 700
    [measure] = measure_all([data], vocab.chunk_cache)
    for size in [0, len(data), *choose.sample(range(len(data)), 60)]:
        assert measure.prefix(size) == len(vocab.encode_ordinary_bytes(data[:size]))
        assert measure.suffix(size) == len(vocab.encode_ordinary_bytes(data[len(data) - size :]))


@given(
    name=st.sampled_from(NAMES),
    parts=st.lists(any_bytes, max_size=5),
    separator=st.sampled_from([b"", b"\n\n", b" ", b"'s", b"\xe7"]),
)
def test_counting_the_seams_equals_counting_the_join(name, parts, separator):
    vocab = tally.get_vocab(name)
    joined = count_joined(measure_all(parts, vocab.chunk_cache), separator, vocab.chunk_cache)
    assert joined == len(vocab.encode_ordinary_bytes(separator.join(parts)))


def test_the_cache_counts_once_and_forgets_what_is_not_used(monkeypatch):
    monkeypatch.setattr(cache_module, "_GENERATION_BYTES", 1000)
    counted = []
    cache = ChunkCache(lambda chunk: counted.append(chunk) or len(chunk))
    for number in range(100):
        assert cache.count_all([b"often", b"%02d" % number, b"often"]) == [5, 2, 5]
    cache.count(b"00")
    assert (counted.count(b"often"), counted.count(b"00")) == (1, 2)
