import json
import os
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally import limits
from tests.strategies import any_bytes, texts

SEGMENT = {"role": "doc", "priority": "middle", "text": "Refunds take five days."}
BASE = {"format": "tally-workspace v1", "vocab": "cl100k_base", "window": 100, "segments": [SEGMENT]}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def open_with(folder, **changes):
    (folder / "a.tally.json").write_text(json.dumps(BASE | changes), "utf-8")
    return tally.load_workspace(folder / "a.tally.json")


def linking(path):
    return [{"role": "doc", "priority": "middle", "file": str(path)}]


segments = st.builds(
    tally.Segment,
    role=st.sampled_from(["user", "文档"]),
    priority=st.sampled_from(tally.Priority),
    data=any_bytes,
    pool=st.sampled_from([None, "docs"]),
    score=st.floats(allow_nan=False, allow_infinity=False),
    truncate=st.none() | st.sampled_from(tally.TruncateStrategy),
    overhead=st.integers(0, 9),
    group=st.none() | texts,
    name=st.none() | texts,
)


@given(segments=st.lists(segments, max_size=4), separator=st.none() | texts, refill=st.booleans())
def test_saving_and_opening_changes_nothing(segments, separator, refill):
    pools = (tally.PoolQuota("docs", 5),)
    workspace = tally.Workspace(segments=tuple(segments), pools=pools, separator=separator, refill=refill)
    assert tally.parse_workspace(tally.dump_workspace(workspace)) == workspace


def test_defaults_are_left_out(folder):
    assert json.loads(tally.dump_workspace(open_with(folder))) == BASE


def test_letter_case_does_not_matter_in_a_choice(folder):
    typed = open_with(folder, truncate="HEAD", rules="Standard", segments=[SEGMENT | {"priority": "Middle"}])
    assert typed == open_with(folder, truncate="head")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(folder, encoding):
    (folder / "doc.md").write_bytes("café\r\n".encode(encoding))
    text = json.dumps(BASE | {"segments": linking("doc.md")}, indent=1).replace("\n", "\r\n")
    (folder / "a.tally.json").write_bytes(text.encode(encoding))
    assert tally.load_workspace(folder / "a.tally.json").segments[0].text == "café\r\n"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"segments": [SEGMENT, SEGMENT | {"priority": "high"}]},
            r"segments\[1\].priority: .*Use pinned or newest",
        ),
        ({"segments": [SEGMENT | {"colour": 1}]}, r"segments\[0\].colour: unknown key"),
        ({"segments": [{"role": "a", "text": ""}]}, r"segments\[0\].priority: missing"),
        ({"segments": [SEGMENT | {"base64": "YQ=="}]}, r"segments\[0\]: give exactly one"),
        ({"segments": [SEGMENT | {"role": "a b"}]}, r"segments\[0\].role: .*white space"),
        ({"segments": [SEGMENT | {"pool": "docs"}]}, r"segments\[0\].pool: `docs` is not among"),
        ({"segments": [SEGMENT | {"text": "\ud83e"}]}, r"segments\[0\]: .*surrogate"),
        ({"segments": linking("gone.md")}, r"segments\[0\].file: `gone.md` is not a file"),
        ({"pools": [{"name": "a", "quota": -1}]}, r"pools\[0\].quota"),
        ({"pools": [{"name": "a", "quota": 1}] * 2}, r"pools\[1\].name"),
        ({"window": "8k"}, "window: expected `int`"),
        ({"windw": 1}, "windw: unknown key"),
        ({"vocab": "cl100k"}, "vocab: .*nor the name of a bundled"),
        ({"format": "tally-workspace v9"}, "format: .*tally-workspace v1"),
    ],
)
def test_a_wrong_value_is_an_error_with_its_place(folder, changes, message):
    with pytest.raises(tally.WorkspaceError, match=f"a.tally.json: {message}"):
        open_with(folder, **changes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n  "window": 1,,', "line 2, column 15"),
        ('{"window": 1, "window": 2}', "'window' is given twice"),
        ('{"window": NaN}', "NaN"),
        ("[]", "not a workspace"),
        pytest.param("[" * 201 + "]" * 201, "200 levels", id="deep"),
        pytest.param("[" * 100_000, "200 levels", id="bottomless"),
    ],
)
def test_text_that_is_no_workspace(text, message):
    with pytest.raises(tally.TallyError, match=message):
        tally.parse_workspace(text)


