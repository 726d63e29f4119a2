"""A product with all its variants."""

from collections.abc import Sequence

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import web_address
from shelftalk.search.conditions import criterion_for
from shelftalk.state.constraints import Constraint
from shelftalk.state.views import ProductView, VariantView


def product_view(product_id: str, shelf: Shelf, wanted: Sequence[Constraint] = ()) -> ProductView | None:
    """With only the variants that meet the hard ones of `wanted`. None if it has none, or is not sold."""
    criteria = list(filter(None, (criterion_for(constraint, shelf) for constraint in wanted if constraint.hard)))
    items = [
        item
        for item in shelf.variants_of(product_id)
        if all(shelf.arrays.meeting(criterion)[item.key] for criterion in criteria)
    ]
    if not items:
        return None
    product, options = items[0].product, dict[str, dict[str, None]]()
    for name, text in (pair for item in items for pair in item.variant.options.items()):
        options.setdefault(name, {})[text] = None
    return ProductView(
        id=product.id,
        title=product.title,
        brand=product.brand,
        category=product.category,
        description=product.description,
        url=web_address(product.url),
        image=web_address(product.image),
        more_images=list(filter(None, map(web_address, product.more_images))),
        currency=shelf.profile.currency,
        attributes=items[0].derived | product.attributes,
        options={name: sorted(texts, key=shelf.profile.facet(name).place_of) for name, texts in options.items()},
        variants=list(map(_variant_view, items)),
    )


def _variant_view(item: Item) -> VariantView:
    variant = item.variant
    return VariantView(
        id=variant.id,
        sku=variant.sku,
        options=variant.options,
        price=None if variant.on_request else variant.price,
        list_price=variant.list_price,
        price_from=variant.price_from,
        in_stock=item.in_stock,
        image=web_address(variant.image),
    )
