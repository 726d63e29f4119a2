"""The rule interpreter's three steps: read a message, route it, and turn it into commands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shelftalk.interpreters.rules import asides, bounds, details, measures, phrases, ranges
from shelftalk.interpreters.rules.budgets import from_the_last, with_one_budget
from shelftalk.interpreters.rules.claims import Claim
from shelftalk.interpreters.rules.clauses import Clause, split
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.errands import Errands
from shelftalk.interpreters.rules.inquiries import inquiry
from shelftalk.interpreters.rules.mentions import mention_in
from shelftalk.interpreters.rules.relating import relation_in
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.interpreters.rules.searching import search_commands
from shelftalk.interpreters.rules.senses import Attitude, Cue, Mention, Span, Stance, Value, Word
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.tagging import resolve, tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wording import wording
from shelftalk.products import CATEGORY, FEATURE, USE_CASE, Kind
from shelftalk.state.commands import Command, Converse, Describe, LookUpPolicy, Search, Topic, Wish
from shelftalk.state.memory import Said
from shelftalk.state.questions import AttributeQuestion
from shelftalk.state.turn import Intent
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise, written
from shelftalk.text.words import terms

_ABOUT_THE_LIST = (Intent.COMPARE, Intent.PRODUCT_QUESTION)
_SMALL_TALK = ("unclear", "thanks", "greeting", "acknowledged", "go_on", "buying", "help")
_TOPICS: dict[Cue, Topic] = {
    Cue.RECAP: "preferences",
    Cue.OFF_TOPIC: "off_topic",
    Cue.ADVICE: "advice",
    Cue.HELP: "help",
    Cue.GOODBYE: "goodbye",
    Cue.THANKS: "thanks",
    Cue.GREETING: "greeting",
}
# Each rule passes over the whole message before the next one does.
_PHRASE_RULES = (
    asides.as_a_verb,
    asides.of_a_purpose,
    ranges.paired,
    phrases.parted_verb,
    phrases.negated_attitude,
    phrases.fronted_object,
    phrases.any_but,
    phrases.proper_name,
    phrases.model_name,
    phrases.one_value,
    phrases.describing_category,
    ranges.ranged,
    phrases.against_a_product,
    phrases.comparative,
    phrases.graded,
    phrases.comparative,  # again, for the comparatives that grading has made
)
_LAST_RULES = (
    from_the_last,
    asides.of_another_thing,
    asides.of_a_part,
    asides.as_a_common_noun,
    details.part_of_it,
    details.as_an_answer,
    details.in_a_phrase,
)


@dataclass(frozen=True)
class Reading:
    intents: list[Intent]
    commands: list[Command]
    unread: list[str]  # what the rules left out or guessed at
    claims: tuple[Claim, ...] = ()
    said: tuple[Said, ...] = ()

    @classmethod
    def of(cls, commands: Sequence[Command]) -> "Reading":
        return cls(list(dict.fromkeys(command.intent for command in commands)), [*commands], [])


def read_clauses(message: str, context: Context) -> list[Clause]:
    if answer := _whole_answer(message, context):
        return split([Span(message, answer)])
    spans = _tagged(message, context)
    named = [s for span in spans for s in span.senses if isinstance(s, Value) and s.attribute == CATEGORY]
    context = context.naming(tuple(name for value in named for name in value.values))
    spans = phrases.joined(resolve(spans, context), context, *_PHRASE_RULES)
    spans = phrases.joined(bounds.compared(spans, context), context, measures.named, phrases.implied_quality)
    return split(phrases.joined(with_one_budget(spans, context), context, *_LAST_RULES))


def _tagged(message: str, context: Context) -> list[Span]:
    """The words that name a product are one span, so that none of them is read as a demand."""
    vocabulary = vocabulary_of(context.profile)
    tokens = corrected(tokenise(message), vocabulary)
    start, end, product = relation_in(tokens, context) or mention_in(tokens, context) or (0, 0, None)
    goes_on = any(token.term in ("with", "that", "under") for token in tokens[end : end + 1])
    is_yet_to_be_found = isinstance(product, Mention) and product.which.endswith("est one") and goes_on
    if not product or is_yet_to_be_found:  # "the cheapest one with an RTX"
        return tag(tokens, vocabulary)
    return [*tag(tokens[:start], vocabulary), Span(written(tokens[start:end]), product), *tag(tokens[end:], vocabulary)]


def _whole_answer(message: str, context: Context) -> Value | None:
    """One of the open question's values, sent as it is, whatever else its words could mean."""
    facet, words = context.facet(context.memory.asked_about), terms(message)
    question = context.memory.question
    if isinstance(question, AttributeQuestion) and message.strip().lower() in question.features:
        return Value(FEATURE, (message.strip().lower(),))
    if facet.kind is not Kind.TEXT or words in (("no",), ("none",), ("any",)):
        return None
    leaves = (value.leaf for value in facet.values)
    return next((Value(facet.name, (leaf,)) for leaf in leaves if leaf.casefold() == message.strip().casefold()), None)


