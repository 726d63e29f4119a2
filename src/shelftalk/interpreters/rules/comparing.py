"""Requests to compare products, or to sum up the list."""

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.objects import is_a_place, points, telling
from shelftalk.interpreters.rules.references import Absent, Pointed, point_at
from shelftalk.interpreters.rules.senses import Amount, Name, Position, Quality, Value, attribute_of
from shelftalk.interpreters.rules.tagging import resolve, tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import (
    Run,
    before_all,
    found_in,
    has,
    number_at,
    taken_out,
    text_of,
    words_of,
)
from shelftalk.products import USE_CASE
from shelftalk.state.commands import Aspect, Command, Describe
from shelftalk.state.questions import WhichOption, WhichProduct
from shelftalk.text.files import word_list
from shelftalk.text.tokens import Token

MOST_MEMBERS = 20  # each is looked for in the catalog, and far fewer can be compared
_BETWEEN = ("and", "vs", "versus", "or", "with", "against", "to", "&", ",", "than", "from")
_SUMMING_UP: tuple[Aspect, ...] = ("pros_and_cons", "value", "range")


def comparison(run: Run, context: Context) -> list[Command]:
    run = before_all(run, "trailing")
    cue = next(found_in(run, "other.compare", "other.choice"), None)
    is_either = "or" in words_of(run) and all(map(is_a_place, _members(run, context)))
    is_choosing = isinstance(context.memory.question, WhichProduct | WhichOption)
    goes_on = len(context.memory.discussed) > 1 and not context.memory.basket.in_hand and not is_choosing
    is_either |= (
        goes_on
        and not telling([token for token in run if not token.number])
        and sum(bool(token.number) for token in run) > 1
    )
    numbered = _places_in(run, context) if words_of(run[:1]) == ("which",) and run[-1].number else []
    if len(numbered) > 1 and not cue:  # "which is lighter, 1 or 2?"
        senses = (span.sense for span in resolve(tag(run, vocabulary_of(context.profile)), context))
        asked = [own.attribute for own in senses if isinstance(own, Name | Quality)]
        return [Describe(aspect="compare", names=list(map(text_of, numbered)), attributes=asked)]
    if not (cue or has(run, "other.versus") or is_either):
        return _summary(run, context)
    is_plain = has(run, "other.compare")
    places = _places_in(run, context) if is_plain else []
    if cue:  # "how does A compare with B", "compare A and B"
        before = run[: cue[0]] if any(points(run[at:]) and telling(run[at : cue[0]]) for at in range(cue[0])) else []
        before = before or ([Token("them", "them")] if "all" in words_of(run[: cue[0]]) else [])
        run = [*before, *([Token(",", ",")] if before else []), *run[cue[1] :]]
    run, attributes, purposes = _less_the_criteria(run, context)
    members = _members(run, context)
    named = [own for own in members if not is_a_place(own) and isinstance(point_at(text_of(own), context), Pointed)]
    if len(places) > 1 and sum(map(is_a_place, members)) < len(places) and not any(map(telling, named)):
        members = places  # whatever else is said around them
    references = [point_at(text_of(member), context) for member in members]
    if members and not any(points(own) for own in members) and _are_only_values(members, context):
        return []  # "SSD vs HDD" asks for advice
    has_list = bool(context.memory.listing.variant_ids or context.memory.discussed)
    if (not members and not (has_list or is_plain)) or (
        members and all(isinstance(r, Absent) for r in references) and not is_plain
    ):
        return []
    return [Describe(aspect="compare", names=list(map(text_of, members)), attributes=attributes, values=purposes)]


def _places_in(run: Run, context: Context) -> list[Run]:
    """Each ordinal, and each bare number that the list is long enough for."""
    count, places = len(context.memory.listing.variant_ids), []
    for at, token in enumerate(run):
        is_ordinal = is_a_place(run[at:]) and token.term not in ("the", "that", "#")
        counts = number_at(run[at + 1 :])[0] not in (None, 1) or (
            at and is_a_place(run[at - 1 :]) and run[at - 1].term != "#"
        )
        if is_ordinal and not counts and token.number is None and token.term.isalpha():
            places.append([token])
        elif (
            token.number
            and token.number in range(1, count + 1)
            and not counts
            and (is_ordinal or _stands_alone(run, at))
        ):
            places.append([Token("#", "#"), token])
    return places


