"""A sync of 10,000 products beside their import, and shoppers' turns while a server syncs beside their usual time.

Run: uv run python benchmarks/sync.py ../shared/catalogs/fashion-in.csv
The shop is a stand-in on loopback that has its pages ready, so the network counts for almost nothing.
"""

import csv
import json
import sys
from itertools import cycle, islice, takewhile
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx

from shelftalk import connect_shop, sync_catalog

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from servers import serving
from stand_ins import Answer, Shopify

PRODUCTS, WATCHED_S = 10_000, 20
MESSAGES = ("a blue shirt under 2000", "black jeans", "cheapest first", "a red dress", "show me more", "start over")


class ReadyShop(Shopify):
    def __init__(self, rows):
        super().__init__(
            {n: (row["ProductName"], 100 * int(row["Price (INR)"]), True) for n, row in enumerate(rows, 1)}
        )
        self.rows, self.ready = rows, {}

    def record(self, own):
        row = self.rows[own - 1]
        return super().record(own) | {
            "body_html": f"<p>{row['Description']}</p>",
            "vendor": row["ProductBrand"],
            "product_type": "",
        }

    def answer(self, request):
        if (key := (request.path, str(request.query))) not in self.ready:
            self.ready[key] = (answer := super().answer(request)) and Answer(json.dumps(answer.body))
        return self.ready[key]


def timed(work):
    started = perf_counter()
    work()
    return perf_counter() - started


def turns(store, minutes):
    with (
        serving("--store", store, SHELFTALK_SYNC_MINUTES=minutes) as server,
        httpx.Client(base_url=server.url) as client,
    ):
        thread, waits, ends = client.post("/api/threads").json(), [], perf_counter() + WATCHED_S
        for message in takewhile(lambda _: perf_counter() < ends, cycle(MESSAGES)):
            started = perf_counter()
            client.post("/api/chat", json=thread | {"message": message}).raise_for_status()
            waits.append(perf_counter() - started)
        return 1000 * median(waits), 1000 * quantiles(waits, n=20)[-1], server.log.read_text().count("sync done")


def main(catalog):
    with Path(catalog).open(encoding="cp1252") as file:
        rows = list(islice(csv.DictReader(file), PRODUCTS))
    with ReadyShop(rows) as shop, TemporaryDirectory() as store:
        imports = [timed(lambda: connect_shop(shop.url, store, vectors=False)) for _ in range(4)][1:]
        unchanged = median(timed(lambda: sync_catalog(store)) for _ in range(3))
        shop.goods[1] = (shop.goods[1][0], 100, True)
        del shop.ready[next(key for key in shop.ready if "'page': '1'" in key[1])]
        repriced = timed(lambda: sync_catalog(store))
        for name, seconds in (
            ("import", median(imports)),
            ("sync, unchanged", unchanged),
            ("sync, a new price", repriced),
        ):
            print(f"{name:20} {seconds:5.2f} s  {seconds / median(imports):.2f} times")
        for name, minutes in ("turns", "0"), ("turns during syncs", "0.001"):
            print("{:20} median {:.1f} ms, 95th percentile {:.1f} ms, {} syncs".format(name, *turns(store, minutes)))


if __name__ == "__main__":
    main(*sys.argv[1:])
