"""Doing to the page what a person does, and reading what it shows."""

import warnings

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tally_gui import jobs

LEFT, PLAIN, CTRL = (
    Qt.MouseButton.LeftButton,
    Qt.KeyboardModifier.NoModifier,
    Qt.KeyboardModifier.ControlModifier,
)


def idle():
    assert jobs.wait_until_idle()


def words(count):
    """So many tokens, in every bundled vocabulary."""
    return " the" * count


def texts(page):
    return [segment.text for segment in page.document.workspace.segments]


def column(page, name):
    """One column of the list of segments, as it reads."""
    idle()
    model = page.segments.table.model()
    number = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())].index(name)
    return [model.index(row, number).data() for row in range(model.rowCount())]


def entries(page):
    """The rows of the plan panel's list, as they read."""
    idle()
    model = page.plan.list.model()
    return [model.index(row, 0).data() for row in range(model.rowCount())]


def entry(page, start):
    return next(text for text in entries(page) if text.startswith(start))


def click_entry(page, start):
    view = page.plan.list
    row = entries(page).index(entry(page, start))
    view.scrollTo(view.model().index(row, 0))
    QTest.mouseClick(view.viewport(), LEFT, pos=view.row_area(row).center())


def click_row(page, row, held=PLAIN):
    table = page.segments.table
    table.scrollTo(table.model().index(row, 0))
    table.setFocus()
    QTest.mouseClick(table.viewport(), LEFT, held, QPoint(6, table.row_area(row).center().y()))


def type_text(page, text):
    page.editor.view.setFocus()
    QTest.keyClicks(page.editor.view, text)


def press(page, keys):
    QTest.keySequence(page.window().windowHandle(), keys)
    QTest.keyRelease(page.window().windowHandle(), Qt.Key.Key_Shift)  # Or Qt takes the modifiers as held.


def fill(box, value):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, str(value))
    QTest.keyClick(box, Qt.Key.Key_Return)


def shown(page, kind):
    (found,) = [each for each in page.window().findChildren(kind) if each.isVisible()]
    return found


def carrying(what):
    contents = QMimeData()
    if isinstance(what, str):
        contents.setText(what)
    else:
        contents.setUrls([QUrl.fromLocalFile(path) for path in what])
    return contents


def drop(widget, contents, y=5):
    rest = (Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, contents, LEFT, PLAIN)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Older Qt takes no QPointF.
        QApplication.sendEvent(widget, QDragEnterEvent(QPoint(50, y), *rest))
    QApplication.sendEvent(widget, QDropEvent(QPointF(50, y), *rest))
    idle()


def a_second_passes(page):
    """Without the wait: the watcher looks at the disk, and unsaved work is kept."""
    idle()
    for timer in (page.watcher.timer, page.window().recovery.keepers["budget"].timer):
        if timer.isActive():
            timer.timeout.emit()
    idle()
