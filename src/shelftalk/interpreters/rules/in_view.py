"""A question on the product in view stays on it, whatever else its words could be read as."""

from dataclasses import replace
from itertools import groupby

from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.forms import match
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.routing import Ask, is_question
from shelftalk.interpreters.rules.senses import Amount, Cue, Mention, Position, Quality, Related, Stance, Value
from shelftalk.products import CATEGORY, PRICE, SIMILAR
from shelftalk.search.policies import topics_of
from shelftalk.state.commands import Command, Describe
from shelftalk.state.turn import Intent

_OF_THE_TALK = (Cue.RECAP, Cue.NEXT, Cue.UNDO, Cue.START_OVER, Cue.SORT, Cue.CART, Cue.COMPARE, Cue.OFF_TOPIC)
_KEPT = (Intent.POLICY, Intent.CART, Intent.COMPARE)


def on_the_product(asks: list[Ask], clauses: list[Clause], context: Context) -> list[Ask]:
    """Beside such a question, a sentence that asks for nothing is only its setting."""
    intents = {id(clause): ask.intent for ask in reversed(asks) for clause in ask.clauses}
    sentences = [list(own) for _, own in groupby(clauses, key=lambda clause: clause.sentence)]
    asked = [
        own
        for own in sentences
        if _is_on_a_product(own, context) and not any(intents[id(clause)] in _KEPT for clause in own)
    ]
    if not asked:
        return asks
    question = [clause for own in asked for clause in own if not _asks_for_something(clause)]
    kept = (
        Ask(ask.intent, tuple(own for own in ask.clauses if ask.intent in _KEPT or _asks_for_something(own)))
        for ask in asks
        if ask.intent is not Intent.PRODUCT_QUESTION
    )
    return [*(own for own in kept if own.clauses), Ask(Intent.PRODUCT_QUESTION, tuple(question))]


def with_the_listing(reading: Reading, as_policy: Reading, text: str, context: Context) -> Reading:
    """Of a message that may be on the product in view or on the shop's terms. A warranty may be in either."""
    memory, is_of_the_shop = context.memory, match("questions.of_the_shop", text)
    if reading.intents == [Intent.PRODUCT_QUESTION] and (not is_of_the_shop or as_policy is reading):
        return replace(reading, commands=[_as_typed(own, text) for own in reading.commands])
    if as_policy.intents == [Intent.POLICY] and len(memory.discussed) == 1 and "warranty" in topics_of(text):
        asking = Describe(which="it", question=text, if_covered=True)
        return replace(as_policy, commands=[asking, *as_policy.commands])
    return as_policy


def _as_typed(command: Command, text: str) -> Command:
    """With its setting, and with no word mended into one of the catalog's. It has no name to leave out."""
    if not isinstance(command, Describe) or command.positions or command.which not in ("", "it", "them"):
        return command
    return command.model_copy(update={"question": command.question and text})


def _is_on_a_product(sentence: list[Clause], context: Context) -> bool:
    memory, senses = context.memory, [sense for clause in sentence for sense in clause.senses]
    text = " ".join(clause.text for clause in sentence)
    if not any(map(is_question, sentence)) or match("questions.for_others", text):
        return False
    if any(own in _OF_THE_TALK or (isinstance(own, Related) and own.relation == SIMILAR) for own in senses):
        return False
    if any(isinstance(own, Position | Mention) for own in senses):
        return any(clause.senses[0] in (Cue.VERB, Cue.WH) for clause in sentence)
    if len(memory.discussed or memory.listing.variant_ids) != 1 and not memory.favourite:
        return False
    if Cue.IT in senses or (Cue.THEM in senses and Cue.WHICH not in senses):
        return True
    if len(sentence) > 1 and not sentence[-1].asked:
        return False  # "yes, do that"
    if sentence[-1].senses[0] is Cue.VERB and Cue.THING not in senses and memory.discussed:
        return not any(isinstance(own, Amount) and own.attribute == PRICE and own.op for own in senses)
    shops = any(
        (isinstance(own, Value) and own.attribute == CATEGORY and Cue.THE not in senses)
        or (isinstance(own, Quality) and own.grade != "plain")
        or (isinstance(own, Amount) and own.attribute == PRICE and not own.guessed)
        or own in (Cue.THING, Cue.HELP, Cue.GREETING)
        for own in senses
    )
    return not shops and len(text.split()) > 2 and bool(memory.discussed)


def _asks_for_something(clause: Clause) -> bool:
    """A budget or a refusal is never lost to a question beside it."""
    has_a_budget = any(isinstance(own, Amount) and own.attribute == PRICE and own.op for own in clause.things)
    refuses = clause.takes(Stance.AVOID) and any(isinstance(own, Value) for own in clause.things)
    asks = has_a_budget or refuses or bool(match("questions.for_others", clause.text))
    return asks and (not is_question(clause) or bool(match("questions.for_others", clause.text)))
