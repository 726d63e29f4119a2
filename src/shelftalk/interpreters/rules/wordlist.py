"""Matching the phrases of `errands.toml` against a run of tokens."""

from collections.abc import Iterator
from functools import cache

from shelftalk.interpreters.rules.vocabulary import phrase_terms
from shelftalk.text.files import bundled, word_list
from shelftalk.text.tokens import Token, written
from shelftalk.text.words import Terms, has_phrase, terms

Run = list[Token]


@cache
def phrases(name: str) -> tuple[Terms, ...]:
    """Of a list such as `verbs.add`, longest first."""
    return tuple(sorted(map(phrase_terms, word_list(f"errands.{name}")), key=len, reverse=True))


def words_of(run: Run) -> Terms:
    return tuple(token.term for token in run)


def text_of(run: Run) -> str:
    return written(run) if run else ""


def starting(run: Run, *names: str) -> int:
    """The length of the longest of these lists' phrases that the run starts with, or 0."""
    candidates = _by_first_word(names).get(run[0].term, ()) if run else ()
    return next((len(phrase) for phrase in candidates if words_of(run[: len(phrase)]) == phrase), 0)


@cache
def _by_first_word(names: tuple[str, ...]) -> dict[str, list[Terms]]:
    starts: dict[str, list[Terms]] = {}
    for phrase in sorted(filter(None, (phrase for name in names for phrase in phrases(name))), key=len, reverse=True):
        starts.setdefault(phrase[0], []).append(phrase)
    return starts


def found_in(run: Run, *names: str) -> Iterator[tuple[int, int]]:
    return ((at, at + length) for at in range(len(run)) if (length := starting(run[at : at + 8], *names)))


def has(run: Run, *names: str) -> bool:
    return any(found_in(run, *names))


def is_only(run: Run, *names: str) -> bool:
    return not after_all(run, *names)


def after_all(run: Run, *names: str) -> Run:
    """What follows every leading phrase of these lists, and the punctuation among them."""
    while run and (length := starting(run, *names) or (not run[0].is_word and run[0].term not in "#$€£₹")):
        run = run[length:]
    return run


def before_all(run: Run, *names: str) -> Run:
    """What precedes every trailing phrase of these lists."""
    while run:
        lengths = (len(phrase) for name in names for phrase in phrases(name) if words_of(run[-len(phrase) :]) == phrase)
        if not (length := max(lengths, default=int(not run[-1].is_word and run[-1].term not in '")'))):
            break
        run = run[:-length]
    return run


def without(run: Run, *words: str) -> Run:
    return [token for token in run if token.term not in words]


def taken_out(run: Run, name: str) -> tuple[Run, bool]:
    """The run without the first of a list's phrases in it, and whether there was one."""
    start, end = next(found_in(run, name), (0, 0))
    return run[:start] + run[end:], bool(end)


def number_at(run: Run) -> tuple[int | None, int]:
    """The whole number that starts the run, in digits or words, and how many tokens it takes."""
    if run and run[0].number is not None:
        return (int(run[0].number), 1) if run[0].number % 1 == 0 else (None, 0)
    spelled: dict[str, int] = bundled("errands")["numbers"]
    found = (
        (number, len(phrase))
        for text, number in spelled.items()
        if words_of(run[: len(phrase := phrase_terms(text))]) == phrase
    )
    return max(found, key=lambda pair: pair[1], default=(None, 0))


def says(text: str, key: str) -> bool:
    """Whether the text has a phrase from one of `english.toml`'s plain lists."""
    words = terms(text)
    return has_phrase(words, word_list(f"english.{key}"))
