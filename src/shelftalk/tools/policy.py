"""Answers on policy are quoted, and never made up."""

import re

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.knowledge.files import bundled, listed
from shelftalk.knowledge.words import Terms, has_phrase
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import SURE, best_passage, read_inquiry, topics_of
from shelftalk.state.outcomes import PolicyAnswer
from shelftalk.state.turn import Source
from shelftalk.tools.policy_routing import as_policy as as_policy

_ASKED = re.compile(
    r"\b(?:how (?:long|soon|many|much|do)|when (?:do|will)|can i|do you|what is|what's)\b[^.!?]*", re.IGNORECASE
)
_SECOND_QUESTION = re.compile(r", and (?=do|does|is|are|can|how|what)", re.IGNORECASE)
_PLAIN_TOPICS = {"returns", "refunds", "payment"}


def topics_in(words: Terms) -> set[str]:
    topics: dict[str, str] = bundled("english")["policy_topics"]
    return {topic for topic, phrases in topics.items() if has_phrase(words, listed(phrases))}


def look_up_policy(shelf: Shelf, question: str, meaning: Meaning | None = None) -> PolicyAnswer:
    # The story around a question may raise other topics, so the question alone has the first say if it names one.
    asked = found[-1] if (found := _ASKED.findall(question)) else ""
    tries = dict.fromkeys(
        (asked, question) if topics_of(asked) & _PLAIN_TOPICS else (question, asked * ("shipping" in topics_of(asked)))
    )
    # Of two questions, one may be covered: "what is the return window, and does the box matter?".
    tries |= {own: None for own in _SECOND_QUESTION.split(question) if topics_of(own) & _PLAIN_TOPICS}
    match = next(
        filter(None, (best_passage(read_inquiry(text, shelf, meaning), shelf, meaning) for text in tries if text)), None
    )
    if match is None:
        return PolicyAnswer([])
    return PolicyAnswer([Source(title=match.passage.title, text=match.passage.text)], is_sure=match.strength >= SURE)
