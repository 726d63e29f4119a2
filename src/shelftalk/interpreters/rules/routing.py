"""Names what each clause asks for. A message may ask for several things."""

from dataclasses import dataclass
from itertools import groupby
from types import UnionType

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
    compares,
    of_type,
    places_in,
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

    def takes(self, *stances: Stance) -> bool:
        return any(clause.takes(*stances) for clause in self.clauses)

    def has_any(self, kind: type | UnionType) -> bool:
        return any(clause.has_any(kind) for clause in self.clauses)


def route(clauses: list[Clause], memory: Memory) -> list[Ask]:
    asks: dict[Intent, list[Clause]] = {}
    for _, group in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(group)
        intents = _stated_intents(sentence, memory)
        nearest = next(filter(None, intents), None)
        for clause, stated in zip(sentence, intents, strict=True):
            nearest = stated or nearest
            intent = stated or _leaning_on(nearest, clause)
            asks.setdefault(intent, []).append(clause)
            # "Under $700 with free shipping" is both.
            if intent is Intent.POLICY and _searches(clause) and not is_question(clause):
                asks.setdefault(Intent.SEARCH, []).append(clause)
    return [Ask(intent, tuple(asking)) for intent, asking in asks.items()]


def _stated_intents(sentence: list[Clause], memory: Memory) -> list[Intent | None]:
    refines = any(map(_refines, sentence))  # "the second one, but lighter"
    *earlier, last = (_intent(clause, memory, refines=refines) for clause in sentence)
    if sentence[-1].has(Cue.STOCKED) and not any(map(_points, sentence)):
        earlier = [None if intent is Intent.PRODUCT_QUESTION else intent for intent in earlier]
    return [*earlier, last]


def _leaning_on(nearest: Intent | None, clause: Clause) -> Intent:
    """ "If I spill tea on it, am I covered?" is one question."""
    return nearest if nearest and (clause.opener is Cue.CONDITION or not _searches(clause)) else Intent.SEARCH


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
        thing
        for thing in clause.things
        if attribute_of(thing) not in ("", FEATURE, USE_CASE) and not isinstance(thing, Name)
    )
    return any(named) or clause.has(Cue.THING, Cue.UNDO, Cue.START_OVER, Cue.NEXT, Cue.STOCKED)


def _points(clause: Clause) -> bool:
    return clause.has(Cue.IT, Cue.THEM) or any(isinstance(sense, Position | Mention) for sense in clause.senses)


def _refines(clause: Clause) -> bool:
    return any(isinstance(thing, Quality) and (thing.grade == "more" or clause.has(Cue.TOO)) for thing in clause.things)


def _intent(clause: Clause, memory: Memory, *, refines: bool) -> Intent | None:
    """None for a clause that only says what is wanted, or that leans on its neighbours."""
    if relations := of_type(clause.senses, Related):
        return Intent.PRODUCT_QUESTION if _asks_if_it_fits(clause, relations[0]) else Intent.SEARCH
    if _is_on_policy(clause):
        return Intent.POLICY
    if clause.has(Cue.CART) and not any(map(attribute_of, clause.things)):
        return Intent.CART  # about the cart, but no request that could be read
    if intent := _by_its_places(clause, refines=refines) or _of_what_was_shown(clause, memory):
        return intent
    return Intent.OTHER if _is_small_talk(clause) and not _has_a_demand(clause) else None


def _asks_if_it_fits(clause: Clause, related: Related) -> bool:
    has_subject = (clause.has_any(Position) or clause.has(Cue.IT)) and clause.senses[0] in (Cue.VERB, Cue.IT)
    return has_subject and related.relation == FITS


def _is_on_policy(clause: Clause) -> bool:
    if not clause.has(Cue.POLICY):
        return False
    return is_question(clause) or clause.has(Cue.WITH) or not (_searches(clause) or clause.takes(Stance.PAST))


def _by_its_places(clause: Clause, *, refines: bool) -> Intent | None:
    if not (places := places_in(clause.senses)):
        return None
    if clause.has(Cue.COMPARE):
        return Intent.COMPARE
    if refines and (not is_question(clause) or clause.has(Cue.STOCKED, Cue.ANY)):
        return None
    return Intent.COMPARE if len(places) > 1 else Intent.PRODUCT_QUESTION


