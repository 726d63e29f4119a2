"""What the merchant's lessons make of a message, before any interpreter reads it."""

import re

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.search.meaning import Meaning
from shelftalk.state.commands import Command, GiveAnswer, LookUpPolicy
from shelftalk.state.lessons import Answer, Lessons
from shelftalk.state.memory import Memory
from shelftalk.text.topics import asks, telling_words

SAME_MEANING = 0.8  # a cosine
_PLACE = re.compile(r"#([1-9])\b|\b(first|second|third|fourth|fifth|sixth)\b", re.IGNORECASE)
_ARTICLE = re.compile(r"^(?:an?|some|any) ")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def with_synonyms(message: str, lessons: Lessons) -> str:
    """In one pass, the longest first, so that no lesson rewrites what another wrote."""
    meanings = {_ARTICLE.sub("", own.word.lower()): own.means for own in lessons.synonyms}
    if not meanings:
        return message
    words = "|".join(map(re.escape, sorted(meanings, key=len, reverse=True)))
    said = re.compile(rf"(?<!\w)({words})(?:e?s)?(?!\w)", re.IGNORECASE)
    return said.sub(lambda found: meanings.get(found[1].lower(), found[0]), message)


def taught_answer(message: str, memory: Memory, shelf: Shelf, meaning: Meaning | None) -> Command | None:
    """For a message that is that question and little else. A model or the rules may still find it in any other."""
    answers = [own for own in shelf.profile.lessons.answers if _is_in_view(own, message, memory, shelf)]
    if not answers:
        return None
    if found := next((own for own in answers if _asks(own, message, shelf)), None):
        if found.product_id:
            return GiveAnswer(product_id=found.product_id, answer=found.answer)
        return LookUpPolicy(question=found.question)
    # Like meanings can have opposite answers, so the policies only offer it. The catalog's words ask for products.
    questions = tuple(own.question for own in answers if not own.product_id)
    is_near = meaning and questions and max(meaning.cosines(message, questions), default=0) >= SAME_MEANING
    return LookUpPolicy(question=message) if is_near and not _of_the_catalog(telling_words(message), shelf) else None


def _of_the_catalog(words: frozenset[str], shelf: Shelf) -> bool:
    return any(word in shelf.profile.words for word in words)


def _is_in_view(answer: Answer, message: str, memory: Memory, shelf: Shelf) -> bool:
    if not answer.product_id:
        return True
    if not (title := _title_words(answer, shelf)):
        return False
    if place := _PLACE.search(message):
        return memory.place_of(answer.product_id) == int(place[1] or _ORDINALS.index(place[2].lower()) + 1)
    in_view = {ids[0] for ids in memory.discussed or memory.listing.variant_ids}
    said, is_listed = telling_words(message), bool(memory.place_of(answer.product_id))
    others = shelf.items_by_id([ids for ids in memory.listing.variant_ids if ids[0] != answer.product_id])
    elsewhere = frozenset[str]().union(*(telling_words(own.product.title) for own in others if own))
    is_named = title <= said or (is_listed and bool(said & title - elsewhere))
    return is_named or (in_view == {answer.product_id} and not said & elsewhere - title)


def _title_words(answer: Answer, shelf: Shelf) -> frozenset[str]:
    items = shelf.variants_of(answer.product_id) if answer.product_id else []
    return telling_words(items[0].product.title) if items else frozenset()


def _asks(answer: Answer, message: str, shelf: Shelf) -> bool:
    title = _title_words(answer, shelf)
    question = " ".join(own for own in answer.question.split() if not (title and telling_words(own) & title))
    asked = telling_words(question)
    extra = telling_words(message) - title - asked
    # Words that are the catalog's own may ask for products: "gift wrap" is a service, and "wrap" a dress.
    shops = _of_the_catalog(extra, shelf) and len(extra) > len(asked) / 2
    return asks(question, message) and len(extra) <= len(asked) + 1 and not shops
