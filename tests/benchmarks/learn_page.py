"""The Learn page in the real window: jumping to any merge, and training without a stall."""

import random
import time

from PySide6.QtCore import QCoreApplication

from tally_gui import jobs
from tests.benchmarks.harness import Row, corpus
from tests.benchmarks.pages import shown_page

JUMP = 0.05
MERGES = 1000


def cases():
    for kind in ("english", "code", "cjk"):
        yield f"100 KB of {kind}", corpus(kind, 100_000), "bytes"
    yield "100 KB of english, textbook", corpus("english", 100_000), "textbook"
    yield "100 KB of english, no split", corpus("english", 100_000), "no-split"
    yield "a word of 100,000 letters", "".join(random.Random(0).choices("etaoinshrdlu", k=100_000)), "bytes"
    yield "1 MB of english", corpus("english", 1_000_000), "bytes"


def rows():
    with shown_page("learn") as (page, _):
        for name, text, variant in cases():
            start = time.perf_counter()
            page.study.change(text=text.encode(), variant=variant, merges=MERGES, word="the", step=0)
            jobs.wait_until_idle(120)
            yield Row(f"Learn: train {MERGES:,} merges on {name}", time.perf_counter() - start)
            times = [jump(page, step) for step in random.Random(1).sample(range(1, MERGES + 1), 40)]
            yield Row(f"Learn: slowest of 40 jumps, painted, in {name}", max(times), within=JUMP)


def jump(page, step):
    """In the painting thread's own time, so that other programs do not count."""
    start = time.thread_time()
    page.transport.slider.setValue(step)
    for _ in range(3):  # a new layout asks for another paint
        QCoreApplication.processEvents()
    assert page.study.moment.step == step
    return time.thread_time() - start
