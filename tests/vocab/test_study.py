import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally.vocab import encode_greedy, encode_with_dropout
from tests.strategies import any_bytes

BYTES = [bytes([byte]) for byte in range(256)]


def test_greedy_takes_the_longest_token_where_merging_takes_the_lowest_rank():
    vocab = tally.build_vocab([*BYTES, b"bc", b"ab"], {b"bc": 256, b"ab": 257})
    assert vocab.encode_string("abc") == [97, 256]
    assert encode_greedy(vocab, b"abc") == [257, 99]


@given(data=any_bytes, probability=st.floats(0, 1), seed=st.integers(0, 9))
def test_both_keep_the_text(data, probability, seed):
    vocab = tally.get_vocab("r50k_base")
    assert vocab.decode_ids(encode_with_dropout(vocab, data, probability, seed)) == data
    assert vocab.decode_ids(encode_greedy(vocab, data)) == data


@given(data=any_bytes)
def test_dropout_runs_from_the_real_tokens_to_single_bytes(data):
    vocab = tally.train([data], 300, 1).vocab
    assert encode_with_dropout(vocab, data, 0) == vocab.encode_bytes(data)
    assert encode_with_dropout(vocab, data, 1) == list(data)


def test_a_seed_decides_the_dropout():
    vocab, data = tally.get_vocab("r50k_base"), b"tokenization is unbelievable " * 5
    first, again, other = (encode_with_dropout(vocab, data, 0.3, seed) for seed in (1, 1, 2))
    assert first == again != other


def test_symbols_stay_whole():
    vocab = tally.train([], 300, symbols=["a b"]).vocab
    assert encode_with_dropout(vocab, b"xa b", 1) == encode_greedy(vocab, b"xa b") == [120, 256]


def test_a_probability_out_of_range_is_refused():
    with pytest.raises(tally.VocabError, match="0 to 1"):
        encode_with_dropout(tally.get_vocab("r50k_base"), b"a", 10)
