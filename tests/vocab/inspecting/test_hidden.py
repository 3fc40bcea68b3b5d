"""What costs tokens unseen."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tally
from tally.vocab.inspecting.hidden import KINDS, hidden_costs, without
from tests.strategies import any_bytes

KIND = {kind.name: kind for kind in KINDS}
SCOTLAND = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


def count(data):
    return tally.count_bytes(tally.get_vocab("cl100k_base"), data, specials=False)


@pytest.mark.parametrize(
    ("name", "text", "mended"),
    [
        (
            "Zero-width characters",
            "pass\u200bword so\xadft a\u200db hi\U000e0041\U000e0042",
            "password soft ab hi",
        ),
        ("Look-alike characters", "p\u0430yment\xa0\ufb01le \uff21\uff22 \u0421at", "payment file AB Cat"),
        ("Curly quotes", "it\u2019s \u201cso\u201d", 'it\'s "so"'),
        ("Decomposed accents", "re\u0301sume\u0301 \u1112\u1161\u11ab", "résumé 한"),
        ("Runs of white space", "a    b  \n\n\n\n    c\t", "a b\n\n    c"),
        ("CRLF line ends", "a\r\nb\r\nc\rd", "a\nb\nc\rd"),
        (
            r"\u escapes",
            r'"Zo\u00eb \ud83e\udd9c \\u00eb \u0022 \u000a \ud83e"',
            r'"Zoë 🦜 \\u00eb \u0022 \u000a \ud83e"',
        ),
        (
            "Indentation in JSON",
            'See {\n  "a b": [\n    1,\n    "x, y"\n  ]\n}\n  ok',
            'See {"a b":[1,"x, y"]}\n  ok',
        ),
    ],
)
def test_each_kind_is_found_with_the_tokens_that_mending_it_saves(name, text, mended):
    [cost] = hidden_costs(text.encode(), count)
    assert cost.kind.name == name
    assert without(text.encode(), cost.kind).decode() == mended
    assert cost.saving == count(text.encode()) - count(mended.encode())


@pytest.mark.parametrize(
    "text",
    [
        "",
        f"👩\u200d👩\u200d👧 {SCOTLAND} ❤\ufe0f",
        "می\u200cخواهم नमस्ते",
        "Россия и Европа, οδός, IT-сектор",
        "def f():\n    return 1\n\nx = 2\n",
        'x = {\n    "a": f(1),\n}\nint y[] = {\n  1, 2\n};',
        '{\n  "a": [1 2]\n}',
        '{"said": "\u201cyes\u201d, \\"no\\"   or  not"}',
    ],
)
def test_what_belongs_in_a_text_is_left_alone(text):
    assert hidden_costs(text.encode(), count) == []


def test_places_are_in_bytes_and_the_dearest_kind_comes_first():
    data = "猫\u200b猫\r\n".encode() + b"\xff" + "p\u0430ym\u0435nt".encode()
    costs = hidden_costs(data, count)
    assert [cost.saving for cost in costs] == sorted((cost.saving for cost in costs), reverse=True)
    places = {
        cost.kind.name: [data[start:end].decode() for start, end in cost.places(0, 99)] for cost in costs
    }
    assert places == {
        "Zero-width characters": ["\u200b"],
        "CRLF line ends": ["\r\n"],
        "Look-alike characters": ["\u0430", "\u0435"],
    }


strings = st.text() | st.text(' "\\a\u201c\u2019')
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | strings,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=40)
@given(values, st.sampled_from([1, 4, "\t"]))
def test_mending_json_keeps_its_value(value, indent):
    data = json.dumps({"key": value}, indent=indent).encode()
    assert (
        without(data, KIND["Indentation in JSON"])
        == json.dumps({"key": value}, separators=(",", ":")).encode()
    )
    for name in r"\u escapes", "Runs of white space", "Curly quotes":
        data = without(data, KIND[name])
        assert json.loads(data) == {"key": value}


@settings(max_examples=50)
@given(any_bytes)
def test_a_kind_is_reported_exactly_when_mending_changes_the_text(data):
    reported = {cost.kind for cost in hidden_costs(data, len)}
    assert reported == {kind for kind in KINDS if without(data, kind) != data}
