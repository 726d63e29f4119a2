"""What code states of a set: its products, its total, and what it lacks."""

from collections.abc import Callable

from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.money import show_money
from shelftalk.replies.cards import match_card, specifications_of
from shelftalk.replies.draft import Draft
from shelftalk.replies.phrases import describe_in, need_text
from shelftalk.replies.results import product_line
from shelftalk.state.turn import ProductSet
from shelftalk.text.languages import Language
from shelftalk.tools.outcomes import Sets, total_of


def write_sets(
    draft: Draft,
    found: Sets,
    profile: Profile,
    language: Language,
    unsaid: Callable[[Item], set[str]] = lambda _: set(),
) -> None:
    say, cards = language.say, [match_card(own, profile) for own in found.listed]
    if found.unmet:
        draft.lead.append(
            say("sets.unmet", wanted=language.joined(need_text(own, profile, language) for own in found.unmet))
        )
    if found.unverified:
        wanted = language.joined(f"“{describe_in(language, own, profile)}”" for own in found.unverified)
        draft.lead.append(say("lists.unverified", wanted=wanted))
    if not cards:
        return
    if found.nearest or not draft.is_a_models:
        draft.lead.append(say("sets.over_budget" if found.nearest else "sets.found"))
    for place, (match, own) in enumerate(zip(found.listed, cards, strict=True), 1):
        options = {name: text for name, text in own.options.items() if name not in unsaid(match.item)}
        draft.lines.append(
            product_line(
                place, own.model_copy(update={"options": options}), language, specifications_of(match.item, profile)
            )
        )
    draft.after = [say("sets.total", price=show_money(total_of(found.listed), profile.currency))]
    if found.nearest:
        draft.nearest = [own.model_copy(update={"unmet": [*own.unmet, "together over your budget"]}) for own in cards]
        return
    draft.products = cards
    draft.sets = [
        ProductSet(products=[match_card(match, profile) for match in own], total=total_of(own)) for own in found.sets
    ]
    draft.suggestions.append(say("sets.add"))
    if not draft.is_a_models:
        draft.suggestions += (say("sets.swap", name=own.kind) for own in found.needs)
