"""Seal a folder, break one thing, and see the verdict, its cause and the file that is blamed."""

import os
import shutil
import zipfile
from dataclasses import replace

import pytest

import tally
from tally import limits
from tally.audit.errors import Cause
from tally.audit.opening import find_sealed
from tests.audit.folders import KEY, WORKSPACE, blamed, edit, forge_digest, forge_sums, statuses

FILES = ["report.txt", "digest.txt", "seal.txt", "inputs.tally.json", "SHA256SUMS", "SHA256SUMS.seal"]


def test_a_sealed_folder_verifies(folder):
    findings = tally.verify_folder(folder, key=KEY)
    assert findings.headline == "Verified: sealed with key ci, and unchanged since"
    assert statuses(findings) == {
        "consistency": "passed",
        "seal": "passed",
        "signature": "not-checked",
        "recompute": "passed",
    }
    assert (findings.verified, findings.mismatches, findings.notes) == (True, (), ())
    assert findings.summary == "Checks: 3 passed."
    assert dict(findings.claims())["Truncated"] == "1 segment"
    assert [findings.describe(file) for file in findings.evidence.files.values()][2:4] == [
        "HMAC-SHA-256 · key id ci",
        "4 segments · about 18 tokens",
    ]


def test_without_a_key_it_is_never_verified(folder):
    findings = tally.verify_folder(folder)
    assert findings.headline == "Not verified: seal not checked, because no key was given"
    assert not findings.ok
    asked = tally.verify_folder(folder, KEY, unsealed=True)
    assert (asked.ok, asked.verified, asked.verdict) == (True, False, "consistent")


def test_a_wrong_key_blames_no_file(folder):
    findings = tally.verify_folder(folder, "another key")
    assert (findings.ok, findings.checks["seal"].cause, findings.mismatches) == (False, Cause.WRONG_KEY, ())


@pytest.mark.parametrize(("key", "is_hinted"), [(f"{KEY} ", True), (f"{KEY}x", False)])
def test_a_space_that_an_editor_added_to_the_key_is_pointed_out(folder, key, is_hinted):
    assert ("white space" in tally.verify_folder(folder, key).checks["seal"].detail) == is_hinted


def test_an_altered_seal_is_told_from_a_wrong_key(folder):
    edit(folder / "SHA256SUMS.seal", "key_id ci", "key_id cd")
    findings = tally.verify_folder(folder, KEY)
    assert (findings.checks["seal"].cause, blamed(findings)) == (Cause.ALTERED, {"SHA256SUMS.seal"})


@pytest.mark.parametrize("key", [KEY, None])
@pytest.mark.parametrize("seals", ["old", "deleted"])
def test_a_consistent_forgery_is_not_verified(bare, seals, key):
    edit(bare / "report.txt", "system", "helper")
    forge_digest(bare)
    if seals == "deleted":
        (bare / "seal.txt").unlink()
        (bare / "SHA256SUMS.seal").unlink()
    forge_sums(bare)
    assert not tally.verify_folder(bare, key).ok


def test_a_forged_report_is_shown_against_its_inputs(folder):
    offset = edit(folder / "report.txt", "system", "helper")
    forge_digest(folder)
    forge_sums(folder)
    first = tally.verify_folder(folder, KEY).mismatches[0]
    assert (first.file, first.offset) == ("report.txt", offset)
    assert first.message == 'The role of segment 0 is "helper", not "system"'


def test_with_its_seals_removed_only_unsealed_passes(folder):
    (folder / "seal.txt").unlink()
    (folder / "SHA256SUMS.seal").unlink()
    assert not tally.verify_folder(folder, KEY).ok
    assert not tally.verify_folder(folder).ok
    findings = tally.verify_folder(folder, unsealed=True)
    assert findings.ok
    assert "removed" in findings.notes[0]


@pytest.mark.parametrize("name", FILES)
def test_a_missing_file_is_named(folder, name):
    (folder / name).unlink()
    findings = tally.verify_folder(folder, KEY)
    assert (findings.headline, blamed(findings)) == (f"Not verified: {name} is missing", {name})


@pytest.mark.parametrize("name", FILES)
def test_a_file_from_another_folder_with_the_same_key_is_named(folder, tmp_path, name):
    other = tally.seal_folder(replace(WORKSPACE, window=11), tmp_path / "other", KEY, key_id="ci").path
    shutil.copy(other / name, folder)
    findings = tally.verify_folder(folder, KEY)
    assert (findings.ok, blamed(findings)) == (False, {name})
    assert name in findings.headline


@pytest.mark.parametrize("name", ["notes.txt", "request.json", "vocab.txt", "SHA256SUMS.bak"])
def test_an_unlisted_file_is_named(folder, name):
    (folder / name).write_text("{}\n")
    findings = tally.verify_folder(folder, KEY)
    assert (findings.checks["consistency"].cause, blamed(findings)) == (Cause.UNLISTED, {name})


def test_only_files_that_systems_drop_are_ignored(folder):
    for name in (".DS_Store", "Thumbs.db", "Desktop.ini", "._report.txt"):
        (folder / name).write_bytes(b"\0")
    assert tally.verify_folder(folder, KEY).verified
    (folder / "Thumbs.db").unlink()
    (folder / "Thumbs.db").mkdir()
    assert blamed(tally.verify_folder(folder, KEY)) == {"Thumbs.db"}


