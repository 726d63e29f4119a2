"""Spares a command's start, and its turns, most of the garbage collector's work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

THRESHOLDS = (20_000, 20, 100)
IMPORT_THRESHOLDS = (300_000, 20, 100)  # an import makes millions of small objects, and few cycles


@contextmanager
def launching() -> Iterator[None]:
    """What is loaded within it stays for good, so no collection need look through it, then or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*THRESHOLDS)
        gc.enable()
