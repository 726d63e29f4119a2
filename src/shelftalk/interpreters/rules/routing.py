"""Names what each clause asks for. A message may ask for several things."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.senses import (
    Amount,
    Attitude,
    Cue,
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
    stance_of,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import FEATURE, FITS, USE_CASE
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Intent
from shelftalk.text.words import terms

_ASKING = (Cue.WH, Cue.WHICH, Cue.VERB, Cue.STOCKED)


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
    routed: list[tuple[Intent, Clause]] = []
    # Where nothing is asked, a policy word is part of a story: "my tax refund came, so make it $1,200".
    is_a_search = not any(is_question(clause) or clause.has(Cue.WH) for clause in clauses) and any(
        map(_only_searches, clauses)
    )
    for _, group in groupby(clauses, key=lambda clause: clause.sentence):
        sentence = list(group)
        refines = any(map(_refines, sentence))  # "the second one, but lighter"
        own = [_intent(clause, memory, refines=refines) for clause in sentence]
        own = [
            None if is_a_search and own[n] is Intent.POLICY and not clause.has(Cue.WITH) else own[n]
            for n, clause in enumerate(sentence)
        ]
        for index, clause in enumerate(sentence):
            intent = own[index] or _inherited(clause, own[:index], own[index + 1 :])
            routed.append((intent, clause))
            if intent is Intent.POLICY and _also_searches(clause):
                routed.append((Intent.SEARCH, clause))
    asks: dict[Intent, list[Clause]] = {}
    for intent, clause in routed:
        asks.setdefault(intent, []).append(clause)
    return [Ask(intent, tuple(own)) for intent, own in asks.items()]


def is_question(clause: Clause) -> bool:
    opening = [span for span in clause.spans if span.sense not in (Cue.AND, Cue.ALSO, Cue.GREETING)][:1]
    asks = any(
        span.sense in _ASKING or span.text.lower().split()[0] in ("is", "does", "how", "can", "will")
        for span in opening
    )
    has_no_subject = clause.senses[0] is Cue.VERB and "not" in terms(" ".join(span.text for span in clause.spans[1:2]))
    is_inverted = any(
        a.text.lower() in ("can", "could", "may") and b.sense is Cue.SUBJECT for a, b in pairwise(clause.spans)
    )
    return (asks and not has_no_subject) or is_inverted or (clause.asked and clause.opener is not Cue.COMMA)


def _also_searches(clause: Clause) -> bool:
    """ "Laptops under $700 with free shipping" is a search too."""
    return not is_question(clause) and any(isinstance(t, Amount | Value) for t in clause.things)


def _only_searches(clause: Clause) -> bool:
    """Unlike "the jacket" of a complaint."""
    senses = clause.senses
    is_firm = any(
        isinstance(own, Amount)
        or (isinstance(own, Value) and own.attribute != USE_CASE and before not in (Cue.OWNER, Cue.THE))
        for before, own in pairwise([None, *senses])
    )
    return is_firm and not clause.has(Cue.POLICY) and Attitude(Stance.PAST) not in senses


def _refines(clause: Clause) -> bool:
    return any(isinstance(t, Quality) and (t.grade == "more" or clause.has(Cue.TOO)) for t in clause.things)


def _asks_for_advice(clause: Clause) -> bool:
    """ "What is Thunderbolt?" sets no filter."""
    words = clause.text.lower().split()
    return clause.has(Cue.ADVICE) or (words[:2] == ["what", "is"] and len(clause.spans) == 3 and bool(clause.things))


def _intent(clause: Clause, memory: Memory, *, refines: bool) -> Intent | None:
    """None for a clause that only says what is wanted, or that leans on its neighbours."""
    places = [place for sense in clause.senses if isinstance(sense, Position) for place in sense.places]
    listed = bool(memory.listing.variant_ids or memory.discussed)
    if related := next((sense for sense in clause.senses if isinstance(sense, Related)), None):
        has_subject = (places or clause.has(Cue.IT)) and clause.senses[0] in (Cue.VERB, Cue.IT)
        return Intent.PRODUCT_QUESTION if has_subject and related.relation == FITS else Intent.SEARCH
    if clause.has(Cue.CART) and not clause.has(Cue.POLICY) and not any(attribute_of(s) for s in clause.things):
        return Intent.CART  # about the cart, but no request that could be read
    if clause.has(Cue.POLICY) and (is_question(clause) or clause.has(Cue.WITH) or not _is_story(clause)):
        return Intent.POLICY
    if clause.has(Cue.COMPARE) and (places or (listed and not any(isinstance(t, Value) for t in clause.things))):
        return Intent.COMPARE
    if any(isinstance(sense, Mention) for sense in clause.senses):
        return Intent.PRODUCT_QUESTION
    if places and (not refines or (is_question(clause) and not clause.has(Cue.STOCKED, Cue.ANY))):
        similar = any(stance_of(sense) is Stance.MENTION for sense in clause.senses) or " like " in f" {clause.text} "
        return (
            None
            if similar and not is_question(clause)
            else Intent.COMPARE
            if len(places) > 1
            else Intent.PRODUCT_QUESTION
        )
    if listed and _asks_about_the_list(clause):
        return Intent.PRODUCT_QUESTION
    strays = clause.has(Cue.OFF_TOPIC) and (is_question(clause) or Cue.OFF_TOPIC in clause.senses[:4])
    if (clause.has(Cue.RECAP) or strays or _asks_for_advice(clause)) and not any(
        isinstance(t, Quality) or (isinstance(t, Amount) and t.op) for t in clause.things
    ):
        return Intent.OTHER
    return None


def _is_story(clause: Clause) -> bool:
    """ "I have a $400 gift card" and "I returned my Dell" ask nothing about policy."""
    firm = any(isinstance(thing, Amount | Value) for thing in clause.things)
    return firm or any(stance_of(sense) is Stance.PAST for sense in clause.senses)


def _asks_about_the_list(clause: Clause) -> bool:
    wants = any(isinstance(s, Attitude) and s.stance in (Stance.WANT, Stance.AVOID, Stance.DROP) for s in clause.senses)
    bounded = any(isinstance(thing, Amount) and thing.op for thing in clause.things)
    is_extreme = any(isinstance(thing, Quality) and thing.grade == "most" for thing in clause.things)
    if is_extreme and clause.has(Cue.WITH) and not clause.has(Cue.THEM):
        return False  # "what's the cheapest one with an RTX?"
    if is_extreme and says(clause.text, "of_every_match"):
        return False
    if clause.has(Cue.DETAILS) and not any(isinstance(thing, Value) for thing in clause.things):
        return True
    only_names = all(isinstance(thing, Name | Word) for thing in clause.things)
    is_asked = clause.senses[0] is Cue.WH or clause.text.lower().startswith(("how much", "how many"))
    if (
        is_asked
        and only_names
        and not wants
        and not clause.has(Cue.THING)
        and (any(isinstance(thing, Name) for thing in clause.things) or clause.text.lower() == "how much")
    ):
        return True  # "what sizes are left?"
    if re.search(r"\b(?:any|either|all|which|each) of (?:these|those|them)\b", clause.text.lower()) and is_question(
        clause
    ):
        return not wants
    if clause.has(Cue.STOCKED) and clause.has(Cue.IT) and not bounded:
        return True  # "do you have it in blue?"
    if clause.senses[:2] == [Cue.VERB, Cue.IT] and clause.asked and not wants:
        return True  # "is it under 3 pounds?"
    if wants or bounded or clause.has(Cue.STOCKED, Cue.ANY, Cue.TOO, Cue.SORT) or not is_question(clause):
        return False
    return clause.has(Cue.IT, Cue.THEM) or (clause.senses[0] is Cue.WHICH and not clause.has(Cue.THING))


def _inherited(clause: Clause, before: list[Intent | None], after: list[Intent | None]) -> Intent:
    """ "If I spill tea on it, am I covered?" is one question."""
    near = next(filter(None, (*reversed(before), *after)), None)
    firm = [
        thing
        for thing in clause.things
        if not isinstance(thing, Word) and not (isinstance(thing, Value) and thing.attribute in (FEATURE, USE_CASE))
    ]
    searching = firm or clause.has(Cue.THING, Cue.UNDO, Cue.START_OVER, Cue.NEXT, Cue.STOCKED)
    return near if near and (clause.opener is Cue.CONDITION or not searching) else Intent.SEARCH
