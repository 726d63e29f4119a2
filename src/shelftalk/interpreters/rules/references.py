"""Which products a shopper points at: "the second one", "the Dell", "the cheaper of the two", "it", or a name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import isnan
from urllib.parse import unquote

from shelftalk.catalog_db.shelf import Item
from shelftalk.interpreters.rules import phrases
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import best_named, in_catalog, is_an_option, is_anothers_name
from shelftalk.interpreters.rules.senses import Position, Quality, Span, compares, places_in
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.tagging import resolve, tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.state.basket import Ids
from shelftalk.state.commands import by_code
from shelftalk.state.commands import by_ids as by_ids
from shelftalk.state.questions import WhichProduct
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import Terms, contains, is_function_word, terms

MOST = 5
LONGEST_NAME = 60  # tokens. Each is compared with every word of every candidate
_EXACT = re.compile(r"@(\S+)/(\S+)(.*)")


@dataclass(frozen=True)
class Pointed:
    items: list[Item]
    rest: Terms = ()  # the words that name no product: a size, a colour


@dataclass(frozen=True)
class Unclear:
    """With no candidates, there was nothing to point at."""

    candidates: list[Item]
    rest: Terms = ()
    count: int = 0  # for a name that is not on the list, how many of the catalog's products have it


@dataclass(frozen=True)
class Absent:
    name: str


Reference = Pointed | Unclear | Absent


@cache
def phrases_for(kind: str, section: str = "references") -> tuple[Terms, ...]:
    return tuple(map(terms, word_list(f"english.{section}.{kind}")))


@cache
def slight_words() -> frozenset[str]:
    """Those that point, and name nothing."""
    return frozenset(word for kind in ("one", "several", "noise") for phrase in phrases_for(kind) for word in phrase)


def says(words: Terms, kind: str) -> bool:
    return any(contains(words, phrase) for phrase in phrases_for(kind))


def point_at(which: str, context: Context, among: Sequence[Ids] | None = None) -> Reference:
    """`among` limits it to some variants, such as the cart's, of which the last is the newest."""
    if which.startswith(by_code("")):
        return _by_its_code(unquote(which.removeprefix(by_code(""))), context)
    if found := _EXACT.fullmatch(which):
        ids = unquote(found[1]), unquote(found[2])
        (item,) = context.shelf.items_by_id([ids]) if among is None or ids in among else [None]
        return Pointed([item], terms(found[3])) if item else Absent("that product")
    return _Pointing(which, context, among).reference()


def _by_its_code(code: str, context: Context) -> Reference:
    items = sorted(context.shelf.with_code(code), key=lambda item: not item.in_stock)
    products = list({item.product.id: item for item in reversed(items)}.values())[::-1]
    return (
        Unclear(products[:MOST], (), len(products)) if products[1:] else Pointed(products) if products else Absent(code)
    )


