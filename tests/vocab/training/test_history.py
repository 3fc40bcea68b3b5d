from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tally
from tally.vocab.training.history import record
from tests.strategies import any_bytes, texts
from tests.vocab.training.plain import pairs_of, plain_merges

corpora = st.text("aab c", max_size=40).map(str.encode) | any_bytes


def leaves(node):
    return [leaf for part in node.parts for leaf in leaves(part)] if node.parts else [node.span]


@settings(max_examples=40)
@given(text=corpora, other=corpora)
def test_every_state_is_what_training_to_that_size_gives(text, other):
    history = record(text, 6, min_frequency=1)
    for merges in range(len(history.steps) + 1):
        vocab = tally.train([text], 256 + merges, 1).vocab
        assert history.vocab_after(merges).to_text() == vocab.to_text()
        for data, replay in ((text, history.corpus), (other, history.replay(other))):
            expected = [token for piece in vocab.pieces(data) for token in piece.tokens]
            assert [(span.id, span.start, span.end) for span in replay.tokens(merges)] == expected
            assert replay.count(merges) == len(expected)


@given(
    text=corpora,
    start=st.integers(0, 20),
    size=st.integers(1, 20),
    split=st.sampled_from([None, "r50k_base"]),
)
def test_the_places_of_the_next_merge_and_ranges_of_tokens(text, start, size, split):
    history = record(text, 5, min_frequency=1, split=split)
    for merges, step in enumerate(history.steps):
        places = history.corpus.next_merges(merges)
        assert [text[a:b] for a, b in places] == [step.pair.merged] * step.saved
        for pair in history.leaders(merges):
            assert len(history.corpus.places(pair, merges)) == pair.count
        assert history.corpus.next_merges(merges, start, start + size) == [
            place for place in places if place[1] > start and place[0] < start + size
        ]
        assert history.corpus.tokens(merges, start, start + size) == [
            span for span in history.corpus.tokens(merges) if span.end > start and span.start < start + size
        ]


@given(text=corpora)
def test_trees_run_from_the_first_state_to_the_last(text):
    history = record(text, 12, min_frequency=1)
    trees = history.corpus.trees(0, len(text))
    assert [tree.span for tree in trees] == history.corpus.tokens(len(history.steps))
    assert [leaf for tree in trees for leaf in leaves(tree)] == history.corpus.tokens(0)
    for tree in filter(lambda tree: tree.parts, trees):
        assert tuple(part.span.text for part in tree.parts) == history.steps[tree.span.step - 1].pair[:2]


@given(text=corpora)
def test_with_the_split_off_the_text_is_one_piece(text):
    history = record(text, 8, split=None)
    word = tuple(bytes([byte]) for byte in text)
    assert [step.pair[:2] for step in history.steps] == plain_merges({word: 1}, 8)
    assert history.result is None


@given(text=texts, other=texts)
def test_the_textbook_variant_replays_as_it_encodes(text, other):
    history = record(text.encode(), 8, min_frequency=1, textbook=True)
    result = tally.train([text], history.alphabet_size + 8, 1, textbook=True)
    assert pairs_of(history.result) == pairs_of(result)
    replay = history.replay(other.encode())
    spans = replay.tokens(len(history.steps))
    assert [span.id for span in spans] == result.textbook.encode(other)
    written = b"".join(replay.text[span.start : span.end] for span in spans)
    assert written == "".join(f"{word}</w>" for word in other.split()).encode()
    assert all(before.end <= after.start for before, after in pairwise(spans))


def test_a_special_is_one_token_throughout():
    history = record(b"ab<s>ab", 1, specials=["<s>"])
    assert [(span.id, span.text) for span in history.corpus.tokens(1)] == [
        (256, b"ab"),
        (257, b"<s>"),
        (256, b"ab"),
    ]
    assert history.corpus.piece_at(3) == (2, 5)
    assert history.corpus.piece_at(7) is None


@pytest.mark.parametrize(("ties", "pair"), [("smallest", (b"a", b"b", 2)), ("largest", (b"c", b"d", 2))])
def test_a_step_shows_its_tie_and_names_the_rule(ties, pair):
    history = record(b"abcdabcd", 1, ties=ties)
    (step,) = history.steps
    assert (step.pair, len(step.ties)) == (pair, 2)
    assert (
        step.explain(ties)
        == f"Seen 2 times, tied with 2 other pairs: the {ties} bytes win. Becomes token 256."
    )
    assert [len(history.leaders(merges)) for merges in (0, 1)] == [4, 3]
    assert history.bytes_per_token(1) == 8 / 6


def test_a_tree_too_large_to_draw_gives_way_to_its_largest_part():
    corpus = record(b"a" * 256, 7).corpus
    assert [tree.span[2:4] for tree in corpus.trees(40, 41)] == [(0, 128)]
    assert [tree.span[2:4] for tree in corpus.trees(40, 41, most_leaves=48)] == [(32, 64)]
