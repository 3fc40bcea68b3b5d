import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


@pytest.fixture
def page(window, settle):
    page = window.show_page("learn")
    page.first_focus.setFocus()
    settle()
    return page


@pytest.fixture
def press(page, settle):
    """Keys go to whatever has the focus, by way of the shortcuts."""

    def press(*keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.activePopupWidget() or QApplication.focusWidget()
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            if page.study.busy:
                settle()

    return press


@pytest.fixture
def edit_corpus(page, trigger, settle):
    def edit_corpus(text=None, merges=None, min_frequency=None, specials=None):
        trigger("Edit corpus…")
        dialog = QApplication.activeModalWidget()
        if text is not None:
            dialog.editor.replace(0, len(dialog.editor.data), text.encode())
        for box, value in ((dialog.merges, merges), (dialog.min_frequency, min_frequency)):
            box.setValue(box.value() if value is None else value)
        if specials is not None:
            dialog.specials.setText(specials)
        dialog.accept_button.click()
        problem = dialog.problem.text()
        if problem:
            dialog.reject()
        page.activateWindow()
        settle()
        return problem

    return edit_corpus


@pytest.fixture
def click_word(page):
    def click_word(word):
        view = page.corpus.view
        offset = view.data.index(word.encode())
        view.reveal(offset)
        QTest.mouseClick(
            view.viewport(),
            Qt.MouseButton.LeftButton,
            pos=view.rects(offset, offset + 1)[0].center().toPoint(),
        )

    return click_word
