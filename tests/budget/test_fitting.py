import random
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tally
from tally.vocab.chunks import split_evenly
from tests.budget.helpers import BYTES, exact, fit, sized, sizes
from tests.budget.plain import plain_cut, plain_fit
from tests.strategies import any_bytes, noise

segments = st.builds(
    tally.Segment,
    role=st.just("turn"),
    priority=st.sampled_from(tally.Priority),
    data=any_bytes,
    pool=st.sampled_from([None, "a", "b", "c"]),
    score=st.integers(0, 1),
)


@settings(max_examples=200)
@given(
    segments=st.lists(segments, max_size=8),
    limit=st.integers(1, 120),
    strategy=st.sampled_from(tally.TruncateStrategy),
    quotas=st.tuples(*[st.integers(0, 40)] * 3),
)
def test_the_routine_agrees_with_the_rules_as_written(segments, limit, strategy, quotas):
    vocab, pools = tally.get_vocab("o200k_base"), dict(zip("abc", quotas, strict=True))
    plan = fit(limit, segments, counter=tally.cl100k(vocab), pools=pools, strategy=strategy)
    sent, loans = plain_fit(
        lambda data: len(vocab.encode_ordinary_bytes(data)), segments, limit, strategy, pools
    )
    assert [None if o.fate == "dropped" else o.data for o in plan.outcomes] == sent
    assert [(pool.borrowed, pool.lent) for pool in plan.pools] == loans
    assert all(tally.explain(plan, index) for index in range(len(segments)))


@pytest.mark.parametrize("strategy", ["tail", "head", "compress"])
def test_a_cut_through_many_chunks_is_the_plain_cut(strategy):
    vocab, data = tally.get_vocab("cl100k_base"), noise(random.Random(4), 15_000).encode()
    for limit in (40, 5000, 17_001):
        plan = fit(limit, [tally.oldest("log", data)], counter=tally.cl100k(vocab), strategy=strategy)
        expected = plain_cut(lambda part: len(vocab.encode_ordinary_bytes(part)), data, strategy, limit)
        assert plan.truncated[0].data == expected


def test_no_segments_make_an_empty_plan():
    plan = tally.fit(tally.get_vocab("cl100k_base"), [], 0)
    assert (plan.tokens_used, plan.overflow, plan.kept) == (0, False, ())
    assert plan.render().endswith("[pools]\n[kept]\n[truncated]\n[dropped]\n")


def test_a_cut_keeps_whole_characters():
    plan = fit(
        4, [tally.newest("user", "猫猫")], counter=exact("cl100k_base"), strategy=tally.truncate_tail()
    )
    assert (plan.truncated[0].data.decode(), plan.tokens_used) == ("猫", 3)


def test_overflow_names_the_segments_and_the_way_out():
    plan = fit(100, [sized("pinned", 80, "rules"), sized("pinned", 40, "question")])
    assert (plan.overflow, plan.excess) == (True, 20)
    assert plan.render().endswith("-1 pinned *overflow* 20 pinned segments exceed the input limit\n")
    assert tally.explain_overflow(plan) == (
        "Over the limit of 100 by 20 tokens, and rules (80) and question (40) cannot be dropped. "
        "Shorten or unpin one of them or raise the window to 120."
    )


def test_history_does_not_go_for_a_pool_that_is_cut_anyway():
    segments = [sized("oldest", 500), sized("newest", 800, pool="p"), sized("newest", 100, pool="p")]
    assert sizes(fit(1000, segments, pools={"p": 100})) == [500, 0, 100]
    assert sizes(fit(1000, segments, pools={"p": 100}, rules=tally.Rules.ORIGINAL)) == [0, 0, 100]


def test_refill_brings_back_what_one_large_segment_took_along():
    chunks = [sized("middle", tokens, score=score) for tokens, score in [(3500, 3), (1400, 2), (1300, 1)]]
    plan = fit(3000, chunks)
    assert sizes(plan) == [0, 1400, 1300]
    assert tally.explain(plan, 0) == (
        "The prompt was 500 tokens over the limit of 3,000. It is 500 tokens too long for the room left."
    )
    assert tally.explain(fit(3000, chunks, refill=False), 1).endswith("Refill is off.")


def test_a_conversation_gets_no_hole():
    plan = fit(100, [sized("oldest", tokens) for tokens in (10, 200, 30)])
    assert sizes(plan) == [0, 0, 30]
    assert tally.explain(plan, 0).endswith("would leave a hole at turn (segment 1).")


