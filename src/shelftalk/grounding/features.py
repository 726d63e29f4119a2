"""Checks what a reply says a product is, has, or is best at."""

from collections.abc import Iterator
from itertools import compress

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.grounding.evidence import Evidence
from shelftalk.grounding.sentences import Fault, Sentence
from shelftalk.interpreters.rules.senses import Cue, Degree, Name, Quality, Span, Value, Word, touching
from shelftalk.products import BRAND, CATEGORY, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state.turn import Card
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import contains, terms


def feature_faults(sentence: Sentence, evidence: Evidence, profile: Profile) -> Iterator[Fault]:
    for index, span in enumerate(sentence.spans):
        idiom = sentence.words(index - 1, index) == ("a",) and isinstance(
            touching(sentence.spans, index, 1), Quality | Degree
        )
        claims = [] if idiom or sentence.in_a_name(index) else _claims(span, profile)
        if not claims or (evidence.general and claims[0][0].name not in (BRAND, MODEL)):
            continue
        subjects, start = sentence.subjects(index), sentence.stretch(index)
        has = [any(_has(card, facet, value) for facet, value in claims) for card in subjects or evidence.cards]
        if sentence.has("negation", max(start, index - 5), index) or sentence.words(index + 1, index + 2) == ("free",):
            direct = (
                sentence.has("negation", max(start, index - 3), index)
                and not sentence.has("doubt")
                and "if" not in sentence.words(0, 1)
            )
            true = not (subjects and direct and all(has))
        else:
            true = (
                all(has) if sentence.is_of_all(index) and not sentence.has("breaks", index - 1, index + 2) else any(has)
            )
            sentence.narrow(subjects, list(compress(subjects, has)))
        requested = contains(terms(f"{evidence.summary} {evidence.message}"), terms(span.text))
        framed = any(sentence.has(kind, start) for kind in ("asking", "negation")) or (
            not subjects and sentence.has("concession")
        )
        framed |= (
            (not subjects or claims[0][0].name == BRAND)
            and sentence.has("negation")
            and contains(terms(evidence.summary), terms(span.text))
        )
        if not true and not (requested and framed and not (subjects and all(has))):
            yield Fault("product" if claims[0][0].name in (BRAND, MODEL) else "specification", span.text)


def _claims(span: Span, profile: Profile) -> list[tuple[Facet, str]]:
    """Each attribute and value that these words can assert. The value is empty for a part that it simply has."""
    senses = span.senses
    if not isinstance(span.sense, Value | Name) or any(
        getattr(s, "attribute", "") in (CATEGORY, USE_CASE) for s in senses
    ):
        return []
    if (
        isinstance(span.sense, Value)
        and span.sense.values[0].isupper()
        and span.text.islower()
        and is_english(span.text)
    ):
        return []  # "led", which is no LED
    values = [(profile.facet(s.attribute), s.values[0]) for s in senses if isinstance(s, Value) and not s.doubtful]
    parts = [(profile.facet(s.attribute), "") for s in senses if isinstance(s, Name)]
    return values + [(facet, "") for facet, _ in parts if facet.kind is Kind.BOOLEAN or facet.concept.part]


def _has(card: Card, facet: Facet, value: str) -> bool:
    facts = {BRAND: card.brand} | card.attributes | card.options
    if not value:
        return bool(facet.numbers.get(facts.get(facet.name, "")))
    listed = {facet.by_key[key].text for key in facet.matching(value)}
    text = terms(" . ".join((card.title, *card.reasons, *([] if facet.attribute.option else facts.values()))))
    return facts.get(facet.name) in listed or any(contains(text, spelling) for spelling in facet.spellings(value))


def ranking_faults(sentence: Sentence, evidence: Evidence, profile: Profile) -> Iterator[Fault]:
    """ "The lightest", "cheaper than the second"."""
    for index, span in enumerate(sentence.spans):
        quality, subjects = _quality(sentence, index, profile), sentence.subjects(index)
        if not quality or quality.grade == "plain" or not subjects or sentence.has("negation", index - 3, index):
            continue
        than = next(
            (m for m in sentence.mentions if m.start > index and "than" in sentence.words(index, m.start)), None
        )
        if quality.grade == "most" and not sentence.has("hedged", index - 3, index):
            rivals = list(evidence.cards[:5])
        elif len(evidence.cards) == 2 and not than and touching(sentence.spans, index, -1) is Cue.THE:
            rivals = [card for card in evidence.cards if card not in subjects]  # "has the larger screen"
        elif than:
            rivals, subjects = than.cards, [card for card in subjects if card not in than.cards]
        else:
            continue
        facet, sign = profile.facet(quality.attribute), 1 if quality.direction == "high" else -1
        mine, theirs = (
            [sign * m for card in cards if (m := _magnitude(card, facet)) is not None] for cards in (subjects, rivals)
        )
        described = any(
            isinstance(s.sense, Value | Word)
            and s.text.lower() not in ("pick", "here")
            and not sentence.in_a_name(index + n)
            for n, s in enumerate(sentence.spans[index + 1 : index + 3], 1)
        )
        if quality.grade == "most" and (described or sentence.has("subset")) and theirs:
            theirs = [min(theirs)]  # the best of some of them, and there is no telling which
        if mine and theirs and (max(mine) < max(theirs) if quality.grade == "most" else max(mine) <= min(theirs)):
            yield Fault("price" if facet.name == PRICE else "specification", span.text)


def _quality(sentence: Sentence, index: int, profile: Profile) -> Quality | None:
    span = sentence.spans[index]
    degree = next((s for s in span.senses if isinstance(s, Degree)), None)
    following = [s.sense for s in sentence.spans[index + 1 : index + 2] if s.sense is not Cue.FILLER]
    if degree and following and isinstance(following[0], Name) and degree.direction != "worse":
        facet = profile.facet(following[0].attribute)
        return Quality(
            facet.name, facet.concept.better if degree.direction == "better" else degree.direction, degree.grade
        )
    return next((s for s in span.senses if isinstance(s, Quality) and not degree), None)


def _magnitude(card: Card, facet: Facet) -> float | None:
    text = card.attributes.get(facet.name, "")
    return (
        (None if card.price is None else float(card.price))
        if facet.name == PRICE
        else facet.rank_of(text)
        if facet.concept.ranks
        else facet.numbers.get(text)
    )
