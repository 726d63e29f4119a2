"""What each constraint means in this catalog, as a criterion that SQL can apply."""

from decimal import Decimal

from shelftalk.catalog_db.criteria import (
    AllOf,
    Among,
    AnyOf,
    Criterion,
    HasValue,
    HasWords,
    Not,
    NumberBetween,
    PriceBetween,
    Reduced,
)
from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.fits import fitting
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import LARGEST, PLACES
from shelftalk.products import BRAND, CATEGORY, FEATURE, FITS, MODEL, PRICE, PRODUCT, SALE, SIMILAR, TAG, Kind
from shelftalk.search.accessories import titled_as
from shelftalk.search.contents import is_of_contents, sorted_by
from shelftalk.search.relations import anchor_of
from shelftalk.state.constraints import LEANINGS, LOWER, SORTS, YES, Constraint, Op
from shelftalk.text.packs import RARE
from shelftalk.text.units import bare_reading, unit_named
from shelftalk.text.words import Terms, terms

NAMED = (BRAND, CATEGORY, MODEL)  # a store either carries one of these or does not: there is no "unknown"
NEAR_PRICE = Decimal("0.8")  # "around $800" prefers $640 and up
FEW_COLORS = 40
_SMALLEST_PRICE_STEP = Decimal(1).scaleb(-PLACES)
_ROUNDING = 1e-9
_ENDLESS = 1e300


def criterion_for(constraint: Constraint, shelf: Shelf) -> Criterion | None:
    """None when the catalog has no data to check it."""
    if constraint.attribute == FITS:
        return Among(frozenset(fitting(constraint.values[0], constraint.product, shelf)))
    if constraint.attribute == SIMILAR:
        return _same_kind(constraint, shelf)
    if constraint.attribute == PRICE:
        return _price(constraint)
    if constraint.attribute == SALE:
        return Not(Reduced()) if constraint.is_exclusion else Reduced()
    if constraint.attribute == TAG:
        return _tagged(constraint.values, shelf)
    if constraint.attribute == PRODUCT:
        return Not(Among(frozenset(shelf.keys_of([constraint.product]).values())))
    return _on_a_facet(constraint, shelf.profile.facet(constraint.attribute), shelf)


def _on_a_facet(constraint: Constraint, facet: Facet, shelf: Shelf) -> Criterion | None:
    if is_of_contents(constraint, shelf):
        by_option = HasValue(_keys(constraint, facet) if facet.attribute.option else frozenset())
        return Not(AnyOf((by_option, sorted_by(constraint, shelf).containing)))
    if constraint.is_exclusion:
        return Not(_excluded(constraint, facet))
    if constraint.op in (*LEANINGS, *SORTS):
        return HasValue(frozenset(facet.magnitudes)) if facet.magnitudes else None
    if constraint.amount is not None:
        # In a shop of one kind of thing, what a handful of titles mention is not data to filter all the rest on.
        is_rare = facet.attribute.derived and facet.attribute.products < RARE * shelf.profile.products
        return None if is_rare and shelf.profile.sole_kind else _amount(constraint, facet)
    if not constraint.values:
        return HasValue(frozenset(v.key for v in facet.values if v.number != 0)) if facet.values else None
    return _having_a_value(constraint, facet, shelf) if constraint.op is Op.IS else _ranked(constraint, facet)


def _having_a_value(constraint: Constraint, facet: Facet, shelf: Shelf) -> Criterion | None:
    if facet.name == CATEGORY and _keys(constraint, facet):
        return AnyOf((_in_category(constraint, facet), _titled_as(constraint, facet, shelf)))
    if facet.values and facet.name != CATEGORY:
        return _listed_or_titled(constraint, facet)
    if facet.concept.default and constraint.names(facet.concept.default):
        return AllOf(())
    return _in_its_words(constraint, facet, shelf)


def _in_its_words(constraint: Constraint, facet: Facet, shelf: Shelf) -> Criterion | None:
    words: Criterion = HasWords(
        _inflected(phrases_of(constraint, facet), constraint, shelf), "name" if facet.name in NAMED else "any"
    )
    if facet.name == FEATURE and not constraint.hard and len(parts := terms(constraint.values[0])) > 1:
        words = AnyOf((words, AllOf(tuple(HasWords(((part,),), "name") for part in parts))))  # "DVD-RW drive"
    return words if facet.name in NAMED or shelf.has(words) else None


