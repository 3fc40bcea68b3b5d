"""`tally keygen`, `seal`, `verify` and `match`, and the exports."""

import hmac
import json
import os
from dataclasses import replace

import pytest

import tally
from tally.audit import folder as folder_module
from tally.audit.export import to_html, to_json
from tally.errors import FileError
from tally.workspace.file import save_workspace
from tests.audit.folders import KEY, WORKSPACE, edit, hash_of, make_signer, needs_ssh_keygen

LOOSE = ("--report", "sealed/report.txt", "--digest", "sealed/digest.txt")


@pytest.fixture
def workspace(tmp_path):
    save_workspace(WORKSPACE, tmp_path / "w.tally.json")
    return "w.tally.json"


def test_keygen_makes_a_private_random_key_and_never_overwrites(cli, tmp_path):
    results = [cli("keygen", name) for name in "aba"]
    one, other = ((tmp_path / name).read_text() for name in "ab")
    assert [result.code for result in results] == [0, 0, 1]
    assert len(one) == 65
    assert one != other
    assert one.strip() not in str(results)
    assert os.name != "posix" or (tmp_path / "a").stat().st_mode & 0o777 == 0o600


def test_seal_then_verify_with_the_key_given_each_way(cli, workspace, tmp_path, monkeypatch):
    (tmp_path / "key").write_bytes(f"{KEY}\r\n".encode("utf-16"))
    sealed = cli("seal", workspace, "--out", "audits/monday", "--key-file", "key")
    assert "holds the prompt's text" in sealed.out
    assert cli("verify", "audits/monday", "--key", KEY).out.startswith("verified: ")
    assert cli("verify", "audits/monday").code == 1
    assert cli("verify", "audits/monday", "--unsealed").out.startswith("consistent: ")
    monkeypatch.setenv("TALLY_KEY", KEY)
    assert cli("verify", "audits/monday").code == 0


def test_no_inputs_leaves_out_the_text(cli, workspace, tmp_path):
    result = json.loads(cli("seal", workspace, "--out", "out", "--key", KEY, "--no-inputs", "--json").out)
    assert sorted(result["files"]) == sorted(path.name for path in (tmp_path / "out").iterdir())
    assert not any(b"brief" in path.read_bytes() for path in (tmp_path / "out").iterdir())


@needs_ssh_keygen
def test_sign_then_verify(cli, workspace, tmp_path):
    ssh_key, signers = make_signer(tmp_path, "ann")
    assert cli("seal", workspace, "--out", "out", "--sign", ssh_key).code == 0
    assert cli("verify", "out", "--signers", signers).out.startswith("verified: signed by ann@example.com")
    assert cli("verify", "out/SHA256SUMS.sig", signers).code == 0


