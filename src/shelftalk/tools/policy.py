"""Answers on policy are quoted, and never made up."""

import re

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import SURE, best_passage, read_inquiry, topics_of
from shelftalk.state.outcomes import PolicyAnswer
from shelftalk.state.turn import Source
from shelftalk.text.files import bundled, listed, word_list
from shelftalk.text.words import Terms, has_phrase

_ASKED = re.compile(
    r"\b(?:how (?:long|soon|many|much|do)|when (?:do|will)|can i|do you|what is|what's)\b[^.!?]*", re.IGNORECASE
)
_SECOND_QUESTION = re.compile(r", and (?=do|does|is|are|can|how|what)", re.IGNORECASE)


def topics_in(words: Terms) -> set[str]:
    topics: dict[str, str] = bundled("english")["policy_topics"]
    return {topic for topic, phrases in topics.items() if has_phrase(words, listed(phrases))}


def look_up_policy(shelf: Shelf, question: str, meaning: Meaning | None = None) -> PolicyAnswer:
    matches = (best_passage(read_inquiry(text, shelf, meaning), shelf, meaning) for text in _readings(question))
    if not (match := next(filter(None, matches), None)):
        return PolicyAnswer([])
    return PolicyAnswer([Source(title=match.passage.title, text=match.passage.text)], is_sure=match.strength >= SURE)


def _readings(message: str) -> list[str]:
    """What to look up, in order. The story around a question may raise other topics than its own."""
    asked = found[-1] if (found := _ASKED.findall(message)) else ""
    tries = [asked, message] if _is_plain(asked) else [message, asked if "shipping" in topics_of(asked) else ""]
    # Of two questions, one may be covered: "what is the return window, and does the box matter?".
    tries += filter(_is_plain, _SECOND_QUESTION.split(message))
    return list(dict.fromkeys(filter(None, tries)))


def _is_plain(question: str) -> bool:
    return not topics_of(question).isdisjoint(word_list("policies.routing.plain"))
