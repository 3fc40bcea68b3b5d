"""Counting in other processes, and on a cluster."""

import os
import signal
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from random import Random

import psutil
import pytest

import tally
from tally.vocab.training.counting import count_corpus
from tally.vocab.training.process import ProcessLost
from tally.vocab.training.settings import Settings
from tests.strategies import noise

SETTINGS = Settings(300)
TALLY = Path(sysconfig.get_path("scripts"), "tally")


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "corpus.txt").write_bytes(noise(Random(1), 8000).encode())
    return [tmp_path / "corpus.txt"]


def test_a_script_with_no_guard_gives_the_same_bytes_with_any_workers_and_hash_seed(tmp_path):
    text = noise(Random(1), 3000).encode() * 300
    (tmp_path / "corpus.txt").write_bytes(text)
    (tmp_path / "script.py").write_text(
        "import pathlib, tally\n"
        "print(tally.train([pathlib.Path('corpus.txt')], 400, workers=2).to_text(), end='')\n"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    script = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert len(text) > 2**21
    assert (script.stdout, script.stderr) == (tally.train([text], 400, workers=1).to_text(), "")


def test_a_workers_error_reaches_the_caller_and_no_process_is_left(corpus):
    before = psutil.Process().children()
    with corpus[0].open("ab") as file:
        offset = file.tell()
        file.write(b"\xff")
    with pytest.raises(tally.EncodingError, match=f"offset {offset}"):
        count_corpus(corpus, SETTINGS, workers=2, share_bytes=4000)
    assert psutil.Process().children() == before


def test_a_worker_that_is_killed_is_an_error(corpus):
    before = psutil.Process().children()

    def kill_workers(_):
        for worker in set(psutil.Process().children()) - set(before):
            worker.kill()

    with pytest.raises(ProcessLost, match="fewer workers"):
        count_corpus(corpus, SETTINGS, workers=2, share_bytes=500, on_progress=kill_workers)


@pytest.mark.skipif(os.name == "nt", reason="a signal cannot be sent to one process")
def test_ctrl_c_leaves_no_file_and_no_process(tmp_path):
    command = [TALLY, "train", "--vocab-size=300", "--workers=2", "--out=out.txt"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with psutil.Popen(command, cwd=tmp_path, start_new_session=True, **pipes) as training:
        while not (workers := training.children()):
            training.stdin.write(b"some words\n" * 2**18)
        os.killpg(training.pid, signal.SIGINT)
        assert training.communicate()[1].strip() == b"error: interrupted"
    assert training.returncode == 1
    assert not psutil.wait_procs(workers, timeout=10)[1]
    assert not list(tmp_path.iterdir())


def test_a_cluster_counts_the_same_even_when_a_worker_is_lost(corpus, cli):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        doomed, address = cluster.workers[0], cluster.scheduler_address

        def lose_a_worker(_):
            if len(cluster.scheduler.workers) == 2:
                cluster.sync(doomed.close, executor_wait=False)
                while len(cluster.scheduler.workers) == 2:
                    time.sleep(0.01)

        counted = count_corpus(
            corpus, SETTINGS, scheduler=address, share_bytes=2000, on_progress=lose_a_worker
        )
        assert len(cluster.scheduler.workers) == 1
        assert cli("train", *corpus, "--vocab-size=300", "--out=out.txt", "--scheduler", address).code == 0
    assert counted == count_corpus(corpus, SETTINGS, workers=1)
    assert corpus[0].with_name("out.txt").read_text() == tally.train(corpus, 300).to_text()
