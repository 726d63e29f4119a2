"""All that a reply may rest on, and all that it must own up to."""

from collections.abc import Sequence
from typing import Literal

from shelftalk.catalog_db.profile import Profile
from shelftalk.replies.phrases import describe
from shelftalk.state.constraints import Constraint, Frozen
from shelftalk.state.outcomes import Details, Outcome, Remark, Results, Summary
from shelftalk.state.turn import Card

_INSTRUCTIONS = {
    "relaxed": "some or all of these do not meet “{}”",
    "not_carried": "we do not carry {}",
    "unverified": "you cannot verify “{}”",
    "over_budget": "these are over the budget",
}


class Disclosure(Frozen):
    kind: Literal["relaxed", "not_carried", "unverified", "over_budget"]
    said: str
    names: tuple[str, ...]  # a reply must use one of these

    @property
    def instruction(self) -> str:
        return _INSTRUCTIONS[self.kind].format(self.said)


class Evidence(Frozen):
    message: str
    summary: str  # the template's own lead, which is true
    cards: tuple[Card, ...] = ()
    places: tuple[int, ...] = ()
    answers: dict[int, dict[str, str | None]] = {}  # noqa: RUF012
    total: int = 0
    wanted: tuple[Constraint, ...] = ()
    disclosures: tuple[Disclosure, ...] = ()
    general: bool = False  # the shopper asked about something other than the store


def gather(
    message: str, summary: str, outcomes: Sequence[Outcome], wanted: list[Constraint], profile: Profile
) -> Evidence | None:
    """None when there is nothing for a model to put into words."""
    found: dict[str, object] = {}
    if any(isinstance(outcome, Summary) for outcome in outcomes):
        return None
    for outcome in sorted(outcomes, key=lambda outcome: isinstance(outcome, Results)):
        if isinstance(outcome, Results) and (cards := outcome.products or outcome.nearest):
            found |= {"cards": cards, "places": range(1, len(cards) + 1), "total": outcome.total, "answers": {}}
            found["disclosures"] = _disclosures(outcome, profile)
        elif (
            isinstance(outcome, Details)
            and outcome.cards
            and all(outcome.positions)
            and not (outcome.findings or outcome.comparison)
        ):
            answers = dict(zip(outcome.positions, outcome.answers, strict=True))
            found |= {"cards": outcome.cards, "places": outcome.positions, "answers": answers}
        elif outcome == Remark("advice") and len(outcomes) == 1:
            found["general"] = True
    return (
        Evidence.model_validate({"message": message, "summary": summary, "wanted": wanted, **found}) if found else None
    )


def _disclosures(results: Results, profile: Profile) -> list[Disclosure]:
    def point(kind: Literal["relaxed", "not_carried", "unverified"], constraint: Constraint) -> Disclosure:
        facet = profile.facet(constraint.attribute)
        amount = () if constraint.amount is None else (f"{constraint.amount.normalize():f}",)
        general = (facet.label, *facet.concept.words) if kind != "not_carried" else ()
        first_words = tuple(value.split()[0] for value in constraint.values if kind == "unverified")
        return Disclosure(
            kind=kind, said=describe(constraint, profile), names=(*constraint.values, *amount, *general, *first_words)
        )

    return [
        *(point("relaxed", constraint) for constraint in results.relaxed if constraint not in results.not_carried),
        *(point("not_carried", constraint) for constraint in results.not_carried),
        *(point("unverified", constraint) for constraint in results.unverified),
        *[Disclosure(kind="over_budget", said="", names=())] * bool(results.nearest),
    ]
