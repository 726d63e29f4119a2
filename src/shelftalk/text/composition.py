"""A fabric's composition, as a listing gives it: "90% modal, 10% silk"."""

import re

from shelftalk.text.files import word_list

_SHARE = re.compile(r"(?<![\d.])(\d{1,3}(?:\.\d)?) ?% ?([^\W\d_]+(?: [^\W\d_]+){0,2})")
Composition = list[tuple[float, str]]


def composition_in(text: str) -> Composition:
    """Each share, with the words after it up to its fibre. A share of anything else is left out."""
    shares = []
    for share, after in _SHARE.findall(text) if "%" in text else ():
        words = after.lower().split()
        ends = [at for at, word in enumerate(words, 1) if word in word_list("listings.fibres")]
        if ends:
            shares.append((float(share), " ".join(words[: ends[-1] if ends[-1] == ends[0] + 1 else ends[0]])))
    return shares


def main_fabric(composition: Composition) -> Composition:
    """The first shares that make a whole, and so not those of a lining."""
    total = 0.0
    for count, (share, _) in enumerate(composition, 1):
        if (total := total + share) >= 99:
            return composition[:count]
    return composition


def is_whole(composition: Composition) -> bool:
    return 99 <= sum(share for share, _ in main_fabric(composition)) <= 101
