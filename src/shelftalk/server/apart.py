"""Long work in a process of its own, where it holds no lock of Python's that a turn needs.

`multiprocessing` would import the host program's main module again, which not every ASGI host survives.
"""

import gc
import pickle
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TypeVar, cast

import anyio

from shelftalk.errors import ShelftalkError, StoreError
from shelftalk.launch import THRESHOLDS
from shelftalk.subprocesses import PYTHON, with_this_path

T = TypeVar("T")


async def in_a_process(work: Callable[[], T]) -> T:
    """`work` must pickle. A `ShelftalkError` of its own is raised here. If this is cancelled, the process is killed."""
    done = await anyio.run_process(
        [*PYTHON, "-m", __name__], env=with_this_path(), input=pickle.dumps(work), stderr=None, check=False
    )
    if done.returncode:
        raise StoreError(f"The import stopped with exit status {done.returncode}. The server's log may say why.")
    outcome = pickle.loads(done.stdout)
    if isinstance(outcome, ShelftalkError):
        raise outcome
    return cast(T, outcome)


def _work_for_the_server() -> None:
    gc.set_threshold(*THRESHOLDS)
    try:
        with redirect_stdout(sys.stderr):
            outcome = pickle.load(sys.stdin.buffer)()
    except ShelftalkError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _work_for_the_server()
