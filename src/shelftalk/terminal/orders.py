"""A store's orders, for a person, a program or a spreadsheet."""

import sys

from rich import box
from rich.table import Table

from shelftalk.merchant.sheets import orders_csv
from shelftalk.money import show_money
from shelftalk.products import with_options
from shelftalk.state.orders import Order
from shelftalk.terminal.screen import console, harmless, text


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
    sys.stdout.buffer.write("\r\n".join(map(harmless, orders_csv(orders).split("\r\n"))).encode())
