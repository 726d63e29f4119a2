"""What the model is told before it reads a message. Each part has a size of its own, so the whole is bounded."""

import json
from collections.abc import Sequence
from functools import lru_cache

from langchain_core.messages import AnyMessage, BaseMessage, HumanMessage, SystemMessage

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.interpreters.rules.context import Context
from shelftalk.money import show_money
from shelftalk.products import BRAND, CATEGORY, FEATURE, PRICE, USE_CASE, Kind, Variant
from shelftalk.prompts import clipped, fitting, prompt
from shelftalk.replies.phrases import describe

CATALOG_TOKENS, LEDGER_TOKENS, LIST_TOKENS, MESSAGE_TOKENS, EARLIER_TOKENS = 360, 110, 190, 300, 35
EARLIER_MESSAGES = 2
SHARED_BY = 3  # a value that fewer products have may be the name of one, which a model must not see


def quoted(text: str, tokens: int) -> str:
    return json.dumps(clipped(text, tokens), ensure_ascii=False)


def briefing(message: str, earlier: Sequence[AnyMessage], context: Context, system: str = "") -> list[BaseMessage]:
    """All that changes comes after all that does not, so that a provider can cache the prefix."""
    memory, profile = context.memory, context.profile
    wanted = (clipped(describe(c, profile), 20) for c in sorted(memory.ledger.in_force, key=lambda c: not c.hard))
    items = context.shelf.items_by_id(memory.listing.variant_ids[:10])
    listed = (
        f"{n}. {quoted(item.product.title, 22)} {_price(item.variant, profile)}"
        for n, item in enumerate(items, 1)
        if item
    )
    said = [quoted(m.text, EARLIER_TOKENS) for m in earlier if isinstance(m, HumanMessage)][-EARLIER_MESSAGES:]
    sections = {
        "Earlier messages": ", ".join(said),
        "Earlier preferences": "; ".join(fitting(wanted, LEDGER_TOKENS)),
        "Last list": "".join(f"\n{line}" for line in fitting(listed, LIST_TOKENS)),
        "You last asked about": clipped(name_of(profile.facet(memory.pending)), 10),
        "Message": quoted(message, MESSAGE_TOKENS),
    }
    request = "\n".join(f"{title}: {text}" for title, text in sections.items() if text)
    return [
        SystemMessage(f"{system or prompt('understand')}\n\nAttributes:\n{_attributes(profile)}"),
        HumanMessage(request),
    ]


def _price(variant: Variant, profile: Profile) -> str:
    return "" if variant.on_request else show_money(variant.price, profile.currency)


def name_of(facet: Facet) -> str:
    return facet.role or facet.name


@lru_cache(maxsize=4)
def _attributes(profile: Profile) -> str:
    def usefulness(facet: Facet) -> tuple[bool, float]:
        return bool(facet.role), facet.attribute.products * (facet.concept.importance + 10 * facet.concept.ask)

    facets = sorted((facet for facet in profile.facets.values() if facet.values), key=usefulness, reverse=True)
    fixed = [f"{PRICE}: {profile.currency}", f"{FEATURE}: any other words to look for"]
    fixed += [clipped(f"{USE_CASE}: {', '.join(profile.purposes)}", 40)] if profile.purposes else []
    return "\n".join(fitting((*fixed, *map(_line, facets[:80])), CATALOG_TOKENS))


def _line(facet: Facet) -> str:
    name = clipped(name_of(facet), 10)
    if facet.kind is not Kind.TEXT:
        unit = "inch" if facet.attribute.unit == '"' else facet.attribute.unit
        return f"{name}: {'yes, no' if facet.kind is Kind.BOOLEAN else unit or 'number'}"
    common = sorted((value for value in facet.values if value.products >= SHARED_BY), key=lambda v: -v.products)
    names = (clipped(value.leaf, 12) for value in common)
    examples = fitting(names, 28 if facet.name in (BRAND, CATEGORY) else 13)
    return f"{name}: {' | '.join(examples)}{' | ...' if len(examples) < len(facet.values) else ''}"
