"""Finds the policy passage that answers a question, or that none does.

A passage is scored on the question's topics, its words and, with vectors, its meaning. An invented rule is worse than
none, so a passage that misses the question's particular topic is the answer only if it is very near in meaning.
"""

import re
from dataclasses import dataclass
from functools import cache
from math import log

from rapidfuzz import process
from rapidfuzz.distance import OSA

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.products import Passage
from shelftalk.search.meaning import Meaning
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import bundled, listed, word_list
from shelftalk.text.topics import asks
from shelftalk.text.words import Terms, contains_any, is_function_word, stem, term, terms

TOPICS, WORDS, TITLE, COSINE = 0.2, 0.2, 0.2, 1.0
ENOUGH_WITH_VECTORS, ENOUGH_WITHOUT = 0.32, 0.13
SURE = 1.5  # times enough: what it takes where nothing else says that the question is on policy
WHOLE = 0.6  # of a passage's cosine, the share that is its whole text's and not its best sentence's
CLOSE = 0.55  # a cosine that speaks for a passage whatever its topics
ALIKE = 0.45  # the cosine from which a question has an example's topic
# The strength from which a passage is given as the answer, and by which it must lead the next.
ANSWERS_WITH_VECTORS, ANSWERS_WITHOUT, AHEAD = 2.0, 2.5, 0.3
FEW_WORDS = 4  # of a question that is all about its topic
MOST_QUESTIONS, MOST_HEADINGS = 3, 3
SHOPPING = "shopping"
_SENT_BACK = re.compile(r"\b(?:sent|mailed|shipped|posted)(?: \w+){0,3} back\b", re.IGNORECASE)
_SEND_BACK = re.compile(r"\b(?:send|sending|mail|ship|post)(?: \w+){0,3} back\b", re.IGNORECASE)
_ASKED = re.compile(
    r"\b(?:how (?:long|soon|many|much|do)|when (?:do|will)|can i|do you|what is|what's)\b[^.!?]*", re.IGNORECASE
)
_SET_ASIDE = re.compile(r"^.*[.!,] but (?=(?:how|what|when|do|can)\b)|, not \w+(?: \w+)?\W*$", re.IGNORECASE)
_SECOND_QUESTION = re.compile(
    r"(?:\?\s+(?:and |also,? )?|,? (?:and|also) (?=(?:do|does|is|are|can|how|what|what's|whats|when|will)\b))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Match:
    passage: Passage
    strength: float  # 1 is just enough
    is_alone: bool = False  # no other passage speaks of the question's particular topic, or is headed by its only one


@dataclass(frozen=True)
class _Read:
    passage: Passage
    topics: frozenset[str]
    title_topics: frozenset[str]
    words: frozenset[str]
    title_words: frozenset[str]


def _stems(text: str) -> Terms:
    return tuple(map(stem, terms(text)))


@cache
def _topics(kind: str) -> dict[str, tuple[Terms, ...]]:
    return {name: tuple(map(_stems, listed(phrases))) for name, phrases in bundled("policies")[kind].items()}


def topics_of(text: str) -> frozenset[str]:
    words = _stems(_SENT_BACK.sub("sent back", _SEND_BACK.sub("send back", text)))
    known, apart = _topics("broad") | _topics("narrow"), bundled("policies")["apart"]
    found = {
        name for name, lists in apart.items() if all(contains_any(words, map(_stems, listed(one))) for one in lists)
    }
    return frozenset(found | {name for name, phrases in known.items() if contains_any(words, phrases)})


@dataclass(frozen=True)
class Inquiry:
    text: str  # with its typos mended
    topics: frozenset[str]  # by its words
    likened_to: str = ""  # the topic of the nearest example

    @property
    def has_a_subject(self) -> bool:
        """ "How long" is asked of anything."""
        return bool(self.topics - {"timing"})

    @property
    def is_on_service(self) -> bool:
        service = word_list("policies.routing.service")
        return not self.topics.isdisjoint(service) or self.likened_to not in ("", SHOPPING)


def read_inquiry(question: str, shelf: Shelf, meaning: Meaning | None = None) -> Inquiry:
    text = re.sub(r"[A-Za-z]{5,}", lambda word: _mended(word[0], shelf), question)
    examples = [(topic, own) for topic, texts in bundled("policies")["examples"].items() for own in texts]
    nearest = meaning.nearest_example(text, tuple(own for _, own in examples)) if meaning else None
    return Inquiry(text, topics_of(text), examples[nearest[0]][0] if nearest and nearest[1] >= ALIKE else "")


@cache
def _topic_words() -> list[str]:
    lists = (phrases for kind in ("broad", "narrow") for phrases in bundled("policies")[kind].values())
    words = (own for phrases in lists for own in re.findall(r"\w{4,}", phrases))
    return list(dict.fromkeys(form for own in words for form in (own, f"{own}s")))


def _mended(word: str, shelf: Shelf) -> str:
    if is_english(word) or term(word.lower()) in shelf.profile.words:
        return word
    found = process.extractOne(word.lower(), _topic_words(), scorer=OSA.distance, score_cutoff=1 + (len(word) > 7))
    return found[0] if found else word


def _telling(text: str) -> frozenset[str]:
    idle = set(_stems(bundled("policies")["routing"]["idle"]))
    return frozenset(stem(word) for word in terms(text) if not is_function_word(word) and len(word) > 1) - idle


def _read(passage: Passage) -> _Read:
    whole = f"{passage.title}. {passage.text}"
    return _Read(passage, topics_of(whole), topics_of(passage.title), _telling(whole), _telling(passage.title))


def best_passage(inquiry: Inquiry, shelf: Shelf, meaning: Meaning | None = None) -> Match | None:
    return next(iter(_fit_to_quote(_ranked(inquiry, shelf, meaning), inquiry.text, shelf)), None)


def _fit_to_quote(matches: list[Match], question: str, shelf: Shelf) -> list[Match]:
    """A taught answer may be a bare "yes", which is true of its own question alone."""
    taught = {own.question for own in shelf.profile.lessons.answers}
    return [own for own in matches if own.passage.title not in taught or asks(own.passage.title, question)]


def _ranked(inquiry: Inquiry, shelf: Shelf, meaning: Meaning | None) -> list[Match]:
    """Those that are strong enough, best first."""
    question = inquiry.text
    passages = shelf.edition.index.fetch("policies", lambda: list(map(_read, shelf.passages())))
    parts = list(dict.fromkeys(part for own in passages for part in own.passage.parts))
    cosines = meaning.policy_cosines(question, parts) if meaning else {}
    if meaning and (new := tuple(part for part in parts if part not in cosines)):  # taught since the last embedding
        cosines |= zip(new, meaning.cosines(question, new), strict=False)
    cosines = cosines if len(cosines) == len(parts) else {}
    topics, words = inquiry.topics | {inquiry.likened_to} - {"", SHOPPING}, _telling(question)
    topics -= {"returns"} if "refunds" in inquiry.topics and "timing" in inquiry.topics else set()  # it is back already
    asked = topics_of(question.partition(" if ")[0]) or inquiry.topics  # what follows "if" is only the circumstance
    particular = (asked & _topics("narrow").keys()) - set(word_list("policies.routing.untelling"))
    particular |= inquiry.topics & {"payment"} if not particular or " or " in question else set()

    def weight(having: int) -> float:
        return log(1 + (len(passages) + 1) / (having + 1))

    topic_weights = {topic: weight(sum(topic in own.topics for own in passages)) for topic in topics}
    subjects = {topic: own for topic, own in topic_weights.items() if topic != "timing"}  # no heading says "how long"
    word_weights = {word: weight(sum(word in own.words for own in passages)) for word in words}
    matches = []
    for own in passages:
        whole, *others = (cosines.get(part, 0.0) for part in own.passage.parts)
        cosine = WHOLE * whole + (1 - WHOLE) * max(whole, *others)
        if particular and particular.isdisjoint(own.topics) and cosine < CLOSE:
            continue
        in_title = max(_share(subjects, own.title_topics), _share(word_weights, own.title_words))
        score = TOPICS * _share(topic_weights, own.topics) + WORDS * _share(word_weights, own.words)
        score += TITLE * in_title + COSINE * cosine
        is_alone = [other for other in passages if particular and particular <= other.topics] == [own]
        titled = [other for other in passages if subjects and subjects.keys() <= other.title_topics]
        is_alone |= titled == [own] and len(words) <= FEW_WORDS
        matches.append(Match(own.passage, score / (ENOUGH_WITH_VECTORS if cosines else ENOUGH_WITHOUT), is_alone))
    return sorted((match for match in matches if match.strength >= 1), key=lambda match: -match.strength)


def _share(weights: dict[str, float], present: frozenset[str]) -> float:
    return sum(weight for name, weight in weights.items() if name in present) / (sum(weights.values()) or 1)


def answering_passages(message: str, shelf: Shelf, meaning: Meaning | None) -> tuple[list[Passage], list[Passage]]:
    """Those that surely answer one of its questions, and those that may answer the rest."""
    parts = [own for own in _SECOND_QUESTION.split(message) if topics_of(own) - {"timing"}]
    enough = ANSWERS_WITH_VECTORS if meaning and meaning.version else ANSWERS_WITHOUT
    sure, doubtful = list[Passage](), list[Passage]()
    for question in parts[:MOST_QUESTIONS] if len(parts) > 1 else [message]:
        tries = (_ranked(read_inquiry(text, shelf, meaning), shelf, meaning) for text in _readings(question))
        near: list[Match] = next(filter(None, tries), [])
        found = _fit_to_quote(near, question, shelf)
        if found and found[0].strength >= max(
            [SURE if found[0].is_alone else enough, *(own.strength + AHEAD for own in found[1:])]
        ):
            sure.append(found[0].passage)
        else:
            doubtful += (own.passage for own in near)
    return list(dict.fromkeys(sure)), [own for own in dict.fromkeys(doubtful) if own not in sure][:MOST_HEADINGS]


def _readings(message: str) -> list[str]:
    """What to look up, in order. The story around a question may raise other topics than its own."""
    message = _SET_ASIDE.sub("", message)
    asked = found[-1] if (found := _ASKED.findall(message)) else ""
    tries = [asked, message] if _is_plain(asked) else [message, asked if "shipping" in topics_of(asked) else ""]
    # Of two questions, one may have no topic: "what is the return window, and does the box matter?".
    tries += filter(_is_plain, _SECOND_QUESTION.split(message))
    return list(dict.fromkeys(filter(None, tries)))


def _is_plain(question: str) -> bool:
    return not topics_of(question).isdisjoint(word_list("policies.routing.plain"))
