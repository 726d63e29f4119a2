"""What an import leaves so that the same one need not be done again.

It lies among the precomputed answers, and goes when they do: at any change to the products but one of stock.
"""

import numpy as np
from sqlalchemy import Connection, bindparam, insert, select, update

from shelftalk.catalog_db.precomputed import Array, integers
from shelftalk.catalog_db.tables import CATALOG, PRECOMPUTED, VARIANTS

RECEIPT, _STOCK = "import receipt", "import stock"
_RESTOCKING = update(VARIANTS).where(VARIANTS.c.key == bindparam("variant"))


def keep_receipt(connection: Connection, receipt: bytes) -> None:
    """With the stock as it is, before any order."""
    rows = [{"name": RECEIPT, "data": receipt}, {"name": _STOCK, "data": _counted_stock(connection).tobytes()}]
    connection.execute(insert(PRECOMPUTED), rows)


def receipt_in(connection: Connection) -> bytes | None:
    return _stored(connection, RECEIPT)


def restock(connection: Connection) -> None:
    """To what the import gave, and as the next version, so that an earlier order has no stock to give back."""
    now = _counted_stock(connection)
    imported = np.frombuffer(_stored(connection, _STOCK) or b"", now.dtype).reshape(now.shape)
    if moved := imported[(imported != now).any(axis=1)].tolist():
        connection.execute(_RESTOCKING, [{"variant": key, "stock": stock} for key, stock in moved])
    connection.execute(update(CATALOG).values(version=CATALOG.c.version + 1))


def _counted_stock(connection: Connection) -> Array:
    """A row of its key and its stock, for each variant that has any count."""
    keys, stock = integers(connection, select(VARIANTS.c.key, VARIANTS.c.stock).where(VARIANTS.c.stock.is_not(None)))
    return np.column_stack((keys, stock))[keys.argsort()].astype("<i8")


def _stored(connection: Connection, name: str) -> bytes | None:
    data: bytes | None = connection.scalar(select(PRECOMPUTED.c.data).where(PRECOMPUTED.c.name == name))
    return data
