"""What a shopper asked for in a turn and did not get."""

from collections.abc import Sequence
from typing import NamedTuple

from shelftalk.catalog_db.profile import Profile
from shelftalk.products import PRICE
from shelftalk.replies.phrases import describe
from shelftalk.state.constraints import Constraint
from shelftalk.state.records import Problem
from shelftalk.state.turn import Turn
from shelftalk.text.contents import Verdict
from shelftalk.text.topics import telling_words
from shelftalk.tools import outcomes as o
from shelftalk.tools.findings import NotListed
from shelftalk.tools.listing import Contains, Quoted


class Miss(NamedTuple):
    problem: Problem
    wanted: str = ""  # with none, the message itself says it
    product_id: str = ""


def miss_in(
    message: str, outcomes: Sequence[o.Outcome], turn: Turn, profile: Profile, *, is_uncovered: bool
) -> Miss | None:
    """The first. `is_uncovered` is a model's word that nothing which it read gives the answer."""
    last_list = next((own for own in reversed(outcomes) if isinstance(own, o.Results)), None)
    shown = (own for own in outcomes if own is last_list or not isinstance(own, o.Results))
    misses = [miss for own in shown if (miss := _miss(own, turn, profile, is_uncovered=is_uncovered))]
    miss = min(misses, key=lambda own: own.problem == "not_understood", default=None)
    return Miss("not_sold") if miss == Miss("not_understood") and _is_a_name(message, turn, profile) else miss


def _is_a_name(message: str, turn: Turn, profile: Profile) -> bool:
    """A word or two that no listing has, as in "any tents?"."""
    words = telling_words(message)
    return 0 < len(words) <= 2 and not turn.unsure and all(own.isalpha() and own not in profile.words for own in words)


def _miss(outcome: o.Outcome, turn: Turn, profile: Profile, *, is_uncovered: bool) -> Miss | None:
    match outcome:
        case o.Results():
            return _of_a_list(outcome, turn, profile)
        case o.Details(items=[item, *_]) if is_uncovered or (_is_silent(outcome) and not turn.evidence):
            return Miss("listing_silent", product_id=item.product.id)
        case o.PolicyAnswer() if is_uncovered or not turn.sources:
            return Miss("policy_silent")
        case o.Unread(unmatched=words) if words and not (outcome.unsure or outcome.language):
            return Miss("not_sold", " ".join(words))
        case o.Unread() | o.Remark("unclear" | "too_long"):
            return Miss("not_understood")
    return _not_to_be_had(outcome)


def _not_to_be_had(outcome: o.Outcome) -> Miss | None:
    match outcome:
        case o.Sets(unmet=unmet) if unmet:
            return Miss("not_sold", ", ".join(own.kind for own in unmet))
        case o.Sets(needs=needs, nearest=nearest) if nearest:
            return Miss("over_budget", ", ".join(own.kind for own in needs))
        case o.NotSold(name, "store"):
            return Miss("not_sold", name)
        case o.Notice("sold_out" | "is_sold_out", name):
            return Miss("sold_out", name)
        case o.OptionNeeded(product, reason, asked) if reason != "unchosen":
            wanted = " ".join((product.name, *(value for values in asked for value in values)))
            return Miss("sold_out" if "sold_out" in reason else "not_sold", wanted)
    return None


def _of_a_list(results: o.Results, turn: Turn, profile: Profile) -> Miss | None:
    def named(constraints: Sequence[Constraint]) -> str:
        return ", ".join(describe(own, profile) for own in constraints)

    musts = ", ".join(own.text for own in turn.preferences if own.hard and own.attribute != PRICE)
    if results.not_carried:
        return Miss("not_sold", named(results.not_carried))
    if results.sold_out:
        return Miss("sold_out", musts or named(results.sold_out))
    if results.nearest or (results.exact_from and not results.total):
        return Miss("over_budget", musts)
    if not results.total and musts:
        return Miss("not_sold", musts)
    if lacking := [own for own in results.unmet_wishes if own.values and own not in results.unsaid]:
        return Miss("not_sold", " ".join(value for own in lacking for value in own.values))
    return Miss("not_sold") if results.by_meaning else None


def _is_silent(details: o.Details) -> bool:
    return any(
        isinstance(own, NotListed)
        or (isinstance(own, Quoted) and not (own.excerpts or own.is_a_summary))
        or (isinstance(own, Contains) and own.contents.verdict is Verdict.UNKNOWN)
        for own in details.findings
    )
