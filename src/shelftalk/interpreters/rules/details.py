"""Words that only describe, whatever else they could mean: "a camera bag", "gold buttons", "I ski"."""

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
    span, after, earlier = spans[index], touching(spans, index, 1), spans[max(0, index - REACH) : index]
    if not isinstance(span.sense, Value | Quality) or attribute_of(span.sense) in (FEATURE, USE_CASE, MODEL, PRICE):
        return None
    if any(stance_of(own.sense) in (Stance.AVOID, Stance.NOT, Stance.DROP) for own in earlier):
        return None  # an exclusion is never weakened into a word
    facet, has_a_kind = context.facet(span.sense.attribute), bool(context.kinds_in_force or context.profile.sole_kind)
    is_a_kind_near = [attribute_of(own.sense) == CATEGORY for own in (*earlier, span, *spans[index + 1 : index + 4])]
    is_had = any(
        own.sense is Cue.WITH or own.text.lower().endswith("have")
        for own in earlier[-3:]
        if own.sense is not Cue.STOCKED
    )
    is_spoken_of = any(stance_of(own.sense) is Stance.MATTERS for own in earlier)
    if facet.name == CATEGORY:
        is_had |= is_spoken_of or bool(
            context.kinds_in_force
            and touching(spans, index, -1) is Cue.COUNTED
            and span.text.endswith("s")
            and not any(own.sense is Cue.SUBJECT for own in earlier[-4:])
        )
        if (is_had and (has_a_kind or any(is_a_kind_near[: len(earlier)]))) or _answers_openly(spans, context):
            return Word(in_catalog=set(terms(span.text)) <= context.profile.words.keys()), index
        is_detail = False
    elif facet.name == BRAND:
        is_detail = is_english(span.text) and not span.marked and _answers_openly(spans, context)
    else:
        has_a_kind |= any(is_a_kind_near[: len(earlier)])
        is_an_adjective = span.text.isalpha() and isinstance(after, Word) and not any(is_a_kind_near[len(earlier) :])
        is_a_compound = is_an_adjective and context.in_a_listing(terms(f"{span.text} {spans[index + 1].text}"))
        is_a_trim = (
            (is_had or is_spoken_of)
            and (facet.role == "color" or (facet.role == MATERIAL and facet.attribute.derived))
            and not (facet.attribute.option or context.profile.sole_kind)
        )
        is_detail = not facet.concept.personal and (
            (has_a_kind and (is_a_compound or is_a_trim)) or _answers_openly(spans, context)
        )
    return (_DETAIL, index) if is_detail and context.in_a_listing(terms(span.text)) else None


def _answers_openly(spans: list[Span], context: Context) -> bool:
    """After "is there a detail that you're after?", a value among other words is one, unless it comes as a change."""
    if context.memory.asked_about != FEATURE or context.profile.sole_kind or len(spans) > 2 * REACH:
        return False
    changes = any(
        stance_of(own.sense) in (Stance.NEED, Stance.NEEDLESS)
        or own.sense in (Cue.CHANGE, Cue.TURN, Cue.CORRECTION, Cue.STOCKED)
        for own in spans
    )
    details = sum(own.sense == _DETAIL or attribute_of(own.sense) == FEATURE for own in spans)
    return not changes and details > 0 and details * 3 >= len(spans) - 3


def in_a_phrase(spans: list[Span], index: int, context: Context) -> Joined:
    """A word that means little alone counts where listings have it beside its neighbour: "back pocket", "D battery"."""
    span = spans[index]
    facet = context.facet(attribute_of(span.sense))
    is_unlisted = (
        isinstance(span.sense, Name | Quality) and facet.name != PRICE and not (facet.values and facet.concept.part)
    )
    is_spare = (
        isinstance(span.sense, Degree)
        or span.sense in _SPARE
        or (is_unlisted and (isinstance(span.sense, Name) or not facet.values))
    )
    if (
        not is_spare
        or context.profile.sole_kind
        or not span.text.replace(" ", "").isalpha()
        or is_function_word(span.text)
    ):
        return None
    is_asked_for = any(
        own.sense is Cue.STOCKED or stance_of(own.sense) in (Stance.WANT, Stance.NEED)
        for own in spans[max(0, index - 4) : index]
    )
    if (
        is_unlisted
        and isinstance(span.sense, Name)
        and context.profile.guesses_kinds
        and " " in span.text
        and is_asked_for
    ):
        return _DETAIL, index  # "a hard drive", where no pack knows it for a kind
    is_telling = isinstance(span.sense, Degree | Quality) or span.sense is Cue.POLICY
    if is_telling and _answers_openly(spans, context) and context.in_a_listing(terms(span.text)):
        return _DETAIL, index
    for step in (1, -1):
        other = spans[index + step] if 0 <= index + step < len(spans) else None
        if other and not isinstance(other.sense, Amount | Attitude) and not is_function_word(other.text):
            phrase = terms(" ".join(own.text for own in (span, other)[::step]))
            describes = isinstance(other.sense, Word) or (
                isinstance(other.sense, Value) and attribute_of(other.sense) != facet.name
            )
            is_a_keyword = len(spans) <= 3 and not context.memory.ledger.in_force  # "label maker", "time clock"
            if (
                (describes or is_a_keyword or context.memory.asked_about == FEATURE)
                and len(phrase) > 1
                and context.in_a_listing(phrase)
            ):
                return _DETAIL, index
    return None
