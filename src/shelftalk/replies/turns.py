"""The Turn that a client gets: the reply, and the same facts as data."""

from collections.abc import Sequence

from shelftalk.catalog_db.profile import Profile
from shelftalk.replies.draft import Draft
from shelftalk.replies.phrases import all_preferences, describe, preferences
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Cart, Intent, Turn, Usage
from shelftalk.tools.outcomes import OrderNews, Outcome, Relayed, Results, ShopCheckout


def assemble(
    *,
    thread_id: str,
    intents: list[Intent],
    draft: Draft,
    outcomes: Sequence[Outcome],
    memory: Memory,
    profile: Profile,
    usage: Usage,
    cart: Cart,
    language: str,
) -> Turn:
    results = next((outcome for outcome in reversed(outcomes) if isinstance(outcome, Results)), Results())
    placed = (own.order for own in outcomes if isinstance(own, OrderNews) and own.news == "placed")
    return Turn(
        thread_id=thread_id,
        reply=draft.text,
        number=memory.turn,
        lead=draft.opening,
        closing=draft.ending,
        language=language,
        intents=[Intent.SEARCH] if results.by_meaning and intents == [Intent.OTHER] else intents,
        products=draft.products,
        nearest=draft.nearest,
        sets=draft.sets,
        total=results.total,
        relaxed=preferences(results.relaxed, profile),
        preferences=all_preferences(memory, profile),
        unverified=[*(describe(constraint, profile) for constraint in results.unverified), *draft.unmatched],
        unsure=draft.unsure,
        cautions=[*draft.warnings, *(own.text for own in outcomes if isinstance(own, Relayed) and own.is_a_caution)],
        question=draft.question,
        suggestions=draft.suggestions,
        sources=draft.sources,
        evidence=draft.evidence,
        comparison=draft.comparison,
        cart=cart,
        awaiting_confirmation=memory.awaits_confirmation,
        summary_id=memory.basket.summary_id(profile.currency) if memory.awaits_confirmation else "",
        order=next((order.model_dump(mode="json") for order in placed), None),
        checkout_url=next((own.link for own in outcomes if isinstance(own, ShopCheckout)), ""),
        usage=usage,
    )
