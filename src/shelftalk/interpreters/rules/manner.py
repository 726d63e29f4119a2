"""How a message is put, and how much of it the rules made out: the signs that tell shopping from service."""

from functools import cached_property

from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.routing import Ask, is_question
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Mention,
    Name,
    Position,
    Related,
    Stance,
    Word,
    stance_of,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, PRICE, USE_CASE
from shelftalk.state import commands as c
from shelftalk.state.memory import Memory
from shelftalk.text.files import word_list
from shelftalk.text.words import has_phrase, terms

LONGEST_ANSWER = 8  # words; so few, after an open question, answer it
TELLING = (Cue.SUBJECT, Cue.OWNER, Cue.THE, Cue.IT)
_STEERING = (c.Avoid, c.TakeBack, c.NoPreference, c.Undo, c.StartOver)
_NOT_UNDERSTOOD = ("unclear", "advice", "help", "acknowledged")


class Manner:
    def __init__(self, reading: Reading, asks: list[Ask], text: str, memory: Memory) -> None:
        self._commands, self._claims, self._reading = reading.commands, reading.claims, reading
        self._text, self._memory = text, memory
        self.clauses = [clause for ask in asks for clause in ask.clauses]
        self.senses = [sense for clause in self.clauses for sense in clause.senses]

    def has(self, *cues: Cue) -> bool:
        return any(clause.has(*cues) for clause in self.clauses)

    @cached_property
    def is_asked(self) -> bool:
        return any(map(is_question, self.clauses))

    @property
    def wants(self) -> bool:
        return any(map(wants, self.clauses))

    @property
    def steers(self) -> bool:
        """It takes back, refuses or undoes something."""
        return any(isinstance(own, _STEERING) for own in self._commands)

    @property
    def points_at_a_product(self) -> bool:
        return any(isinstance(sense, Position | Mention | Related) for sense in self.senses)

    @property
    def asks_to_be_shown(self) -> bool:
        return any(map(asks_to_be_shown, self.clauses))

    @cached_property
    def asks_what_to_buy(self) -> bool:
        spans = (span for clause in self.clauses for span in clause.spans if stance_of(span.sense) is Stance.WANT)
        is_said = any(has_phrase(terms(own.text), word_list("policies.routing.choosing")) for own in self.clauses)
        is_said |= any(clause.senses == [Cue.HELP] for clause in self.clauses)
        return is_said or any(span.text.lower().startswith(("what", "any", "put me", "where")) for span in spans)

    @property
    def shops(self) -> bool:
        """Whether it plainly asks for products, or changes what is wanted: none of that may be lost."""
        commands = self._commands
        refuses = self.steers if self._memory.turn else any(isinstance(own, c.Avoid) for own in commands)
        sets_a_budget = any(isinstance(own, c.Require) and own.attribute == PRICE for own in commands)
        names_goods = any(own.attribute in (BRAND, CATEGORY) for own in self._claims)
        sets_a_budget |= names_goods and c.Converse(topic="other_currency") in commands
        demands = any(
            (own.attribute or own.thing == Word(in_catalog=True))
            and not (is_question(own.clause) or isinstance(own.thing, Name))
            for own in self._claims
            if own.stated and own.stance in (Stance.WANT, Stance.MUST)
        )
        return self.asks_to_be_shown or self.points_at_a_product or refuses or sets_a_budget or demands

    @cached_property
    def is_a_report(self) -> bool:
        """It only tells what happened."""
        is_past = any(stance_of(sense) is Stance.PAST for sense in self.senses)
        return is_past and not self.wants and not any(isinstance(sense, Amount) for sense in self.senses)

    @cached_property
    def is_firm(self) -> bool:
        """The rules read a demand in it."""
        firm = c.Require | c.Refine if self._memory.listing.variant_ids else c.Require
        return not self.is_a_report and any(
            isinstance(own, firm) and not self._is_a_guess(own) for own in self._commands
        )

    @property
    def is_vague(self) -> bool:
        """It was read as a search for nothing in particular."""
        return self._commands == [c.Search()] and not self.has(Cue.THING, Cue.STOCKED, Cue.NEXT)

    @property
    def is_lost(self) -> bool:
        return self._commands == [c.Converse(topic="unclear")] or (self.is_vague and not self.asks_what_to_buy)

    @property
    def may_be_on_policy(self) -> bool:
        if any(isinstance(own, c.Converse) and own.topic not in _NOT_UNDERSTOOD for own in self._commands):
            return False  # a courtesy
        answers = self._memory.asked_about in (FEATURE, USE_CASE) and len(self._text.split()) <= LONGEST_ANSWER
        searches = any(isinstance(own, c.Search) for own in self._commands)
        is_unread = bool(self._reading.unread) or self.is_a_report or self.is_vague or not searches
        return self.is_asked or (is_unread and not answers)

    def _is_a_guess(self, command: c.Command) -> bool:
        """An unknown word, taken for a kind of product that the store lacks."""
        return any(word in self._reading.unread for value in getattr(command, "values", ()) for word in value.split())


def wants(clause: Clause) -> bool:
    return clause.takes(Stance.WANT, Stance.NEED)


def asks_to_be_shown(clause: Clause) -> bool:
    if clause.senses[0] is Cue.WH and Cue.SUBJECT in clause.senses and Name(PRICE) in clause.senses:
        return False  # "how long till I see my money?"
    return any(
        stance_of(span.sense) is Stance.WANT and span.text.lower().split()[0] in word_list("english.words.showing")
        for span in clause.spans
    )
