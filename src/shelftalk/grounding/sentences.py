"""A reply as tagged sentences, and which listed product each part of one is about."""

import re
from dataclasses import dataclass, field
from functools import cache

from shelftalk.grounding.evidence import Evidence
from shelftalk.interpreters.rules.senses import Amount, Name, Position, Span, Value, attribute_of
from shelftalk.interpreters.rules.tagging import tag
from shelftalk.interpreters.rules.vocabulary import Vocabulary, phrase_terms
from shelftalk.products import BRAND, CATEGORY, MODEL, USE_CASE
from shelftalk.replies.results import product_name
from shelftalk.state.turn import Card
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import Terms, contains, terms

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!No\.)(?<!vs\.)[\"”)]?\s+(?=[A-Z\"“#\d])|;\s+")
_DASH = re.compile(r"\s*—\s*|\s+[–-]\s+")
_BEFORE_A_PLACE = ("the", "and", "or", ",", "our", "my", "than", "vs")


@dataclass(frozen=True)
class Fault:
    kind: str  # price, specification, product, discount, policy, disclosure or form
    words: str


@cache
def _phrases(kind: str) -> tuple[Terms, ...]:
    return tuple(map(phrase_terms, word_list(f"replies.{kind}")))


def found(kind: str, words: Terms) -> list[Terms]:
    """The phrases of one of replies.toml's lists that are in these words."""
    return [phrase for phrase in _phrases(kind) if contains(words, phrase)]


@dataclass
class Mention:
    start: int
    end: int
    cards: list[Card]


