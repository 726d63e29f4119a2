"""Answers on policy are quoted, and never made up."""

import re

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.knowledge.files import bundled, listed
from shelftalk.knowledge.words import Terms, contains, terms
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import SURE, best_passage, read_inquiry
from shelftalk.state.outcomes import PolicyAnswer
from shelftalk.state.turn import Source
from shelftalk.tools.policy_routing import as_policy as as_policy


def topics_in(words: Terms) -> set[str]:
    topics: dict[str, str] = bundled("english")["policy_topics"]
    return {topic for topic, phrases in topics.items() if any(contains(words, terms(p)) for p in listed(phrases))}


def look_up_policy(shelf: Shelf, question: str, meaning: Meaning | None = None) -> PolicyAnswer:
    asked = " ".join(re.findall(r"[^.!?]*\?", question))  # without the story around it, which may raise other topics
    tries = dict.fromkeys(filter(None, (question, asked)))
    match = next(
        filter(None, (best_passage(read_inquiry(text, shelf, meaning), shelf, meaning) for text in tries)), None
    )
    if match is None:
        return PolicyAnswer([])
    return PolicyAnswer([Source(title=match.passage.title, text=match.passage.text)], is_sure=match.strength >= SURE)
