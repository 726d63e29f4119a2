"""Which products contain what a shopper excludes, and which are known to be free of it."""

from dataclasses import dataclass

import numpy as np

from shelftalk.catalog_db.arrays import Mask
from shelftalk.catalog_db.criteria import AllOf, Among, AnyOf, Criterion, HasValue, HasWords
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import COMPOSITION, FEATURE, INGREDIENT, INGREDIENT_LIST, MATERIAL, Product
from shelftalk.state.constraints import Constraint
from shelftalk.text.composition import composition_in, is_whole
from shelftalk.text.contents import Contents, Verdict, contents_of, full_list
from shelftalk.text.dictionary import is_english
from shelftalk.text.excerpts import ALLERGENS, INGREDIENTS, section_named
from shelftalk.text.substances import Thing
from shelftalk.text.words import contains, terms

MOST_TRIED = 50


@dataclass(frozen=True)
class Sorted:
    """The rest do not say."""

    containing: Criterion
    free: Criterion

    def __len__(self) -> int:
        """For the cache that weighs it."""
        parts = (part for own in (self.containing, self.free) for part in getattr(own, "criteria", (own,)))
        return sum(len(part.product_keys) for part in parts if isinstance(part, Among))


def is_of_contents(constraint: Constraint, shelf: Shelf) -> bool:
    facet = shelf.profile.facet(constraint.attribute)
    return constraint.is_exclusion and (constraint.attribute in (INGREDIENT, FEATURE) or facet.role == MATERIAL)


def is_an_ingredient(attribute: str, value: str, shelf: Shelf) -> bool:
    """Whether an exclusion of this is about what a product contains, whatever it was filed under."""
    if attribute == INGREDIENT or section_named(attribute) in (INGREDIENTS, ALLERGENS):
        return True
    if attribute != FEATURE:
        return False
    listed = HasValue(frozenset(shelf.profile.facet(INGREDIENT_LIST).by_key))
    having = np.flatnonzero(shelf.arrays.meeting(AllOf((listed, HasWords((terms(value),))))))[:MOST_TRIED]
    lists = (full_list(item.product) for item in shelf.items(having.tolist()))
    is_listed = any(own and contains(terms(own.text), terms(value)) for own in lists)
    return is_listed or shelf.profile.substances.knows(terms(value))


def sorted_by(constraint: Constraint, shelf: Shelf) -> Sorted:
    def read() -> Sorted:
        each = [_sorted(thing, shelf, with_options=_reads_options(constraint)) for thing in _things(constraint, shelf)]
        if len(each) == 1:
            return each[0]
        free = np.logical_and.reduce([shelf.arrays.meeting(own.free) for own in each])
        return Sorted(AnyOf(tuple(own.containing for own in each)), _among(free, shelf))

    return shelf.edition.index.fetch(("contents", constraint.attribute, constraint.values, constraint.also), read)


def known_to_be_free(constraint: Constraint, shelf: Shelf) -> Mask | None:
    """None where a listing's silence is enough, as for "no hood"."""
    if not is_of_contents(constraint, shelf) or constraint.attribute == FEATURE:
        return None
    facet, free = shelf.profile.facet(constraint.attribute), shelf.arrays.meeting(sorted_by(constraint, shelf).free)
    is_a_column = (
        constraint.attribute != INGREDIENT and facet.values and not (facet.attribute.derived or facet.attribute.option)
    )
    return free | (shelf.arrays.values(facet) > 0) if is_a_column else free


def contents_for(item: Item, constraint: Constraint, shelf: Shelf) -> Contents:
    """With the listing's words. Of several things, the worst."""
    found = [checked(item, own, shelf, with_options=_reads_options(constraint)) for own in _things(constraint, shelf)]
    return min(found, key=lambda own: (own.verdict is not Verdict.CONTAINS, own.verdict is Verdict.FREE))


def checked(item: Item, thing: Thing, shelf: Shelf, *, with_options: bool = True) -> Contents:
    (product,) = shelf.products_by_key([item.product_key]).values()
    return _contents(product, thing, shelf, with_options=with_options)


def _reads_options(constraint: Constraint) -> bool:
    """One flavour's almonds count against all flavours. One variant's wool does not."""
    return constraint.attribute in (INGREDIENT, FEATURE)


def _things(constraint: Constraint, shelf: Shelf) -> list[Thing]:
    return [shelf.profile.substances.thing(value, constraint.also) for value in constraint.values]


def _contents(product: Product, thing: Thing, shelf: Shelf, *, with_options: bool) -> Contents:
    found = contents_of(product, thing, with_options=with_options)
    return Contents(Verdict.UNKNOWN) if found.is_by_its_list and not _can_be_missed(thing, shelf) else found


def _can_be_missed(thing: Thing, shelf: Shelf) -> bool:
    """That a list lacks a misspelt or a foreign word proves nothing."""
    known = shelf.profile.words
    return thing.is_known or any(all(word in known or is_english(word) for word in name) for name in thing.own)


def _sorted(thing: Thing, shelf: Shelf, *, with_options: bool) -> Sorted:
    """Only the listings that have one of its words are read."""
    profile, arrays = shelf.profile, shelf.arrays
    names = {*thing.names, *thing.families, *thing.free_if}
    words = {name[:1] if name[-1] not in profile.words else name[-1:] for name in names}
    words |= {(word,) for word in filter(thing.is_within, profile.words)}
    phrases = tuple(sorted(own for own in words if own[0] in profile.words))
    columns = (own for own in profile.facets.values() if any(contains(terms(own.name), name) for name in names))
    speaking = AnyOf((HasWords(phrases), HasValue(frozenset(key for own in columns for key in own.by_key))))
    keys = np.unique(arrays.product[arrays.meeting(speaking)]).tolist()
    verdicts = {
        key: _contents(product, thing, shelf, with_options=with_options).verdict
        for key, product in shelf.products_by_key(keys).items()
    }
    lists = set(profile.facet(INGREDIENT_LIST).by_key)
    lists |= {own.key for own in profile.facet(COMPOSITION).values if thing.is_a_material and _is_whole(own.text)}
    listed = _among(arrays.meeting(HasValue(frozenset(lists if _can_be_missed(thing, shelf) else ()))), shelf)
    free = (listed.product_keys - verdicts.keys()) | {key for key, own in verdicts.items() if own is Verdict.FREE}
    return Sorted(
        Among(frozenset(key for key, own in verdicts.items() if own is Verdict.CONTAINS)), Among(frozenset(free))
    )


def _is_whole(composition: str) -> bool:
    return is_whole(composition_in(composition))


def _among(variants: Mask, shelf: Shelf) -> Among:
    return Among(frozenset(shelf.arrays.product[variants].tolist()))
