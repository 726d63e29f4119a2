"""Writes products as the store's catalog, with their attributes typed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple

from shelftalk.catalog_db.writer import BATCH, Writer
from shelftalk.importers.attributes import Typed, infer_type
from shelftalk.importers.derived import Deriver
from shelftalk.importers.examining import Examiner
from shelftalk.importers.prose import unit_in_prose
from shelftalk.importers.relations import Relations
from shelftalk.importers.scratch import Pile, Scratch
from shelftalk.importers.second_process import SecondProcess
from shelftalk.importers.sources import EVERY, Progress
from shelftalk.importers.staging import Products
from shelftalk.products import CODE, RESERVED, Attribute, Kind, Pairing, Product
from shelftalk.text.packs import Concept, Pack, bind_concepts, choose_packs, concepts_of, plain_name
from shelftalk.text.words import Terms, terms

SAMPLE = 2000
SHARED_FROM = 5000  # products. With fewer, a second process takes longer to start than it saves


class _Plan(NamedTuple):
    """How to read a catalog, as a sample of it shows."""

    packs: list[str]
    deriver: Deriver
    code_columns: list[str]
    units: dict[Terms, str]  # of the columns with bare numbers
    concepts: dict[str, Concept]  # by column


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
    with closing(SecondProcess(Examiner.__module__, is_worth_it=products.size >= SHARED_FROM)) as second:
        plan = _plan(list(map(writer.shown, products.sample(SAMPLE))), available, units)
        for batch, findings in second.map(Examiner(plan.deriver, writer.hidden), _batches(products)):
            for product, own in zip(batch, findings, strict=True):
                shown = writer.shown(product).attributes
                codes = [shown[name] for name in plan.code_columns if name in shown]
                writer.add(product, own.derived, own.text, own.title, codes)
                relations.add(writer.products, product.id, own.traits)
                if not writer.products % EVERY:
                    progress("Indexing", writer.products, products.size)
    writer.add_edges(relations.edges())
    typed = [_typed(writer, name, plan, mark) for name in writer.columns]
    writer.finish(typed, plan.packs)
    return [attribute for attribute, _ in typed if attribute.name not in RESERVED], plan.packs


def _batches(products: Products) -> Iterator[list[Product]]:
    rest = iter(products)
    while batch := list(islice(rest, BATCH)):
        yield batch


def _plan(sample: list[Product], available: Sequence[Pack], units: dict[str, str]) -> _Plan:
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
    assumed = {name: concepts[role] for role, name in bound.items()}
    return _Plan([pack.name for pack in packs], deriver, code_columns, stated, assumed)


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


def _typed(writer: Writer, name: str, plan: _Plan, mark: str) -> tuple[Attribute, dict[str, float]]:
    unit, concept = plan.units.get(terms(name)), plan.concepts.get(name)
    typed = Typed(Kind.TEXT) if name in RESERVED else infer_type(name, writer.counts(name), unit, concept, mark)
    return writer.attribute(name, typed.kind, typed.unit), typed.numbers
