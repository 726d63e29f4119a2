"""Writes a batch of products as the store's catalog, with its attributes typed."""

from dataclasses import dataclass

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.writer import Column
from shelftalk.importers.attributes import Typed, infer_type
from shelftalk.importers.source import Batch, Skip
from shelftalk.knowledge.packs import Concept, bind_concepts, choose_packs, concepts_of
from shelftalk.knowledge.words import Terms, contains, terms
from shelftalk.products import RESERVED, Attribute, Kind, Passage, Product

DEFAULT_CURRENCY = "USD"
SAMPLE = 2000


@dataclass(frozen=True)
class ImportReport:
    products: int
    variants: int
    merged: int
    skipped: list[Skip]
    currency: str
    currency_assumed: bool
    columns: dict[str, str]
    attributes: list[Attribute]
    packs: list[str]
    passages: int | None  # None when the store keeps the policies that it had


def load(catalog: Catalog, batch: Batch, passages: list[Passage] | None) -> ImportReport:
    products, currency = batch.products, batch.currency or DEFAULT_CURRENCY
    names = dict.fromkeys(name for p in products for v in p.variants for name in (*p.attributes, *v.options))
    sample = products[:: max(1, len(products) // SAMPLE)]
    packs = choose_packs(catalog.packs, names, [terms(f"{p.category} {p.title}") for p in sample])
    concepts = concepts_of(packs)
    bound = bind_concepts(concepts, dict.fromkeys(names, ""))
    assumed_units = {name: concepts[role].unit for role, name in bound.items()}
    readers = [_TitleReader(role, c) for role, c in concepts.items() if c.from_title and role not in bound]
    readers = [reader for reader in readers if any(reader.named_in(terms(product.title)) for product in products)]
    with catalog.replacing() as writer:
        for product in products:
            writer.add(product, _derived(product, readers))
        typed = [
            _typed(name, column, assumed_units.get(name, ""), derived=name not in (*names, *RESERVED))
            for name, column in writer.columns.items()
        ]
        writer.finish(typed, currency, [pack.name for pack in packs])
        if passages is not None:
            writer.replace_policies(passages)
    return ImportReport(
        products=writer.products,
        variants=writer.variants,
        merged=batch.merged,
        skipped=batch.skipped,
        currency=currency,
        currency_assumed=not batch.currency,
        columns=batch.columns,
        attributes=[attribute for attribute, _ in typed if attribute.name not in RESERVED],
        packs=[pack.name for pack in packs],
        passages=None if passages is None else len(passages),
    )


class _TitleReader:
    """Reads an attribute from titles, for a catalog that has no column for it."""

    def __init__(self, name: str, concept: Concept) -> None:
        self.name, self.default = name, concept.default
        self._phrases = [(terms(phrase), value) for value, phrases in concept.from_title.items() for phrase in phrases]

    def named_in(self, title: Terms) -> str:
        return next((value for phrase, value in self._phrases if phrase[0] in title and contains(title, phrase)), "")


def _derived(product: Product, readers: list[_TitleReader]) -> dict[str, str]:
    title = terms(product.title)
    return {reader.name: value for reader in readers if (value := reader.named_in(title) or reader.default)}


def _typed(name: str, column: Column, assumed_unit: str, *, derived: bool) -> tuple[Attribute, dict[str, float]]:
    typed = Typed(Kind.TEXT) if derived or name in RESERVED else infer_type(name, column.counts, assumed_unit)
    return Attribute(name, typed.kind, typed.unit, column.products, column.option, derived), typed.numbers
