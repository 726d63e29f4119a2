"""How well its neighbours support reading a word as one of the catalog's values: "apple", "medium", "new"."""

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
    ARTICLES,
    ENDS,
    Amount,
    Cue,
    Name,
    Span,
    Stance,
    Value,
    Word,
    possible_senses,
    sense_beside,
    stance_of,
    text_at,
    text_of_spans,
    touching,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import is_function_word, terms

FEW, MANY = 3, 1000  # products. In a large shop, an English word that is the brand of so few is seldom meant as one
_PRECEDENCE = {MODEL: 0.46, BRAND: 0.45, USE_CASE: 0.42, CATEGORY: 0.4, FEATURE: 0}


def value_fit(value: Value, spans: list[Span], index: int, context: Context) -> float:
    """Zero is neutral, and below it the sense is impossible here."""
    span = spans[index]
    if value.attribute == BRAND:
        if is_function_word(span.text.split()[0]) and not span.marked and len(spans) > 1:
            return -1  # a brand called AND
        if _is_seldom_a_brand(span, value, context):
            return 4 if _is_meant_as_a_brand(spans, index, context) else -1
    if _is_beside_its_name(value.attribute, spans, index):
        return 4
    return _fit_as_an_answer(value, spans, index, context) or _fit_in_a_sentence(value, spans, index, context)


def _is_beside_its_name(attribute: str, spans: list[Span], index: int) -> bool:
    return Name(attribute) in (sense_beside(spans, index, -1, ARTICLES), *possible_senses(spans, index, 1))


def _is_ordinary(span: Span) -> bool:
    """Whether it is also a word of plain English."""
    return any(not isinstance(sense, Value | Name | Amount) for sense in span.senses)


def _fit_as_an_answer(value: Value, spans: list[Span], index: int, context: Context) -> float:
    """Zero if it is none."""
    span = spans[index]
    is_alone = all(other is span or other.sense in (Cue.FILLER, *ENDS) for other in spans)
    if value.attribute == context.memory.asked_about and (is_alone or not (_is_ordinary(span) or value.doubtful)):
        return 3.5
    return 1 if is_alone and span.sense is Cue.FILLER and not value.doubtful else 0  # "new"


def _fit_in_a_sentence(value: Value, spans: list[Span], index: int, context: Context) -> float:
    facet, span = context.facet(value.attribute), spans[index]
    if facet.concept.personal:
        return _personal_fit(value, spans, index, context)
    if value.doubtful or _is_ordinary(span):
        return _doubtful_fit(value, spans, index, context)
    is_a_purpose = value.attribute == USE_CASE and value.values[0] in context.profile.purposes
    if is_a_purpose and _is_of_another_trade(span, value, context):
        return -1
    if value.attribute in _PRECEDENCE:
        return _PRECEDENCE[value.attribute]
    having = sum(facet.by_key[key].products for key in facet.matching(value.values[0]))
    return 0.3 * having / max(context.profile.products, 1)


def _personal_fit(value: Value, spans: list[Span], index: int, context: Context) -> float:
    """ "A medium", "in M": against "a small screen", or a stray letter."""
    span, before = spans[index], sense_beside(spans, index, -1, ARTICLES)
    if Cue.PERSON in span.senses:
        is_backed = before is Cue.OWNER and _is_the_wearer(spans, index)
        if not is_backed and touching(spans, index, -1) in (Cue.OWNER, Cue.THE):
            return -1  # "the kids talked me into it"
    else:
        is_backed = before is Cue.IN or _is_a_marked_word(span)
    if not context.applies(value.attribute):
        return -1
    if is_backed:
        return 2
    return -1 if value.doubtful else 1


def _is_a_marked_word(span: Span) -> bool:
    return span.marked and not any(isinstance(sense, Amount) for sense in span.others)


def _doubtful_fit(value: Value, spans: list[Span], index: int, context: Context) -> float:
    span = spans[index]
    if value.attribute == BRAND:
        return 1 if len(span.text) > 1 and (span.marked or _is_pointed_at(spans, index)) else -1
    is_sold = value.attribute == CATEGORY and context.facet(CATEGORY).matching(value.values[0])
    return 0.6 if is_sold and _is_a_noun(spans, index) else -1


def _is_pointed_at(spans: list[Span], index: int) -> bool:
    """As a brand: "from Brother", "a brother printer"."""
    span, before = spans[index], sense_beside(spans, index, -1, ARTICLES)
    if before in (Cue.FROM, Cue.BY) or (stance_of(before) is Stance.AVOID and not _is_ordinary(span)):
        return True
    is_somebodys = any(other.sense in (Cue.OWNER, Cue.FOR, Cue.THE) for other in spans[max(0, index - 3) : index])
    describes = any(isinstance(sense, Word | Value) for sense in possible_senses(spans, index, 1))
    return Cue.PERSON in span.senses and describes and not is_somebodys


def _is_a_noun(spans: list[Span], index: int) -> bool:
    span = spans[index]
    if span.sense is Cue.THING or isinstance(sense_beside(spans, index, -1, ARTICLES), Amount):
        return False
    if span.sense is Cue.FILLER:
        return span.text.lower().endswith("s")
    return not any(isinstance(sense, Amount | Name) for sense in possible_senses(spans, index, 1))


def _is_seldom_a_brand(span: Span, value: Value, context: Context) -> bool:
    facet, profile = context.facet(BRAND), context.profile
    if profile.products <= MANY or value.values[0] in profile.brands or not all(map(is_english, span.text.split())):
        return False
    return sum(facet.by_key[key].products for key in facet.matching(*value.values)) < FEW


def _is_meant_as_a_brand(spans: list[Span], index: int, context: Context) -> bool:
    is_named = _is_beside_its_name(BRAND, spans, index) or sense_beside(spans, index, -1, ARTICLES) in (
        Cue.FROM,
        Cue.BY,
    )
    if is_named or context.memory.asked_about == BRAND or len(spans) == 1:
        return True
    span = spans[index]
    return span.marked and bool(context.wanted(BRAND) or not any(other.marked for other in spans if other is not span))


def _is_the_wearer(spans: list[Span], index: int) -> bool:
    """ "For my wife" and "my wife needs a jacket", unlike "for my wife's party"."""
    after = touching(spans, index, 1)
    if touching(spans, index - 1, -1) is Cue.FOR:
        return not (text_at(spans, index).endswith("s") and isinstance(after, Word | Value))
    is_the_only_person = sum(Cue.PERSON in span.senses for span in spans) == 1
    if is_the_only_person and says(text_of_spans(spans[index + 1 :]), "giving"):
        return True  # "my husband is always cold, have you a sweater for him?"
    wants = stance_of(after) is Stance.WANT and text_at(spans, index + 1) == "wants"
    return (wants or stance_of(after) is Stance.NEED) and text_at(spans, index + 2) not in ("", "me", "us", "to")


def _is_of_another_trade(span: Span, purpose: Value, context: Context) -> bool:
    """Steam is for gaming on a laptop, and not in an iron."""
    wants, words = context.profile.purposes[purpose.values[0]].wants, terms(span.text)
    if context.profile.sole_kind or words == terms(purpose.values[0]) or not wants or wants[0].attribute == FEATURE:
        return False
    if context.categories or context.kinds_in_force:
        return not any(context.applies(want.attribute) for want in wants if want.attribute not in (FEATURE, PRICE))
    return context.in_a_title(words)
