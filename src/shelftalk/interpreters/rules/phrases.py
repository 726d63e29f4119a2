"""Joins neighbouring spans that say one thing: "do not want", "good battery", "GeForce RTX 4060"."""

from collections.abc import Callable
from dataclasses import replace

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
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
    neighbour,
    sense_beside,
    stance_of,
    touching,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state.constraints import Op
from shelftalk.text.files import bundled, listed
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
_ARTICLE = frozenset({Cue.FILLER, Cue.THE})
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
        if spans[other].text.lower().endswith((" but", " than", "except")):  # "it cannot be anything but black"
            return None
        soft = sense.stance is Stance.HEDGE and sense.side != "before"  # "not preferred"
        return Attitude(Stance.NEEDLESS if soft else _NEGATED[sense.stance], sense.side), other
    liking = next((n for n in range(index + 1, other or len(spans)) if spans[n].text.lower() == "like"), None)
    return None if liking is None else (Attitude(Stance.AVOID), liking)


def parted_verb(spans: list[Span], index: int, _: Context) -> Joined:
    """ "Leave MSI out", "put them back". And in "forget that limit", "forget that" is no undo."""
    verb, after = spans[index].text.lower(), touching(spans, index, 1)
    if (
        spans[index].sense is Cue.UNDO
        and verb.endswith("that")
        and (isinstance(after, Name | Comparator | Value) or after is Cue.RULE)
    ):
        return Attitude(Stance.RETRACT), index
    for stance, words in bundled("english")["particles"].items():
        for at in range(index + 1, min(index + 6, len(spans))) if verb in listed(words["verbs"]) else ():
            if at > index + 1 and spans[at].text.lower() in listed(words["particles"]):
                return Attitude(Stance(stance)), at
            if not isinstance(spans[at].sense, Value) and spans[at].sense not in _PARTED_BY:
                break
    return None


def any_but(spans: list[Span], index: int, _: Context) -> Joined:
    """ "Any brand" is indifference, and in "any color but red" the "but" excludes."""
    sense, after = spans[index].sense, touching(spans, index, 1)
    named = isinstance(sense_beside(spans, index, 1, frozenset({Cue.OTHER})), Name)
    if sense is Cue.ANY and named and spans[index].text.lower() in ("any", "all", "either"):
        negated = stance_of(sense_beside(spans, index, -1)) in (Stance.AVOID, Stance.NOT)
        return None if negated else (Attitude(Stance.INDIFFERENT), index)
    if (
        (sense is Cue.BUT or spans[index].text.lower() in ("bar", "save"))
        and isinstance(sense_beside(spans, index, 1, _ARTICLE), Value)
        and after is not None
    ):
        for before in reversed(spans[max(0, index - 5) : index]):
            if before.sense is Cue.ANY or before.text.lower() in ("any", "whatever"):
                return Attitude(Stance.AVOID), index
            if isinstance(before.sense, Amount) or before.sense is Cue.STOP:
                break
    return None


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
    after = neighbour(spans, index, 1, _ARTICLE)
    quality = touching(spans, index, 1)
    if isinstance(quality, Quality) and degree.grade != "plain" and degree.direction in ("high", "low"):
        direction = quality.direction if degree.direction == "high" else opposite(quality.direction)
        return Quality(quality.attribute, direction, degree.grade), index + 1
    wanting = frozenset({Attitude(Stance.WANT), Attitude(Stance.MUST), Cue.COMMA if degree.grade == "most" else Cue.TO})
    for other in (after, neighbour(spans, index, -1, SLIGHT | wanting)):
        if other is not None and isinstance(name := spans[other].sense, Name) and _is_gradable(name, context):
            return Quality(name.attribute, direction_of(degree, name.attribute, context), degree.grade), other
    return None


def _is_gradable(name: Name, context: Context) -> bool:
    return context.facet(name.attribute).is_ordered


