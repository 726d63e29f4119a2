"""Attributes read from titles and descriptions where there is no column for them, as the packs direct."""

import re
from collections import Counter
from collections.abc import Iterator, KeysView

from shelftalk.catalog_db.facets import category_names
from shelftalk.importers.prose import Prose
from shelftalk.products import CATEGORY, Product
from shelftalk.text.links import link_words
from shelftalk.text.packs import Concept, Pack
from shelftalk.text.titles import head_of
from shelftalk.text.units import show_quantity, unit_named
from shelftalk.text.words import Terms, is_number, terms

_INCH_MARK = re.compile(r"(?<=\d)(?:\"|''|”|″)")
_NOT_IT = ("faux", "vegan", "imitation", "no", "non", "without")
CATCH_ALL = 0.5  # of the products
LABEL_WITHIN = 2  # words after an amount
DESCRIPTION_READ = 100  # words


class Phrases:
    """Finds any of many phrases in a text's terms, the longest first."""

    def __init__(self, meanings: dict[str, str]) -> None:
        self._by_first: dict[str, list[tuple[Terms, str]]] = {}
        for words, meaning in sorted(
            ((terms(phrase), m) for phrase, m in meanings.items()), key=lambda pair: -len(pair[0])
        ):
            if words:
                self._by_first.setdefault(words[0], []).append((words, meaning))

    @property
    def first_words(self) -> KeysView[str]:
        return self._by_first.keys()

    def find(self, words: Terms) -> Iterator[tuple[int, int, str]]:
        end = 0
        for at in [at for at, word in enumerate(words) if word in self._by_first]:
            for phrase, meaning in self._by_first[words[at]] if at >= end else ():
                if words[at : at + len(phrase)] == phrase:
                    end = at + len(phrase)
                    yield at, end, meaning
                    break


