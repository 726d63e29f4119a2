"""Checks each price and each quantity against the product that it is said of."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, product

from shelftalk.catalog_db.facets import Facet
from shelftalk.grounding.evidence import Evidence
from shelftalk.grounding.sentences import Fault, Sentence
from shelftalk.knowledge.units import unit_named
from shelftalk.products import PRICE
from shelftalk.state.constraints import LOWER, UPPER, Op
from shelftalk.state.turn import Card
from shelftalk.understanding.senses import Amount, Comparator, Cue, Name, Position, Span, Value
from shelftalk.understanding.tagging import tag
from shelftalk.understanding.tokens import tokenise
from shelftalk.understanding.vocabulary import Vocabulary

_ABOUT = ("nearly", "almost", "roughly")


@dataclass(frozen=True)
class Figure:
    dimension: str  # "money", a unit's dimension, or empty for a bare number
    size: float  # in the dimension's base unit


def _figure(span: Span) -> Figure | None:
    amount = next((sense for sense in (span.sense, *span.others) if isinstance(sense, Amount)), None)
    if amount is None:
        return None
    unit = unit_named(amount.unit) if amount.unit else None
    dimension = "money" if amount.currencies else unit.dimension if unit else ""
    return Figure("" if dimension == "stars" else dimension, float(amount.number) * (unit.factor if unit else 1))


def figures_in(text: str, vocabulary: Vocabulary) -> list[Figure]:
    tokens = tokenise(text)
    bare = [Figure("", float(token.number)) for token in tokens if token.number is not None]
    return [*filter(None, map(_figure, tag(tokens, vocabulary))), *bare]


def figure_faults(sentence: Sentence, evidence: Evidence, vocabulary: Vocabulary) -> Iterator[Fault]:
    for index, span in enumerate(sentence.spans):
        if span.sense is Cue.COUNTED:  # days and years belong to policies
            if not evidence.general and not _is_the_shoppers(span, evidence):
                yield Fault("policy", span.text)
        elif (
            (figure := _figure(span)) and not sentence.in_a_name(index) and not isinstance(span.sense, Value | Position)
        ):
            if evidence.general and figure.dimension != "money":
                continue
            if not _Check(figure, sentence, index, evidence, vocabulary).holds():
                yield Fault("price" if figure.dimension == "money" else "specification", span.text)


def _is_the_shoppers(span: Span, evidence: Evidence) -> bool:
    return span.text.lower() in evidence.message.lower() or "of the" in span.text.lower()


@dataclass
class _Check:
    figure: Figure
    sentence: Sentence
    index: int
    evidence: Evidence
    vocabulary: Vocabulary

    def holds(self) -> bool:
        sentence, index = self.sentence, self.index
        subjects = sentence.subjects(index)
        cards = subjects or list(self.evidence.cards)
        own = [self._sizes(card) for card in cards]
        following = sentence.has("difference", index + 1, index + 3) and self.figure.dimension
        if following or (sentence.has("saving", index - 3, index) and self.figure.dimension):
            others = [*(size for card in self.evidence.cards for size in self._sizes(card)), *self._asked()]
            gaps = [abs(size - other) for sizes in own for size, other in product(sizes, others)]
            if any(self._fits(gap) for gap in gaps if gap):
                return True
        every = sentence.has("every", sentence.stretch(index), index) and not sentence.has("negation", 0, index)
        ranged = sentence.has("breaks", index - 1, index + 3) or "to" in sentence.words(index - 2, index + 2)
        from_ = "from" in sentence.words(index - 2, index) or "start" in " ".join(sentence.words(index - 3, index))
        apart = {"former", "latter"} & set(sentence.words())
        quantifier = all if every and not (ranged or from_ or apart) else any
        fits = [any(map(self._fits, sizes)) for sizes in own]
        if cards and not self._is_called_the_budget() and quantifier(fits):
            sentence.narrow(subjects, list(compress(subjects, fits)))
            return True
        return self._is_the_request(specific=bool(subjects)) or self._is_a_count(specific=bool(subjects))

    def _comparator(self) -> Op | None:
        before = self.sentence.spans[max(0, self.index - 2) : self.index]
        for span in reversed(before):
            if span.text.lower() in _ABOUT:
                return Op.AROUND
            found = next(
                (s for s in (span.sense, *span.others) if isinstance(s, Comparator) and s.side != "after"), None
            )
            if found or span.sense not in (Cue.FILLER, Cue.OWNER, Cue.THE):
                return found.op if found else None
        after = self.sentence.spans[self.index + 1 : self.index + 2]
        return next((s.sense.op for s in after if isinstance(s.sense, Comparator) and s.sense.side == "after"), None)

    def _fits(self, size: float) -> bool:
        said, op = self.figure.size, self._comparator()
        is_money = self.figure.dimension == "money"
        if self.index and self.sentence.spans[self.index - 1].text.lower() == "about" and not is_money:
            return abs(size - said) <= 0.1 * said
        rounded = (1.0 if said % 1 == 0 else 0.001) if is_money else 0.024 * said if self.figure.dimension else 0
        if self.figure.dimension == "length" and 0 <= (size - said) / 2.54 < 0.7 and round(said / 2.54, 6) % 1 == 0:
            return True  # a 15.6 inch screen is a 15-inch one
        if abs(size - said) <= rounded - (0.005 if is_money and said % 1 == 0 else 0):
            return True
        if op is Op.AROUND:
            return abs(size - said) <= 0.04 * said or (is_money and abs(size - said) <= min(5, 0.1 * said))
        bounded = (op in UPPER and size <= said) or (op in LOWER and size >= said)
        return bounded and not (is_money and said % 1)  # "from $12.99" is a price, and no bound

    def _facet(self) -> Facet | None:
        """The attribute that the words beside the figure name."""
        spans, profile = self.sentence.spans, self.vocabulary.profile
        near = [*spans[self.index + 1 : self.index + 3], *reversed(spans[max(0, self.index - 2) : self.index])]
        after = [span for span in near[:2] if near[0].sense is Cue.FILLER or span is near[0]]
        for sense in (s for span in after for s in (span.sense, *span.others) if isinstance(s, Name | Value)):
            named = profile.facet(sense.attribute)
            for facet in (named, *(f for f in profile.roles.values() if named.role in f.concept.beside)):
                if facet.numbers and facet.dimension == self.figure.dimension != "":
                    return facet
        return None

    def _sizes(self, card: Card) -> list[float]:
        dimension, profile = self.figure.dimension, self.vocabulary.profile
        if dimension == "money":
            former = self.sentence.has("reductions") and card.list_price
            return [float(card.price), *([float(former)] if former else [])]
        facts, labelled = card.attributes | card.options, self._facet()
        if labelled and facts.get(labelled.name, "") in labelled.numbers:
            return [labelled.numbers[facts[labelled.name]]]
        measured = [(profile.facet(name), text) for name, text in facts.items()]
        sizes = [
            f.numbers[text]
            for f, text in measured
            if text in f.numbers and f.dimension.replace("stars", "") == dimension
        ]
        if not dimension and self.sentence.has("comparing", self.index - 1, self.index):  # "8 hours vs 4"
            sizes += [f.size for text in facts.values() for f in figures_in(text, self.vocabulary) if not f.dimension]
        worded = (card.title, *card.reasons, *(text for facet, text in measured if text not in facet.numbers))
        return sizes + [
            f.size for text in worded for f in figures_in(text, self.vocabulary) if f.dimension == dimension
        ]

    def _asked(self) -> list[float]:
        profile, money = self.vocabulary.profile, self.figure.dimension == "money"
        own = [c for c in self.evidence.wanted if c.amount is not None and (c.attribute == PRICE) == money]
        sizes = [c.base_amount for c in own if money or profile.facet(c.attribute).dimension == self.figure.dimension]
        return sizes + [float(c.ceiling) for c in own if c.ceiling is not None]

    def _is_called_the_budget(self) -> bool:
        named = self.sentence.has("budget", self.index + 1, self.index + 2)
        return self.figure.dimension == "money" and (
            named or self.sentence.words(self.index - 1, self.index) == ("your",)
        )

    def _is_the_request(self, *, specific: bool) -> bool:
        """The shopper's own figure, or one from the template, and not passed off as a product's."""
        sentence, start = self.sentence, self.sentence.stretch(self.index)
        told = [
            f.size for f in figures_in(self.evidence.summary, self.vocabulary) if f.dimension == self.figure.dimension
        ]
        asked = any(abs(size - self.figure.size) < 0.011 for size in self._asked())
        in_summary = any(
            abs(size - self.figure.size) < 0.011 or (self._fits(size) and abs(size - self.figure.size) < 0.1 * size)
            for size in told
        )
        framed = (
            sentence.has("negation", start, self.index) or sentence.has("asking", start) or self._is_called_the_budget()
        )
        framed |= self.figure.dimension == "money" and self._comparator() in (*LOWER, Op.AROUND) and asked
        if asked:
            return framed or (not specific and (sentence.has("concession") or sentence.has("negation")))
        return (
            in_summary
            and not self._is_called_the_budget()
            and (not specific or framed or sentence.has("concession", start))
        )

    def _is_a_count(self, *, specific: bool) -> bool:
        size, following = self.figure.size, self.sentence.words(self.index + 1, self.index + 3)
        if self.figure.dimension or size % 1 or {"left", "star", "review", "rating"} & set(following):
            return False
        return (
            size == self.evidence.total
            or size <= max(self.evidence.places, default=0)
            or (not specific and self._fits(self.evidence.total))
        )