def is_a_guess(constraint: Constraint, shelf: Shelf) -> bool:
    """A kind or a line that the catalog's own categories do not back. If no listing has its name, it is not sold."""
    if constraint.attribute not in (CATEGORY, MODEL) or constraint.is_exclusion or not shelf.profile.guesses_kinds:
        return False
    return shelf.has(mentioning(constraint, shelf)) or bool(shelf.profile.facet(CATEGORY).matching(*constraint.values))


def mentioning(constraint: Constraint, shelf: Shelf) -> Criterion:
    return HasWords(phrases_of(constraint, shelf.profile.facet(constraint.attribute)))


def _tagged(tags: tuple[str, ...], shelf: Shelf) -> Criterion:
    def read() -> frozenset[int]:
        wanted = tuple(map(terms, tags))
        keys = shelf.arrays.product[shelf.arrays.meeting(HasWords(wanted))].tolist()
        products = shelf.products_by_key(sorted(set(keys))).items()
        return frozenset(key for key, own in products if any(terms(tag) in wanted for tag in (*own.tags, own.category)))

    return Among(shelf.edition.index.fetch(("tagged", tags), read))


def _same_kind(constraint: Constraint, shelf: Shelf) -> Criterion | None:
    if not (anchor := anchor_of(constraint, shelf)):
        return None
    facet = shelf.profile.facet(CATEGORY)
    own = facet.by_key.get(int(shelf.arrays.values(facet)[anchor.key]))
    return HasValue(facet.matching(own.leaf) | {own.key}) if own else AllOf(())


def _in_category(constraint: Constraint, facet: Facet) -> Criterion:
    """A "maxi dress" is in Maxi Dresses, or among the dresses with "maxi" in its title."""
    compounds = [name for value in constraint.values if len(name := terms(value)) > 1]
    titled = (AllOf((HasValue(facet.matching(name[-1])), HasWords((name[:-1],), "name"))) for name in compounds)
    return AnyOf((HasValue(_keys(constraint, facet)), *titled))


def _titled_as(constraint: Constraint, facet: Facet, shelf: Shelf) -> Criterion:
    """A kind that was read from a title is a guess, and one title may name two: "laptop stand & USB hub"."""
    if not facet.attribute.derived:
        return AnyOf(())
    return Among(frozenset().union(*(titled_as(name, shelf) for name in phrases_of(constraint, facet))))


def _listed_or_titled(constraint: Constraint, facet: Facet) -> Criterion:
    """Where a product's own column is empty, its title may still say so."""
    by_value = HasValue(_keys(constraint, facet))
    if facet.kind is not Kind.TEXT or facet.attribute.option or facet.concept.whole:
        return by_value
    unlisted = AllOf(()) if lists_one_of_many(facet) else Not(HasValue(frozenset(facet.by_key)))
    return AnyOf((by_value, AllOf((HasWords(phrases_of(constraint, facet), "name"), unlisted))))


def lists_one_of_many(facet: Facet) -> bool:
    """A column of a few main colours says Blue of a "Navy Blue & White" shirt."""
    return (
        facet.role == "color"
        and len(facet.values) <= FEW_COLORS
        and not (facet.attribute.option or facet.attribute.derived)
    )


def phrases_of(constraint: Constraint, facet: Facet) -> tuple[Terms, ...]:
    return tuple(dict.fromkeys(spelling for value in constraint.values for spelling in facet.spellings(value)))


def _inflected(phrases: tuple[Terms, ...], constraint: Constraint, shelf: Shelf) -> tuple[Terms, ...]:
    """A wish for stripes is met by "striped", and one for "hooded" by a hood."""
    words = [phrase[0] for phrase in phrases if len(phrase) == 1 and len(phrase[0]) > 3 and phrase[0].isalpha()]
    kin = [
        form
        for word in (words if constraint.attribute == FEATURE and not constraint.hard else ())
        for form in ((word[:-1], word[:-2]) if word.endswith("ed") else (f"{word.removesuffix('e')}ed",))
    ]
    return (*phrases, *((form,) for form in kin if len(form) > 3 and form in shelf.profile.words))


