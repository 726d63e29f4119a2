"""Joins neighbouring spans that say one thing: "do not want", "good battery", "GeForce RTX 4060"."""

from collections.abc import Callable
from dataclasses import replace

from shelftalk.catalog_db.facets import Facet
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
    ARTICLES,
    SLIGHT,
    Amount,
    Attitude,
    Comparator,
    Cue,
    Degree,
    Grade,
    Name,
    Quality,
    Sense,
    Span,
    Stance,
    Value,
    Word,
    attribute_of,
    is_a_value_of,
    neighbour,
    sense_beside,
    stance_of,
    text_at,
    touching,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state.constraints import Op
from shelftalk.text.files import bundled, word_list
from shelftalk.text.packs import Direction
from shelftalk.text.words import terms

# Each rule looks at one span, and may return the sense that it has together with the span at another index.
Joined = tuple[Sense, int] | None
Rule = Callable[[list[Span], int, Context], Joined]

_NEGATED = {
    Stance.WANT: Stance.AVOID,
    Stance.HEDGE: Stance.AVOID,
    Stance.ACCEPT: Stance.AVOID,
    Stance.NEED: Stance.NEEDLESS,
    Stance.MUST: Stance.NEEDLESS,
    Stance.AVOID: Stance.ACCEPT,
    Stance.DROP: Stance.ACCEPT,
    Stance.MATTERS: Stance.INDIFFERENT,
    Stance.PAST: Stance.PAST,
    Stance.MENTION: Stance.MENTION,
}
_AUXILIARY = frozenset({Cue.FILLER, Cue.VERB, Cue.TO, Cue.TOO, Cue.IT, Cue.THE})
_PARTED_BY = (Cue.THEM, Cue.IT, Cue.THE, Cue.FILLER, Cue.AND, Cue.OR, Cue.THING, Cue.ANY)
MOST_SPELLED_OUT = 6


def joined(spans: list[Span], context: Context, *rules: Rule) -> list[Span]:
    spans = list(spans)
    for rule in rules:
        index = 0
        while index < len(spans):
            if not (found := rule(spans, index, context)):
                index += 1
                continue
            sense, other = found
            if other == index:
                spans[index] = spans[index].meaning(sense)
                index += 1
                continue
            text = " ".join(spans[n].text for n in sorted((index, other)))
            spans[index] = Span(text, sense, marked=spans[index].marked)
            del spans[other]
            index -= other < index
    return spans


def negated_attitude(spans: list[Span], index: int, _: Context) -> Joined:
    if stance_of(spans[index].sense) is not Stance.NOT:
        return None
    other = neighbour(spans, index, 1, _AUXILIARY)
    if other is not None and isinstance(sense := spans[other].sense, Attitude) and sense.stance in _NEGATED:
        is_an_exception = text_at(spans, other).endswith(
            (" but", " than", "except")
        )  # "it cannot be anything but black"
        return None if is_an_exception else (_negated(sense), other)
    for at in range(index + 1, other or len(spans)):
        if text_at(spans, at) == "like":
            return Attitude(Stance.AVOID), at
    return None


def _negated(attitude: Attitude) -> Attitude:
    is_soft = attitude.stance is Stance.HEDGE and attitude.side != "before"  # "not preferred"
    return Attitude(Stance.NEEDLESS if is_soft else _NEGATED[attitude.stance], attitude.side)


def parted_verb(spans: list[Span], index: int, _: Context) -> Joined:
    """ "Leave MSI out", "put them back". And in "forget that limit", "forget that" is no undo."""
    verb = text_at(spans, index)
    if spans[index].sense is Cue.UNDO and verb.endswith("that"):
        after = touching(spans, index, 1)
        if isinstance(after, Name | Comparator | Value) or after is Cue.RULE:
            return Attitude(Stance.RETRACT), index
    for stance in bundled("english")["particles"]:
        is_its_verb = verb in word_list(f"english.particles.{stance}.verbs")
        if is_its_verb and (at := _particle(spans, index, word_list(f"english.particles.{stance}.particles"))):
            return Attitude(Stance(stance)), at
    return None


def _particle(spans: list[Span], verb: int, particles: tuple[str, ...]) -> int | None:
    for at in range(verb + 1, min(verb + 6, len(spans))):
        if at > verb + 1 and text_at(spans, at) in particles:
            return at
        if not isinstance(spans[at].sense, Value) and spans[at].sense not in _PARTED_BY:
            break
    return None


