"""A bystander's turns while others wait or misbehave, beside the same turns on the idle server.

Run: uv run python benchmarks/isolation.py CATALOG.csv [--workers N]
Through `python tests/servers.py`, the store is in PostgreSQL, and its connections are counted.
"""

import argparse
import gc
import json
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import sleep

import httpx
import psycopg
from turns import timed

from shelftalk import export_catalog, import_catalog
from shelftalk.interpreters.rules.length import MOST_TOKENS

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from servers import serving
from wire import HANG, Wire

TOKEN = "a token for this benchmark"
PAUSE_S = 0.02
ARRIVAL_S = 0.05  # between one shopper and the next


class Shop:
    def __init__(self, url: str, product: dict) -> None:
        self.client = httpx.Client(base_url=url, timeout=300, limits=httpx.Limits(max_connections=None))
        self.product, self._budgets = product, count(500)
        self._bystander = self.new_thread()

    def new_thread(self) -> str:
        return self.client.post("/api/threads").json()["thread_id"]

    def say(self, message: str, thread: str | None = None) -> httpx.Response:
        return self.client.post("/api/chat", json={"message": message, "thread_id": thread})

    def press(self, thread: str, kind: str, **fields: object) -> httpx.Response:
        return self.client.post(f"/api/threads/{thread}/actions", json={"type": kind, **fields})

    def a_search(self) -> None:
        self.say(f"something under {next(self._budgets)}", self._bystander).raise_for_status()

    def a_button(self) -> None:
        self.press(self._bystander, "undo").raise_for_status()

    def ready_to_order(self) -> str:
        self.press(
            thread := self.new_thread(), "add", id=self.product["id"], variant_id=self.product["variants"][0]["id"]
        )
        assert self.press(thread, "check_out").json()["awaiting_confirmation"]
        return thread


def connections() -> int:
    with psycopg.connect(os.environ["SHELFTALK_DATABASE_URL"]) as connection:
        return connection.execute(
            "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
        ).fetchone()[0]


def after(seconds: float, action, *arguments):
    sleep(seconds)
    return action(*arguments)


def report(title: str, turn, load: list[tuple]) -> None:
    """Each of `load` is a delay, a request and its arguments."""
    gc.freeze()  # or a collection in this process would count as the server's pause
    usual = median([after(PAUSE_S, timed, turn) for _ in range(80)][40:])
    with ThreadPoolExecutor(len(load)) as others:
        requests, times = [others.submit(after, *own) for own in load], []
        while wait(requests, PAUSE_S).not_done:
            times.append(timed(turn))
    times += [after(PAUSE_S, timed, turn) for _ in range(5)]  # the first after a load may still pay for it
    statuses = dict(Counter(own.result().status_code for own in requests))
    slowest = max(own.result().elapsed.total_seconds() for own in requests[1:])
    p95 = quantiles(times, n=20, method="inclusive")[-1]
    print(
        f"{title}\n  usual {usual:.1f} ms; over that: median {median(times) / usual:.1f},"
        f" p95 {p95 / usual:.1f}, worst {max(times) / usual:.1f}, of {len(times)}"
        f"\n  the others' statuses {statuses}, their longest wait {slowest:.1f} s",
        flush=True,
    )


def upload(shop: Shop, catalog: Path) -> httpx.Response:
    """Less its last line, so that it is no repeat of what the store has."""
    body = catalog.read_bytes().rstrip().rpartition(b"\n")[0]
    query, merchant = {"filename": catalog.name, "merge": False}, {"authorization": f"Bearer {TOKEN}"}
    return shop.client.post("/api/catalog", params=query, content=body, headers=merchant)


def with_no_model(shop: Shop, catalog: Path) -> None:
    with ThreadPoolExecutor(8) as others:  # so that every worker has started, and has its connections
        list(others.map(lambda _: shop.say("something under 400"), range(64)))
    long = [(0.2, shop.say, "1 " * 2000)] * 4
    report("Four messages of 2,000 numbers: a search", shop.a_search, long)
    longest_read = [(0.2, shop.say, "1 " * MOST_TOKENS)] * 4
    report(f"Four of {MOST_TOKENS} numbers, the most that the rules read: a search", shop.a_search, longest_read)
    agreeing = [(2 + n, shop.say, "yes", shop.ready_to_order()) for n in range(4)]
    report("Four orders during an upload: a search", shop.a_search, [(0, upload, shop, catalog), *agreeing])


def with_a_model(shop: Shop, wire: Wire) -> None:
    wire.steps = lambda _: ""
    for _ in range(8):  # each worker's first call loads the provider's client
        httpx.post(f"{shop.client.base_url}/api/chat", json={"message": "anything"}, timeout=60)
    wire.steps = lambda _: after(4, str)
    asking = [(0, shop.say, f"something under {900 + n}") for n in range(70)]
    with ThreadPoolExecutor() as watcher:
        counting = "SHELFTALK_DATABASE_URL" in os.environ and watcher.submit(after, 3.5, connections)
        report("70 shoppers at once on a 4 s model: a button", shop.a_button, asking)
        if counting:
            print(f"  {counting.result()} connections to PostgreSQL")
    wire.steps = lambda _: HANG
    asking = [(n * ARRIVAL_S, shop.say, f"something under {700 + n}") for n in range(50)]
    report("50 shoppers on a hung model, until they give up: a button", shop.a_button, asking)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("--workers", type=int, default=1)
    given = parser.parse_args()
    with TemporaryDirectory() as store, Wire() as wire:
        print(f"{import_catalog(given.catalog, store, vectors=False).products:,} products, {given.workers} workers")
        product = json.loads(next(export_catalog(store)))
        arguments = "--store", store, "--workers", given.workers
        with serving(*arguments, SHELFTALK_MERCHANT_TOKEN=TOKEN, SHELFTALK_EMBEDDINGS="none") as server:
            with_no_model(Shop(server.url, product), given.catalog)
        model = {"SHELFTALK_MODEL": "openai:mock", "OPENAI_BASE_URL": f"{wire.url}/v1", "OPENAI_API_KEY": "key"}
        with serving(*arguments, SHELFTALK_DEADLINE_S="10", **model) as server:
            with_a_model(Shop(server.url, product), wire)


if __name__ == "__main__":
    main()
