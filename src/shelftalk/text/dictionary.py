"""Whether a word is English, and so no typo."""

import gzip
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from pydantic_core import from_json

from shelftalk.text.words import fold


@cache
def _hashes() -> Sequence[int]:
    """Of pyspellchecker's words, in order. Its own class takes far more time and memory, for counts that go unused."""
    listed = files("spellchecker").joinpath("resources/en.json.gz").read_bytes()
    words = from_json(gzip.decompress(listed), cache_strings=False)
    return array("q", np.sort(np.fromiter(map(hash, words), np.int64)).tobytes())


def is_english(word: str) -> bool:
    known, own = _hashes(), hash(fold(word).removesuffix("'s"))
    return known[bisect_left(known, own) % len(known)] == own
