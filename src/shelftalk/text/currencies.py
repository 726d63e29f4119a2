"""Which currency a sign, a word or a code names."""

from functools import cache

from babel.numbers import list_currencies

from shelftalk.text.files import bundled, listed
from shelftalk.text.word_caches import word_cache
from shelftalk.text.words import fold

_codes = cache(list_currencies)


@cache
def signs() -> dict[str, tuple[str, ...]]:
    """The currencies that each sign or word can mean, likeliest first."""
    named = {fold(sign): listed(codes) for sign, codes in bundled("columns")["currencies"].items()}
    return named | {code.lower(): (code,) for codes in named.values() for code in codes}


@cache
def _local_signs() -> dict[str, tuple[str, ...]]:
    return {fold(sign): listed(codes) for sign, codes in bundled("columns")["beside_a_price"].items()}


@word_cache(10_000)
def currencies_named(text: str) -> tuple[str, ...]:
    word = fold(text).strip(" .")
    known = signs().get(word) or signs().get(word.removesuffix("s"))
    known = known or _local_signs().get(word)
    return known or ((word.upper(),) if len(word) == 3 and word.upper() in _codes() else ())
