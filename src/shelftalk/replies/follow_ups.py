"""What to offer after an answer, so that it is no dead end."""

from shelftalk.catalog_db.profile import Profile
from shelftalk.replies.results import commonest_kinds
from shelftalk.state.constraints import Constraint
from shelftalk.state.turn import Cart
from shelftalk.text.languages import Language
from shelftalk.tools.outcomes import Choices, Details, Facts, Outcome, PolicyAnswer, Remark

MOST_KINDS, MOST_ADDITIONS = 3, 2
_OPEN_ENDED = ("greeting", "help", "off_topic", "unclear", "preferences")


def follow_ups(
    outcomes: list[Outcome], in_force: list[Constraint], profile: Profile, cart: Cart, language: Language
) -> list[str]:
    """Nothing, where the turn answered no question."""
    if not any(map(_is_an_answer, outcomes)):
        return []
    details = [own for own in outcomes if isinstance(own, Details)]
    offered = [text for own in details for text in _additions(own, cart)][:MOST_ADDITIONS]
    if in_force or any(any(own.places) for own in details):
        offered.append(language.say("words.show_matches"))
    if cart.lines:
        offered.append(language.say("words.check_out"))
    return offered or commonest_kinds(profile)[:MOST_KINDS]


def _is_an_answer(outcome: Outcome) -> bool:
    if isinstance(outcome, Remark):
        return outcome.topic in _OPEN_ENDED
    return isinstance(outcome, Details | Choices | PolicyAnswer | Facts)


def _additions(details: Details, cart: Cart) -> list[str]:
    in_the_cart = {line.id for line in cart.lines}
    return [
        f"add #{place}" if place else "add it"
        for item, place in zip(details.items, details.places, strict=True)
        if item.in_stock
        and not (item.variant.on_request or item.product.id in in_the_cart)
        and (place or len(details.items) == 1)
    ]
