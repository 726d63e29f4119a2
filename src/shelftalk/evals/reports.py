"""The search evaluations of a store, as tables of figures."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import fmean

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.evals import find_item, relevance
from shelftalk.evals.shopper import KINDS
from shelftalk.search.parts import Part
from shelftalk.search.routes import Searcher
from shelftalk.settings import load_settings
from shelftalk.store import open_catalog, open_searcher

Scores = dict[str, dict[str, float]]
_OF_A_CONVERSATION = (Part.PASSED_OVER, Part.QUESTIONS)


@contextmanager
def _opened(store: Path | None) -> Iterator[tuple[Catalog, Searcher]]:
    settings = load_settings(store=store)
    with closing(open_catalog(settings)) as catalog, closing(open_searcher(catalog, settings)) as searcher:
        yield catalog, searcher


def find_the_item(store: Path | None, *, shoppers: int, seed: int, ablate: bool) -> Scores:
    with _opened(store) as (catalog, searcher):
        removing = list(Part) if ablate else []
        runs = find_item.find_the_item(catalog, searcher, shoppers=shoppers, seed=seed, removing=removing)
    baseline, own, *rest = runs
    kinds = {f"  {kind}": [session for session in runs[own] if session.kind == kind] for kind in KINDS}
    rows = {baseline: runs[baseline], own: runs[own]} | kinds | {name: runs[name] for name in rest}
    return {name: find_item.figures(sessions) for name, sessions in rows.items() if sessions}


def rated_relevance(store: Path | None, judgements: Path, *, ablate: bool) -> tuple[int, Scores]:
    """With how many queries have a relevant product in the store."""
    removing = [part for part in Part if ablate and part not in _OF_A_CONVERSATION]
    with _opened(store) as (catalog, searcher):
        runs = relevance.relevance(catalog, searcher, relevance.read_judgements(judgements), removing)
    means = {name: fmean(scores.values()) for name, scores in runs.items()}
    baseline = means[relevance.BASELINE]
    scores = {
        name: {"NDCG@10": mean} | ({"× baseline": mean / baseline} if baseline else {}) for name, mean in means.items()
    }
    return len(runs[relevance.BASELINE]), scores
