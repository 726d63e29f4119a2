"""Writes products as the store's catalog, with their attributes typed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any

from shelftalk.catalog_db.writer import Column, Writer
from shelftalk.importers.attributes import Typed, infer_type
from shelftalk.importers.derived import Deriver
from shelftalk.importers.prose import unit_in_prose
from shelftalk.importers.relations import Relations
from shelftalk.importers.scratch import Pile, Scratch
from shelftalk.importers.sources import EVERY, Progress
from shelftalk.importers.staging import Products
from shelftalk.products import CODE, RESERVED, Attribute, Kind, Pairing, Product
from shelftalk.text.packs import Pack, bind_concepts, choose_packs, concepts_of, plain_name
from shelftalk.text.words import terms

SAMPLE = 2000


def load(
    writer: Writer,
    products: Products,
    available: Sequence[Pack],
    units: dict[str, str],
    progress: Progress,
    relations: Relations,
    mark: str = ".",
) -> tuple[list[Attribute], list[str]]:
    """The attributes found, and the names of the packs that apply."""
    sample = list(map(writer.shown, products.sample(SAMPLE)))
    names = [
        name
        for product in sample
        for variant in product.variants[:1]
        for name in (*product.attributes, *variant.options)
    ]
    coverage = {name: count / len(sample) for name, count in Counter(names).items()}
    packs = choose_packs(available, coverage, [terms(f"{product.category} {product.title}") for product in sample])
    concepts = concepts_of(packs)
    bound = bind_concepts(concepts, dict.fromkeys(coverage, ""), coverage)
    stated = {terms(header): unit for header, unit in units.items()}
    measured = (name for role, name in bound.items() if concepts[role].dimension and not concepts[role].unit)
    stated = {terms(name): own for name in measured if (own := unit_in_prose(name, sample))} | stated
    for role, name in list(bound.items()):  # a column of bare figures in no known unit gives way to the titles
        counts = Counter(product.attributes[name] for product in sample if name in product.attributes)
        is_measure = concepts[role].dimension and concepts[role].read_from and counts and name != role
        if is_measure and not infer_type(name, counts, stated.get(terms(name)), concepts[role]).unit:
            del bound[role]
    deriver = Deriver(packs, concepts, bound)
    deriver.learn_defaults(sample)
    code_headers = set(map(terms, concepts[CODE].columns))
    code_columns = [name for name in coverage if terms(plain_name(name)) in code_headers]
    for product in products:
        shown = writer.shown(product)
        codes = [shown.attributes[name] for name in code_columns if name in shown.attributes]
        writer.add(product, derived := deriver.derive(shown), codes)
        relations.add(writer.products, shown, derived)
        if not writer.products % EVERY:
            progress("Indexing", writer.products, products.size)
    writer.add_edges(relations.edges())
    assumed = {name: concepts[role] for role, name in bound.items()}
    typed = []
    for name, column in writer.columns.items():
        unit = stated.get(terms(name)) if stated else None
        typed.append(
            _typed(
                name,
                column,
                Typed(Kind.TEXT)
                if name in RESERVED
                else infer_type(name, writer.counts(column), unit, assumed.get(name), mark),
            )
        )
    writer.finish(typed, [pack.name for pack in packs])
    return [attribute for attribute, _ in typed if attribute.name not in RESERVED], [pack.name for pack in packs]


def rederive(
    writer: Writer, old: Iterable[Product], pairings: list[Pairing], remembered: dict[str, Any], packs: Sequence[Pack]
) -> None:
    """All that an import works out, from the products that an earlier release stored."""
    with closing(Scratch()) as scratch:
        stored = Pile[Product](scratch)
        for product in old:
            stored.add(product, product.id)
        units = remembered.get("mapping", {}).get("units", {})
        load(writer, stored, packs, units, lambda *_: None, Relations(pairings), remembered.get("mark", "."))


def _typed(name: str, column: Column, typed: Typed) -> tuple[Attribute, dict[str, float]]:
    is_derived = column.derived == column.products
    return Attribute(name, typed.kind, typed.unit, column.products, column.option, is_derived), typed.numbers
