"""A Python process that calls functions for us.

`multiprocessing` would run the caller's script again in each child, unless it has a `__main__` guard,
or would fork a process that has threads. This child imports nothing but what it is sent. It reads
calls from its standard input and ends the moment that closes, so it cannot outlive its parent.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from tally.errors import TallyError

T = TypeVar("T")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class ProcessLost(TallyError):
    """A child process ended without answering."""


class Process:
    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # idle, but numpy would start one a core
            # Ctrl-C is for the parent to act on. These keep it from the child, on POSIX and on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def call(self, function: Callable[[], T], on_report: Callable[[Any], None] | None = None) -> T:
        """The function's result, or its exception. Whatever it passes to `report` goes to `on_report`."""
        assert self._child.stdin and self._child.stdout
        request = pickle.dumps(function)
        with suppress(OSError, ValueError):  # if it has gone, reading will say so
            pickle.dump(request, self._child.stdin)
            self._child.stdin.flush()
        while True:
            try:
                kind, value = pickle.load(self._child.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                raise ProcessLost(
                    "a training process ended unexpectedly. If memory ran out, use fewer workers or a sample."
                ) from None
            if kind == "result":
                return value  # type: ignore[no-any-return]
            if kind == "error":
                raise value
            if on_report:
                on_report(value)

    def end(self) -> None:
        """From any thread, any number of times."""
        self._child.kill()
        self._child.wait()
        for pipe in (self._child.stdin, self._child.stdout):
            with suppress(OSError):
                assert pipe
                pipe.close()


def report(value: object) -> None:
    """In the child: tell the parent something before the call returns."""
    _send("report", value)


def serve() -> None:
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            result = pickle.loads(requests.get())()
        except Exception as error:
            _send("error", error)
        else:
            _send("result", result)
            del result


def _send(kind: str, value: object) -> None:
    try:
        pickle.dump((kind, value), sys.stdout.buffer)
        sys.stdout.buffer.flush()
    except OSError:
        os._exit(0)
