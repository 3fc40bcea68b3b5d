import shutil
import subprocess

import pytest

import tally
from tally.audit.errors import Cause
from tests.audit.folders import KEY, WORKSPACE, blamed, edit, forge_sums, make_signer, needs_ssh_keygen

pytestmark = needs_ssh_keygen


@pytest.fixture
def ann(tmp_path):
    return make_signer(tmp_path, "ann")


@pytest.fixture
def signed(tmp_path, ann):
    return tally.seal_folder(WORKSPACE, tmp_path / "signed", sign=ann[0]).path


def test_a_signed_folder_needs_no_secret_and_names_its_signer(signed, ann):
    findings = tally.verify_folder(signed, signers=ann[1])
    assert findings.headline == "Verified: signed by ann@example.com, and unchanged since"
    assert not list(signed.glob("*seal*"))
    assert "signature not checked" in tally.verify_folder(signed).headline


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="no sha256sum")
def test_standard_tools_alone_check_a_folder(tmp_path, ann):
    folder = tally.seal_folder(WORKSPACE, tmp_path / "both", KEY, sign=ann[0]).path

    def exit_codes():
        verify = [
            "-Y",
            "verify",
            "-f",
            ann[1],
            "-I",
            "ann@example.com",
            "-n",
            "tally",
            "-s",
            "SHA256SUMS.sig",
        ]
        sums = (folder / "SHA256SUMS").read_bytes()
        commands = (["sha256sum", "-c", "SHA256SUMS"], ["ssh-keygen", *verify])
        return [
            subprocess.run(c, input=sums, cwd=folder, capture_output=True).returncode != 0 for c in commands
        ]

    assert exit_codes() == [False, False]
    edit(folder / "report.txt", "user", "usor")
    assert exit_codes() == [True, False]
    forge_sums(folder)
    assert exit_codes() == [False, True]


def test_an_unknown_signer_is_told_from_an_altered_file(signed, ann, tmp_path):
    unknown = tally.verify_folder(signed, signers=make_signer(tmp_path, "bob")[1])
    assert (unknown.ok, unknown.checks["signature"].cause, unknown.signer) == (
        False,
        Cause.UNKNOWN_SIGNER,
        None,
    )
    edit(signed / "inputs.tally.json", "old secret", "new public")
    forge_sums(signed)
    altered = tally.verify_folder(signed, signers=ann[1])
    assert (altered.ok, altered.checks["signature"].cause) == (False, Cause.ALTERED)


def test_altered_sums_are_located_by_the_signature(signed, ann):
    offset = edit(signed / "SHA256SUMS", "report", "Report")
    findings = tally.verify_folder(signed, signers=ann[1])
    assert (findings.ok, [(m.file, m.offset) for m in findings.mismatches]) == (
        False,
        [("SHA256SUMS", offset)],
    )


def test_whatever_is_asked_for_must_be_there(folder, signed, ann):
    assert blamed(tally.verify_folder(folder, KEY, signers=ann[1])) == {"SHA256SUMS.sig"}
    assert blamed(tally.verify_folder(signed, KEY, signers=ann[1])) == {"seal.txt", "SHA256SUMS.seal"}


def test_a_signature_for_another_purpose_does_not_count(signed, ann):
    (signed / "SHA256SUMS.sig").unlink()
    subprocess.run(
        ["ssh-keygen", "-q", "-Y", "sign", "-n", "git", "-f", ann[0], signed / "SHA256SUMS"], check=True
    )
    assert blamed(tally.verify_folder(signed, signers=ann[1])) == {"SHA256SUMS.sig"}


def test_a_signer_allowed_for_another_purpose_does_not_count(signed, ann):
    edit(ann[1], " ssh-", ' namespaces="git" ssh-')
    assert tally.verify_folder(signed, signers=ann[1]).checks["signature"].cause is Cause.UNKNOWN_SIGNER


def test_signatures_and_signers_survive_windows(signed, ann):
    for path in (*signed.iterdir(), ann[1]):
        path.write_bytes(path.read_bytes().decode().replace("\n", "\r\n").encode("utf-16"))
    assert tally.verify_folder(signed, signers=ann[1]).verified


def test_a_key_that_cannot_sign_leaves_no_folder(tmp_path):
    with pytest.raises(tally.SignatureError, match="could not sign"):
        tally.seal_folder(WORKSPACE, tmp_path / "out", KEY, sign=tmp_path / "absent")
    assert not list(tmp_path.iterdir())


def test_without_ssh_keygen_the_message_says_how_to_get_it(tmp_path, ann, monkeypatch):
    folder = tally.seal_folder(WORKSPACE, tmp_path / "both", KEY, sign=ann[0]).path
    monkeypatch.setenv("PATH", str(tmp_path))
    assert tally.verify_folder(folder, KEY).verified
    with pytest.raises(tally.SignatureError, match="openssh-client"):
        tally.verify_folder(folder, signers=ann[1])
    with pytest.raises(tally.SignatureError, match="openssh-client"):
        tally.seal_folder(WORKSPACE, tmp_path / "again", sign=ann[0])


def test_a_sealing_key_is_no_list_of_signers(signed, tmp_path):
    tally.generate_key(tmp_path / "audit.key")
    with pytest.raises(tally.FileError, match="is no list of signers"):
        tally.verify_folder(signed, signers=tmp_path / "audit.key")


def test_a_locked_key_gets_the_way_to_unlock_it(ann, tmp_path, monkeypatch):
    subprocess.run(["ssh-keygen", "-qp", "-a", "1", "-P", "", "-N", "locked", "-f", ann[0]], check=True)
    monkeypatch.setenv("SSH_ASKPASS", str(tmp_path / "nobody-to-ask"))
    monkeypatch.setenv("SSH_ASKPASS_REQUIRE", "force")
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    with pytest.raises(tally.SignatureError, match="has a passphrase"):
        tally.seal_folder(WORKSPACE, tmp_path / "out", sign=ann[0])
