"""The words that say what a request is about, so that like requests can be told from unlike."""

from hashlib import blake2b

from shelftalk.text.files import word_list
from shelftalk.text.words import is_function_word, stem, terms

MOST_WORDS, LONGEST_WORD = 8, 20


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
