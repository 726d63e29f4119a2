"""Whole turns on stores of growing size, with no model, beside the two floors in the same run.

Run: uv run python benchmarks/scale.py ../shared [--sizes N...] [--keep FOLDER] [--vectors]
Each store is measured in a new process, and no message is sent twice with the same figures, so no cache has its answer.
"""

import argparse
import json
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from import_speed import write_products

THINGS = """
wireless mouse, laptop, headphones, usb cable, monitor, printer, camera, keyboard, speaker, hard drive, router,
phone case, tablet, charger, projector, memory card, smartwatch, backpack, running shoes, saree,
wall mount, toner cartridge, television, microphone
"""
DETAILS = ("black", "compact", "portable", "waterproof", "for travel", "with bluetooth", "lightweight", "white")
BRANDS = ("HP", "Sony", "Samsung", "Lenovo", "Philips")
LONG_THREAD = 200


def conversations():
    for n, thing in enumerate(own.strip() for own in THINGS.split(",")):
        budget, detail, brand = 60 + 7 * n, DETAILS[n % len(DETAILS)], BRANDS[n % len(BRANDS)]
        openings = (
            [thing, f"under ${budget}", detail],
            [f"I need a {thing}, {detail}, under ${budget}"],
            [f"something under ${budget}", thing, detail],
        )
        yield [*openings[n % 3], f"no {brand}", "cheaper", "tell me about the first one"]


def timed(action, *arguments, **options) -> float:
    started = perf_counter()
    action(*arguments, **options)
    return 1000 * (perf_counter() - started)


def turns(store: Path) -> dict[str, float]:
    from langchain_core.messages import HumanMessage
    from turns import bare_graph

    from shelftalk import Assistant
    from shelftalk.evals.baseline import Bm25

    with Assistant(store, rehearsing=True) as assistant, TemporaryDirectory() as folder:
        assistant.send("a kettle", "first")  # the launch is timed apart
        times = [timed(assistant.send, said, str(n)) for n, own in enumerate(conversations()) for said in own]
        figures = {"turn, median ms": median(times), "turn, 95th percentile ms": quantiles(times, n=20)[-1]}
        figures |= long_thread(assistant, store)
        figures["peak memory MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        for thread in ("first", "long", *map(str, range(len(list(conversations()))))):
            assistant.delete_thread(thread)
        with assistant.services.catalog.reading() as shelf, closing(Bm25(shelf.products())) as bm25:
            queries = [" ".join(own[:3]) for own in conversations()]
            figures["bare BM25 query ms"] = median(timed(bm25.search, query, 10) for query in queries)
        bare, given = bare_graph(Path(folder) / "bare.db"), {"messages": [HumanMessage("hello")]}
        configs = ({"configurable": {"thread_id": str(n)}} for n in range(50))
        figures["bare LangGraph turn ms"] = median(timed(bare.invoke, given, own, durability="exit") for own in configs)
    return figures


def long_thread(assistant, store: Path) -> dict[str, float]:
    """Turns 191 to 200 against turns 3 to 12."""
    assistant.send("headphones", "long")
    times = [timed(assistant.send, f"under ${300 + n}", "long") for n in range(1, LONG_THREAD)]
    with closing(sqlite3.connect(store / "threads.db")) as threads:
        query = "SELECT length(checkpoint) FROM checkpoints WHERE thread_id = 'long' ORDER BY checkpoint_id"
        sizes = [size for (size,) in threads.execute(query)]
    return {
        "turn 200 / turn 5, time": median(times[-10:]) / median(times[1:11]),
        "turn 200 / turn 5, bytes": sizes[-1] / sizes[4],
    }


def python(*arguments: object, **options) -> bytes:
    return subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, check=True, **options).stdout


def measure(shared: str, size: int, store: Path, *, vectors: bool) -> dict[str, float]:
    figures = {}
    if not (store / "catalog.db").exists():
        with TemporaryDirectory() as folder:
            write_products(shared, size, file := Path(folder) / "products.jsonl")
            figures["import s"] = (
                timed(python, "-m", "shelftalk", "import", file, "--store", store, "--no-vectors") / 1000
            )
    if vectors:
        python("-m", "shelftalk", "embed", "--store", store)
    first = b'{"message": "headphones under $100"}'
    figures["launch to first answer s"] = (
        timed(python, "-m", "shelftalk", "chat", "--json", "--store", store, input=first) / 1000
    )
    return figures | json.loads(python(__file__, shared, "--turns-in", store))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared")
    parser.add_argument("--sizes", type=int, nargs="+", default=[5000, 50_000, 500_000])
    parser.add_argument("--keep", type=Path, help="keep the stores there, and use any that it has")
    parser.add_argument("--vectors", action="store_true")
    parser.add_argument("--turns-in", type=Path, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.turns_in:
        print(json.dumps(turns(given.turns_in)))
        return
    with TemporaryDirectory() as folder:
        for size in given.sizes:
            store = Path(given.keep or folder) / f"{size}{'-vectors' * given.vectors}"
            figures = measure(given.shared, size, store, vectors=given.vectors)
            print(
                f"{size:,} products", *(f"  {name:28}{own:8.2f}" for name, own in figures.items()), sep="\n", flush=True
            )


if __name__ == "__main__":
    main()
