"""The Verify page, off screen: from opening the files to the paint that shows the findings."""

from statistics import median
from time import perf_counter

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

import tally
from tally_gui import jobs
from tests.benchmarks.audit import KEY, alter_the_last_row, workspace_of
from tests.benchmarks.harness import Row, corpus, timed
from tests.benchmarks.pages import shown_page


def rows():
    with shown_page("verify") as (page, scratch):
        yield from _huge_report(page, scratch / "huge")
        yield _many_folders(page, scratch / "many")


def _open(page, path):
    page.open_paths([path])
    _wait()


def _wait():
    while not jobs.is_idle():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    jobs.wait_until_idle()


def _time_verdict_and_byte(page, folder):
    page.case.close()
    start = perf_counter()
    page.open_paths([folder])
    while not page.view.isVisible():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    page.repaint()
    first = perf_counter() - start
    _wait()
    return first, perf_counter() - start


def _huge_report(page, folder):
    tally.seal_folder(workspace_of(corpus("english", 4 * 10**6), 100_000, 500_000), folder, KEY)
    offset = alter_the_last_row(folder)
    first, whole = map(median, zip(*(_time_verdict_and_byte(page, folder) for _ in range(3)), strict=True))
    assert page.view.compare.found.hex.current == offset
    yield Row("window: show that a report of 100,000 rows was altered, from its hashes", first, within=2)
    yield Row("window: show the byte in that report, recomputed", whole, within=2)

    def scroll():
        bar = page.view.compare.found.text.verticalScrollBar()
        bar.triggerAction(bar.SliderAction.SliderPageStepSub)
        page.view.compare.repaint()

    yield Row("window: scroll that report to paint", timed(scroll, 31), within=0.016)


def _many_folders(page, root):
    for number in range(1000):
        text = corpus("english", 8000, skip=8000 * number)
        tally.seal_folder(workspace_of(text, 10, 1200), root / str(number), KEY)
    seconds = timed(lambda: _open(page, root), 1)
    assert page.folders.table.model().rowCount() == 1000
    return Row("window: list 1,000 folders of 10 segments, recomputed", seconds, within=5)
