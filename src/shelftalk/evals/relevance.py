"""Relevance: NDCG@10 over the rated products among the first 50 for each query."""

import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from math import log2
from pathlib import Path

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.errors import FileError
from shelftalk.evals.baseline import Bm25
from shelftalk.importers.opening import read_text
from shelftalk.interpreters.references import run_commands
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.interpreter import read_message
from shelftalk.search.parts import Part
from shelftalk.search.routes import Searcher
from shelftalk.state.memory import Memory
from shelftalk.tools.context import ToolContext

DEPTH, SEEN = 10, 50
BASELINE = "BM25"
Judgements = dict[str, dict[str, float]]  # by query, each product's rating


def read_judgements(path: Path) -> Judgements:
    judged: Judgements = {}
    try:
        for row in csv.DictReader(io.StringIO(read_text(path), newline="")):
            judged.setdefault(row["query"], {})[row["docid"]] = max(0.0, float(row["rating"]))
    except (KeyError, ValueError, TypeError, csv.Error) as error:
        raise FileError(f"{path} must be a CSV with query, docid and a numeric rating ({error!r}).") from error
    return judged


def ndcg(ranked: Iterable[str], ratings: dict[str, float]) -> float:
    """A product that nobody rated is passed over, since nothing says that it is irrelevant."""

    def gain(own: Iterable[float]) -> float:
        return sum((2**rating - 1) / log2(place + 1) for place, rating in zip(range(1, DEPTH + 1), own, strict=False))

    return gain(ratings[own] for own in ranked if own in ratings) / gain(sorted(ratings.values(), reverse=True))


def relevance(
    catalog: Catalog, searcher: Searcher, judgements: Judgements, removing: Sequence[Part] = ()
) -> dict[str, dict[str, float]]:
    """Each query's NDCG with the baseline, the assistant, and the assistant less each of some parts."""
    systems = {"shelftalk": frozenset[Part]()} | {f"without {part}": frozenset({part}) for part in removing}
    with catalog.reading() as shelf, closing(Bm25(shelf.products())) as bm25:
        stocked = {query: {own: rated[own] for own in shelf.keys_of(rated)} for query, rated in judgements.items()}
        if not (usable := {query: rated for query, rated in stocked.items() if any(rated.values())}):
            raise FileError("No product that is rated relevant is in this store. Each docid must be a product's id.")
        scores = {BASELINE: {query: ndcg(bm25.search(query, SEEN), rated) for query, rated in usable.items()}}
        for name, without in systems.items():
            own = replace(searcher, without=without)
            scores[name] = {query: ndcg(_ranked(query, shelf, own), rated) for query, rated in usable.items()}
    return scores


def _ranked(message: str, shelf: Shelf, searcher: Searcher) -> list[str]:
    """What a first message is answered with, on pages as long as those that are scored."""
    tools = ToolContext(Memory(turn=1), shelf, SEEN, searcher)
    reading = read_message(message, Context(shelf, tools.memory), searcher.meaning)
    run_commands(reading.commands, tools, reading.said)
    return [product for product, _ in tools.memory.listing.variant_ids]
