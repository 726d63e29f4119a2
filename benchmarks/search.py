"""Times graph queries and searches on 50,000 real products, beside a bare FTS5 BM25 query on the same products.

Run: uv run python benchmarks/search.py ../shared [FOLDER-TO-KEEP-THE-STORE]
"""

import sys
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from import_speed import write_products

from shelftalk import import_catalog
from shelftalk.catalog_db.catalog import Catalog
from shelftalk.evals.baseline import Bm25
from shelftalk.products import Relation
from shelftalk.state.commands import Wish
from shelftalk.state.memory import Memory
from shelftalk.tools.context import ToolContext
from shelftalk.tools.preferences import wish
from shelftalk.tools.search import SearchCall, search

SIZE, TRIES = 50_000, 200


def report(label, call, arguments):
    times = []
    for argument in arguments:
        started = perf_counter()
        call(argument)
        times.append(1000 * (perf_counter() - started))
    print(f"{label:34} median {median(times):7.2f} ms, 95th percentile {quantiles(times, n=20)[-1]:7.2f} ms")


def wishing(words, shelf):
    memory = Memory(turn=1)
    for word in words:
        memory, _ = wish(Wish(attribute="feature", values=[word]), ToolContext(memory, shelf))
    return ToolContext(memory, shelf)


def measure(store):
    keys = Random(1).sample(range(1, SIZE + 1), TRIES)
    with closing(Catalog.open(store)) as catalog, catalog.reading() as shelf, closing(Bm25(shelf.products())) as bm25:
        queries = [
            [word for word in title.split() if word.isalpha()][:3] for title in shelf.texts("title", keys).values()
        ]
        with_fits = [key for key in range(1, SIZE + 1) if shelf.related(key, Relation.COMPATIBLE_WITH)]
        print(f"{SIZE:,} products, {len(with_fits):,} with a compatible one")

        def neighbours(relation):
            return lambda key: shelf.texts("title", shelf.related(key, relation))

        report("A bare BM25 query", lambda words: bm25.search(" ".join(words), 10), queries)
        report("similar_to, with titles", neighbours(Relation.SIMILAR_TO), keys)
        report(
            "compatible_with, with titles",
            neighbours(Relation.COMPATIBLE_WITH),
            with_fits[:: 1 + len(with_fits) // TRIES],
        )
        report("A search for three new words", lambda words: search(SearchCall(), wishing(words, shelf)), queries)
        contexts = [wishing(words, shelf) for words in queries]
        report("The same search, cached", lambda context: search(SearchCall(), context), contexts)


def main(shared, kept=None):
    with TemporaryDirectory() as folder:
        store = Path(kept or folder)
        if not (store / "catalog.db").exists():
            write_products(shared, SIZE, file := Path(folder) / "products.jsonl")
            import_catalog(file, store, vectors=False)
        measure(store)


if __name__ == "__main__":
    main(*sys.argv[1:])
