"""Every phrase that has a meaning in one store: general English, the packs' words and the catalog's own."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import chain, product

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.interpreters.rules.senses import (
    Attitude,
    Comparator,
    Cue,
    Degree,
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
from shelftalk.text.packs import plain_name
from shelftalk.text.tokens import tokenise
from shelftalk.text.units import spellings, unit_named
from shelftalk.text.words import Terms, is_number, terms

LONGEST_PHRASE = 7
MOST_SENSES = 100  # of a phrase. Thousands of columns may each have the value "standard"
FEW_CATEGORIES = 30
MOST_VALUES = 300  # an attribute with more, that no pack describes, is prose or part numbers
WELL_COVERED = 0.5  # of the products: a filter on a patchier attribute would hide what merely does not list it
DISTINCTIVE = 0.5  # of the products that use a word, the share that have it as this value
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")

Entries = Iterator[tuple[Terms, Sense]]


@lru_cache(maxsize=4096)
def phrase_terms(phrase: str) -> Terms:
    return tuple(token.term for token in tokenise(phrase))


@cache
def _english() -> tuple[tuple[Terms, Sense], ...]:
    english = bundled("english")
    entries: list[tuple[str | list[str], Sense]] = []
    for stance, sides in english["attitudes"].items():
        entries += [(phrases, Attitude(Stance(stance), side)) for side, phrases in sides.items()]
    for op, sides in english["comparators"].items():
        entries += [(phrases, Comparator(Op(op), side)) for side, phrases in sides.items()]
    for direction, grades in english["degrees"].items():
        entries += [(phrases, Degree(direction, grade)) for grade, phrases in grades.items()]
    entries += [(phrases, Cue.POLICY) for phrases in english["policy_topics"].values()]
    entries += [
        (phrases, Cue(cue)) for cue, phrases in english["cues"].items() if cue not in (Cue.COUNTED, "describing")
    ]
    entries += [(phrase, Position(tuple(places))) for phrase, places in english["positions"].items()]
    for (word, end), (count, name) in product(english["runs"].items(), enumerate(_COUNTS, 2)):
        places = range(1, count + 1) if end > 0 else range(-count, 0)
        entries.append(([f"{word} {name}", f"{word} {count}"], Position(tuple(places))))
    return tuple((phrase_terms(phrase), sense) for phrases, sense in entries for phrase in listed(phrases))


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
            phrase for phrase, senses in self.senses.items() if any(attribute_of(own) == CATEGORY for own in senses)
        )
        return [phrase[0] for phrase in named if len(phrase) == 1]

    @cached_property
    def describing(self) -> set[str]:
        words = () if self.profile.sole_kind else word_list("english.cues.describing")
        return {word for phrase in words for word in terms(phrase) if word in self.profile.words}

    def _packs(self) -> Entries:
        profile = self.profile
        for name, kind in profile.kinds.items():
            if profile.sole_kind and name != profile.sole_kind and kind.also_a_part:
                continue  # in a laptop shop, "keyboard" and "webcam" are parts
            sense = Cue.THING if name == profile.sole_kind else Value(CATEGORY, (name,))
            yield from ((terms(phrase), sense) for phrase in (name, *kind.words, *kind.loosely * (sense is Cue.THING)))
        for name, purpose in profile.purposes.items():
            yield from ((terms(phrase), Value(USE_CASE, (name,))) for phrase in (name, *purpose.words))
        for name, brand in profile.brands.items():
            yield from ((terms(phrase), Value(BRAND, (name,))) for phrase in (name, *brand.words))
            yield from ((terms(line), Value(MODEL, (line,))) for line in brand.lines)
            yield from ((terms(label), Value(BRAND, (label,))) for label in brand.labels)
        for facet in sorted(profile.roles.values(), key=lambda facet: not facet.values):
            yield from _concept(facet)
        for pack in profile.packs:
            yield from ((terms(feature), Value(FEATURE, (feature,))) for feature in pack.features)

    def _catalog(self) -> Entries:
        profile = self.profile
        yield from self._categories(profile.facet(CATEGORY))
        for facet in profile.facets.values():
            described = facet.role or facet.attribute.option
            if not described and facet.attribute.products < WELL_COVERED * profile.products / 10:
                continue
            if facet.values and facet.name not in (BRAND, CATEGORY):
                yield terms(plain_name(facet.name)), Name(facet.name)
            if facet.kind is Kind.TEXT and facet.name != CATEGORY and (described or len(facet.values) <= MOST_VALUES):
                yield from self._values(facet)

    def _categories(self, facet: Facet) -> Entries:
        wearers = {
            terms(word)
            for role in self.profile.roles.values()
            if role.concept.personal
            for word in role.concept.synonyms
        }
        heads: Counter[Terms] = Counter()
        for value in facet.values:
            leaf = value.leaf
            for name in facet.names_in(value.key):
                name = (
                    name[1:] if name[:1] in wearers and name[1:] else name
                )  # "men's shirts": the gender is read apart
                own = Value(CATEGORY, (leaf if name == terms(leaf) else " ".join(name),))
                yield name, Cue.THING if value.products == self.profile.products else own
                yield (*name[:-1], "and", *name[-1:]) if "&" in leaf and name == terms(leaf) else (), own
                heads[name[-1:]] += value.products
        yield from ((name, Cue.THING) for name in facet.root_names)
        # After every full name, so that "boots" is the category Boots where there is one. A last word that is mostly
        # used elsewhere, as "food" is outside "Gourmet Foods", names no category.
        for head, products in heads.items():
            if len(head[0]) > 2 and products >= DISTINCTIVE * self.profile.words.get(head[0], 0):
                yield head, Value(CATEGORY, head)

    def _clippings(self) -> Entries:
        """In a small shop, a "board" is the one compound that ends so: a snowboard."""
        leaves = {terms(value.leaf): value.leaf for value in self.profile.facet(CATEGORY).values}
        tails: dict[str, list[str]] = {}
        for name, leaf in leaves.items() if len(leaves) <= FEW_CATEGORIES else ():
            for cut in range(4, len(name[0]) - 3) if len(name) == 1 else ():
                if name[0][cut:] in self.profile.words and is_english(name[0][:cut]) and is_english(name[0][cut:]):
                    tails.setdefault(name[0][cut:], []).append(leaf)
        yield from (
            ((tail,), Value(CATEGORY, tuple(own)))
            for tail, own in tails.items()
            if len(own) == 1 and (tail,) not in self.senses
        )

    def _values(self, facet: Facet) -> Entries:
        covered = facet.attribute.products >= WELL_COVERED * self.profile.products
        for value in facet.values:
            phrase = facet.value_terms[value.key]
            is_amount = (
                len(phrase) > 1 and is_number(phrase[0]) and unit_named(phrase[1]) and not facet.attribute.option
            )
            if not phrase or len(phrase) > LONGEST_PHRASE or is_amount:
                continue
            coded = any(map(is_number, phrase)) and not all(map(is_number, phrase))
            distinctive = coded or value.products >= DISTINCTIVE * self.profile.share(phrase) * self.profile.products
            trusted = (
                distinctive
                if facet.name == BRAND
                else facet.role or facet.attribute.option or (covered and distinctive)
            )
            yield phrase, Value(facet.name, (value.text,), doubtful=not trusted or _is_slight(phrase))


def _is_slight(phrase: Terms) -> bool:
    return all(map(is_number, phrase)) or all(len(word) == 1 and word.isalpha() for word in phrase)


def _concept(facet: Facet) -> Entries:
    concept = facet.concept
    if facet.name in (BRAND, CATEGORY):  # their values are the packs' brands and kinds
        yield from ((terms(word), Name(facet.name)) for word in concept.words)
        return
    unlisted_part = concept.part and not facet.values
    yield from (
        (terms(w), Value(FEATURE, (facet.label, *concept.words[1:2]), firm=True) if unlisted_part else Name(facet.name))
        for w in concept.words
    )
    if facet.magnitudes or facet.name == PRICE:
        for direction, quality in (("high", concept.high), ("low", concept.low)):
            for grade, phrases in (("plain", quality.plain), ("more", quality.more), ("most", quality.most)):
                yield from ((phrase_terms(p), Quality(facet.name, direction, grade)) for p in phrases)  # type: ignore[arg-type]
    for value, hints in concept.hints.items():
        yield from ((terms(hint), Value(facet.name, (value,), doubtful=True)) for hint in hints)
    ranked = [phrase for row in concept.ranks for phrase in row]
    same = [phrase for name, others in concept.synonyms.items() for phrase in (name, *others)]
    for phrase in (*concept.values, *same, *concept.broader, *ranked):
        words = terms(phrase)
        doubtful = _is_slight(words) or (concept.personal and not facet.values)
        yield words, Value(facet.name, (facet.canonical(phrase),), doubtful=doubtful)
    for phrase in ranked:  # "a 4070", for an RTX 4070
        number, *_ = tail = terms(phrase)[1:] or ("",)
        if len(number) == 4 and number.isdigit() and not number.endswith("00"):
            yield tail, Value(facet.name, (phrase,))


@lru_cache(maxsize=4)
def vocabulary_of(profile: Profile) -> Vocabulary:
    return Vocabulary(profile)
