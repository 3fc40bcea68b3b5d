"""Taking requests apart, counting them, and refusing what is none."""

import base64
import json
import struct
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tally.chat.errors import RequestError
from tally.chat.reading import looks_like_request, read_requests
from tally.errors import TallyError
from tally.workspace.file import dump_workspace
from tally.workspace.requests import count_request, export_request, fit_request, import_request, request_notes
from tests.chat.providers import APIS, build

HELLO = {"model": "gpt-4o", "messages": [{"role": "user", "content": "Hello"}]}


def png(width, height):
    header = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height) + b"\x08\x02" + bytes(99)
    return base64.b64encode(header).decode()


def tokens_by_role(request, model=None):
    return {outcome.role: outcome.tokens for outcome in import_request(request, model).fit().outcomes}


def test_plain_chat_is_counted_exactly():
    assert count_request(HELLO) == (3 + 1 + 1 + 3, True)
    assert count_request(HELLO, "gpt-5") == (7, True)
    assert count_request([{"role": "user", "name": "ann", "content": "Hello"}], "gpt-4") == (10, True)


@pytest.mark.parametrize("api", APIS)
def test_each_part_has_a_row_and_a_tool_raises_the_total(api):
    events = [("user", "Hi"), ("calls", [("a", "A"), ("b", "B")])]
    rows = [row for row in import_request(build(api, *events)).segments if row.role != "thinking"]
    assert " ".join(row.role for row in rows) == "tool system user call call result result framing"
    assert (rows[0].name, rows[0].priority, rows[1].priority) == ("find", "pinned", "pinned")
    assert count_request(build(api, *events)).tokens > count_request(build(api, *events, tools=False)).tokens


def test_an_openai_tool_is_shown_as_the_model_sees_it():
    node = {"properties": {"kids": {"type": "array", "items": {"$ref": "#/$defs/Node"}}}}
    properties = {"unit": {"enum": ["C", "F"], "description": "Of heat."}, "tree": {"$ref": "#/$defs/Node"}}
    schema = {"properties": properties, "required": ["unit"], "$defs": {"Node": node}}
    tool = {"type": "function", "function": {"name": "f", "description": "Does f.", "parameters": schema}}
    assert import_request(HELLO | {"tools": [tool]}).segments[0].text == (
        '// Does f.\ntype f = (_: {\n// Of heat.\nunit: "C" | "F",\ntree?: { kids?: Node[] },\n}) => any;\n\n'
    )


@pytest.mark.parametrize(
    ("model", "size", "detail", "tokens"),
    [
        ("gpt-4o", (1024, 1024), "high", 765),
        ("gpt-4o", (2048, 4096), "high", 1105),
        ("gpt-4o", (100, 100), "auto", 255),
        ("gpt-4o", (4096, 8192), "low", 85),
        ("gpt-4o-mini", (1024, 1024), "high", 25_501),
        ("gpt-5", (1024, 1024), "high", 630),
        ("gpt-4.1-mini", (1024, 1024), "high", 1659),
        ("o4-mini", (1800, 2400), "high", 2498),
        ("claude-sonnet-4-5", (1000, 1000), "high", 1334),
        ("gemini-2.5-flash", (1000, 700), "high", 516),
    ],
)
def test_images(model, size, detail, tokens):
    image = {
        "type": "image_url",
        "image_url": {"url": f"data:image/png;base64,{png(*size)}", "detail": detail},
    }
    messages = [{"role": "user", "content": [image, {"type": "text", "text": "What is it?"}]}]
    assert tokens_by_role(messages, model)["image"] == tokens


@pytest.mark.parametrize(
    ("block", "name"),
    [
        ({"type": "input_image", "image_url": f"data:image/png;base64,{png(30, 20)}"}, "30 × 20"),
        ({"type": "image", "source": {"type": "base64", "data": png(30, 20)}}, "30 × 20"),
        ({"inline_data": {"mime_type": "image/png", "data": png(30, 20)}}, "30 × 20"),
        ({"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}, "1024 × 1024, assumed"),
        ({"type": "image", "source": {"type": "base64", "data": png(30, 20)[:18]}}, "1024 × 1024, assumed"),
    ],
)
def test_an_images_size_is_read_or_said_to_be_assumed(block, name):
    workspace = import_request([{"role": "user", "content" if "type" in block else "parts": [block]}])
    assert workspace.segments[0].name == name
    assert ("assumed" in name) == ("assumed" in request_notes(workspace)[-1])


def test_a_block_of_unknown_type_is_kept_and_flagged():
    request = HELLO | {"messages": [{"role": "user", "content": [{"type": "hologram", "depth": 3}]}]}
    fitted = fit_request(request)
    assert fitted.request == request
    assert "exact=false" in fitted.plan.render()
    assert fitted.plan.kept[0].role == "uncounted"
    assert request_notes(fitted.workspace)[-1] == "Sent but not counted: hologram."


def test_an_sdks_message_objects_are_taken():
    class Message:
        def model_dump(self, **options):
            return {"role": "user", "content": "Hello"}

    assert count_request([Message()], "gpt-4o").tokens == 8


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"messages": [\n{"role": "user",}]}', "line 2, column 1[67]"),
        ('{"id": "x", "choices": [{"message": {}}]}', "a response, not the request"),
        ('{"type": "message", "role": "assistant", "content": [], "stop_reason": "end_turn"}', "a response"),
        ('{"prompt": "Hi"}', 'expected `messages`.*found "prompt"'),
        (
            '{"messages": [{"role": "user", "content": 5}]}',
            r"messages\[0\].content: expected a string or a list, found a number",
        ),
        (
            '{"messages": [{"role": "bot", "content": ""}]}',
            r'messages\[0\].role: expected one of .* found "bot"',
        ),
        ('{"messages": []}', "at least one message"),
        ('{"contents": [{"role": "user"}]}', r"contents\[0\].parts: expected a list"),
        ('["Hi"]', r"\[0\]: expected an object"),
        (f"{json.dumps(HELLO)}\n\n{{oops", "line 3 is not JSON at column 2"),
        (f"```json\n{json.dumps(HELLO)}\n```", "line 1, column 1.*Markdown"),
        (" \n", "is empty"),
    ],
)
def test_what_is_no_request_is_refused_with_the_place(text, problem):
    with pytest.raises(RequestError, match=f"^pasted.*{problem}"):
        _ = read_requests(text, "pasted")[-1].body


