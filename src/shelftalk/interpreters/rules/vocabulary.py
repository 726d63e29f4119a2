"""Every phrase that has a meaning in one store: general English, the packs' words and the catalog's own."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import chain, product
from typing import Any, get_args

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.interpreters.rules.senses import (
    Attitude,
    Comparator,
    Cue,
    Degree,
    Grade,
    Name,
    Position,
    Quality,
    Sense,
    Stance,
    Value,
    attribute_of,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state.constraints import Op
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import bundled, listed, word_list
from shelftalk.text.packs import Direction, plain_name
from shelftalk.text.tokens import tokenise
from shelftalk.text.units import spellings, unit_named
from shelftalk.text.word_caches import word_cache
from shelftalk.text.words import Terms, is_number, terms

LONGEST_PHRASE = 7
MOST_SENSES = 100  # of a phrase. Thousands of columns may each have the value "standard"
FEW_CATEGORIES = 30
MOST_VALUES = 300  # an attribute with more, that no pack describes, is prose or part numbers
WELL_COVERED = 0.5  # of the products: a filter on a patchier attribute would hide what merely does not list it
DISTINCTIVE = 0.5  # of the products that use a word, the share that have it as this value
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

Entries = Iterator[tuple[Terms, Sense]]
Listed = Iterator[tuple[str | list[str], Sense]]  # with the phrases as a data file writes them


@word_cache(4096)
def phrase_terms(phrase: str) -> Terms:
    return tuple(token.term for token in tokenise(phrase))


@cache
def _english() -> tuple[tuple[Terms, Sense], ...]:
    english = bundled("english")
    entries = chain(_graded_words(english), _cues(english), _positions(english))
    return tuple((phrase_terms(phrase), sense) for phrases, sense in entries for phrase in listed(phrases))


def _graded_words(english: dict[str, Any]) -> Listed:
    for stance, sides in english["attitudes"].items():
        yield from ((phrases, Attitude(Stance(stance), side)) for side, phrases in sides.items())
    for op, sides in english["comparators"].items():
        yield from ((phrases, Comparator(Op(op), side)) for side, phrases in sides.items())
    for direction, grades in english["degrees"].items():
        yield from ((phrases, Degree(direction, grade)) for grade, phrases in grades.items())


def _cues(english: dict[str, Any]) -> Listed:
    for phrases in english["policy_topics"].values():
        yield phrases, Cue.POLICY
    for cue, phrases in english["cues"].items():
        if cue not in (Cue.COUNTED, "describing"):
            yield phrases, Cue(cue)


def _positions(english: dict[str, Any]) -> Listed:
    for phrase, places in english["positions"].items():
        yield phrase, Position(tuple(places))
    for (word, end), (count, name) in product(english["runs"].items(), enumerate(_COUNTS, 2)):
        run = range(1, count + 1) if end > 0 else range(-count, 0)
        yield [f"{word} {name}", f"{word} {count}"], Position(tuple(run))


class Vocabulary:
    """A phrase's senses come in order of precedence, for when its neighbours do not choose among them."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.senses: dict[Terms, tuple[Sense, ...]] = {}
        for phrase, sense in chain(_english(), self._packs(), self._catalog(), self._clippings()):
            known = self.senses.get(phrase, ())
            if 0 < len(phrase) <= LONGEST_PHRASE and len(known) < MOST_SENSES and sense not in known:
                self.senses[phrase] = (*known, sense)

    @cached_property
    def words(self) -> dict[str, None]:
        """The words of all its phrases and units, in order of precedence."""
        units = (word for spelling in spellings() for word in terms(spelling))
        return dict.fromkeys((*(word for phrase in self.senses for word in phrase), *units))

    @cached_property
    def kinds(self) -> list[str]:
        """The single words that name a kind of product."""
        named = (
            phrase for phrase, senses in self.senses.items() if any(attribute_of(sense) == CATEGORY for sense in senses)
        )
        return [phrase[0] for phrase in named if len(phrase) == 1]

    @cached_property
    def describing(self) -> set[str]:
        words = () if self.profile.sole_kind else word_list("english.cues.describing")
        return {word for phrase in words for word in terms(phrase) if word in self.profile.words}

    def _packs(self) -> Entries:
        profile = self.profile
        yield from self._kinds()
        for name, purpose in profile.purposes.items():
            yield from _all_meaning(Value(USE_CASE, (name,)), name, *purpose.words)
        for name, brand in profile.brands.items():
            yield from _all_meaning(Value(BRAND, (name,)), name, *brand.words)
            yield from _each_its_own(MODEL, brand.lines)
            yield from _each_its_own(BRAND, brand.labels)
        for facet in sorted(profile.roles.values(), key=lambda facet: not facet.values):
            yield from _concept(facet)
        for pack in profile.packs:
            yield from _each_its_own(FEATURE, pack.features)

    def _kinds(self) -> Entries:
        sole_kind = self.profile.sole_kind
        for name, kind in self.profile.kinds.items():
            if name == sole_kind:
                yield from _all_meaning(Cue.THING, name, *kind.words, *kind.loosely)
            elif not (sole_kind and kind.also_a_part):  # in a laptop shop, "keyboard" and "webcam" are parts
                yield from _all_meaning(Value(CATEGORY, (name,)), name, *kind.words)

    def _catalog(self) -> Entries:
        yield from self._categories(self.profile.facet(CATEGORY))
        for facet in self.profile.facets.values():
            is_described = facet.role or facet.attribute.option
            is_rare = facet.attribute.products < WELL_COVERED * self.profile.products / 10
            if facet.name != CATEGORY and (is_described or not is_rare):
                yield from self._attribute(facet, is_described=bool(is_described))

    def _attribute(self, facet: Facet, *, is_described: bool) -> Entries:
        if facet.values and facet.name != BRAND:
            yield terms(plain_name(facet.name)), Name(facet.name)
        if facet.kind is Kind.TEXT and (is_described or len(facet.values) <= MOST_VALUES):
            yield from self._values(facet)

    def _categories(self, facet: Facet) -> Entries:
        heads: Counter[Terms] = Counter()
        for value in facet.values:
            for name in map(self._less_its_wearer, facet.names_in(value.key)):
                yield from self._category(name, value.leaf, is_all=value.products == self.profile.products)
                heads[name[-1:]] += value.products
        yield from ((name, Cue.THING) for name in facet.root_names)
        # After every full name, so that "boots" is the category Boots where there is one. A last word that is mostly
        # used elsewhere, as "food" is outside "Gourmet Foods", names no category.
        for head, products in heads.items():
            if len(head[0]) > 2 and products >= DISTINCTIVE * self.profile.words.get(head[0], 0):
                yield head, Value(CATEGORY, head)

    @staticmethod
    def _category(name: Terms, leaf: str, *, is_all: bool) -> Entries:
        is_its_leaf = name == terms(leaf)
        value = Value(CATEGORY, (leaf if is_its_leaf else " ".join(name),))
        yield name, Cue.THING if is_all else value
        if is_its_leaf and "&" in leaf:
            yield (*name[:-1], "and", *name[-1:]), value

    def _less_its_wearer(self, name: Terms) -> Terms:
        """In "men's shirts", the gender is read apart."""
        return name[1:] if name[:1] in self._wearers and name[1:] else name

    @cached_property
    def _wearers(self) -> set[Terms]:
        personal = (role.concept for role in self.profile.roles.values() if role.concept.personal)
        return {terms(word) for concept in personal for word in concept.synonyms}

    def _clippings(self) -> Entries:
        """In a small shop, a "board" is the one compound that ends so: a snowboard."""
        leaves = {terms(value.leaf): value.leaf for value in self.profile.facet(CATEGORY).values}
        if len(leaves) > FEW_CATEGORIES:
            return
        compounds: dict[str, list[str]] = {}
        for name, leaf in leaves.items():
            for tail in self._tails(name):
                compounds.setdefault(tail, []).append(leaf)
        for tail, ending_so in compounds.items():
            if len(ending_so) == 1 and (tail,) not in self.senses:
                yield (tail,), Value(CATEGORY, tuple(ending_so))

    def _tails(self, name: Terms) -> list[str]:
        if len(name) != 1:
            return []
        halves = ((name[0][:cut], name[0][cut:]) for cut in range(4, len(name[0]) - 3))
        return [tail for head, tail in halves if tail in self.profile.words and is_english(head) and is_english(tail)]

    def _values(self, facet: Facet) -> Entries:
        for value in facet.values:
            phrase = facet.value_terms[value.key]
            is_amount = (
                len(phrase) > 1 and is_number(phrase[0]) and unit_named(phrase[1]) and not facet.attribute.option
            )
            if 0 < len(phrase) <= LONGEST_PHRASE and not is_amount:
                doubtful = not self._is_trusted(facet, phrase, value.products) or _is_slight(phrase)
                yield phrase, Value(facet.name, (value.text,), doubtful=doubtful)

    def _is_trusted(self, facet: Facet, phrase: Terms, products: int) -> bool:
        is_a_code = any(map(is_number, phrase)) and not all(map(is_number, phrase))
        is_distinctive = is_a_code or products >= DISTINCTIVE * self.profile.share(phrase) * self.profile.products
        if facet.name == BRAND:
            return is_distinctive
        is_covered = facet.attribute.products >= WELL_COVERED * self.profile.products
        return bool(facet.role) or facet.attribute.option or (is_covered and is_distinctive)


