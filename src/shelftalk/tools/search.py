"""Search. Its constraints come from the ledger, never from the caller."""

from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise, zip_longest

from shelftalk.catalog_db.fits import fitting
from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import CATEGORY, FEATURE, FITS, INGREDIENT, PRICE, SIMILAR
from shelftalk.search.contents import contents_for
from shelftalk.search.explaining import deciding_tier
from shelftalk.search.finding import ENOUGH, Found, find, matching, sold_out, unconfirmed
from shelftalk.search.narrowing import Candidates
from shelftalk.search.parts import Part
from shelftalk.search.plan import Plan, make_plan
from shelftalk.search.query import MOST_PASSED, Query, make_query, moved_on
from shelftalk.search.questions import Topic, choose_topic
from shelftalk.search.ranking import Hit, Ranking
from shelftalk.search.routes import RELATED, Searcher
from shelftalk.state.constraints import LEANINGS, Constraint, Op
from shelftalk.state.ledger import Retract
from shelftalk.state.memory import Listing, Memory, Said
from shelftalk.state.needs import Need
from shelftalk.state.questions import AttributeQuestion, BudgetOffer, Unsettled
from shelftalk.text.words import terms
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Match, Remark, Results, Step

RUNNERS_UP = 30


@dataclass(frozen=True)
class SearchCall:
    more: bool = False
    said: tuple[Said, ...] = ()
    is_whole: bool = False  # `said` replaces the earlier wording, and no product is held back for having been seen
    only_if_near: bool = False  # no listing has these words, but the vectors may know something near
    within: Decimal | None = None  # a price that ranks this list alone


def search(call: SearchCall, context: ToolContext) -> Step:
    meaning = context.searcher.meaning
    if call.only_if_near and not (call.said and meaning and meaning.version):
        return context.memory, [Remark("unclear")]
    memory, results = _searched(call, context)
    if call.only_if_near and not results.by_meaning:
        return context.memory, [Remark("unclear")]
    if isinstance(memory.just_asked, Unsettled):  # one question at a time
        results = replace(results, topic=None)
    return _remembering(memory, results), [results]


def _searched(call: SearchCall, context: ToolContext) -> tuple[Memory, Results]:
    memory, shelf, searcher, last = context.memory, context.shelf, context.searcher, context.memory.listing
    # A next page only makes sense while the list is the same one.
    paging = call.more and bool(last.variant_ids) and memory.turn not in memory.ledger.changes
    if not paging:
        memory = _reworded(memory, call.said) if call.is_whole else moved_on(memory, call.said)
    memory, own = _within_the_set(memory, shelf)
    wanted, query = (*memory.ledger.in_force, *own), make_query(memory)
    if call.within:
        wanted += (Constraint(attribute=PRICE, op=Op.AT_MOST, amount=call.within, hard=False),)
    closed = frozenset(memory.ledger.settled - {FEATURE} | set(memory.asked))
    vectors = searcher.meaning.version if searcher.meaning and query.is_loose else None
    asked = wanted, query, closed, context.limit, *((last.end, last.start) if paging else (0, 0)), context.further
    key = (*asked, shelf.stock_version, searcher.without, vectors)
    results = shelf.edition.searches.fetch(key, lambda: _results(shelf, searcher, *asked))
    is_unchanged = tuple(match.item.ids for match in results.listed) == last.variant_ids
    return memory, replace(
        results, unchanged=is_unchanged, unsaid=_not_worth_saying(results.unmet_wishes, memory, shelf)
    )


def _not_worth_saying(unmet: list[Constraint], memory: Memory, shelf: Shelf) -> list[Constraint]:
    """A word that is not met is said once, and not at all when it is one of a story's many."""
    words = [
        own.constraint
        for own in memory.ledger.entries
        if own.turn == memory.turn and own.constraint.attribute == FEATURE
    ]
    told = words if len(words) <= ENOUGH else []
    roles = (shelf.profile.facet(own.attribute).role for own in unmet)
    return [
        own
        for own, role in zip(unmet, roles, strict=True)
        if role == "gender" or (own.attribute == FEATURE and own not in told)
    ]


