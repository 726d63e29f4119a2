"""A product card: why it is here, and what it misses."""

from decimal import ROUND_FLOOR

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.money import show_money
from shelftalk.products import (
    BRAND,
    CATEGORY,
    FEATURE,
    FITS,
    INGREDIENT,
    INGREDIENT_LIST,
    LONGEST_SUBTITLE,
    MATERIAL,
    MODEL,
    PRICE,
    SALE,
    TAG,
    Kind,
    Ordering,
    web_address,
)
from shelftalk.replies.phrases import describe, fact, joined
from shelftalk.state.constraints import LEANINGS, LOWER, SORTS, Constraint, Op
from shelftalk.state.turn import Card
from shelftalk.text.words import contains, terms
from shelftalk.tools.outcomes import Details, Match

HIGHLIGHTS = 4
MOST_REASONS = 5
FEATURED = "featured by the shop"
IN_STOCK = "in stock"  # the reason when there is no other


def card(item: Item, profile: Profile, reasons: list[str], unmet: list[str]) -> Card:
    product, variant, facts = item.product, item.variant, item.facts
    derived = {name: text for name, text in item.derived.items() if name != INGREDIENT_LIST}
    headlines = (facet for facet in profile.roles.values() if facet.concept.headline and facet.name in facts)
    highlights = [fact(facet, facts[facet.name]) for facet in headlines]
    if item.has_a_bare_title:
        highlights = [product.subtitle, *filter(None, [facts.get(profile.facet("color").name)])]
    elif not highlights and 0 < len(subtitle := " ".join(product.description.split())) <= LONGEST_SUBTITLE:
        highlights = [subtitle.removesuffix(".")]
    featured = [FEATURED] if product.id in profile.lessons.featured else []
    if notes := featured + ordering_notes(variant.ordering):
        reasons = [*notes, *(own for own in reasons if own != IN_STOCK)]
    return Card(
        id=product.id,
        variant_id=variant.id,
        title=product.title,
        brand=product.brand,
        price=None if variant.on_request else variant.price,
        currency=profile.currency,
        options=variant.options,
        attributes=derived | product.attributes,
        reasons=list(dict.fromkeys(filter(None, reasons))),
        unmet=unmet,
        highlights=[text for text in highlights if not any(text in said for said in (*reasons, *unmet))][:HIGHLIGHTS],
        derived=list(derived),
        price_from=variant.price_from,
        list_price=variant.list_price,
        url=web_address(product.url),
        image=web_address(variant.image) or web_address(product.image),
        featured=bool(featured),
    )


def specifications_of(item: Item, profile: Profile) -> list[str]:
    """Its highlights, unless all are only words picked out of its description."""
    headlines = [own.name for own in profile.roles.values() if own.concept.headline and own.name in item.facts]
    is_picked_out = headlines and set(headlines) <= set(item.derived) and not item.has_a_bare_title
    return [] if is_picked_out else card(item, profile, [], []).highlights


def detail_cards(details: Details, profile: Profile) -> list[Card]:
    def unmet(item: Item) -> list[str]:
        return [shortfall(own, item, profile) for own in details.broken.get(item.product.id, ())]

    return [card(item, profile, ["you asked about it"], unmet(item)) for item in details.items]


def match_card(match: Match, profile: Profile) -> Card:
    item, fits = match.item, [f"listed as fitting: “{words}”" for words in match.fits]
    for is_by_its_list, words in ((False, "listed as free of {}"), (True, "no {} in its ingredient list")):
        names = [name for name, own in match.free_of if own.is_by_its_list == is_by_its_list]
        if names:
            fits.append(words.format(joined(names, "or" if is_by_its_list else "and")))
    why = reasons([own for own in match.met if not (fits and own.attribute == CATEGORY)], item, profile)
    unmet = dict.fromkeys(shortfall(constraint, item, profile) for constraint in match.missed)
    return card(item, profile, fits if fits and why == [IN_STOCK] else [*fits, *why], list(unmet))


