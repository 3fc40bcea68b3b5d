import json

import pytest

from tally.chat.models import find_model, table_date
from tests.chat.providers import build, words

HELLO = {"model": "gpt-4o", "messages": [{"role": "user", "content": "Hello"}]}


@pytest.fixture
def save(tmp_path):
    def write(name, *values, encoding="utf-8"):
        (tmp_path / name).write_text("\n".join(map(json.dumps, values)), encoding)
        return name

    return write


def long_chat(api="openai-chat"):
    return build(api, ("user", words(400)), ("assistant", "Ok"), ("user", "Now?"), tools=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_count_prints_only_the_number(cli, save, encoding):
    assert cli("count", "--request", save("r.json", HELLO, encoding=encoding)) == (0, "8\n", "")


def test_an_estimate_says_so(cli, save):
    arguments = ("count", "--request", save("r.json", HELLO), "--model", "claude-opus-4-5")
    assert "estimate" in cli(*arguments).err
    assert json.loads(cli(*arguments, "--json").out)["exact"] is False
    assert "Estimated" in cli(*arguments, "--cost").out


def test_explain_lists_the_rows_as_text(cli):
    request = [{"role": "user", "content": "\x1b[2J"}]
    result = cli(
        "count", "--request", "-", "--model", "gpt-4", "--explain", stdin=json.dumps(request).encode()
    )
    assert result.out == "user\t7\t\\x1b[2J\nframing\t3\tadded by the provider\ntotal\t10\n"


def test_cost_is_per_request_and_per_thousand_with_the_date(cli, save):
    cost = json.loads(cli("count", "--request", save("r.json", HELLO), "--cost", "--json").out)["cost"]
    assert cost["input_per_1000"] == pytest.approx(8 * find_model("gpt-4o").prices.input / 1000)
    text = cli("count", "--text", "Hello", "--model", "gpt-4o", "--cost").out
    assert "per 1,000" in text
    assert table_date() in text


def test_an_imported_workspace_fits_as_the_request_does(cli, save, tmp_path):
    request = save("r.json", long_chat("anthropic"))
    (tmp_path / "w.tally.json").write_text(cli("import", request, "--window", 300).out, "utf-8")
    direct = cli("fit", "--request", request, "--window", 300, "--emit", "request")
    assert json.loads(direct.out)["messages"] == [{"role": "user", "content": "Now?"}]
    assert "margin of 15%" in direct.err
    assert cli("fit", "w.tally.json", "--emit", "request") == direct


@pytest.mark.parametrize("margin", ["40%", "40", "0.4"])
def test_the_margin_can_be_set(cli, save, margin):
    result = cli(
        "fit", "--request", save("r.json", long_chat("gemini")), "--limit", 1000, "--margin", margin, "--json"
    )
    assert json.loads(result.out)["limit"] == 600


def test_a_log_offers_a_choice(cli, save):
    log = save("log.jsonl", long_chat(), HELLO)
    refused = cli("count", "--request", log)
    assert refused.code == 1
    assert "line 2: gpt-4o, 1 message, “Hello”" in refused.err
    assert cli("count", "--request", log, "--line", 2).out == "8\n"


def test_a_request_with_no_model_imports_and_asks_for_one_to_fit(cli, save, tmp_path):
    imported = cli("import", save("r.json", HELLO["messages"]))
    assert imported.code == 0
    (tmp_path / "w.tally.json").write_text(imported.out, "utf-8")
    for arguments in (["w.tally.json"], ["--request", "r.json"]):
        assert "give a model or a window" in cli("fit", *arguments).err


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("fit --request r.json --limit 5 --emit request", "no valid request fits"),
        ("fit --request r.json --truncate head", "no effect"),
        ("fit --text a --emit request", "not imported from a request"),
        ("fit --text a --line 2", "no effect"),
        ("fit --request r.json --margin lots", "15%"),
        ("count --request r.json --model gpt4o", "Did you mean gpt-4o"),
        ("count --request r.json --line 4", "no request on line 4"),
        ("count --request r.json --text a", "no effect"),
        ("count --text a --cost", "needs a model"),
        ("models gpt4o", "Did you mean gpt-4o"),
    ],
)
def test_mistakes_are_named(cli, save, arguments, problem):
    save("r.json", HELLO)
    result = cli(*arguments.split())
    assert (result.code, result.out) == (1, "")
    assert problem in result.err


def test_models_lists_and_searches(cli):
    lines = cli("models", "gpt-5").out.splitlines()
    assert lines[1].split()[:5] == ["gpt-5", "o200k_base", "400,000", "272,000", "128,000"]
    assert table_date() in lines[-1]
    listed = json.loads(cli("models", "claude", "--json").out)["models"]
    assert {(model["provider"], model["exact"]) for model in listed} == {("anthropic", False)}


def test_models_shows_a_request_on_several(cli, save):
    lines = cli("models", "--for", save("r.json", HELLO), "gpt-4", "claude-haiku-4-5").out.splitlines()
    assert [line.split()[:4] for line in lines[1:3]] == [
        ["gpt-4", "exact", "yes", "8"],
        ["claude-haiku-4-5", "estimate", "yes", "8"],
    ]


def test_diff(cli, save, tmp_path):
    request = save("r.json", long_chat())
    (tmp_path / "w.tally.json").write_text(cli("import", request, "--window", 100).out, "utf-8")
    lines = cli("diff", request, "w.tally.json").out.splitlines()
    assert lines[:3] == [
        "1 user: kept, 404 → dropped",
        "2 assistant: kept, 5 → dropped",
        "Tokens: 425 → 16 (-409)",
    ]
    assert json.loads(cli("diff", request, "w.tally.json", "--json").out)["shared_prefix"] == 7
    assert cli("diff", request, request).out.startswith("No segment changed.")


def test_import_never_writes_over_its_log(cli, save, tmp_path):
    assert "one of the inputs" in cli("import", save("log", HELLO, HELLO), "--line", 1, "--out", "log").err
    assert len((tmp_path / "log").read_text().splitlines()) == 2


@pytest.mark.parametrize("log", ['{0}\n{0}\n{{"input": [1]}}\n{{"model":', '[{0}, {0}, {{"input": [1]}}]'])
def test_a_broken_entry_does_not_hide_the_rest_of_a_log(cli, log):
    text = log.format(json.dumps(HELLO)).encode()
    assert cli("count", "--request", "-", "--line", 2, stdin=text) == (0, "8\n", "")
    assert cli("count", "--request", "-", "--line", 3, stdin=text).code == 1


def test_a_request_taken_for_something_else_gets_the_way_out(cli, save):
    assert "`tally import`" in cli("fit", save("r.json", HELLO)).err
    assert "--emit request" in cli("fit", "--request", "r.json", "--emit", "text").err
