"""Checks a model's reply by reference, so that it works in any language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from babel import Locale

from shelftalk.catalog_db.shelf import Item
from shelftalk.products import BRAND, CATEGORY, Passage
from shelftalk.replies.figure_check import FigureCheck
from shelftalk.replies.grounds import Grounds
from shelftalk.replies.placeholders import PLACEHOLDER, Amount, Name, Unresolved, resolved
from shelftalk.replies.reply_schema import Quotation, Reply
from shelftalk.text.figures import figures_in, figures_said
from shelftalk.text.languages import ENGLISH, language_of
from shelftalk.text.quotations import is_quoted, names
from shelftalk.text.words import terms

LONGEST_REPLY, LONGEST_QUOTATION, LONGEST_SUGGESTION = 1500, 600, 80
STEM = 5  # letters, so that a name may be inflected
_MARK = "\ufffc"  # stands for a placeholder
_NOT_PROSE = re.compile(
    r"://|www\.|\w@\w|[a-z]\.[a-z]{2,}\b|[<>{}\[\]`\\|]|\b[pc][a-z]*[2-7][a-z2-7]*\b(?<=\b\w{6})"
    r"|[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]"
)
_SENTENCE_END = re.compile(r"(?<=[.!?؟।])\s+|(?<=[。！？\n])")
_INLINE_QUOTE = re.compile(r"[“«„「]([^“”«»„「」]{25,})[”»“」]|(?<!\S)\"([^\"]{25,})(?<!\d)\"")
_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ]+")
_DIMENSIONS = re.compile(r"\b[23]D\b")  # a word, and no figure
_OPENING = re.compile(r"(?:^|[:“\"«„¿¡(])[^\w\ufffc]*$")


@dataclass(frozen=True)
class Fault:
    kind: str  # form, product, price, figure, quotation, policy or offer
    advice: str  # for the repair. It may hold the reply's words, so no client may see it


class Verifier:
    def __init__(self, grounds: Grounds, language: str) -> None:
        self._grounds, self._language, self._figures = grounds, language_of(language), FigureCheck(grounds)
        self._tag = language.partition("-")[0]

    def faults_in(self, reply: Reply) -> list[Fault]:
        if not terms(reply.text) or len(reply.text) + len(reply.question) > LONGEST_REPLY:
            return [Fault("form", "The text is empty, or far too long.")]
        faults = [*self._text_faults(f"{reply.text}\n{reply.question}"), *self._quotation_faults(reply)]
        return list(dict.fromkeys(faults))

    def is_fit_to_send(self, suggestion: str) -> bool:
        """The shopper would be the one to say it, so it may have a budget or a question of its own."""
        kinds = {fault.kind for fault in self._text_faults(suggestion)}
        allowed = {"policy", "offer"} if PLACEHOLDER.search(suggestion) else {"policy", "offer", "price", "figure"}
        return 0 < len(suggestion.strip()) <= LONGEST_SUGGESTION and kinds <= allowed

    def source_of(self, quotation: Quotation) -> Item | Passage | None:
        if len(quotation.text) > LONGEST_QUOTATION:
            return None
        if item := self._grounds.items.get(quotation.source.strip("{}")):
            return item if any(is_quoted(quotation.text, own) for own in self._grounds.listing(item)) else None
        return next((own for own in self._grounds.passages if is_quoted(quotation.text, own.text)), None)

    def _quotation_faults(self, reply: Reply) -> Iterator[Fault]:
        for quotation in reply.quotes:
            if not self.source_of(quotation):
                yield Fault("quotation", f"“{quotation.text[:60]}” is not in that source.")

    def _text_faults(self, text: str) -> Iterator[Fault]:
        grounds, prose = self._grounds, PLACEHOLDER.sub(_MARK, text.replace(_MARK, "{}"))
        try:
            filled = [resolved(own, grounds.items, grounds.sums) for own in PLACEHOLDER.findall(text)]
        except Unresolved as fault:
            yield Fault("product", str(fault))
            return
        if _MARK in text or _NOT_PROSE.search(prose):
            yield Fault("form", "It has a link, markup, or an id outside braces.")
            return
        yield from self._inline_quotes(prose)
        yield from self._nameless_prices(filled)
        subjects: list[Item] = []
        for sentence in _SENTENCE_END.split(prose):
            own, filled = filled[: sentence.count(_MARK)], filled[sentence.count(_MARK) :]
            subjects = [part.item for part in own if isinstance(part, Name)] or subjects
            yield from _misplaced_prices(own, subjects)
            given = (text for part in own if isinstance(part, Amount) for text in part.given)
            yield from self._strange_figures(" ".join((sentence, *given)), subjects)
            yield from self._strange_names(sentence)
            yield from self._unbacked_terms(sentence, subjects)

    def _nameless_prices(self, filled: list[Name | Amount]) -> Iterator[Fault]:
        """Or a made-up name could borrow a real product's price."""
        named = {part.item.key for part in filled if isinstance(part, Name)}
        priced = {part.of.key for part in filled if isinstance(part, Amount) and part.of}
        if priced - named and (named or priced != {item.key for item in self._grounds.in_view}):
            yield Fault("price", "Name each product whose price you give, by its placeholder.")

    def _inline_quotes(self, prose: str) -> Iterator[Fault]:
        for found in _INLINE_QUOTE.finditer(prose):
            if not any(is_quoted(found[1] or found[2], source) for source in self._sources):
                yield Fault("quotation", f"{found[0][:60]} is in no source.")

    def _strange_figures(self, sentence: str, subjects: list[Item]) -> Iterator[Fault]:
        spoken_of = [own for own in self._language.phrases("terms") if names(sentence, own)]
        is_of_terms = (
            bool(spoken_of) and _MARK not in sentence and not any(self._lists(subjects, own) for own in spoken_of)
        )
        spelled = (own for own in figures_said(sentence) if own.is_money)  # a count may be in words, but no amount
        for figure in dict.fromkeys((*figures_in(_DIMENSIONS.sub("", sentence)), *spelled)):
            if not self._figures.holds(figure, subjects, is_of_terms=is_of_terms):
                whose = "the product last named" if subjects else "a listed product"
                advice = f"{figure.text} is not the shopper's, a result's, or a figure of {whose}."
                advice += " Code works out a sum, as in {total+19-budget}." if figure.is_money else ""
                yield Fault("price" if figure.is_money else "figure", advice)

    def _strange_names(self, sentence: str) -> Iterator[Fault]:
        """A capital marks a name, except at an opening, and on a German noun. The store's brands are known anywhere."""
        for found in _WORD.finditer(sentence):
            word = found[0]
            if word.islower() or len(word) < 2 or set(terms(word)) <= self._known_words or self._is_common(word):
                continue
            opens = _OPENING.search(sentence[: found.start()]) and not sentence[found.end() :][:1].isalpha()
            is_explained = self._language.capitalises_nouns or opens
            is_a_name = not (word.istitle() and is_explained) and not self._grounds.is_general and word != "OK"
            if is_a_name or terms(word) in self._brands:
                yield Fault("product", f"The name “{word[:40]}” is not in the conversation or the results.")

    def _is_common(self, word: str) -> bool:
        return word[:STEM] in _common_names(self._tag) and terms(word) not in self._brands

    def _unbacked_terms(self, sentence: str, subjects: list[Item]) -> Iterator[Fault]:
        """A promise with no name or figure has nothing to look up, so each language lists the words that make one."""
        grounds, about = self._grounds, subjects or self._grounds.in_view
        if sentence.rstrip().endswith(("?", "？", "؟")):
            return
        for kind, name in (("policy", "terms"), ("offer", "offers")):
            for phrase in (own for own in self._language.phrases(name) if names(sentence, own)):
                is_listed = self._lists(subjects, phrase)
                is_reduced = kind == "offer" and any(item.variant.list_price for item in about)
                is_backed = self._is_in_the_policies(name) or (grounds.cited and names(grounds.answered, phrase))
                if not (is_backed or is_listed or is_reduced or self._is_their_subject(name, sentence)):
                    yield Fault(kind, f"Nothing that you looked up backs “{phrase}”. Leave it out.")

    def _lists(self, items: list[Item], phrase: str) -> bool:
        return any(names(text, phrase) for item in items for text in self._grounds.listing(item))

    def _is_in_the_policies(self, name: str) -> bool:
        if name == "terms" or self._grounds.policies is None:
            return self._grounds.policies is not None
        phrases = (*ENGLISH.phrases(name), *self._language.phrases(name))
        return any(names(f"{own.title} {own.text}", phrase) for own in self._grounds.policies for phrase in phrases)

    def _is_their_subject(self, name: str, sentence: str) -> bool:
        """Whoever asks about offers may be told that there are none, in their own word for them."""
        asked = (own for own in self._language.phrases(name) if names(self._grounds.said[-1], own))
        return name == "offers" and any(names(sentence, own) for own in asked)

    @cached_property
    def _sources(self) -> list[str]:
        grounds = self._grounds
        listings = (text for item in grounds.items.values() for text in grounds.listing(item))
        policies = (f"{passage.title} {passage.text}" for passage in grounds.passages)
        return [*grounds.said, *grounds.told, *listings, *policies, *(v for c in grounds.wanted for v in c.values)]

    @cached_property
    def _known_words(self) -> set[str]:
        profile = self._grounds.profile
        facets = (CATEGORY, BRAND) if self._grounds.may_name_brands else (CATEGORY,)
        values = (value.text for name in facets for value in profile.facet(name).values)
        labels = (facet.label for facet in profile.roles.values())
        texts = " ".join((*self._sources, *values, *labels, profile.currency))
        return {word for found in set(_WORD.findall(texts)) for word in terms(found)}

    @cached_property
    def _brands(self) -> set[tuple[str, ...]]:
        profile = self._grounds.profile
        return {terms(name) for name in (*profile.brands, *(value.text for value in profile.facet(BRAND).values))}


@cache
def _common_names(language: str) -> set[str]:
    """The stems of those of countries, months and days, which no product goes by."""
    locale = Locale.parse(language or "en")
    calendar = (*locale.months["format"]["wide"].values(), *locale.days["format"]["wide"].values())
    text = " ".join((*locale.territories.values(), *calendar, "US USA UK EU PC TV USB"))
    return {word[:STEM] for word in _WORD.findall(text)}


def _misplaced_prices(filled: list[Name | Amount], subjects: list[Item]) -> Iterator[Fault]:
    """A price is that of the name before it, unless the names and the prices come in the same order."""
    named = list(dict.fromkeys(part.item.key for part in filled if isinstance(part, Name)))
    priced = list(dict.fromkeys(part.of.key for part in filled if isinstance(part, Amount) and part.of))
    last = [item.key for item in subjects]
    for part in filled if named != priced else ():
        if isinstance(part, Name):
            last = [part.item.key]
        elif part.of and last and part.of.key not in last:
            yield Fault("price", "Put each product's price right after its own name.")