def any_but(spans: list[Span], index: int, _: Context) -> Joined:
    """ "Any brand" is indifference, and in "any color but red" the "but" excludes."""
    sense, text = spans[index].sense, text_at(spans, index)
    if sense is Cue.ANY and text in ("any", "all", "either"):
        return (Attitude(Stance.INDIFFERENT), index) if _is_indifference(spans, index) else None
    is_a_but = sense is Cue.BUT or text in ("bar", "save")
    if is_a_but and isinstance(sense_beside(spans, index, 1, ARTICLES), Value) and _follows_any(spans, index):
        return Attitude(Stance.AVOID), index
    return None


def _is_indifference(spans: list[Span], index: int) -> bool:
    is_negated = stance_of(sense_beside(spans, index, -1)) in (Stance.AVOID, Stance.NOT)
    return isinstance(sense_beside(spans, index, 1, frozenset({Cue.OTHER})), Name) and not is_negated


def _follows_any(spans: list[Span], index: int) -> bool:
    for before in reversed(spans[max(0, index - 5) : index]):
        if before.sense is Cue.ANY or before.text.lower() in ("any", "whatever"):
            return True
        if isinstance(before.sense, Amount) or before.sense is Cue.STOP:
            break
    return False


def direction_of(degree: Degree, attribute: str, context: Context) -> Direction:
    if degree.direction == "high" or degree.direction == "low":
        return degree.direction
    better = context.facet(attribute).concept.better
    return better if degree.direction == "better" else opposite(better)


def opposite(direction: Direction) -> Direction:
    return "low" if direction == "high" else "high"


def graded(spans: list[Span], index: int, context: Context) -> Joined:
    """A degree with what it grades: "more storage", "less heavy", "the battery should be good"."""
    degree = spans[index].sense
    if not isinstance(degree, Degree):
        return None
    quality = touching(spans, index, 1)
    if isinstance(quality, Quality) and degree.grade != "plain" and degree.direction in ("high", "low"):
        direction = quality.direction if degree.direction == "high" else opposite(quality.direction)
        return Quality(quality.attribute, direction, degree.grade), index + 1
    return _graded_name(degree, spans, index, context)


def _graded_name(degree: Degree, spans: list[Span], index: int, context: Context) -> Joined:
    wanting = frozenset({Attitude(Stance.WANT), Attitude(Stance.MUST), Cue.COMMA if degree.grade == "most" else Cue.TO})
    for other in (neighbour(spans, index, 1, ARTICLES), neighbour(spans, index, -1, SLIGHT | wanting)):
        if other is not None and isinstance(name := spans[other].sense, Name) and _is_gradable(name, context):
            return Quality(name.attribute, direction_of(degree, name.attribute, context), degree.grade), other
    return None


def _is_gradable(name: Name, context: Context) -> bool:
    return context.facet(name.attribute).is_ordered


def implied_quality(spans: list[Span], index: int, context: Context) -> Joined:
    """A name or a degree that is a quality by itself: "sort by weight", "a budget laptop", "as light as possible"."""
    match spans[index].sense:
        case Quality() as quality:
            return _regraded(quality, spans, index)
        case Degree() if end := _far_end(spans, index):  # "least to most expensive"
            return Quality(end.attribute, opposite(end.direction), "most"), index + 2
        case Name() as name if _is_gradable(name, context) and (grade := _grade_of(name, spans, index)):
            return Quality(name.attribute, context.facet(name.attribute).concept.better, grade), index
    return None


def _far_end(spans: list[Span], index: int) -> Quality | None:
    end = touching(spans, index + 1, 1)
    return end if touching(spans, index, 1) is Cue.TO and isinstance(end, Quality) else None


def _regraded(quality: Quality, spans: list[Span], index: int) -> Joined:
    if _far_end(spans, index):
        return replace(quality, grade="most"), index + 2  # "lightest to heaviest"
    if quality.grade == "more" and sense_beside(spans, index, 1) == Degree("better", "more"):
        return replace(quality, grade="plain"), index  # "the lighter the better"
    if touching(spans, index, 1) is Cue.UTMOST:
        return replace(quality, grade="most"), index + 1
    if quality.grade != "most" and _is_first(spans, index):
        return replace(quality, grade="most"), index
    return None