def _keys(constraint: Constraint, facet: Facet) -> frozenset[int]:
    if facet.kind is Kind.BOOLEAN:
        truths = {float(value.lower() == YES) for value in constraint.values}
        return frozenset(value.key for value in facet.values if value.number in truths)
    return facet.matching(*constraint.values)


def _excluded(constraint: Constraint, facet: Facet) -> Criterion:
    by_value = HasValue(_keys(constraint, facet))
    if facet.kind is Kind.BOOLEAN and constraint.names(YES):
        unlisted = Not(HasValue(frozenset(facet.by_key)))
        return AnyOf((by_value, AllOf((HasWords((terms(facet.label),), "name"), unlisted))))
    if facet.kind is not Kind.TEXT or facet.attribute.option or (facet.values and facet.role == "size"):
        return by_value  # a title's "M" or "8" is not a size, and one title covers all of a product's options
    if facet.name == CATEGORY and by_value.value_keys:
        return by_value  # "no laptops" leaves the laptop bags
    return AnyOf((by_value, HasWords(phrases_of(constraint, facet), "name")))


def _price(constraint: Constraint) -> Criterion:
    if constraint.amount is None:
        return AllOf(())
    if constraint.op in LOWER:
        return PriceBetween(low=constraint.amount + (_SMALLEST_PRICE_STEP if constraint.op is Op.ABOVE else 0))
    ceiling = min(constraint.ceiling or Decimal(0), LARGEST)
    if constraint.op is Op.BELOW:
        return PriceBetween(high=ceiling - _SMALLEST_PRICE_STEP)
    near = constraint.op is Op.AROUND and not constraint.hard
    return PriceBetween(low=constraint.amount * NEAR_PRICE if near else Decimal(0), high=ceiling)


def bare_op(facet: Facet) -> Op:
    """What an amount means with no comparator."""
    if facet.name == PRICE:
        return Op.AT_MOST
    return Op(facet.concept.bare or (bare_reading(facet.dimension) if facet.dimension else "is"))


def target(constraint: Constraint, facet: Facet) -> float | None:
    """The constraint's amount or rank, on the scale of the facet's magnitudes."""
    if constraint.amount is None:
        return min(filter(None, map(facet.rank_of, constraint.values)), default=None)
    unit = unit_named(constraint.unit) if constraint.unit else facet.unit
    if facet.kind is not Kind.NUMBER or (unit and (not facet.unit or unit.dimension != facet.unit.dimension)):
        return None
    return float(constraint.amount) * (unit.factor if unit else 1)


def _amount(constraint: Constraint, facet: Facet) -> Criterion | None:
    aim = target(constraint, facet)
    if aim is None or not facet.values:
        return None
    return NumberBetween(facet.key, *_range(constraint.op, aim, float(constraint.amount or 0), facet))


def _range(op: Op, aim: float, said: float, facet: Facet) -> tuple[float, float]:
    slack = max(abs(aim) * _ROUNDING, _ROUNDING)
    match op:
        case Op.AT_MOST:
            return -_ENDLESS, aim + slack
        case Op.BELOW:
            return -_ENDLESS, aim - slack
        case Op.AT_LEAST:
            return aim - slack, _ENDLESS
        case Op.ABOVE:
            return aim + slack, _ENDLESS
    if not facet.unit or not said:  # a year or a count
        return aim - slack, aim + slack
    if op is Op.AROUND:
        return aim * 0.925, aim * 1.075
    # A whole number names its class: "15 inch" takes in 15.6, and stops short of 16.
    return aim * 0.98, aim * (min(1.08, (said + 0.99) / said) if said.is_integer() else 1.02)


def _ranked(constraint: Constraint, facet: Facet) -> Criterion | None:
    rank = target(constraint, facet)
    if rank is None:  # the pack does not say what is better than this, so only it will do
        return HasValue(_keys(constraint, facet)) if facet.values else None
    low, high = _range(constraint.op, rank, 0, facet)
    return HasValue(frozenset(k for k, r in facet.magnitudes.items() if low <= r <= high)) if facet.values else None
