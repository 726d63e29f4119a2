"""The words that say what a request is about, so that like requests can be told from unlike."""

import re
from hashlib import blake2b

from shelftalk.text.files import word_list
from shelftalk.text.words import is_function_word, stem, terms

MOST_WORDS, LONGEST_WORD = 8, 20
MOST_OF_IT = 0.75
_DENYING = re.compile(r"\b(?:not|no|never|without)\b|n['’]t\b", re.IGNORECASE)


def telling_words(text: str) -> frozenset[str]:
    idle = word_list("english.words.in_any_request")
    return frozenset(
        stem(own) for own in terms(text) if own.isalnum() and own not in idle and not is_function_word(own)
    )


def topic_of(text: str, product_id: str = "") -> str:
    """Its words in one order, after a mark of the product that it is about."""
    mark = blake2b(product_id.encode(), digest_size=4).hexdigest() if product_id else ""
    return f"{mark}|{' '.join(word[:LONGEST_WORD] for word in sorted(telling_words(text))[:MOST_WORDS])}"


def are_alike(topic: str, other: str) -> bool:
    (mark, _, words), (others_mark, _, others) = topic.partition("|"), other.partition("|")
    mine, theirs = set(words.split()), set(others.split())
    return mark == others_mark and len(mine & theirs) >= 0.5 * len(mine | theirs) > 0


def asks(question: str, message: str) -> bool:
    """With all its words, or nearly all and no other: one word is all that parts "to Canada" from "to Mexico"."""
    asked, said = telling_words(question), telling_words(message)
    if not asked or bool(_DENYING.search(message)) > bool(_DENYING.search(question)):
        return terms(question) == terms(message)
    return asked <= said or (said < asked and len(said) >= MOST_OF_IT * len(asked))
