"""Orders and insights as CSV. What shoppers and merchants wrote stays text there."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from shelftalk.merchant.insights import Insights
from shelftalk.money import from_stored, to_stored
from shelftalk.state.orders import Order

_OF_ORDERS = (
    "order placed_at status webhook thread_id product_id variant_id sku title options quantity price amount currency"
)


def orders_csv(orders: Iterable[Order]) -> str:
    return _sheet(_OF_ORDERS.split(), (row for order in orders for row in _lines(order)))


def insights_csv(insights: Insights) -> str:
    groups = ((problem, group) for problem, own in insights.missed.items() for group in own)
    rows = ((problem, own.text, own.product, own.conversations, own.message) for problem, own in groups)
    return _sheet(("problem", "request", "product", "conversations", "example"), rows)


def _lines(order: Order) -> Iterator[Sequence[object]]:
    for line in order.lines:
        options = "; ".join(f"{name}: {value}" for name, value in line.options.items())
        texts = order.thread_id, line.id, line.variant_id, line.sku, line.title, options
        price, amount = (f"{from_stored(to_stored(own)):f}" for own in (line.price, line.amount))
        yield (
            order.id,
            order.placed_at,
            order.status,
            order.webhook,
            *texts,
            line.quantity,
            price,
            amount,
            order.currency,
        )


def _sheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    csv.writer(sheet := io.StringIO()).writerows([header, *([_as_text(str(cell)) for cell in row] for row in rows)])
    return sheet.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell
