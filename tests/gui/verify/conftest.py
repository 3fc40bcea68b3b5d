import pytest

import tally
from tests.audit.folders import KEY, WORKSPACE


@pytest.fixture
def page(window):
    return window.show_page("verify")


@pytest.fixture
def load(page, settle):
    def load(*paths):
        page.open_paths(list(paths))
        settle()

    return load


@pytest.fixture
def folder(tmp_path):
    return tally.seal_folder(WORKSPACE, tmp_path / "sealed", KEY, key_id="ci").path


@pytest.fixture
def key_file(tmp_path):
    path = tmp_path / "ci.key"
    path.write_text(f"{KEY}\n")
    return path