def _of_what_was_shown(clause: Clause, memory: Memory) -> Intent | None:
    is_listed = bool(memory.listing.variant_ids or memory.discussed)
    if clause.has(Cue.COMPARE) and is_listed and not clause.has_any(Value):
        return Intent.COMPARE
    if clause.has_any(Mention) or (is_listed and _is_on_the_list(clause, memory)):
        return Intent.PRODUCT_QUESTION
    return None


def _is_small_talk(clause: Clause) -> bool:
    is_a_definition = clause.text.lower().startswith("what is") and len(clause.spans) == 3 and bool(clause.things)
    strays = clause.has(Cue.OFF_TOPIC) and (is_question(clause) or Cue.OFF_TOPIC in clause.senses[:4])
    return clause.has(Cue.RECAP, Cue.ADVICE) or strays or is_a_definition


def _has_a_demand(clause: Clause) -> bool:
    has_a_bound = any(amount.op for amount in of_type(clause.senses, Amount))
    asks_the_better = any(
        degree.direction == "better" for degree in of_type(clause.senses, Degree)
    )  # "what is a good…"
    return clause.has_any(Quality) or has_a_bound or asks_the_better


def _is_on_the_list(clause: Clause, memory: Memory) -> bool:
    """Or on the product in view."""
    if clause.has(Cue.DETAILS) and not clause.has_any(Value):
        return True
    if not is_question(clause) or _is_on_the_store(clause):
        return False
    if _asks_for_its_options(clause, memory):
        return True
    if says(clause.text, "words.of_the_list") or (clause.senses[0] is Cue.WHICH and len(memory.discussed) > 1):
        return not clause.takes(Stance.AVOID)
    return not _is_a_new_request(clause, memory) and _implies_its_subject(clause, memory)


def _is_on_the_store(clause: Clause) -> bool:
    """ "Do you sell telescopes?", "what is the cheapest of all?"."""
    opens_with_a_detail = any(
        isinstance(thing, Value | Amount) and thing.attribute != CATEGORY for thing in clause.things[:1]
    )
    if clause.has(Cue.STOCKED) and not (clause.has(Cue.IT, Cue.THEM, Cue.WH, Cue.WHICH) or opens_with_a_detail):
        return True
    return clause.has(*_STEERING) or (says(clause.text, "of_every_match") and clause.has_any(Quality))


def _asks_for_its_options(clause: Clause, memory: Memory) -> bool:
    """ "Do you have it in blue?", "what colours do you have?"."""
    if clause.has(Cue.STOCKED) and clause.has(Cue.IT):
        return True
    return len(memory.discussed) == 1 and clause.senses[0] is Cue.WH and list(map(type, clause.things)) == [Name]


def _is_a_new_request(clause: Clause, memory: Memory) -> bool:
    return bool(match("questions.for_others", clause.text)) or (clause.takes(*_DEMANDING) and not memory.discussed)


def _implies_its_subject(clause: Clause, memory: Memory) -> bool:
    if clause.has(Cue.IT, Cue.THEM) or (clause.senses[0] is Cue.WHICH and not clause.has(Cue.THING)):
        return bool(memory.discussed) or not clause.has(Cue.ANY, Cue.TOO)
    if _asks_of_a_part(clause):
        return not clause.has(Cue.THING)
    has_one_in_view = len(memory.discussed) == 1 or bool(memory.favourite)
    return has_one_in_view and not _asks_for_others(clause)


def _asks_of_a_part(clause: Clause) -> bool:
    """ "What sizes are left?"."""
    names_a_part = all(isinstance(thing, Name | Word) for thing in clause.things) and clause.has_any(Name)
    return names_a_part and (clause.senses[0] is Cue.WH or clause.text.lower().startswith("how m"))


def _asks_for_others(clause: Clause) -> bool:
    is_a_fragment = len(clause.spans) < 3 and not clause.text.lower().startswith("how")
    has_a_price = any(amount.attribute == PRICE and not amount.guessed for amount in of_type(clause.things, Amount))
    if clause.has(Cue.THING, Cue.GREETING) or is_a_fragment or has_a_price:
        return True
    return clause.senses[0] is not Cue.VERB and _describes_others(clause)


def _describes_others(clause: Clause) -> bool:
    names_a_range = any(attribute_of(thing) in (CATEGORY, BRAND) for thing in clause.things) and not clause.has(Cue.THE)
    return names_a_range or any(map(compares, clause.things))