class _Pointing:
    def __init__(self, which: str, context: Context, among: Sequence[Ids] | None) -> None:
        self._context, self._which, memory = context, which, context.memory
        vocabulary = vocabulary_of(context.profile)
        definite = which if which.lower().startswith("the ") else f"the {which}"
        tokens = corrected(tokenise(definite)[:LONGEST_NAME], vocabulary)
        self._spans = phrases.joined(resolve(tag(tokens, vocabulary), context), context, phrases.graded)
        self._words = terms(" ".join(token.text for token in tokens))
        plurals = word_list("english.references.several")  # as written, since "ones" has the term of "one"
        self._is_plural = any(token.text.lower() in plurals for token in tokens)
        choices = memory.question.candidates if isinstance(memory.question, WhichProduct) else ()
        self._is_choosing = bool(choices)
        is_listed = set(choices) <= set(memory.listing.variant_ids)
        self._numbered = memory.listing.variant_ids if is_listed else choices
        self._among = None if among is None else self._items(among)
        self._discussed = self._within(self._items(choices or memory.discussed))
        self._earlier = self._items(memory.talked_of) if among is None else []
        self._listed = self._items(memory.listing.variant_ids) if self._among is None else self._among

    def reference(self) -> Reference:
        if self._among and says(self._words, "latest"):
            return Pointed(self._among[-1:])
        if places := places_in(span.sense for span in self._spans):
            return self._at(places)
        for span in self._spans:
            if compares(span.sense):
                return self._extreme(span.sense, self._telling([other for other in self._spans if other is not span]))
        words = self._telling(self._spans)
        return self._described(words) or self._implied(words)

    def _described(self, words: Terms) -> Reference | None:
        is_vague = all(is_an_option(word, self._context.profile) or self._is_filler(word) for word in words)
        is_a_pronoun = says(self._words, "one") and "one" not in self._words[-1:]  # "it in black"
        if not words or (is_vague and is_a_pronoun):
            return None
        named = self._named(words, by_options=is_vague)
        if isinstance(named, Absent) and (quality := self._only_quality()):
            return self._extreme(quality, ())
        return named

    def _only_quality(self) -> Quality | None:
        """ "The cheap one" is the cheapest."""
        senses = [span.sense for span in self._spans if self._telling([span])]
        return senses[0] if len(senses) == 1 and isinstance(senses[0], Quality) and "one" in self._words else None

    def _items(self, ids: Sequence[Ids]) -> list[Item]:
        return [item for item in self._context.shelf.items_by_id(ids) if item] if ids else []

    def _within(self, items: list[Item]) -> list[Item]:
        """Where only some variants count, these products' own."""
        if self._among is None:
            return items
        same = [item for item in items if item in self._among]
        return same or [item for item in self._among if item.product_key in {other.product_key for other in items}]

    def _telling(self, spans: list[Span]) -> Terms:
        words = terms(" ".join(span.text for span in spans if not isinstance(span.sense, Position)))
        paired = {"both", "either", "two", "2"} if says(self._words, "pair") else set()
        paired |= (
            {"three", "3"} if contains(self._words, ("of", "the")) and self._words[-1] in ("three", "3") else set()
        )
        return tuple(word for word in words if word not in slight_words() | paired and not is_function_word(word))

    def _is_filler(self, word: str) -> bool:
        return word == self._context.profile.sole_kind

    def _at(self, places: list[int]) -> Reference:
        rest = tuple(word for word in self._telling(self._spans) if is_an_option(word, self._context.profile))
        items = []
        for place in dict.fromkeys(places):
            found = self._in_place(place)
            if len(found) != 1:
                return Unclear(found or self._listed, rest)
            items += found
        return Pointed(items, rest)

    def _in_place(self, place: int) -> list[Item]:
        """A place is in the last list. It is in the cart only if that was shown, and lacks the listed product."""
        at = slice(place - 1, place) if place > 0 else slice(place, place + 1 or None)
        if abs(place) <= len(self._numbered) and (listed := self._within(self._items(self._numbered[at]))):
            return listed
        is_of_the_cart = self._context.memory.basket.on_show or not self._numbered
        return self._among[at] if self._among and is_of_the_cart else []

    def _extreme(self, quality: Quality, words: Terms) -> Reference:
        pool = self._compared_on(quality)
        named, rest = best_named(words, pool, self._context.profile) if words else ([], ())
        pool, rest = (named, rest) if named else (pool, words)
        winners = self._winners(pool, quality)
        if len(winners) == 1 and (len(pool) <= 2 or not says(self._words, "pair")):
            return Pointed(winners, rest)
        return Unclear(winners if len(winners) > 1 else pool, rest)

    def _compared_on(self, quality: Quality) -> list[Item]:
        is_of_a_pair = contains(self._words, ("of", "the")) or says(self._words, "pair") or quality.grade == "more"
        return self._discussed if len(self._discussed) > 1 and (is_of_a_pair or self._is_plural) else self._listed

    def _winners(self, pool: list[Item], quality: Quality) -> list[Item]:
        numbers = self._context.shelf.arrays.magnitudes(self._context.facet(quality.attribute))
        known = [item for item in pool if not isnan(numbers[item.key])]
        best = (min if quality.direction == "low" else max)((numbers[item.key] for item in known), default=None)
        return [item for item in known if numbers[item.key] == best]

    def _named(self, words: Terms, *, by_options: bool) -> Reference | None:
        for pool in (self._discussed if self._is_choosing else [], self._listed, self._discussed, self._earlier):
            found, rest = best_named(words, pool, self._context.profile)
            name = tuple(word for word in words if word not in rest)
            if found and not is_anothers_name(name, found[0], self._context):
                return self._one_of(found, rest)
        return None if by_options else self._in_catalog(words)

    def _one_of(self, found: list[Item], rest: Terms) -> Reference:
        if len(found) == 1 or self._is_plural or says(self._words, "pair"):
            return Pointed(found, rest)
        focused = [item for item in found if item in self._discussed]
        if len(focused) == 1 and (self._among is None or self._is_choosing):
            return Pointed(focused, rest)
        return Unclear(found, rest)

    def _in_catalog(self, words: Terms) -> Reference:
        found, rest, count = in_catalog(words, self._context) if self._among is None else ([], (), 0)
        if count > 1:
            return Unclear(found[:MOST], rest, count)
        return Pointed(found, rest) if found else Absent(self._spoken(words))

    def _spoken(self, words: Terms) -> str:
        said = self._which.split()
        telling = [n for n, text in enumerate(said) if not set(terms(text)).isdisjoint(words)] or [0, len(said)]
        return " ".join(said[telling[0] : telling[-1] + 1])[:80]

    def _implied(self, rest: Terms) -> Reference:
        if says(self._words, "pair"):
            pair = self._discussed if len(self._discussed) == 2 else self._listed
            return Pointed(pair, rest) if len(pair) == 2 else Unclear(pair, rest)
        if says(self._words, "some"):
            return Unclear(self._discussed if len(self._discussed) > 1 else self._listed, rest)
        if self._is_plural and self._listed:
            return Pointed(self._them(), rest)
        pool = self._it()
        return Pointed(pool, rest) if len(pool) == 1 else Unclear(pool, rest)

    def _them(self) -> list[Item]:
        """One pair of gloves is "them" too, though not "all of them"."""
        is_all = "all" in self._words or "everything" in self._words
        return self._discussed if len(self._discussed) >= (2 if is_all else 1) else self._listed

    def _it(self) -> list[Item]:
        favourite = [item for item in self._discussed if item.ids == self._context.memory.favourite]
        return favourite or self._discussed or self._listed