def implied_quality(spans: list[Span], index: int, context: Context) -> Joined:
    """A name or a degree that is a quality by itself: "sort by weight", "a budget laptop", "as light as possible"."""
    sense, after = spans[index].sense, touching(spans, index, 1)
    if isinstance(sense, Quality) and after is Cue.TO and isinstance(touching(spans, index + 1, 1), Quality):
        return replace(sense, grade="most"), index + 2  # "lightest to heaviest"
    if isinstance(sense, Degree) and after is Cue.TO and isinstance(end := touching(spans, index + 1, 1), Quality):
        return Quality(end.attribute, opposite(end.direction), "most"), index + 2  # "least to most expensive"
    if (
        isinstance(sense, Quality)
        and sense.grade == "more"
        and sense_beside(spans, index, 1) == Degree("better", "more")
    ):
        return replace(sense, grade="plain"), index  # "the lighter the better"
    if isinstance(sense, Quality) and after is Cue.UTMOST:
        return replace(sense, grade="most"), index + 1
    if (
        isinstance(sense, Quality)
        and sense.grade != "most"
        and spans[index + 1 : index + 2]
        and _is_first(spans, index)
    ):
        return replace(sense, grade="most"), index
    if not isinstance(sense, Name) or not _is_gradable(sense, context):
        return None
    heads = after is Cue.THING or (isinstance(after, Value) and after.attribute in (CATEGORY, USE_CASE))
    grade: Grade = "most" if sense_beside(spans, index, -1) is Cue.SORT else "plain"
    if grade == "most" or (heads and sense.attribute == PRICE and touching(spans, index, -1) is not Cue.OWNER):
        return Quality(sense.attribute, context.facet(sense.attribute).concept.better, grade), index
    return None


def _is_first(spans: list[Span], index: int) -> bool:
    return any(span.text.lower() == "first" and span.sense is Cue.FILLER for span in spans[index + 1 : index + 3])


def comparative(spans: list[Span], index: int, context: Context) -> Joined:
    """A comparative beside an amount is a comparator: "lighter than 3 lb", "2022 or newer", "an i7 or better"."""
    sense = spans[index].sense
    if not isinstance(sense, Quality | Degree) or sense.grade != "more":
        return None
    attribute = sense.attribute if isinstance(sense, Quality) else ""
    low = sense.direction in ("low", "worse")
    if touching(spans, index, 1) is Cue.THAN and isinstance(sense_beside(spans, index + 1, 1), Amount | Value):
        target = sense_beside(spans, index + 1, 1)
        if isinstance(target, Amount) or (isinstance(target, Value) and context.facet(target.attribute).concept.ranks):
            return Comparator(Op.BELOW if low else Op.ABOVE, attribute=attribute), index + 1
    if touching(spans, index, -1) in (Cue.OR, Cue.AND) and index > 1:
        measured = sense_beside(spans, index - 1, -1, frozenset({Cue.FILLER, Cue.THING}))
        ranked = isinstance(measured, Value) and bool(context.facet(measured.attribute).concept.ranks)
        if touching(spans, index, -1) is Cue.OR and (ranked or isinstance(measured, Amount | Name)):
            by_merit = sense.direction == "better" and not ranked
            return Comparator(Op.AT_MOST if low else Op.AT_LEAST, "after", by_merit=by_merit), index - 1
    return None


def one_value(spans: list[Span], index: int, context: Context) -> Joined:
    """Adjacent words for one value of one attribute: "GeForce RTX 4060", "13th gen i7", "laptop sleeve"."""
    first, second = spans[index].sense, touching(spans, index, 1)
    if first is Cue.THING and isinstance(second, Value) and second.attribute == CATEGORY:
        return second, index + 1
    if not isinstance(first, Value) or first.attribute in (FEATURE, USE_CASE):
        return None
    facet = context.facet(first.attribute)
    if isinstance(second, Amount | Word) and first.attribute not in (BRAND, CATEGORY) and _is_bare(second):
        longer = f"{first.values[0]} {spans[index + 1].text}"
        words = terms(longer)
        in_a_title = first.attribute == MODEL and context.in_a_title(words)
        return (Value(first.attribute, (longer,)), index + 1) if in_a_title or facet.matching(longer) else None
    if second == Name(first.attribute) or (
        isinstance(second, Name) and facet.label.startswith(context.facet(second.attribute).label)
    ):
        return first, index + 1
    if not isinstance(second, Value) or second.attribute != first.attribute or facet.kind is not Kind.TEXT:
        return None
    mine, theirs = (facet.matching(*value.values) for value in (first, second))
    both = mine & theirs
    if both and both in (mine, theirs):
        return (second if both == theirs else first), index + 1
    if 0 < len(both) <= MOST_SPELLED_OUT and facet.name != CATEGORY:
        return Value(first.attribute, tuple(sorted(facet.by_key[key].text for key in both))), index + 1
    return None


def _is_bare(sense: Amount | Word) -> bool:
    return isinstance(sense, Word) or not (sense.unit or sense.currencies or sense.scale > 1)
