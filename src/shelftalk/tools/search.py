"""Search. Its constraints come from the ledger, never from the caller."""

from dataclasses import replace

from shelftalk.catalog_db.fits import fitting
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import CATEGORY, FEATURE, FITS, SIMILAR
from shelftalk.replies.asking import question
from shelftalk.replies.cards import IN_STOCK, card, reasons, shortfall
from shelftalk.search.finding import ENOUGH, Found, find, find_related
from shelftalk.search.parts import Part
from shelftalk.search.plan import Plan, make_plan
from shelftalk.search.query import MOST_PASSED, Query, make_query, moved_on
from shelftalk.search.questions import choose_topic
from shelftalk.search.ranking import Hit, Ranking
from shelftalk.search.routes import RELATED, Searcher
from shelftalk.state.constraints import LEANINGS, Constraint
from shelftalk.state.ledger import Retract
from shelftalk.state.memory import Listing, Memory, Said
from shelftalk.state.outcomes import Remark, Results
from shelftalk.state.turn import Card, Question
from shelftalk.text.words import terms
from shelftalk.tools.preferences import Step, edit

RUNNERS_UP = 30


def search(
    memory: Memory,
    shelf: Shelf,
    *,
    limit: int,
    more: bool = False,
    said: tuple[Said, ...] = (),
    searcher: Searcher = Searcher(),  # noqa: B008  # it is frozen
) -> Step:
    last = memory.listing
    # A next page only makes sense while the list is the same one.
    paging = more and bool(last.variant_ids) and memory.turn not in memory.ledger.changes
    memory = memory if paging else moved_on(memory, said)
    wanted, query = tuple(memory.ledger.in_force), make_query(memory)
    closed = frozenset(memory.ledger.settled - {FEATURE} | set(memory.asked))
    vectors = searcher.meaning.version if searcher.meaning and query.is_loose else None
    asked = wanted, query, closed, limit, last.start + len(last.variant_ids) if paging else 0, last.start * paging
    key = (*asked, shelf.stock_version, searcher.without, vectors)
    results = shelf.edition.searches.fetch(key, lambda: _results(shelf, searcher, *asked))
    cards = results.products or results.nearest
    results = replace(results, unchanged=tuple((card.id, card.variant_id) for card in cards) == last.variant_ids)
    return _remembering(memory, results, cards), [results]


def page(memory: Memory, shelf: Shelf, searcher: Searcher, start: int, limit: int) -> Results:
    """Any page of the list, for a caller that keeps no thread."""
    return _results(shelf, searcher, tuple(memory.ledger.in_force), make_query(memory), frozenset(), limit, start, 0)


def search_by_meaning(memory: Memory, shelf: Shelf, limit: int, said: tuple[Said, ...], searcher: Searcher) -> Step:
    """For words that no listing has: the vectors may still know something near."""
    if said and searcher.meaning and searcher.meaning.version:
        searched, outcomes = search(memory, shelf, limit=limit, said=said, searcher=searcher)
        if any(isinstance(outcome, Results) and outcome.by_meaning for outcome in outcomes):
            return searched, outcomes
    return memory, [Remark("unclear")]


def _results(
    shelf: Shelf,
    searcher: Searcher,
    wanted: tuple[Constraint, ...],
    query: Query,
    closed: frozenset[str],
    limit: int,
    start: int,
    last_start: int,
) -> Results:
    plan = make_plan(list(wanted), shelf)
    found = find(plan, shelf, query, searcher)
    ranking, start = found.ranking, 0 if found.over_ceiling else start
    skipped = 0  # products on the pages before this ranking's
    if start >= ranking.size > 0 and (related := find_related(found, plan, shelf, query, searcher)) and related.size:
        ranking, skipped = related, ranking.size
    exhausted = start > 0 and start - skipped >= ranking.size
    if exhausted:
        start = last_start if 0 <= last_start - skipped < ranking.size else skipped
    not_sold = not found.total and any(constraint.attribute == CATEGORY for constraint in plan.not_carried)
    size = min(limit, ENOUGH) if found.over_ceiling or not_sold or _none_fits(found, wanted) else limit
    hits = list(map(ranking.hit, ranking.page(start - skipped, size)))
    items = shelf.items([hit.variant for hit in hits])
    cards = [_card(hit, item, plan, shelf) for hit, item in zip(hits, items, strict=True)]
    missed = (condition.constraint for hit in hits for condition in hit.missed)
    unknown = (condition.constraint for hit in hits for condition in hit.unknown)
    asks = Part.QUESTIONS not in searcher.without and (found.total > ENOUGH or not_sold)
    return Results(
        products=[] if found.over_ceiling else cards,
        nearest=cards if found.over_ceiling else [],
        total=found.total,
        start=start,
        remaining=max(0, ranking.size + skipped - start - len(cards)),
        exhausted=exhausted,
        relaxed=[constraint for constraint in dict.fromkeys(missed) if not constraint.never_relaxed],
        not_carried=plan.not_carried,
        unverified=[*plan.unverified, *dict.fromkeys(unknown)],
        unmet_wishes=_unmet_wishes(plan, hits),
        exact_from=found.exact_from,
        question=_question(found, query, closed - {CATEGORY} if not_sold else closed, shelf) if asks else None,
        ordered_by=_ordered_by(ranking),
        by_meaning=ranking.routes.best_cosine >= RELATED
        and not set(query.latest or query.words) & shelf.profile.words.keys(),
    )