def test_sealing_never_overwrites_or_leaves_half_a_folder(tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    with pytest.raises(FileError, match="never overwrites"):
        tally.seal_folder(WORKSPACE, tmp_path / "empty", KEY)

    def fill_the_disk(path, data):
        if path.name == "SHA256SUMS":
            raise OSError(28, "No space left on device")
        path.write_bytes(data)

    monkeypatch.setattr(folder_module, "write_atomic", fill_the_disk)
    with pytest.raises(FileError, match="No space left"):
        tally.seal_folder(WORKSPACE, tmp_path / "out", KEY)
    assert [path.name for path in tmp_path.rglob("*")] == ["empty"]


def test_the_originals_commands(cli, folder):
    assert (
        cli("seal", "--digest", LOOSE[3], "--key", KEY, "--key-id", "ci").out
        == (folder / "seal.txt").read_text()
    )
    plain = cli("verify", *LOOSE)
    assert (plain.code, plain.out.splitlines()[:2]) == (
        0,
        ["verify ok", "no seal was checked: the files are consistent"],
    )
    assert json.loads(cli("verify", *LOOSE, "--json").out)["verified"] is False
    sealed = (*LOOSE, "--seal", "sealed/seal.txt")
    assert cli("verify", *sealed, "--key", KEY).out.startswith("verify ok\nverified: ")
    for failed in (cli("verify", *sealed), cli("verify", *sealed, "--key", "wrong")):
        assert (failed.code, failed.out[:13], failed.err) == (1, "not verified:", "error: not verified\n")
    recomputed = json.loads(cli("verify", *LOOSE, "sealed/inputs.tally.json", "--json").out)
    assert recomputed["checks"]["recompute"] == "passed"


def test_plan_flags_recompute_and_hint_at_the_other_rules(cli, tmp_path):
    flags = ("--vocab", "estimate@4", "--text", "some text", "--limit", 20)
    for name, command in (("r", "fit"), ("d", "digest")):
        (tmp_path / name).write_bytes(cli(command, *flags, "--rules", "original").out.encode())
    assert cli("verify", "--report", "r", "--digest", "d", *flags, "--rules", "original").code == 0
    result = cli("verify", "--report", "r", "--digest", "d", *flags)
    assert result.code == 1
    assert "The original rules would have matched" in result.out


def test_a_mismatch_as_text_and_as_json(cli, folder):
    offset = edit(folder / "report.txt", "omitted=3", "omitted=5") + 8
    assert (
        f"report.txt, line 15, column 34, byte {offset}: The omitted count is 2 too high\n"
        "  expected  …uffix omitted=[3]  33\n"
        "  found     …uffix omitted=[5]  35\n"
    ) in cli("verify", folder, "--key", KEY).out
    [mismatch] = json.loads(cli("verify", folder, "--key", KEY, "--json").out)["mismatches"]
    wanted = {"file": "report.txt", "offset": offset, "line": 15, "column": 34, "expected": "3", "found": "5"}
    assert mismatch.items() >= wanted.items()


def test_many_folders_get_a_line_each(cli, folder, bare, tmp_path):
    (bare / "digest.txt").unlink()
    result = cli("verify", "sealed", "bare", "--key", KEY, "--html", "all.html")
    assert result == (
        1,
        "sealed: verified: sealed with key ci, and unchanged since\n"
        "bare: not verified: digest.txt is missing\n",
        "error: 1 of 2 not verified\n",
    )
    assert (tmp_path / "all.html").read_text("utf-8").count("<section>") == 2
    lines = cli("verify", "sealed", "bare", "--key", KEY, "--json").out.splitlines()
    assert [json.loads(line)["verified"] for line in lines] == [True, False]


def test_match(cli, folder):
    assert cli("match", "sealed", "--key", KEY, stdin=b"How long?") == (
        0,
        "Yes: it is kept segment 3 (user), byte for byte.\n"
        "sealed: verified: sealed with key ci, and unchanged since\n",
        "",
    )
    near = cli("match", "sealed", "--text", "How long!", "--json")
    assert (near.code, json.loads(near.out)["nearest"], json.loads(near.out)["mismatch"]["offset"]) == (
        1,
        3,
        8,
    )
    assert cli("match", "sealed", "--key", "wrong", "--text", "How long?").code == 1


@pytest.mark.parametrize(
    "arguments",
    [
        "seal w.tally.json --out out",
        "seal w.tally.json --key k",
        "seal --digest sealed/digest.txt",
        "seal --digest sealed/report.txt --key k",
        "seal --digest sealed/digest.txt --key k --no-inputs",
        "verify",
        "verify sealed --unsealed --key k",
        "verify sealed --unsealed --limit 5",
        "verify sealed --key k --key-file k",
        "verify --report sealed/report.txt",
        "verify --report sealed/report.txt --digest sealed/digest.txt --key k",
        "verify --report sealed/report.txt --digest sealed/digest.txt --signers k",
    ],
)
def test_a_command_that_makes_no_sense_is_refused(cli, folder, workspace, arguments):
    result = cli(*arguments.split())
    assert (result.code, result.out, result.err[:7]) == (1, "", "error: ")


def test_no_key_and_no_recomputed_hmac_is_ever_shown(cli, folder, tmp_path):
    (tmp_path / "key").write_text(KEY + "\n")
    (folder / "stray-key").write_text(KEY)
    forged = (folder / "seal.txt").read_bytes().replace(b"key_id ci", b"key_id cd")
    (folder / "seal.txt").write_bytes(forged)
    valid_mac = hmac.new(KEY.encode(), forged[: forged.rindex(b"seal ")], "sha256").hexdigest()
    findings = tally.verify_folder(folder, KEY)
    shown = [
        repr(findings),
        to_json(findings),
        to_html(findings),
        cli("verify", folder, "--key-file", "key"),
        cli("verify", folder, "--key-file", KEY),
        cli("verify", *LOOSE, "--seal", "key", "--key-file", "key", "--json"),
        cli("verify", "--report", "key", *LOOSE[2:], "sealed/inputs.tally.json", "--json"),
        cli("seal", "--digest", "key", "--key-file", "key"),
    ]
    for secret in (KEY[:8], KEY[-8:], KEY.encode().hex()[:12], valid_mac[:12], hash_of(folder / "stray-key")):
        assert secret not in str(shown)


def test_hostile_text_stays_text(cli, tmp_path):
    workspace = replace(WORKSPACE, segments=(tally.pinned("<img>", "x"),))
    folder = tally.seal_folder(workspace, tmp_path / "out", KEY, key_id="<b>").path
    edit(folder / "report.txt", "<img>", "<script>\x1b[2J")
    result = cli("verify", folder, "--key", KEY, "--html", "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "\\x1b[2J" in result.out
    assert not any(tag in page for tag in ("<img", "<script", "<b>", "\x1b", "http:", "https:"))
    assert all(part in page for part in ("&lt;b&gt;", hash_of(folder / "digest.txt"), "Made by tally 0."))


@pytest.mark.parametrize("page", ["key", "sealed/report.txt", "sealed/findings.html"])
def test_the_web_page_never_spoils_what_is_checked(cli, folder, tmp_path, page):
    (tmp_path / "key").write_text(KEY)
    assert cli("verify", "sealed", "--key-file", "key", "--html", page).code == 1
    assert cli("verify", "sealed", "--key-file", "key").code == 0


def test_a_key_among_the_files_goes_before_the_variable(cli, folder, tmp_path, monkeypatch):
    (tmp_path / "other").write_text("another key\n")
    monkeypatch.setenv("TALLY_KEY", KEY)
    assert "wrong key" in cli("verify", "sealed/seal.txt", "other").out
    assert "no effect" in cli("verify", "sealed/seal.txt", "other", "--key", KEY).err


def test_a_seal_picked_from_a_folder_says_that_the_folder_was_not_checked(cli, folder):
    assert "Verify the whole folder" in cli("verify", "sealed/seal.txt", "--key", KEY).out
    assert "Verify the whole folder" not in cli("verify", "sealed", "--key", KEY).out
