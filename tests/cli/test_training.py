import json
from pathlib import Path

import pytest

import tally

TEXT = "The lowest tower in New York, No. 12, is lower than the newest tower in New York.\n" * 3
TRAIN = ("train", "corpus.txt", "--vocab-size", 290, "--out", "v.txt")


@pytest.fixture(autouse=True)
def corpus(cli):
    Path("corpus.txt").write_bytes(TEXT.encode())


def test_a_file_a_folder_and_standard_input_train_alike(cli):
    Path("folder").mkdir()
    Path("folder/a.txt").write_bytes(TEXT.encode("utf-16"))
    for inputs in (["corpus.txt"], ["folder"], [], ["-"]):
        result = cli("train", *inputs, *TRAIN[2:], "--special", "<s>", stdin=TEXT.encode())
        summary = "33 merges, 290 tokens in all. Stopped because the vocabulary reached the size asked for.\n"
        assert result == (0, summary, "")
        assert Path("v.txt").read_bytes().decode() == tally.train([TEXT], 290, 2, ["<s>"]).to_text()


def test_every_flag_reaches_the_file(cli):
    values = {"split": "o200k_base", "ties": "largest", "first_lines": 2, "first_bytes": 99, "seed": 5}
    values |= {"min_piece_count": 1, "min_saving": 0.001, "sample_merges": 0.5, "min_frequency": 0}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
    report = cli(*TRAIN, *flags, "--once-per-document", "--normalize=lower", "--symbol=No.", "--json")
    expected = tally.train([TEXT], 290, **values, once_per_document=True, normalise="lower", symbols=["No."])
    assert Path("v.txt").read_bytes().decode() == expected.to_text()
    assert json.loads(report.out).items() >= {"corpus_bytes": 99, "stop": "no_pairs"}.items()


def test_the_log_names_each_merge_and_its_tie(cli):
    log = cli("train", *TRAIN[2:], "--log-merges", stdin=b"abcabc").err.splitlines()
    assert (
        log[0]
        == "1. `a` + `b`. Seen 2 times, tied with 1 other pair: the smallest bytes win. Becomes token 256."
    )
    assert len(log) == 2


def test_a_terminal_shows_a_bar_with_the_time_left(cli, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    shown = cli(*TRAIN).err
    assert all(word in shown for word in ("Counting", "Merging", "left"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((*TRAIN, "missing.txt"), "cannot read missing.txt"),
        ((*TRAIN, "--vocab-size=255"), "256 or more"),
        ((*TRAIN, "--out=no/v.txt"), "cannot write no"),
        ((*TRAIN, "--out=."), "not a file"),
        ((*TRAIN, "--out=corpus.txt"), "one of the inputs"),
        ((*TRAIN, "--extend=estimate@4"), "an estimate"),
        ((*TRAIN, "--scheduler=bad://x"), "unknown address scheme"),
        ((*TRAIN, "--raw", "--encoding=gbk"), "no effect"),
        (("vocab", "convert", "r50k_base", "--out=v.tiktoken"), "--ranks-only"),
        (("vocab", "convert", "r50k_base", "--out=v.json", "--ranks-only"), "no effect"),
        (("vocab", "prune", "r50k_base", "corpus.txt", "--out=v.txt"), "threshold or a size"),
        (("vocab", "prune", "r50k_base", "--size=300", "--out=v.txt", "--map=v.txt"), "same file"),
        (("vocab", "study", "r50k_base", "--text=a"), "Give one of"),
        (("vocab", "study", "r50k_base", "--text=a", "--greedy", "--seed=1"), "no effect"),
        (("vocab", "compare", "estimate@4", "--text=a"), "no tokens"),
    ],
)
def test_a_failure_names_its_cause_and_writes_nothing(cli, arguments, words):
    result = cli(*arguments)
    assert (result.code, result.out) == (1, "")
    assert words in result.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"corpus.txt": TEXT}


def test_decode_says_that_a_vocabulary_normalises(cli):
    cli(*TRAIN, "--normalise=lower", "--normalise=digits")
    ids = cli("encode", "--vocab=v.txt", "--text=No. 12").out
    decoded = cli("decode", "--vocab=v.txt", stdin=ids.encode())
    assert decoded.out == "no. 00"
    assert "normalises (lower, digits)" in decoded.err


def test_a_textbook_vocabulary_can_be_studied_but_never_counts(cli):
    cli(*TRAIN, "--textbook", "--end-mark=_")
    studied = json.loads(cli("vocab", "study", "v.txt", "--text=tower  Q", "--json").out)
    assert (studied["tokens"], studied["decoded"]) == (["tower_", "[UNK]", "_"], "tower [UNK]")
    assert json.loads(cli("vocab", "show", "v.txt", "--json").out)["end_mark"] == "_"
    for command in ("count", "encode", "fit", "digest"):
        assert "cannot count" in cli(command, "--vocab=v.txt", "--text=tower").err
    assert "cannot count" in cli("vocab", "convert", "v.txt", "--out=v.json").err


