"""Words that only describe, whatever else they could mean: "a camera bag", "gold buttons", "I ski"."""

from shelftalk.catalog_db.facets import Facet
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
    is_asking,
    stance_of,
    text_of_spans,
    touching,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, MATERIAL, MODEL, PRICE, USE_CASE
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import is_function_word, terms

REACH = 8  # spans
_DETAIL = Word(in_catalog=True)
_SPARE = (Cue.FILLER, Cue.PERSON, Cue.FORMER, Cue.THANKS, Cue.DETAILS, Cue.POLICY, Cue.CHANGE)


def as_a_verb(spans: list[Span], index: int, _: Context) -> Joined:
    """ "I ski", "to dress the windows"."""
    text, before, after = spans[index].text.lower(), touching(spans, index, -1), touching(spans, index, 1)
    is_verb = before is Cue.SUBJECT or (before is Cue.TO and isinstance(after, Word | Cue) and index > 2)
    is_kind = isinstance(spans[index].sense, Value) and attribute_of(spans[index].sense) == CATEGORY
    return (Cue.FILLER, index) if is_kind and is_verb and not text.endswith("s") and " " not in text else None


def describing_kind(spans: list[Span], index: int, context: Context) -> Joined:
    """A kind of product before another noun only describes it: a "camera bag" is not a camera."""
    sense, after = spans[index].sense, touching(spans, index, 1)
    if not isinstance(sense, Value) or sense.attribute != CATEGORY or spans[index].text.lower().endswith("s"):
        return None
    is_a_noun = isinstance(after, Word | Name) and not spans[index + 1].text.lower().endswith(("ed", "y", "less"))
    is_the_head = context.profile.guesses_kinds and after == _DETAIL  # nothing says which nouns are kinds there
    is_compound = is_a_noun and (
        is_the_head or context.in_a_listing(terms(f"{spans[index].text} {spans[index + 1].text}"))
    )
    return (_DETAIL, index) if is_compound or attribute_of(after) == CATEGORY else None


