"""Where counting runs: on this machine's cores or on a Dask cluster, each behind an `Executor`."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import NamedTuple, ParamSpec, TypeVar

from tally.display import printable
from tally.errors import TallyError
from tally.vocab.threads import CORES as CORES
from tally.vocab.training.process import Process

P = ParamSpec("P")
T = TypeVar("T")


class Workers(NamedTuple):
    executor: Executor
    size: int
    is_local: bool


def open_workers(count: int | None, scheduler: str | None) -> AbstractContextManager[Workers]:
    if count is not None and count < 1:
        raise TallyError(f"workers must be 1 or more, not {count}")
    if count and scheduler:
        raise TallyError("a cluster has its own workers. Give a number of workers or a scheduler, not both.")
    return _cluster(scheduler) if scheduler else _local(count or CORES)


class ProcessExecutor(ThreadPoolExecutor):
    """Each thread hands its tasks to a process of its own, which starts with its first task."""

    def __init__(self, count: int) -> None:
        super().__init__(count, thread_name_prefix="tally-train")
        self._processes: dict[int, Process] = {}
        self._starting = threading.Lock()
        self._ended = False

    def submit(self, function: Callable[P, T], /, *args: P.args, **keywords: P.kwargs) -> Future[T]:
        return super().submit(self._call, partial(function, *args, **keywords))

    def end(self) -> None:
        """Does not wait for running tasks."""
        with self._starting:
            self._ended = True
        for process in self._processes.values():
            process.end()
        self.shutdown(cancel_futures=True)

    def _call(self, function: Callable[[], T]) -> T:
        thread = threading.get_ident()
        with self._starting:
            if self._ended:
                raise RuntimeError("the executor has ended")
            if thread not in self._processes:
                self._processes[thread] = Process()
        return self._processes[thread].call(function)


@contextmanager
def _local(count: int) -> Iterator[Workers]:
    executor = ProcessExecutor(count)
    try:
        yield Workers(executor, count, is_local=True)
    finally:
        executor.end()


@contextmanager
def _cluster(address: str) -> Iterator[Workers]:
    """Dask gives the task of a worker that is lost to another."""
    try:
        from distributed import Client, KilledWorker
        from distributed.comm.addressing import get_address_host
    except ImportError:
        raise TallyError("a cluster needs Dask: pip install 'tally-inspector[cluster]'") from None
    try:
        get_address_host(address)  # a client would refuse a malformed address, then hang while closing
        client = Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise TallyError(f"cannot reach a Dask scheduler at {printable(address)}: {error}") from error
    try:
        threads = sum(client.nthreads().values())  # type: ignore[no-untyped-call]
        yield Workers(client.get_executor(pure=False), max(1, threads), is_local=False)  # type: ignore[no-untyped-call]
    except (KilledWorker, CancelledError) as error:
        raise TallyError(
            f"the cluster at {printable(address)} could not count the corpus: {error}"
        ) from error
    finally:
        client.close()  # type: ignore[no-untyped-call]
