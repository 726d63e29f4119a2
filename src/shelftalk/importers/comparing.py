"""How a shop's products differ from those that the store has."""

from collections.abc import Iterable
from dataclasses import replace

from shelftalk.catalog_db.offers import OFFER, Revision
from shelftalk.importers.staging import Products
from shelftalk.products import Product, Variant


def revisions_of(old: Product, new: Product | None) -> list[Revision]:
    """The prices and stock that have changed. A variant that the shop no longer has is not for sale."""
    now = {variant.id: variant for variant in new.variants} if new else {}
    revised = (
        (own, _offered(own, now[own.id]) if own.id in now else replace(own, available=False)) for own in old.variants
    )
    return [(old.id, after) for before, after in revised if after != before]


def only_revisions(old: Iterable[Product], new: Products) -> list[Revision] | None:
    """None if anything else has changed too, so that the catalog must be written again."""
    revisions, count = list[Revision](), 0
    for count, product in enumerate(old, 1):  # noqa: B007
        current = next(iter(new.under(product.id)), None)
        if current == product:
            continue
        if not current or len(current.variants) != len(product.variants):
            return None
        if current != replace(product, variants=tuple(map(_offered, product.variants, current.variants))):
            return None
        revisions += revisions_of(product, current)
    return revisions if count == new.size else None


def _offered(variant: Variant, like: Variant) -> Variant:
    return replace(variant, **{field: getattr(like, field) for field in OFFER})
