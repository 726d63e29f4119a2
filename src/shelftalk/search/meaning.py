"""Search by meaning. Whatever goes wrong with the model or the index, search goes on by words, and says so once."""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import TypeVar

import numpy as np

from shelftalk.catalog_db.vectors import FolderVectors, Manifest, VectorHome, VectorIndex
from shelftalk.embedding import LOCAL, Vectors, checked_choice, open_embedder
from shelftalk.errors import Busy, EmbeddingError
from shelftalk.providers import for_queries
from shelftalk.text.files import bundled
from shelftalk.text.word_caches import word_cache
from shelftalk.waiting import waiting_on

log = logging.getLogger("shelftalk")
T = TypeVar("T")
RETRY_S = 60
DEFAULT_SPREAD, LEAST_SPREAD = (0.136, 0.415), 0.005


@word_cache(512)
def _vector(model: str, text: str) -> Vectors:
    return np.asarray(open_embedder(for_queries(model))([text])[0], np.float32)


@lru_cache(maxsize=32)  # the shop's own texts, which an erasure need not have embedded again
def _vectors(model: str, texts: tuple[str, ...]) -> Vectors:
    return open_embedder(model)(texts)


def spread_of(model: str) -> tuple[float, float]:
    """The usual cosine of two questions on different topics, and of a question and the nearest on its own."""
    examples = [(topic, own) for topic, texts in bundled("policies")["examples"].items() for own in texts]
    texts, topics = tuple(own for _, own in examples), np.array([own for own, _ in examples])
    cosines, is_alike = _vectors(for_queries(model), texts) @ _vectors(model, texts).T, topics[:, None] == topics
    nearest = np.where(is_alike & ~np.eye(len(topics), dtype=np.bool_), cosines, -1).max(axis=1)
    return float(np.median(cosines[~is_alike])), float(np.median(nearest))


@cache
def _scale(model: str) -> Callable[[float], float]:
    """Every threshold is set for the default model, so another's cosines are put on its scale."""
    low, high = DEFAULT_SPREAD if model == checked_choice(LOCAL) else spread_of(model)
    low, high = (low, high) if high - low >= LEAST_SPREAD else DEFAULT_SPREAD  # the examples tell it nothing
    stretch = (DEFAULT_SPREAD[1] - DEFAULT_SPREAD[0]) / (high - low)
    return lambda cosine: DEFAULT_SPREAD[0] + (cosine - low) * stretch


def _scaled(cosines: dict[str, float], model: str) -> dict[str, float]:
    return dict(zip(cosines, map(_scale(model), cosines.values()), strict=True))


class Meaning:
    def __init__(self, store: Path | VectorHome) -> None:
        self._home, self._lock = FolderVectors(store) if isinstance(store, Path) else store, Lock()
        self._open: dict[Manifest, VectorIndex] = {}
        self._retry_at = 0.0

    @property
    def version(self) -> Manifest | None:
        """None when there are no vectors to use. It is read afresh, since another process may publish some."""
        return self._home.published() if monotonic() >= self._retry_at else None

    def nearest(self, text: str, count: int, among: Sequence[str] = ()) -> dict[str, float]:
        """The cosine of each of the nearest products, or of each of those given, by id."""

        def ask(manifest: Manifest) -> dict[str, float]:
            index, vector = self._index(manifest), _vector(manifest.model, text)
            found = _cosines(index.vectors("products", among), vector) if among else index.nearest(vector, count)
            return _scaled(found, manifest.model)

        return self._answer(ask) or {}

    def policy_cosines(self, question: str, parts: Sequence[str]) -> dict[str, float]:
        def ask(manifest: Manifest) -> dict[str, float]:
            vector = _vector(manifest.model, question)
            return _scaled(_cosines(self._index(manifest).vectors("policies", parts), vector), manifest.model)

        return (self._answer(ask) or {}) if parts else {}

    def cosines(self, text: str, others: tuple[str, ...]) -> list[float]:
        """Of texts that have no stored vectors. There are none when there is no model."""

        def ask(manifest: Manifest) -> list[float]:
            vector = _vector(manifest.model, text)  # first, since a provider that is away fails sooner on one text
            return list(map(_scale(manifest.model), (_vectors(manifest.model, others) @ vector).tolist()))

        return (self._answer(ask) or []) if others else []

    def nearest_example(self, text: str, examples: tuple[str, ...]) -> tuple[int, float] | None:
        """Its index, and its cosine."""
        return max(enumerate(self.cosines(text, examples)), key=lambda own: own[1], default=None)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def _index(self, manifest: Manifest) -> VectorIndex:
        with self._lock:
            if manifest not in self._open:
                self._open[manifest] = self._home.open(manifest)
                for old in list(self._open)[:-2]:  # another turn may still be using the one before
                    self._open.pop(old).close()
            return self._open[manifest]

    def _answer(self, ask: Callable[[Manifest], T]) -> T | None:
        """None where there are no vectors, or they fail, or too many searches wait for them already."""
        if not (manifest := self.version):
            return None
        is_local = isinstance(self._home, FolderVectors) and manifest.model.startswith(f"{LOCAL}:")
        try:
            with nullcontext() if is_local else waiting_on("vectors"):
                return ask(manifest)
        except Busy:
            return None
        except EmbeddingError as error:
            if not self._retry_at:
                log.warning("Searching by words alone, because %s. `shelftalk embed` mends the vectors.", error)
            self._retry_at = monotonic() + RETRY_S
            return None


def _cosines(vectors: dict[str, Vectors], vector: Vectors) -> dict[str, float]:
    return {own: float(stored @ vector) for own, stored in vectors.items()}