def test_a_second_cut_counts_from_the_source():
    plan = fit(100, [sized("oldest", 500, pool="p")], pools={"p": 300}, strategy=tally.truncate_compress())
    assert plan.truncated[0].data.decode() == "x" * 65 + "\n…[tally: 435 tokens omitted]…\n"
    assert plan.truncated[0].omitted == 435


def test_pools_borrow_in_declared_order():
    plan = fit(
        99, [sized("newest", 22, pool="b"), sized("newest", 3, pool="a")], pools={"a": 10, "b": 10, "c": 10}
    )
    assert plan.loans == (("a", "b", 7), ("c", "b", 5))


def test_literals_are_text_and_estimates_say_so():
    segment = [tally.newest("user", "a <|endoftext|> b")]
    assert tally.fit(tally.get_vocab("cl100k_base"), segment, 99).tokens_used == 8
    assert "counter estimate@4 exact=false\n" in fit(99, segment, counter=tally.estimate(4)).render()
    assert tally.estimate(2).count_bytes("猫".encode() + b"\xff\xfe") == 2


def test_a_segment_is_counted_once_and_forgotten_with_it():
    counted = []
    counter = tally.Counter("mine", True, lambda data: counted.append(data) or len(data))
    segments = [tally.oldest("a", "one"), tally.oldest("b", "two")]
    fit(9, segments, counter=counter)
    for text in ("six", "ten", "four"):
        segments[1] = segments[1].with_text(text)
        assert fit(9, segments, counter=counter).tokens_used == 3 + len(text)
    assert counted == [b"one", b"two", b"six", b"ten", b"four"]
    assert len(counter._measured) == 2


@pytest.mark.parametrize(
    ("config", "segment", "message"),
    [
        (tally.fit_config(BYTES, 8).with_reserve(8), sized("oldest", 1), "reserve of 8 leaves no room"),
        (tally.fit_config(BYTES, 8).with_reserve(-1), sized("oldest", 1), "reserve must be"),
        (tally.fit_config(BYTES, 8), sized("oldest", 1, pool="docs"), "docs, which is not declared"),
        (
            tally.fit_config_pools(tally.fit_config(BYTES, 8), [("a", 1), ("a", 2)]),
            sized("oldest", 1),
            "twice",
        ),
    ],
)
def test_settings_that_make_no_sense(config, segment, message):
    with pytest.raises(tally.FitError, match=message):
        tally.fit_with(config, [segment])
    assert isinstance(tally.fit_with_result(config, [segment]), tally.FitError)


@pytest.mark.parametrize("name", ["", "two words", "a\nused 0", "\x1b[2J", "a\xa0b", "a\u202eb"])
def test_names_that_could_forge_a_report_are_refused(name):
    for make in (
        lambda: tally.pinned(name, ""),
        lambda: tally.with_pool(sized("oldest", 1), name),
        lambda: tally.PoolQuota(name, 1),
        lambda: tally.Counter(name, True, len),
    ):
        with pytest.raises(tally.FitError):
            make()


def test_a_long_run_is_searched_for_safe_points_once_and_not_at_each_probe():
    config = tally.fit_config(tally.cl100k(tally.get_vocab("cl100k_base")), 50).with_strategy("tail")
    with patch("tally.vocab.measure.split_evenly", wraps=split_evenly) as split:
        assert tally.fit_with(config, [tally.newest("run", "a" * 20_000)]).tokens_used == 50
    assert split.call_count == 1


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (sized("newest", 80), "this has a lower priority than turn"),
        (sized("middle", 80, score=1), "this scores lower than turn"),
        (sized("middle", 80), "earlier segments go first"),
    ],
)
def test_the_reason_says_why_this_segment_went_and_not_another(other, reason):
    plan = fit(100, [sized("middle", 50), other])
    assert tally.explain(plan, 0).startswith(f"The prompt was 30 tokens over the limit of 100, and {reason}.")


def test_the_reason_for_a_cut_by_size_or_a_drop_in_an_overflow():
    balanced = fit(100, [sized("oldest", 10), sized("middle", 500)], strategy="tail", balance=True)
    assert "this took over half the room" in tally.explain(balanced, 1)
    assert "no room at all" in tally.explain(fit(100, [sized("oldest", 10), sized("pinned", 500)]), 0)
