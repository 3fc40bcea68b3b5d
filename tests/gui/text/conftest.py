import pytest

import tally
from tally_gui.text.panel import TokenPanel


@pytest.fixture
def panel(qtbot, settle):
    panel = TokenPanel()
    qtbot.addWidget(panel)
    panel.resize(590, 500)
    with qtbot.waitActive(panel):
        panel.show()
        panel.activateWindow()
    panel.view.setFocus()
    panel.view.set_tokenizer(tally.get_vocab("cl100k_base"))
    panel.view.set_data(b"warm")
    settle()
    return panel


@pytest.fixture
def view(panel):
    return panel.view


@pytest.fixture
def show(view, settle):
    def show(text):
        view.set_data(text.encode() if isinstance(text, str) else text)
        settle()

    return show
