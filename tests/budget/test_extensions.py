"""The rules beyond the original's. Sealed reports rest on these results, so they may never change."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tally
from tests.budget.helpers import exact, fit, sized, sizes
from tests.strategies import any_bytes

TAIL, HEAD = tally.truncate_tail(), tally.truncate_head()


def test_a_segments_own_strategy_wins():
    digits = tally.oldest("log", "0123456789")
    assert fit(4, [digits.with_truncate(HEAD)], strategy=TAIL).truncated[0].data == b"6789"
    assert sizes(fit(4, [digits.with_truncate(tally.truncate_none())], strategy=TAIL)) == [0]


def test_overhead_counts_in_every_size():
    segment = [sized("oldest", 10, overhead=3)]
    assert "0 oldest turn 13->5 prefix omitted=8\n" in fit(5, segment, strategy=TAIL).render()
    assert sizes(fit(3, segment, strategy=TAIL)) == [0]
    assert sizes(fit(9, [sized("oldest", 0, overhead=7)])) == [7]


class TestSeparator:
    def test_its_tokens_join_each_overhead(self):
        plan = fit(99, [tally.pinned("a", "one"), tally.oldest("b", "two")], separator="--")
        assert (sizes(plan), plan.text()) == ([5, 5], "one--two")

    def test_the_joined_text_decides(self):
        words = [tally.oldest("a", "Hello"), tally.oldest("b", "world")]
        assert fit(2, words, counter=exact("o200k_base"), separator="").text() == "world"
        assert sizes(fit(2, words, counter=exact("o200k_base"))) == [1, 1]

    def test_text_over_the_limit_is_never_given_out(self):
        plan = fit(
            2,
            [tally.pinned("a", "Hello"), tally.pinned("b", "world")],
            counter=exact("o200k_base"),
            separator="",
        )
        assert (plan.overflow, plan.fits) == (False, False)
        with pytest.raises(tally.FitError, match="Joined, the text is over the limit of 2 by 1 token"):
            plan.text()

    def test_there_is_no_text_without_one(self):
        with pytest.raises(tally.FitError, match="separator"):
            fit(9, [sized("oldest", 1)]).text()


class TestGroups:
    def test_they_go_together_and_rank_as_their_best(self):
        call, result = sized("oldest", 50, group="g"), sized("middle", 5, group="g")
        other = sized("oldest", 10, score=9)
        assert sizes(fit(55, [call, result, other])) == [50, 5, 0]
        plan = fit(54, [call, result, other])
        assert sizes(plan) == [0, 0, 10]
        assert [dropped.reason for dropped in plan.dropped] == [
            "over the input limit",
            "dropped with segment 0",
        ]

    def test_they_return_together(self):
        pair = [sized("oldest", 5, group="g")] * 2
        assert sizes(fit(10, [*pair, sized("newest", 99)])) == [5, 5, 0]
        assert sizes(fit(9, [*pair, sized("newest", 99)])) == [0, 0, 0]

    def test_one_member_may_be_cut_for_all(self):
        members = [sized("oldest", tokens, group="g", truncate=TAIL) for tokens in (5, 90)]
        assert sizes(fit(50, members)) == [5, 45]

    def test_one_pools_drop_frees_another_pools_quota(self):
        group = [sized("oldest", 30, group="g", pool="a"), sized("oldest", 10, group="g", pool="b")]
        assert sizes(fit(99, [*group, sized("oldest", 10, pool="b")], pools={"a": 5, "b": 10})) == [0, 0, 10]

    def test_with_a_pinned_member_the_longest_are_cut_to_one_length(self):
        results = [sized("oldest", tokens, group="g", truncate=TAIL) for tokens in (10, 500, 900)]
        segments = [sized("pinned", 1, group="g"), *results, sized("newest", 7)]
        assert sizes(fit(411, segments)) == [1, 10, 200, 200, 0]

    def test_with_a_pinned_member_it_can_overflow(self):
        plan = fit(10, [sized("pinned", 5, group="g"), sized("oldest", 9, group="g")])
        assert plan.render().endswith("* 4 segments that cannot be dropped exceed the input limit\n")


class TestCacheStep:
    def test_the_start_moves_every_fifth_turn(self):
        plans = [fit(2000, [sized("oldest", 100)] * turns, cache_step=500) for turns in range(20, 41)]
        assert [plan.kept[0].index for plan in plans] == [0] + [5] * 5 + [10] * 5 + [15] * 5 + [20] * 5

    def test_newest_segments_are_judged_against_the_limit(self):
        assert sizes(fit(100, [sized("oldest", 20), sized("newest", 90)], cache_step=50)) == [0, 90]


class TestBalance:
    def test_a_huge_segment_is_cut_to_half_before_history_goes(self):
        segments = [*[sized("oldest", 10)] * 8, sized("middle", 900, truncate=TAIL)]
        assert sizes(fit(100, segments)) == [0] * 8 + [100]
        assert sizes(fit(100, segments, balance=True)) == [0] * 3 + [10] * 5 + [50]

    def test_room_that_is_left_goes_back_to_it(self):
        assert sizes(fit(100, [sized("oldest", 70), sized("middle", 900, truncate=TAIL)], balance=True)) == [
            0,
            100,
        ]


segments = st.builds(
    tally.Segment,
    role=st.just("turn"),
    priority=st.sampled_from(tally.Priority),
    data=any_bytes,
    pool=st.sampled_from([None, None, "a", "b"]),
    truncate=st.none() | st.sampled_from(tally.TruncateStrategy),
    overhead=st.integers(0, 3),
    group=st.sampled_from([None, "g", "h"]),
)


@settings(max_examples=300)
@given(
    segments=st.lists(segments, max_size=8),
    limit=st.integers(1, 120),
    separator=st.sampled_from([None, "", "\n\n"]),
    cache_step=st.sampled_from([None, 16]),
    balance=st.booleans(),
)
def test_what_holds_whatever_is_combined(segments, limit, separator, cache_step, balance):
    counter = exact("o200k_base")
    options = {
        "pools": {"a": 20, "b": 40},
        "separator": separator,
        "cache_step": cache_step,
        "balance": balance,
    }
    plan = fit(limit, segments, counter=counter, **options)
    tally.verify_report(plan.render(), tally.render_digest(plan))
    plainly = tally.Counter(counter.name, True, counter.count_bytes)
    assert fit(limit, segments, counter=plainly, **options).outcomes == plan.outcomes

    anchored = {s.group for s in segments if s.priority == "pinned" and s.group}
    sent = [o for o in plan.outcomes if o.fate != "dropped"]
    assert all(o.fate == "kept" for o in plan.outcomes if o.priority == "pinned")
    assert not {o.segment.group for o in sent} & {o.segment.group for o in plan.dropped} - {None}
    assert all(cut.tokens < cut.original_tokens for cut in plan.truncated)
    if not plan.fits:
        assert all(o.priority == "pinned" or o.segment.group in anchored for o in sent)
    elif separator is not None:
        assert counter.count_bytes(plan.prompt_bytes()) + sum(o.segment.overhead for o in sent) <= limit

    bare = [replace(s, truncate=None, overhead=0, group=None) for s in segments]
    as_original = fit(limit, segments, counter=counter, rules=tally.Rules.ORIGINAL, **options)
    without = fit(limit, bare, counter=counter, rules=tally.Rules.ORIGINAL, pools=options["pools"])
    assert as_original.render() == without.render()
