"""Gathers what a model's reply may rest on."""

from collections.abc import Sequence

from langchain_core.messages import AnyMessage, HumanMessage

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.model.known import known_items
from shelftalk.interpreters.model.results import Reporter
from shelftalk.replies.grounds import Grounds
from shelftalk.replies.placeholders import handle_of
from shelftalk.replies.results import stock_in_trade
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Cart
from shelftalk.text.quotations import sentences_of
from shelftalk.tools.outcomes import Choices, Outcome, PolicyAnswer, Remark, Results, items_in


def grounds_for(
    outcomes: list[Outcome],
    memory: Memory,
    cart: Cart,
    transcript: Sequence[AnyMessage],
    shelf: Shelf,
    unnamed: set[str],
) -> Grounds:
    """`transcript` ends with this turn's message."""
    said = [str(own.text) for own in transcript if isinstance(own, HumanMessage)]
    answered = "\n".join(own.text for own in transcript if not isinstance(own, HumanMessage))
    reporter, profile = Reporter(shelf, memory, cart, said[-1]), shelf.profile
    returned = [item for outcome in outcomes for item in items_in(outcome)]
    items = known_items(memory, shelf) | {handle_of(item.product.id): item for item in returned}
    items = {handle: item for handle, item in items.items() if item.product.id not in unnamed}
    policies = [own for own in outcomes if isinstance(own, PolicyAnswer)]
    lists = [own for own in outcomes if isinstance(own, Results)]
    glanced = {match.item.key for own in lists for match in own.further}
    in_view = [own for own in returned if own.key not in glanced] or list(
        filter(None, shelf.items_by_id((*memory.discussed, *memory.listing.variant_ids[:10])))
    )
    told = [reporter.stated(outcomes).text, *(line for outcome in outcomes for line in reporter.figures(outcome))]
    cited = [own for own in shelf.passages() if f"“{own.title}”: " in answered]
    return Grounds(
        profile=profile,
        said=said,
        items=items,
        variants={item.product.id: shelf.variants_of(item.product.id) for item in items.values()},
        in_view=in_view,
        wanted=memory.ledger.in_force,
        cart=cart,
        told=told if returned else [*told, stock_in_trade(profile), f"{profile.products}"],
        may_reword_policies=not any(own.is_only_quoted for own in policies),
        policies=policies[0].passages if policies else None,
        cited=[own for own in cited if any(sentence in answered for sentence in sentences_of(own.text))],
        answered=answered,
        is_general=Remark("advice") in outcomes,
        may_name_brands=not returned
        or any(own.not_carried for own in lists)
        or any(isinstance(own, Choices) for own in outcomes),
    )