def _stands_alone(run: Run, at: int) -> bool:
    return any(0 <= near < len(run) and run[near].term in _BETWEEN for near in (at - 1, at + 1))


def _members(run: Run, context: Context) -> list[Run]:
    members: list[Run] = [[]]
    for token in run:
        if token.term in _BETWEEN:
            members.append([])
        elif members[-1] or (
            token.term not in word_list("errands.words.before_a_rival") and (token.is_word or token.term == "#")
        ):
            members[-1].append(token)
    members = [before_all(own, "trailing") for own in members]
    members = [own for own in members if telling(own) or points(own)]
    members = [[Token("#", "#"), *own] if len(own) == 1 and own[0].number else own for own in members]
    return _rejoined(members[:MOST_MEMBERS], context)


def _rejoined(members: list[Run], context: Context) -> list[Run]:
    """A name may have "and" or "with" in it."""
    joined: list[Run] = []
    for member in members:
        whole = [*joined[-1], *member] if joined and not points(member) and not is_a_place(joined[-1]) else None
        if (
            whole
            and isinstance(point_at(text_of(whole), context), Pointed)
            and not isinstance(point_at(text_of(member), context), Pointed)
        ):
            joined[-1] = whole
        else:
            joined.append(member)
    return joined


def _less_the_criteria(run: Run, context: Context) -> tuple[Run, list[str], list[str]]:
    """ "…on battery and weight", "for gaming, …"."""
    vocabulary = vocabulary_of(context.profile)
    for start, end in found_in(run, "other.about"):
        stop = next(
            (at for at in range(end, len(run)) if points(run[at:]) and run[at - 1].term in (",", ":", "-")), len(run)
        )
        senses = [span.sense for span in resolve(tag(run[end:stop], vocabulary), context)]
        attributes = [sense.attribute for sense in senses if isinstance(sense, Name | Quality)]
        purposes = [value for s in senses if isinstance(s, Value) and s.attribute == USE_CASE for value in s.values]
        if (attributes or purposes or run[start].term == "for") and not any(isinstance(s, Position) for s in senses):
            return [*run[:start], *run[stop:]], list(dict.fromkeys(attributes)), purposes
    return run, [], []


def _are_only_values(members: list[Run], context: Context) -> bool:
    vocabulary = vocabulary_of(context.profile)
    senses = [span.sense for member in members for span in resolve(tag(member, vocabulary), context)]
    named = [
        attribute_of(sense) not in ("brand", "model") and isinstance(sense, Value | Name | Amount) for sense in senses
    ]
    return all(named)


def _summary(run: Run, context: Context) -> list[Command]:
    """ "What's the price range?", "pros and cons of the second one?", "best value?"."""
    for aspect in _SUMMING_UP if context.memory.listing.variant_ids or context.memory.discussed else ():
        rest, is_asked = taken_out(run, f"aspects.{aspect}")
        while is_asked and has(rest, f"aspects.{aspect}"):
            rest = taken_out(rest, f"aspects.{aspect}")[0]
        start = next((at for at in range(len(rest)) if _starts_a_reference(rest[at:])), len(rest))
        which = rest[start:]
        others = [word for word in telling(rest[:start]) if word not in word_list("errands.words.idle")]
        if (
            is_asked
            and not others
            and {"same", "similar", "in", "with"}.isdisjoint(words_of(run))
            and not isinstance(point_at(text_of(which), context), Absent)
        ):
            pronouns = [
                token for token in rest if token.term in ("it", "its", "them", "these", "those", "both", "each")
            ]
            return [Describe(aspect=aspect, which=text_of(which or pronouns[:1]))]
    return []


def _starts_a_reference(run: Run) -> bool:
    return is_a_place(run) or (points(run) and bool(telling(run[:2] if run[0].term == "the" else run)))
