"""Finds the policy passage that a question is about, so that it can be quoted and never made up."""

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.knowledge.files import bundled, listed
from shelftalk.knowledge.words import Terms, contains, terms
from shelftalk.state.outcomes import PolicyAnswer
from shelftalk.state.turn import Source


def topics_in(words: Terms) -> set[str]:
    topics: dict[str, str] = bundled("english")["policy_topics"]
    return {topic for topic, phrases in topics.items() if any(contains(words, terms(p)) for p in listed(phrases))}


def look_up_policy(shelf: Shelf, question: str) -> PolicyAnswer:
    asked = terms(question)
    topics, own_words = topics_in(asked), {word for word in asked if len(word) > 3}
    scored = []
    for passage in shelf.passages():
        title, text = terms(passage.title), terms(passage.text)
        score = 2 * len(topics & topics_in(title)) + len(topics & topics_in(text))
        if score:
            scored.append(
                (score + len(own_words & {*title, *text}) / 2, Source(title=passage.title, text=passage.text))
            )
    return PolicyAnswer([source for _, source in sorted(scored, key=lambda pair: -pair[0])[:1]])
