"""An attribute of this catalog, joined with what the packs know about it."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from shelftalk.products import BRAND, CATEGORY, Attribute, Kind, Value
from shelftalk.text.packs import Concept, plain_name
from shelftalk.text.units import Unit, unit_named
from shelftalk.text.word_caches import word_cache
from shelftalk.text.words import Terms, contains, is_number, terms

_LISTED = re.compile(r"[,/|]")
_CATEGORY_PARTS = re.compile(r"[/|,&]| and ")
_UNDESCRIBED = Concept()


def category_names(path: str) -> list[Terms]:
    """The things that a path names, leaf first. "Hats & Gloves" names each, unless a later step says which."""
    *branches, leaf = path.split(">")
    steps = (leaf, *_CATEGORY_PARTS.split(leaf), *reversed(branches))
    return list(dict.fromkeys(name for step in steps if (name := terms(step))))


@dataclass(eq=False)
class Facet:
    attribute: Attribute
    key: int = 0  # 0 for what is not stored as values: the price, a feature, a purpose
    role: str = ""  # the concept's name in its pack, if one describes it
    concept: Concept = _UNDESCRIBED
    values: tuple[Value, ...] = ()

    @property
    def name(self) -> str:
        return self.attribute.name

    @property
    def kind(self) -> Kind:
        return self.attribute.kind

    @cached_property
    def label(self) -> str:
        plain = plain_name(self.name)
        return self.concept.label or " ".join(word.lower() if word.istitle() else word for word in plain.split())

    @cached_property
    def unit(self) -> Unit | None:
        return unit_named(self.attribute.unit) if self.attribute.unit else None

    @property
    def dimension(self) -> str:
        return self.unit.dimension if self.unit else self.concept.dimension

    @property
    def is_ordered(self) -> bool:
        return self.kind is Kind.NUMBER or bool(self.concept.ranks)

    @cached_property
    def by_key(self) -> dict[int, Value]:
        return {value.key: value for value in self.values}

    @cached_property
    def numbers(self) -> dict[str, float]:
        return {value.text: value.number for value in self.values if value.number is not None}

    @cached_property
    def value_terms(self) -> dict[int, Terms]:
        return {value.key: terms(value.text) for value in self.values}

    @cached_property
    def _synonyms(self) -> dict[Terms, tuple[str, ...]]:
        groups = [(name, *others) for name, others in self.concept.synonyms.items()]
        return {terms(spelling): group for group in groups for spelling in group}

    @cached_property
    def _narrower(self) -> dict[Terms, tuple[str, ...]]:
        return {terms(name): covered for name, covered in self.concept.broader.items()}

    @cached_property
    def _covered(self) -> set[Terms]:
        return {terms(value) for values in self.concept.broader.values() for value in values}

    def canonical(self, phrase: str) -> str:
        return self._synonyms.get(terms(phrase), (phrase,))[0]

    def place_of(self, text: str) -> int:
        """Where the pack lists a value, which puts S before M."""
        names, name = list(self.concept.synonyms), self.canonical(text)
        return names.index(name) if name in names and self.attribute.option else len(names)

    def spellings(self, phrase: str) -> tuple[Terms, ...]:
        """Every phrase that counts as this one: its synonyms, and whatever it covers."""
        same = self._synonyms.get(terms(phrase), (phrase,))
        covered = self._narrower.get(terms(same[0]), ())
        covered += tuple(other for name in covered for other in self._synonyms.get(terms(name), ()))
        return tuple(dict.fromkeys(words for text in (*same, *covered) if (words := terms(text))))

    @cached_property
    def with_term(self) -> dict[str, list[int]]:
        keys: dict[str, list[int]] = {}
        for key, words in self.value_terms.items():
            for word in set(words):
                keys.setdefault(word, []).append(key)
        return keys

    def matching(self, *phrases: str) -> frozenset[int]:
        """The keys of the values that a shopper means by any of these phrases."""
        return frozenset().union(*(self._meant_by(own) for phrase in phrases for own in self.spellings(phrase)))

    @cached_property
    def _meant_by(self) -> Callable[[Terms], frozenset[int]]:
        @word_cache(512)
        def keys(spelling: Terms) -> frozenset[int]:
            return frozenset(key for key in self.with_term.get(spelling[-1], ()) if self._means(spelling, key))

        return keys

    def _means(self, spelling: Terms, key: int) -> bool:
        if spelling == self.value_terms[key]:
            return True
        if self.name == CATEGORY:
            return contains(self.value_terms[key], spelling) and self._is_in_category(spelling, key)
        if not self.concept.whole or (self.name != BRAND and len(spelling) == 1 and is_number(spelling[0])):
            return contains(self.value_terms[key], spelling)  # a size 9 is in "US 9 | EU 40"
        is_one_value = self.name == BRAND or self.value_terms[key] in self._covered
        return not is_one_value and spelling in map(terms, _LISTED.split(self.by_key[key].text))

    def _is_in_category(self, spelling: Terms, key: int) -> bool:
        """By the head noun: boots include snowboard boots, and snowboards do not."""
        steps = [step for step in self.by_key[key].text.split(">")[:-1] if _CATEGORY_PARTS.search(step)]
        lists = [terms(step) for step in steps if terms(step.partition("'s ")[2]) != spelling]  # less its wearer
        return any(
            name == spelling or (name[-len(spelling) :] == spelling and name not in lists)
            for name in self.names_in(key)
        )

    def names_in(self, key: int) -> list[Terms]:
        """What a category's path names, less a root that nearly all share, such as "Apparel & Accessories"."""
        root, _, rest = self.by_key[key].text.partition(">")
        return category_names(
            rest if rest and self._roots[root] > 0.7 * self.attribute.products else self.by_key[key].text
        )

    @cached_property
    def root_names(self) -> list[Terms]:
        """What the root that nearly all share names: the whole shop."""
        roots = (root for root, count in self._roots.items() if count > 0.7 * self.attribute.products)
        return [
            name
            for root in roots
            if len(self.values) > 1
            for name in category_names(root)
            if ">" in self.values[0].text
        ]

    @cached_property
    def _roots(self) -> Counter[str]:
        roots = Counter[str]()
        for value in self.values:
            roots[value.text.partition(">")[0]] += value.products
        return roots

    @cached_property
    def _ladder(self) -> list[tuple[Terms, int]]:
        return [(terms(phrase), rank) for rank, row in enumerate(self.concept.ranks, 1) for phrase in row]

    def rank_of(self, text: str) -> int | None:
        """Where a value stands in the pack's ranks, going by the most specific phrase in it."""
        words = terms(self.canonical(text))
        found = [(len(phrase), rank) for phrase, rank in self._ladder if contains(words, phrase)]
        return max(found)[1] if found else None

    @cached_property
    def magnitudes(self) -> dict[int, float]:
        """Each value's number, or its rank, where it has one."""
        if self.kind is Kind.TEXT:
            return {v.key: rank for v in self.values if self.concept.ranks and (rank := self.rank_of(v.text))}
        return {value.key: value.number for value in self.values if value.number is not None}
