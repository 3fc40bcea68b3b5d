"""Verifying many folders, searching for a byte, and placing a mismatch in a huge report."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import tally
from tally.workspace.model import Workspace
from tests.benchmarks.harness import TALLY, Row, corpus, timed

KEY = "benchmark"


def rows():
    with TemporaryDirectory() as scratch:
        yield _many_folders(Path(scratch))
        yield _search(Path(scratch, "1k"), 1024, within=1)
        yield _search(Path(scratch, "4k"), 4000)
        huge = workspace_of(corpus("english", 4 * 10**6), 100_000, 500_000)
        yield _huge_report(huge, Path(scratch, "huge"))
        yield _huge_report_alone(huge, Path(scratch, "alone"))


def workspace_of(text, parts, window):
    size = len(text) // parts
    makers = (tally.oldest, tally.middle, tally.newest)
    segments = (makers[n % 3]("doc", text[n * size : (n + 1) * size]) for n in range(parts))
    return Workspace(window=window, truncate=tally.truncate_tail(), segments=tuple(segments))


def _verify(*arguments, cwd=None):
    return subprocess.run([TALLY, "verify", *arguments, "--key", KEY], capture_output=True, cwd=cwd).stdout


def _many_folders(scratch):
    names = [str(number) for number in range(1000)]
    for name in names:
        text = corpus("english", 8000, skip=8000 * int(name))
        tally.seal_folder(workspace_of(text, 10, 1200), scratch / name, KEY)

    def verify():
        assert _verify(*names, cwd=scratch).count(b": verified: ") == 1000

    work = "verify 1,000 folders of 10 segments (8 KB each), recomputed, one command"
    return Row(work, timed(verify, 3), within=5)


def alter_the_last_row(folder):
    """The worst place for a search, which starts at the top."""
    report = (folder / "report.txt").read_bytes()
    offset = report.rindex(b"doc")
    (folder / "report.txt").write_bytes(report[:offset] + b"D" + report[offset + 1 :])
    return offset


def _search(folder, size, within=None):
    parts = 1
    while len((workspace := workspace_of(corpus("english", 20_000), parts, 8192)).fit().render()) < size:
        parts += 1
    tally.seal_folder(workspace, folder, KEY, inputs=False)
    offset = alter_the_last_row(folder)

    def search():
        assert tally.verify_folder(folder, KEY).mismatches[0].offset == offset

    return Row(
        f"find a changed byte in a {size // 1000} KB report from its hash", timed(search, 3), within=within
    )


def _huge_report(workspace, folder):
    tally.seal_folder(workspace, folder, KEY)
    offset = alter_the_last_row(folder)

    def verify():
        assert f"byte {offset}:".encode() in _verify(folder)

    return Row(
        "show a mismatch in a report of 100,000 rows, recomputed, one command", timed(verify, 3), within=2
    )


def _huge_report_alone(workspace, folder):
    tally.seal_folder(workspace, folder, KEY, inputs=False)
    report = folder / "report.txt"
    report.write_bytes(report.read_bytes().replace(b"\n99999 ", b"\n999999 "))

    def verify():
        assert b"Segment 99999 is absent in the report" in _verify(folder)

    return Row("the same with no inputs, from the digest alone", timed(verify, 3), within=2)