@pytest.mark.skipif(os.name != "posix", reason="links and pipes")
def test_a_link_or_a_pipe_is_not_read(folder, tmp_path):
    (folder / "report.txt").rename(tmp_path / "outside.txt")
    (folder / "report.txt").symlink_to(tmp_path / "outside.txt")
    os.mkfifo(folder / "request.json")
    findings = tally.verify_folder(folder, KEY)
    assert (findings.ok, findings.report, blamed(findings)) == (False, None, {"report.txt", "request.json"})


@pytest.mark.parametrize("field", ["vocab", "file"])
def test_sealed_inputs_reach_no_file_outside(folder, tmp_path, field):
    (tmp_path / "outside.txt").write_text("private")
    old = {"vocab": '"vocab": "estimate@4"', "file": '"text": "Be brief."'}[field]
    edit(folder / "inputs.tally.json", old, f'"{field}": "{(tmp_path / "outside.txt").as_posix()}"')
    check = tally.verify_folder(folder, KEY).checks["recompute"]
    assert check.cause is Cause.UNREADABLE
    assert "neither bundled nor in the folder" in check.detail or "must hold all its text" in check.detail


def test_a_folder_converted_to_crlf_verifies_and_says_so(folder):
    for path in folder.iterdir():
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    findings = tally.verify_folder(folder, KEY)
    assert findings.verified
    assert "normalised" in findings.notes[0]
    offset = edit(folder / "report.txt", "user", "usor") + 2
    [mismatch] = tally.verify_folder(folder, KEY).mismatches
    assert (mismatch.offset, mismatch.line, mismatch.column, mismatch.found.data) == (offset, 13, 12, b"o")


@pytest.mark.parametrize("sums", ["old", "rewritten"])
def test_swapping_dropped_text_of_the_same_count_fails(folder, sums):
    edit(folder / "inputs.tally.json", "old secret", "new public")
    if sums == "rewritten":
        forge_sums(folder)
    findings = tally.verify_folder(folder, KEY)
    assert (findings.verdict, findings.checks["recompute"].status) == ("failed", "passed")


@pytest.mark.parametrize("sums", ["old", "rewritten"])
@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("Be brief.", "Be brief, and be kind.", "segment 0 (system)"),
        ("old secret", "a longer old secret", "segment 1 (旧)"),
        ("Ask early", "Ask later", "segment 2 (doc)"),
        ('"window": 12', '"window": 14 ', "the window"),
    ],
)
def test_altered_inputs_are_blamed_and_the_segment_named(folder, sums, old, new, named):
    edit(folder / "inputs.tally.json", old, new)
    if sums == "rewritten":
        forge_sums(folder)
    [findings] = tally.verify_folders([folder], KEY)
    assert findings.checks["recompute"].detail.endswith(f"They differ in {named}.")
    assert blamed(findings) - {"SHA256SUMS.seal"} == {"inputs.tally.json"}


def zip_of(folder, root, *extra, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path := folder.with_suffix(".zip"), "w", method) as archive:
        for file in folder.iterdir():
            archive.writestr(root + file.name, file.read_bytes())
        for name in extra:
            archive.writestr(name, b"")
    return path


@pytest.mark.parametrize("root", ["", "sealed/", "audits\\sealed\\"])
def test_a_zip_verifies_unopened(folder, root):
    path = zip_of(folder, root, "__MACOSX/sealed/._report.txt", f"{root}.DS_Store", "empty/")
    assert tally.verify_folder(path, KEY).verified


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    "extra", ["sealed/report.txt", "report.txt", "../evil", "__MACOSX/evil", "b/SHA256SUMS"]
)
def test_a_zip_with_anything_else_in_it_fails(folder, extra):
    assert tally.verify_folder(zip_of(folder, "sealed/", extra), KEY).verdict == "failed"


def test_a_zip_that_is_too_large_or_oddly_packed_is_refused(folder, monkeypatch):
    assert "Unpack it" in tally.verify_folder(zip_of(folder, "", method=zipfile.ZIP_BZIP2), KEY).headline
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    assert "limit of 1,000 bytes" in tally.verify_folder(zip_of(folder, ""), KEY).headline
    assert "limit of 1,000 bytes" in tally.verify_folder(folder, KEY).headline


def test_many_folders_are_found_and_one_bad_one_stops_nothing(folder, bare, tmp_path):
    (bare / "SHA256SUMS").unlink()
    (tmp_path / "empty").mkdir()
    assert find_sealed([tmp_path]) == [bare, folder]
    results = tally.verify_folders([bare, tmp_path / "empty", tmp_path / "absent", folder], KEY)
    assert [findings.verified for findings in results] == [False, False, False, True]


def test_findings_are_true_only_if_they_hold(folder):
    assert tally.verify_folder(folder, KEY)
    assert not tally.verify_folder(folder, "another key")
    assert not tally.verify_folder(folder)


def test_half_a_zip_is_called_incomplete(tmp_path):
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    assert "damaged or incomplete" in tally.verify_folder(tmp_path / "cut.zip", KEY).headline


def test_junk_is_not_said_to_have_had_its_line_ends_converted(folder):
    (folder / "report.txt").write_bytes(b"\x01\x02")
    assert not any("normalised" in note for note in tally.verify_folder(folder, KEY).notes)


def test_a_key_knows_the_name_of_its_file(tmp_path):
    tally.generate_key(tmp_path / "audit.key")
    assert tally.Key(tally.read_key(tmp_path / "audit.key")).source == "audit.key"
