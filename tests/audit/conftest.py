import pytest

import tally
from tests.audit.folders import KEY, WORKSPACE


@pytest.fixture
def folder(tmp_path):
    return tally.seal_folder(WORKSPACE, tmp_path / "sealed", KEY, key_id="ci").path


@pytest.fixture
def bare(tmp_path):
    """Sealed without its inputs."""
    return tally.seal_folder(WORKSPACE, tmp_path / "bare", KEY, key_id="ci", inputs=False).path
