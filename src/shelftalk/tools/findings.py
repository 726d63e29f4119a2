"""The sentence that answers a question on products. Where the catalog is silent, it says so."""

import re
from math import isnan
from statistics import fmean

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.fits import fitting
from shelftalk.catalog_db.shelf import Item
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.options import chosen_options, having
from shelftalk.interpreters.rules.references import Pointed, point_at
from shelftalk.money import show_money
from shelftalk.products import PRICE, USE_CASE, Kind
from shelftalk.replies.phrases import describe, fact, joined, sentence, shortened
from shelftalk.replies.shopping import values_of, what_is_left
from shelftalk.search.plan import make_plan
from shelftalk.state.commands import Describe
from shelftalk.state.constraints import LEANINGS, Constraint
from shelftalk.state.memory import Memory
from shelftalk.text.packs import Direction
from shelftalk.text.words import contains, is_function_word, terms
from shelftalk.tools.comparing import Subjects, by_interest

MOST_POINTS = 4


def findings(subjects: Subjects, command: Describe, asked: list[str], memory: Memory) -> tuple[list[str], list[Item]]:
    """With the products that they single out."""
    facets, each = list(map(subjects.shelf.profile.facet, asked)), range(len(subjects.items))
    match command.aspect:
        case "compare":
            return [], []
        case "best" | "least" if facets:
            return _extreme(subjects, facets[0], "high" if command.aspect == "best" else "low")
        case "range":
            return [_price_range(subjects)], []
        case "value":
            return _best_value(subjects)
        case "pros_and_cons":
            return [_pros_and_cons(subjects, n, memory) for n in each], []
        case "fits" if command.values:
            return [_fit(subjects, n, command.values[-1], memory) for n in each], []
    of_options = any(facet.attribute.option for facet in facets)
    if of_options or (command.aspect == "stock" and not facets):
        return [_stock(subjects, n, command.values, facets) for n in each], []
    said = [_checked(subjects, n, value, facets) for value in command.values for n in each]
    unknown = [facet.label for facet in facets if all(subjects.shown(n, facet) is None for n in each)]
    return [
        *filter(None, said),
        *[f"I don't know the {joined(unknown)}: it isn't listed."] * (bool(unknown) and not command.values),
    ], []


def _extreme(subjects: Subjects, facet: Facet, direction: Direction) -> tuple[list[str], list[Item]]:
    each = range(len(subjects.items))
    known, best = [n for n in each if subjects.shown(n, facet)], subjects.best(facet, direction)
    missing = f" It isn't listed for {subjects.tags([n for n in each if n not in known])}." * (
        0 < len(known) < len(each)
    )
    if not known:
        return [f"I don't know: the {facet.label} isn't listed for these."], []
    if not best:
        same = len(known) > 1 and len({subjects.shown(n, facet) for n in known}) == 1
        return [
            f"They are level on {facet.label}.{missing}" if same else f"I can't rank them on {facet.label}.{missing}"
        ], []
    quality = facet.concept.high if direction == "high" else facet.concept.low
    title = (
        f"the {quality.most[0]}" if quality.most else f"{'top' if direction == 'high' else 'lowest'} on {facet.label}"
    )
    verb = "is" if len(best) == 1 else "are jointly"
    text = f"{sentence(subjects.tags(best))} {verb} {title}: {subjects.shown(best[0], facet)}.{missing}"
    return [text], [subjects.items[n] for n in best]


def _price_range(subjects: Subjects) -> str:
    prices = [item.variant.price for item in subjects.items if not item.variant.on_request]
    if not prices:
        return "These are priced on request."
    lowest, highest = (show_money(end(prices), subjects.shelf.profile.currency) for end in (min, max))
    return f"These run from {lowest} to {highest}." if lowest != highest else f"The price is {lowest}."


def _graded(subjects: Subjects) -> list[tuple[Facet, Direction]]:
    """The main specifications that have a better end."""
    profile = subjects.shelf.profile
    names = dict.fromkeys(name for item in subjects.items for name in by_interest([item], profile))
    facets = (facet for facet in map(profile.facet, names) if facet.concept.headline or facet.concept.high.says)
    return [(facet, direction) for facet in facets if (direction := subjects.merit(facet))]


def _standing(subjects: Subjects, index: int, facet: Facet, direction: Direction) -> float | None:
    """From 0 to 1: the share of the others that it beats, with a tie as half."""
    numbers = subjects.shelf.arrays.magnitudes(facet)
    own, others = (
        numbers[subjects.items[index].key],
        [numbers[i.key] for n, i in enumerate(subjects.items) if n != index],
    )
    others = [other for other in others if not isnan(other)]
    if isnan(own) or not others:
        return None
    return fmean(0.5 if own == other else (own > other) == (direction == "high") for other in others)


def _best_value(subjects: Subjects) -> tuple[list[str], list[Item]]:
    priced, graded = [n for n, item in enumerate(subjects.items) if item.variant.price], _graded(subjects)
    if len(priced) < 2:
        return ["I need at least two priced products to weigh up value."], []

    def worth(n: int) -> float:
        standings = [_standing(subjects, n, facet, direction) or 0 for facet, direction in graded]
        return (1 + fmean(standings or [0])) / float(subjects.items[n].variant.price)

    pick = max(priced, key=worth)
    price = subjects.shown(pick, subjects.shelf.profile.facet(PRICE))
    basis = (
        f"Weighing {joined(facet.label for facet, _ in graded[:5])} against price"
        if graded
        else "With only prices to go by"
    )
    return [f"{basis}, {subjects.tag(pick)} is the best value, at {price}."], [subjects.items[pick]]


