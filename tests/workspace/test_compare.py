from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tally.budget.segment import newest, oldest, pinned
from tally.chat.models import find_model
from tally.vocab.bundled import get_vocab
from tally.workspace.compare import compare, open_snapshot, snapshot
from tally.workspace.model import Workspace
from tally.workspace.requests import import_request
from tally.workspace.sealing import seal_folder
from tests.chat.providers import words

CHAT = Workspace(
    window=100,
    model="gpt-4o",
    segments=(
        pinned("system", words(10)),
        oldest("turn", words(40, "one")),
        newest("turn", words(30, "two")),
    ),
)


def between(before, after):
    return compare(snapshot(before), snapshot(after))


def described(comparison):
    return [change.describe() for change in comparison.changes]


def test_a_new_turn_that_fits_leaves_the_whole_prefix():
    comparison = between(CHAT, replace(CHAT, segments=(*CHAT.segments, newest("turn", words(5)))))
    assert described(comparison) == ["absent → kept, 5"]
    assert comparison.shared_tokens == 80
    assert comparison.after.cost - comparison.before.cost == pytest.approx(
        5 * find_model("gpt-4o").prices.input / 1e6
    )


def test_a_dropped_turn_ends_the_prefix():
    comparison = between(CHAT, replace(CHAT, window=50))
    assert described(comparison) == ["kept, 40 → dropped"]
    assert comparison.summary()[0] == "Tokens: 80 → 40 (-40)"
    assert comparison.summary()[-1] == "Shared prefix: 10 tokens (25%)"


def test_a_row_put_in_front_is_the_only_change():
    comparison = between(CHAT, replace(CHAT, segments=(pinned("date", "Monday"), *CHAT.segments)))
    assert (described(comparison), comparison.shared_tokens) == (["absent → kept, 1"], 0)


def test_an_edit_of_the_same_size_is_a_change_and_shares_what_comes_before_it():
    comparison = between(
        CHAT, replace(CHAT, segments=(pinned("system", words(9) + " else"), *CHAT.segments[1:]))
    )
    assert described(comparison) == ["kept, 10, with other text"]
    assert 5 <= comparison.shared_tokens <= 9


@example("1", "1", "a")
@given(*[st.text("ab '1\né", max_size=30)] * 3)
def test_the_shared_prefix_is_never_more_than_the_ids_share(start, first, second):
    before, after = (Workspace(segments=(newest("text", start + end),)) for end in (first, second))
    shared = between(before, after).shared_tokens
    ids = [get_vocab("o200k_base").encode_string(start + end) for end in (first, second)]
    assert ids[0][:shared] == ids[1][:shared]


def test_another_image_of_the_same_size_ends_the_prefix():
    before, after = (
        import_request(
            [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]}], "gpt-4o"
        )
        for url in ("https://example.com/a.png", "https://example.com/b.png")
    )
    assert between(before, after).shared_tokens == 0
    assert "estimated" in between(before, after).summary()[0]


def test_another_model_shares_no_cache():
    assert "reuse none" in between(CHAT, replace(CHAT, model="gpt-5")).summary()[-1]


@pytest.mark.parametrize("inputs", [True, False])
def test_against_a_sealed_folder(tmp_path, inputs):
    seal_folder(CHAT, tmp_path / "sealed", "a key", inputs=inputs)
    comparison = compare(open_snapshot(tmp_path / "sealed"), snapshot(replace(CHAT, window=50)))
    assert (described(comparison), comparison.shared_tokens) == (["kept, 40 → dropped"], 10)
