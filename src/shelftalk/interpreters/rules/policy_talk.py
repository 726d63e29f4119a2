"""Whether a message is about the shop's terms. It need use no policy word: "the box came crushed"."""

from dataclasses import dataclass, replace
from functools import cached_property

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
from shelftalk.text.words import Terms, has_phrase, terms

_COURTESIES = ("greeting", "thanks", "goodbye", "preferences", "off_topic")


def with_policy(reading: Reading, asks: list[Ask], message: str, context: Context, meaning: Meaning | None) -> Reading:
    """The reading as it was, with a question on policy added, or as that question alone."""
    if _shops(reading, asks):
        return _beside_shopping(reading, _clauses(asks))
    if Intent.POLICY not in reading.intents and not _is_on_the_terms(reading, asks, message, context, meaning):
        return replace(reading, commands=[_as_typed(command, message) for command in reading.commands])
    looking_up = c.LookUpPolicy(question=message)
    if len(context.memory.discussed) == 1 and "warranty" in topics_of(message):  # its listing may have one too
        return Reading([c.Describe(which="it", question=message, if_covered=True), looking_up])
    return Reading([looking_up])


def _clauses(asks: list[Ask]) -> list[Clause]:
    return [clause for ask in asks for clause in ask.clauses]


def _beside_shopping(reading: Reading, clauses: list[Clause]) -> Reading:
    commands = reading.commands
    if not any(_is_asked(clause) or clause.has(Cue.WITH) for clause in clauses):  # "my tax refund came, so…"
        commands = [command for command in commands if not isinstance(command, c.LookUpPolicy)]
    if Intent.POLICY not in reading.intents and (asking := next(filter(_asks_for_a_service, clauses), None)):
        commands = [*commands, c.LookUpPolicy(question=asking.text)]
    return replace(reading, commands=commands)


def _asks_for_a_service(clause: Clause) -> bool:
    return is_question(clause) and "you" in terms(clause.text) and _is_among(topics_of(clause.text), "only_service")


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
    steers = any(isinstance(command, c.Undo | c.StartOver) for command in reading.commands)
    points = any(isinstance(sense, Position | Mention | Related) for ask in asks for sense in ask.senses)
    return steers or points or any(map(_is_a_demand, reading.claims))


def _is_a_demand(claim: Claim) -> bool:
    """Unlike "the jacket" of a complaint, or the sum of an order."""
    if claim.attribute in ("", CATEGORY if claim.stance is None else USE_CASE):
        return False
    if claim.stance is None:
        is_within_a_question = _is_asked(claim.clause) and len(claim.clause.spans) > len(claim.spans)
        return isinstance(claim.thing, Value | Amount) and not is_within_a_question
    return claim.is_sure and not _is_only_spoken_of(claim)


def _is_only_spoken_of(claim: Claim) -> bool:
    if claim.stance is Stance.MENTION or claim.clause.opener is Cue.CONDITION:
        return True
    if claim.attribute == PRICE:
        return not isinstance(claim.thing, Amount | Value)
    return claim.attribute == CATEGORY and not {Cue.THE, Cue.OWNER}.isdisjoint(claim.cues)


def _is_on_the_terms(
    reading: Reading, asks: list[Ask], message: str, context: Context, meaning: Meaning | None
) -> bool:
    clauses, words = _clauses(asks), terms(message)
    if _has(words, "choosing"):
        return False
    message = _less_its_features(message, clauses)
    if any(ask.intent in (Intent.PRODUCT_QUESTION, Intent.COMPARE) for ask in asks):
        return _turns_to_the_shop(message)
    talk = _Talk(reading, clauses, words, message)
    if talk.names_a_service():
        return talk.means_the_service(context)
    if talk.is_asked and _has(words[:6], "offering"):
        return _names_an_activity(clauses[0])
    return talk.concerns_the_shopper() and talk.is_like_a_policy(context, meaning)


def _has(words: Terms, name: str) -> bool:
    return has_phrase(words, word_list(f"policies.routing.{name}"))


def _less_its_features(message: str, clauses: list[Clause]) -> str:
    """ "Noise cancelling" is no cancellation."""
    for span in (span for clause in clauses for span in clause.spans):
        if attribute_of(span.sense) in (FEATURE, USE_CASE) and " " in span.text:
            message = message.replace(span.text, "")
    return message


def _turns_to_the_shop(question: str) -> bool:
    """Of one that seems to be on a product."""
    if match("questions.for_a_service", question):
        return True
    return _is_among(topics_of(question), "service") and bool(match("questions.of_the_shop", question))


def _names_an_activity(clause: Clause) -> bool:
    return any(word.endswith(word_list("policies.routing.activities")) for word in terms(clause.text)[:7])


@dataclass(frozen=True)
class _Talk:
    """A message that neither shops nor asks of a product."""

    reading: Reading
    clauses: list[Clause]
    words: Terms
    text: str  # less the names of features

    @cached_property
    def is_asked(self) -> bool:
        return any(map(_is_asked, self.clauses))

    @property
    def is_of_an_order(self) -> bool:
        return _has(self.words, "of_an_order")

    @property
    def is_lost(self) -> bool:
        """The rules made nothing of it."""
        return all(isinstance(one, c.Converse) and one.topic not in _COURTESIES for one in self.reading.commands)

    def names_a_service(self) -> bool:
        topics = topics_of(self.text)
        return _is_among(topics, "only_service") or (_is_among(topics, "service") and (self.is_asked or self.is_lost))

    def means_the_service(self, context: Context) -> bool:
        """And not a product that has its name."""
        return self.is_asked or self.is_of_an_order or (self.is_lost and not context.in_a_title(self.words))

    def concerns_the_shopper(self) -> bool:
        is_personal = self.is_asked and not {"you", "your", "i", "my"}.isdisjoint(self.words)
        has_a_purpose = any(claim.attribute == USE_CASE for claim in self.reading.claims)
        return (is_personal or self.is_of_an_order) and not has_a_purpose

    def is_like_a_policy(self, context: Context, meaning: Meaning | None) -> bool:
        inquiry = read_inquiry(self.text, context.shelf, meaning)
        if inquiry.is_on_service or (self.is_lost and self.is_asked and inquiry.has_a_subject):
            return True
        if self._asks_for_goods() or inquiry.likened_to == SHOPPING:
            return False
        return bool(best_passage(inquiry, context.shelf, meaning))

    def _asks_for_goods(self) -> bool:
        is_stocked = any(clause.has(Cue.STOCKED) for clause in self.clauses)
        return is_stocked or any(claim.attribute and claim.is_sure for claim in self.reading.claims)
