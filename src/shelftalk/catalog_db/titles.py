"""Every title as an array of words, so that thousands can be read without a Python step for each."""

import re
from collections.abc import Iterable
from enum import IntFlag
from functools import lru_cache
from struct import Struct
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from shelftalk.text.fitment import split_title
from shelftalk.text.titles import head_of, unbracketed
from shelftalk.text.words import Terms, terms

WORD = np.dtype([("hash", "<u4"), ("marks", "u1")])
_BRACKETED = re.compile(r"\([^()]*\)")
_SECOND_THING = re.compile(r"\s(?:and|to|[&+])\s", re.IGNORECASE)

Mask = NDArray[np.bool_]


class Mark(IntFlag):
    """Of a word in "Stand and hub with cable for laptops"."""

    OWN = 1  # before what the product is for: "Stand and hub with cable"
    NAME = 2  # its head: "Stand and hub"
    HEAD = 4  # before any second thing: "Stand"
    NUMBER = 8
    END = 16  # not a word: it follows each title, so that no phrase runs on into the next


_ROW = Struct("<IB")  # as `WORD` is
_END, _NUMBER = _ROW.pack(0, Mark.END), Mark.NUMBER.value


def encoded(titles: Iterable[str]) -> NDArray[Any]:
    return joined(map(packed, titles))


def joined(titles: Iterable[bytes | bytearray]) -> NDArray[Any]:
    """As rows of `WORD`. The first title is that of product 1, so an empty one stands before it."""
    return np.frombuffer(b"".join((_END, *titles)), WORD)


def packed(title: str) -> bytes:
    """Its rows of `WORD`."""
    own, purpose = split_title(title)
    name = head_of(own)
    own_words = terms(f"{unbracketed(own)} {' '.join(_BRACKETED.findall(own))}" if "(" in own else own)
    words = own_words + terms(purpose)
    places = _places(len(terms(_SECOND_THING.split(name, 1)[0])), len(terms(name)), len(own_words))
    marks = [
        mark + _NUMBER if word[0].isdigit() else mark
        for word, mark in zip(words, places.ljust(len(words), b"\0"), strict=True)
    ]
    return b"".join(map(_ROW.pack, map(crc32, map(str.encode, words)), marks)) + _END


@lru_cache(maxsize=10_000)
def _places(head: int, name: int, own: int) -> bytes:
    """The marks of a title's own words, from how many each part has."""
    return bytes(Mark.OWN + Mark.NAME * (at < name) + Mark.HEAD * (at < head) for at in range(own))


def _hash(word: str) -> int:
    return crc32(word.encode())


class Titles:
    def __init__(self, words: NDArray[Any]) -> None:
        self._words, self._ends = words, np.flatnonzero(words["marks"] == Mark.END)
        self.nbytes = words.nbytes + self._ends.nbytes

    def of(self, products: NDArray[Any]) -> "Words":
        starts = self._ends[products - 1] + 1
        sizes = self._ends[products] + 1 - starts
        title = np.repeat(np.arange(len(products)), sizes)
        place = np.arange(len(title)) - (np.cumsum(sizes) - sizes)[title]
        return Words(self._words[starts[title] + place], title, len(products))


class Words:
    """Some titles' words, end to end. A mask has an entry for each word; `in_title` gives one for each title."""

    def __init__(self, words: NDArray[Any], title: NDArray[Any], titles: int) -> None:
        self._hashes, self._marks = words["hash"].copy(), words["marks"].copy()
        self._title, self._titles = title, titles

    def marked(self, mark: Mark) -> Mask:
        return np.asarray(self._marks & mark.value > 0)

    def among(self, words: Iterable[str]) -> Mask:
        return np.isin(self._hashes, np.fromiter(map(_hash, words), np.uint32))

    def starting(self, phrase: Terms, within: Mask) -> Mask:
        found = np.ones(len(within), np.bool_)
        for step, word in enumerate(phrase):
            found &= np.roll((self._hashes == _hash(word)) & within, -step)
        return found

    def beside(self, words: Mask, step: int) -> Mask:
        """Those that have one of these next, or with a step of -1, last."""
        return np.roll(words, -step)

    def in_title(self, words: Mask) -> Mask:
        return np.bincount(self._title[words], minlength=self._titles) > 0

    def fingerprints(self, words: Mask) -> NDArray[Any]:
        """The same for titles that have the same of these words."""
        return np.bincount(self._title[words], self._hashes[words], self._titles)
