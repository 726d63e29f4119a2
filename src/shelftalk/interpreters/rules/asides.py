"""What is said beside an errand or a question on a product. It must not replace the list that they speak of."""

from collections.abc import Sequence

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.routing import Ask, is_question
from shelftalk.interpreters.rules.senses import Cue, Name, Word
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, PRICE, USE_CASE
from shelftalk.state.commands import (
    AskAbout,
    Command,
    Edit,
    Refine,
    Relate,
    Require,
    Search,
    StartOver,
    TakeBack,
    Undo,
    Unmatched,
    Wish,
)
from shelftalk.state.turn import Intent
from shelftalk.text.words import terms


def asks_of_a_product(ask: Ask) -> bool:
    is_asked = (
        any(map(is_question, ask.clauses))
        or ask.has(Cue.DETAILS)
        or (says(ask.text, "words.questioning") and "not" not in terms(ask.text))
    )
    return ask.intent is Intent.COMPARE or (ask.intent is Intent.PRODUCT_QUESTION and is_asked)


def as_an_aside(commands: list[Command], claims: Sequence[Claim], text: str) -> list[Command]:
    """Only a plain request still searches. A limit holds all the same."""
    if _still_searches(commands, claims, text):
        return commands
    return [one for one in commands if not isinstance(one, Edit | Search | Unmatched | AskAbout) or _is_a_limit(one)]


def _still_searches(commands: list[Command], claims: Sequence[Claim], text: str) -> bool:
    steers = (
        any(isinstance(command, Undo | StartOver | Relate) for command in commands) or Search(more=True) in commands
    )
    asks_for_more = not claims and Search() in commands and says(text, "words.asking_for_more")
    return steers or asks_for_more or any(map(_is_a_request, claims))


def _is_a_request(claim: Claim) -> bool:
    is_a_fragment = not claim.is_beside("subject|verb|owner|the|it|them|unknown") and not isinstance(
        claim.thing, Word | Name
    )
    return claim.is_sure and claim.stance in WANTING and (claim.is_beside("requesting") or is_a_fragment)


def _is_a_limit(command: Command) -> bool:
    if isinstance(command, AskAbout):
        return any(
            arguments.get("attribute") in (PRICE, BRAND) and tool != TakeBack.tool
            for doubt in command.doubts
            for calls in doubt.choices.values()
            for tool, arguments in calls
        )
    if isinstance(command, Require | Refine):
        return isinstance(command, Require) and command.amount is not None
    attribute = getattr(command, "attribute", FEATURE)
    return attribute == USE_CASE if isinstance(command, Wish) else attribute not in (FEATURE, CATEGORY)
