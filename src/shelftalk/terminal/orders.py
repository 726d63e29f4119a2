"""A store's orders, for a person, a program or a spreadsheet."""

import csv
import io
import sys

from rich import box
from rich.table import Table

from shelftalk.money import from_stored, show_money, to_stored
from shelftalk.products import with_options
from shelftalk.state.orders import Order
from shelftalk.terminal.screen import console, text

_HEADER = (
    "order placed_at status webhook thread_id product_id variant_id sku title options quantity price amount currency"
)


def print_orders(orders: list[Order]) -> None:
    table = Table("Order", "Placed (UTC)", "Status", "Items", "Total", "Webhook", box=box.SIMPLE_HEAD)
    for order in orders:
        items = "; ".join(f"{line.quantity} × {with_options(line.title, line.options)}" for line in order.lines)
        when, total = order.placed_at[:16].replace("T", " "), show_money(order.total, order.currency)
        table.add_row(*map(text, (order.id, when, order.status, items, total, order.webhook)))
    console().print(table if orders else text("There are no orders yet."))


def print_json_lines(orders: list[Order]) -> None:
    for order in orders:
        sys.stdout.buffer.write(f"{order.model_dump_json()}\n".encode())


def print_csv(orders: list[Order]) -> None:
    sheet = io.StringIO()
    writer = csv.writer(sheet)
    writer.writerow(_HEADER.split())
    for order in orders:
        for line in order.lines:
            options = "; ".join(f"{name}: {value}" for name, value in line.options.items())
            texts = map(_as_text, (order.thread_id, line.id, line.variant_id, line.sku, line.title, options))
            price, amount = (f"{from_stored(to_stored(own)):f}" for own in (line.price, line.amount))
            figures = line.quantity, price, amount, order.currency
            writer.writerow((order.id, order.placed_at, order.status, order.webhook, *texts, *figures))
    sys.stdout.buffer.write(sheet.getvalue().encode())


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell
