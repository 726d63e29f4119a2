"""Whole turns on stores of growing size, with no model, beside the two floors in the same run.

Run: uv run python benchmarks/scale.py ../shared [--sizes N...] [--keep FOLDER] [--vectors]
Each figure comes from a new process, and no message is sent twice with the same figures, so no cache has its answer.
The server's memory is read from /proc, so it needs Linux.
"""

import argparse
import json
import os
import re
import sqlite3
import subprocess
import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx
from import_speed import write_products
from langchain_core.messages import HumanMessage
from turns import bare_graph, timed

from shelftalk import Assistant
from shelftalk.evals.baseline import Bm25

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from servers import serving

THINGS = """
wireless mouse, laptop, headphones, usb cable, monitor, printer, camera, keyboard, speaker, hard drive, router,
phone case, tablet, charger, projector, memory card, smartwatch, backpack, running shoes, saree,
wall mount, toner cartridge, television, microphone
"""
DETAILS = ("black", "compact", "portable", "waterproof", "for travel", "with bluetooth", "lightweight", "white")
BRANDS = ("HP", "Sony", "Samsung", "Lenovo", "Philips")
LONG_THREAD, SAMPLES = 200, 21
MOST_EMBEDDED = 50_000  # ten times as many would take an hour
LAUNCHES = 5


def conversations():
    for n, thing in enumerate(own.strip() for own in THINGS.split(",")):
        budget, detail, brand = 60 + 7 * n, DETAILS[n % len(DETAILS)], BRANDS[n % len(BRANDS)]
        openings = (
            [thing, f"under ${budget}", detail],
            [f"I need a {thing}, {detail}, under ${budget}"],
            [f"something under ${budget}", thing, detail],
        )
        yield [*openings[n % 3], f"no {brand}", "cheaper", "tell me about the first one"]


def turns(store: Path) -> dict[str, float]:
    """The floors are timed between the conversations, since the machine's speed drifts."""
    times = defaultdict(list)
    with Assistant(store, rehearsing=True) as assistant, TemporaryDirectory() as folder:
        with assistant.services.catalog.reading() as shelf:
            bm25 = Bm25(shelf.products())
        bare = bare_graph(Path(folder) / "bare.db")
        assistant.warm_up()  # the launch is timed apart
        assistant.send("a kettle", "first")
        for n, messages in enumerate(conversations()):
            config = {"configurable": {"thread_id": str(n)}}
            times["turn"] += [timed(assistant.send, said, str(n)) for said in messages]
            times["bm25"] += [timed(bm25.search, " ".join(messages[:3]), 10)]
            times["bare"] += [
                timed(bare.invoke, {"messages": [HumanMessage(said)]}, config, durability="exit") for said in messages
            ]
        for thread in ("first", *map(str, range(n + 1))):  # only now, since an erasure empties the caches
            assistant.delete_thread(thread)
        return {
            "turn, median ms": median(times["turn"]),
            "turn, 95th percentile ms": quantiles(times["turn"], n=20)[-1],
            "bare BM25 query ms": median(times["bm25"]),
            "bare LangGraph turn ms": median(times["bare"]),
        } | long_thread(assistant, store)


def long_thread(assistant: Assistant, store: Path) -> dict[str, float]:
    """Turns 190 to 210 of one thread, each beside turn 5 of a new one."""
    budgets = (f"under ${300 + n}" for n in range(10**6))

    def begin(thread: str, turns: int) -> None:
        for said in ("headphones", *(next(budgets) for _ in range(turns - 1))):
            assistant.send(said, thread)

    begin("long", LONG_THREAD - 1 - SAMPLES // 2)
    late, early = [], []
    short_threads = [f"short {n}" for n in range(SAMPLES)]
    for short in short_threads:
        begin(short, 4)
        early.append(timed(assistant.send, next(budgets), short))
        late.append(timed(assistant.send, next(budgets), "long"))
    with closing(sqlite3.connect(store / "threads.db")) as threads:
        query = "SELECT length(checkpoint) FROM checkpoints WHERE thread_id = 'long' ORDER BY checkpoint_id"
        sizes = [size for (size,) in threads.execute(query)]
    for thread in ("long", *short_threads):
        assistant.delete_thread(thread)
    return {
        "turn 200 / turn 5, time": median(late) / median(early),
        "turn 200 / turn 5, bytes": sizes[LONG_THREAD - 1] / sizes[4],
    }


def launch_s(store: Path, environment: dict[str, str]) -> float:
    """Its message has a describing word, so that it needs the vectors where there are any."""
    command, started = [sys.executable, "-m", "shelftalk", "chat", "--json", "--store", store], perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | environment) as chat:
        chat.stdin.write(b'{"message": "wireless headphones under $100"}\n')
        chat.stdin.close()
        assert json.loads(chat.stdout.readline())["products"]
        return perf_counter() - started


def serving_mb(store: Path, environment: dict[str, str]) -> float:
    """The peak of `shelftalk serve`, through all the conversations."""
    with serving("--store", store, SHELFTALK_RATE_LIMIT="0", **environment) as server, httpx.Client() as client:
        for messages in conversations():
            thread = None
            for said in (*messages, "can I return it?"):
                answer = client.post(f"{server.url}/api/chat", json={"message": said, "thread_id": thread})
                thread = answer.raise_for_status().json()["thread_id"]
        return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1024


def python(*arguments: object, **options) -> bytes:
    return subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, check=True, **options).stdout


def imported(shared: str, size: int, store: Path) -> dict[str, float]:
    if (store / "catalog.db").exists():
        return {}
    with TemporaryDirectory() as folder:
        write_products(shared, size, file := Path(folder) / "products.jsonl")
        return {"import s": timed(python, "-m", "shelftalk", "import", file, "--store", store, "--no-vectors") / 1000}


def measured(shared: str, store: Path, embeddings: str) -> dict[str, float]:
    environment = {"SHELFTALK_EMBEDDINGS": embeddings}
    return json.loads(python(__file__, shared, "--turns-in", store, env=os.environ | environment)) | {
        "launch to first answer s": median(launch_s(store, environment) for _ in range(LAUNCHES)),
        "memory while serving MB": serving_mb(store, environment),
    }


def report(title: str, figures: dict[str, float]) -> None:
    print(title, *(f"  {name:28}{own:8.2f}" for name, own in figures.items()), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared")
    parser.add_argument("--sizes", type=int, nargs="+", default=[5000, 50_000, 500_000])
    parser.add_argument("--keep", type=Path, help="keep the stores there, and use any that it has")
    parser.add_argument("--vectors", action="store_true", help=f"also with vectors, up to {MOST_EMBEDDED:,} products")
    parser.add_argument("--turns-in", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.turns_in:
        print(json.dumps(turns(given.turns_in)))
        return
    with TemporaryDirectory() as folder:
        for size in given.sizes:
            store = Path(given.keep or folder) / str(size)
            report(f"{size:,} products", imported(given.shared, size, store) | measured(given.shared, store, "none"))
            if given.vectors and size <= MOST_EMBEDDED:
                embedding = timed(python, "-m", "shelftalk", "embed", "--store", store, "--embeddings", "local") / 1000
                report("With vectors", {"embedding s": embedding} | measured(given.shared, store, "local"))


if __name__ == "__main__":
    main()
