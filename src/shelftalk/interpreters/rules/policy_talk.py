"""Whether a message is about the shop's terms. It need use no policy word: "the box came crushed"."""

from dataclasses import replace

from shelftalk.interpreters.rules.claims import Claim
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.forms import match
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.routing import Ask, is_question
from shelftalk.interpreters.rules.senses import Amount, Cue, Mention, Position, Related, Stance, Value, attribute_of
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import CATEGORY, FEATURE, PRICE, USE_CASE
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import SHOPPING, best_passage, read_inquiry, topics_of
from shelftalk.state import commands as c
from shelftalk.state.turn import Intent
from shelftalk.text.files import word_list
from shelftalk.text.words import has_phrase, terms

_COURTESIES = ("greeting", "thanks", "goodbye", "preferences", "off_topic")


def with_policy(reading: Reading, asks: list[Ask], message: str, context: Context, meaning: Meaning | None) -> Reading:
    """The reading as it was, with a question on policy added, or as that question alone."""
    clauses, is_routed = [own for ask in asks for own in ask.clauses], Intent.POLICY in reading.intents
    if _shops(reading, asks):
        asked = (own.text for own in clauses if is_question(own) and "you" in terms(own.text) and not is_routed)
        added = [c.LookUpPolicy(question=text) for text in asked if _is_among(topics_of(text), "only_service")]
        is_a_story = not any(_is_asked(own) or own.has(Cue.WITH) for own in clauses)  # "my tax refund came, so…"
        kept = [own for own in reading.commands if not (is_a_story and isinstance(own, c.LookUpPolicy))]
        return replace(reading, commands=[*kept, *added[:1]])
    if not (is_routed or _is_on_the_terms(reading, asks, message, context, meaning)):
        return replace(reading, commands=[_as_typed(own, message) for own in reading.commands])
    is_in_the_listing_too = len(context.memory.discussed) == 1 and "warranty" in topics_of(message)
    asking = [c.Describe(which="it", question=message, if_covered=True)] * is_in_the_listing_too
    return Reading([*asking, c.LookUpPolicy(question=message)])


def _as_typed(command: c.Command, text: str) -> c.Command:
    """A question on the product in view has its setting, and no word mended into one of the catalog's."""
    is_of_it = (
        isinstance(command, c.Describe)
        and command.question
        and not command.positions
        and command.which in ("", "it", "them")
    )
    return command.model_copy(update={"question": text}) if is_of_it else command


def _is_asked(clause: Clause) -> bool:
    return is_question(clause) or says(clause.text, "words.asking")


def _is_among(topics: frozenset[str], name: str) -> bool:
    return not topics.isdisjoint(word_list(f"policies.routing.{name}"))


def _shops(reading: Reading, asks: list[Ask]) -> bool:
    """Whether it plainly asks for products, or changes what is wanted: none of that may be lost."""
    steers = any(isinstance(own, c.Undo | c.StartOver) for own in reading.commands)
    points = any(isinstance(sense, Position | Mention | Related) for ask in asks for sense in ask.senses)
    return steers or points or any(map(_is_a_demand, reading.claims))


def _is_a_demand(claim: Claim) -> bool:
    """Unlike "the jacket" of a complaint, or the sum of an order."""
    if claim.stance is None:
        return (
            claim.attribute not in ("", CATEGORY)
            and isinstance(claim.thing, Value | Amount)
            and not (_is_asked(claim.clause) and len(claim.clause.spans) > len(claim.spans))
        )
    if (
        claim.stance is Stance.MENTION
        or claim.clause.opener is Cue.CONDITION
        or not claim.is_sure
        or claim.attribute in ("", USE_CASE)
    ):
        return False
    is_a_thing = isinstance(claim.thing, Amount | Value) or claim.attribute != PRICE
    return is_a_thing and not (claim.attribute == CATEGORY and {Cue.THE, Cue.OWNER} & {*claim.cues})


def _is_on_the_terms(
    reading: Reading, asks: list[Ask], message: str, context: Context, meaning: Meaning | None
) -> bool:
    clauses, words = [own for ask in asks for own in ask.clauses], terms(message)
    is_asked, is_of_an_order = (
        any(map(_is_asked, clauses)),
        has_phrase(words, word_list("policies.routing.of_an_order")),
    )
    if has_phrase(words, word_list("policies.routing.choosing")):
        return False
    for span in (span for clause in clauses for span in clause.spans):  # "noise cancelling" is no cancellation
        message = (
            message.replace(span.text, "")
            if attribute_of(span.sense) in (FEATURE, USE_CASE) and " " in span.text
            else message
        )
    topics = topics_of(message)
    if any(ask.intent in (Intent.PRODUCT_QUESTION, Intent.COMPARE) for ask in asks):
        is_a_service = bool(match("questions.for_a_service", message))
        return is_a_service or (_is_among(topics, "service") and bool(match("questions.of_the_shop", message)))
    is_lost = all(isinstance(own, c.Converse) and own.topic not in _COURTESIES for own in reading.commands)
    if _is_among(topics, "only_service") or (_is_among(topics, "service") and (is_asked or is_lost)):
        return is_asked or is_of_an_order or (is_lost and not context.in_a_title(words))
    if is_asked and has_phrase(words[:6], word_list("policies.routing.offering")):
        return any(word.endswith(word_list("policies.routing.activities")) for word in terms(clauses[0].text)[:7])
    is_personal = not {"you", "your", "i", "my"}.isdisjoint(words)
    if not (is_of_an_order or (is_asked and is_personal)) or any(own.attribute == USE_CASE for own in reading.claims):
        return False
    inquiry = read_inquiry(message, context.shelf, meaning)
    if inquiry.is_on_service or (is_lost and is_asked and inquiry.has_a_subject):
        return True
    asks_for_goods = any(own.has(Cue.STOCKED) for own in clauses) or any(
        own.attribute and own.is_sure for own in reading.claims
    )
    return not asks_for_goods and inquiry.likened_to != SHOPPING and bool(best_passage(inquiry, context.shelf, meaning))
