import json
from collections import Counter
from random import Random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import tally
from tally.vocab.errors import DuplicateToken, EmptyToken, TrainSizeTooSmall
from tally.vocab.training.settings import Settings
from tally.vocab.training.steps import Stop
from tests.strategies import any_bytes
from tests.vocab.training.plain import merge_words, pairs_of, plain_merges, plain_words, ranked_pairs

runs_and_ties = st.lists(st.sampled_from(["a", "aaaa", "b", "ab", "c", " ", "  "]), max_size=40).map("".join)
corpora = st.lists(runs_and_ties.map(str.encode) | any_bytes, max_size=4)
tie_rules = st.sampled_from(["smallest", "largest"])


def steps_of(corpus, settings, runners_up=0):
    steps = []
    tally.train_with(settings, corpus, on_step=steps.append, runners_up=runners_up)
    return steps


def test_an_example_to_check_by_hand():
    result = tally.train([b"aaabdaaabac"], 259)
    assert pairs_of(result) == [(b"a", b"a"), (b"a", b"b"), (b"aa", b"ab")]
    assert result.vocab.encode_string("aaabdaaabac") == [258, 100, 258, 97, 99]


@given(corpus=corpora, most=st.integers(0, 40), floor=st.integers(-1, 3), ties=tie_rules)
@example(corpus=["a\U000323b0a".encode()], most=9, floor=1, ties="smallest")  # no letter in Unicode 16
def test_merges_are_those_of_the_plain_trainer(corpus, most, floor, ties):
    result = tally.train(corpus, 256 + most, floor, ties=ties)
    assert pairs_of(result) == plain_merges(plain_words(corpus), most, floor, ties)