class Deriver:
    def __init__(self, packs: list[Pack], concepts: dict[str, Concept], columns: dict[str, str]) -> None:
        """`columns` is the catalog's name for each concept that it has a column for."""
        read = {role: concept for role, concept in concepts.items() if concept.read_from or concept.from_title}
        self._concepts, self._names = read, {role: columns.get(role, role) for role in read}
        self._values = {role: Phrases(_spellings(concept)) for role, concept in read.items() if not concept.dimension}
        self._labels = {
            role: Phrases(dict.fromkeys((*concept.words, *concept.title_words), role))
            for role, concept in read.items()
            if concept.dimension
        }
        kinds = {word: name for pack in packs for name, kind in pack.kinds.items() for word in (name, *kind.words)}
        self._kinds = Phrases(kinds)
        self._measuring: dict[str, list[str]] = {}
        for role in self._labels:
            self._measuring.setdefault(read[role].dimension, []).append(role)
        self._first_words: dict[str, list[str]] = {}
        for role, phrases in self._values.items():
            for word in phrases.first_words:
                self._first_words.setdefault(word, []).append(role)
        self._accessories = {terms(name) for pack in packs for name in pack.accessories}
        self._broad = set(concepts[CATEGORY].broader)
        self._catch_alls: set[str] = set()
        self._prose = Prose(concepts, columns)
        self._named_kinds: dict[str, bool] = {}
        self.defaults: dict[str, str] = {}

    def derive(self, product: Product) -> dict[str, str]:
        title = terms(_INCH_MARK.sub(" inch ", product.title))
        has = {*product.attributes, *(name for variant in product.variants for name in variant.options)}
        amounts = ((self._names[role], text) for role, text in self._amounts(title))
        found = dict(self._category(product)) | {name: text for name, text in amounts if name not in has}
        found |= {name: text for name, text in self._prose.facts(product).items() if name not in has}
        link = terms(link_words(product))
        in_title = {role for word in self._first_words.keys() & title for role in self._first_words[word]}
        for role, phrases in self._values.items():
            concept, name = self._concepts[role], self._names[role]
            if name in has or name in found:
                continue
            values = _values_in(title, phrases, concept) if role in in_title else ""
            if not values and concept.read_from == "category":
                values = _values_in(terms(product.category), phrases, concept)
            if not values and concept.read_from == "description":
                values = _values_in(terms(product.description)[:DESCRIPTION_READ], phrases, concept)
            if not values and concept.read_from in ("title", "category") and not phrases.first_words.isdisjoint(link):
                values = _values_in(link, phrases, concept)
            if text := values or self.defaults.get(name):
                found[name] = text
        return found

    def learn_defaults(self, sample: list[Product]) -> None:
        """The rest are new only in a shop that says which are used. A broad category that holds most says little."""
        for path, count in Counter(product.category for product in sample).items():
            if count > CATCH_ALL * len(sample) and any(own in self._broad for *_, own in self._kinds.find(terms(path))):
                self._named_kinds[path] = False
                self._catch_alls.add(path)
        seen = {name for product in sample for name in self.derive(product)}
        self.defaults = {role: c.default for role, c in self._concepts.items() if c.default and role in seen}

    def _category(self, product: Product) -> Iterator[tuple[str, str]]:
        """The kind of product that the title names, where the category names none."""
        path = product.category
        if path not in self._named_kinds and len(self._named_kinds) < 50_000:
            steps = (step for step in path.split(">") if len(category_names(step)) == 1)
            self._named_kinds[path] = any(any(self._kinds.find(terms(step))) for step in steps)
        is_named, subtitle = self._named_kinds.get(path), product.subtitle
        if is_named and not subtitle:
            return
        ends = self._last_kind(product.title.replace(product.brand, "", 1))
        if subtitle and not ends and (told := self._accessory_in(subtitle) or self._last_kind(subtitle)):
            # Under a bare name, it outranks the aisle: a cover among the sofas is no sofa.
            yield CATEGORY, f"{path} > {told[0][2]}" if path and not is_named else told[0][2]
            return
        if head := (head_of(subtitle).lower().split()[-1:] if path and not ends else []):
            yield CATEGORY, f"{path} > {head[0]}"  # what no pack knows is at least no desk
            return
        if is_named:
            return
        tags = () if ends or path in self._catch_alls else map(terms, product.tags[:20])
        tagged = [found for tag in tags for found in self._kinds.find(tag) if found[:2] == (0, len(tag))]
        if (kind := next(iter(ends or tagged), None)) and terms(kind[2]) != terms(path):
            yield CATEGORY, f"{path} > {kind[2]}" if path else kind[2]

    def _last_kind(self, text: str) -> list[tuple[int, int, str]]:
        """The thing itself comes last: "Pepe Jeans Men Blue T-shirt", "laptop power adapter"."""
        return list(self._kinds.find(terms(head_of(text))))[-1:]

    def _accessory_in(self, text: str) -> list[tuple[int, int, str]]:
        """ "Cover 3-seat sofa" has left out its "for"."""
        return [own for own in self._kinds.find(terms(text)) if own[0] == 0 and terms(own[2]) in self._accessories]

    def _amounts(self, title: Terms) -> Iterator[tuple[str, str]]:
        found: dict[str, str] = {}
        for at, word in [(at, word) for at, word in enumerate(title[:-1]) if word < ":"]:  # the numbers
            unit = unit_named(title[at + 1]) if title[at + 1] not in ("in", "x") else None
            if not unit or not word.replace(".", "").isdecimal() or title[at - 1 : at] == ("x",):
                continue
            if not (roles := self._measuring.get(unit.dimension)):
                continue
            after = title[at + 2 : at + 2 + LABEL_WITHIN]
            labelled = sorted(
                (start, role)
                for role in roles
                for start, _, _ in self._labels[role].find(after)
                if not any(map(is_number, after[:start]))
            )
            alone = [role for role in roles if unit.symbol in self._concepts[role].unlabelled]
            if role := (labelled[0][1] if labelled else next(iter(alone), None)):
                found.setdefault(role, show_quantity(float(word), unit.symbol))
        return iter(found.items())


def _spellings(concept: Concept) -> dict[str, str]:
    if concept.from_title:
        return {phrase: value for value, phrases in concept.from_title.items() for phrase in phrases}
    return {value: value for value in concept.values}


def _values_in(words: Terms, phrases: Phrases, concept: Concept) -> str:
    if phrases.first_words.isdisjoint(words):
        return ""
    found = (
        value
        for at, end, value in phrases.find(words)
        if not (at and words[at - 1] in _NOT_IT) and words[end : end + 1] != ("free",)
    )
    values = list(dict.fromkeys(found))
    return ", ".join(values[: 1 if concept.whole else 3])
