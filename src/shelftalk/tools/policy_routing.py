"""Whether a message that the parser took for something else is a question on policy. It asks the policies too."""

from dataclasses import replace

from shelftalk.knowledge.files import bundled, listed
from shelftalk.knowledge.words import has_phrase, terms
from shelftalk.products import BRAND, CATEGORY, FEATURE, PRICE, USE_CASE
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import SHOPPING, SURE, Inquiry, best_passage, read_inquiry
from shelftalk.state import commands as c
from shelftalk.state.turn import Intent
from shelftalk.understanding.claims import RECALLING
from shelftalk.understanding.clauses import Clause
from shelftalk.understanding.context import Context
from shelftalk.understanding.reading import Reading
from shelftalk.understanding.routing import Ask, is_question
from shelftalk.understanding.senses import (
    Amount,
    Cue,
    Mention,
    Name,
    Position,
    Quality,
    Related,
    Stance,
    Value,
    Word,
    attribute_of,
    stance_of,
)

LONGEST_ANSWER = 8  # words; so few, after an open question, answer it
_STEERING = (c.Avoid, c.TakeBack, c.NoPreference, c.Undo, c.StartOver)
_NOT_UNDERSTOOD = ("unclear", "advice", "help", "acknowledged")
_SHOWING = ("show", "see", "find", "recommend", "suggest", "looking", "searching", "shopping")
_TELLING = (Cue.SUBJECT, Cue.OWNER, Cue.THE, Cue.IT)


def as_policy(reading: Reading, asks: list[Ask], message: str, context: Context, meaning: Meaning | None) -> Reading:
    """A question need use no policy word ("the box came crushed"), so the policies have a say in what it is."""
    whole, message = message, _less_its_features(message, asks)
    clauses = [clause for ask in asks for clause in ask.clauses]
    is_steered = any(isinstance(own, _STEERING) or getattr(own, "attribute", "") == PRICE for own in reading.commands)
    if Intent.POLICY not in reading.intents and not is_steered and _asks_for_a_service(clauses, context):
        is_on_policy = True
    elif _shops(reading, asks, context) and not _is_only_on_service(reading, asks, message, context):
        return reading if Intent.POLICY in reading.intents else _with_its_question(reading, asks, context)
    elif Intent.POLICY in reading.intents:  # the rest is then the question's setting
        is_on_policy = all(ask.intent is Intent.POLICY or _is_setting(ask) for ask in asks)
    else:
        is_on_policy = _is_only_on_service(reading, asks, message, context) or _is_on_policy(
            reading, asks, message, context, meaning
        )
    as_a_whole = {"intents": [Intent.POLICY], "commands": [c.LookUpPolicy(question=whole)], "unread": [], "said": ()}
    return replace(reading, **as_a_whole) if is_on_policy else reading  # type: ignore[arg-type]


def _less_its_features(message: str, asks: list[Ask]) -> str:
    """ "Noise cancelling" is no cancellation, and Call of Duty no customs duty."""
    spans = (span for ask in asks for clause in ask.clauses for span in clause.spans)
    named = (
        span.text for span in spans if attribute_of(span.sense) in (FEATURE, USE_CASE) and len(terms(span.text)) > 1
    )
    for text in named:
        message = message.replace(text, "")
    return message


def _describes_a_need(reading: Reading, clauses: list[Clause], inquiry: Inquiry) -> bool:
    """It says what a product is to be like, or be for, and has no word that is only ever about service."""
    wishes = [
        own for own in reading.claims if own.stance not in RECALLING and own.attribute not in ("", CATEGORY, BRAND)
    ]
    is_wished = any(not isinstance(own.thing, Name) or own.attribute != PRICE for own in wishes)
    is_of_service = not inquiry.topics.isdisjoint(listed(bundled("policies")["routing"]["only_service"]))
    asks_the_store = any(is_question(own) and not _wants([own]) for own in clauses)
    if _asks_what_to_buy(clauses) and any(own.attribute for own in reading.claims):
        return not is_of_service
    is_for_something = any(
        own.attribute == USE_CASE or isinstance(own.thing, Quality) or (own.stated and own.stance is Stance.WANT)
        for own in wishes
    )
    return (
        is_wished
        and is_for_something
        and not is_of_service
        and not (asks_the_store and (inquiry.topics - {"timing"} or inquiry.likened_to not in ("", SHOPPING)))
    )


