"""The one way that text becomes terms, for catalogs and messages alike, so that the two always meet."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from shelftalk.text.files import bundled, word_list
from shelftalk.text.word_caches import word_cache

Terms = tuple[str, ...]

# One letter stays with its digits ("i7", "a2000"); a longer word parts from them ("rtx4070", "16gb").
WORD = r"(?<=\d)x(?=\d)|[^\W\d_]\d+|\d+(?:\.\d+)?|[^\W\d_]+(?:'[^\W\d_]+)*"
_WORD = re.compile(WORD)
_ASCII_WORD = re.compile(WORD.replace(r"[^\W\d_]", "[a-z]"), re.ASCII)  # the same, at twice the speed
_ACCENT = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff]")
_PHRASE_SIGN = re.compile("[\ufdfa\ufdfb]")  # blessings, each of which would be spelled out as several words
_SIGNS = str.maketrans({"’": "'", "‘": "'", "′": "'", "“": '"', "”": '"', "″": '"', "–": "-", "—": "-", "×": "x"})
_MARKS = str.maketrans("™®©", "   ")
_STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ħ": "h", "ı": "i", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe"})
_FRACTIONS = {"½": ".5", "¼": ".25", "¾": ".75"}
_MIXED = re.compile(rf"(?<=\d)[{''.join(_FRACTIONS)}]")  # size 10½ would otherwise become 101/2


def _with_plain_signs(text: str) -> str:
    return _MIXED.sub(lambda found: _FRACTIONS[found[0]], text).translate(_SIGNS).translate(_MARKS)


def plain(text: str) -> str:
    """The same words, with plain quotes, dashes and digits."""
    return _ACCENT.sub("", unicodedata.normalize("NFKC", _with_plain_signs(_PHRASE_SIGN.sub(" ", text))))


def fold(text: str) -> str:
    """Lower case, with no accents and with plain quotes and dashes."""
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", _with_plain_signs(text))).casefold().translate(_STROKED)


@word_cache(200_000)
def term(word: str) -> str:
    """A folded word without its plural or apostrophe. Singular and plural need only meet, not be English."""
    word = word.replace("'", "")
    irregular: dict[str, str] = bundled("spelling")["stems"]
    if word in irregular:
        return irregular[word]
    if word[0].isdigit():
        return word.rstrip("0").rstrip(".") if "." in word else word
    if len(word) <= 3 or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes")):
        return word[:-2]
    if word.endswith("ie"):
        return word[:-2] + "y"
    return word.removesuffix("s")


@word_cache(256)  # an import reads each product's text more than once
def terms(text: str) -> Terms:
    folded = fold(text)
    return tuple(map(term, (_ASCII_WORD if folded.isascii() else _WORD).findall(folded)))


def contains(whole: Terms, part: Terms) -> bool:
    """Whether `part` occurs in `whole`, as consecutive whole words."""
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(whole)} "


def has_phrase(words: Terms, phrases: Iterable[str]) -> bool:
    return contains_any(words, map(_phrase_terms, phrases))


def contains_any(whole: Terms, parts: Iterable[Terms]) -> bool:
    present = set(whole)
    return any(part and part[0] in present and contains(whole, part) for part in parts)


@word_cache(8192)  # apart from `terms`, whose few places a long list would sweep clean
def _phrase_terms(phrase: str) -> Terms:
    return terms(phrase)


def is_number(word: str) -> bool:
    return word[0].isdigit()


@cache
def _function_words() -> frozenset[str]:
    return frozenset(word_list("english.function_words"))


def is_function_word(text: str) -> bool:
    return text.lower() in _function_words()


@word_cache(20_000)
def stem(word: str) -> str:
    """A term without its verb's ending, for matching a question to prose."""
    for ending in ("ing", "ed", "ly"):
        if word.endswith(ending) and len(word) > len(ending) + 2:
            word = word.removesuffix(ending)
            return word[:-1] if word[-1] == word[-2] and word[-1] != "s" else word.removesuffix("e")
    return word.removesuffix("e") if len(word) > 3 and not is_function_word(word) else word
