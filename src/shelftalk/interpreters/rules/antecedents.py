"""A listed product that a message calls by a few of its words, and the pronouns that then stand for it."""

import re
from collections.abc import Sequence

from shelftalk.interpreters.rules.amounts import read_position
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, Position, attribute_of
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, says, words_of
from shelftalk.products import CATEGORY
from shelftalk.text.dictionary import is_english
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import is_function_word, terms

RARE = 0.05  # of the products. A word in more names none
_PRONOUN = re.compile(
    r"\b(?:(?:that|this) one|it|them|those|(?:that|this|(?<=put |add )one)(?=\W*$| too\b| to\b| plus\b| in\b))\b",
    re.IGNORECASE,
)
_THE_ONE = re.compile(r"\bthe (?:[\w$.]+ ){1,3}one\b", re.IGNORECASE)
_COUNT_ALONE = re.compile(
    r"\b((?:add|take) (?:\d+|two|three|four|five|six))(?: (?:packs|boxes|pairs|pieces))?(?=\W*$| to )", re.IGNORECASE
)


def with_antecedents(requests: Sequence[str], context: Context) -> list[str]:
    """ "The Stefan will do nicely. Add six of those" is "Add six of #3"."""
    resolved = list[str]()
    for request in requests:
        text = _COUNT_ALONE.sub(r"\1 of them", request) if resolved else request
        remark = resolved[-1] if resolved and _PRONOUN.search(text) and not _is_a_request(resolved[-1]) else ""
        if remark and not place_named(tokenise(text), context) and (which := _pointed_at_in(remark, context)):
            resolved[-1] = _PRONOUN.sub(which, text, count=1)
        else:
            resolved.append(request)
    return resolved


def _pointed_at_in(remark: str, context: Context) -> str:
    """Words that point at some product win over the one in view, even if they must be asked about."""
    if place := place_named(tokenise(remark), context):
        return f"#{place}"
    phrases: list[str] = _THE_ONE.findall(remark)
    return phrases[0] if len(phrases) == 1 else ""


def _is_a_request(text: str) -> bool:
    return text.rstrip().endswith("?") or says(text, "words.of_a_request")


def place_named(run: Run, context: Context) -> int | None:
    """By its place, its price, or words that only its title has."""
    listed = [item for item in context.shelf.items_by_id(context.memory.listing.variant_ids) if item]
    senses = vocabulary_of(context.profile).senses
    places = {n for at in range(len(run)) for n in _places_at(run, at, context)}
    if places:
        return places.pop() if len(places) == 1 else None
    priced = {
        n
        for n, item in enumerate(listed, 1)
        for own in run
        if own.number and own.number > 9 and abs(own.number - (item.variant.price or 0)) < own.number / 40
    }
    words = {
        own.term: own.marked or (own is run[0] and own.text.istitle()) or not is_english(own.text)
        for own in run
        if len(own.term) > 1
        and not is_function_word(own.text)
        and context.profile.share((own.term,)) <= max(RARE, 12 / context.profile.products)
        if not any(isinstance(sense, Cue) or attribute_of(sense) == CATEGORY for sense in senses.get((own.term,), ()))
    }
    is_pointing = any(own.term in ("the", "that") for own in run) or len(words) > 1
    shared = [[word for word in words if word in terms(item.product.title)] for item in listed]
    scores = [
        len(own) * (is_pointing or any(map(words.get, own))) + 2 * (n in priced) for n, own in enumerate(shared, 1)
    ]
    best = max(scores, default=0)
    if not best or scores.count(best) > 1:
        return None
    others = {word for word, is_a_name in words.items() if is_a_name and context.in_a_title((word,))}
    return scores.index(best) + 1 if others <= {*shared[scores.index(best)]} else None


def _places_at(run: Run, at: int, context: Context) -> tuple[int, ...]:
    found = read_position(run, at)
    senses = (found[0],) if found else vocabulary_of(context.profile).senses.get((run[at].term,), ())
    is_pointed_at = bool(found) or run[max(0, at - 1)].term == "the" or words_of(run[at + 1 : at + 2]) == ("one",)
    count = len(context.memory.listing.variant_ids)
    places = (n for own in senses if isinstance(own, Position) and is_pointed_at for n in own.places)
    return tuple(n if n > 0 else count + 1 + n for n in places if abs(n) <= count)