def _none_fits(found: Found, wanted: tuple[Constraint, ...]) -> bool:
    return not found.total and any(constraint.attribute == FITS for constraint in wanted)


def _ordered_by(ranking: Ranking) -> str:
    if "passed over" in ranking.tiers:
        return "unseen"
    return "variety" if ranking.is_varied else "rating" if "rating" in ranking.tiers else ""


def _remembering(memory: Memory, results: Results, cards: list[Card]) -> Memory:
    # What the store does not carry is said once, and does not weigh on every later list.
    memory = edit(memory, *(Retract(constraint.attribute, constraint.values) for constraint in results.not_carried))
    lacking = {word for constraint in results.not_carried for value in constraint.values for word in terms(value)}
    pending = results.question.attribute if results.question else ""
    seen = (*(memory.seen if results.start else ()), *(card.id for card in results.products))
    update = {
        "listing": Listing(variant_ids=tuple((card.id, card.variant_id) for card in cards), start=results.start),
        "discussed": (),
        "favourite": None,
        "basket": memory.basket.model_copy(update={"in_hand": False, "on_show": False}),
        "seen": seen[-MOST_PASSED:],
        "wording": tuple(said for said in memory.wording if lacking.isdisjoint(terms(said.text))),
        "pending": pending,
        "options": tuple(results.question.options) if results.question and pending == FEATURE else (),
        "offered_budget": results.budget_needed,
        "asked": (*memory.asked, pending) if pending and pending not in memory.asked else memory.asked,
    }
    return memory.model_copy(update=update)


def _card(hit: Hit, item: Item, plan: Plan, shelf: Shelf) -> Card:
    short = {condition.constraint.attribute for condition in hit.missed}
    met = [*filter(None, [plan.order]), *(c.constraint for c in hit.met if c.constraint.attribute not in short)]
    fits = (fitting(c.values[0], c.product, shelf)[item.product_key] for c in met if c.attribute == FITS)
    evidence = [f"listed as fitting: “{words}”" for words in fits]
    why = reasons([c for c in met if c.attribute not in (FITS, SIMILAR)], item, shelf.profile)
    unmet = [shortfall(condition.constraint, item, shelf.profile) for condition in (*hit.missed, *hit.unknown)]
    return card(
        item,
        shelf.profile,
        [*evidence, *(why if why != [IN_STOCK] or not evidence else ())],
        list(dict.fromkeys(unmet)),
    )


def _unmet_wishes(plan: Plan, hits: list[Hit]) -> list[Constraint]:
    met = {condition for hit in hits for condition in hit.met}
    stated = [
        w for w in plan.wishes if not w.purpose and w.constraint.op not in LEANINGS and w.constraint.ceiling is None
    ]
    return [wish.constraint for wish in stated if hits and wish not in met and not wish.constraint.is_exclusion]


def _question(found: Found, query: Query, closed: frozenset[str], shelf: Shelf) -> Question | None:
    """About the products that are still in the running; none once one stands alone ahead."""
    ranking = found.ranking
    running = ranking.leaders()
    if (count := shelf.arrays.count_products(running)) <= 1:
        return None
    if count <= ENOUGH:
        running = ranking.variants[ranking.page(0, RUNNERS_UP)]
    topic = choose_topic(running, closed, shelf, query.words)
    return question(topic.facet, topic.answers, shelf.profile.currency) if topic else None
