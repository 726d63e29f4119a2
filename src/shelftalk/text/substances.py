"""What an exclusion covers: the thing, its names on a label, and its family, as the packs have them."""

from collections.abc import Iterable
from dataclasses import dataclass

from shelftalk.text.files import word_list
from shelftalk.text.packs import Pack, Substance, extended
from shelftalk.text.words import Terms, terms

WITHIN_A_WORD = 5  # letters, from which a name is also found in a longer word: "methylparaben"


@dataclass(frozen=True)
class Thing:
    own: frozenset[Terms]  # what it is called
    names: frozenset[Terms]  # those, and all that it takes in
    proper: frozenset[Terms] = frozenset()  # those of them that a pack has as substances, unlike a dish or a Latin name
    families: frozenset[Terms] = frozenset()  # what those that it belongs to are called
    kin: frozenset[Terms] = frozenset()  # their other members
    but_not: frozenset[Terms] = frozenset()
    free_if: frozenset[Terms] = frozenset()
    is_a_material: bool = False
    is_known: bool = False  # to a pack

    def is_within(self, word: str) -> bool:
        stems = (name[0] for name in self.names if len(name) == 1 and len(name[0]) >= WITHIN_A_WORD)
        affixes = word_list("listings.denials.affixes")
        rests = (rest for stem in stems for rest in (word.removeprefix(stem), word.removesuffix(stem)) if rest != word)
        return any(rest not in affixes for rest in rests)


class Substances:
    def __init__(self, packs: list[Pack], materials: Iterable[str] = ()) -> None:
        self._all: dict[Terms, Substance] = {}
        for name, own in ((terms(name), own) for pack in packs for name, own in pack.substances.items()):
            self._all[name] = extended(own, self._all[name]) if name in self._all else own
        self._keys = {terms(word): key for key, own in self._all.items() for word in own.words}
        self._keys |= {key: key for key in self._all}
        self._parents: dict[Terms, list[Terms]] = {}
        for key, own in self._all.items():
            for name in map(terms, own.names):
                self._parents.setdefault(self._keys.get(name, name), []).append(key)
        self._related = {terms(name) for own in self._all.values() for name in own.related}
        self._spellings = {terms(name): name for pack in packs for name in pack.substances}
        self._materials = set(map(terms, materials))

    def knows(self, name: Terms) -> bool:
        key = self._key(name)
        return key in self._all or key in self._parents or key in self._related

    def spelled(self, text: str) -> str:
        """As its pack does, where only a plural differs: "nut allergy" rules out "nuts"."""
        name = self._spellings.get(terms(text), text)
        return name if name.endswith("s") else text

    def knows_text(self, text: str) -> bool:
        return self.knows(terms(text))

    def is_a_plain_material(self, name: Terms) -> bool:
        """One of the material attribute's values."""
        return name in self._materials

    def is_a_material(self, name: Terms) -> bool:
        key = self._key(name)
        return key in self._materials or any(self._all[own].material for own in self._upwards(key) if own in self._all)

    def thing(self, name: str, also: Iterable[str] = ()) -> Thing:
        said = terms(name)
        key, others = self._key(said), [self._key(terms(own)) for own in also if terms(own)]
        below = {own for start in (key, *others) for own in self._downwards(start)}
        above = self._upwards(key) - {key}
        entries = [self._all[own] for own in below if own in self._all]
        names = self._called(below) | {said}
        return Thing(
            own=self._called({key}) | {said},
            names=names,
            proper=self._called(below & self._all.keys() | {key}) | {said},
            families=self._called(above) - names,
            kin=self._called({own for parent in above for own in self._downwards(parent)} - above) - names,
            but_not=frozenset(terms(text) for own in entries for text in own.but_not) - {said},
            free_if=frozenset(
                terms(text) for own in (key, *above) if own in self._all for text in self._all[own].free_if
            ),
            is_a_material=self.is_a_material(said),
            is_known=self.knows(said),
        )

    def _key(self, name: Terms) -> Terms:
        """Without its form, unless a pack knows it with one: "shea butter", but "essential oil"."""
        while len(name) > 1 and name not in self._keys and name[-1] in word_list("listings.denials.forms"):
            name = name[:-1]
        return self._keys.get(name, name)

    def _called(self, keys: set[Terms]) -> frozenset[Terms]:
        return frozenset(keys | {terms(word) for key in keys & self._all.keys() for word in self._all[key].words})

    def _downwards(self, key: Terms) -> set[Terms]:
        found = [key]
        for own in found:
            members = map(terms, (*self._all[own].names, *self._all[own].related)) if own in self._all else ()
            found += {self._keys.get(name, name) for name in members}.difference(found)
        return set(found)

    def _upwards(self, key: Terms) -> set[Terms]:
        found = [key]
        for own in found:
            found += set(self._parents.get(own, ())).difference(found)
        return set(found)
