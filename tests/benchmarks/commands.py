"""Whole processes: starting up, and the command line on small and large inputs."""

import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import tally
from tests.benchmarks.harness import TALLY, Row, corpus, corpus_file, race, run_process, timed
from tests.reference import rank_file

MB = 10**6
O200K_CACHE_NAME = "fb374d419588a4632f3f557e76b4b70aebbca790"  # tiktoken's name for its download


def rows():
    yield Row("`import tally`", timed(_running(sys.executable, "-c", "import tally"), 9), within=0.1)
    yield Row("`tally --help`", timed(_running(TALLY, "--help"), 9), within=0.1)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / O200K_CACHE_NAME).write_bytes(rank_file("o200k_base.tiktoken"))
        os.environ["TIKTOKEN_CACHE_DIR"] = scratch
        yield from _small(folder)
        yield _large(folder / "large.txt")


def _running(*command, input=None):
    return lambda: subprocess.run(command, input=input, check=True, capture_output=True).stdout


def _tiktoken_script(path, result="len(ids)"):
    read = f"open({str(path)!r}, encoding='utf-8', newline='').read()"
    script = (
        f"import tiktoken; ids = tiktoken.get_encoding('o200k_base').encode_ordinary({read}); print({result})"
    )
    return [sys.executable, "-c", script]


def _small(folder):
    short, long = folder / "short.txt", folder / "long.txt"
    short.write_bytes(corpus("english", 200).encode())
    long.write_bytes(corpus("english", MB).encode())
    for work, command, script, target in (
        ("`tally count`, 200 bytes", ["count", short], _tiktoken_script(short), 1),
        ("`tally encode`, 1 MB", ["encode", long], _tiktoken_script(long, "*ids"), None),
    ):
        works = [_running(TALLY, *command), _running(*script)]
        assert works[0]().split() == works[1]().split()
        ours, theirs = race(works, 9)
        yield Row(work, ours, "a tiktoken script", theirs, at_least=target)

    segments = tuple(tally.oldest("doc", corpus("english", 10_000, 10_000 * n)) for n in range(100))
    tally.save_workspace(tally.Workspace(segments=segments), folder / "a.tally.json")
    ours, theirs = race([_running(TALLY, "fit", folder / "a.tally.json"), _running(*_tiktoken_script(long))])
    yield Row("`tally fit`, 1 MB in 100 segments", ours, "a tiktoken script that only counts", theirs)
    yield from _sealing(folder / "a.tally.json")

    ids = _running(TALLY, "encode", long)()
    yield Row("`tally decode`, 1 MB", timed(_running(TALLY, "decode", input=ids)))


def _sealing(path):
    folders = (path.with_name(f"sealed-{number}") for number in count())
    forget = tally.get_vocab("o200k_base").chunk_cache.clear
    seconds = timed(lambda: tally.seal_folder(tally.load_workspace(path), next(folders), "key"), 5, forget)
    yield Row("open and seal 1 MB in 100 segments", seconds)
    seconds = timed(lambda: tally.verify_folder(path.with_name("sealed-0"), "key"), 5, forget)
    yield Row("verify that folder, recomputed", seconds)
    sealed = min(run_process(TALLY, "seal", path, "--out", next(folders), "--key", "key") for _ in range(3))
    yield Row("`tally seal`, 1 MB in 100 segments", sealed.seconds, peak_mb=sealed.peak_mb)


def _large(path):
    # A stream is not cached, so repeats gain nothing.
    path.write_bytes(corpus_file("english50").read_bytes() * 4)
    ours, theirs = run_process(TALLY, "count", path), run_process(*_tiktoken_script(path))
    assert ours.output == theirs.output
    peer = f"a tiktoken script ({theirs.peak_mb:.0f} MB)"
    return Row(
        "`tally count`, 200 MB", ours.seconds, peer, theirs.seconds, 1.6, peak_mb=ours.peak_mb, within_mb=250
    )
