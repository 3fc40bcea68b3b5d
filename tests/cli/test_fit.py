import json
import shlex
from pathlib import Path

import pytest

import tally

FLAGS = shlex.split(
    "--limit 14 --reserve 4 --truncate head --segment system:pinned:rules.txt --segment log:OLDEST:a:b.txt "
    "--pool logs=9 --segment-pool log=logs --segment-score log=0.5"
)


@pytest.fixture(autouse=True)
def inputs(cli):
    Path("rules.txt").write_text("Answer briefly.")
    Path("a:b.txt").write_text("one two three four five six seven eight nine ten eleven twelve")


def test_flags_and_a_workspace_give_the_same_plan(cli):
    workspace = tally.Workspace(
        window=18,
        reserve=4,
        truncate=tally.truncate_head(),
        pools=(tally.PoolQuota("logs", 9),),
        segments=(
            tally.pinned("system", "Answer briefly."),
            tally.oldest("log", Path("a:b.txt").read_text()).with_pool("logs"),
        ),
    )
    tally.save_workspace(workspace, "a.tally.json")
    assert "1 oldest log 12->9 suffix omitted=3\n" in workspace.fit().render()
    assert cli("fit", *FLAGS) == cli("fit", "a.tally.json") == (0, workspace.fit().render(), "")
    assert (
        cli("digest", *FLAGS).out == cli("digest", "a.tally.json").out == tally.render_digest(workspace.fit())
    )


def test_json_explain_and_check(cli):
    report = json.loads(cli("fit", *FLAGS, "--json").out)
    assert [report[key] for key in ("used", "limit", "exact", "overflow")] == [12, 14, True, False]
    assert "1 log: truncated. The logs pool was 3 tokens over" in cli("fit", *FLAGS, "--explain").err
    assert (cli("fit", *FLAGS, "--check").code, cli("fit", "--text", "hi", "--check").code) == (1, 0)


def test_emit_text(cli):
    expected = "Answer briefly.| five six seven eight nine ten eleven twelve"
    assert cli("fit", *FLAGS, "--emit", "text", "--separator", "|") == (0, expected, "")
    assert "separator" in cli("fit", *FLAGS, "--emit", "text").err


def test_overflow_is_reported_but_not_emitted(cli):
    arguments = ["fit", "--limit", "1", "--segment", "system:pinned:rules.txt", "--separator", ""]
    assert (cli(*arguments).code, "overflow true" in cli(*arguments).out) == (0, True)
    assert cli(*arguments, "--emit", "text")[:2] == (1, "")


def test_the_original_rules_bring_their_own_defaults(cli):
    report = cli("fit", "--rules", "original", stdin=b"<|endoftext|>\xff").out
    assert "counter cl100k_base exact=true\nwindow 4096\n" in report
    assert "[kept]\n0 pinned system 6\n1 newest payload 2\n" in report


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.tally.json --limit 5", "--limit has no effect with a workspace"),
        ("a.tally.json --reserve 0", "--reserve has no effect with a workspace"),
        ("--limit 5 --window 6", "not both"),
        ("--window 5 --reserve 5", "leaves no room"),
        ("--segment a:first:rules.txt", "ROLE:pinned|newest|middle|oldest:PATH"),
        ("--segment a:oldest:rules.txt --text b", "--text has no effect"),
        ("--segment-score nobody=1", "role nobody"),
        ("--segment-score payload=nan", "ROLE=N"),
        ("--segment-pool payload=docs", "not declared"),
        ("--pool docs", "NAME=QUOTA"),
        ("--rules original --no-refill", "no effect"),
        ("--rules original --separator x", "no effect"),
        ("--rules original --segment-pool payload=docs", "no effect"),
    ],
)
def test_a_flag_that_is_wrong_or_idle_is_an_error(cli, arguments, message):
    code, out, err = cli("fit", *arguments.split())
    assert (code, out) == (1, "")
    assert message in err


def test_a_plan_that_fits_and_is_of_no_use_says_so(cli):
    assert "Nothing is sent" in cli("fit", "--text", "one two", "--limit", 1).err
    assert (
        "Too long for the model" in cli("fit", "--text", " a" * 9000, "--limit", 9999, "--model", "gpt-4").err
    )
