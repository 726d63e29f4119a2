"""What to say about a list of search results."""

from collections import Counter
from decimal import Decimal

from shelftalk.catalog_db.profile import Profile
from shelftalk.money import show_money
from shelftalk.products import BRAND, CATEGORY, FEATURE, FITS, PRICE, SIMILAR, USE_CASE, full_name, with_options
from shelftalk.replies.phrases import counted, describe, is_regular, joined, plural, sentence
from shelftalk.state.constraints import SORTS, Constraint
from shelftalk.state.turn import Card
from shelftalk.text.languages import ENGLISH, Language
from shelftalk.tools.outcomes import Results

NAMED_EXAMPLES = 6
_ORDERS = {
    "rating": "The best rated first:",
    "variety": "Here is a range to start with:",
    "unseen": "First, some that you haven't seen:",
    "": "Here are a few to start with:",
}


def lead(results: Results, in_force: list[Constraint], profile: Profile) -> str:
    """What was understood, and how well the store meets it."""
    if results.exhausted:
        return "That's all there is for these preferences. Here are the last ones again:"
    if results.start and results.start >= results.total > 0 and (results.relaxed or results.guessed):
        return "That's all the exact matches. These come close:"
    if results.start:  # each page is numbered from 1, as its cards are
        return f"Here are {len(results.products)} more:" if results.products[1:] else "Here is one more:"
    known = (c for c in in_force if c not in results.unverifiable and c not in results.not_carried)
    checked = [c.model_copy(update={"hard": True}) if c in results.guessed else c for c in known]
    if results.nearest:
        return _nothing_affordable(results, checked, profile)
    if not results.products:
        return f"Nothing in stock is left after your exclusions. {stock_in_trade(profile)}"
    if results.guessed and not (results.total or results.relaxed):
        return f"I found no {_wanted(results.guessed, profile)} as such. These come nearest:"
    if not (results.total or results.relaxed):
        return "These don't mention it, at least:"
    has_a_purpose = any(constraint.attribute == USE_CASE for constraint in in_force)  # which was understood
    if results.by_meaning and not (results.relaxed or has_a_purpose):
        return "No listing uses those words, so these are the nearest in meaning:"
    if results.relaxed:
        return _relaxed(results, checked, profile)
    return _found(results, checked, profile)


def caveats(results: Results, profile: Profile) -> list[str]:
    """What the store lacks, and what could not be checked."""
    notes = []
    if results.not_carried:
        missing = joined((describe(constraint, profile) for constraint in results.not_carried), "or")
        kinds = any(constraint.attribute == CATEGORY for constraint in results.not_carried)
        notes.append(f"We don't carry {missing}. {stock_in_trade(profile) if kinds else _brands(profile)}".strip())
    if results.sold_out:
        notes.append(
            ENGLISH.say("lists.sold_out", wanted=joined(f"“{describe(own, profile)}”" for own in results.sold_out))
        )
    if results.unverifiable:
        demands = joined(f"“{describe(constraint, profile)}”" for constraint in results.unverifiable)
        notes.append(f"I can't verify {demands} from our listings, so please check that before you buy.")
    if unmet := [own for own in results.unmet_wishes if own not in results.unsaid]:
        wishes = joined((describe(constraint, profile).removeprefix("with ") for constraint in unmet), "or")
        notes.append(f"None of these is listed with {wishes}.")
    return notes


def product_name(card: Card) -> str:
    return full_name(card.title, card.brand)


def price_tag(card: Card, language: Language = ENGLISH) -> str:
    if card.price is None:
        return language.say("words.price_on_request")
    price = show_money(card.price, card.currency)
    return language.say("words.price_from", price=price) if card.price_from else price


def product_line(position: int, card: Card, language: Language = ENGLISH, instead: list[str] | None = None) -> str:
    """A card's reasons are in English, so another language's line goes without them."""
    name, unmet = with_options(product_name(card), card.options), "; ".join(card.unmet)
    was = f" ({language.say('words.was', price=show_money(card.list_price, card.currency))})" if card.list_price else ""
    line = f"{f'{position}.' if position else '-'} {name}: {price_tag(card, language)}{was}."
    points = instead if instead is not None else card.reasons if language.is_english else []
    why = f" {sentence(', '.join(points))}." if points else ""
    misses = f" {language.say('words.misses', wanted=unmet)}" if unmet and not language.is_english else ""
    misses = f" But: {unmet}." if unmet and language.is_english else misses
    return line + why + misses


def stock_in_trade(profile: Profile) -> str:
    """What the store does sell."""
    if not profile.products:
        return "This shop has no products yet."
    lowest, highest = (show_money(price, profile.currency) for price in profile.prices)
    kinds = joined(commonest_kinds(profile)) or counted(profile.products, "product")
    return f"We sell {kinds}, from {lowest} to {highest}."


def commonest_kinds(profile: Profile) -> list[str]:
    return [plural(profile.sole_kind)] if profile.sole_kind else _commonest(CATEGORY, profile)


def _commonest(attribute: str, profile: Profile) -> list[str]:
    counts = Counter[str]()
    for value in profile.facet(attribute).values:
        counts[value.leaf] += value.products
    names = [name for name, _ in counts.most_common(NAMED_EXAMPLES)]
    return [*names, "more"] if len(counts) > len(names) else names


