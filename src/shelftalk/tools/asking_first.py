"""No model changes the cart. What it reads into a message is tried on a copy, and offered."""

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.rules.references import exactly
from shelftalk.replies.phrases import joined
from shelftalk.state.commands import ChangeCart, as_call
from shelftalk.state.memory import Memory
from shelftalk.state.outcomes import Notice, Remark
from shelftalk.state.turn import Question
from shelftalk.tools.cart import change_cart
from shelftalk.tools.pointing import Step


def ask_first(memory: Memory, shelf: Shelf, change: ChangeCart) -> Step:
    """The offer is worded from the difference that it would make, and so has none of the model's words."""
    tried = change_cart(memory, shelf, change)[0].basket
    before, after = ({line.ids: line for line in basket.lines} for basket in (memory.basket, tried))
    steps, calls = [], []
    for item in filter(None, shelf.items_by_id(list(before | after))):
        ids = item.product.id, item.variant.id
        more = tried.quantity_of(ids) - memory.basket.quantity_of(ids)
        if more:
            steps.append(f"{'add' if more > 0 else 'remove'} {abs(more)} × {(before | after)[ids].title}")
            calls.append(ChangeCart(action="add" if more > 0 else "remove", which=exactly(item), quantity=abs(more)))
    if not steps:
        return memory, [Remark("buying")]
    question = Question(attribute="cart", text=f"Shall I {joined(steps)}?", options=["yes", "no"])
    return memory.model_copy(update={"on_yes": tuple(map(as_call, calls))}), [Notice("Just to be sure:", question)]