def _within_the_set(memory: Memory, shelf: Shelf) -> tuple[Memory, list[Constraint]]:
    """A search for one of a set's kinds keeps what was asked of that kind. One for anything else ends the plan."""
    kinds = [name for own in memory.ledger.about(CATEGORY) if not own.is_exclusion for name in own.values]
    if not (need := next((own for own in memory.needs for kind in kinds if is_of_its_kind(own, kind, shelf)), None)):
        return memory.replacing(needs=()) if memory.needs else memory, []
    since = {e.constraint.attribute for e in memory.ledger.entries if e.turn == memory.turn and e.ended is None}
    kept = tuple(own for own in need.constraints if own.is_exclusion or own.attribute not in since)
    needs = (own.model_copy(update={"constraints": kept}) if own is need else own for own in memory.needs)
    return memory.replacing(needs=tuple(needs)), [*kept]


def is_of_its_kind(need: Need, kind: str, shelf: Shelf) -> bool:
    own, other = (shelf.profile.facet(CATEGORY).matching(name) for name in (need.kind, kind))
    return terms(need.kind) == terms(kind) or bool(own and other and (own <= other or other <= own))


def _reworded(memory: Memory, said: tuple[Said, ...]) -> Memory:
    memory = moved_on(memory.replacing(wording=()) if said else memory, said)
    return memory.replacing(passed=())


def page(memory: Memory, shelf: Shelf, searcher: Searcher, start: int, limit: int) -> Results:
    """Any page of the list, for a caller that keeps no thread."""
    return _results(shelf, searcher, tuple(memory.ledger.in_force), make_query(memory), frozenset(), limit, start, 0)


def _results(
    shelf: Shelf,
    searcher: Searcher,
    wanted: tuple[Constraint, ...],
    query: Query,
    closed: frozenset[str],
    limit: int,
    start: int,
    last_start: int,
    further: int = 0,
) -> Results:
    plan = make_plan(list(wanted), shelf)
    found = find(plan, shelf, query, searcher)
    ranking, start = found.ranking, 0 if found.over_ceiling else start
    exhausted = start > 0 and start >= ranking.size
    if exhausted:
        start = last_start if last_start < ranking.size else 0
    not_sold = not found.total and any(constraint.attribute == CATEGORY for constraint in plan.not_carried)
    size = min(limit, ENOUGH) if found.over_ceiling or not_sold or _none_fits(found, wanted) else limit
    hits = list(map(ranking.hit, places := ranking.page(start, size)))
    items = shelf.items([hit.variant for hit in hits])
    matches = [match_for(hit, item, plan, shelf) for hit, item in zip(hits, items, strict=True)]
    tiers = ("", *(deciding_tier(ranking, *pair) for pair in pairwise(places)))
    matches = [replace(match, behind_because=tier) for match, tier in zip(matches, tiers, strict=False)]
    missed = (condition.constraint for hit in hits for condition in hit.missed)
    unknown = (condition.constraint for hit in hits for condition in hit.unknown)
    asks = Part.QUESTIONS not in searcher.without and (found.total > ENOUGH or not_sold)
    return Results(
        products=[] if found.over_ceiling else matches,
        nearest=matches if found.over_ceiling else [],
        further=_further(found, hits, plan, shelf, query, searcher, further) if further and not start else [],
        total=found.total,
        guessed=[own.constraint for own in plan.guessed],
        start=start,
        remaining=max(0, ranking.size - start - len(matches)),
        exhausted=exhausted,
        relaxed=[constraint for constraint in dict.fromkeys(missed) if not constraint.never_relaxed],
        not_carried=plan.not_carried,
        sold_out=[] if found.total else sold_out(plan, shelf),
        unverified=[*plan.unverified, *dict.fromkeys(unknown)],
        unmet_wishes=_unmet_wishes(plan, hits),
        exact_from=found.exact_from,
        topic=_topic(found, plan, query, closed - {CATEGORY} if not_sold else closed, shelf) if asks else None,
        ordered_by=_ordered_by(ranking),
        by_meaning=ranking.routes.best_cosine >= RELATED
        and not set(query.latest or query.words) & shelf.profile.words.keys(),
    )


