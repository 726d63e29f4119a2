"""Answers about products, straight from the catalog. A question changes no preference."""

from dataclasses import dataclass

from shelftalk.catalog_db.shelf import Item
from shelftalk.products import FEATURE, PRICE, USE_CASE
from shelftalk.text.quotations import is_quoted
from shelftalk.tools.compare import Subjects, by_interest, compare
from shelftalk.tools.context import ToolContext
from shelftalk.tools.findings import BestValue, Extreme, Finding, Point, findings
from shelftalk.tools.ingredients import warnings_on
from shelftalk.tools.listing import Quoted
from shelftalk.tools.outcomes import Details, Notice, Outcome, Step

OVERVIEW = 8
MOST_COMPARED = 5


@dataclass(frozen=True)
class Inquiry:
    items: list[Item]
    point: Point
    if_covered: bool = False


def describe(call: Inquiry, context: ToolContext) -> Step:
    for_sale, outcomes = list[Item](), list[Outcome]()
    for product_id, item in {item.product.id: item for item in call.items}.items():
        left = [own for own in context.shelf.variants_of(product_id) if own.in_stock]
        if left:
            for_sale.append(item if item.in_stock else left[0])
        else:
            outcomes.append(Notice("is_sold_out", item.name))
    if call.point.aspect == "compare" and len(for_sale) > MOST_COMPARED:
        for_sale = for_sale[:MOST_COMPARED]
        outcomes.append(Notice("too_many_to_compare", quantity=MOST_COMPARED))
    if not for_sale:
        return context.memory, outcomes
    details = _details(for_sale, call.point, context)
    if call.if_covered and not any(isinstance(own, Quoted) and own.excerpts for own in details.findings):
        return context.memory, []
    memory = context.memory.discussing(item.ids for item in for_sale).with_basket(in_hand=False)
    if len(for_sale) == 1 and not call.point.contains and memory.discussed != context.memory.discussed:
        outcomes += warnings_on(for_sale, memory, context.shelf)
    # After "which is the lightest?", "it" is the lightest.
    winners = [for_sale[index] for finding in details.findings for index in _singled_out(finding)]
    return memory.replacing(favourite=winners[0].ids if len(winners) == 1 else None), [*outcomes, details]


def _details(items: list[Item], point: Point, context: ToolContext) -> Details:
    memory, profile = context.memory, context.shelf.profile
    subjects = Subjects(items, memory.ledger.in_force, context.shelf)
    asked = [profile.facet(name).name for name in point.attributes if name not in (USE_CASE, FEATURE)]
    found = findings(subjects, point, asked, memory, context.searcher.meaning)
    compares = point.aspect == "compare" and len(items) > 1
    is_a_summary = any(isinstance(own, Quoted) and own.is_a_summary for own in found)
    overview = [] if (found and not is_a_summary) or compares else by_interest(items, profile)[:OVERVIEW]
    told = " ".join(part.text for own in found if isinstance(own, Quoted) for part in own.excerpts)
    overview = [own for own in overview if own not in items[0].derived or not is_quoted(items[0].derived[own], told)]
    return Details(
        items=items,
        places=[memory.place_of(item.product.id) for item in items],
        attributes=[name for name in asked or overview if name != PRICE],
        findings=found,
        table=compare(subjects, asked, point.values) if compares else None,
        contact=context.contact,
    )


def _singled_out(finding: Finding) -> list[int]:
    if isinstance(finding, BestValue):
        return [] if finding.pick is None else [finding.pick]
    return finding.best if isinstance(finding, Extreme) else []
