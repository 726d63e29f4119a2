"""How like one product the others are. Its neighbours in the graph lead, and SQL ranks the rest."""

import numpy as np

from shelftalk.catalog_db.arrays import Floats
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import PRICE, Relation
from shelftalk.state.constraints import Constraint
from shelftalk.text.words import terms

TELLING_WORDS = 6


def anchor_of(constraint: Constraint, shelf: Shelf) -> Item | None:
    """The product that a relation is to, while the catalog has it."""
    return next(iter(shelf.variants_of(constraint.product)), None) if constraint.product else None


def likeness(anchor: Item, shelf: Shelf) -> Floats:
    """For each variant: above 2 for a neighbour in the graph, and otherwise by title and price, up to 2."""
    arrays, used = shelf.arrays, shelf.profile.words
    shared = sorted(
        (word for word in set(terms(anchor.product.title)) if used.get(word, 0) > 1), key=lambda w: (used[w], w)
    )
    words = sum((arrays.bm25((word,)) for word in shared[:TELLING_WORDS]), np.zeros(len(arrays.price)))
    prices = np.nan_to_num(arrays.magnitudes(shelf.profile.facet(PRICE))) + 1
    near = np.minimum(prices, prices[anchor.key]) / np.maximum(prices, prices[anchor.key])
    neighbours = arrays.spread(dict.fromkeys(shelf.related(anchor.product_key, Relation.SIMILAR_TO), 2))
    return np.asarray(neighbours + near + words / max(words.max(), 1e-9), np.float64)
