"""The chat defaults, through `fit_request`."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tally
from tally.budget.errors import FitError
from tally.workspace.requests import count_request, export_request, fit_request, import_request
from tests.chat.providers import APIS, build, faults, messages_of, words

every_api = pytest.mark.parametrize("api", APIS)
MARKER = "tokens omitted"


def turns(count, size=50):
    return [(role, f"{role}{turn} {words(size)}") for turn in range(count) for role in ("user", "assistant")]


def fit_less(request, by):
    """Fit into `by` tokens less than the request takes, with no margin."""
    workspace = import_request(request, window=count_request(request).tokens - by, reserve=0)
    workspace = replace(workspace, margin=None)
    return json.dumps(export_request(workspace), ensure_ascii=False), workspace.fit()


@every_api
def test_a_request_that_fits_comes_out_equal_and_shares_nothing(api):
    request = build(api, ("user", "Hi"), ("calls", [("x", "y")])) | {"vendor": {"trace": [1, None]}}
    messages_of(request)[-1]["x-note"] = {"kept": True}
    fitted = fit_request(request)
    assert json.dumps(fitted.request) == json.dumps(request)
    fitted.request["vendor"]["trace"].clear()
    request["vendor"]["trace"].append(2)
    assert fitted.workspace.request["vendor"]["trace"] == [1, None]


@every_api
def test_old_turns_go_whole_and_oldest_first(api):
    text, plan = fit_less(build(api, *turns(5), ("user", "Now?")), by=130)
    assert [turn for turn in range(5) if f"user{turn}" in text] == [2, 3, 4]
    assert [turn for turn in range(5) if f"assistant{turn}" in text] == [2, 3, 4]
    assert all(kept in text for kept in ("Be brief.", "Find it.", "Now?"))
    assert not plan.truncated


def test_a_small_old_turn_does_not_return_past_a_large_one():
    events = [
        ("user", "tiny"),
        ("assistant", "ok"),
        ("user", words(500)),
        ("assistant", "ok"),
        ("user", "Now?"),
    ]
    assert "tiny" not in fit_less(build("openai-chat", *events), by=100)[0]


@every_api
def test_a_call_with_large_arguments_goes_with_its_short_result(api):
    request = build(
        api, ("user", "Go"), ("calls", [(words(400), "done")]), ("assistant", "Ok"), ("user", "Now?")
    )
    text, _ = fit_less(request, by=50)
    assert "word" not in text
    assert "done" not in text
    assert not faults(api, json.loads(text))


@every_api
def test_of_two_parallel_results_the_large_one_is_shortened(api):
    request = build(api, ("user", "Go"), ("calls", [("a", words(900)), ("b", "small")]))
    text, plan = fit_less(request, by=600)
    assert [(cut.role, cut.strategy) for cut in plan.truncated] == [("result", "compress")]
    assert MARKER in text
    assert "small" in text
    assert not faults(api, json.loads(text))


@every_api
def test_one_huge_result_is_cut_before_it_pushes_the_history_out(api):
    request = build(api, *turns(3), ("user", "Go"), ("calls", [("a", words(9000))]))
    fitted = fit_request(request, window=3000, reserve=0)
    assert not fitted.plan.dropped
    assert [cut.role for cut in fitted.plan.truncated] == ["result"]


@every_api
def test_a_long_run_of_calls_loses_its_early_steps_and_keeps_the_question(api):
    steps = [("calls", [(f"step{step} {words(60)}", "ok")]) for step in range(6)]
    text, _ = fit_less(build(api, ("user", "The task"), *steps), by=200)
    assert "The task" in text
    assert "step0" not in text
    assert "step5" in text
    assert not faults(api, json.loads(text))


def test_anthropic_keeps_the_only_step_that_thinks():
    request = build(
        "anthropic", ("user", "Task"), *[("calls", [(f"step{n} {words(60)}", "ok")]) for n in range(4)]
    )
    for message in request["messages"][3::2]:
        del message["content"][0]
    text, _ = fit_less(request, by=20)
    assert [step for step in range(4) if f"step{step}" in text] == [0, 2, 3]


def test_the_users_words_are_cut_last():
    request = build("openai-chat", *turns(1), ("user", words(300)), ("calls", [("a", words(300))]))
    assert [cut.role for cut in fit_less(request, by=300)[1].truncated] == ["result"]
    text, plan = fit_less(request, by=500)
    assert [cut.role for cut in plan.truncated] == ["user", "result"]
    assert text.count(MARKER) == 2


def test_a_document_is_cut_and_the_question_beside_it_is_not():
    document = {
        "type": "document",
        "title": "T",
        "source": {"type": "text", "media_type": "text/plain", "data": words(900)},
    }
    request = build("anthropic", ("user", [document, {"type": "text", "text": words(100, "why")}]))
    [cut, question] = json.loads(fit_less(request, by=500)[0])["messages"][0]["content"]
    assert MARKER in cut["source"]["data"]
    assert cut["title"] == "T"
    assert question["text"] == words(100, "why")


def test_the_result_of_a_stored_call_stays_as_it_came():
    stored = {"type": "function_call_output", "call_id": "call_1", "output": words(300)}
    request = {
        "model": "gpt-5",
        "previous_response_id": "resp_1",
        "input": [stored, {"role": "user", "content": words(300)}],
    }
    assert fit_request(request, window=450, reserve=0).request["input"][0] == stored
    with pytest.raises(FitError, match="no valid request fits"):
        fit_request(request, window=250, reserve=0)


def test_arguments_are_never_cut_to_make_a_request_fit():
    with pytest.raises(FitError, match="cannot be dropped"):
        fit_request(build("openai-chat", ("user", "Go"), ("calls", [(words(900), "ok")])), window=500)


def test_a_cut_reply_that_is_to_be_continued_ends_in_no_white_space():
    text, _ = fit_less(build("anthropic", ("user", "Go on"), ("assistant", words(500))), by=200)
    assert json.loads(text)["messages"][-1]["content"].endswith("omitted]…")


def test_a_bare_list_comes_back_as_a_list():
    messages = build("openai-chat", *turns(4), ("user", "Now?"))["messages"]
    assert fit_request(messages, "gpt-4o", window=200).request == [messages[0], *messages[-3:]]


def test_gpt_5_takes_no_more_than_its_input_cap():
    request = build("openai-chat", ("user", "Hi"), system=words(300_000 - 11), tools=False)
    plan = import_request(request, "gpt-5").fit()
    assert (plan.window, plan.tokens_used, plan.excess) == (400_000, 300_000, 28_000)


@pytest.mark.parametrize(
    ("fields", "window", "reserve"),
    [
        ({}, None, 4096),
        ({}, 1000, 250),
        ({"max_completion_tokens": 77}, None, 77),
        ({"max_tokens": None}, None, 4096),
    ],
)
def test_the_reserve_is_the_output_limit_or_a_share_of_the_window(fields, window, reserve):
    workspace = import_request(build("openai-chat", ("user", "Hi")) | fields, window=window)
    assert (workspace.window, workspace.reserve) == (window or 128_000, reserve)


@pytest.mark.parametrize(
    ("api", "tools", "limit"),
    [
        ("openai-chat", False, 1000),
        ("openai-chat", True, 980),
        ("anthropic", False, 850),
        ("gemini", False, 850),
    ],
)
def test_an_estimate_keeps_a_margin(api, tools, limit):
    plan = fit_request(build(api, ("user", "Hi"), tools=tools), window=1100, reserve=100).plan
    assert (plan.limit, plan.exact) == (limit, limit == 1000)


@pytest.mark.parametrize(("model", "hint"), [(None, "names no model"), ("gpt-4o-minni", "gpt-4o-mini")])
def test_without_a_known_model_it_counts_and_asks_for_a_window(model, hint):
    request = build("gemini", ("user", "Hi")) | {"model": model}
    assert not count_request(request).exact
    with pytest.raises(FitError, match=f"a model or a window.*{hint}"):
        fit_request(request)
    assert fit_request(request, window=1000).request == request


def test_with_a_cache_step_the_start_moves_about_every_fifth_turn():
    messages, starts = [], []
    for turn in range(40):
        messages.append({"role": "user", "content": f"{turn} {words(95)}"})
        workspace = replace(import_request(messages, "gpt-4o", 2000, 0), cache_step=500)
        starts.append(int(export_request(workspace)[0]["content"].split()[0]))
    moves = [turn for turn, (before, after) in enumerate(pairwise(starts), 1) if before != after]
    assert moves == [19, 24, 29, 34, 39]


@every_api
def test_a_fitted_request_seals_and_recomputes_without_the_model_table(api, tmp_path, monkeypatch):
    fitted = fit_request(build(api, *turns(9), ("user", "Go"), ("calls", [("a", words(900))])), window=1500)
    tally.seal_folder(fitted.workspace, tmp_path / "sealed", "a key")
    assert json.loads((tmp_path / "sealed" / "request.json").read_bytes()) == fitted.request
    (tmp_path / "models.toml").write_text("not TOML, so that any look-up fails")
    monkeypatch.setenv("TALLY_MODELS", str(tmp_path / "models.toml"))
    assert tally.verify_folder(tmp_path / "sealed", "a key").verified


_sizes = st.sampled_from([1, 8, 60, 400]).map(words)
_steps = st.lists(
    st.tuples(st.just("calls"), st.lists(st.tuples(_sizes, _sizes), min_size=1, max_size=3)), max_size=3
)


@settings(max_examples=150)
@given(st.sampled_from(APIS), st.lists(st.tuples(_sizes, _steps), min_size=1, max_size=5), st.floats(0.05, 1))
def test_any_chat_fitted_to_any_size_is_valid_and_has_no_hole(api, chat, share):
    events = [event for asked, steps in chat for event in [("user", asked), *steps, ("assistant", "Ok")]]
    request = build(api, *events[:-1])
    workspace = import_request(request, window=int(count_request(request).tokens * share) + 1, reserve=0)
    plan = workspace.fit()
    old = [outcome.fate == "dropped" for outcome in plan.outcomes if outcome.priority == "oldest"]
    assert old == sorted(old, reverse=True)
    if plan.overflow:
        assert all(old)
        return
    fitted = export_request(workspace)
    assert not faults(api, fitted)
    assert count_request(fitted).tokens <= plan.limit


@settings(max_examples=80)
@given(
    st.sampled_from(APIS),
    st.lists(st.tuples(_sizes, _steps), min_size=3, max_size=10),
    st.sampled_from([60, 150, 400, 700, 1000, 2000]),
)
def test_leaving_hopeless_turns_uncounted_changes_nothing(api, chat, window):
    def outcome(work):
        try:
            return work()
        except FitError as error:
            return str(error)

    events = [event for asked, steps in chat for event in [("user", asked), *steps, ("assistant", "Ok")]]
    request = build(api, *events[:-1], tools=False)
    plainly = outcome(lambda: export_request(import_request(request, window=window, reserve=0)))
    with patch("tally.workspace.request_history._FIRST_BATCH", 1):
        assert outcome(lambda: fit_request(request, window=window, reserve=0).request) == plainly


def test_the_plan_of_a_long_chat_lists_every_turn():
    fitted = fit_request(build("openai-chat", *turns(200), ("user", "Go")), window=1000, reserve=0)
    assert len(fitted.plan.dropped) == 402 - len(fitted.request["messages"]) > 300
    assert export_request(fitted.workspace, fitted.plan) == fitted.request


def test_a_huge_result_in_a_recent_turn_does_not_make_the_turns_before_it_hopeless():
    events = [*turns(40, 1), ("user", "Look"), ("calls", [("a", words(9000))]), ("user", "Go")]
    assert "user0 " in json.dumps(fit_request(build("openai-chat", *events), window=2000, reserve=0).request)


def too_long(api):
    request = build(api, ("user", words(90)), ("calls", [("q", words(70))]), system=words(900))
    return {key: value for key, value in request.items() if key != "max_tokens"}


@every_api
@pytest.mark.parametrize("reserve", [None, 700])
def test_the_window_that_an_overflow_asks_for_is_just_enough(api, reserve):
    request = too_long(api)
    with pytest.raises(FitError) as caught:
        fit_request(request, window=800, reserve=reserve)
    window = int(re.search(r"raise the window to ([\d,]+)", str(caught.value))[1].replace(",", ""))
    assert fit_request(request, window=window, reserve=reserve).plan.fits
    with pytest.raises(FitError):
        fit_request(request, window=window - 1, reserve=reserve)


@every_api
def test_the_reserve_that_an_overflow_asks_for_is_enough(api):
    request = too_long(api)
    with pytest.raises(FitError) as caught:
        fit_request(request, window=3000, reserve=2500)
    reserve = int(re.search(r"lower the reserve to ([\d,]*\d)", str(caught.value))[1].replace(",", ""))
    assert fit_request(request, window=3000, reserve=reserve).plan.fits


@pytest.mark.parametrize(
    ("model", "size", "advice"),
    [
        ("gpt-5", 280_000, r"them or choose a model that takes 280,0\d\d tokens of input"),
        ("gpt-4", 7000, r"lower the reserve to 1,1\d\d or choose a model with a window of 9,3\d\d"),
    ],
)
def test_an_overflow_never_asks_for_more_than_the_model_has(model, size, advice):
    with pytest.raises(FitError, match=advice):
        fit_request(build("openai-chat", ("user", "Hi"), system=words(size), tools=False), model)


@pytest.mark.parametrize(
    ("api", "mode"),
    [
        ("openai-chat", {"response_format": {"type": "json_object"}}),
        ("openai-responses", {"text": {"format": {"type": "json_object"}}}),
    ],
)
def test_json_mode_is_never_sent_without_the_word(api, mode):
    old_turn = [("user", f"Reply in JSON. {words(300)}"), ("assistant", "{}")]
    with pytest.raises(FitError, match='the word "JSON"'):
        fit_request(build(api, *old_turn, ("user", "Now?"), tools=False) | mode, window=100)
    assert fit_request(build(api, *old_turn, ("user", "Json?"), tools=False) | mode, window=100).plan.dropped


def test_an_output_limit_written_as_a_float_is_reserved():
    assert import_request(build("openai-chat", ("user", "Hi")) | {"max_tokens": 9000.0}).reserve == 9000


def test_a_fitted_request_says_what_was_not_counted():
    request = {"model": "gpt-4o", "messages": [{"role": "user", "content": [{"type": "file", "file": {}}]}]}
    assert "Sent but not counted: file." in fit_request(request).notes


def test_blocks_with_no_type_are_refused_and_not_counted_as_nothing():
    with pytest.raises(tally.RequestError, match=r"content\[0\].type: expected a string"):
        fit_request({"messages": [{"role": "user", "content": [{"text": words(900)}]}]}, window=100)


def test_a_refusal_has_no_published_framing():
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": None, "refusal": "No."}]
    assert not count_request(messages, "gpt-4o").exact


def test_a_request_with_no_window_is_not_sealed(tmp_path):
    with pytest.raises(FitError, match="give a model or a window"):
        tally.seal_folder(import_request([{"role": "user", "content": "Hi"}]), tmp_path / "out", "key")
