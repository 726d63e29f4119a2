"""A product card: why it is here, and what it misses."""

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.money import show_money
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE
from shelftalk.replies.phrases import describe, fact
from shelftalk.state.constraints import LEANINGS, SORTS, Constraint, Op
from shelftalk.state.turn import Card

HIGHLIGHTS = 4


def card(item: Item, profile: Profile, reasons: list[str], unmet: list[str]) -> Card:
    product, variant, facts = item.product, item.variant, item.facts
    headlines = (facet for facet in profile.roles.values() if facet.concept.headline and facet.name in facts)
    highlights = [fact(facet, facts[facet.name]) for facet in headlines]
    return Card(
        id=product.id,
        variant_id=variant.id,
        title=product.title,
        brand=product.brand,
        price=variant.price,
        currency=profile.currency,
        options=variant.options,
        attributes=item.derived | product.attributes,
        reasons=list(dict.fromkeys(filter(None, reasons))),
        unmet=unmet,
        highlights=[text for text in highlights if not any(text in said for said in (*reasons, *unmet))][:HIGHLIGHTS],
        list_price=variant.list_price,
        url=product.url,
        image=variant.image or product.image,
    )


def reason(constraint: Constraint, item: Item, profile: Profile) -> str:
    """How a product meets a constraint, in the product's own figures. Empty where there is nothing to add."""
    facet, price = profile.facet(constraint.attribute), item.variant.price
    if facet.name == PRICE:
        if constraint.op in (*LEANINGS, *SORTS):
            return "among the cheaper ones" if constraint.op is Op.LOW else ""
        if constraint.ceiling is None or constraint.amount is None:
            return "in your price range"
        spare = constraint.amount - price
        return f"{show_money(spare, profile.currency)} under budget" if spare >= 1 else "right at your budget"
    if constraint.is_exclusion:
        return ""
    if facet.name == FEATURE:
        return f"mentions “{constraint.values[0]}”" if len(constraint.values) == 1 else ""
    if facet.name == MODEL or facet.name not in item.facts:
        return describe(constraint, profile) if constraint.values else ""
    return fact(facet, item.facts[facet.name], constraint.unit)


def standing(item: Item, profile: Profile) -> str:
    """What shoppers made of it, which is what orders products that fit equally well."""
    rating, reviews = (profile.facet(role) for role in ("rating", "reviews"))
    stars, count = (facet.numbers.get(item.facts.get(facet.name, "")) for facet in (rating, reviews))
    if stars is None:
        return ""
    return f"rated {stars:g}" + (f" by {count:,.0f}" if count and count > 1 else "")


def shortfall(constraint: Constraint, item: Item, profile: Profile) -> str:
    facet, wanted = profile.facet(constraint.attribute), describe(constraint, profile)
    if constraint.ceiling is not None and constraint.amount is not None:
        over = item.variant.price - constraint.amount
        return f"{show_money(over, profile.currency)} over your budget" if over else f"not {wanted}"
    if facet.name in (PRICE, BRAND, CATEGORY, MODEL):
        return f"not {wanted}"
    if facet.name not in item.facts:
        return f"{facet.label} not listed" if facet.values and not facet.attribute.derived else f"{wanted} not listed"
    has = fact(facet, item.facts[facet.name], constraint.unit)
    return has if has == f"no {wanted}" else f"{has}, where you asked for {wanted}"