@dataclass
class Sentence:
    text: str
    spans: list[Span]
    mentions: list[Mention] = field(default_factory=list)
    carried: list[Card] = field(default_factory=list)  # what its "it" stands for
    previous: list[Card] = field(default_factory=list)  # what the sentence before was about
    invented: list[str] = field(default_factory=list)

    def words(self, start: int = 0, end: int | None = None) -> Terms:
        return phrase_terms(" ".join(span.text for span in self.spans[max(0, start) : end]))

    def has(self, kind: str, start: int = 0, end: int | None = None) -> bool:
        return bool(found(kind, self.words(start, end)))

    def in_a_name(self, index: int) -> bool:
        return any(mention.start <= index < mention.end for mention in self.mentions)

    def stretch(self, index: int) -> int:
        """Where the run of words that leads up to a span starts: after the last "but" or "while"."""
        return next((n + 1 for n in reversed(range(index)) if self.has("contrast", n, n + 1)), 0)

    def is_of_all(self, index: int) -> bool:
        """Whether an "all" or a "both" governs this span."""
        commas = [n + 1 for n in range(index) if self.words(n, n + 3) == (",", "and", "the")]
        return self.has("every", max(self.stretch(index), *commas, 0), index)

    def subjects(self, index: int) -> list[Card]:
        """The products that a figure at this span may belong to; none when the sentence is about the list."""
        before = [mention for mention in self.mentions if mention.end <= index]
        after = next((mention for mention in self.mentions if mention.start > index), None)
        is_close = after and not self._is_parted(index, after) and not self.has("comparing", index, after.start)
        if after and is_close and after.start - index <= (1 if before else 2):
            return list(after.cards)  # "the olive Kestrelle"
        if not before:
            return self._before_any_name(index, after)
        last = before[-1]
        if set(self.words(last.end, index)) <= {"(", "is", "at"}:
            return self._group(last) if self.words(last.end, index) != ("(",) else list(last.cards)  # right beside it
        start = max(last.end + self.has("every", last.end, last.end + 1), self.stretch(index))
        if self._is_plural(start, index) or self.has("comparing", max(last.end, index - 2), index):
            return []  # "4.8 versus 4.6"
        if self._turns_away(last, index):
            return []
        cards = self._group(last)
        is_rival = self.has("comparing", before[-2].end if before[1:] else 0, last.start)
        if is_rival or start > last.end or self.has("every", last.end, index) or "it" in self.words(last.end, index):
            cards += [*self.carried, *(card for mention in before for card in mention.cards if card not in cards)]
        return [*cards, *after.cards] if after and self._leads_to(index, last, after) else cards

    def _before_any_name(self, index: int, after: Mention | None) -> list[Card]:
        if after and not self._is_parted(index, after):
            return [*self.carried, *self._group(after)]
        if self._is_plural(0, index):
            return []
        conditional = self.previous if self.words(0, 1) == ("if",) and after else []
        return self.carried or [*conditional, *(self._group(after) if after else [])]

    def holds_for_each(self, index: int, fitting: list[Card]) -> bool:
        """After "both" or before "each", every product named must have it."""
        is_shared = self.words(index - 1, index) == ("both",) or self.words(index + 1, index + 2) == ("each",)
        named = [mention for mention in self.mentions if mention.end <= index and fitting]
        return not is_shared or all(any(card in fitting for card in mention.cards) for mention in named)

    def narrow(self, subjects: list[Card], fitting: list[Card]) -> None:
        """A name may fit several products, but all that is said of it must then hold for one of them."""
        several = self.has("every") or {"or", "two", "three", "from", "between"} & set(self.words())
        for mention in self.mentions:
            is_plural = self.spans[mention.end - 1].text.endswith(("s", "two", "three")) and not self.spans[
                mention.end - 1
            ].text.endswith("'s")
            if fitting and mention.cards == subjects and not (is_plural or (several and len(self.mentions) == 1)):
                mention.cards = fitting

    def _is_plural(self, start: int, end: int) -> bool:
        """Whether the list as a whole becomes the subject, which it does not in "the cheapest of these"."""
        opens = (
            n
            for n in range(start, end)
            if n == start or self.has("breaks", n - 1, n) or self.spans[n - 1].text in ",:("
        )
        return any(self.words(n, n + 2)[: len(phrase)] == phrase for n in opens for phrase in _phrases("plural"))

    def _turns_away(self, last: Mention, index: int) -> bool:
        """ "…, while the parkas are warm", "4.8 to 4.7"."""
        start = self.stretch(index)
        scored = self.words(index - 1, index) == ("to",) and self.spans[index - 2].text[0].isdigit()
        return scored or (
            start > last.end and self.words(start, start + 1) == ("the",) and self.has("verbs", start, index)
        )

    def _group(self, mention: Mention) -> list[Card]:
        """With the products that are listed beside it: "the first and the third"."""
        cards = list(mention.cards)
        for step in (-1, 1):
            at = self.mentions.index(mention)
            while 0 <= at + step < len(self.mentions):
                one, other = sorted((self.mentions[at], self.mentions[at + step]), key=lambda m: m.start)
                if set(self.words(one.end, other.start)) - {"and", "or", "the", ",", "one", "(", ")", "s"}:
                    break
                at += step
                cards += self.mentions[at].cards
        return cards

    def _is_parted(self, index: int, after: Mention) -> bool:
        return self.has("breaks", index + 1, after.start) or "," in self.words(index + 1, after.start)

    def _leads_to(self, index: int, last: Mention, after: Mention) -> bool:
        """ "…, and for $600 the second", "$600 for the second"."""
        if self.has("comparing", last.end, index):
            return True
        if not self._is_parted(index, after):
            return not self.has("comparing", index + 1, after.start) or self.has("breaks", last.end, index)
        opening = next((n + 1 for n in reversed(range(last.end, index)) if self.has("breaks", n, n + 1)), None)
        return opening is not None and self.has("fronting", opening, opening + 1)


def read_sentences(text: str, evidence: Evidence, vocabulary: Vocabulary) -> list[Sentence]:
    sentences: list[Sentence] = []
    subject = list(evidence.cards) if len(evidence.cards) == 1 else []
    for part in filter(None, _SENTENCE_END.split(text)):
        sentence = Sentence(part, tag(tokenise(_DASH.sub(", ", part)), vocabulary))
        _find_mentions(sentence, evidence)
        first = sentence.mentions[0].start if sentence.mentions else None
        sentence.carried = subject if sentence.has("pronoun", 0, first) or len(evidence.cards) == 1 else []
        sentence.previous = subject
        subject = [card for mention in sentence.mentions for card in mention.cards] or sentence.carried
        sentences.append(sentence)
    return sentences


