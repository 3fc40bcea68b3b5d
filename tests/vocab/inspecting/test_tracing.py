"""Merge trees, and the vocabulary browser's searches."""

from itertools import pairwise

import pytest
from hypothesis import given, settings

import tally
from tally.vocab.errors import VocabError
from tally.vocab.inspecting.search import index_of
from tally.vocab.inspecting.table import table_of
from tally.vocab.inspecting.tracing import MOST_BYTES, trace_ids, trace_piece
from tally.vocab.merge import merge_piece
from tests.strategies import any_bytes, texts


def tops(trace):
    """What is left of the leaves once every join is made."""
    closed = {join.middle for join in trace.joins}
    bounds = [gap for gap in range(len(trace.leaves) + 1) if gap not in closed]
    return [b"".join(trace.leaves[start:end]) for start, end in pairwise(bounds)]


@pytest.mark.parametrize("kind", ["bundled", "trained", "byte level"])
@settings(max_examples=40)
@given(text=texts)
def test_trees_end_in_the_tokens_that_encode_gives(kinds, kind, text):
    tokenizer, data = kinds[kind], text.encode()
    traces = [trace_piece(tokenizer, piece) for piece in tokenizer.pieces(data)]
    id_of = {token: id_ for id_, token in table_of(tokenizer).tokens.items()} if kind != "bundled" else None
    ends = [id_of[top] if id_of else tokenizer.id_of(top) for trace in traces for top in tops(trace)]
    assert ends == tally.encode(tokenizer, data)


@given(any_bytes)
def test_tracing_token_by_token_gives_the_merges_of_the_whole_piece_in_order(data):
    vocab = tally.get_vocab("cl100k_base")
    for piece in vocab.pieces(data, specials=False):
        merge_piece(data[piece.start : piece.end], vocab.view().ranks, plain := [])
        assert trace_piece(vocab, piece).joins == plain


def test_a_long_piece_is_traced_from_where_it_was_asked_about(kinds):
    data = b"a" * 50_000 + b"river" * 10_000
    [piece] = kinds["bundled"].pieces(data)
    trace = trace_piece(kinds["bundled"], piece, near=75_000)
    assert b"".join(tops(trace)) in b"river" * 40 and MOST_BYTES - 5 < len(trace.leaves) <= MOST_BYTES


def test_a_special_is_one_leaf(kinds):
    assert trace_ids(kinds["bundled"], [100257]) == ([100257], [b"<|endoftext|>"], [])


def test_sentencepiece_merges_start_from_characters(kinds):
    tokenizer = kinds["sentencepiece"]
    trace = trace_ids(tokenizer, tokenizer.encode_string("猫猫"))
    assert (trace.leaves, tops(trace)) == ([b" ", "猫".encode(), "猫".encode()], [" 猫猫".encode()])


def test_wordpiece_has_tokens_but_no_merges(kinds):
    tokenizer = kinds["wordpiece"]
    assert not table_of(tokenizer).has_merges
    assert trace_ids(tokenizer, tokenizer.encode_string("river"))[1:] == ([b"river"], [])


@pytest.fixture
def index(kinds):
    return index_of(kinds["bundled"])


def test_text_search_puts_the_word_itself_first_and_minds_only_capitals(index):
    found = [index.table.tokens[id_] for id_ in index.by_text("hello")]
    assert found[:2] == [b"hello", b" hello"]
    assert set(found) == {token for token in index.table.tokens.values() if b"hello" in token.lower()}
    assert {index.table.tokens[id_] for id_ in index.by_text("Hello")} == {t for t in found if b"Hello" in t}


@pytest.mark.parametrize("query", ["F0 9F", "f09f", "0xF0, 0x9F", r"\xf0\x9f", "F0 9F 9"])
def test_bytes_are_found_however_they_are_written(index, query):
    found = index.by_bytes(query)
    assert found[0] == 9468
    assert set(found) == {id_ for id_, token in index.table.tokens.items() if b"\xf0\x9f" in token}


def test_ids_are_found_alone_in_lists_and_in_ranges(index):
    assert index.by_id("[9906, 100256, 7]") == [9906, 7]  # no token has the id 100256
    assert index.by_id("5-7") == [5, 6, 7]
    assert index.by_id("100259-") == [100259, 100260, 100276]


def test_a_pattern_knows_unicode(index):
    assert len(index.by_pattern(r"^[0-9]{3}\Z")) == 1000
    assert {"的".encode(), b"a"} & {index.table.tokens[id_] for id_ in index.by_pattern(r"\p{Han}")} == {
        "的".encode()
    }


@pytest.mark.parametrize(
    ("search", "query", "advice"),
    [
        ("by_bytes", "F0 9G", "`G` is not a hex digit"),
        ("by_id", "twelve", "is not a token id"),
        ("by_pattern", "(open", "not a pattern"),
        ("by_pattern", r"^( |  )+\b\B", "takes too long"),
        ("by_pattern", "(a{5000}){5000}", "smaller numbers"),
    ],
)
def test_a_bad_query_says_what_is_wrong(index, search, query, advice):
    with pytest.raises(VocabError, match=advice):
        getattr(index, search)(query)
