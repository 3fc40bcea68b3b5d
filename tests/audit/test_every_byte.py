"""Change, insert and delete a byte at every position of every file."""

import base64
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tally
from tally.audit.evidence import File, Kind
from tally.audit.export import to_json
from tally.audit.folder import read_folder
from tally.workspace.verifying import verify_evidence
from tests.audit.folders import (
    KEY,
    WORKSPACE,
    blamed,
    first_difference,
    make_signer,
    needs_ssh_keygen,
    one_byte_changes,
)

KINDS = [Kind.REPORT, Kind.DIGEST, Kind.SEAL, Kind.INPUTS, Kind.SUMS, Kind.SUMS_SEAL]


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    path = tally.seal_folder(WORKSPACE, tmp_path_factory.mktemp("bytes") / "sealed", KEY, key_id="ci").path
    return replace(read_folder(path), key=tally.Key(KEY))


def verify_with(evidence, kind, data):
    return verify_evidence(replace(evidence, files=evidence.files | {kind: File(kind, kind.value, data)}))


def only_line_ends_differ(changed, original):
    return changed.replace(b"\r\n", b"\n").rstrip(b"\n") == original.rstrip(b"\n")


@pytest.mark.parametrize("kind", KINDS)
def test_no_change_verifies_and_the_changed_file_alone_is_blamed(evidence, kind):
    original = evidence.files[kind].stored
    for changed in one_byte_changes(original):
        findings = verify_with(evidence, kind, changed)
        if only_line_ends_differ(changed, original):
            assert findings.verified
            continue
        assert (findings.verdict, blamed(findings)) == ("failed", {kind}), changed
        if kind in (Kind.REPORT, Kind.DIGEST, Kind.SUMS):
            assert [m.offset for m in findings.mismatches] == [first_difference(original, changed)], changed


@needs_ssh_keygen
def test_no_change_to_a_signature_verifies(tmp_path):
    ssh_key, signers = make_signer(tmp_path, "ann")
    path = tally.seal_folder(WORKSPACE, tmp_path / "signed", sign=ssh_key, inputs=False).path
    evidence = replace(read_folder(path), signers=signers)
    original = evidence.files[Kind.SIGNATURE].stored

    def unarmoured(signature):
        return base64.b64decode(signature.split(b"-----")[2])

    for changed in one_byte_changes(original):
        if verify_with(evidence, Kind.SIGNATURE, changed).ok:
            assert unarmoured(changed) == unarmoured(original), changed


@given(st.sampled_from(KINDS), st.integers(0, 700), st.integers(0, 700), st.binary(max_size=12))
def test_mutated_and_truncated_files_fail_without_raising(evidence, kind, start, length, new):
    original = evidence.files[kind].stored
    changed = original[:start] + new + original[start + length :]
    findings = verify_with(evidence, kind, changed)
    assert findings.verified == only_line_ends_differ(changed, original)
    assert KEY not in to_json(findings)
