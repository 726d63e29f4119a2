"""A listed product that a message calls by a few of its words, and the pronouns that then stand for it."""

import re
from collections.abc import Sequence
from decimal import Decimal

from shelftalk.catalog_db.shelf import Item
from shelftalk.interpreters.rules.amounts import read_position
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, attribute_of, places_in
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, says, words_of
from shelftalk.products import CATEGORY
from shelftalk.text.dictionary import is_english
from shelftalk.text.tokens import Token, tokenise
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
    if places := {place for at in range(len(run)) for place in _places_at(run, at, context)}:
        return places.pop() if len(places) == 1 else None
    listed = list(filter(None, context.shelf.items_by_id(context.memory.listing.variant_ids)))
    words = _rare_words(run, context)
    scores = [_score(item, run, words) for item in listed]
    best = max(scores, default=0)
    if not best or scores.count(best) > 1:
        return None
    place = scores.index(best)
    return None if _names_another(listed[place], words, context) else place + 1


def _rare_words(run: Run, context: Context) -> dict[str, bool]:
    """Each with whether it is written like a name."""
    return {
        token.term: token.marked or (token is run[0] and token.text.istitle()) or not is_english(token.text)
        for token in run
        if _is_rare(token, context)
    }


def _is_rare(token: Token, context: Context) -> bool:
    profile = context.profile
    if len(token.term) < 2 or is_function_word(token.text):
        return False
    senses = vocabulary_of(profile).senses.get((token.term,), ())
    is_general = any(isinstance(sense, Cue) or attribute_of(sense) == CATEGORY for sense in senses)
    return not is_general and profile.share((token.term,)) <= max(RARE, 12 / profile.products)


def _score(item: Item, run: Run, words: dict[str, bool]) -> int:
    shared = words.keys() & terms(item.product.title)
    is_pointing = len(words) > 1 or any(token.term in ("the", "that") for token in run)
    by_words = len(shared) if is_pointing or any(words[word] for word in shared) else 0
    return by_words + 2 * any(_is_its_price(token.number, item) for token in run)


def _is_its_price(number: Decimal | None, item: Item) -> bool:
    return number is not None and number > 9 and abs(number - item.variant.price) < number / 40


def _names_another(item: Item, words: dict[str, bool], context: Context) -> bool:
    title = terms(item.product.title)
    return any(is_a_name and word not in title and context.in_a_title((word,)) for word, is_a_name in words.items())


def _places_at(run: Run, at: int, context: Context) -> list[int]:
    if found := read_position(run, at):
        places = places_in([found[0]])
    elif run[max(0, at - 1)].term == "the" or words_of(run[at + 1 : at + 2]) == ("one",):
        places = places_in(vocabulary_of(context.profile).senses.get((run[at].term,), ()))
    else:
        return []
    return [context.from_the_top(place) for place in places if abs(place) <= len(context.memory.listing.variant_ids)]
