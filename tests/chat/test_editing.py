"""Rows that were edited, deleted, added or moved before the request is given back."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tally.budget.errors import FitError
from tally.budget.segment import TruncateStrategy, newest, pinned
from tally.workspace.costs import across_models, workspace_cost
from tally.workspace.model import Workspace
from tally.workspace.request_rows import frame_new_rows, tied_rows
from tally.workspace.requests import (
    count_request,
    count_workspace,
    export_request,
    import_request,
    with_model,
    with_vocab,
)
from tests.chat.providers import APIS, build, faults, messages_of, words

every_api = pytest.mark.parametrize("api", APIS)


def chat(api):
    events = [("user", "One"), ("calls", [("a", "A"), ("b", "B")]), ("assistant", "Two"), ("user", "Three")]
    return import_request(build(api, *events))


def first(workspace, role):
    return [row.role for row in workspace.segments].index(role)


def edit(workspace, role, change):
    rows = list(workspace.segments)
    rows[first(workspace, role)] = change(rows[first(workspace, role)])
    return replace(workspace, segments=tuple(rows))


def without(workspace, indexes):
    return replace(
        workspace, segments=tuple(row for at, row in enumerate(workspace.segments) if at not in indexes)
    )


@every_api
@pytest.mark.parametrize(
    ("role", "old"),
    [("system", "brief"), ("user", "One"), ("tool", "Find it"), ("call", '"q"'), ("result", "A")],
)
def test_an_edit_changes_that_text_and_nothing_else(api, role, old):
    workspace = chat(api)
    new = old[:-1] + "Z" + old[-1]
    edited = edit(workspace, role, lambda row: row.with_text(row.text.replace(old, new)))
    text = json.dumps(export_request(edited))
    assert text.count("Z") == json.dumps(workspace.request).count("Z") + 1
    assert text.replace("Z", "") == json.dumps(workspace.request).replace("Z", "")


def test_a_tool_can_be_replaced_with_json_but_its_typescript_cannot_be_edited():
    workspace = chat("openai-chat")
    edited = edit(workspace, "tool", lambda row: row.with_text('{"parameters": {"type": "object"}}'))
    assert export_request(edited)["tools"][0]["function"]["parameters"] == {"type": "object"}
    with pytest.raises(FitError, match="below its description"):
        export_request(
            edit(workspace, "tool", lambda row: row.with_text(row.text.replace("string", "number")))
        )


@pytest.mark.parametrize(
    ("role", "text", "problem"),
    [
        ("call", '{"q": ', "must stay JSON.*column 7"),
        ("call", "[]", "a JSON object"),
        ("thinking", "Something else", "signed"),
        ("result", " ", "is empty"),
        ("user", b"\xff", "not UTF-8"),
    ],
)
def test_an_edit_that_no_provider_takes_is_refused(role, text, problem):
    with pytest.raises(FitError, match=rf"segment \d+ \({role}\).*{problem}"):
        export_request(edit(chat("anthropic"), role, lambda row: row.with_text(text)))


def test_arguments_that_a_user_lets_be_cut_are_refused():
    workspace = import_request(
        build("openai-chat", ("user", "Go"), ("calls", [(words(500), "ok")])), window=400
    )
    with pytest.raises(FitError, match="takes it only whole"):
        export_request(edit(workspace, "call", lambda row: row.with_truncate(TruncateStrategy.TAIL)))


@every_api
def test_a_call_is_deleted_with_its_result_or_not_at_all(api):
    workspace = chat(api)
    call = {first(workspace, "call")}
    with pytest.raises(FitError, match="without the call"):
        export_request(without(workspace, call))
    request = export_request(without(workspace, tied_rows(workspace, call)))
    assert not faults(api, request)
    assert [row.role for row in import_request(request).segments].count("result") == 1


@every_api
def test_deleting_the_only_tool_and_the_system_prompt_leaves_no_empty_field(api):
    workspace = import_request(build(api, ("user", "Hi")) | {"tool_choice": "auto"})
    request = export_request(without(workspace, {first(workspace, "tool"), first(workspace, "system")}))
    assert not request.keys() & {"tools", "tool_choice", "system", "instructions", "systemInstruction"}


def test_a_tool_that_must_be_called_cannot_be_deleted():
    request = build("anthropic", ("user", "Hi")) | {"tool_choice": {"type": "tool", "name": "find"}}
    request["tools"].append({"name": "other", "input_schema": {}})
    with pytest.raises(FitError, match="call find"):
        export_request(without(import_request(request), {0}))


@every_api
def test_added_rows_become_messages_and_are_counted_as_such(api):
    workspace = chat(api)
    added = (
        pinned("system", "In French."),
        *workspace.segments,
        newest("assistant", "Four"),
        newest("doc", "Five"),
    )
    workspace = frame_new_rows(replace(workspace, segments=added))
    again = import_request(export_request(workspace))
    said = [(row.role, row.text) for row in again.segments]
    assert said[-3:-1] == [("assistant", "Four"), ("user", "Five")]
    assert ("system", "In French.") in said
    assert count_workspace(again).tokens <= count_workspace(workspace).tokens


def test_a_row_added_with_no_overhead_cannot_push_the_request_over_its_limit():
    request = build("openai-chat", ("user", "Hi"), tools=False)
    workspace = import_request(request, window=count_request(request).tokens + 1, reserve=0)
    with pytest.raises(FitError, match="over the limit by 4 tokens"):
        export_request(replace(workspace, segments=(*workspace.segments, newest("user", "More"))))


def test_a_row_added_to_a_plain_input_makes_it_a_list():
    workspace = import_request({"model": "gpt-5", "input": "One"})
    request = export_request(replace(workspace, segments=(*workspace.segments, newest("user", "Two"))))
    assert request["input"] == [{"role": "user", "content": text} for text in ("One", "Two")]


def test_moved_messages_are_sent_in_their_new_order():
    workspace = import_request([{"role": "user", "content": text, "id": text} for text in "abc"], "gpt-4o")
    request = export_request(replace(workspace, segments=workspace.segments[::-1]))
    assert [message["id"] for message in request] == ["c", "b", "a"]


@settings(max_examples=250)
@given(
    st.sampled_from(APIS),
    st.lists(st.tuples(st.sampled_from("mdcrb"), st.integers(0, 99), st.integers(0, 99)), max_size=3),
)
def test_whatever_is_done_to_the_rows_the_request_is_valid_or_refused(api, actions):
    workspace = chat(api)
    rows = list(workspace.segments)
    for action, source, target in actions:
        source, target = source % len(rows), target % len(rows)
        match action:
            case "m":
                rows.insert(target, rows.pop(source))
            case "d":
                del rows[source]
            case "c":
                rows.insert(target, rows[source])
            case "r":
                rows.insert(target, newest(("user", "assistant", "system")[source % 3], "New"))
            case "b":
                rows[source] = rows[source].with_text("")
    try:
        request = export_request(replace(workspace, segments=tuple(rows)))
    except FitError:
        return
    assert not faults(api, request)
    assert messages_of(request)


def test_another_model_keeps_the_edits_and_counts_as_an_import_for_it_would():
    edited = edit(chat("openai-chat"), "user", lambda row: row.with_text(words(90)))
    moved = with_model(edited, "claude-sonnet-4-5")
    assert export_request(moved) == export_request(edited)
    assert count_workspace(moved) == count_request(export_request(edited), "claude-sonnet-4-5")
    assert with_model(moved, "gpt-4o") == edited


def test_another_vocabulary_than_the_models_own_is_not_exact():
    workspace = with_vocab(import_request(build("openai-chat", ("user", "Hi"), tools=False)), "p50k_base")
    assert (workspace.model, workspace.window, workspace.fit().exact) == ("gpt-4o", 128_000, False)


def test_a_workspace_across_models():
    workspace = Workspace(segments=(newest("user", words(10_000)),), reserve=500)
    found = across_models(workspace, ["gpt-4", "gpt-5", "claude-haiku-4-5"])
    assert [(fit.tokens, fit.exact, fit.limit, fit.fits) for fit in found] == [
        (10_000, True, 7692, False),
        (10_000, True, 272_000, True),
        (11_000, False, 199_500, True),
    ]
    assert found[0].cost.input == pytest.approx(10_000 * found[0].model.prices.input / 1e6)


def test_the_reserve_for_an_input_cap_is_not_billed_as_a_reply():
    workspace = import_request({"model": "gpt-5", "input": "Hi", "max_output_tokens": 50})
    assert workspace.reserve == 128_000
    assert workspace_cost(workspace, workspace.fit()).output_tokens == 50
