import pytest

import tally
from tests.gui.budget.driving import idle


@pytest.fixture
def budget(window):
    return window.show_page("budget")


@pytest.fixture
def given(budget):
    """Open a workspace of these segments and settings."""

    def given(*segments, **settings):
        budget.open_workspace(
            tally.Workspace(segments=segments, **{"vocab": "cl100k_base"} | settings), "test"
        )
        idle()

    return given


@pytest.fixture
def saved(budget, tmp_path):
    """The path of a workspace that is open, with a segment of its own and a linked one."""
    (tmp_path / "notes.txt").write_bytes(b"linked")
    linked = tally.Segment("document", tally.Priority.MIDDLE, b"linked", file=str(tmp_path / "notes.txt"))
    path = tmp_path / "my wörk.tally.json"
    tally.save_workspace(
        tally.Workspace("cl100k_base", segments=(tally.pinned("system", "own"), linked)), path
    )
    budget.open_paths([path])
    idle()
    return path
