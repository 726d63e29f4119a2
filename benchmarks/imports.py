"""Imports each shared file, and compares the store with a reading of the raw file that uses none of shelftalk.

Run: uv run python benchmarks/imports.py ../shared [FOLDER-TO-KEEP-THE-STORES]
"""

import csv
import gzip
import html
import json
import re
import sys
from collections import Counter
from math import prod
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

from pyarrow.parquet import read_table

from shelftalk import export_catalog, import_catalog


def rows(path: Path, encoding: str = "utf-8-sig") -> list[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding=encoding) as file:
        return list(csv.DictReader(file))


def amount(text: object, comma: bool = False) -> float:
    digits = re.sub(r"[^\d.]", "", str(text).replace(",", "." if comma else ""))
    return round(float(digits or 0), 2)


def plain(title: str, price: str, encoding: str = "utf-8-sig", comma: bool = False):
    def read(paths):
        distinct = {tuple(cell.strip() for cell in row.values()): row for row in rows(paths[0], encoding)}.values()
        return [(row[title], [amount(row[price], comma)]) for row in distinct]

    return read


def parquet(price: str):
    return lambda paths: [(row["title"], [amount(row[price])]) for row in read_table(paths[0]).to_pylist()]


def electronics(paths):
    return [
        (row["title"], [row["price"] / 100]) for path in paths for row in json.loads(gzip.decompress(path.read_bytes()))
    ]


def marketplace(paths):
    first = {}
    for row in (row for path in paths for row in rows(path)):
        if price := amount(row["discount_price"]) or amount(row["actual_price"]):
            first.setdefault(re.search(r"/dp/(\w{10})", row["link"])[1], (row["name"], [price]))
    return list(first.values())


def shopify(paths):
    products = {}
    for row in rows(paths[0]):
        _, prices = products.setdefault(row["Handle"], (row, []))
        prices += [amount(row["Variant Price"])]
    return [(head["Title"], prices) for head, prices in products.values() if head["Published"] == "true"]


def shopify_json(paths):
    products = json.loads(paths[0].read_bytes())["products"]
    return [(product["title"], [amount(own["price"]) for own in product["variants"]]) for product in products]


def woocommerce(paths):
    everything = rows(paths[0])
    shown = [row for row in everything if row["Type"] != "variation" and row["Visibility in catalog"] != "hidden"]
    sold = [(row, [own for own in everything if own["Parent"] == row["SKU"] != ""] or [row]) for row in shown]
    return [
        (html.unescape(row["Name"]), [amount(o["Sale price"] or o["Regular price"], True) for o in own])
        for row, own in sold
    ]


def magento(paths):
    by_sku = {row["sku"]: row for row in rows(paths[0])}
    parents = [row for row in by_sku.values() if row["product_type"] == "configurable"]
    skus = [re.findall(r"sku=([^,]+)", row["configurable_variations"]) for row in parents]
    return [
        (row["name"], [amount(by_sku[sku]["price"]) for sku in own]) for row, own in zip(parents, skus, strict=True)
    ]


def google(paths):
    items = ElementTree.parse(paths[0]).iter("item")
    return [(item.findtext("title"), [amount(item.findtext("{*}price"))]) for item in items]


def grouped(path, opens, title, is_shown, price):
    """An export in which a product's other rows follow it. `price` is of a row, or 0."""
    products = []
    for row in rows(path):
        products += [(row, [])] * bool(opens(row))
        products[-1][1].append(row)
    return [(head[title], [price(row, head, own) for row in own]) for head, own in products if is_shown(head)]


def squarespace(paths):
    def price(row, *_):
        return amount(row["Sale Price" if row["On Sale"] == "Yes" else "Price"])

    return grouped(paths[0], lambda row: row["Title"], "Title", lambda row: row["Visible"] == "Yes", price)