def _further(
    found: Found, shown: list[Hit], plan: Plan, shelf: Shelf, query: Query, searcher: Searcher, count: int
) -> list[Match]:
    """Wishes outrank the query, and could hide what it asks for. So every other one is by the query alone."""
    bare, rankings = Plan(fixed=plan.fixed, optional=plan.optional), [found.ranking]
    if any(own.constraint.attribute == INGREDIENT for own in plan.fixed):  # or it would say that the store has none
        rankings.insert(0, unconfirmed(bare, shelf, query, searcher))
    rankings += [matching(bare, shelf, query, searcher)] if query.text and (plan.wishes or plan.order) else []
    pages = ([*map(own.hit, own.page(0, len(shown) + count))] for own in reversed(rankings) if own.size)
    taken, hits = {int(shelf.arrays.product[own.variant]) for own in shown}, list[Hit]()
    for hit in (own for both in zip_longest(*pages) for own in both if own and not own.missed):
        if len(hits) < count and (product := int(shelf.arrays.product[hit.variant])) not in taken:
            taken.add(product)
            hits.append(hit)
    items = shelf.items([hit.variant for hit in hits])
    return [match_for(hit, item, plan, shelf) for hit, item in zip(hits, items, strict=True)]


def _none_fits(found: Found, wanted: tuple[Constraint, ...]) -> bool:
    return not found.total and any(constraint.attribute == FITS for constraint in wanted)


def _ordered_by(ranking: Ranking) -> str:
    if "passed over" in ranking.tiers:
        return "unseen"
    return "variety" if ranking.is_varied else "rating" if "rating" in ranking.tiers else ""


def _remembering(memory: Memory, results: Results) -> Memory:
    # What the store does not carry is said once, and does not weigh on every later list.
    memory = memory.edited(*(Retract(constraint.attribute, constraint.values) for constraint in results.not_carried))
    lacking = {word for constraint in results.not_carried for value in constraint.values for word in terms(value)}
    seen = (*(memory.seen if results.start else ()), *(match.item.product.id for match in results.products))
    topic = results.topic.facet.name if results.topic else ""
    memory = memory.replacing(
        listing=Listing(variant_ids=tuple(match.item.ids for match in results.listed), start=results.start),
        discussed=(),
        favourite=None,
        seen=seen[-MOST_PASSED:],
        wording=tuple(said for said in memory.wording if lacking.isdisjoint(terms(said.text))),
        asked=(*memory.asked, topic) if topic and topic not in memory.asked else memory.asked,
    )
    doubts = memory.just_asked if isinstance(memory.just_asked, Unsettled) else None
    return memory.with_basket(in_hand=False, on_show=False).asking(_question(results) or doubts)


def _question(results: Results) -> BudgetOffer | AttributeQuestion | None:
    if results.budget_needed:
        return BudgetOffer(amount=results.budget_needed)
    if not results.topic:
        return None
    attribute = results.topic.facet.name
    features = tuple(map(str, results.topic.answers)) if attribute == FEATURE else ()
    return AttributeQuestion(attribute=attribute, features=features)


def match_for(hit: Hit, item: Item, plan: Plan, shelf: Shelf) -> Match:
    short = {condition.constraint.attribute for condition in hit.missed}
    sure = (c.constraint for c in hit.met if c.constraint.attribute not in short and c not in hit.unknown)
    met = [*filter(None, [plan.order]), *sure]
    return Match(
        item,
        met=tuple(c for c in met if c.attribute not in (FITS, SIMILAR)),
        missed=tuple(condition.constraint for condition in (*hit.missed, *hit.unknown)),
        fits=tuple(fitting(c.values[0], c.product, shelf)[item.product_key] for c in met if c.attribute == FITS),
        free_of=tuple((c.values[0], contents_for(item, c, shelf)) for c in met if c.attribute == INGREDIENT and c.hard),
    )


def _unmet_wishes(plan: Plan, hits: list[Hit]) -> list[Constraint]:
    met = {condition for hit in hits for condition in hit.met}
    stated = [
        w
        for w in plan.wishes
        if w not in plan.guessed and not w.purpose and w.constraint.op not in LEANINGS and w.constraint.ceiling is None
    ]
    return [wish.constraint for wish in stated if hits and wish not in met and not wish.constraint.is_exclusion]


def _topic(found: Found, plan: Plan, query: Query, closed: frozenset[str], shelf: Shelf) -> Topic | None:
    """About the products that are still in the running; none once one stands alone ahead."""
    ranking = found.ranking
    running = leaders = ranking.leaders()
    if (count := shelf.arrays.count_products(running)) <= 1:
        return None
    if count <= ENOUGH:
        running = ranking.variants[ranking.page(0, RUNNERS_UP)]
    may_relax = any(own.constraint not in plan.not_carried for own in plan.optional)
    candidates = Candidates.of(ranking.variants, leaders, may_relax=may_relax)
    return choose_topic(running, candidates, closed, shelf, query.words)