def _find_mentions(sentence: Sentence, evidence: Evidence) -> None:
    spans, index = sentence.spans, 0
    by_place = dict(zip(evidence.places, evidence.cards, strict=True))
    while index < len(spans):
        place = next((s for s in spans[index].senses if isinstance(s, Position)), None)
        led = index and spans[index - 1].text.lower() in _BEFORE_A_PLACE
        if (
            place
            and by_place
            and (led or spans[index].text[-1].isdigit() or spans[index].text.lower().startswith(("number", "option")))
            and not _ranks(spans, index)
        ):
            places = [n if n > 0 else max(by_place) + 1 + n for n in place.places]
            ordered = list(by_place.values())
            cards = [by_place.get(n) or ordered[n - 1] for n in places if n in by_place or 0 < n <= len(ordered)]
            sentence.invented += [spans[index].text] * (len(cards) < len(places))
            sentence.mentions.append(Mention(index, index + 1, cards))
        elif mention := _name_at(sentence, index, evidence):
            maker = spans[index - 1] if index else spans[index]
            if (
                maker is not spans[index]
                and attribute_of(maker.sense) in (BRAND, MODEL)
                and not sentence.in_a_name(index - 1)
            ):
                sentence.invented.append(maker.text)
            sentence.mentions.append(mention)
            index = mention.end - 1
        index += 1
    _merge_appositions(sentence)


def _ranks(spans: list[Span], index: int) -> bool:
    """ "The second cheapest" is no place."""
    return any(getattr(span.sense, "grade", "") == "most" for span in spans[index + 1 : index + 2])


def _name_at(sentence: Sentence, start: int, evidence: Evidence) -> Mention | None:
    spans, first = sentence.spans, sentence.spans[start]
    names = {
        card.variant_id + card.id: terms(f"{product_name(card)} {' '.join(card.options.values())}")
        for card in evidence.cards
    }

    def having(cards: list[Card], span: Span) -> list[Card]:
        words = terms(span.text)
        return [card for card in cards if words and set(words) <= set(names[card.variant_id + card.id])]

    cards = having(list(evidence.cards), first)
    if not cards or not any(letter.isupper() for letter in first.text) or _is_specification(first):
        return None
    end = start + 1
    while end < len(spans) and (
        spans[end].text[0].isupper() or spans[end].text[0].isdigit() or spans[end].text == "&" or spans[end].glued
    ):
        if narrower := having(cards, spans[end]):
            cards = narrower
        elif spans[end].text != "&":
            foreign = spans[end].text[0].isupper() and not _is_specification(spans[end]) and spans[end].text != "I"
            sentence.invented += [f"{first.text} … {spans[end].text}"] * foreign
            break
        end += 1
    is_brand = any(terms(card.brand)[:1] == terms(first.text)[:1] for card in cards)
    if end == start + 1 and any(character.isdigit() for character in first.text):
        return None  # "the M1 MacBook": a part of the name that follows
    if start == 0 and end == 1 and not is_brand and is_english(first.text.split()[0]):
        return None
    return Mention(start, end, cards)


def _is_specification(span: Span) -> bool:
    senses = span.senses
    named = [s for s in senses if isinstance(s, Value) and s.attribute in (BRAND, MODEL, CATEGORY, USE_CASE)]
    return not named and any(isinstance(s, Name | Amount) or (isinstance(s, Value) and not s.doubtful) for s in senses)


def _merge_appositions(sentence: Sentence) -> None:
    """ "The second one, the Acer" and "the Acer (#2)" name one product, so they must agree."""
    for one, other in zip(sentence.mentions, sentence.mentions[1:], strict=False):
        between = set(sentence.words(one.end, other.start))
        placed = sum(
            isinstance(s, Position)
            for m in (one, other)
            for s in (sentence.spans[m.start].sense, *sentence.spans[m.start].others)
        )
        if placed == 1 and between <= {"(", ",", ":", "the", "one", "pick", "option", "is", "at", "in"}:
            if both := [card for card in one.cards if card in other.cards]:
                one.cards = other.cards = both
            elif "," not in between:
                sentence.invented.append(sentence.spans[other.start].text)
