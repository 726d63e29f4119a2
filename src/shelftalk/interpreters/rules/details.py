"""Words that describe a detail of a product, whatever else they could mean: "gold buttons", "a high neck"."""

from shelftalk.interpreters.rules.clauses import REACH, around
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.phrases import Joined
from shelftalk.interpreters.rules.senses import (
    Amount,
    Attitude,
    Cue,
    Degree,
    Name,
    Quality,
    Span,
    Stance,
    Value,
    Word,
    attribute_of,
    stance_of,
    touching,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, PRICE, USE_CASE
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import is_function_word, terms

_DETAIL = Word(in_catalog=True)
_CHANGING = (Cue.CHANGE, Cue.TURN, Cue.CORRECTION, Cue.STOCKED, Cue.START_OVER, Cue.FROM, Cue.BY, Cue.ALSO)
_VAGUE = (Cue.FILLER, Cue.POLICY, Cue.FOR)  # "a good one", "the return policy"
_DESCRIBING = (Cue.FILLER, Cue.PERSON, Cue.FORMER, Cue.THANKS, Cue.DETAILS)


def part_of_it(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Jeans with a belt" asks for no belt, and "gold buttons" on a blue coat changes no colour."""
    value = spans[index].sense
    if not isinstance(value, Value) or value.attribute == FEATURE or context.profile.sole_kind:
        return None
    if any(stance_of(span.sense) in (Stance.AVOID, Stance.NOT, Stance.DROP) for span in spans[:index]):
        return None  # an exclusion is never weakened into a word
    concept, text = context.facet(value.attribute).concept, spans[index].text
    if value.attribute == CATEGORY:
        is_part = _is_no_new_kind(spans, index, context)
    elif value.attribute == USE_CASE:  # "machine wash cold"
        is_part = _ends_a_phrase(spans, index, context) and not any(span.sense is Cue.FOR for span in spans)
    elif concept.read_from and not (concept.personal or concept.whole):
        kinds = [n for n, span in enumerate(spans) if attribute_of(span.sense) == CATEGORY]
        heads = kinds[:1] == [index + 1]  # "I must have a black dress"
        is_part = (_is_had(spans, index) and not heads) or _answers_openly(spans, index, context)
    else:
        is_name = value.attribute == BRAND and (spans[index].marked or not is_english(text))
        is_part = _answers_openly(spans, index, context) and not is_name and isinstance(touching(spans, index, 1), Word)
    return (_DETAIL, index) if is_part and context.in_a_listing(terms(text)) else None


def _is_no_new_kind(spans: list[Span], index: int, context: Context) -> bool:
    """Leaving one kind of product for another takes asking for it, or naming nothing else."""
    named = any(isinstance(s.sense, Value) and s.sense.attribute == CATEGORY for s in spans[:index])
    if not (named or context.memory.wording or context.kinds_in_force):
        return False
    if named or _is_had(spans, index):
        return _is_had(spans, index)
    if not context.kinds_in_force:
        return _answers_openly(spans, index, context)
    in_passing = any(stance_of(span.sense) in (Stance.HEDGE, Stance.MATTERS) or span.sense is Cue.IT for span in spans)
    is_detail = in_passing or _ends_a_phrase(spans, index, context) or _answers_openly(spans, index, context)
    return is_detail and not _asks_anew(spans, index)


def _ends_a_phrase(spans: list[Span], index: int, context: Context) -> bool:
    phrase = terms(" ".join(span.text for span in spans[index - 1 : index + 1]))
    return touching(spans, index, -1) == _DETAIL and context.in_a_listing(phrase)


def _asks_anew(spans: list[Span], index: int) -> bool:
    asks = any(stance_of(span.sense) in (Stance.WANT, Stance.NEED, Stance.NEEDLESS) for span in spans[:index])
    return asks or any(span.sense in _CHANGING or span.text.lower() in ("instead", "now") for span in spans)


def as_an_answer(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Solid" and "a warranty" are details when one is asked for, or is to be had."""
    span = spans[index]
    is_spare = span.sense is Cue.POLICY or (isinstance(span.sense, Degree) and span.sense.grade == "plain")
    if not is_spare or context.profile.sole_kind or not context.memory.listing.variant_ids:
        return None
    near = around(spans, index, 2 * REACH)
    if spans[0].sense is Cue.VERB or any(other.sense in (Cue.QUESTION_MARK, Cue.WH, Cue.STOCKED) for other in near):
        return None
    is_detail = _is_had(spans, index) or (
        context.memory.asked_about == FEATURE and touching(spans, index, 1) not in _VAGUE
    )
    return (_DETAIL, index) if is_detail and context.in_a_listing(terms(span.text)) else None


def _is_had(spans: list[Span], index: int) -> bool:
    """Whether "with" or "have" leads up to it."""
    for span in reversed(spans[max(0, index - REACH) : index]):
        if span.sense is Cue.WITH or (span.sense is not Cue.STOCKED and terms(span.text)[-1:] in (("have",), ("has",))):
            return True
        if not isinstance(span.sense, Word | Degree | Value | Name) and span.sense not in (Cue.FILLER, Cue.AND):
            break
    return False


def _answers_openly(spans: list[Span], index: int, context: Context) -> bool:
    """After "is there a detail that you're after?", a value among other words is one, unless it comes as a change."""
    if context.memory.asked_about != FEATURE or _asks_anew(spans, index):
        return False
    return any(isinstance(span.sense, Word | Attitude | Degree | Name) for span in spans)


def in_a_phrase(spans: list[Span], index: int, context: Context) -> Joined:
    """A word that means little alone counts where listings have it beside its neighbour: "back pocket"."""
    span = spans[index]
    is_spare = isinstance(span.sense, Degree) or span.sense in _DESCRIBING
    if isinstance(span.sense, Name | Quality) and span.sense.attribute != PRICE:
        facet = context.facet(span.sense.attribute)
        beside = any(isinstance(touching(spans, index, step), Word) for step in (1, -1))
        is_spare = not facet.values or (isinstance(span.sense, Name) and beside and not facet.concept.part)
    if not is_spare or context.profile.sole_kind or not span.text.isalpha() or is_function_word(span.text):
        return None
    for step in (1, -1):
        other = spans[index + step] if 0 <= index + step < len(spans) else None
        if other and not isinstance(other.sense, Amount | Attitude) and not is_function_word(other.text):
            phrase = terms(" ".join(own.text for own in (span, other)[::step]))
            describes = isinstance(other.sense, Word | Value) or context.memory.asked_about == FEATURE
            if describes and len(phrase) > 1 and context.in_a_listing(phrase):
                return _DETAIL, index
    return None
