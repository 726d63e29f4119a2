"""Search. Its constraints come from the ledger, never from the caller."""

from shelftalk.catalog_db.shelf import Item, Offer, Shelf
from shelftalk.products import CATEGORY
from shelftalk.replies.asking import question
from shelftalk.replies.cards import card, reasons, shortfall
from shelftalk.search.finding import ENOUGH, find
from shelftalk.search.plan import Plan, make_plan
from shelftalk.search.questions import choose_topic
from shelftalk.search.ranking import Hit
from shelftalk.state.constraints import LEANINGS, Constraint
from shelftalk.state.ledger import Retract
from shelftalk.state.memory import Listing, Memory
from shelftalk.state.outcomes import Results
from shelftalk.state.turn import Card, Question
from shelftalk.tools.preferences import Step, edit


def search(memory: Memory, shelf: Shelf, *, limit: int, more: bool = False) -> Step:
    plan = make_plan(memory.ledger.in_force, shelf)
    found, last = find(plan, shelf), memory.listing
    # A next page only makes sense while the list is the same one.
    paging = more and bool(last.variant_ids) and memory.turn not in memory.ledger.changes and not found.over_ceiling
    start = last.start + len(last.variant_ids) if paging else 0
    exhausted = paging and start >= len(found.ranked)
    if exhausted:
        start = last.start if last.start < len(found.ranked) else 0
    not_sold = not found.exact and any(constraint.attribute == CATEGORY for constraint in plan.not_carried)
    size = min(limit, ENOUGH) if found.over_ceiling or not_sold else limit
    hits = [found.ranking.hit(offer) for offer in found.ranked[start : start + size]]
    items = shelf.items([hit.offer.variant for hit in hits])
    cards = [_card(hit, item, plan, shelf) for hit, item in zip(hits, items, strict=True)]
    missed = (condition.constraint for hit in hits for condition in hit.missed)
    unknown = (condition.constraint for hit in hits for condition in hit.unknown)
    results = Results(
        products=[] if found.over_ceiling else cards,
        nearest=cards if found.over_ceiling else [],
        total=found.total,
        start=start,
        remaining=max(0, len(found.ranked) - start - len(cards)),
        exhausted=exhausted,
        relaxed=[constraint for constraint in dict.fromkeys(missed) if not constraint.never_relaxed],
        not_carried=plan.not_carried,
        unverified=[*plan.unverified, *dict.fromkeys(unknown)],
        unmet_wishes=_unmet_wishes(plan, hits),
        exact_from=found.exact_from,
        unchanged=tuple((card.id, card.variant_id) for card in cards) == last.variant_ids,
        question=_next_question(found.ranked if not_sold else found.exact, memory, shelf, reopen=not_sold),
    )
    return _remembering(memory, results, cards), [results]


def _remembering(memory: Memory, results: Results, cards: list[Card]) -> Memory:
    # What the store does not carry is said once, and does not weigh on every later list.
    memory = edit(memory, *(Retract(constraint.attribute, constraint.values) for constraint in results.not_carried))
    pending = results.question.attribute if results.question else ""
    update = {
        "listing": Listing(variant_ids=tuple((card.id, card.variant_id) for card in cards), start=results.start),
        "focus": (),
        "pending": pending,
        "offered_budget": results.budget_needed,
        "asked": (*memory.asked, pending) if pending and pending not in memory.asked else memory.asked,
    }
    return memory.model_copy(update=update)


def _card(hit: Hit, item: Item, plan: Plan, shelf: Shelf) -> Card:
    short = {condition.constraint.attribute for condition in hit.missed}
    met = [*filter(None, [plan.order]), *(c.constraint for c in hit.met if c.constraint.attribute not in short)]
    unmet = [shortfall(condition.constraint, item, shelf.profile) for condition in (*hit.missed, *hit.unknown)]
    return card(item, shelf.profile, reasons(met, item, shelf.profile), list(dict.fromkeys(unmet)))


def _unmet_wishes(plan: Plan, hits: list[Hit]) -> list[Constraint]:
    met = {condition for hit in hits for condition in hit.met}
    stated = [
        w for w in plan.wishes if not w.purpose and w.constraint.op not in LEANINGS and w.constraint.ceiling is None
    ]
    return [wish.constraint for wish in stated if hits and wish not in met and not wish.constraint.is_exclusion]


def _next_question(offers: list[Offer], memory: Memory, shelf: Shelf, *, reopen: bool) -> Question | None:
    if len({offer.product for offer in offers}) <= ENOUGH:
        return None
    closed = memory.ledger.settled | set(memory.asked)
    topic = choose_topic(offers, closed - {CATEGORY} if reopen else closed, shelf)
    return question(topic.facet, topic.answers, shelf.profile.currency) if topic else None
