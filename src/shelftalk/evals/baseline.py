"""The baseline of the search evaluations: plain FTS5 BM25 over every word that the shopper has said."""

import re
import sqlite3
from collections.abc import Iterable

from shelftalk.evals.shopper import wording
from shelftalk.products import Product
from shelftalk.text.files import listed

_WORD = re.compile(r"\w+")


class Bm25:
    def __init__(self, products: Iterable[Product]) -> None:
        self._index = sqlite3.connect(":memory:")
        self._index.execute("CREATE VIRTUAL TABLE listing USING fts5(id UNINDEXED, text, tokenize=porter)")
        for_sale = (p for p in products if any(v.available and v.stock != 0 for v in p.variants))
        self._index.executemany("INSERT INTO listing VALUES (?, ?)", ((p.id, _text(p)) for p in for_sale))

    def search(self, text: str, limit: int = -1, *, ignoring: Iterable[str] = ()) -> list[str]:
        skipped = {*listed(wording()["stopwords"]), *ignoring}
        words = [word for word in dict.fromkeys(_WORD.findall(text.lower())) if word not in skipped]
        query = " OR ".join(f'"{word}"' for word in words) or '""'
        found = self._index.execute("SELECT id FROM listing(?) ORDER BY rank, rowid LIMIT ?", (query, limit))
        return [own for (own,) in found]

    def close(self) -> None:
        self._index.close()


def _text(product: Product) -> str:
    options = dict.fromkeys(text for variant in product.variants for text in variant.options.values())
    named = (product.title, product.brand, product.category, product.description)
    return " ".join((*named, *product.tags, *product.attributes.values(), *options))


def small_talk() -> set[str]:
    """The simulator's own sentence frames, which the baseline is spared. The assistant is not."""
    frames = " ".join(frame for own in wording()["say"].values() for frame in own)
    return set(_WORD.findall(re.sub(r"\{\w*\}", " ", frames).lower()))
