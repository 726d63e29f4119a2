"""Tells the thing asked for from what merely goes with it: a laptop from a laptop bag."""

from shelftalk.catalog_db.arrays import Ints, Mask
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.catalog_db.titles import Mark
from shelftalk.products import BRAND
from shelftalk.text.words import Terms

# A word in more titles than both of these names no one thing.
MOST_TITLES, LARGEST_SHARE = 3000, 0.06


def accessories_to(thing: Terms, shelf: Shelf) -> Mask:
    """The title says that it is for the thing, or its head is something that is put on one. A stand mixer is not."""

    def read() -> Mask:
        known = shelf.profile.accessories
        is_all_of_them = thing[-1] in known or shelf.profile.facet(BRAND).matching(" ".join(thing))
        others = set() if is_all_of_them else known - set(thing)  # a toner cartridge is the toner
        products = _titled_with(thing[-1:], shelf)
        words = shelf.arrays.titles.of(products)
        it = words.among(thing[-1:])
        is_for_it = words.in_title(it) & ~words.in_title(it & words.marked(Mark.OWN))
        is_a_second_thing = words.in_title(it & words.marked(Mark.NAME) & ~words.marked(Mark.HEAD))
        describes_it = words.beside(it, 1) & ~words.beside(it, -1)
        is_put_on_it = (
            words.in_title(words.among(others) & words.marked(Mark.HEAD) & ~describes_it) & ~is_a_second_thing
        )
        return shelf.arrays.of_products(products[is_for_it | is_put_on_it])

    return shelf.edition.index.fetch(("accessories", thing), read)


def titled_as(kind: Terms, shelf: Shelf) -> frozenset[int]:
    """The products whose titles say that they are one of these, whatever else they are."""

    def read() -> frozenset[int]:
        profile, products = shelf.profile, _titled_with(kind, shelf)
        others = set() if kind[-1] in profile.accessories else (profile.kind_nouns | profile.accessories) - set(kind)
        words = shelf.arrays.titles.of(products)
        name = words.marked(Mark.NAME)
        is_one = words.in_title(words.starting(kind, name)) & ~words.in_title(words.among(others) & name)
        return frozenset(products[is_one].tolist())

    return shelf.edition.index.fetch(("titled as", kind), read)


def _titled_with(phrase: Terms, shelf: Shelf) -> Ints:
    named = shelf.arrays.named(phrase)
    return named if len(named) <= max(MOST_TITLES, LARGEST_SHARE * shelf.profile.products) else named[:0]
