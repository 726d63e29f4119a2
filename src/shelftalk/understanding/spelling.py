"""Mends typos. A real English word is never changed, so "dull" does not become Dell."""

from dataclasses import replace
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shelftalk.knowledge.currencies import signs
from shelftalk.knowledge.dictionary import is_english
from shelftalk.understanding.tokens import Token
from shelftalk.understanding.vocabulary import Vocabulary

SHORTEST = 4
MOST_CORRECTIONS = 40  # bounds the time that a page of gibberish can take


def corrected(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    suspects = [n for n, token in enumerate(tokens) if _is_suspect(token, vocabulary)][:MOST_CORRECTIONS]
    mended = list(tokens)
    for n in suspects:
        if word := _nearest(tokens[n].term, vocabulary):
            mended[n] = replace(tokens[n], text=word, term=word)
    return mended


def _is_suspect(token: Token, vocabulary: Vocabulary) -> bool:
    word = token.term
    known = word in vocabulary.words or word in vocabulary.profile.words or word in signs()
    acronym = token.marked and token.text.isupper()
    return len(token.text) >= SHORTEST and word.isalpha() and not (known or acronym or is_english(token.text))


@lru_cache(maxsize=4)
def _candidates(vocabulary: Vocabulary) -> dict[str, list[str]]:
    """By first letter, which a typo seldom touches: meaningful words first, then the catalog's commonest."""
    used = vocabulary.profile.words
    by_letter: dict[str, list[str]] = {}
    for word in dict.fromkeys((*vocabulary.words, *signs(), *sorted(used, key=lambda word: -used[word]))):
        if word.isalpha() and len(word) >= 3:
            by_letter.setdefault(word[0], []).append(word)
    return by_letter


def _nearest(word: str, vocabulary: Vocabulary) -> str | None:
    allowed = 1 if len(word) < 7 else 2
    choices = _candidates(vocabulary).get(word[0], [])
    found = process.extract(word, choices, scorer=OSA.distance, score_cutoff=allowed, limit=8)
    # Among equals, letters that were swapped or left out are likelier than a wrong one.
    ranked = sorted(found, key=lambda match: (match[1], not set(word) <= set(match[0]), match[2]))
    return ranked[0][0] if ranked else None
