"""Whether a message that the rules took for something else is a question on policy.

It need use no policy word ("the box came crushed"), so the store's policies have a say in what it is.
"""

from dataclasses import replace

from shelftalk.interpreters.rules.claims import RECALLING
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.manner import TELLING, Manner, asks_to_be_shown, wants
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.routing import Ask, is_question
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Name,
    Quality,
    Stance,
    Value,
    Word,
    attribute_of,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, PRICE, USE_CASE
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import SHOPPING, SURE, Inquiry, best_passage, read_inquiry
from shelftalk.state import commands as c
from shelftalk.state.turn import Intent
from shelftalk.text.files import word_list
from shelftalk.text.words import has_phrase, terms


def as_policy(reading: Reading, asks: list[Ask], message: str, context: Context, meaning: Meaning | None) -> Reading:
    """The reading as it was, with a question on policy added, or as that question alone."""
    talk = _Talk(reading, asks, _less_its_features(message, asks), context, meaning)
    is_routed = Intent.POLICY in reading.intents
    if not is_routed and (talk.asks_for_a_service() or talk.is_only_on_service()):
        is_on_policy = True
    elif talk.manner.shops:
        return reading if is_routed else talk.with_its_question()
    elif is_routed:  # the rest may then be only the question's setting
        is_on_policy = all(ask.intent is Intent.POLICY or _is_setting(ask) for ask in asks)
    else:
        is_on_policy = talk.is_on_policy()
    if not is_on_policy:
        return reading
    return replace(reading, intents=[Intent.POLICY], commands=[c.LookUpPolicy(question=message)], unread=[], said=())


def _less_its_features(message: str, asks: list[Ask]) -> str:
    """ "Noise cancelling" is no cancellation, and Call of Duty no customs duty."""
    spans = (span for ask in asks for clause in ask.clauses for span in clause.spans)
    named = (
        span.text for span in spans if attribute_of(span.sense) in (FEATURE, USE_CASE) and len(terms(span.text)) > 1
    )
    for text in named:
        message = message.replace(text, "")
    return message


def _is_setting(ask: Ask) -> bool:
    """ "The jacket came torn", unlike a bare "jackets in blue"."""
    return ask.intent is Intent.OTHER or all(
        clause.has(*TELLING, Cue.VERB) or not (clause.has(Cue.THING) or any(map(attribute_of, clause.things)))
        for clause in ask.clauses
    )


