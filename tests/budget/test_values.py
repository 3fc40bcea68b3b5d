"""Counters and plans as values that an application copies, compares and sends to other processes."""

import copy
import pickle
from dataclasses import replace

import pytest

import tally
from tally.workspace.counters import open_counter

SEGMENTS = [tally.pinned("system", "Be brief."), tally.newest("user", "Hello there")]


def test_the_same_fit_gives_an_equal_plan():
    vocab = tally.get_vocab("cl100k_base")
    assert tally.fit(vocab, SEGMENTS, 4) == tally.fit(vocab, SEGMENTS, 4) != tally.fit(vocab, SEGMENTS, 5)
    assert tally.estimate(4) == tally.estimate(4)


@pytest.mark.parametrize("vocab", ["estimate@4", "r50k_base", "estimate@r50k_base+10%"])
def test_a_plan_can_be_pickled(vocab):
    plan = tally.fit_with(tally.fit_config(open_counter(vocab), 4), SEGMENTS)
    assert pickle.loads(pickle.dumps(plan)).render() == plan.render()


def test_a_copied_counter_does_not_take_new_segments_for_old_ones():
    config = tally.fit_config(tally.Counter("bytes", True, len), 10_000)
    old = [tally.newest("user", "x") for _ in range(1000)]
    tally.fit_with(config, old)
    copied = copy.deepcopy(config)
    del old
    assert tally.fit_with(copied, [tally.newest("user", "xyz") for _ in range(1000)]).tokens_used == 3000


@pytest.mark.parametrize("tokens", [1.25, -1, [1, 2]])
def test_a_counter_must_give_a_whole_number(tokens):
    with pytest.raises(tally.FitError, match="count that a counter gives"):
        tally.fit_with(tally.fit_config(tally.Counter("mine", True, lambda data: tokens), 9), SEGMENTS)


def test_a_vocabulary_is_no_counter():
    with pytest.raises(tally.FitError, match=r"cl100k\(vocab\)"):
        tally.fit_config(tally.get_vocab("cl100k_base"), 100)


def test_any_buffer_is_bytes():
    vocab = tally.get_vocab("cl100k_base")
    assert tally.encode(vocab, bytearray(b"hi")) == tally.encode(vocab, memoryview(b"hi")) == [6151]


def test_settings_made_step_by_step_equal_those_given_at_once():
    config = tally.fit_config(tally.estimate(4), 100)
    changed = config.with_separator("\n").with_cache_step(8).with_balance(True).with_rules("original")
    assert changed == replace(config, separator="\n", cache_step=8, balance=True, rules="original")
    assert SEGMENTS[1].with_group("turn") == replace(SEGMENTS[1], group="turn")