def interpret(asks: list[Ask], context: Context) -> Reading:
    intents: list[Intent] = []
    commands: list[Command] = []
    unread: list[str] = []
    claims: list[Claim] = []
    for ask in asks:
        if ask.intent is Intent.SEARCH:
            own, claims, left = search_commands(ask, context)
            unread += left
            own = _as_an_aside(own, ask) if any(other.intent in _ABOUT_THE_LIST for other in asks) else own
        else:
            own = [_command(ask, context)]
            unread += _unread_in(ask)
        commands += own
        intents += [_intent_of(ask, own)] if own else []
    said = tuple(wording(claims, context))
    if not commands:
        topic = _topic(asks)
        return Reading(
            [Intent.OTHER],
            [Converse(topic=topic)],
            [ask.text for ask in asks] if topic == "unclear" else unread,
            tuple(claims),
            said=said,
        )
    return Reading(list(dict.fromkeys(intents)), commands, unread, tuple(claims), said=said)


def _unread_in(ask: Ask) -> list[str]:
    if ask.intent in _ABOUT_THE_LIST:
        return [span.text for clause in ask.clauses for span in clause.spans if isinstance(span.sense, Word)]
    return [ask.text] if ask.intent is Intent.CART else []


def _intent_of(ask: Ask, commands: list[Command]) -> Intent:
    if ask.intent is Intent.SEARCH and not any(isinstance(command, Search) for command in commands):
        return Intent.OTHER
    return Intent.COMPARE if isinstance(commands[0], Describe) and commands[0].aspect == "compare" else ask.intent


def _as_an_aside(commands: list[Command], ask: Ask | None = None) -> list[Command]:
    """Beside a question or an errand, a remark with only wishes in it must not replace the list that is spoken of."""
    asks_for_more = ask is not None and ask.has(Cue.STOCKED, Cue.NEXT, Cue.SORT)
    is_loose = all(
        own == Search() or (isinstance(own, Wish) and own.attribute in (FEATURE, USE_CASE)) for own in commands
    )
    if asks_for_more or not is_loose or (ask and Attitude(Stance.WANT) in ask.senses):
        return commands
    return [own for own in commands if isinstance(own, Wish) and own.attribute == USE_CASE]


def _topic(asks: list[Ask]) -> Topic:
    return next((topic for cue, topic in _TOPICS.items() if any(ask.has(cue) for ask in asks)), "unclear")


def _command(ask: Ask, context: Context) -> Command:
    if ask.intent is Intent.POLICY:
        return LookUpPolicy(question=ask.text)
    if ask.intent is Intent.CART:
        return Converse(topic="buying")
    if ask.intent is Intent.OTHER:
        return Converse(topic=_topic([ask]) if ask.has(Cue.RECAP, Cue.OFF_TOPIC) else "advice")
    return inquiry(ask, context)


def with_errands(reading: Reading, errands: Errands) -> Reading:
    """Beside an errand, the rest of a message may well be only small talk, which needs no answer."""
    if not errands.commands:
        return reading
    own = [c for c in reading.commands if not (isinstance(c, Converse) and c.topic in _SMALL_TALK)]
    asks_to_see = not set(terms(errands.rest)).isdisjoint(word_list("english.words.asking_for_more"))
    if reading.intents == [Intent.SEARCH] and not asks_to_see:
        own = _as_an_aside(own)
        reading = reading if any(isinstance(c, Search) for c in own) else replace(reading, intents=[])
    intents = [
        *(c.intent for c in errands.before),
        *(reading.intents if own else ()),
        *(c.intent for c in errands.after),
    ]
    return replace(reading, intents=list(dict.fromkeys(intents)), commands=[*errands.before, *own, *errands.after])