class _Talk:
    def __init__(self, reading: Reading, asks: list[Ask], text: str, context: Context, meaning: Meaning | None) -> None:
        self._reading, self._asks, self._text, self._context, self._meaning = reading, asks, text, context, meaning
        self.manner = Manner(reading, asks, text, context.memory)

    def asks_for_a_service(self) -> bool:
        """ "Do you do waxing?" asks for no product."""
        if self.manner.steers or any(getattr(own, "attribute", "") == PRICE for own in self._reading.commands):
            return False
        openings = word_list("policies.routing.offering")
        asking = [own for own in self.manner.clauses if has_phrase(terms(own.text)[:5], openings)]
        things = [span for clause in asking for span in clause.spans if isinstance(span.sense, Word | Value)]
        if not things:
            return False
        names_no_product = all(isinstance(span.sense, Word) for span in things)
        if names_no_product and any(self._by_its_words(clause.text).is_on_service for clause in asking):
            return True
        endings = word_list("policies.routing.activities")
        is_an_activity = any(
            isinstance(span.sense, Word) and span.text.lower().endswith(endings) for span in things[:3]
        )
        is_done_to_it = Cue.FOR in asking[0].senses or "on" in terms(asking[0].text)  # unlike "running shoes"
        return is_an_activity and (is_done_to_it or not isinstance(things[-1].sense, Value))

    def is_only_on_service(self) -> bool:
        """A question with a word such as "refund" in it, where any product is only what it is asked of."""
        manner = self.manner
        if not (manner.is_asked or manner.has(Cue.WH)) or (manner.steers and self._context.memory.turn):
            return False
        is_wanted = any(
            (own.attribute and own.stated and own.stance is Stance.WANT and not isinstance(own.thing, Name))
            or (isinstance(own.thing, Amount) and (own.thing.op or manner.asks_what_to_buy))
            for own in self._reading.claims
        )
        if is_wanted or manner.points_at_a_product or manner.has(Cue.STOCKED) or manner.asks_to_be_shown:
            return False
        inquiry = self._by_its_words(self._text)
        return inquiry.is_on_service and not self._describes_a_need(inquiry)

    def with_its_question(self) -> Reading:
        """ "A laptop under $900, and do you take Amex?"."""
        reading, clauses = self._reading, (own for own in self.manner.clauses if not asks_to_be_shown(own))
        questions = (clause.text for clause in clauses if is_question(clause) and "you" in terms(clause.text))
        if question := next((text for text in questions if self._by_its_words(text).is_on_service), ""):
            commands = [*reading.commands, c.LookUpPolicy(question=question)]
            return replace(reading, intents=[*reading.intents, Intent.POLICY], commands=commands)
        return reading

    def is_on_policy(self) -> bool:
        manner = self.manner
        if not manner.may_be_on_policy:
            return False
        if not (manner.is_asked or manner.has(*TELLING) or (manner.is_lost and len(self._text.split()) > 3)):
            # A few bare words are a search, unless the catalog lacks them.
            is_unknown = any(claim.thing == Word(in_catalog=False) for claim in self._reading.claims)
            return is_unknown and not manner.is_firm and self._by_its_words(self._text).is_on_service
        inquiry = read_inquiry(self._text, self._context.shelf, self._meaning)
        if not inquiry.has_a_subject and any(isinstance(own, Quality) or own is Cue.NEXT for own in manner.senses):
            return False  # "do you have it cheaper?" is near "I saw it cheaper elsewhere"
        return not self._describes_a_need(inquiry) and self._has_grounds(inquiry) and self._outweighs_shopping(inquiry)

    def _by_its_words(self, text: str) -> Inquiry:
        return read_inquiry(text, self._context.shelf)

    def _describes_a_need(self, inquiry: Inquiry) -> bool:
        """It says what a product is to be like, or be for, and has no word that is only ever about service."""
        claims = self._reading.claims
        if not inquiry.topics.isdisjoint(word_list("policies.routing.only_service")):
            return False
        if self.manner.asks_what_to_buy and any(own.attribute for own in claims):
            return True
        wishes = [own for own in claims if own.stance not in RECALLING and own.attribute not in ("", CATEGORY, BRAND)]
        is_wished = any(not isinstance(own.thing, Name) or own.attribute != PRICE for own in wishes)
        is_for_something = any(
            own.attribute == USE_CASE or isinstance(own.thing, Quality) or (own.stated and own.stance is Stance.WANT)
            for own in wishes
        )
        asks_the_store = any(is_question(own) and not wants(own) for own in self.manner.clauses)
        is_like_service = inquiry.has_a_subject or inquiry.likened_to not in ("", SHOPPING)
        return is_wished and is_for_something and not (asks_the_store and is_like_service)

    def _has_grounds(self, inquiry: Inquiry) -> bool:
        """Whether more speaks for it than its likeness to an example."""
        manner, words = self.manner, set(terms(self._text))
        is_of_an_order = not words.isdisjoint(word_list("policies.routing.of_an_order"))
        if manner.is_firm and not (manner.is_asked or is_of_an_order or manner.has(Cue.SUBJECT, Cue.OWNER)):
            return False
        if manner.is_vague and not inquiry.has_a_subject and "gift" in words:
            return False
        needs_another = manner.wants or (manner.is_a_report and manner.has(Cue.THING))  # "my computer died"
        is_a_trouble = inquiry.likened_to in word_list("policies.routing.troubles") and not needs_another
        asks_the_store = manner.is_asked and not manner.asks_what_to_buy
        return inquiry.has_a_subject or is_of_an_order or is_a_trouble or asks_the_store

    def _outweighs_shopping(self, inquiry: Inquiry) -> bool:
        """The more that the rules made of it, the more it takes."""
        manner = self.manner
        is_of_the_list = any(ask.intent in (Intent.PRODUCT_QUESTION, Intent.COMPARE) for ask in self._asks)
        if is_of_the_list or (manner.wants and not manner.is_asked):
            return replace(inquiry, likened_to="").is_on_service
        asks_for_stock = any(
            clause.has(Cue.STOCKED) and any(isinstance(own, Value) for own in clause.things)
            for clause in manner.clauses
        )
        if (inquiry.likened_to == SHOPPING or asks_for_stock) and not inquiry.has_a_subject:
            return False
        if inquiry.is_on_service and not (asks_for_stock and manner.is_firm):
            return True
        if manner.is_asked and inquiry.has_a_subject and not (manner.is_firm or asks_for_stock):
            return True
        if manner.is_asked and manner.is_lost and not {"you", "your", "i", "my"}.isdisjoint(terms(self._text)):
            return True
        match = best_passage(inquiry, self._context.shelf, self._meaning)
        has_results = manner.is_firm or any(claim.attribute for claim in self._reading.claims)
        return bool(match and match.strength >= (SURE if has_results else 1))