def _shops(reading: Reading, asks: list[Ask], context: Context) -> bool:
    """Whether it plainly asks for products, or changes what is wanted: none of that may be lost."""
    asked_for = (claim for claim in reading.claims if claim.stated and claim.stance in (Stance.WANT, Stance.MUST))
    return (
        any(_asks_to_be_shown(clause) for ask in asks for clause in ask.clauses)
        or any(isinstance(sense, Position | Mention | Related) for ask in asks for sense in ask.senses)
        or any(isinstance(own, _STEERING if context.memory.turn else c.Avoid) for own in reading.commands)
        or any(isinstance(own, c.Require) and own.attribute == PRICE for own in reading.commands)
        or (
            c.Converse(topic="other_currency") in reading.commands
            and any(own.attribute in (BRAND, CATEGORY) for own in reading.claims)
        )
        or any(
            (own.attribute or own.thing == Word(in_catalog=True))
            and not (is_question(own.clause) or isinstance(own.thing, Name))
            for own in asked_for
        )
    )


def _is_only_on_service(reading: Reading, asks: list[Ask], message: str, context: Context) -> bool:
    """A question with a word such as "refund" in it, where any product is only what it is asked of."""
    clauses = [clause for ask in asks for clause in ask.clauses]
    is_asked = any(is_question(clause) or clause.has(Cue.WH) for clause in clauses)
    is_wanted = any(
        (own.attribute and own.stated and own.stance is Stance.WANT and not isinstance(own.thing, Name))
        or (isinstance(own.thing, Amount) and (own.thing.op or _asks_what_to_buy(clauses)))
        for own in reading.claims
    )
    is_of_the_list = any(
        isinstance(sense, Position | Mention | Related) or sense is Cue.STOCKED for ask in asks for sense in ask.senses
    )
    if (
        Intent.POLICY in reading.intents
        or not is_asked
        or is_wanted
        or is_of_the_list
        or any(map(_asks_to_be_shown, clauses))
    ):
        return False
    steers = any(isinstance(own, _STEERING) for own in reading.commands) and bool(context.memory.turn)
    inquiry = read_inquiry(message, context.shelf)
    return not steers and inquiry.is_on_service and not _describes_a_need(reading, clauses, inquiry)


def _asks_to_be_shown(clause: Clause) -> bool:
    if clause.senses[0] is Cue.WH and Cue.SUBJECT in clause.senses and Name(PRICE) in clause.senses:
        return False  # "how long till I see my money?"
    return any(
        stance_of(span.sense) is Stance.WANT and span.text.lower().split()[0] in _SHOWING for span in clause.spans
    )


def _with_its_question(reading: Reading, asks: list[Ask], context: Context) -> Reading:
    """ "A laptop under $900, and do you take Amex?"."""
    clauses = (clause for ask in asks for clause in ask.clauses if not _asks_to_be_shown(clause))
    questions = (clause.text for clause in clauses if is_question(clause) and "you" in terms(clause.text))
    if question := next((text for text in questions if read_inquiry(text, context.shelf).is_on_service), ""):
        commands = [*reading.commands, c.LookUpPolicy(question=question)]
        return replace(reading, intents=[*reading.intents, Intent.POLICY], commands=commands)
    return reading


def _is_setting(ask: Ask) -> bool:
    """ "The jacket came torn", unlike a bare "jackets in blue"."""
    return ask.intent is Intent.OTHER or all(
        clause.has(*_TELLING, Cue.VERB) or not (clause.has(Cue.THING) or any(map(attribute_of, clause.things)))
        for clause in ask.clauses
    )


def _is_on_policy(reading: Reading, asks: list[Ask], message: str, context: Context, meaning: Meaning | None) -> bool:
    clauses = [clause for ask in asks for clause in ask.clauses]
    told = _Told(reading, clauses, message, context)
    if not told.may_be_on_policy:
        return False
    if not (told.is_asked or told.is_a_story or (told.is_lost and len(message.split()) > 3)):
        # A few bare words are a search, unless the catalog lacks them.
        is_unknown = any(claim.thing == Word(in_catalog=False) for claim in reading.claims)
        return is_unknown and not told.is_firm and read_inquiry(message, context.shelf).is_on_service
    inquiry = read_inquiry(message, context.shelf, meaning)
    has_a_topic = bool(inquiry.topics - {"timing"})
    if not has_a_topic and any(isinstance(sense, Quality) or sense is Cue.NEXT for ask in asks for sense in ask.senses):
        return False  # "do you have it cheaper?" is near "I saw it cheaper elsewhere"
    if _describes_a_need(reading, clauses, inquiry) or not told.has_grounds(inquiry):
        return False
    if any(ask.intent in (Intent.PRODUCT_QUESTION, Intent.COMPARE) for ask in asks) or (
        _wants(clauses) and not told.is_asked
    ):
        return replace(inquiry, likened_to="").is_on_service
    offers = any(clause.has(Cue.STOCKED) and any(isinstance(t, Value) for t in clause.things) for clause in clauses)
    if (inquiry.likened_to == SHOPPING or offers) and not has_a_topic:
        return False
    if inquiry.is_on_service and not (offers and told.is_firm):
        return True
    if told.is_asked and has_a_topic and not (told.is_firm or offers):
        return True
    match = best_passage(inquiry, context.shelf, meaning)
    has_results = told.is_firm or any(claim.attribute for claim in reading.claims)
    is_to_the_store = told.is_asked and told.is_lost and not {"you", "your", "i", "my"}.isdisjoint(terms(message))
    return is_to_the_store or bool(match and match.strength >= (SURE if has_results else 1))