def test_each_format_gives_the_same_ids(cli):
    cli(*TRAIN)
    for name, start in (("v.vocab", "# tally-vocab v1"), ("v.TIKTOKEN", "AA== 0"), ("tokenizer.json", "{")):
        assert cli("vocab", "convert", "v.txt", "--out", name).code == 0
        assert Path(name).read_text("utf-8").startswith(start)
        assert cli("encode", "corpus.txt", "--vocab", name) == cli("encode", "corpus.txt", "--vocab=v.txt")


def test_show_and_compare(cli):
    cli("train", *TRAIN[2:], "--special=<s>", "--ties=largest", stdin=b"ab ab")
    facts = json.loads(cli("vocab", "show", "v.txt", "--json").out)
    assert facts.items() >= {"tokens": 258, "merged": 1, "specials": {"<s>": 257}, "ties": "largest"}.items()
    ours, bundled = json.loads(cli("vocab", "compare", "v.txt", "r50k_base", "--json", stdin=b"ab abc").out)
    assert list(ours.values()) == ["v.txt", 4, 1.5, 2.0, 3, 255]
    assert bundled["tokens"] == tally.get_vocab("r50k_base").count("ab abc")


def test_prune_writes_a_vocabulary_and_a_map(cli):
    cli(*TRAIN)
    assert cli("vocab", "prune", "v.txt", "--threshold=1", "--out=p.txt", stdin=b" tower").code == 0
    old, new = (cli("encode", "--vocab", name, "--text= tower").out.strip() for name in ("v.txt", "p.txt"))
    assert json.loads(Path("p.txt.ids.json").read_text())[old] == int(new) < int(old)
    assert " by use to threshold 1\n" in Path("p.txt").read_text()


@pytest.mark.parametrize(
    "commands",
    [
        [(*TRAIN, "--symbol=New York", "--symbol=.\nThe", "--special=<s>")],
        [(*TRAIN, "--normalise=nfkc", "--normalise=lower", "--normalise=digits", "--split=o200k_base")],
        [(*TRAIN, "--out=base.txt", "--vocab-size=270", "--special=<s>"), (*TRAIN, "--extend=base.txt")],
        [(*TRAIN, "--out=all.txt"), ("vocab", "prune", "all.txt", "corpus.txt", "--size=270", "--out=v.txt")],
    ],
    ids=["symbols", "normalised", "extended", "pruned"],
)
@pytest.mark.parametrize("truncate", ["tail", "head", "compress"])
def test_each_kind_counts_fits_seals_and_is_recomputed(cli, commands, truncate):
    assert [cli(*command).code for command in commands] == [0] * len(commands)
    text = f"{TEXT}½ ﬁne <s> İ.\n" * 60

    def encoded(text):
        return len(cli("encode", "--vocab=v.txt", stdin=text.encode()).out.split())

    assert int(cli("count", "--vocab=v.txt", stdin=text.encode()).out) == encoded(text)
    assert cli("count", "--vocab=v.txt", "--explain", stdin=text.encode()).out.endswith(
        f"\t{encoded(text)}\n"
    )
    workspace = {"format": "tally-workspace v1", "vocab": "v.txt", "window": 3000, "truncate": truncate}
    segments = [
        {"role": "a", "priority": "pinned", "text": TEXT},
        {"role": "b", "priority": "oldest", "text": text},
    ]
    Path("w.tally.json").write_text(json.dumps(workspace | {"segments": segments, "separator": ""}))
    plan = json.loads(cli("fit", "w.tally.json", "--json").out)
    sent = cli("fit", "w.tally.json", "--emit=text").out
    assert 2900 < encoded(sent) <= 3000
    assert plan["exact"]
    assert plan["used"] == encoded(TEXT) + encoded(sent.removeprefix(TEXT))

    assert cli("seal", "w.tally.json", "--out=sealed", "--key", "k" * 32).code == 0
    Path("v.txt").unlink()
    verified = cli("verify", "sealed", "--key", "k" * 32)
    assert verified.code == 0, verified


def test_a_file_in_the_corpus_folder_is_never_written_over(cli, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.txt").write_text("abab")
    assert "one of the inputs" in cli("train", "docs", "--vocab-size", 300, "--out", "docs/a.txt").err
    assert (tmp_path / "docs/a.txt").read_text() == "abab"
