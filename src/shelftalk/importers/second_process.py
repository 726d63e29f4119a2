"""A second Python that works on the next batch while this one writes the last.

It is a plain subprocess: `multiprocessing` would either fork a server's threads or run a script's top level again.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from shelftalk.launch import IMPORT_THRESHOLDS
from shelftalk.subprocesses import PYTHON, with_this_path

B = TypeVar("B")
R = TypeVar("R")


class SecondProcess:
    """Where there can be none, or if it dies, this process does the work, with the same results."""

    def __init__(self, module: str, *, is_worth_it: bool) -> None:
        """It imports `module` at once, so as to be ready for the first batch."""
        self._process: subprocess.Popen[bytes] | None = None
        is_python = Path(sys.executable or "").name.lower().startswith("python")  # and no program that embeds one
        if is_worth_it and is_python and _cores() > 1:
            with suppress(OSError):
                self._process = subprocess.Popen(
                    [*PYTHON, "-c", f"import {module}, {__name__} as own; own.serve()"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env=with_this_path(),
                )

    def map(self, work: Callable[[B], R], batches: Iterable[B]) -> Iterator[tuple[B, R]]:
        """Each batch with its result, in order. Only one is under way, so neither side can block on a full pipe."""
        self._send(self._packed(work))
        rest = iter(batches)
        batch = next(rest, None)
        self._send(self._packed(batch))
        while batch is not None:
            packed = self._packed(following := next(rest, None))
            result = self._receive()
            self._send(packed)
            yield batch, pickle.loads(result) if result else work(batch)
            batch = following

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def _packed(self, item: Any) -> bytes:
        return _twice_pickled(item) if self._process else b""

    def _send(self, packed: bytes) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):  # it has died, as the next `_receive` finds
                self._process.stdin.write(packed)
                self._process.stdin.flush()

    def _receive(self) -> bytes:
        if self._process and self._process.stdout:
            with suppress(EOFError, pickle.UnpicklingError):
                return bytes(pickle.load(self._process.stdout))
        self.close()
        return b""


def serve() -> None:
    """It ends with its input, and so with the import's process, however that ends."""
    gc.set_threshold(*IMPORT_THRESHOLDS)
    received = iter(lambda: pickle.loads(pickle.load(sys.stdin.buffer)), None)
    for result in map(next(received), received):
        sys.stdout.buffer.write(_twice_pickled(result))
        sys.stdout.buffer.flush()


def _twice_pickled(item: Any) -> bytes:
    """So that the reader empties the pipe at once, and the writer need not wait while it makes the objects."""
    return pickle.dumps(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