@given(
    position=st.integers(0, 160), removed=st.integers(0, 9), inserted=st.text('"\\ud80{}[]:,-1e9', max_size=6)
)
def test_a_damaged_file_fits_or_raises_our_error(position, removed, inserted):
    text = json.dumps(BASE)
    try:
        plan = tally.parse_workspace(text[:position] + inserted + text[position + removed :]).fit()
    except tally.TallyError:
        return
    assert plan.tokens_used <= plan.limit


def test_limits(folder, monkeypatch):
    (folder / "doc.md").write_text("x" * 600)
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(tally.WorkspaceError, match=r"segments\[1\].file: .*limit of 1,000"):
        open_with(folder, segments=linking("doc.md") * 2)
    monkeypatch.setattr(limits, "SEGMENTS", 2)
    with pytest.raises(tally.LimitError, match="3 segments"):
        open_with(folder, segments=[SEGMENT] * 3)


class TestLinks:
    def test_a_path_may_not_leave_the_folder(self, folder):
        secret = folder.parent / "secret.txt"
        secret.write_text("secret")
        (folder / "innocent.md").symlink_to(secret)
        for path in ("../secret.txt", "..\\secret.txt", secret, "innocent.md", "a\0b"):
            with pytest.raises(tally.WorkspaceError, match="outside the workspace's folder"):
                open_with(folder, segments=linking(path))
            with pytest.raises(tally.WorkspaceError, match="outside the workspace's folder"):
                open_with(folder, vocab=str(path))

    @pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="no pipes here")
    def test_a_pipe_is_not_read(self, folder):
        os.mkfifo(folder / "pipe")
        with pytest.raises(tally.WorkspaceError, match="not a file"):
            open_with(folder, segments=linking("pipe"))

    def test_a_link_lasts_only_while_it_is_true(self, folder):
        def saved_segment(path):
            tally.save_workspace(workspace, path)
            return json.loads(path.read_text())["segments"][0]

        (folder / "doc.md").write_text("linked")
        (folder / "below").mkdir()
        workspace = open_with(folder, segments=linking("doc.md"))
        assert saved_segment(folder / "b.tally.json")["file"] == "doc.md"
        assert saved_segment(folder.parent / "b.tally.json")["file"] == "work/doc.md"
        assert saved_segment(folder / "below/b.tally.json")["text"] == "linked"
        (folder / "doc.md").write_text("changed")
        assert saved_segment(folder / "b.tally.json")["text"] == "linked"

    def test_a_vocabulary_from_elsewhere_is_copied(self, folder):
        vocab = tally.build_vocab([bytes([byte]) for byte in range(256)], {}, [])
        (folder.parent / "bytes.txt").write_text(vocab.to_text())
        workspace = replace(open_with(folder), vocab=str(folder.parent / "bytes.txt"))
        tally.save_workspace(workspace, folder / "b.tally.json")
        (folder.parent / "bytes.txt").unlink()
        assert tally.load_workspace(folder / "b.tally.json").fit().counter == vocab.name


def test_a_failed_save_leaves_the_old_file_and_no_other(folder, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    workspace = open_with(folder)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(tally.FileError, match=r"cannot write .*No space left"):
        tally.save_workspace(replace(workspace, window=5), folder / "a.tally.json")
    assert [tally.load_workspace(path) for path in folder.iterdir()] == [workspace]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_saving_never_replaces_what_is_no_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(tally.FileError, match="it is not a file"):
        tally.save_workspace(tally.Workspace(), tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()
