"""Mends typos. A real English word is never changed, so "dull" does not become Dell."""

from dataclasses import replace
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shelftalk.interpreters.rules.senses import Degree, Quality, Value
from shelftalk.interpreters.rules.vocabulary import Vocabulary
from shelftalk.text.currencies import signs
from shelftalk.text.dictionary import is_english
from shelftalk.text.tokens import Token
from shelftalk.text.word_caches import word_cache

SHORTEST = 4
MOST_CORRECTIONS = 40  # bounds the time that a page of gibberish can take


def corrected(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    suspects = [n for n, token in enumerate(tokens) if _is_suspect(token, vocabulary)][:MOST_CORRECTIONS]
    mended: list[Token] = []
    for n, token in enumerate(tokens):
        words = _rebuilt(token.term, vocabulary) or ((_nearest(token.term, vocabulary),) if n in suspects else ())
        replacements = [
            replace(token, text=word, term=word, joint=" " if at else token.joint)
            for at, word in enumerate(words)
            if word
        ]
        mended += replacements or [token]
    return mended


@word_cache(4096)
def _rebuilt(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """A word that the store lacks, made of ones that it knows: "biggish", "raincoat", "cardi"."""
    if len(word) < 5 or not word.isalpha() or word in vocabulary.words or word in vocabulary.profile.words:
        return ()
    return _less_its_ish(word, vocabulary) or _as_a_compound(word, vocabulary) or _in_full(word, vocabulary)


def _less_its_ish(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    if word.endswith("ish"):
        for stem in (word[:-3], word[:-4], f"{word[:-3]}e"):
            if any(isinstance(sense, Degree | Quality | Value) for sense in vocabulary.senses.get((stem,), ())):
                return (stem,)
    return ()


def _as_a_compound(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    for kind in filter(word.endswith, vocabulary.kinds):
        head = word.removesuffix(kind)
        if min(len(head), len(kind)) > 3 and (head,) in vocabulary.senses:
            return head, kind
    return ()


def _in_full(word: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    longer = [kind for kind in vocabulary.kinds if kind.startswith(word)]
    return tuple(longer) if len(longer) == 1 and not is_english(word) else ()


def _is_suspect(token: Token, vocabulary: Vocabulary) -> bool:
    word = token.term
    known = word in vocabulary.words or word in vocabulary.profile.words or word in signs()
    acronym = token.marked and token.text.isupper()
    return len(token.text) >= SHORTEST and token.text.isalpha() and not (known or acronym or is_english(token.text))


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