def test_a_log_that_is_still_being_written_offers_its_whole_lines():
    whole, cut_off = read_requests(f'{json.dumps(HELLO)}\n{{"model":', "log")
    assert (whole.body, cut_off.label) == (HELLO, "line 2: cannot be read")


def test_a_broken_line_among_bare_messages_is_refused():
    with pytest.raises(RequestError, match="line 2 is not JSON"):
        read_requests('{"role": "user", "content": "Hi"}\n{"role":', "log")


def test_half_an_emoji_is_refused_with_its_place():
    with pytest.raises(RequestError, match=r"\[0\].content: character 2"):
        count_request([{"role": "user", "content": "Hi\ud83d"}])


def test_a_log_offers_its_requests_and_passes_over_responses():
    gemini = {"contents": [{"parts": [{"text": "Hi\nthere"}]}]}
    lines = [
        HELLO,
        {"choices": []},
        {"custom_id": "1", "body": HELLO},
        {"model": "gemini-2.5-pro", "request": gemini},
    ]
    found = read_requests("\r\n".join(map(json.dumps, lines)), "log")
    assert [(each.line, each.body) for each in found] == [(1, HELLO), (3, HELLO), (4, gemini)]
    assert (found[2].label, found[2].model) == (
        "line 4: gemini-2.5-pro, 1 message, “Hi there”",
        "gemini-2.5-pro",
    )


def test_a_message_on_each_line_is_one_conversation():
    [found] = read_requests('{"role": "user", "content": "a"}\n{"role": "assistant", "content": "b"}', "log")
    assert len(found.body) == 2


def test_requests_are_told_from_other_pasted_text():
    meant = [json.dumps(HELLO), json.dumps(HELLO)[:-9], json.dumps(HELLO["messages"]), '{"choices": []}']
    assert all(map(looks_like_request, meant))
    assert not any(
        map(looks_like_request, ["Hello", '{"role": "admin"}', dump_workspace(import_request(HELLO))])
    )


def _places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


@settings(max_examples=500)
@given(
    st.sampled_from(APIS),
    st.integers(0, 999),
    st.sampled_from([None, 0, True, "", "x", [], [1], [[]], [{}], {}, {"type": []}, "\ud83d"]),
)
def test_any_value_in_any_place_is_given_back_or_refused_in_words(api, place, value):
    request = json.loads(json.dumps(build(api, ("user", "Hi"), ("calls", [("a", "A")]), ("assistant", "Ok"))))
    places = list(_places(request))
    node, key = places[place % len(places)]
    node[key] = value
    with suppress(TallyError):
        assert fit_request(request, window=9000).request == request


def test_a_list_of_requests_is_a_log():
    found = read_requests(json.dumps([HELLO, {"body": HELLO}], indent=2), "log")
    assert [(each.line, each.label[:7], each.body) for each in found] == [
        (1, "item 1:", HELLO),
        (2, "item 2:", HELLO),
    ]


def test_an_input_of_null_stays_null():
    request = {"model": "gpt-5", "previous_response_id": "resp_1", "instructions": "Go on.", "input": None}
    assert export_request(import_request(request)) == request


@pytest.mark.parametrize(
    ("model", "vocab", "why"),
    [
        ("claude-sonnet-4-5", None, "is not public"),
        ("deepseek-chat", None, "stands in for the tokenizer of deepseek-chat"),
        ("gpt-4o", "cl100k_base", "cl100k_base stands in"),
        ("no-such-model", None, "no model is named"),
    ],
)
def test_an_estimate_gives_its_true_reason(model, vocab, why):
    assert why in request_notes(import_request(HELLO, model, vocab=vocab))[0]