def of_a_detail(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Jeans with a belt" asks for no belt, and "gold buttons" on a blue coat changes no colour."""
    span = spans[index]
    if not isinstance(span.sense, Value | Quality) or span.sense.attribute in (FEATURE, USE_CASE, MODEL, PRICE):
        return None
    if any(stance_of(other.sense) in (Stance.AVOID, Stance.NOT, Stance.DROP) for other in _earlier(spans, index)):
        return None  # an exclusion is never weakened into a word
    facet = context.facet(span.sense.attribute)
    if facet.name == CATEGORY:
        return (context.word(span.text), index) if _is_a_part(spans, index, context) else None
    return (_DETAIL, index) if _only_describes(facet, spans, index, context) and _is_listed(span, context) else None


def _earlier(spans: list[Span], index: int, reach: int = REACH) -> list[Span]:
    return spans[max(0, index - reach) : index]


def _is_listed(span: Span, context: Context) -> bool:
    return context.in_a_listing(terms(span.text))


def _names_a_kind(spans: list[Span]) -> bool:
    return any(attribute_of(span.sense) == CATEGORY for span in spans)


def _follows_a_kind(spans: list[Span], index: int, context: Context) -> bool:
    return context.has_a_kind or _names_a_kind(_earlier(spans, index))


def _is_had(spans: list[Span], index: int) -> bool:
    """ "With a belt", "it should have a belt", "what matters is the belt"."""
    near = (span for span in _earlier(spans, index, 3) if span.sense is not Cue.STOCKED)
    if any(span.sense is Cue.WITH or span.text.lower().endswith("have") for span in near):
        return True
    return any(stance_of(span.sense) is Stance.MATTERS for span in _earlier(spans, index))


def _is_a_part(spans: list[Span], index: int, context: Context) -> bool:
    """Of a kind of product that is named as a part of another."""
    is_counted = touching(spans, index, -1) is Cue.COUNTED and spans[index].text.endswith("s")
    has_a_subject = any(span.sense is Cue.SUBJECT for span in _earlier(spans, index, 4))
    if context.kinds_in_force and is_counted and not has_a_subject:
        return True
    return (_is_had(spans, index) and _follows_a_kind(spans, index, context)) or _answers_openly(spans, context)


def _only_describes(facet: Facet, spans: list[Span], index: int, context: Context) -> bool:
    if facet.name == BRAND:
        return is_english(spans[index].text) and not spans[index].marked and _answers_openly(spans, context)
    if facet.concept.personal:
        return False
    is_a_trim = _may_be_a_trim(facet, context) and _is_had(spans, index)
    if _follows_a_kind(spans, index, context) and (is_a_trim or _opens_a_compound(spans, index, context)):
        return True
    return _answers_openly(spans, context)


def _may_be_a_trim(facet: Facet, context: Context) -> bool:
    is_a_look = facet.role == "color" or (facet.role == MATERIAL and facet.attribute.derived)
    return is_a_look and not (facet.attribute.option or context.profile.sole_kind)


def _opens_a_compound(spans: list[Span], index: int, context: Context) -> bool:
    is_an_adjective = spans[index].text.isalpha() and isinstance(touching(spans, index, 1), Word)
    if not is_an_adjective or _names_a_kind(spans[index : index + 4]):
        return False
    return context.in_a_listing(terms(text_of_spans(spans[index : index + 2])))


def _answers_openly(spans: list[Span], context: Context) -> bool:
    """After "is there a detail that you're after?", a value among other words is one, unless it comes as a change."""
    if context.memory.asked_about != FEATURE or context.profile.sole_kind or len(spans) > 2 * REACH:
        return False
    changes = any(
        stance_of(span.sense) in (Stance.NEED, Stance.NEEDLESS)
        or span.sense in (Cue.CHANGE, Cue.TURN, Cue.CORRECTION, Cue.STOCKED)
        for span in spans
    )
    details = sum(span.sense == _DETAIL or attribute_of(span.sense) == FEATURE for span in spans)
    return not changes and details > 0 and details * 3 >= len(spans) - 3


def in_a_phrase(spans: list[Span], index: int, context: Context) -> Joined:
    """A word that means little alone counts where listings have it beside its neighbour: "back pocket", "D battery"."""
    span = spans[index]
    if context.profile.sole_kind or not _is_spare(span, context):
        return None
    is_a_detail = (
        _is_an_unknown_kind(spans, index, context)
        or _is_a_telling_answer(spans, index, context)
        or any(
            _is_listed_with(other, spans, index, context) for other in (index + 1, index - 1) if 0 <= other < len(spans)
        )
    )
    return (_DETAIL, index) if is_a_detail else None


def _is_spare(span: Span, context: Context) -> bool:
    """Whether its sense does nothing to the search."""
    if not span.text.replace(" ", "").isalpha() or is_function_word(span.text):
        return False
    if not isinstance(span.sense, Name | Quality):
        return isinstance(span.sense, Degree) or span.sense in _SPARE
    facet = context.facet(span.sense.attribute)
    is_an_idle_name = isinstance(span.sense, Name) and not facet.concept.part
    return facet.name != PRICE and (not facet.values or is_an_idle_name)


def _is_an_unknown_kind(spans: list[Span], index: int, context: Context) -> bool:
    """ "A hard drive", where no pack knows it for a kind."""
    if not (context.profile.guesses_kinds and isinstance(spans[index].sense, Name) and " " in spans[index].text):
        return False
    return any(is_asking(span.sense) for span in _earlier(spans, index, 4))


def _is_a_telling_answer(spans: list[Span], index: int, context: Context) -> bool:
    is_telling = isinstance(spans[index].sense, Degree | Quality) or spans[index].sense is Cue.POLICY
    return is_telling and _answers_openly(spans, context) and _is_listed(spans[index], context)


def _is_listed_with(other: int, spans: list[Span], index: int, context: Context) -> bool:
    sense = spans[other].sense
    if isinstance(sense, Amount | Attitude) or is_function_word(spans[other].text):
        return False
    own_attribute = context.facet(attribute_of(spans[index].sense)).name
    describes = isinstance(sense, Word) or (isinstance(sense, Value) and sense.attribute != own_attribute)
    is_a_keyword = len(spans) <= 3 and not context.memory.ledger.in_force  # "label maker", "time clock"
    if not (describes or is_a_keyword or context.memory.asked_about == FEATURE):
        return False
    phrase = terms(text_of_spans(spans[min(index, other) : max(index, other) + 1]))
    return len(phrase) > 1 and context.in_a_listing(phrase)
