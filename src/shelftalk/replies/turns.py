"""The Turn that a client gets: the reply, and the same facts as data."""

from collections.abc import Sequence

from shelftalk.catalog_db.profile import Profile
from shelftalk.replies.phrases import describe, preferences
from shelftalk.replies.templates import Draft
from shelftalk.state.constraints import Constraint
from shelftalk.state.outcomes import Details, Notice, OrderNews, Outcome, PolicyAnswer, Results, Summary
from shelftalk.state.turn import Cart, Intent, Turn, Usage


def assemble(
    *,
    thread_id: str,
    intents: list[Intent],
    draft: Draft,
    outcomes: Sequence[Outcome],
    in_force: list[Constraint],
    profile: Profile,
    usage: Usage,
    cart: Cart = Cart(),  # noqa: B008  # it is frozen
    summary_id: str = "",
) -> Turn:
    results = next((outcome for outcome in outcomes if isinstance(outcome, Results)), Results())
    discussed = [card for outcome in outcomes if isinstance(outcome, Details | Notice) for card in outcome.cards]
    comparisons = (outcome.comparison for outcome in outcomes if isinstance(outcome, Details))
    placed = (own.order for own in outcomes if isinstance(own, OrderNews) and own.news == "placed")
    return Turn(
        thread_id=thread_id,
        reply=draft.text,
        lead=draft.opening,
        closing=draft.ending,
        intents=[Intent.SEARCH] if results.by_meaning and intents == [Intent.OTHER] else intents,
        products=results.products or discussed,
        nearest=results.nearest,
        total=results.total,
        relaxed=preferences(results.relaxed, profile),
        preferences=preferences(in_force, profile),
        unverified=[describe(constraint, profile) for constraint in results.unverified],
        cautions=[own.text for own in outcomes if isinstance(own, Notice) and own.is_a_caution],
        question=draft.question,
        suggestions=draft.suggestions,
        sources=[source for outcome in outcomes if isinstance(outcome, PolicyAnswer) for source in outcome.sources],
        comparison=next(filter(None, comparisons), None),
        cart=cart,
        awaiting_confirmation=any(isinstance(outcome, Summary) for outcome in outcomes),
        summary_id=summary_id,
        order=next((order.model_dump(mode="json") for order in placed), None),
        usage=usage,
    )
