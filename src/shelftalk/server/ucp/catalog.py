"""Search and look-up. A variant with no price cannot be put in the protocol's terms, and is left out."""

from decimal import Decimal

from babel.numbers import get_currency_precision

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.money import LARGEST
from shelftalk.products import CATEGORY, PRICE
from shelftalk.search.routes import Searcher
from shelftalk.server.ucp import shapes
from shelftalk.server.ucp.matches import matches
from shelftalk.server.ucp.shapes import Json, head, ids_in, item_id, minor, warning
from shelftalk.state.commands import Browse, Require, as_call
from shelftalk.state.constraints import Op
from shelftalk.state.turn import LARGEST_LIMIT
from shelftalk.state.views import ProductView, VariantView
from shelftalk.tools.product import product_view


def search(request: shapes.SearchRequest, shelf: Shelf, searcher: Searcher) -> Json:
    demands, messages = _demands(request, shelf)
    start, limit = int(request.pagination.cursor), min(request.pagination.limit, LARGEST_LIMIT)
    found = matches(Browse(query=request.query, also=list(map(as_call, demands))), shelf, searcher, start, limit)
    messages += [warning("unverified", f"The catalog cannot be checked for: {own}.") for own in found.unchecked]
    pagination: Json = {"has_next_page": found.has_more, "total_count": found.total}
    return {
        "ucp": head(shapes.SEARCH),
        "products": [_product(view, own) for view in found.products if (own := _priced(view))],
        "pagination": pagination | ({"cursor": str(start + limit)} if found.has_more else {}),
        "messages": messages,
    }


def look_up(request: shapes.LookupRequest, shelf: Shelf) -> Json:
    demands, messages = _demands(request, shelf)
    products: dict[str, tuple[ProductView, dict[str, Json]]] = {}
    for given in dict.fromkeys(request.ids):
        if not (found := _named(given, shelf, demands)):
            messages.append({"type": "info", "code": "not_found", "content": given})
            continue
        view, exact = found
        variant = exact or _featured(_priced(view))
        variants = products.setdefault(view.id, (view, {}))[1]
        own = variants.setdefault(variant.id, _variant(view, variant) | {"inputs": []})
        own["inputs"].append({"id": given, "match": "exact" if exact else "featured"})
    listed = [_product(view, _priced(view)) | {"variants": list(own.values())} for view, own in products.values()]
    return {"ucp": head(shapes.LOOKUP), "products": listed, "messages": messages}


def get_product(request: shapes.ProductRequest, shelf: Shelf) -> Json:
    demands, messages = _demands(request, shelf)
    if not (found := _named(request.id, shelf, demands)):
        return shapes.not_found("product")
    view, exact = found
    variants = _priced(view)
    chosen = exact.options if exact else _relaxed(request, variants)
    fitting = _having(variants, chosen)
    featured = exact or _featured(fitting)
    chosen = chosen or featured.options

    def value(name: str, label: str) -> Json:
        own = _having(variants, chosen | {name: label})
        return {"label": label, "exists": bool(own), "available": any(variant.in_stock for variant in own)}

    product = _product(view, variants) | {
        "variants": [_variant(view, own) for own in sorted(fitting, key=lambda own: own is not featured)],
        "selected": _selections(chosen),
        "options": [
            {"name": name, "values": [value(name, own) for own in labels]} for name, labels in view.options.items()
        ],
    }
    return {"ucp": head(shapes.LOOKUP), "product": product, "messages": messages}


def variant_named(given: str, shelf: Shelf) -> tuple[ProductView, VariantView] | None:
    """By an item's id, or by that of a product that has only one. A size is never guessed."""
    found = _named(given, shelf, [])
    variant = found and (found[1] or (found[0].variants[0] if len(found[0].variants) == 1 else None))
    return (found[0], variant) if found and variant else None


def _named(given: str, shelf: Shelf, demands: list[Require]) -> tuple[ProductView, VariantView | None] | None:
    wanted = [demand.constraint(hard=True) for demand in demands]
    if (view := product_view(given, shelf, wanted)) and _priced(view):
        return view, None
    product_id, variant_id = ids_in(given)
    view = product_view(product_id, shelf, wanted)
    return next(((view, own) for own in _priced(view) if own.id == variant_id), None) if view else None


def _demands(request: shapes.Filtered, shelf: Shelf) -> tuple[list[Require], list[Json]]:
    filters, currency = request.filters, shelf.profile.currency
    demands = [Require(attribute=CATEGORY, values=filters.categories)] if filters.categories else []
    limits = [
        (op, own) for op, own in ((Op.AT_LEAST, filters.price.min), (Op.AT_MOST, filters.price.max)) if own is not None
    ]
    if limits and (request.context.currency or currency).upper() != currency:
        return demands, [
            warning("currency_unsupported", f"Prices are in {currency}, so the price filter was not applied.")
        ]
    for op, amount in limits:
        major = min(Decimal(min(amount, 10**16)).scaleb(-get_currency_precision(currency)), LARGEST - 1)
        demands.append(Require(attribute=PRICE, op=op, amount=major))
    return demands, []


def _relaxed(request: shapes.ProductRequest, variants: list[VariantView]) -> dict[str, str]:
    """The selections, less the least preferred, until some variant has them all."""
    chosen = {own.name: own.label for own in request.selected}
    names = list(dict.fromkeys(name for name in (*request.preferences, *chosen) if name in chosen))
    while not _having(variants, {name: chosen[name] for name in names}):
        names.pop()
    return {name: chosen[name] for name in names}


def _having(variants: list[VariantView], options: dict[str, str]) -> list[VariantView]:
    return [variant for variant in variants if options.items() <= variant.options.items()]


def _priced(view: ProductView) -> list[VariantView]:
    return [variant for variant in view.variants if variant.price is not None]


def _featured(variants: list[VariantView]) -> VariantView:
    return next((variant for variant in variants if variant.in_stock), variants[0])


def _price(amount: Decimal | None, view: ProductView) -> Json:
    return {"amount": minor(amount or Decimal(0), view.currency), "currency": view.currency}


def _selections(options: dict[str, str]) -> list[Json]:
    return [{"name": name, "label": label} for name, label in options.items()]


def _media(url: str) -> list[Json]:
    return [{"type": "image", "url": url}] if url else []


def _product(view: ProductView, variants: list[VariantView]) -> Json:
    prices = [variant.price or Decimal(0) for variant in variants]
    return {
        "id": view.id,
        "title": view.title,
        "description": {"plain": view.description},
        "categories": [{"value": view.category, "taxonomy": "merchant"}] if view.category else [],
        "price_range": {"min": _price(min(prices), view), "max": _price(max(prices), view)},
        "media": _media(view.image),
        "options": [
            {"name": name, "values": [{"label": own} for own in labels]} for name, labels in view.options.items()
        ],
        "variants": [_variant(view, variant) for variant in variants],
        "metadata": {"brand": view.brand, "attributes": view.attributes},
    } | ({"url": view.url} if view.url else {})


def _variant(view: ProductView, variant: VariantView) -> Json:
    title = " / ".join(variant.options.values()) or view.title
    optional = {"sku": variant.sku, "list_price": variant.list_price and _price(variant.list_price, view)}
    return {
        "id": item_id((view.id, variant.id)),
        "title": title,
        "description": {"plain": title},
        "price": _price(variant.price, view),
        "availability": {"available": variant.in_stock, "status": "in_stock" if variant.in_stock else "out_of_stock"},
        "options": _selections(variant.options),
        "media": _media(variant.image),
    } | {name: own for name, own in optional.items() if own}
