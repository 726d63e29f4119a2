"""From a message to its clauses, and from what they ask for to commands."""

from collections.abc import Sequence
from dataclasses import dataclass

from shelftalk.interpreters.rules import bounds, budgets, details, measures, phrases, ranges
from shelftalk.interpreters.rules.asides import as_an_aside, asks_of_a_product
from shelftalk.interpreters.rules.claims import Claim
from shelftalk.interpreters.rules.clauses import Clause, split
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.doubts import on_the_cart
from shelftalk.interpreters.rules.inquiries import inquiry
from shelftalk.interpreters.rules.mentions import mention_in
from shelftalk.interpreters.rules.relating import relation_in
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.interpreters.rules.searching import Request, read_request
from shelftalk.interpreters.rules.senses import Cue, Span, Value
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.tagging import resolve, tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wording import wording
from shelftalk.products import CATEGORY, FEATURE, Kind
from shelftalk.state.commands import (
    Command,
    Converse,
    Describe,
    Edit,
    LookUpPolicy,
    Search,
    Topic,
)
from shelftalk.state.memory import Said
from shelftalk.state.questions import AttributeQuestion
from shelftalk.state.turn import Intent
from shelftalk.text.tokens import tokenise, written
from shelftalk.text.words import terms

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
_BEFORE_BOUNDS = (
    details.as_a_verb,
    ranges.paired,
    phrases.parted_verb,
    phrases.negated_attitude,
    phrases.any_but,
    phrases.one_value,
    details.describing_kind,
    ranges.ranged,
    phrases.comparative,
    phrases.graded,
    phrases.comparative,  # again, for the comparatives that grading has made
)
_AFTER_BOUNDS = (
    measures.named,
    phrases.implied_quality,
    budgets.shared,
    budgets.from_the_last,
    details.of_a_detail,
    details.in_a_phrase,
)


@dataclass(frozen=True)
class Reading:
    commands: list[Command]
    claims: Sequence[Claim] = ()
    said: tuple[Said, ...] = ()
    is_plain: bool = False  # it only asks for a list, with every word accounted for

    @classmethod
    def of(cls, commands: Sequence[Command]) -> "Reading":
        return cls([*commands])

    @property
    def intents(self) -> list[Intent]:
        """An edit beside a question asks for no list."""
        acting = [command for command in self.commands if not isinstance(command, Edit)]
        asked = [command for command in acting if command.intent is not Intent.OTHER] or acting or self.commands
        return list(dict.fromkeys(command.intent for command in asked))


def read_clauses(message: str, context: Context) -> list[Clause]:
    if answer := _whole_answer(message, context):
        return split([Span(message, answer)])
    spans = _tagged(message, context)
    named = [s for span in spans for s in span.senses if isinstance(s, Value) and s.attribute == CATEGORY]
    context = context.naming(tuple(name for value in named for name in value.values))
    spans = phrases.joined(resolve(spans, context), context, *_BEFORE_BOUNDS)
    return split(phrases.joined(bounds.compared(spans, context), context, *_AFTER_BOUNDS))


def _tagged(message: str, context: Context) -> list[Span]:
    """The words that name a product are one span, so that none of them is read as a demand."""
    vocabulary = vocabulary_of(context.profile)
    tokens = corrected(tokenise(message), vocabulary)
    if not (found := relation_in(tokens, context) or mention_in(tokens, context)):
        return tag(tokens, vocabulary)
    start, end, product = found
    return [*tag(tokens[:start], vocabulary), Span(written(tokens[start:end]), product), *tag(tokens[end:], vocabulary)]


def _whole_answer(message: str, context: Context) -> Value | None:
    """One of the open question's values, sent as it is, whatever else its words could mean."""
    facet, question, text = (
        context.facet(context.memory.asked_about),
        context.memory.question,
        message.strip().casefold(),
    )
    if isinstance(question, AttributeQuestion) and text in question.features:
        return Value(FEATURE, (text,))
    if facet.kind is not Kind.TEXT or terms(message) in (("no",), ("none",), ("any",)):
        return None
    return next((Value(facet.name, (value.leaf,)) for value in facet.values if value.leaf.casefold() == text), None)


def interpret(asks: list[Ask], context: Context) -> Reading:
    commands, request = list[Command](), Request([], [], is_plain=False)
    is_on_a_product = any(map(asks_of_a_product, asks))
    for ask in asks:
        if ask.intent is Intent.SEARCH:
            request = read_request(ask, context)
            commands += as_an_aside(request.commands, request.claims, ask.text) if is_on_a_product else request.commands
        else:
            commands.append(_command(ask, context))
    commands = _less_the_idle(commands if is_on_a_product else _less_the_reasons(commands))
    commands = commands or [Converse(topic=_topic(asks) or "unclear")]
    said = tuple(wording(request.claims, context))
    return Reading(commands, request.claims, said, is_plain=request.is_plain and len(asks) == 1)


def _less_the_reasons(commands: list[Command]) -> list[Command]:
    """ "No Dell, the last one broke" asks nothing of the last one."""
    if not any(isinstance(command, Edit) for command in commands):
        return commands
    return [command for command in commands if not isinstance(command, Describe)]


def _less_the_idle(commands: list[Command]) -> list[Command]:
    idle = [Converse(topic="acknowledged")]
    if Search() in commands:
        idle.append(Converse(topic="advice"))
    return [command for command in commands if command not in idle] or commands


def _topic(asks: list[Ask]) -> Topic | None:
    return next((topic for cue, topic in _TOPICS.items() if any(ask.has(cue) for ask in asks)), None)


def _command(ask: Ask, context: Context) -> Command:
    if ask.intent is Intent.POLICY:
        return LookUpPolicy(question=ask.text)
    if ask.intent is Intent.CART:
        return on_the_cart(ask, context)
    if ask.intent is Intent.OTHER:
        return Converse(topic=(ask.has(Cue.RECAP, Cue.OFF_TOPIC) and _topic([ask])) or "advice")
    return inquiry(ask, context)
