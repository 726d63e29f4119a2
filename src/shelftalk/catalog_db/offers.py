"""Changing what variants cost and how many there are, with no new import: after a sync, or as a sale starts or ends."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_json
from sqlalchemy import Connection, bindparam, delete, select, update

from shelftalk.catalog_db.receipts import RECEIPT
from shelftalk.catalog_db.shelf import all_products
from shelftalk.catalog_db.tables import CATALOG, ORDERS, PRECOMPUTED, PRODUCTS, VARIANTS
from shelftalk.money import to_stored
from shelftalk.products import AS_USUAL, Variant

Revision = tuple[str, Variant]  # a product's id, and one of its variants as it now is
OFFER = ("price", "list_price", "available", "stock", "sale", "ordering")  # the fields that no index depends on
_OWNER = select(PRODUCTS.c.key).where(PRODUCTS.c.id == bindparam("product_id")).scalar_subquery()
_REVISING = update(VARIANTS).where(VARIANTS.c.product_key == _OWNER, VARIANTS.c.id == bindparam("variant_id"))


def stored_offer(variant: Variant) -> dict[str, Any]:
    return {
        "price": to_stored(variant.price),
        "list_price": to_stored(variant.list_price) if variant.list_price else None,
        "available": variant.available,
        "stock": variant.stock,
        "sale": to_json(variant.sale).decode() if variant.sale else None,
        "ordering": None if variant.ordering == AS_USUAL else to_json(variant.ordering).decode(),
    }


def next_sale(variants: Iterable[Variant]) -> float | None:
    """A variant was priced at some earlier moment, so a date that has passed since is due at once."""
    now = datetime.now(UTC)
    moments = (now if own.priced_at(now) != own else own.sale.next_change(now) for own in variants if own.sale)
    return min((moment.timestamp() for moment in moments if moment), default=None)


def revise_offers(connection: Connection, revisions: Sequence[Revision]) -> None:
    """As a new version, so that no cache keeps an old price."""
    if revisions:
        rows = [{"product_id": owner, "variant_id": own.id, **stored_offer(own)} for owner, own in revisions]
        connection.execute(_REVISING, rows)
        connection.execute(delete(PRECOMPUTED).where(PRECOMPUTED.c.name.in_(("column price", RECEIPT))))
        connection.execute(update(CATALOG).values(version=CATALOG.c.version + 1))
    connection.execute(update(CATALOG).values(next_sale=next_sale(own for _, own in _with_sales(connection))))


def follow_sales(connection: Connection) -> None:
    now = datetime.now(UTC)
    due = [(owner, new) for owner, own in _with_sales(connection) if (new := own.priced_at(now)) != own]
    if due:
        keep_orders_current(connection)
    revise_offers(connection, due)


def keep_orders_current(connection: Connection) -> None:
    """Before a new version that changes no stock, after which a cancellation must still give its own back."""
    is_current = ORDERS.c.catalog_version == select(CATALOG.c.version).scalar_subquery()
    connection.execute(update(ORDERS).where(is_current).values(catalog_version=ORDERS.c.catalog_version + 1))


def _with_sales(connection: Connection) -> list[Revision]:
    products = all_products(connection, VARIANTS.c.sale.is_not(None))
    return [(product.id, variant) for product in products for variant in product.variants]
