"""Answers on policy are quoted, and never made up."""

from shelftalk.understanding.senses import attribute_of
from dataclasses import replace

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.knowledge.files import bundled, listed
from shelftalk.knowledge.words import Terms, contains, terms
from shelftalk.products import PRICE
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import SURE, best_passage, is_on_service, topics_of
from shelftalk.state.commands import LookUpPolicy, Require
from shelftalk.state.outcomes import PolicyAnswer
from shelftalk.state.turn import Intent, Source
from shelftalk.understanding.reading import Reading
from shelftalk.understanding.routing import Ask, is_question
from shelftalk.understanding.senses import Attitude, Cue, Mention, Position, Related, Stance, Value


def topics_in(words: Terms) -> set[str]:
    topics: dict[str, str] = bundled("english")["policy_topics"]
    return {topic for topic, phrases in topics.items() if any(contains(words, terms(p)) for p in listed(phrases))}


def look_up_policy(shelf: Shelf, question: str, meaning: Meaning | None = None) -> PolicyAnswer:
    match = best_passage(question, shelf, meaning)
    return PolicyAnswer([Source(title=match.passage.title, text=match.passage.text)] if match else [])


def as_policy(reading: Reading, asks: list[Ask], message: str, shelf: Shelf, meaning: Meaning | None) -> Reading:
    """A question need use no policy word ("the box came crushed"), so the policies have a say in what it is."""
    senses = [sense for ask in asks for sense in ask.senses]
    clauses = [clause for ask in asks for clause in ask.clauses]
    as_a_whole = replace(reading, intents=[Intent.POLICY], commands=[LookUpPolicy(question=message)], unread=[], said=())
    has_budget = any(isinstance(c, Require) and c.attribute == PRICE for c in reading.commands)
    shops = any(isinstance(s, Position | Mention | Related) for s in senses) or any(
        Attitude(Stance.WANT) in clause.senses and (clause.has(Cue.THING) or any(isinstance(t, Value) for t in clause.things)) and not is_question(clause)
        for clause in clauses
    )
    if Intent.POLICY in reading.intents:  # the rest is then the question's setting, unless it shops
        is_setting = not shops and not has_budget and all(ask.intent is Intent.POLICY or _is_setting(ask) for ask in asks)
        return as_a_whole if is_setting else reading
    asked, topics = any(map(is_question, clauses)), topics_of(message)
    is_story = any(claim.stance in (Stance.STORY, Stance.PAST, Stance.MENTION) for claim in reading.claims)
    if shops or not (asked or is_story or (topics - {"timing"} and reading.unread)):
        return reading
    is_on_products = any(ask.intent in (Intent.PRODUCT_QUESTION, Intent.COMPARE) for ask in asks)
    offers = any(clause.has(Cue.STOCKED) and any(isinstance(t, Value) for t in clause.things) for clause in clauses)
    if asked and is_on_service(message) and not (offers or has_budget):
        return as_a_whole
    match = best_passage(message, shelf, meaning) if reading.unread and not (is_on_products and not topics) else None
    is_firm = any(isinstance(command, Require) for command in reading.commands)
    needed = SURE if is_firm or offers or is_on_products or not (topics or asked) else 1
    return as_a_whole if match and match.strength >= needed and (topics or not offers) else reading


def _is_setting(ask: Ask) -> bool:
    """ "The jacket came torn", unlike a bare "jackets in blue"."""
    return ask.intent is Intent.OTHER or all(
        clause.has(Cue.SUBJECT, Cue.OWNER, Cue.THE, Cue.IT, Cue.VERB) or not any(attribute_of(t) for t in clause.things)
        for clause in ask.clauses
    )
