"""The console's pages with 100,000 recorded turns beside an ordinary turn, and what recording adds to one.

Run: uv run python benchmarks/console.py ../shared/catalogs/fashion-in.csv
With SHELFTALK_DATABASE_URL set to an empty database, it measures PostgreSQL.
"""

import random
import sys
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter, time

import httpx

from shelftalk import Assistant, import_catalog
from shelftalk.catalog_db import turn_log
from shelftalk.state.records import PROBLEMS

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from servers import serving

TURNS, DAYS, TOKEN = 100_000, 28, "the benchmark's own token"
MESSAGES = ("a blue shirt under 2000", "cheapest first", "black jeans", "a red dress", "show me more", "start over")


def timed(work, *arguments, **options):
    started = perf_counter()
    work(*arguments, **options)
    return perf_counter() - started


def fill(assistant):
    """Copies of a real turn, five to a conversation. A fifth have a problem, on 3,000 topics with a long tail."""
    assistant.send(MESSAGES[0])
    log, dice, start = assistant.turn_log, random.Random(1), time() - DAYS * turn_log.DAY_S
    details = log.turns([1])[1].details.model_dump_json(exclude_defaults=True)
    for n in range(TURNS):
        turn_log.time = lambda n=n: start + n / TURNS * DAYS * turn_log.DAY_S
        fault = (dice.choice(PROBLEMS), f"thing{int(3000 ** dice.random())}") if dice.random() < 0.2 else ("", "")
        message = f"{dice.choice(MESSAGES)} {fault[1]}"
        log.add(
            turn_log.Entry(
                f"{n // 5 * 7919 % 20011:032}", n % 5, n % 5, n % 5 + 1, 0, 0, 0, 0, *fault, message, details
            )
        )
    turn_log.time = time


def recording_costs(where, recorded, plain):
    waits, size = {recorded: [], plain: []}, len(MESSAGES)
    for n, message in enumerate(islice(cycle(MESSAGES), 100 * size)):
        for send in (recorded, plain)[:: 1 if n // size % 2 else -1]:
            waits[send].append(timed(send, message))
    on, off = (mean(median(own[n::size]) for n in range(size)) for own in waits.values())
    print(f"A turn {where} takes {1000 * off:.1f} ms, and {1000 * on:.1f} ms when it is recorded: {on / off - 1:+.1%}")
    return off


@contextmanager
def served(store, record):
    """A client, and how it sends a message."""
    with (
        serving("--store", store, SHELFTALK_MERCHANT_TOKEN=TOKEN, SHELFTALK_RECORD=record) as server,
        httpx.Client(base_url=server.url, timeout=60) as client,
    ):
        thread = client.post("/api/threads").json()
        yield client, lambda message: client.post("/api/chat", json=thread | {"message": message}).raise_for_status()


def pages(client, turn):
    client.post("/admin/sign-in", json={"secret": TOKEN}, headers={"x-shelftalk-console": "1"}).raise_for_status()
    filters = ("", "?search=jeans", "?search=nowhere", "?problem=disliked", "?problem=sold_out&topic=thing900", "/5000")
    for path in ("setup", "insights", "lessons", "orders", *(f"conversations{own}" for own in filters)):
        wait = median(timed(lambda path=path: client.get(f"/admin/api/{path}").raise_for_status()) for _ in range(7))
        print(f"  {path:50} {1000 * wait:6.1f} ms  {wait / turn:5.1f} times")


if __name__ == "__main__":
    with TemporaryDirectory() as store:
        import_catalog(sys.argv[1], store, vectors=False)
        with Assistant(store, recording=True) as recorded, Assistant(store, recording=False) as plain:
            fill(recorded)
            recording_costs("in Python", recorded.send, plain.send)
        with served(store, "true") as (client, recorded), served(store, "false") as (_, plain):
            pages(client, recording_costs("over HTTP", recorded, plain))