def wix(paths):
    products = []
    for head in (everything := rows(paths[0])):
        if head["fieldType"] == "Product" and head["visible"] == "true":
            variants = [own for own in everything if own["handleId"] == head["handleId"] and own is not head]
            choices = prod(head[f"productOptionDescription{n}"].count(";") + 1 for n in range(1, 7))
            off = amount(head["discountValue"]) * (
                amount(head["price"]) / 100 if head["discountMode"] == "PERCENT" else 1
            )
            count = sum(own["visible"] == "true" for own in variants) if variants else choices
            products.append((head["name"], [amount(head["price"]) - off] * count))
    return products


def wix_current(paths):
    return grouped(
        paths[0],
        lambda row: row["name"],
        "name",
        lambda row: row["visible"] == "TRUE",
        lambda row, *_: amount(row["price"]),
    )


def etsy(paths):
    def choices(row):
        return prod(row[f"VARIATION {n} VALUES"].count(",") + 1 for n in (1, 2))

    return [(html.unescape(row["TITLE"]), [amount(row["PRICE"])] * choices(row)) for row in rows(paths[0])]


def square(paths):
    items = {}
    for row in (row for row in rows(paths[0]) if row["Square Online Item Visibility"] == "visible"):
        items.setdefault(row["Item Name"], []).append(amount(row["Price"]))
    return list(items.items())


def bigcommerce(paths):
    def price(row, head, family):
        is_sold = row["Item"] == "Variant" or (row is head and all(own["Item"] != "Variant" for own in family))
        return is_sold * (amount(head["Sale Price"]) or amount(head["Price"]))

    return grouped(paths[0], lambda row: row["Name"], "Name", lambda row: row["Is Visible"] == "TRUE", price)


FILES = {
    "catalogs/laptops.csv": (plain("Product Name", "Price"), {}),
    "catalogs/electronics/*": (electronics, {"price_scale": "0.01"}),
    "catalogs/fashion-in.csv": (plain("ProductName", "Price (INR)", "cp1252"), {}),
    "catalogs/womenswear.parquet": (parquet("price_min_usd"), {}),
    "catalogs/toys.parquet": (parquet("price"), {}),
    "catalogs/marketplace-in/*": (marketplace, {}),
    **{f"exports/shopify-{name}.csv": (shopify, {}) for name in ("snow", "fashion", "apparel")},
    "exports/shopify-products.json": (shopify_json, {"currency": "GBP"}),
    **{f"exports/woocommerce-{name}.csv": (woocommerce, {}) for name in ("variable", "electronics")},
    "exports/google-merchant.xml": (google, {}),
    "exports/magento.csv": (magento, {}),
    "exports/wix-current.csv": (wix_current, {}),
    **{f"exports/{read.__name__}.csv": (read, {}) for read in (squarespace, wix, etsy, square, bigcommerce)},
    "exports/laptops-eur.csv": (plain("Model Name", "Price (Euros)", "cp1252", comma=True), {}),
    "exports/laptops-scraped.csv": (plain("Title", "Price"), {}),
}


def tally(products) -> Counter:
    priced = ((title.strip(), tuple(sorted(filter(None, prices)))) for title, prices in products)
    return Counter((title, prices) for title, prices in priced if title and prices)


def main(shared: str, keep: str = "") -> None:
    differing = 0
    with TemporaryDirectory() as scratch:
        for pattern, (read, flags) in FILES.items():
            paths = sorted(Path(shared).glob(pattern))
            store = Path(keep or scratch) / Path(pattern.removesuffix("/*")).stem
            report = import_catalog(paths, store, force=True, vectors=False, **flags)
            exported = map(json.loads, export_catalog(store))
            got, raw = tally((p["title"], [v["price"] for v in p["variants"]]) for p in exported), tally(read(paths))
            odd = list((got - raw) + (raw - got))
            differing += len(odd)
            print(f"{pattern:38} {report.products:6} products, raw {raw.total():6}, {report.currency}", *odd[:2])
    sys.exit(f"{differing} products differ" if differing else 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