class _Told:
    """How a message is put, and how much of it the parser made out."""

    def __init__(self, reading: Reading, clauses: list[Clause], message: str, context: Context) -> None:
        commands, self._clauses, self._words = reading.commands, clauses, set(terms(message))
        self.is_asked = any(map(is_question, clauses))
        self.is_a_story = any(clause.has(*_TELLING) for clause in clauses)
        is_past = any(stance_of(sense) is Stance.PAST for clause in clauses for sense in clause.senses)
        is_a_report = (
            is_past
            and not _wants(clauses)
            and not any(isinstance(own, Amount) for clause in clauses for own in clause.things)
        )
        self._is_worn_out = is_a_report and any(own.has(Cue.THING) for own in clauses)  # "my computer died"
        firm = c.Require | c.Refine if context.memory.listing.variant_ids else c.Require
        self.is_firm = not is_a_report and any(
            isinstance(own, firm) and not _is_a_guess(own, reading) for own in commands
        )
        self._is_vague = commands == [c.Search()] and not any(
            own.has(Cue.THING, Cue.STOCKED, Cue.NEXT) for own in clauses
        )
        self.is_lost = commands == [c.Converse(topic="unclear")] or (self._is_vague and not _asks_what_to_buy(clauses))
        answers = context.memory.pending in (FEATURE, USE_CASE) and len(message.split()) <= LONGEST_ANSWER
        is_courtesy = any(isinstance(own, c.Converse) and own.topic not in _NOT_UNDERSTOOD for own in commands)
        is_unread = (
            bool(reading.unread)
            or is_a_report
            or self._is_vague
            or not any(isinstance(own, c.Search) for own in commands)
        )
        self.may_be_on_policy = not is_courtesy and (self.is_asked or (is_unread and not answers))

    def has_grounds(self, inquiry: Inquiry) -> bool:
        """Whether more speaks for it than its likeness to an example."""
        routing, has_a_topic = bundled("policies")["routing"], bool(inquiry.topics - {"timing"})
        is_of_an_order = not self._words.isdisjoint(listed(routing["of_an_order"]))
        is_personal = any(clause.has(Cue.SUBJECT, Cue.OWNER) for clause in self._clauses)
        if self.is_firm and not (self.is_asked or is_of_an_order or is_personal):
            return False
        if self._is_vague and not has_a_topic and "gift" in self._words:
            return False
        is_a_trouble = inquiry.likened_to in listed(routing["troubles"]) and not _wants(self._clauses)
        is_a_trouble &= not self._is_worn_out
        return has_a_topic or is_of_an_order or is_a_trouble or (self.is_asked and not _asks_what_to_buy(self._clauses))


def _wants(clauses: list[Clause]) -> bool:
    return any(stance_of(sense) in (Stance.WANT, Stance.NEED) for clause in clauses for sense in clause.senses)


def _asks_what_to_buy(clauses: list[Clause]) -> bool:
    spans = (span for clause in clauses for span in clause.spans if stance_of(span.sense) is Stance.WANT)
    phrases = listed(bundled("policies")["routing"]["choosing"])
    is_said = any(has_phrase(terms(clause.text), phrases) for clause in clauses)
    is_said |= any(clause.senses == [Cue.HELP] for clause in clauses)
    return is_said or any(span.text.lower().startswith(("what", "any", "put me", "where")) for span in spans)


def _asks_for_a_service(clauses: list[Clause], context: Context) -> bool:
    """ "Do you do waxing?" asks for no product."""
    openings = listed(bundled("policies")["routing"]["offering"])
    asking = [own for own in clauses if has_phrase(terms(own.text)[:5], openings)]
    things = [span for clause in asking for span in clause.spans if isinstance(span.sense, Word | Value)]
    names_no_product = bool(things) and all(isinstance(span.sense, Word) for span in things)
    if names_no_product and any(read_inquiry(clause.text, context.shelf).is_on_service for clause in asking):
        return True
    return any(
        isinstance(span.sense, Word)
        and span.text.lower().endswith(("ing", "tion", "tions", "service", "lessons", "rentals"))
        for span in things[:3]
    ) and not (
        isinstance(things[-1].sense, Value) and Cue.FOR not in asking[0].senses and "on" not in terms(asking[0].text)
    )


def _is_a_guess(command: c.Command, reading: Reading) -> bool:
    """An unknown word, taken for a kind of product that the store lacks."""
    return any(word in reading.unread for value in getattr(command, "values", ()) for word in value.split())
