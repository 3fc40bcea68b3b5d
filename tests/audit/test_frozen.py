"""Folders that were sealed once and must verify for ever. If one fails, mend the code, not the folder.

To add one, save a workspace as tests/fixtures/workspaces/NAME.tally.json, then:

    tally seal NAME.tally.json --out ../sealed/NAME --key "fixture key" --key-id fixtures
"""

from pathlib import Path

import pytest

import tally
from tests.audit.folders import needs_ssh_keygen, statuses

FIXTURES = Path(__file__).parents[1] / "fixtures"
KEY = "fixture key"

every_fixture = pytest.mark.parametrize(
    "name", sorted(path.name.split(".")[0] for path in FIXTURES.glob("workspaces/*.tally.json"))
)


def contents(folder):
    """Less any signature, whose private key is not kept."""
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix != ".sig"}


@every_fixture
def test_the_folder_still_verifies_and_recomputes(name):
    findings = tally.verify_folder(FIXTURES / "sealed" / name, KEY)
    assert findings.verified, findings.mismatches
    assert statuses(findings)["recompute"] == "passed"


@every_fixture
def test_its_workspace_still_seals_to_the_same_bytes(name, tmp_path):
    workspace = tally.load_workspace(FIXTURES / "workspaces" / f"{name}.tally.json")
    sealed = tally.seal_folder(workspace, tmp_path / name, KEY, key_id="fixtures")
    assert contents(sealed.path) == contents(FIXTURES / "sealed" / name)


@needs_ssh_keygen
def test_the_signature_still_names_its_signer():
    findings = tally.verify_folder(FIXTURES / "sealed" / "signed", signers=FIXTURES / "allowed_signers")
    assert (findings.verified, findings.signer) == (True, "ci@example.com")
