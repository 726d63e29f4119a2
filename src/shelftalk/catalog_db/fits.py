"""What is said to fit a product or a model. The graph's edges answer, and without them, the text index does."""

import numpy as np

from shelftalk.catalog_db.criteria import HasWords
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.products import Relation
from shelftalk.text.fitment import fits_of, model_of
from shelftalk.text.words import terms

MOST_LISTINGS = 500


def fitting(name: str, product_id: str, shelf: Shelf) -> dict[int, str]:
    """The key of each product that is said to fit, with the words that say so. The store need not sell the model."""

    def read() -> dict[int, str]:
        own = shelf.keys_of([product_id]).get(product_id, 0) if product_id else 0
        listed = shelf.related(own, Relation.COMPATIBLE_WITH) or _listed_as_fitting(model_of(name), shelf)
        return {key: words for key, words in listed.items() if key != own}

    return shelf.edition.index.fetch(("fitting", product_id, name), read)


def _listed_as_fitting(model: str, shelf: Shelf) -> dict[int, str]:
    digits = "".join(filter(str.isdigit, model))
    if not digits:
        return {}
    letter = model[: model.index(digits[0])][-1:]  # the index keeps one letter with its digits: "p1102"
    variants = np.flatnonzero(shelf.arrays.meeting(HasWords(((digits,), (letter + digits,)))))
    if len(variants) > MOST_LISTINGS:
        with_name = shelf.arrays.bm25(terms(model)[:1])[variants]
        variants = variants[np.argsort(-with_name, kind="stable")[:MOST_LISTINGS]]
    items = shelf.items(variants.tolist())
    return {item.product_key: words for item in items if (words := fits_of(item.product).get(model))}
