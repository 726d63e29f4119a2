"""Many shoppers at once against `shelftalk serve` on loopback, beside the rate of its health check.

Run: uv run python benchmarks/load.py LAPTOPS.csv [--workers N]
Through `python tests/servers.py`, the store is in PostgreSQL. The shoppers run on the same cores as the server.
"""

import argparse
import asyncio
import json
import sys
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlsplit

from shelftalk import import_catalog

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from servers import serving

BRANDS = ("HP", "Dell", "Lenovo", "Acer", "ASUS")
USES = ("school", "travel", "work", "gaming")


class Client:
    """The least of HTTP, since a full client would take a third of a core from the server."""

    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)

    async def ask(self, line: str, body: dict | None = None) -> dict:
        """On a connection of its own, so that any worker may get any turn."""
        reader, writer = await asyncio.open_connection(self._address.hostname, self._address.port)
        sent = json.dumps(body).encode() if body else b""
        head = f"{line} HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-type: application/json"
        with closing(writer):
            writer.write(f"{head}\r\ncontent-length: {len(sent)}\r\n\r\n".encode() + sent)
            return json.loads((await reader.read()).partition(b"\r\n\r\n")[2])


async def shop(client: Client, number: int, waits: list[float], faults: list[str]) -> None:
    """Each shopper has a budget, an exclusion and a quantity of their own, so another's state would show."""
    budget, brand, quantity, thread = 700 + 7 * number, BRANDS[number % 5], 1 + number % 9, None
    messages = (
        f"a laptop under ${budget}, no {brand}",
        f"it's for {USES[number % 4]}",
        "at least 8GB of RAM",
        "show me more",
        "compare the first two",
        "cheapest first",
        f"add {quantity} of the first one",
        "check out",
    )
    for step, message in enumerate(messages):
        started = perf_counter()
        turn = await client.ask("POST /api/chat", {"message": message, "thread_id": thread})
        waits.append(perf_counter() - started)
        if "error" in turn:
            faults.append("error")
            continue
        thread, wanted = thread or turn["thread_id"], turn["preferences"]
        has = (
            turn["thread_id"],
            [own["value"] for own in wanted if own["attribute"] == "price" and own["hard"]],
            [own["value"].lower() for own in wanted if own["attribute"] == "brand"],
            [line["quantity"] for line in turn["cart"]["lines"]],
            [card for card in turn["products"] if card["price"] > budget],
        )
        if has != (thread, [budget], [brand.lower()], [quantity] * (step >= 6), []):
            faults.append("crossed")


async def check_health(client: Client, number: int, waits: list[float], faults: list[str]) -> None:
    for _ in range(8):
        started = perf_counter()
        faults += ["error"] * ("error" in await client.ask("GET /healthz"))
        waits.append(perf_counter() - started)


async def measure(url: str, visit, numbers: range) -> str:
    waits, faults, started = [], [], perf_counter()
    await asyncio.gather(*(visit(Client(url), number, waits, faults) for number in numbers))
    return (
        f"{len(waits) / (perf_counter() - started):6.0f} a second   median wait {median(waits):.2f} s"
        f"   p95 {quantiles(waits, n=20)[-1]:.2f} s   n={len(waits)}"
        f"   errors {faults.count('error')}   crossed {faults.count('crossed')}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--shoppers", type=int, default=100)
    given = parser.parse_args()
    with TemporaryDirectory() as store:
        print(f"{import_catalog(given.catalog, store, vectors=False).products:,} products, {given.workers} workers")
        with serving("--store", store, "--workers", given.workers) as server:
            asyncio.run(measure(server.url, shop, range(1000, 1060)))  # until every worker has started
            print("turns         ", asyncio.run(measure(server.url, shop, range(given.shoppers))))
            print("health checks ", asyncio.run(measure(server.url, check_health, range(given.shoppers))))


if __name__ == "__main__":
    main()
