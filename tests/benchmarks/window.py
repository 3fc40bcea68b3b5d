"""The real window, off screen: from an event to the paint or the plan that answers it."""

import subprocess
import sys
import time
from itertools import count, cycle
from statistics import median

from PySide6.QtCore import QEventLoop, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import tally
from tally_gui import jobs
from tests.benchmarks.harness import Row, corpus
from tests.benchmarks.pages import shown_page

MB = 10**6
FRAME = 0.016

# The real command, ended by the first turn of the event loop that follows a paint of the page.
_UNTIL_FIRST_PAINT = """
import os
from PySide6.QtCore import QTimer
from tally_gui import app, bars
bars.StatusBar.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
app.main()
"""


def rows():
    with shown_page("budget") as (page, scratch):
        yield Row("window: start to first paint", median(_start() for _ in range(7)), within=0.6)
        page.open_example("support-agent")  # As at any start, this loads the vocabulary.
        jobs.wait_until_idle()
        yield from _a_long_document(page, scratch)
        yield from _many_segments(page)
        yield from _slider(page)
        yield from _a_long_list(page)


def _start():
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", _UNTIL_FIRST_PAINT], check=True, capture_output=True)
    return time.perf_counter() - start


def _until(done):
    while not done():
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def _latency(act, done=lambda: True, repeat=31):
    """The median time from `act` until `done` holds and the window has painted it."""
    times = []
    for _ in range(repeat):
        jobs.wait_until_idle()
        start = time.perf_counter()
        act()
        _until(done)
        QApplication.processEvents()
        times.append(time.perf_counter() - start)
    return median(times)


def _workspace(segments, size, kind="english", skip=0, **settings):
    text = corpus(kind, segments * size, skip)
    step, makers = len(text) // segments, (tally.newest, tally.middle, tally.oldest)
    parts = (makers[n % 3]("document", text[n * step : (n + 1) * step]) for n in range(segments))
    return tally.Workspace(
        segments=tuple(parts), truncate=tally.truncate_tail(), separator="\n\n", **settings
    )


def _show(page, workspace):
    page.document.open(workspace, "benchmark")
    jobs.wait_until_idle()


def _typing(page):
    view, letters = page.editor.view, cycle("the quick brown fox ")
    view.select(len(view.data) // 2)
    view.setFocus()
    return lambda: QTest.keyClick(view, next(letters))


def _scrolling(bar):
    return lambda: bar.triggerAction(bar.SliderAction.SliderPageStepAdd)


def _a_long_document(page, folder):
    document, paths = page.document, [folder / f"{n}.tally.json" for n in range(5)]
    for n, path in enumerate(paths):
        tally.save_workspace(_workspace(1, MB, "english50", n * MB), path)
    left = list(paths)
    opening = _latency(
        lambda: page.open_paths([left.pop()]),
        lambda: document.path == paths[len(left)] and document.is_current,
        len(paths),
    )
    yield Row("window: open 1 MB not seen before, to its plan", opening, within=0.15)
    for kind in ("english", "code", "cjk", "json"):
        _show(page, _workspace(1, MB, kind))
        yield Row(f"window: key press to paint, 1 MB of {kind}", _latency(_typing(page)), within=FRAME)
        scroll = _scrolling(page.editor.view.verticalScrollBar())
        yield Row(f"window: scroll a page to paint, 1 MB of {kind}", _latency(scroll), within=FRAME)
        planned = _latency(_typing(page), lambda: document.is_current)
        yield Row(f"window: key press to plan, 1 MB of {kind}", planned, within=0.05)


def _many_segments(page):
    _show(page, _workspace(100, MB // 100))
    planned = _latency(_typing(page), lambda: page.document.is_current)
    yield Row("window: key press to plan, 1 MB in 100 segments", planned, within=0.05)


def _slider(page):
    _show(page, _workspace(2000, 2400, "english50"))
    assert page.document.plan.tokens_offered >= 10**6
    slider, steps = page.plan.slider.slider, count()
    y, x = slider.height() // 2, slider.width() // 3
    QTest.mousePress(slider, Qt.MouseButton.LeftButton, pos=QPoint(x, y))
    assert slider.isSliderDown()
    seconds = _latency(
        lambda: QTest.mouseMove(slider, QPoint(x + 5 + 5 * next(steps), y)), lambda: page.document.is_current
    )
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton)
    assert page.document.plan.window > 60_000
    yield Row("window: drag the slider to a new plan, 2,000 segments, 1M tokens", seconds, within=0.033)


def _a_long_list(page):
    _show(page, _workspace(10_000, 200, "english50"))
    table = page.segments.table
    scroll = _latency(_scrolling(table.verticalScrollBar()))
    yield Row("window: scroll a page to paint, 10,000 segments", scroll, within=FRAME)
    page.document.select([5000])
    yield Row("window: key press to paint, 10,000 segments", _latency(_typing(page)), within=FRAME)
    priorities = cycle(page.menu("Segment/Priority").actions()[1:])
    changed = _latency(lambda: next(priorities).trigger())
    yield Row("window: change a priority to paint, 10,000 segments", changed, within=FRAME)
