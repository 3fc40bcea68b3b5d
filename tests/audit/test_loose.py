"""Loose files, in any order and under any names."""

from dataclasses import replace
from itertools import permutations

import pytest

import tally
from tally.audit.evidence import Kind
from tally.audit.normal import sha256
from tally.audit.opening import is_audit_file, open_evidence
from tally.workspace.verifying import verify_evidence
from tests.audit.folders import KEY, WORKSPACE, blamed, edit, hash_of, statuses


@pytest.fixture
def loose(folder, tmp_path):
    """The report, digest, seal, workspace and key, as the files 0 to 4."""
    (tmp_path / "loose").mkdir()
    paths = [tmp_path / "loose" / str(number) for number in range(5)]
    for path, name in zip(paths, ["report.txt", "digest.txt", "seal.txt", "inputs.tally.json"], strict=False):
        path.write_bytes((folder / name).read_bytes())
    paths[4].write_text(KEY + "\n")
    return paths


def check(paths, **options):
    return verify_evidence(open_evidence(paths), **options)


def test_the_order_does_not_matter(loose):
    for paths in list(permutations(loose))[::11]:
        findings = check(paths)
        assert (findings.verified, statuses(findings)["recompute"]) == (True, "passed")


def test_files_can_be_added_one_by_one_and_read_again(loose):
    evidence, verdicts = None, []
    for path in [loose[4], *loose[:3]]:
        evidence = open_evidence([path], onto=evidence)
        verdicts.append(verify_evidence(evidence).verified)
    assert verdicts == [False, False, False, True]
    edit(loose[0], "user", "usor")
    assert blamed(verify_evidence(open_evidence(evidence.paths, onto=evidence))) == {"0"}


def test_a_seal_finds_its_digest_and_report_by_hash(loose):
    other = replace(WORKSPACE, window=11).fit()
    (loose[0].parent / "!digest").write_bytes(tally.render_digest(other).encode())
    (loose[0].parent / "!report").write_bytes(other.render().encode())
    assert open_evidence([loose[2]]).paths == tuple(loose[:3])


def test_a_seal_and_digest_without_the_report_are_not_verified(loose):
    loose[0].unlink()
    assert check([loose[2], loose[4]]).headline == "Not verified: the report is not here"


def test_a_file_of_a_sealed_folder_opens_the_folder(folder, loose):
    assert check([*folder.iterdir(), loose[4]]).evidence.is_folder
    assert check([folder / "SHA256SUMS.seal", loose[4]]).verified


def test_a_damaged_first_line_is_still_known_and_located(loose):
    edit(loose[0], "tally-plan", "tally-plon")
    assert [(m.file, m.offset) for m in check(loose).mismatches] == [("0", 8)]


def test_a_damaged_hash_in_the_digest_blames_the_digest(loose):
    recorded = hash_of(loose[0])
    offset = edit(loose[1], recorded, ("1" if recorded[0] == "0" else "0") + recorded[1:])
    assert [(m.file, m.offset) for m in check(loose[:2]).mismatches] == [("1", offset)]


def test_what_is_unknown_or_comes_twice_is_refused(loose, folder):
    loose[4].write_text("Dear auditor,\nhere they are.\n")
    with pytest.raises(tally.AuditError, match="is not a report"):
        open_evidence(loose)
    with pytest.raises(tally.AuditError, match="the same part"):
        open_evidence([loose[0], folder / "report.txt"])
    with pytest.raises(tally.AuditError, match="on its own"):
        open_evidence([loose[0], folder])


def test_the_other_rules_are_tried(loose):
    plan = replace(WORKSPACE, rules="original").fit()
    loose[0].write_bytes(plan.render().encode())
    loose[1].write_bytes(tally.render_digest(plan).encode())
    findings = check([*loose[:2], loose[3]], unsealed=True)
    assert not findings.ok
    assert findings.notes == ("The original rules would have matched. The standard rules were used.",)


def test_a_v2_report_is_recomputed(loose):
    workspace = replace(WORKSPACE, rules="original", pools=())
    plan = workspace.fit()
    old = plan.render().replace("v3", "v2").replace("[pools]\n", "").replace(" omitted=3", "")
    loose[0].write_bytes(old.encode())
    digest = tally.render_digest(plan).replace(sha256(plan.render().encode()), hash_of(loose[0]))
    loose[1].write_bytes(digest.encode())
    findings = check(loose[:2], unsealed=True, workspace=workspace)
    assert (findings.ok, statuses(findings)["recompute"]) == (True, "passed")
    assert findings.describe(findings.evidence.files[Kind.REPORT]).endswith("tally-plan v2")


def test_audit_files_are_told_from_others(folder):
    others = {path.name for path in [*folder.iterdir(), folder, folder / "gone"] if not is_audit_file(path)}
    assert others == {"inputs.tally.json", "sealed", "gone"}


def test_a_mismatch_in_utf_16_is_placed_in_the_stored_bytes_and_in_the_text(folder):
    text = (folder / "report.txt").read_text("utf-8").replace("user", "uZer").replace("\n", "\r\n")
    (folder / "report.txt").write_bytes(text.encode("utf-16"))
    [mismatch] = tally.verify_folder(folder, KEY).mismatches
    assert mismatch.comparison.found_text[slice(*mismatch.found.span)] == b"Z"
    assert mismatch.comparison.expected[slice(*mismatch.expected.span)] == b"s"
    assert mismatch.offset == 2 + 2 * text.index("Z")
