"""Which currency a sign, a word or a code names."""

from functools import cache

from babel.numbers import is_currency

from shelftalk.knowledge.files import bundled, listed
from shelftalk.knowledge.words import fold


@cache
def signs() -> dict[str, tuple[str, ...]]:
    """The currencies that each sign or word can mean, likeliest first."""
    named = {fold(sign): listed(codes) for sign, codes in bundled("columns")["currencies"].items()}
    return named | {code.lower(): (code,) for codes in named.values() for code in codes}


def currencies_named(text: str) -> tuple[str, ...]:
    word = fold(text).strip(" .")
    known = signs().get(word) or signs().get(word.removesuffix("s"))
    return known or ((word.upper(),) if is_currency(word.upper()) else ())
