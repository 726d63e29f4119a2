"""Checks each price and each quantity against the product that it is said of."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, compress, product

from shelftalk.catalog_db.facets import Facet
from shelftalk.grounding.evidence import Evidence
from shelftalk.grounding.sentences import Fault, Sentence
from shelftalk.interpreters.rules.senses import Amount, Comparator, Cue, Name, Position, Span, Value
from shelftalk.interpreters.rules.tagging import tag
from shelftalk.interpreters.rules.vocabulary import Vocabulary
from shelftalk.products import PRICE
from shelftalk.state.constraints import LOWER, UPPER, Op
from shelftalk.state.turn import Card
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.units import unit_named
from shelftalk.text.words import Terms


@dataclass(frozen=True)
class Figure:
    dimension: str  # "money", a unit's dimension, or empty for a bare number
    size: float  # in the dimension's base unit
    precision: float = 0  # half of its last digit


def _figure(span: Span) -> Figure | None:
    amount = next((sense for sense in span.senses if isinstance(sense, Amount)), None)
    if amount is None:
        return None
    unit = unit_named(amount.unit) if amount.unit else None
    dimension = "money" if amount.currencies else unit.dimension if unit else ""
    if not unit or dimension == "stars":
        return Figure(dimension.replace("stars", ""), float(amount.number))
    half_a_digit = 0.51 * 10 ** int(amount.number.as_tuple().exponent)
    return Figure(dimension, float(amount.number) * unit.factor, half_a_digit * unit.factor)


@lru_cache(maxsize=1024)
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
    return span.text.lower() in evidence.message.lower() or span.text.lower().endswith(("times", "of these", "of them"))


@dataclass
class _Check:
    figure: Figure
    sentence: Sentence
    index: int
    evidence: Evidence
    vocabulary: Vocabulary

    def holds(self) -> bool:
        subjects = self._subjects()
        own = [self._sizes(card) for card in subjects or self.evidence.cards]
        if self._is_a_gap(own):
            return True
        if self._is_a_delay() or self._is_wrong_range(subjects) or self._is_called_a_gap():
            return False
        if self.figure.dimension == "money" and not subjects:
            if self._is_of_the_exact_matches():
                return self._is_the_request(specific=False)
            if own and self._is_a_start and not self._is_for_one:
                own = [min(own)]  # "they start at" the lowest price
        if self._is_a_bound_that_none_passes():
            is_passed = any(self._fits(size) and abs(size - self.figure.size) > 0.03 * size for size in chain(*own))
            return not is_passed or self._is_the_request(specific=False)
        fits = [any(map(self._fits, sizes)) for sizes in own]
        if own and not self._is_called_the_shoppers() and (all if self._is_of_every_one(subjects) else any)(fits):
            fitting = list(compress(subjects, fits))
            self.sentence.narrow(subjects, fitting)
            return self.sentence.holds_for_each(self.index, fitting)
        return self._is_the_request(specific=bool(subjects)) or self._is_a_count(specific=bool(subjects))

    def _before(self, count: int) -> Terms:
        return self.sentence.words(self.index - count, self.index)

    def _after(self, count: int) -> Terms:
        return self.sentence.words(self.index + 1, self.index + 1 + count)

    @property
    def _is_a_start(self) -> bool:
        return "start" in " ".join(self._before(3))

    @property
    def _is_a_low_end(self) -> bool:
        return "from" in self._before(3)[-2:] or self._is_a_start

    @property
    def _is_for_one(self) -> bool:
        return self._after(2) == ("for", "the")

    def _subjects(self) -> list[Card]:
        """None for the whole list, as in "these run from $20"."""
        is_of_the_list = self._is_a_low_end and not self._is_for_one and self.sentence.has("plural", 0, self.index)
        return [] if is_of_the_list else self.sentence.subjects(self.index)

    def _is_a_delay(self) -> bool:
        return self.figure.dimension == "time" and self._before(3)[-1:] in (("in",), ("within",))

    def _is_called_a_gap(self) -> bool:
        return bool(self.figure.dimension) and " ".join(self._after(1)) in word_list("replies.gaps")

    def _is_of_the_exact_matches(self) -> bool:
        """ "Those start at": the products that meet everything, which are not listed."""
        is_relaxed = any(point.kind == "relaxed" for point in self.evidence.disclosures)
        return is_relaxed and not {"those", "would"}.isdisjoint(self._before(4))

    def _is_a_bound_that_none_passes(self) -> bool:
        is_denied = "none" in self.sentence.words(self.sentence.stretch(self.index), self.index)
        return is_denied and self._comparator() in (*UPPER, *LOWER)

    def _is_of_every_one(self, subjects: list[Card]) -> bool:
        sentence, index = self.sentence, self.index
        is_ranged = (
            self._is_a_low_end
            or sentence.has("breaks", index - 1, index + 3)
            or "to" in sentence.words(index - 2, index + 2)
        )
        is_apart = not {"former", "latter"}.isdisjoint(sentence.words()) or len(subjects) > 2
        return sentence.is_of_all(index) and not (is_ranged or is_apart or sentence.has("negation", 0, index))

    def _is_a_gap(self, own: list[list[float]]) -> bool:
        """ "$40 under budget", "saves you $70"."""
        sentence, index = self.sentence, self.index
        if not self.figure.dimension or not (
            sentence.has("difference", index + 1, index + 3) or sentence.has("saving", index - 3, index)
        ):
            return False
        listed = [size for card in self.evidence.cards for size in self._sizes(card)]
        following = sentence.words(index + 2, index + 5)
        told = self._told()
        own = own if sentence.subjects(index) and not sentence.has("asking", 0, index) else [*own, told]
        others = self._asked() + ([] if following[:1] == ("your",) or following[:2] == ("than", "you") else listed)
        return any(
            self._fits(abs(size - other)) for sizes in own for size, other in product(sizes, others) if size != other
        )

    def _is_wrong_range(self, subjects: list[Card]) -> bool:
        """ "From $20 to $60" must be the ends of the list, of the products named, or of the store."""
        spans, index = self.sentence.spans, self.index
        ranges = index > 2 and spans[index - 1].text in ("to", "and", "up to")
        low = (
            _figure(spans[index - 2])
            if ranges and {"from", "between"} & set(self.sentence.words(index - 4, index))
            else None
        )
        if not low or low.dimension != self.figure.dimension:
            return False
        if low.dimension != "money" or low.size >= self.figure.size:
            return low.size >= self.figure.size
        groups = [
            [float(card.price) for card in cards if card.price is not None]
            for cards in (self.evidence.cards[:5], subjects)
        ] + [self._told()]
        slack = 0.02 if low.size % 1 else 0.1 * low.size + 1, 0.02 if self.figure.size % 1 else 0.1 * self.figure.size
        return not any(
            g and abs(min(g) - low.size) <= slack[0] and abs(max(g) - self.figure.size) <= slack[1] for g in groups
        )

    def _told(self) -> list[float]:
        """The figures in the template's own lead."""
        return [
            f.size for f in figures_in(self.evidence.summary, self.vocabulary) if f.dimension == self.figure.dimension
        ]

    def _comparator(self) -> Op | None:
        before = self.sentence.spans[max(0, self.index - 2) : self.index]
        for span in reversed(before):
            if span.text.lower() in word_list("replies.about"):
                return Op.AROUND
            found = next((s for s in span.senses if isinstance(s, Comparator) and s.side != "after"), None)
            if found or span.sense not in (Cue.FILLER, Cue.OWNER, Cue.THE):
                return found.op if found else None
        after = self.sentence.spans[self.index + 1 : self.index + 2]
        return next((s.sense.op for s in after if isinstance(s.sense, Comparator) and s.sense.side == "after"), None)

    def _fits(self, size: float) -> bool:
        said, op = self.figure.size, self._comparator()
        is_money = self.figure.dimension == "money"
        if self.index and self.sentence.spans[self.index - 1].text.lower() == "about" and not is_money:
            return abs(size - said) <= 0.1 * said
        rounded = (1.0 if said % 1 == 0 else 0.001) if is_money else min(0.024 * said, self.figure.precision)
        if self.figure.dimension == "length" and 0 <= (size - said) / 2.54 < 0.7 and round(said / 2.54, 6) % 1 == 0:
            return True  # a 15.6 inch screen is a 15-inch one
        if abs(size - said) <= rounded - (0.005 if is_money and said % 1 == 0 else 0):
            return True
        if op is Op.AROUND:
            return abs(size - said) <= 0.04 * said or (is_money and abs(size - said) <= min(5, 0.1 * said))
        bounded = (op in UPPER and size <= said) or (op in LOWER and size >= said)
        is_tight = max(size, said) < 1.9 * min(size, said) or said in self._asked() or (is_money and op in UPPER)
        return bounded and is_tight and not (is_money and said % 1)  # "from $12.99" is a price, and no bound

    def _facet(self) -> Facet | None:
        """The attribute that the words beside the figure name."""
        spans, profile = self.sentence.spans, self.vocabulary.profile
        near = [*spans[self.index + 1 : self.index + 3], *reversed(spans[max(0, self.index - 2) : self.index])]
        after = [span for span in near[:2] if near[0].sense is Cue.FILLER or span is near[0]]
        for sense in (s for span in after for s in span.senses if isinstance(s, Name | Value)):
            named = profile.facet(sense.attribute)
            for facet in (named, *(f for f in profile.roles.values() if named.role in f.concept.beside)):
                if facet.numbers and facet.dimension == self.figure.dimension != "":
                    return facet
        return None

    def _sizes(self, card: Card) -> list[float]:
        dimension, profile = self.figure.dimension, self.vocabulary.profile
        if dimension == "money":
            former = self.sentence.has("reductions") and card.list_price
            return [float(price) for price in (card.price, former or None) if price is not None]
        facts, labelled = card.attributes | card.options, self._facet()
        if labelled and facts.get(labelled.name, "") in labelled.numbers:
            return [labelled.numbers[facts[labelled.name]]]
        measured = [(profile.facet(name), text) for name, text in facts.items()]
        sizes = [
            f.numbers[text]
            for f, text in measured
            if text in f.numbers and f.dimension.replace("stars", "") == dimension
        ]
        if not dimension and self.sentence.has("comparing", self.index - 2, self.index):  # "8 hours vs 4"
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

    def _is_called_the_shoppers(self) -> bool:
        named = self.figure.dimension == "money" and self.sentence.has("budget", self.index + 1, self.index + 2)
        following = " ".join(self.sentence.words(self.index + 1, self.index + 5))
        asked = self.figure.dimension not in ("", "money") and "you asked" in following and "than" not in following
        return (
            named
            or (asked and self.sentence.has("negation", 0, self.index))
            or self.sentence.words(self.index - 1, self.index) == ("your",)
        )

    def _is_the_request(self, *, specific: bool) -> bool:
        """The shopper's own figure, or one from the template, and not passed off as a product's."""
        sentence, start = self.sentence, self.sentence.stretch(self.index)
        told = self._told()
        asked = any(abs(size - self.figure.size) < 0.011 for size in self._asked())
        in_summary = any(
            abs(size - self.figure.size) < 0.011 or (self._fits(size) and abs(size - self.figure.size) < 0.1 * size)
            for size in told
        )
        framed = (
            sentence.has("negation", start, self.index)
            or sentence.has("asking", start)
            or self._is_called_the_shoppers()
        )
        framed |= self.figure.dimension == "money" and self._comparator() in (*LOWER, Op.AROUND) and asked
        if asked:
            had = {"only", "to"} & set(sentence.words(self.index - 1, self.index)) and self.figure.dimension != "money"
            conceded = not specific and (sentence.has("concession") or sentence.has("negation"))
            return (framed or conceded) and not (had and not sentence.has("asking", self.index - 3, self.index))
        return (
            in_summary
            and not self._is_called_the_shoppers()
            and (not specific or framed or sentence.has("concession", start) or sentence.has("selling"))
        )

    def _is_a_count(self, *, specific: bool) -> bool:
        size, following = self.figure.size, self.sentence.words(self.index + 1, self.index + 3)
        if self.figure.dimension or size % 1 or set(following).intersection(word_list("replies.no_counts")):
            return False
        return (
            size == self.evidence.total
            or size <= max(self.evidence.places, default=0)
            or (not specific and self._fits(self.evidence.total))
        )