def reasons(met: list[Constraint], item: Item, profile: Profile) -> list[str]:
    """One for each attribute, leaving out what the title and the options already show."""
    by_attribute: dict[str, str] = {}
    for constraint in sorted(met, key=lambda c: c.attribute == PRICE):
        if text := _mentions(met, item) if constraint.attribute == FEATURE else _reason(constraint, item, profile):
            by_attribute.setdefault(constraint.attribute, text)
    shown = {BRAND, CATEGORY, MODEL, *item.variant.options}
    plain = [text for name, text in by_attribute.items() if name in shown or profile.facet(name).concept.personal]
    telling = [text for text in by_attribute.values() if text not in plain][:MOST_REASONS]
    if len(telling) < 3:
        telling += filter(None, [_standing(item, profile)])
    return telling or plain or [IN_STOCK]


def ordering_notes(ordering: Ordering) -> list[str]:
    notes = (
        ordering.awaited and f"on {ordering.awaited}",
        ordering.payments and f"the price is the total of {ordering.payments}",
        ordering.least > ordering.step and f"at least {ordering.least} to an order",
        ordering.step > 1 and f"sold in multiples of {ordering.step}",
    )
    return [note for note in notes if note]


def _mentions(met: list[Constraint], item: Item) -> str:
    product = item.product
    text = terms(" ".join((product.title, product.description, *product.tags, *item.facts.values())))
    wanted = (c.values for c in met if c.attribute == FEATURE and not c.is_exclusion)
    found = [next((value for value in values if contains(text, terms(value))), "") for values in wanted]
    return f"listed as {joined(f'“{words}”' for words in found if words)}" if any(found) else ""


def _reason(constraint: Constraint, item: Item, profile: Profile) -> str:
    """How a product meets a constraint, in the product's own figures. Empty where there is nothing to add."""
    facet, price = profile.facet(constraint.attribute), item.variant.price
    if facet.name == PRICE:
        if constraint.op in (*LEANINGS, *SORTS):
            return "among the cheaper ones" if constraint.op is Op.LOW else ""
        if constraint.ceiling is None or constraint.amount is None:
            return "in your price range"
        spare = constraint.amount - price
        if not 1 <= spare <= price:
            return "well within budget" if spare > price else "within budget"
        return f"{show_money(spare.to_integral_value(ROUND_FLOOR), profile.currency)} under budget"
    if constraint.is_exclusion or facet.name == SALE:
        return ""
    if facet.name == MODEL or facet.name not in item.facts:
        return describe(constraint, profile) if constraint.values else ""
    text = item.facts[facet.name]
    return fact(facet, text.rpartition(">")[2].strip() if facet.name == CATEGORY else text, constraint.unit)


def _standing(item: Item, profile: Profile) -> str:
    """What shoppers made of it, which is what orders products that fit equally well."""
    rating, reviews = (profile.facet(role) for role in ("rating", "reviews"))
    stars, count = (facet.numbers.get(item.facts.get(facet.name, "")) for facet in (rating, reviews))
    if stars is None:
        return ""
    return f"rated {stars:g}" + (f" in {count:,.0f} reviews" if count and count > 1 else "")


def shortfall(constraint: Constraint, item: Item, profile: Profile) -> str:
    facet, wanted = profile.facet(constraint.attribute), describe(constraint, profile)
    if constraint.ceiling is not None and constraint.amount is not None:
        over = item.variant.price - constraint.amount
        return f"{show_money(over, profile.currency)} over your budget" if over else f"not {wanted}"
    if facet.name == FITS:
        return "not listed as compatible"
    if facet.name in (SALE, TAG):
        return f"not {wanted}"
    if constraint.is_exclusion and (facet.name == INGREDIENT or facet.role == MATERIAL):
        return f"not listed as free of {joined(constraint.values, 'or')}"
    if facet.name == BRAND and not item.product.brand:
        return "brand not listed"
    if constraint.is_exclusion and facet.name in (BRAND, CATEGORY, MODEL):
        return f"you said {wanted}"
    if facet.name in (PRICE, BRAND, CATEGORY, MODEL):
        return f"not {wanted}"
    if facet.name not in item.facts:
        return f"{facet.label} not listed" if facet.values and not facet.attribute.derived else f"{wanted} not listed"
    has = fact(facet, item.facts[facet.name], constraint.unit)
    if facet.kind is Kind.BOOLEAN:
        return has
    return f"only {has}" if constraint.op in LOWER and constraint.amount else f"{has}, not {wanted}"