def _brands(profile: Profile) -> str:
    brands = _commonest(BRAND, profile)
    return f"We do have {joined(brands)}." if brands else ""


def _wanted(constraints: list[Constraint], profile: Profile) -> str:
    """Constraints as a list, with the exclusions of one attribute said together."""
    merged: dict[object, Constraint] = {}
    for constraint in sorted(constraints, key=lambda c: (c.is_exclusion, c.attribute != CATEGORY)):
        key = constraint.attribute if constraint.is_exclusion and not constraint.product else constraint
        earlier = merged[key].values if key in merged else ()
        merged[key] = constraint.model_copy(update={"values": (*earlier, *constraint.values)})
    return ", ".join(describe(constraint, profile) for constraint in merged.values())


def _counted(count: int, checked: list[Constraint], profile: Profile) -> tuple[str, list[Constraint]]:
    """ "41 laptops", and the hard constraints that this leaves to be said."""
    hard = [c for c in checked if c.hard]
    kinds = [c for c in hard if c.attribute == CATEGORY and not c.is_exclusion and len(c.values) == 1]
    noun = kinds[0].values[0].lower() if kinds else profile.sole_kind or "product"
    if kinds and (count == 1) == noun.endswith("s") and (count == 1 or not is_regular(noun)):
        return counted(count, "product"), hard
    return counted(count, noun), [c for c in hard if c not in kinds]


def _found(results: Results, checked: list[Constraint], profile: Profile) -> str:
    things, hard = _counted(results.total, checked, profile)
    verb = "fits" if results.total == 1 else "fit"
    opening = f"{things} {verb}: {_wanted(hard, profile)}." if hard else f"We have {things}."
    if results.guessed and results.total < len(results.products):
        return f"{opening} Here {'it is' if results.total == 1 else 'they are'}, with what else comes near your words:"
    soft = [c for c in checked if not c.hard and c not in results.unmet_wishes]
    words = " ".join(c.values[0] for c in soft if c.attribute == FEATURE and not c.is_exclusion)
    if words and not profile.sole_kind and len(soft) == len(checked) and all(c.attribute == FEATURE for c in soft):
        return f"Here is what best matches “{words}”:"
    ordering = _ordering(soft, results, profile)
    return f"{opening} {'My picks stay the same:' if results.unchanged and ordering else ordering}".strip()


def _ordering(soft: list[Constraint], results: Results, profile: Profile) -> str:
    purposes = joined(value for c in soft if c.attribute == USE_CASE and not c.is_exclusion for value in c.values)
    order = next((describe(c, profile) for c in soft if c.op in SORTS), "")
    like = joined(describe(c, profile) for c in soft if c.attribute == SIMILAR)
    wishes = [c for c in soft if c.attribute not in (USE_CASE, SIMILAR) and c.op not in SORTS]
    liked = joined(
        f"“{c.values[0]}”" if c.attribute == FEATURE and not c.is_exclusion else describe(c, profile) for c in wishes
    )
    if purposes or liked or like:
        picks = " ".join(filter(None, (like, purposes and f"for {purposes}", liked and f"favoring {liked}")))
        return f"My picks {picks.replace(' favoring', ', favoring')}{', ' + order if order else ''}:"
    if order:
        return f"{sentence(order)}:"
    return "" if results.total == len(results.products) else _ORDERS[results.ordered_by]


def _relaxed(results: Results, checked: list[Constraint], profile: Profile) -> str:
    loosened = [
        constraint for constraint in results.relaxed if constraint not in (*results.not_carried, *results.sold_out)
    ]
    if not loosened:
        return "In case they help, here is what we have instead:"
    if not results.total and (fit := next((c for c in loosened if c.attribute == FITS), None)):
        kept = _wanted([c for c in checked if c.hard and c != fit], profile)
        listing = f"No listing ({kept})" if kept else "No listing"
        return f"{listing} says that it is {describe(fit, profile)}, so I can't vouch for these:"
    things, hard = _counted(results.total, checked, profile)
    opening = f"Only {things} {'fits' if results.total == 1 else 'fit'}" if results.total else "Nothing fits"
    price = results.exact_from and f" An exact match starts at {show_money(results.exact_from, profile.currency)}."
    fixed = [c for c in checked if c.never_relaxed]
    kept = joined("your exclusions" if c.is_exclusion else "your budget" for c in fixed)
    eased = joined(_requirement(constraint, profile) for constraint in loosened)
    return (
        f"{opening} exactly ({_wanted(hard, profile)}).{price or ''}"
        f" To show you the closest, I relaxed {eased}{', and kept to ' + kept if kept else ''}:"
    )


def _requirement(constraint: Constraint, profile: Profile) -> str:
    if constraint.attribute in (FEATURE, PRICE, FITS):
        return f"“{describe(constraint, profile)}”"
    return f"the {profile.facet(constraint.attribute).label}"


def _nothing_affordable(results: Results, checked: list[Constraint], profile: Profile) -> str:
    ceiling = next(c for c in checked if c.attribute == PRICE and c.never_relaxed)
    kept = _wanted([c for c in checked if c != ceiling and (c.never_relaxed or c.attribute == CATEGORY)], profile)
    cheapest = show_money(results.nearest_price or Decimal(0), profile.currency)
    return (
        f"I have nothing for {describe(ceiling, profile)}{f' ({kept})' if kept else ''}."
        f" The nearest start at {cheapest}, above your budget:"
    )
