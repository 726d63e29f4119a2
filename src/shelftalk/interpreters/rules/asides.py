"""Words that look like a demand and are about something else: "a big campus", "I dress the anchors"."""

from shelftalk.interpreters.rules.claims import REFUSING
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.phrases import Joined
from shelftalk.interpreters.rules.senses import (
    Attitude,
    Cue,
    Name,
    Quality,
    Span,
    Value,
    Word,
    attribute_of,
    sense_beside,
    stance_of,
    touching,
)
from shelftalk.products import BRAND, CATEGORY, MODEL, USE_CASE
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list
from shelftalk.text.words import terms


def of_another_thing(spans: list[Span], index: int, context: Context) -> Joined:
    """An adjective belongs to the noun after it. If the store knows no such thing, it says nothing of the product."""
    sense, after = spans[index].sense, touching(spans, index, 1)
    facet = context.facet(attribute_of(sense))
    is_shade = isinstance(sense, Value) and facet.role in ("color", "size") and spans[index].text.isalpha()
    is_shade |= (
        facet.role == "material"
        and isinstance(sense, Value)
        and not facet.matching(*sense.values)
        and Cue.FOR in [own.sense for own in spans[:index][-3:]]
    )
    if not (is_shade or (isinstance(sense, Quality) and sense.grade == "plain" and facet.role in ("screen", "cpu"))):
        return None
    if touching(spans, index, -1) in (Name(facet.name), Cue.IN) or len(spans[index].text) < 3:
        return None
    if isinstance(after, Word):
        noun = terms(spans[index + 1].text)
        is_foreign = not (context.in_a_title(noun) or context.in_a_listing(terms(spans[index].text) + noun))
        is_foreign &= len(spans) > 5  # in a few words, an unknown one is more likely a name for the product
    else:
        is_foreign = after in (Cue.PERSON, Cue.COUNTED) or (
            isinstance(sense, Quality) and attribute_of(after) == USE_CASE
        )
        is_foreign &= not (
            touching(spans, index + 1, 1) is Cue.THING or attribute_of(touching(spans, index + 1, 1)) == CATEGORY
        )
    return (Cue.FILLER, index) if is_foreign else None


def as_a_verb(spans: list[Span], index: int, _: Context) -> Joined:
    """ "I ski", "we watch", "to dress"."""
    text, before = spans[index].text.lower(), touching(spans, index, -1)
    is_verb = before is Cue.SUBJECT or (
        before is Cue.TO and isinstance(touching(spans, index, 1), Word | Cue) and index > 2
    )
    is_kind = isinstance(spans[index].sense, Value) and attribute_of(spans[index].sense) == CATEGORY
    return (Cue.FILLER, index) if is_kind and is_verb and not text.endswith("s") and " " not in text else None


def of_a_purpose(spans: list[Span], index: int, context: Context) -> Joined:
    """ "Microsoft Flight Simulator" asks for no Microsoft, and "4K footage" for no 4K screen."""
    sense, after = spans[index].sense, touching(spans, index, 1)
    if not (isinstance(sense, Value) and isinstance(after, Value) and after.attribute == USE_CASE):
        return None
    head = sense_beside(spans, index + 1, 1, frozenset({Cue.FILLER}))
    if (
        head is Cue.THING
        or attribute_of(head) in (CATEGORY, MODEL)
        or terms(spans[index + 1].text) == terms(after.values[0])
    ):
        return None  # "an Acer gaming laptop"
    is_a_maker = sense.attribute == BRAND and (spans[index + 1].marked or " " in spans[index + 1].text)
    return (
        (after, index + 1)
        if is_a_maker or (spans[index].text[0].isdigit() and context.facet(sense.attribute).concept.ranks)
        else None
    )


def as_a_common_noun(spans: list[Span], index: int, _: Context) -> Joined:
    """One who writes with capitals means no maker by "the apple harvest"."""
    span = spans[index]
    if attribute_of(span.sense) != BRAND or not (span.text.islower() and is_english(span.text)):
        return None
    is_in_a_phrase = touching(spans, index, -1) is Cue.THE and touching(spans, index, 1) == Word(in_catalog=False)
    is_refused = any(stance_of(own.sense) in REFUSING for own in spans[max(0, index - 4) : index])
    return (Cue.FILLER, index) if is_in_a_phrase and not is_refused and not spans[0].text.islower() else None


def of_a_part(spans: list[Span], index: int, context: Context) -> Joined:
    """A "rubber sole" makes no rubber shoe, and "raisin bread" is not by Raisin."""
    sense, span = spans[index].sense, spans[index]
    if not (isinstance(sense, Value) and isinstance(touching(spans, index, 1), Word)) or context.profile.sole_kind:
        return None
    if any(
        isinstance(own.sense, Attitude) and own.sense.stance in REFUSING for own in spans[max(0, index - 4) : index]
    ):
        return None  # an exclusion is never weakened into a word
    phrase = terms(f"{span.text} {spans[index + 1].text}")
    if sense.attribute == BRAND:
        is_a_word = (
            not span.marked
            and index > 0
            and is_english(span.text)
            and touching(spans, index, -1) not in (Cue.FROM, Cue.BY)
        )
        is_part = is_a_word and not context.in_a_title(terms(spans[index + 1].text))
    else:
        is_part = context.facet(sense.attribute).role == "material" and spans[index + 1].text.lower() in word_list(
            "english.parts"
        )
    return (Word(in_catalog=context.in_a_listing(phrase[:1])), index) if is_part else None
