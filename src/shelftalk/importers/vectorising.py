"""Brings a store's vectors up to date with its catalog and policies."""

from hashlib import blake2b

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.vectors import FolderVectors, Shelved, VectorIndex, stored_digests
from shelftalk.embedding import Embedder, open_embedder
from shelftalk.errors import EmbeddingError
from shelftalk.importers.sources import EMBEDDING, Progress
from shelftalk.products import Product
from shelftalk.providers import for_documents

BATCH = 256  # the most that an interruption loses
LONGEST_TEXT = 260  # characters: the time goes with the length, and a listing's first words say what it is


def digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()


def product_text(product: Product) -> str:
    """Without price or stock, so that the usual update embeds nothing."""
    parts = (product.title, product.category.rpartition(">")[2].strip(), product.description)
    return ". ".join(filter(None, parts))[:LONGEST_TEXT]


def vectorise(catalog: Catalog, model: str, progress: Progress, *, afresh: bool = False) -> int:
    """How many products had to be embedded."""
    afresh = afresh or _are_damaged(catalog)
    before = None if afresh else catalog.vectors.published()
    if not (before and before.model == model):  # vectors that were made with another task go on with it
        model = for_documents(model)
    embed = open_embedder(model)
    with catalog.reading() as shelf:
        products = {product.id: product_text(product) for product in shelf.products()}
        policies = {text: text for passage in shelf.passages() for text in passage.parts}
    with catalog.vectors.drafting(model, afresh=afresh) as index:
        _update(index, "policies", policies, embed, lambda *_: None)
        return _update(index, "products", products, embed, progress)


def _are_damaged(catalog: Catalog) -> bool:
    """A server that fails may only be away, so its vectors are never dropped unasked."""
    if not isinstance(catalog.vectors, FolderVectors):
        return False
    try:
        stored_digests(catalog.vectors)
    except EmbeddingError:
        return True
    return False


def _update(index: VectorIndex, kind: Shelved, texts: dict[str, str], embed: Embedder, progress: Progress) -> int:
    known = index.digests(kind)
    index.remove(kind, [own for own in known if own not in texts])
    changed = [own for own, text in texts.items() if known.get(own) != digest(text)]
    for at in range(0, len(changed), BATCH):
        progress(EMBEDDING, len(texts) - len(changed) + at, len(texts))
        batch = changed[at : at + BATCH]
        index.put(kind, {own: digest(texts[own]) for own in batch}, embed([texts[own] for own in batch]))
    return len(changed)