def _grade_of(name: Name, spans: list[Span], index: int) -> Grade | None:
    if sense_beside(spans, index, -1) is Cue.SORT:
        return "most"
    after = touching(spans, index, 1)
    describes = after is Cue.THING or is_a_value_of(after, CATEGORY, USE_CASE)
    return "plain" if describes and name.attribute == PRICE and touching(spans, index, -1) is not Cue.OWNER else None


def _is_first(spans: list[Span], index: int) -> bool:
    return any(span.text.lower() == "first" and span.sense is Cue.FILLER for span in spans[index + 1 : index + 3])


def comparative(spans: list[Span], index: int, context: Context) -> Joined:
    """A comparative beside an amount is a comparator: "lighter than 3 lb", "2022 or newer", "an i7 or better"."""
    sense = spans[index].sense
    if not isinstance(sense, Quality | Degree) or sense.grade != "more":
        return None
    if touching(spans, index, 1) is Cue.THAN:
        target = sense_beside(spans, index + 1, 1)
        if isinstance(target, Amount) or is_ranked(target, context):
            op = Op.BELOW if sense.direction in ("low", "worse") else Op.ABOVE
            return Comparator(op, attribute=attribute_of(sense)), index + 1
    return _or_beyond(sense, spans, index, context) if touching(spans, index, -1) is Cue.OR else None


def _or_beyond(sense: Quality | Degree, spans: list[Span], index: int, context: Context) -> Joined:
    measured = sense_beside(spans, index - 1, -1, frozenset({Cue.FILLER, Cue.THING}))
    has_ranks = is_ranked(measured, context)
    if not (has_ranks or isinstance(measured, Amount | Name)):
        return None
    op = Op.AT_MOST if sense.direction in ("low", "worse") else Op.AT_LEAST
    return Comparator(op, "after", by_merit=sense.direction == "better" and not has_ranks), index - 1


def is_ranked(sense: Sense | None, context: Context) -> bool:
    """Whether it is a value on a ladder, as an i7 is."""
    return isinstance(sense, Value) and bool(context.facet(sense.attribute).concept.ranks)


def one_value(spans: list[Span], index: int, context: Context) -> Joined:
    """Adjacent words for one value of one attribute: "GeForce RTX 4060", "13th gen i7", "laptop sleeve"."""
    if index + 1 == len(spans):
        return None
    first, second = spans[index].sense, spans[index + 1]
    if first is Cue.THING and is_a_value_of(second.sense, CATEGORY):
        return second.sense, index + 1
    if not isinstance(first, Value) or first.attribute in (FEATURE, USE_CASE):
        return None
    both = _with_the_next(first, second, context)
    return (both, index + 1) if both else None


def _with_the_next(value: Value, span: Span, context: Context) -> Value | None:
    facet = context.facet(value.attribute)
    match span.sense:
        case Amount() | Word() if value.attribute not in (BRAND, CATEGORY) and _is_bare(span.sense):
            return _lengthened(value, span.text, context)
        case Name(attribute) if facet.label.startswith(context.facet(attribute).label):
            return value
        case Value(attribute) if attribute == value.attribute and facet.kind is Kind.TEXT:
            return _in_common(value, span.sense, facet)
    return None


def _lengthened(value: Value, word: str, context: Context) -> Value | None:
    longer = f"{value.values[0]} {word}"
    in_a_title = value.attribute == MODEL and context.in_a_title(terms(longer))
    return Value(value.attribute, (longer,)) if in_a_title or context.facet(value.attribute).matching(longer) else None


def _in_common(first: Value, second: Value, facet: Facet) -> Value | None:
    mine, theirs = facet.matching(*first.values), facet.matching(*second.values)
    both = mine & theirs
    if both and both in (mine, theirs):
        return second if both == theirs else first
    if 0 < len(both) <= MOST_SPELLED_OUT and facet.name != CATEGORY:
        return Value(first.attribute, tuple(sorted(facet.by_key[key].text for key in both)))
    return None


def _is_bare(sense: Amount | Word) -> bool:
    return isinstance(sense, Word) or not (sense.unit or sense.currencies or sense.scale > 1)
