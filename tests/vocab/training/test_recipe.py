import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally import vocab as errors

CORPUS = [b"Hello hello 12 hello\n", b"yellow mellow 12\n"]
SMALL = tally.train(CORPUS, 260, 2, ["<s>"]).to_text()
EVERYTHING = {
    "split": "o200k_base",
    "ties": "largest",
    "first_lines": 9,
    "first_bytes": 99,
    "min_piece_count": 2,
    "once_per_document": True,
    "normalise": ["nfkc", "lower", "digits"],
    "symbols": ["New York", "\n"],
    "min_saving": 0.001,
    "sample_merges": 0.25,
    "seed": -3,
}


def test_plain_training_is_written_as_v1():
    assert (
        f"{errors.train_format_header()}\n# unicode 16.0.0\n# corpus_bytes 38\n# corpus_words 7\n"
        "# vocab_size 260\n# min_frequency 2\n# tokens 260\n"
        "[merges]\n256 ZWw= ZQ== bA==\n257 ZWxs ZWw= bA==\n258 ZWxsbw== ZWxs bw==\n[specials]\n259 PHM+\n"
    ) == SMALL


def test_every_setting_has_its_line():
    text = tally.train(CORPUS, 257, **EVERYTHING).to_text()
    assert text.partition("# tokens 257\n")[2].splitlines() == [
        *("split o200k_base", "normalise nfkc", "normalise lower", "normalise digits"),
        *("symbol 10 Cg==", "symbol 256 TmV3IFlvcms=", "ties largest", "first_lines 9", "first_bytes 99"),
        *("min_piece_count 2", "min_saving 0.001", "sample_merges 0.25", "seed -3", "once_per_document true"),
        *("[merges]", "[specials]"),
    ]


@pytest.mark.parametrize(
    "settings", [*({name: value} for name, value in EVERYTHING.items() if name != "seed"), EVERYTHING]
)
def test_any_setting_makes_it_v2_and_is_read_back(settings):
    result = tally.train(CORPUS, 270, 1, ["<s>"], **settings)
    text = result.to_text()
    loaded = tally.load_train(text)
    assert text.startswith("# tally-train v2\n")
    assert (loaded.to_text(), loaded.vocab.to_text()) == (text, result.vocab.to_text())
    assert tally.load(result.vocab.to_text()).to_text() == result.vocab.to_text()


def test_a_bundled_base_is_named_and_any_other_is_embedded():
    bundled = tally.train([b" zorblax zorblax"], 50_300, base=tally.get_vocab("r50k_base"))
    assert "\nbase r50k_base\n" in bundled.to_text()
    assert tally.load_train(bundled.to_text()) == bundled
    own = tally.train(CORPUS, 270, 1, ["<s>", "<t>"], base=tally.load_train(SMALL).vocab)
    assert "\n[base]\n# tally-vocab v1\n" in own.to_text()
    assert tally.load_train(own.to_text()).vocab.to_text() == own.vocab.to_text()


def test_a_textbook_recipe_is_read_back():
    result = tally.train(CORPUS, 20, textbook=True, end_mark="_")
    assert tally.load_train(result.to_text()) == result


def test_a_file_as_windows_saves_it():
    assert tally.load_train("\ufeff" + SMALL.replace("\n", " \r\n\r\n")).to_text() == SMALL


@pytest.mark.parametrize(
    ("old", "new", "error", "place"),
    [
        ("v1", "v3", errors.MalformedLine, "line 1"),
        ("# tokens 260", "# tokens 261", errors.MalformedLine, "line 7"),
        ("# corpus_bytes 38\n", "", errors.MalformedLine, "corpus_bytes"),
        ("# corpus_bytes 38", "# corpus_bytes many", errors.MalformedLine, "line 3"),
        ("[merges]", "ties largest\n[merges]", errors.MalformedLine, "line 8"),
        ("[merges]", "[tokens]", errors.UnknownSection, "line 8"),
        ("256 ZWw=", "256 ZWw", errors.InvalidBase64, "line 9"),
        ("257 ZWxs", "258 ZWxs", errors.MalformedLine, "line 10"),
        ("257 ZWxs ZWw= bA==", "257 ZWxs ZWw= bQ==", errors.MalformedLine, "line 10"),
        ("257 ZWxs ZWw= bA==", "257 ZWxs ZQ== bGw=", errors.MalformedLine, "line 10"),
        ("257 ZWxs ZWw= bA==", "257 ZWw= ZQ== bA==", errors.DuplicateToken, "line 10"),
        ("259 PHM+", "300 PHM+", errors.SpecialOutOfRange, "300"),
        ("259 PHM+", "259 PHM+\n260 PHM+", errors.DuplicateToken, "line 14"),
    ],
)
def test_each_fault_has_its_error_and_place(old, new, error, place):
    with pytest.raises(error, match=place):
        tally.load_train(SMALL.replace(old, new, 1))


@given(data=st.data(), removed=st.integers(0, 9), inserted=st.text(max_size=3))
def test_a_damaged_file_loads_whole_or_raises_our_error(data, removed, inserted):
    text = tally.train(CORPUS, 262, 1, ["<s>"], **EVERYTHING).to_text()
    position = data.draw(st.integers(0, len(text)))
    try:
        vocab = tally.load_train(text[:position] + inserted + text[position + removed :]).vocab
    except tally.VocabError:
        return
    assert vocab.decode_ids(vocab.encode_bytes(b"hello<s>\xff")) == b"hello<s>\xff"


def test_a_size_that_could_not_be_read_back_is_refused():
    with pytest.raises(tally.VocabError, match="vocab_size must be a whole number"):
        tally.train([b"abab"], 1e3)