def _is_slight(phrase: Terms) -> bool:
    return all(map(is_number, phrase)) or all(len(word) == 1 and word.isalpha() for word in phrase)


def _all_meaning(sense: Sense, *phrases: str) -> Entries:
    return ((terms(phrase), sense) for phrase in phrases)


def _each_its_own(attribute: str, phrases: Iterable[str]) -> Entries:
    return ((terms(phrase), Value(attribute, (phrase,))) for phrase in phrases)


def _concept(facet: Facet) -> Entries:
    concept = facet.concept
    if facet.name in (BRAND, CATEGORY):  # their values are the packs' brands and kinds
        yield from _all_meaning(Name(facet.name), *concept.words)
        return
    is_an_unlisted_part = concept.part and not facet.values
    as_a_feature = Value(FEATURE, (facet.label, *concept.words[1:2]), firm=True)
    yield from _all_meaning(as_a_feature if is_an_unlisted_part else Name(facet.name), *concept.words)
    if facet.magnitudes or facet.name == PRICE:
        yield from _qualities(facet)
    for value, hints in concept.hints.items():
        yield from _all_meaning(Value(facet.name, (value,), doubtful=True), *hints)
    ranked = list(chain.from_iterable(concept.ranks))
    yield from _known_values(facet, ranked)
    yield from _by_their_numbers(facet, ranked)


def _qualities(facet: Facet) -> Entries:
    for direction, grade in product(get_args(Direction), get_args(Grade)):
        for phrase in getattr(getattr(facet.concept, direction), grade):
            yield phrase_terms(phrase), Quality(facet.name, direction, grade)


def _known_values(facet: Facet, ranked: list[str]) -> Entries:
    concept = facet.concept
    same = [phrase for name, others in concept.synonyms.items() for phrase in (name, *others)]
    for phrase in (*concept.values, *same, *concept.broader, *ranked):
        words = terms(phrase)
        doubtful = _is_slight(words) or (concept.personal and not facet.values)
        yield words, Value(facet.name, (facet.canonical(phrase),), doubtful=doubtful)


def _by_their_numbers(facet: Facet, ranked: list[str]) -> Entries:
    """ "A 4070", for an RTX 4070."""
    for phrase in ranked:
        number, *_ = tail = terms(phrase)[1:] or ("",)
        if len(number) == 4 and number.isdigit() and not number.endswith("00"):
            yield tail, Value(facet.name, (phrase,))


@lru_cache(maxsize=4)
def vocabulary_of(profile: Profile) -> Vocabulary:
    return Vocabulary(profile)
