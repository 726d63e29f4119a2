"""What a model is told before it reads a message. Each part has a size of its own, so the whole is bounded."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import starmap
from typing import assert_never
from urllib.parse import unquote

from langchain_core.messages import AnyMessage, HumanMessage

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.model.hints import Hints
from shelftalk.interpreters.model.known import known_items
from shelftalk.interpreters.model.listings import headline, quoted
from shelftalk.money import show_money
from shelftalk.products import BRAND, CATEGORY, FEATURE, PRICE, USE_CASE, Kind, with_options
from shelftalk.prompts import clipped, fitting, tokens_in
from shelftalk.replies.phrases import describe, need_text
from shelftalk.replies.placeholders import handle_of
from shelftalk.state import questions as q
from shelftalk.state.memory import Memory
from shelftalk.tools.cart_prices import cart_of
from shelftalk.tools.compare import is_remarkable

STORE_TOKENS, CATEGORY_TOKENS, BRAND_TOKENS, VALUES_TOKENS = 850, 330, 90, 26
MESSAGE_TOKENS, TRANSCRIPT_TOKENS, SAID_TOKENS = 1400, 800, 130
LEDGER_TOKENS, LIST_TOKENS, EARLIER_TOKENS, CART_TOKENS, HINT_TOKENS = 160, 300, 200, 220, 120
SHARED_BY = 3  # a value that fewer products have may be the name of one, which a model must not see
_LIST_LINE = re.compile(r"^(?:\d+\. |- |\|).*\n?", re.MULTILINE)


@lru_cache(maxsize=4)
def store_briefing(profile: Profile) -> str:
    """It changes only with an import, so a provider can cache it."""

    def usefulness(facet: Facet) -> tuple[bool, bool, float]:
        weight = facet.attribute.products * (facet.concept.importance + 10 * facet.concept.ask)
        return facet.name in (CATEGORY, BRAND), bool(facet.role), weight

    listed = (
        own for own in profile.facets.values() if own.values and (own.role == "gender" or is_remarkable(own, profile))
    )
    facets = sorted(listed, key=usefulness, reverse=True)
    lowest, highest = (show_money(price, profile.currency) for price in profile.prices)
    lines = [
        f"The store has {profile.products:,} products{f' (each a {profile.sole_kind})' if profile.sole_kind else ''}."
        " Its attributes, with their commonest values:",
        f"{PRICE}: {profile.currency}, {lowest} to {highest}",
        f"{FEATURE}: a word or phrase anywhere in a listing",
        *([clipped(f"{USE_CASE}: {', '.join(profile.purposes)}", 60)] if profile.purposes else []),
    ]
    return "\n".join(fitting((*lines, *(_attribute(facet, profile) for facet in facets[:80])), STORE_TOKENS))


def _name_of(facet: Facet) -> str:
    return clipped(facet.role or facet.name, 10)


def _attribute(facet: Facet, profile: Profile) -> str:
    is_patchy = facet.attribute.products < profile.products / 2 and not facet.attribute.option
    name = _name_of(facet) + (" (often unlisted)" if is_patchy else "")
    if facet.kind is not Kind.TEXT:
        unit = "inch" if facet.attribute.unit == '"' else facet.attribute.unit
        return f"{name}: {'yes, no' if facet.kind is Kind.BOOLEAN else clipped(unit, 5) or 'number'}"
    counts = Counter[str]()
    for value in facet.values:
        counts[value.leaf] += value.products
    least = 1 if facet.name == CATEGORY and len(counts) <= profile.products / 2 else SHARED_BY
    names = (clipped(text, 12) for text, products in counts.most_common(200) if products >= least)
    examples = fitting(names, {CATEGORY: CATEGORY_TOKENS, BRAND: BRAND_TOKENS}.get(facet.name, VALUES_TOKENS))
    listed = "|".join((*examples, "...") if len(examples) < len(counts) else examples)
    return f"{name}{' (a last word alone takes in all that end in it)' if facet.name == CATEGORY else ''}: {listed}"


def turn_briefing(message: str, earlier: Sequence[AnyMessage], memory: Memory, shelf: Shelf, hints: Hints) -> str:
    profile, asked = shelf.profile, quoted(message, MESSAGE_TOKENS)
    room = min(TRANSCRIPT_TOKENS, max(2 * SAID_TOKENS, MESSAGE_TOKENS - tokens_in(asked)))
    hinted = (f"{name} {quoted(describe(own, profile), 20)}" for name, own in hints.named.items())
    sections = {
        "Conversation so far": fitting(starmap(_said, enumerate(reversed(earlier))), room)[::-1],
        "Preferences in force": fitting(_preferences(memory, profile), LEDGER_TOKENS),
        **_products(memory, shelf),
        "Cart": fitting(_cart(memory, shelf), CART_TOKENS),
        "Open question": [clipped(_question(memory.question, profile), 90)] if memory.question else [],
        "Hints, from simple rules that are often wrong": fitting(hinted, HINT_TOKENS),
    }
    parts = (f"{title}:\n" + "\n".join(lines) for title, lines in sections.items() if lines)
    return "\n".join((*parts, f"Message: {asked}"))


def _said(age: int, message: AnyMessage) -> str:
    if isinstance(message, HumanMessage):
        return f"Shopper: {quoted(message.text, SAID_TOKENS)}"
    opening, _, closing = _LIST_LINE.sub("", message.text).strip().rpartition("\n\n")
    tokens = SAID_TOKENS if age else 2 * SAID_TOKENS - 30  # a message most often answers the last reply
    return f"You: {quoted(f'{clipped(opening, tokens - 30)} {closing}', tokens + 20)}"


def _preferences(memory: Memory, profile: Profile) -> Iterator[str]:
    for own in sorted(memory.ledger.in_force, key=lambda own: (not own.never_relaxed, not own.hard)):
        kind = "avoid" if own.hard and own.is_exclusion else "require" if own.hard else "wish"
        yield f"{kind} {_name_of(profile.facet(own.attribute))} {quoted(describe(own, profile), 25)}"
    yield from (f"in the set: {quoted(need_text(own, profile), 25)}" for own in memory.needs)
    if memory.wording:
        yield f"query {quoted(', '.join(said.text for said in memory.wording), 40)}"


def _products(memory: Memory, shelf: Shelf) -> dict[str, list[str]]:
    items, profile = known_items(memory, shelf), shelf.profile
    listed = {n: items.get(handle_of(ids[0])) for n, ids in enumerate(memory.listing.variant_ids, 1)}
    lines = (f"#{n} {headline(item, profile, 30)}" for n, item in listed.items() if item)
    recent = dict.fromkeys(handle_of(ids[0]) for ids in reversed((*memory.returned, *memory.talked_of)))
    others = (items[own] for own in recent if own in items and items[own] not in listed.values())
    return {
        "Last list": fitting(lines, LIST_TOKENS),
        "Seen earlier": fitting((headline(item, profile, 14) for item in others), EARLIER_TOKENS),
    }


def _cart(memory: Memory, shelf: Shelf) -> Iterator[str]:
    cart, currency = cart_of(memory.basket, shelf), shelf.profile.currency
    if cart.lines:
        yield f"total {show_money(cart.subtotal, currency)}"
    for note, lines in (("", cart.lines[::-1]), (" (saved for later)", cart.saved[::-1])):
        for line in lines:
            name = quoted(with_options(clipped(line.name or line.title, 16), line.options), 35)
            ids = f"line {handle_of(line.id, line.variant_id)} of {handle_of(line.id)}"
            yield f"{ids}: {line.quantity} × {name} {show_money(line.price, currency)}{note}"
    if memory.has_ordered:
        yield "An order has been placed in this conversation."


def _which_option(question: q.WhichOption) -> str:
    def handle(which: str) -> str:
        return handle_of(unquote(which.lstrip("@").partition("/")[0]))

    _, arguments = question.call
    product, later = handle(arguments["which"]), ", ".join(handle(others["which"]) for _, others in question.then)
    wanted = f"{arguments['action']} {product}, quantity {arguments.get('quantity', 1)}"
    return f"Which {quoted(question.option, 10)}, for the cart ({wanted}). Not added yet: {product} {later}"


def _question(question: q.OpenQuestion, profile: Profile) -> str:  # noqa: C901  # a line for each of a closed union
    match question:
        case q.AttributeQuestion():
            return f"About {_name_of(profile.facet(question.attribute))}."
        case q.BudgetOffer():
            return f"Whether to raise the budget to {show_money(question.amount, profile.currency)}."
        case q.WhichOption():
            return _which_option(question)
        case q.WhichProduct():
            return f"Which of these was meant: {', '.join(handle_of(ids[0]) for ids in question.candidates)}."
        case q.WhichHeading():
            return "Which policy they meant."
        case q.Unsettled():
            return f"What they meant by {quoted(question.doubts[0].text, 30)}."
        case q.MessageForm():
            return "Whether to leave a message for a person. Code takes it."
        case q.OrdersInView(numbers=numbers, to_cancel=to_cancel):
            return f"{'Which order to cancel' if to_cancel else 'None. You told of orders'}: {', '.join(numbers)}."
        case q.WhoseOrder():
            return "An order's number and email. Code reads both."
        case q.Offer() | q.OrderSummary():
            return "Your last one, not yet done. If this means yes, call again; for an order, have them tap yes."
        case _:
            assert_never(question)
