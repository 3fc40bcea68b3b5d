import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import tally
from tally_gui.model_picker import Choice


@pytest.fixture
def cl100k():
    return tally.get_vocab("cl100k_base")


@pytest.fixture
def pick(settle):
    def pick(column, name, is_model=False):
        column.picker.chosen.emit(Choice(str(name), is_model))
        settle()

    return pick


@pytest.fixture
def page(window, pick):
    page = window.show_page("tokens")
    pick(page.columns.first, "gpt-4", is_model=True)
    return page


@pytest.fixture
def show(page, settle, tmp_path):
    """Open a file with this text."""

    def show(text):
        path = tmp_path / "prompt.txt"
        path.write_bytes(text.encode())
        page.open_paths([path])
        settle()

    return show


@pytest.fixture
def click(settle):
    def click(view, start, end):
        QTest.mouseClick(
            view.viewport(), Qt.MouseButton.LeftButton, pos=view.rects(start, end)[0].center().toPoint()
        )
        settle()

    return click