@pytest.mark.parametrize("ties", ["smallest", "largest"])
def test_so_are_those_of_a_corpus_whose_counts_span_a_wide_range(ties):
    random = Random(1)
    words = [" " + "".join(random.choices("aaabbcd", k=random.randint(1, 9))) for _ in range(200)]
    corpus = ["".join(word * (5000 // rank**2 + 1) for rank, word in enumerate(words, 1)).encode()]
    assert pairs_of(tally.train(corpus, 999, 1, ties=ties)) == plain_merges(plain_words(corpus), 743, 1, ties)


def test_so_are_those_of_a_corpus_with_enough_places_to_be_sorted_as_numbers():
    random = Random(2)
    corpus = ["".join(random.choices("aaabbc ", k=12_000)).encode()]
    assert pairs_of(tally.train(corpus, 286)) == plain_merges(plain_words(corpus), 30)


@given(corpus=corpora, ties=tie_rules)
def test_each_step_reports_what_a_recount_finds(corpus, ties):
    words = plain_words(corpus)
    for step in steps_of(corpus, Settings(270, ties=ties), runners_up=3):
        assert [step.pair, *step.runners_up] == ranked_pairs(words, ties)[:4]
        before = sum(len(word) * count for word, count in words.items())
        words = merge_words(words, step.pair.left, step.pair.right)
        assert step.tokens == before - step.saved == sum(len(word) * count for word, count in words.items())


@given(corpus=corpora, sample_merges=st.sampled_from([0, 0.5]))
def test_the_encoder_gives_the_corpus_the_tokens_that_training_left(corpus, sample_merges):
    steps = []
    result = tally.train_with(Settings(280, 1, sample_merges=sample_merges), corpus, on_step=steps.append)
    expected = steps[-1].tokens if steps else result.corpus_bytes
    assert sum(map(result.vocab.count_bytes, corpus)) == expected


def test_the_originals_sample_is_reproduced(shared):
    folder = shared / "conformance/original"
    given_ = json.loads((folder / "inputs.json").read_text("utf-8"))["train"]
    sample = (folder / given_["file"]).read_text("utf-8")
    result = tally.train(
        map(str.encode, given_["corpus"]), given_["vocab_size"], given_["min_frequency"], given_["specials"]
    )
    assert result.to_text() == sample.replace("17.0.0", tally.unicode_version())
    assert tally.load_train(sample).to_text() == sample


@pytest.mark.parametrize(
    ("corpus", "floor", "merges", "stop"),
    [
        ([], 0, 0, Stop.NO_PAIRS),
        ([b""], 0, 0, Stop.NO_PAIRS),
        ([b"ab"], 0, 1, Stop.NO_PAIRS),
        ([b"ab"], 2, 0, Stop.MIN_FREQUENCY),
        ([b"abcdefghijklm"], 1, 10, Stop.SIZE),
    ],
)
def test_the_end_says_why_it_stopped(corpus, floor, merges, stop):
    result = tally.train(corpus, 266, floor)
    assert (len(result.merges), result.stop) == (merges, stop)
    assert result.summary().endswith(f"Stopped because {stop}.")


def test_the_tie_rules():
    assert pairs_of(tally.train([b"abcdabcd"], 257)) == [(b"a", b"b")]
    assert pairs_of(tally.train([b"abcdabcd"], 257, ties="largest")) == [(b"c", b"d")]


def test_a_long_run_of_one_character():
    result = tally.train([b"a" * 2**20], 1000)
    assert [len(merge.merged) for merge in result.merges] == [2**power for power in range(1, 20)]


def test_no_pair_lies_in_a_literal_or_spans_one():
    result = tally.train([b"a<s>b a<s>b [X]xy[X]xy"], 300, 2, ["<s>"], symbols=["[X]"])
    assert pairs_of(result) == [(b"x", b"y")]
    assert result.vocab.encode_string("<s>[X]") == [257, 258]
    assert result.vocab.encode_string("<s>[X]", specials=False) == [*b"<s>", 258]


def test_no_merge_makes_a_literal_out_of_normalised_text():
    result = tally.train([b"END END"], 300, 1, ["end"], normalise=["lower"])
    assert result.vocab.encode_string("end") == [result.token_count - 1]
    assert result.vocab.decode_ids(result.vocab.encode_string("END")) == b"end"


def test_training_stops_when_a_merge_would_save_too_small_a_share():
    corpus = [b"ab"] * 40 + [b"cd"] * 10  # `a b` saves 40 of 100 tokens, then `c d` 10 of 60
    assert len(tally.train(corpus, 300, min_saving=0.16).merges) == 2
    result = tally.train(corpus, 300, min_saving=0.17)
    assert (len(result.merges), result.stop) == (1, Stop.MIN_SAVING)


def test_sampled_merges_are_drawn_by_frequency_among_pairs_that_reach_the_floor():
    corpus = [b"ab"] * 6 + [b"cd"] * 2 + [b"ef"]
    drawn = Counter(
        tally.train(corpus, 257, sample_merges=1, seed=seed).merges[0].merged for seed in range(400)
    )
    assert drawn.keys() == {b"ab", b"cd"}
    assert 270 < drawn[b"ab"] < 330


@given(corpus=corpora, seed=st.integers(0, 9))
def test_a_seed_gives_the_same_merges_whatever_is_watched_and_in_any_order_of_documents(corpus, seed):
    settings = Settings(275, sample_merges=0.5, seed=seed)
    watched = steps_of(corpus[::-1], settings, runners_up=5)
    assert [step.pair for step in steps_of(corpus, settings)] == [step.pair for step in watched]


@pytest.mark.parametrize("name", ["r50k_base", "cl100k_base"])
def test_extending_keeps_every_id_and_learns_from_the_bases_tokens(name):
    base, text = tally.get_vocab(name), b" zorblax quuxified zorblax, flurbing zorblax quuxified"
    result = tally.train([text], base.token_count() + 6, 2, ["<|new|>", "<|endoftext|>"], base=base)
    tokens = base.view().tokens
    words = Counter(tuple(tokens[token.id] for token in piece.tokens) for piece in base.pieces(text))
    assert pairs_of(result) == plain_merges(words, 5)
    assert result.merges[0].rank == max(tokens) + 1
    assert tokens.items() <= result.vocab.view().tokens.items()
    assert result.vocab.token_count() == result.token_count
    assert result.vocab.count_bytes(text) < base.count_bytes(text)
    assert result.vocab.split == base.split


@given(corpus=corpora, first=st.integers(0, 10))
def test_extending_on_the_same_corpus_carries_on_where_training_stopped(corpus, first):
    start = tally.train(corpus, 256 + first)
    rest = tally.train(corpus, 280, base=start.vocab)
    assert start.merges + rest.merges == tally.train(corpus, 280).merges


def test_the_textbook_variant():
    corpus = ["low " * 5 + "lower " * 2, "newest\n" * 6 + "widest\t" * 3]
    result = tally.train(corpus, 12 + 5, textbook=True)
    textbook = result.textbook
    assert textbook.tokens[12:] == ("es", "est", "est</w>", "lo", "low")
    ids = textbook.encode("lowest  lox\n")
    assert [textbook.tokens[id_] for id_ in ids] == ["low", "est</w>", "lo", "[UNK]", "</w>"]
    assert textbook.decode(ids) == "lowest lo[UNK]"
    with pytest.raises(tally.VocabError, match="cannot count"):
        _ = result.vocab


def test_a_word_may_hold_the_end_mark():
    textbook = tally.train(["a_b a_b é_"], 30, 1, textbook=True, end_mark="_").textbook
    assert textbook.decode(textbook.encode("a_b é_ _")) == "a_b é_ _"


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"vocab_size": 255}, TrainSizeTooSmall, "256 or more"),
        ({"vocab_size": 257, "specials": ["<a>"], "symbols": ["<b>"]}, TrainSizeTooSmall, "258 or more"),
        ({"vocab_size": 3, "textbook": True}, TrainSizeTooSmall, "4 or more"),
        ({"specials": [""]}, EmptyToken, "empty"),
        ({"specials": ["<a>"], "symbols": ["<a>"]}, DuplicateToken, "twice"),
        ({"specials": ["a"]}, DuplicateToken, "ordinary token"),
        ({"ties": "first"}, tally.VocabError, "smallest or largest"),
        ({"split": "gpt"}, tally.VocabError, "cl100k_base"),
        ({"normalise": ["upper"]}, tally.VocabError, "nfkc"),
        ({"sample_merges": 2}, tally.VocabError, "0 to 1"),
        ({"first_lines": 0}, tally.VocabError, "1 or more"),
        ({"seed": 1}, tally.VocabError, "no effect"),
        ({"end_mark": "_"}, tally.VocabError, "no effect"),
        ({"textbook": True, "specials": ["<a>"]}, tally.VocabError, "takes no"),
        ({"workers": 0}, tally.TallyError, "1 or more"),
    ],
)
def test_settings_that_cannot_work_are_refused(settings, error, words):
    with pytest.raises(error, match=words):
        tally.train([b"ab"], **{"vocab_size": 300, **settings})