def _pros_and_cons(subjects: Subjects, index: int, memory: Memory) -> str:
    """Against the others under discussion, or for one product, against the list."""
    item, shelf = subjects.items[index], subjects.shelf
    rivals = subjects.items if len(subjects.items) > 1 else filter(None, shelf.items_by_id(memory.listing.variant_ids))
    field = Subjects([item, *(own for own in rivals if own.product.id != item.product.id)], [], subjects.wanted, shelf)
    pros, cons = list[str](), list[str]()
    for facet, direction in ((shelf.profile.facet(PRICE), "low"), *_graded(field)):
        standing = _standing(field, 0, facet, direction)
        text = f"price ({field.shown(0, facet)})" if facet.name == PRICE else f"{facet.label} ({field.shown(0, facet)})"
        if standing is not None and abs(standing - 0.5) >= 0.2:
            (pros if standing > 0.5 else cons).append(text)
    if not pros and not cons:
        return f"{sentence(subjects.tag(index))}: the listings give me nothing that sets it above or below the others."
    good, bad = (joined(points[:MOST_POINTS]) or "none that is listed" for points in (pros, cons))
    return f"{sentence(subjects.tag(index))}, against the others here. Pros: {good}. Cons: {bad}."


def _fit(subjects: Subjects, index: int, other: str, memory: Memory) -> str:
    reference = point_at(other, Context(subjects.shelf, memory))
    product = reference.items[0].product if isinstance(reference, Pointed) else None
    fits = fitting(other, "", subjects.shelf) | (fitting(product.title, product.id, subjects.shelf) if product else {})
    evidence = fits.get(subjects.items[index].product_key)
    tag = subjects.tag(index)
    return (
        f"Yes, {tag} is listed as fitting: “{evidence}”."
        if evidence
        else f"No listing says that {tag} fits it, so I can't confirm that."
    )


def _stock(subjects: Subjects, index: int, values: list[str], facets: list[Facet]) -> str:
    item, tag = subjects.items[index], sentence(subjects.tag(index))
    variants = subjects.shelf.variants_of(item.product.id)
    left = [own for own in variants if own.in_stock]
    chosen, unread = chosen_options(terms(" ".join(values)), variants, subjects.shelf.profile)
    if unread and item.variant.options:
        return f"{tag} is not available in {joined(values)}. In stock: {what_is_left(left)}."
    if not (wanted := having(left, chosen)):
        return f"{tag} is sold out in {joined(values)}. In stock: {what_is_left(left)}."
    options = [facet for facet in facets if facet.name in item.variant.options]
    counts = [own.variant.stock for own in wanted]
    count = f" ({sum(filter(None, counts))} left)" if None not in counts and (chosen or not options) else ""
    if not item.variant.options:
        return f"{tag} is in stock{count}{', in one version only' * bool(facets)}."
    choice = joined(values_of(wanted, options[0].name)) if len(options) == 1 and not chosen else what_is_left(wanted)
    return f"{tag} is in stock in {choice}{count}."


def _checked(subjects: Subjects, index: int, value: str, facets: list[Facet]) -> str:
    """Yes, no, or that the listing doesn't say. A listing's own words are quoted, since they may deny it."""
    item, tag, profile = subjects.items[index], subjects.tag(index), subjects.shelf.profile
    if value in profile.purposes:
        return _suitability(subjects, index, value)
    for facet in (facet for facet in facets if facet.name in item.facts and facet.kind is Kind.TEXT):
        has = subjects.shelf.arrays.values(facet)[item.key] in facet.matching(value)
        return f"{'Yes' if has else 'No'}, {tag} is listed as {shortened(fact(facet, item.facts[facet.name]), 80)}."
    product, words = item.product, [word for word in terms(value) if not is_function_word(word)]
    lines = [*(f"{name}: {text}" for name, text in item.facts.items()), product.title, *product.tags]
    lines += re.split(r"(?<=[.!?])\s+|\n| \| ", product.description)
    quoted = next((line for line in lines if words and all(contains(terms(line), (word,)) for word in words)), "")
    if quoted:
        return f"The listing for {tag} says: “{shortened(quoted, 160)}”"
    return f"I don't know: the listing for {tag} doesn't mention “{value}”."


def _suitability(subjects: Subjects, index: int, purpose: str) -> str:
    shelf, item = subjects.shelf, subjects.items[index]
    wishes = make_plan([Constraint(attribute=USE_CASE, values=(purpose,), hard=False)], shelf).wishes
    needs = {
        describe(w.constraint, shelf.profile): shelf.arrays.meeting(w.criterion)[item.key]
        for w in wishes
        if w.constraint.op not in LEANINGS
    }
    has, lacks = (joined(text for text, met in needs.items() if met == wanted) for wanted in (True, False))
    if not needs:
        return f"The listing for {subjects.tag(index)} gives me nothing to judge {purpose} by."
    parts = filter(None, (has and f"has {has}", lacks and f"isn't listed with {lacks}"))
    return f"Of what I'd look for in {purpose}, {subjects.tag(index)} {', but '.join(parts)}."
