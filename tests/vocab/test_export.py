import json

import pytest
import tiktoken
import tokenizers
from hypothesis import example, given, settings
from hypothesis import strategies as st
from tiktoken.load import load_tiktoken_bpe

import tally
from tally.vocab import CannotExport, to_tiktoken, to_tokenizer_json
from tally.vocab.splits import SPLITS
from tests.reference import rank_file
from tests.strategies import FRAGMENTS, texts

BYTES = [bytes([byte]) for byte in range(256)]
# The libraries normalise by Unicode tables of their own, which differ on recent characters.
old_texts = st.lists(st.sampled_from([*FRAGMENTS, "ΟΔΟΣ", "İ", "ﬁ"]), max_size=30).map(
    lambda fragments: "".join(fragments).replace("\u1c89", "")
)


def loaded(vocab):
    return tokenizers.Tokenizer.from_str(to_tokenizer_json(vocab))


@settings(max_examples=40)
@given(corpus=texts, text=texts, split=st.sampled_from(list(SPLITS)))
@example(corpus="a \n b  \n\n c", text="", split="cl100k_base")
@example(corpus="a \n b  \n\n c", text="", split="r50k_base")
def test_both_libraries_give_our_ids(tmp_path, monkeypatch, corpus, text, split):
    vocab = tally.train([corpus], 320, 1, ["<|endoftext|>"], split=split).vocab
    text += corpus
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    (tmp_path / "v.tiktoken").write_bytes(to_tiktoken(vocab, ranks_only=True).encode())
    encoding = tiktoken.Encoding(
        "",
        pat_str=vocab.split.pattern,
        mergeable_ranks=load_tiktoken_bpe(str(tmp_path / "v.tiktoken")),
        special_tokens={"<|endoftext|>": vocab.special_id("<|endoftext|>")},
    )
    ids, theirs = vocab.encode_string(text), loaded(vocab)
    assert encoding.encode(text, allowed_special="all") == theirs.encode(text).ids == ids
    assert theirs.decode(ids, skip_special_tokens=False) == text


@given(text=old_texts, steps=st.sets(st.sampled_from(["nfkc", "lower", "digits"])), specials=st.booleans())
def test_a_tokenizer_json_keeps_normalisation_and_symbols(text, steps, specials):
    symbols = [" the", "\n", "/", "café", "猫请"]
    vocab = tally.train([text], 320, 1, ["Hello"], normalise=steps, symbols=symbols).vocab
    text += "café"
    ids, theirs = vocab.encode_string(text, specials=specials), loaded(vocab)
    theirs.encode_special_tokens = not specials
    assert theirs.encode(text).ids == ids
    assert theirs.decode(ids, skip_special_tokens=False) == vocab.decode_ids(ids).decode()


@given(
    merged=st.lists(st.text("ab", min_size=2, max_size=5).map(str.encode), max_size=12, unique=True),
    text=st.text("aab ", max_size=30),
)
def test_a_tokenizer_json_keeps_any_ranks_and_gaps(merged, text):
    tokens = dict(enumerate(BYTES)) | {999 - 2 * rank: token for rank, token in enumerate(merged)}
    ranks = {token: rank for rank, token in enumerate(merged)}
    vocab = tally.build_vocab(tokens | {5000: b"<s>"}, ranks, [("<s>", 5000)])
    text = "<s>".join([text, *map(bytes.decode, merged)])
    assert loaded(vocab).encode(text).ids == vocab.encode_string(text)


def test_a_bundled_vocabulary_is_written_as_its_makers_wrote_it():
    text = to_tiktoken(tally.get_vocab("p50k_base"), ranks_only=True)
    assert text.encode() == rank_file("p50k_base.tiktoken")


def test_an_empty_file_is_called_that():
    with pytest.raises(tally.VocabError, match="is empty"):
        tally.load_tiktoken("\r\n")


def test_a_trained_tokenizer_json_lists_the_merges_of_training():
    merges = json.loads(to_tokenizer_json(tally.train([b" ab ab"], 300).vocab))["model"]["merges"]
    assert merges == [["Ġ", "a"], ["Ġa", "b"]]


def trained(**settings):
    return tally.train([b"abab"], 300, **settings).vocab


TIED = tally.build_vocab([*BYTES, b"ab", b"bc"], {b"ab": 1, b"bc": 1})


@pytest.mark.parametrize(
    ("write", "vocab", "words"),
    [
        (to_tiktoken, trained(normalise=["lower"]), "normalisation"),
        (to_tiktoken, trained(symbols=["xy"]), "symbols"),
        (to_tiktoken, trained(specials=["<s>"]), "specials"),
        (to_tiktoken, trained(split="o200k_base"), "split pattern"),
        (to_tiktoken, tally.build_vocab([*BYTES, b"ab", b"bc"], {b"ab": 2, b"bc": 1}), "another order"),
        (to_tiktoken, TIED, "one rank"),
        (to_tokenizer_json, TIED, "one rank"),
        (to_tokenizer_json, trained(symbols=[b"\xff\xfe"]), "not UTF-8"),
        (to_tokenizer_json, trained(symbols=["é"]), "spells token 233"),
        (to_tokenizer_json, tally.build_vocab([*BYTES, b"<a>"], {}, [("<a>", 256), ("<b>", 256)]), "shares"),
        (to_tokenizer_json, tally.build_vocab([*BYTES, b"abc", b"END"], {b"abc": 1}, [("END", 257)]), "text"),
    ],
)
def test_what_a_format_cannot_say_is_an_error(write, vocab, words):
    with pytest.raises(CannotExport, match=words):
        write(vocab)
