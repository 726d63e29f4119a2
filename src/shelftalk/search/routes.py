"""The routes to a relevant product. Each scores the candidates from 0 to 1, and their weighted sum is relevance."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from shelftalk.catalog_db.arrays import Floats, Ints, Mask
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.search.meaning import Meaning
from shelftalk.search.parts import Part, Without
from shelftalk.search.query import Query
from shelftalk.text.words import Terms

WEIGHTS = {Part.ANY_TERM: 1.0, Part.PHRASES: 1.0, Part.VECTORS: 0.5}
VAGUE_VECTORS = 3.0
FETCHED = 200  # nearest products, before the constraints are applied
FEW = 20  # with fewer of those left, the candidates that words favour are measured instead
MEASURED = 100
PRECISE = 4  # words. So many, all of them the catalog's own, describe one product, and vectors only blur that
RELATED = 0.35  # a cosine below this says nothing


@dataclass(frozen=True)
class Searcher:
    """What a search may use besides the catalog."""

    meaning: Meaning | None = None
    without: Without = frozenset()

    def close(self) -> None:
        if self.meaning:
            self.meaning.close()


class Routes:
    def __init__(self, variants: Ints, query: Query, shelf: Shelf, searcher: Searcher) -> None:
        self._variants, self._query, self._shelf, self._meaning = variants, query, shelf, searcher.meaning
        self.scores: dict[Part, Floats] = {}
        self.best_cosine = 0.0
        known = [word for word in query.words if word in shelf.profile.words]
        routes = {  # the vectors fall back on those before them
            Part.ANY_TERM: lambda: self._bm25((word,) for word in known),
            Part.PHRASES: lambda: self._bm25(pair for pair in query.pairs if set(pair) <= set(known)),
            Part.VECTORS: self._by_meaning,
        }
        for part, route in routes.items() if query.text and len(variants) else ():
            if part not in searcher.without and (best := (scores := route()).max()) > 0:
                weight = VAGUE_VECTORS if part is Part.VECTORS and query.is_vague else WEIGHTS[part]
                self.scores[part] = weight * scores / best

    @property
    def fused(self) -> Floats:
        return sum(self.scores.values(), self._zeros())

    @property
    def meant(self) -> Mask:
        """For a vague request, the products that are nearest to it in meaning."""
        is_sure = self._query.is_vague and self.best_cosine >= RELATED and Part.VECTORS in self.scores
        return (self.scores[Part.VECTORS] if is_sure else self._zeros()) >= VAGUE_VECTORS / 2

    def _zeros(self) -> Floats:
        return np.zeros(len(self._variants))

    def _bm25(self, phrases: Iterable[Terms]) -> Floats:
        return sum((self._shelf.arrays.bm25(phrase)[self._variants] for phrase in phrases), self._zeros())

    def _leaders(self, count: int) -> Ints:
        return np.argsort(-self.fused, kind="stable")[:count]

    def _by_meaning(self) -> Floats:
        """Vectors only score candidates that SQL allowed, so they bypass no constraint."""
        words = self._query.words
        is_precise = len(words) >= PRECISE and all(word in self._shelf.profile.words for word in words)
        if not (self._meaning and self._query.is_loose) or (is_precise and not self._query.is_vague):
            return self._zeros()
        shelf, text = self._shelf, self._query.text
        near = self._meaning.nearest(text, FETCHED)
        cosines = self._spread(near)
        if near and np.count_nonzero(cosines) < min(FEW, len(cosines)):  # a narrow filter left the route empty
            leaders = shelf.arrays.product[self._variants[self._leaders(MEASURED)]]
            cosines = self._spread(self._meaning.nearest(text, 0, list(shelf.texts("id", leaders.tolist()).values())))
        self.best_cosine = float(cosines.max())
        return np.maximum(cosines - float(cosines[cosines > 0].min(initial=1)), 0.0)

    def _spread(self, cosines: dict[str, float]) -> Floats:
        by_key = {key: cosines[own] for own, key in self._shelf.keys_of(cosines).items()} if cosines else {}
        return self._shelf.arrays.spread(by_key)[self._variants]
