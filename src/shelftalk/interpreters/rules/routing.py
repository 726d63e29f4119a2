"""Names what each clause asks for. A message may ask for several things."""

from dataclasses import dataclass
from itertools import groupby

from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.forms import match
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Degree,
    Mention,
    Name,
    Position,
    Quality,
    Related,
    Sense,
    Stance,
    Value,
    Word,
    attribute_of,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, FITS, PRICE, USE_CASE
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Intent
from shelftalk.text.files import word_list
from shelftalk.text.words import terms

_STEERING = (Cue.RECAP, Cue.NEXT, Cue.UNDO, Cue.START_OVER, Cue.SORT, Cue.OFF_TOPIC, Cue.HELP)
_DEMANDING = (Stance.WANT, Stance.AVOID, Stance.DROP)


@dataclass(frozen=True)
class Ask:
    intent: Intent
    clauses: tuple[Clause, ...]

    @property
    def text(self) -> str:
        return ", ".join(clause.text for clause in self.clauses)

    @property
    def senses(self) -> list[Sense]:
        return [sense for clause in self.clauses for sense in clause.senses]

    def has(self, *cues: Cue) -> bool:
        return any(clause.has(*cues) for clause in self.clauses)


def route(clauses: list[Clause], memory: Memory) -> list[Ask]:
    asks: dict[Intent, list[Clause]] = {}
    for _, group in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(group)
        refines = any(map(_refines, sentence))  # "the second one, but lighter"
        own = [_intent(clause, memory, refines=refines) for clause in sentence]
        if len(sentence) > 1 and sentence[-1].has(Cue.STOCKED) and not any(map(_points, sentence)):
            own = [None if intent is Intent.PRODUCT_QUESTION else intent for intent in own[:-1]] + own[-1:]
        for index, clause in enumerate(sentence):
            near = next(filter(None, (*reversed(own[:index]), *own[index:])), None)
            # "If I spill tea on it, am I covered?" is one question.
            intent = own[index] or (
                near if near and (clause.opener is Cue.CONDITION or not _searches(clause)) else Intent.SEARCH
            )
            asks.setdefault(intent, []).append(clause)
            if (
                intent is Intent.POLICY and _searches(clause) and not is_question(clause)
            ):  # "under $700 with free shipping"
                asks.setdefault(Intent.SEARCH, []).append(clause)
    return [Ask(intent, tuple(own)) for intent, own in asks.items()]


def is_question(clause: Clause) -> bool:
    opening = next(
        (span for span in clause.spans if span.sense not in (Cue.AND, Cue.ALSO, Cue.GREETING)), clause.spans[0]
    )
    opens_so = opening.sense in (Cue.WH, Cue.WHICH, Cue.STOCKED) or terms(opening.text)[:1] in [
        (word,) for word in word_list("english.words.opening_a_question")
    ]
    has_no_subject = clause.senses[0] is Cue.VERB and "not" in terms(" ".join(span.text for span in clause.spans[1:2]))
    return (opens_so and not has_no_subject) or (clause.asked and clause.opener is not Cue.COMMA)


def _searches(clause: Clause) -> bool:
    named = (
        own for own in clause.things if attribute_of(own) not in ("", FEATURE, USE_CASE) and not isinstance(own, Name)
    )
    return any(named) or clause.has(Cue.THING, Cue.UNDO, Cue.START_OVER, Cue.NEXT, Cue.STOCKED)


def _points(clause: Clause) -> bool:
    return clause.has(Cue.IT, Cue.THEM) or any(isinstance(own, Position | Mention) for own in clause.senses)


def _refines(clause: Clause) -> bool:
    return any(isinstance(own, Quality) and (own.grade == "more" or clause.has(Cue.TOO)) for own in clause.things)


