"""Builds the product graph as products go by, in near-linear time."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import NamedTuple
from zlib import crc32

import numpy as np

from shelftalk.products import CATEGORY, Pairing, Product, Relation
from shelftalk.text.fitment import fits_of, model_of
from shelftalk.text.words import terms

NEIGHBOURS = 5
WINDOW = 24  # how many products on each side, in order of price within a kind, are considered
PRICE_RATIO = 2.0
MOST_NAMESAKES = 20  # a "model" that more products share is a word, and no model
_BITS = 256
_BIT = [1 << place for place in range(_BITS)]
_AT_ONCE = 5000  # products

EdgeRow = tuple[int, int, int, str]  # its source, kind, target and evidence


class Traits(NamedTuple):
    """What relates a product to others."""

    kind: int
    price: float
    words: bytes  # a bit for each in its title
    model: str
    fits: dict[str, str]


def traits_of(product: Product, derived: dict[str, str]) -> Traits:
    kind = crc32(derived.get(CATEGORY, product.category).encode())
    price = float(min([variant.price for variant in product.variants]))
    words = sum({_BIT[crc32(word.encode()) % _BITS] for word in terms(product.title)}).to_bytes(_BITS // 8)
    return Traits(kind, price, words, model_of(product.title), fits_of(product))


class Relations:
    def __init__(self, pairings: Iterable[Pairing]) -> None:
        self._pairings = list(pairings)
        self._paired = {own: 0 for pairing in self._pairings for own in pairing[:2]}
        self._kinds, self._prices, self._words = array("q"), array("d"), bytearray()
        self._models: dict[str, list[int]] = {}
        self._fits: list[tuple[int, dict[str, str]]] = []

    def add(self, key: int, product_id: str, traits: Traits) -> None:
        """Keys must come in order, from 1."""
        kind, price, words, model, fits = traits
        self._kinds.append(kind)
        self._prices.append(price)
        self._words += words
        if product_id in self._paired:
            self._paired[product_id] = key
        if fits:
            self._fits.append((key, fits))
        if model and model not in fits:
            self._models.setdefault(model, []).append(key)

    @property
    def unknown_ids(self) -> list[str]:
        """Those in the merchant's list that no product has."""
        return [own for own, key in self._paired.items() if not key]

    def edges(self) -> Iterator[EdgeRow]:
        """Of two between the same products, the first stands."""
        compatible: dict[tuple[int, int], str] = {}
        for one, other, evidence in self._compatible():
            if one and other and one != other:
                compatible.setdefault((one, other), evidence)
                compatible.setdefault((other, one), evidence)
        kind = Relation.COMPATIBLE_WITH.value
        return chain(self._similar(), ((one, kind, other, evidence) for (one, other), evidence in compatible.items()))

    def _compatible(self) -> Iterator[tuple[int, int, str]]:
        for product_id, fits_id, note in self._pairings:
            yield self._paired[product_id], self._paired[fits_id], note
        for key, fits in self._fits:
            for model, evidence in fits.items():
                namesakes = self._models.get(model, [])
                yield from ((key, other, evidence) for other in namesakes if len(namesakes) <= MOST_NAMESAKES)

    def _similar(self) -> Iterator[EdgeRow]:
        """Of the same kind and near in price, the products whose titles share most words."""
        kinds, prices = np.array(self._kinds), np.log1p(np.array(self._prices))
        order = np.lexsort((prices, kinds))
        kinds, prices = kinds[order], prices[order]
        words = np.frombuffer(self._words, np.uint64).reshape(len(order), -1)[order]
        sizes = np.bitwise_count(words).sum(axis=1)
        alike = np.zeros((len(order), 2 * WINDOW + 1), np.float16)  # the middle column is the product itself
        for step in range(1, min(WINDOW + 1, len(order))):
            shared = np.bitwise_count(words[step:] & words[:-step]).sum(axis=1)
            overlap = shared / np.maximum(sizes[step:] + sizes[:-step] - shared, 1)
            near = (kinds[step:] == kinds[:-step]) & (prices[step:] - prices[:-step] <= np.log(PRICE_RATIO))
            alike[:-step, WINDOW + step] = alike[step:, WINDOW - step] = overlap * (near & (shared > 1))
        for places in np.array_split(np.argsort(order), len(order) // _AT_ONCE + 1):
            best = (-alike[places]).argsort(kind="stable")[:, :NEIGHBOURS]
            rows, ranks = np.take_along_axis(alike[places], best, axis=1).nonzero()
            sources, targets = order[places[rows]] + 1, order[places[rows] + best[rows, ranks] - WINDOW] + 1
            yield from zip(sources.tolist(), repeat(Relation.SIMILAR_TO.value), targets.tolist(), repeat(""))
