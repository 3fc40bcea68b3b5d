import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tally import files
from tally.cli.main import COMMANDS
from tests.reference import rank_file, tiktoken_encoding

PROGRAM = [sys.executable, "-c", "from tally.cli.main import main; main()"]
PROMPT = "A café for 猫.\nIt's open."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_encoding_does_not_change_the_count(cli, encoding, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_BYTES", 5)
    Path("my prömpt.txt").write_bytes(PROMPT.encode(encoding))
    expected = cli("count", "--text", PROMPT)
    assert expected == (0, f"{len(tiktoken_encoding('o200k_base').encode(PROMPT))}\n", "")
    assert cli("count", "my prömpt.txt") == cli("count", "--file", "my prömpt.txt") == expected
    assert cli("count", stdin=PROMPT.encode(encoding)) == expected


def test_line_ends_are_counted_as_they_are(cli):
    assert cli("encode", stdin=b"a\r\nb").out == "64 370 65\n"


@pytest.mark.parametrize(("start", "offset"), [(b"", 3), (b"\xef\xbb\xbf", 6), (b"a" * 12, 15)])
def test_another_encoding_is_an_error_with_the_offset(cli, monkeypatch, start, offset):
    monkeypatch.setattr(files, "_BLOCK_BYTES", 8)
    code, out, err = cli("count", stdin=start + b"caf\xe9 au lait")
    assert (code, out) == (1, "")
    assert f"byte offset {offset}." in err
    assert "--encoding" in err


def test_encoding_and_raw(cli):
    assert cli("encode", "--encoding", "windows-1252", stdin=b"caf\xe9") == cli("encode", "--text", "café")
    ids = cli("encode", "--raw", stdin=b"caf\xe9\r\n").out
    assert cli("decode", stdin=ids.encode()).out == "caf\udce9\r\n"


def test_several_files(cli):
    Path("a").write_text("one")
    Path("b").write_text("one two")
    assert cli("count", "a", "b").out == "1\ta\n2\tb\n3\ttotal\n"
    assert json.loads(cli("count", "a", "b", "--json").out)["tokens"] == 3


def test_literals_are_text_unless_asked_for(cli):
    arguments = ["count", "--vocab", "cl100k_base", "--text", "a <|endoftext|> b"]
    assert (cli(*arguments).out, cli(*arguments, "--specials").out) == ("8\n", "4\n")


def test_explain_escapes_control_characters(cli):
    assert (
        cli("count", "--explain", "--text", "<b>\x1b\n").out
        == "piece\t1\t<b\npiece\t3\t>\\x1b\\n\ntotal\t4\n"
    )


def test_a_terminal_is_shown_escape_sequences(cli, monkeypatch):
    ids = cli("encode", "--text", "\x1b[2J").out.split()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert cli("decode", *ids).out == "\\x1b[2J\n"


def test_an_estimate_says_so(cli):
    result = cli("count", "--vocab", "estimate@4", "--text", "123456789")
    assert (result.out, "estimate" in result.err) == ("3\n", True)


def test_a_model_picks_the_vocabulary(cli):
    assert cli("encode", "--model", "gpt-4", "--text", "a🦜b").out == "64 9468 99 250 65\n"
    assert cli("decode", "--model", "gpt-4", "[64, 9468, 99, 250, 65]").out == "a🦜b"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("count missing.txt", "cannot read missing.txt"),
        ("count .", "cannot read ."),
        ("count --vocab cl100k", "cl100k_base"),
        ("count --vocab estimate@x", "estimate@4"),
        ("count --encoding klingon", "unknown encoding"),
        ("count --text a --raw", "no effect"),
        ("count --raw --encoding utf-8", "no effect"),
        ("count --vocab r50k_base --model gpt-4", "not both"),
        ("count --nonsense", "tally count --help"),
        ("encode --vocab estimate@4", "no tokens"),
        ("decode 1 two", "item 2, `two`"),
        ("decode 999999", "id 999999"),
        ("nonsense", "No such command"),
    ],
)
def test_failures_exit_1_with_a_message(cli, arguments, message):
    code, out, err = cli(*arguments.split())
    assert (code, out, err[:7]) == (1, "", "error: ")
    assert message in err


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(cli, name):
    assert name in cli("--help").out
    assert cli(name, "--help").out.startswith(f"Usage: tally {name}")


def test_a_bare_locale_no_network_and_a_closed_pipe(tmp_path):
    no_network = "import socket; socket.socket.connect = None; "
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (tmp_path / "long.txt").write_text("猫 " * 100_000, "utf-8")
    command = [
        *PROGRAM[:2],
        no_network + PROGRAM[2],
        "count",
        "--explain",
        "--vocab",
        "r50k_base",
        "long.txt",
    ]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, env=environment, **pipes) as process:
        assert process.stdout.readline().decode() == "piece\t3\t猫\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_importing_tally_loads_nothing_heavy():
    script = "import sys, tally; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"PySide6", "numpy", "tiktoken", "tally.vocab.bundled"} & set(loaded.split())


def test_a_published_rank_file_is_split_by_its_own_pattern(cli, tmp_path):
    path = tmp_path / "ranks.tiktoken"
    path.write_bytes(rank_file("r50k_base.tiktoken").replace(b"\n", b"\r\n"))
    text = "Call 1234567.\n\nNow"
    by_file, by_name = (cli("encode", "--vocab", vocab, "--text", text) for vocab in (path, "r50k_base"))
    assert (
        by_file == by_name == (0, " ".join(map(str, tiktoken_encoding("r50k_base").encode(text))) + "\n", "")
    )


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("tally co", "plain,count"), ("tally fit --tr", "plain,--truncate"), ("tally fit my", "file,my")],
)
def test_the_shell_completes_commands_flags_and_files(typed, offered):
    asked = {"_TALLY_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    program = [sys.executable, "-c", "from tally.cli.main import main; main()"]
    assert subprocess.check_output(program, env=os.environ | asked, text=True).strip() == offered
