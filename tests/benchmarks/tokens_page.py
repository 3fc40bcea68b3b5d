"""The Tokens page in the real window: opening, typing, scrolling and searching the vocabulary."""

import base64
import json
import random
import time
from functools import partial

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtTest import QTest

from tally_gui import jobs
from tests.benchmarks.harness import Row, corpus, corpus_file, timed
from tests.benchmarks.pages import shown_page

FRAME = 0.016
SEARCHES = {"Text": "ing", "ID": "1000-150000", "Bytes": "E6 9D", "Pattern": r"^\p{Lu}\w+ing$"}


def unsplittable():
    """1 MB of each."""
    noise = random.Random(0)
    rows = [{"id": number, "tags": ["a", "b"], "ok": True} for number in range(27_000)]
    yield "one word", "".join(noise.choices("etaoinshrdlu", k=10**6))
    yield "digits", "".join(noise.choices("0123456789", k=10**6))
    yield "white space", " " * 10**6 + "x"
    yield "base64", base64.b64encode(noise.randbytes(750_000)).decode()
    yield "minified JSON", json.dumps(rows, separators=(",", ":"))


def until(condition):
    """Handle events until it holds. Gives the longest that the window went without answering."""
    longest, last = 0.0, time.perf_counter()
    while not condition():
        QCoreApplication.processEvents()
        time.sleep(0.001)
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    return longest


def open_file(page, path):
    """Until its tokens are painted and its count is shown."""
    page.history.setClean()
    page.open_paths([path])
    return until(lambda: page.view.placed()[0].boxes and page.side.summary.tokens.text()[0].isdigit())


def painted(action):
    action()
    QCoreApplication.processEvents()


def typing_and_scrolling(page, name):
    view = page.view
    view.select(len(view.data) // 2)
    jobs.wait_until_idle(120)
    for work, action in (
        ("key press", partial(QTest.keyClick, view, Qt.Key.Key_E)),
        ("scroll", partial(view.scroll_by, 3)),
    ):
        seconds = timed(partial(painted, action), 21, before=partial(QTest.qWait, 40))
        yield Row(f"Tokens page: {work} to paint, {name}", seconds, within=FRAME)
        QTest.qWait(300)  # The page counts again once typing pauses.
        jobs.wait_until_idle(120)


def searching(page):
    browser = page.side.browser
    page.commands.search_vocabulary()

    def clear():
        browser.query.clear()
        jobs.wait_until_idle()

    def search(query):
        before = browser.found
        browser.query.setText(query)
        until(lambda: browser.found is not before)
        QCoreApplication.processEvents()

    for place, (kind, query) in enumerate(SEARCHES.items()):
        browser.kinds.set_current(place)
        seconds = timed(partial(search, query), 7, before=clear)
        yield Row(f"Tokens page: search 200,000 tokens by {kind.lower()}", seconds, within=0.05)
    page.side.tabs.setCurrentIndex(0)


def rows():
    with shown_page("tokens") as (page, folder):
        page.open_example("tour")
        jobs.wait_until_idle()
        yield from searching(page)

        for kind in "english", "code", "cjk":
            yield Row(
                f"Tokens page: open 10 MB, {kind}",
                timed(partial(open_file, page, corpus_file(kind)), 1),
                within=1.5,
            )
            yield from typing_and_scrolling(page, f"10 MB, {kind}")

        path = folder / "text.txt"
        for name, text in unsplittable():
            path.write_text(text)
            stall = max(open_file(page, path), until(jobs.is_idle))
            yield Row(f"Tokens page: longest pause while opening 1 MB, {name}", stall)
            yield from typing_and_scrolling(page, f"1 MB, {name}")

        path.write_text(corpus("english", 10**6), encoding="utf-8")
        open_file(page, path)
        for _ in range(3):
            page.columns.add_column()
        yield from typing_and_scrolling(page, "1 MB, four vocabularies")