def _intent(clause: Clause, memory: Memory, *, refines: bool) -> Intent | None:
    """None for a clause that only says what is wanted, or that leans on its neighbours."""
    places = [place for sense in clause.senses if isinstance(sense, Position) for place in sense.places]
    is_listed, is_asked = bool(memory.listing.variant_ids or memory.discussed), is_question(clause)
    if related := next((sense for sense in clause.senses if isinstance(sense, Related)), None):
        has_subject = (places or clause.has(Cue.IT)) and clause.senses[0] in (Cue.VERB, Cue.IT)
        return Intent.PRODUCT_QUESTION if has_subject and related.relation == FITS else Intent.SEARCH
    if clause.has(Cue.POLICY) and (
        is_asked or clause.has(Cue.WITH) or not (_searches(clause) or clause.takes(Stance.PAST))
    ):
        return Intent.POLICY
    if clause.has(Cue.CART) and not any(map(attribute_of, clause.things)):
        return Intent.CART  # about the cart, but no request that could be read
    if clause.has(Cue.COMPARE) and (places or (is_listed and not any(isinstance(own, Value) for own in clause.things))):
        return Intent.COMPARE
    if places and (not refines or (is_asked and not clause.has(Cue.STOCKED, Cue.ANY))):
        return Intent.COMPARE if len(places) > 1 else Intent.PRODUCT_QUESTION
    if any(isinstance(sense, Mention) for sense in clause.senses) or (is_listed and _is_on_the_list(clause, memory)):
        return Intent.PRODUCT_QUESTION
    is_a_definition = clause.text.lower().startswith("what is") and len(clause.spans) == 3 and bool(clause.things)
    strays = clause.has(Cue.OFF_TOPIC) and (is_asked or Cue.OFF_TOPIC in clause.senses[:4])
    has_a_demand = any(isinstance(own, Quality) or (isinstance(own, Amount) and own.op) for own in clause.things)
    has_a_demand |= any(
        isinstance(own, Degree) and own.direction == "better" for own in clause.senses
    )  # "what is a good…"
    return (
        Intent.OTHER if (clause.has(Cue.RECAP, Cue.ADVICE) or strays or is_a_definition) and not has_a_demand else None
    )


def _is_on_the_list(clause: Clause, memory: Memory) -> bool:
    """Or on the product in view."""
    if clause.has(Cue.DETAILS) and not any(isinstance(own, Value) for own in clause.things):
        return True
    if (
        clause.has(Cue.STOCKED)
        and not clause.has(Cue.IT, Cue.THEM, Cue.WH, Cue.WHICH)
        and not any(isinstance(own, Value | Amount) and attribute_of(own) != CATEGORY for own in clause.things[:1])
    ):
        return False  # "do you sell telescopes?"
    is_of_them_all = says(clause.text, "of_every_match") and any(isinstance(own, Quality) for own in clause.things)
    if not is_question(clause) or clause.has(*_STEERING) or is_of_them_all:
        return False
    if clause.has(Cue.STOCKED) and clause.has(Cue.IT):
        return True  # "do you have it in blue?"
    if len(memory.discussed) == 1 and clause.senses[0] is Cue.WH and [type(own) for own in clause.things] == [Name]:
        return True  # "what colours do you have?"
    if says(clause.text, "words.of_the_list") or (clause.senses[0] is Cue.WHICH and len(memory.discussed) > 1):
        return not clause.takes(Stance.AVOID)
    if match("questions.for_others", clause.text) or (clause.takes(*_DEMANDING) and not memory.discussed):
        return False
    if clause.has(Cue.IT, Cue.THEM) or (clause.senses[0] is Cue.WHICH and not clause.has(Cue.THING)):
        return not (clause.has(Cue.ANY, Cue.TOO) and not memory.discussed)
    names_a_part = all(isinstance(own, Name | Word) for own in clause.things) and any(map(attribute_of, clause.things))
    if names_a_part and (clause.senses[0] is Cue.WH or clause.text.lower().startswith("how m")):
        return not clause.has(Cue.THING)  # "what sizes are left?"
    return (len(memory.discussed) == 1 or bool(memory.favourite)) and not _asks_for_others(clause)


def _asks_for_others(clause: Clause) -> bool:
    opens_with_a_verb = clause.senses[0] is Cue.VERB
    return (
        clause.has(Cue.THING, Cue.GREETING)
        or (len(clause.spans) < 3 and not clause.text.lower().startswith("how"))
        or any(
            (attribute_of(own) in (CATEGORY, BRAND) and not (clause.has(Cue.THE) or opens_with_a_verb))
            or (isinstance(own, Quality) and own.grade != "plain" and not opens_with_a_verb)
            or (isinstance(own, Amount) and own.attribute == PRICE and not own.guessed)
            for own in clause.things
        )
    )
