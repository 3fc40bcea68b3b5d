from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tally
from tally.vocab.merge import merge_piece

words = st.lists(st.sampled_from(["a", "aaaa", "b", "ab", "abc", " ", "<s>"]), min_size=1, max_size=40).map(
    lambda parts: "".join(parts) + "c"
)
measures = st.sampled_from(["use", "saving"])


def merged_tokens(vocab):
    return [token for token in vocab.view().ids if len(token) > 1]


def test_an_example_to_check_by_hand():
    vocab = tally.train(["abc"] * 3 + ["abd"] * 3 + ["xy"] * 2, 300).vocab
    assert merged_tokens(vocab) == [b"ab", b"abc", b"abd", b"xy"]
    corpus = ["abc", "abc", "abd", "abd", "xy", "xy", "xy"]
    # `ab` never stands alone, but without it the corpus would gain four tokens.
    assert merged_tokens(tally.prune(vocab, corpus, threshold=3).vocab) == [b"xy"]
    assert merged_tokens(tally.prune(vocab, corpus, by="saving", threshold=3).vocab) == [b"ab", b"xy"]
    pruned = tally.prune(vocab, corpus, size=259)
    assert list(pruned.new_ids.items())[255:] == [(255, 255), (256, 256), (257, 257), (258, None), (259, 258)]


@settings(max_examples=50)
@given(first=words, second=words, by=measures, room=st.integers(0, 20))
def test_to_a_size_every_token_stays_reachable_and_the_map_is_right(first, second, by, room):
    vocab = tally.train(
        [first], 290, 1, ["<s>"], symbols=["b b"], split="o200k_base", normalise="lower"
    ).vocab
    pruned = tally.prune(vocab, [second], by=by, size=258 + room)
    old, new = vocab.view(), pruned.vocab.view()
    assert len(new.tokens) == min(258 + room, len(old.tokens))
    assert all(merge_piece(token, new.ranks) == [token] for token in new.ids)
    assert pruned.new_ids == {id_: pruned.vocab.id_of(token) for id_, token in old.tokens.items()}
    assert (new.specials.keys(), new.symbols.keys()) == ({b"<s>"}, {b"b b"})
    assert (pruned.vocab.split, pruned.vocab.normaliser) == (vocab.split, vocab.normaliser)
    assert tally.load(pruned.to_text()).name == pruned.vocab.name


@settings(max_examples=50)
@given(first=words, second=words, by=measures)
def test_removing_the_unused_leaves_the_corpus_its_tokens(first, second, by):
    vocab = tally.train([first], 290, 1, ["<s>"]).vocab
    pruned = tally.prune(vocab, [second], by=by, threshold=1)
    assert pruned.vocab.encode_string(second) == [pruned.new_ids[id_] for id_ in vocab.encode_string(second)]


@settings(max_examples=50)
@given(first=words, second=words, threshold=st.integers(1, 4))
def test_a_saving_is_the_number_of_times_that_the_merge_is_made(first, second, threshold):
    vocab, made = tally.train([first], 290, 1).vocab, Counter()
    for piece in vocab.split.pieces(second):
        merge_piece(piece.encode(), vocab.view().ranks, steps := [])
        made.update(piece.encode()[step.start : step.end] for step in steps)
    pruned = tally.prune(vocab, [second], by="saving", threshold=threshold)
    assert set(merged_tokens(pruned.vocab)) == {token for token in made if made[token] >= threshold}


@pytest.mark.parametrize(
    ("corpus", "goal", "message"),
    [
        ("ab", {}, "threshold or a size"),
        ("ab", {"size": 300, "threshold": 1}, "not both"),
        ("ab", {"size": 256}, "257 or more"),
        ("ab", {"size": 300, "by": "age"}, "use or saving"),
        ("", {"size": 300}, "no text"),
    ],
)
def test_what_cannot_work_is_refused(corpus, goal, message):
    with pytest.raises(tally.VocabError, match=message):
        tally.prune(tally.train(["abab"], 300, 1, ["<s>"]).vocab, [corpus], **goal)
