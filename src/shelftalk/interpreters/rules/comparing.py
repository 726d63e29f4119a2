"""Requests to compare products, or to sum up the list."""

from itertools import islice

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.objects import is_a_place, points, telling
from shelftalk.interpreters.rules.references import Absent, Pointed, point_at
from shelftalk.interpreters.rules.senses import (
    Amount,
    Name,
    Quality,
    Sense,
    Value,
    places_in,
    values_of,
)
from shelftalk.interpreters.rules.tagging import senses_of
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
from shelftalk.products import BRAND, MODEL, USE_CASE
from shelftalk.state.commands import Aspect, Command, Describe
from shelftalk.state.questions import WhichOption, WhichProduct
from shelftalk.text.files import word_list
from shelftalk.text.tokens import Token

MOST_MEMBERS = 10  # each is looked for in the catalog, and far fewer can be compared
MOST_CRITERIA = 4  # of the places where they may start, since all that follows each is read
_BETWEEN = ("and", "vs", "versus", "or", "with", "against", "to", "&", ",", "than", "from")
_SUMMING_UP: tuple[Aspect, ...] = ("pros_and_cons", "value", "range")


def comparison(run: Run, context: Context) -> list[Command]:
    run = before_all(run, "trailing")
    cue = next(found_in(run, "other.compare", "other.choice"), None)
    if not cue and (which := _which_of_the_numbered(run, context)):
        return [which]
    if cue or has(run, "other.versus") or _is_between_places(run, context):
        return _compared(run, cue, context)
    return _summary(run, context)


def _which_of_the_numbered(run: Run, context: Context) -> Describe | None:
    """ "Which is lighter, 1 or 2?"."""
    if words_of(run[:1]) != ("which",) or not run[-1].number or len(numbered := _places_in(run, context)) < 2:
        return None
    return Describe(
        aspect="compare", names=list(map(text_of, numbered)), attributes=_attributes(senses_of(run, context))
    )


def _attributes(senses: list[Sense]) -> list[str]:
    return [sense.attribute for sense in senses if isinstance(sense, Name | Quality)]


def _is_between_places(run: Run, context: Context) -> bool:
    """ "The first or the third?"; and while several are being discussed, "2 and 4"."""
    if "or" in words_of(run) and all(map(is_a_place, _members(run, context))):
        return True
    memory = context.memory
    is_choosing = isinstance(memory.question, WhichProduct | WhichOption)
    if len(memory.discussed) < 2 or memory.basket.in_hand or is_choosing:
        return False
    others = [token for token in run if not token.number]
    return not telling(others) and len(run) - len(others) > 1


def _compared(run: Run, cue: tuple[int, int] | None, context: Context) -> list[Command]:
    is_plain = has(run, "other.compare")
    places = _places_in(run, context) if is_plain else []
    run, attributes, purposes = _less_the_criteria(_less_the_cue(run, *cue) if cue else run, context)
    members = _members(run, context)
    if _only_the_places_count(places, members, context):
        members = places
    if not _can_be_compared(members, context, is_plain=is_plain):
        return []
    return [Describe(aspect="compare", names=list(map(text_of, members)), attributes=attributes, values=purposes)]


def _less_the_cue(run: Run, start: int, end: int) -> Run:
    """ "How does A compare with B" and "compare A and B" both leave A and B."""
    if any(points(run[at:]) and telling(run[at:start]) for at in range(start)):
        return [*run[:start], Token(",", ","), *run[end:]]
    if "all" in words_of(run[:start]):
        return [Token("them", "them"), Token(",", ","), *run[end:]]
    return run[end:]


def _only_the_places_count(places: list[Run], members: list[Run], context: Context) -> bool:
    """Whatever else is said around them, unless it names a product."""
    if len(places) < 2 or sum(map(is_a_place, members)) >= len(places):
        return False
    return not any(
        telling(member) and not is_a_place(member) and _is_one_product(member, context) for member in members
    )


def _is_one_product(run: Run, context: Context) -> bool:
    return isinstance(point_at(text_of(run), context), Pointed)


def _can_be_compared(members: list[Run], context: Context, *, is_plain: bool) -> bool:
    if not members:
        return is_plain or context.has_shown_products
    if not any(map(points, members)) and _are_only_values(members, context):
        return False  # "SSD vs HDD" asks for advice
    return is_plain or not all(isinstance(point_at(text_of(member), context), Absent) for member in members)


def _places_in(run: Run, context: Context) -> list[Run]:
    """Each ordinal, and each bare number that the list is long enough for."""
    listed, places = range(1, len(context.memory.listing.variant_ids) + 1), []
    for at, token in enumerate(run):
        if _is_part_of_a_count(run, at):
            continue
        is_ordinal = is_a_place(run[at:]) and token.term not in ("the", "that", "#")
        if is_ordinal and token.term.isalpha():
            places.append([token])
        elif token.number in listed and (is_ordinal or _stands_alone(run, at)):
            places.append([Token("#", "#"), token])
    return places


def _is_part_of_a_count(run: Run, at: int) -> bool:
    """Either word of "first two"."""
    if number_at(run[at + 1 :])[0] not in (None, 1):
        return True
    return at > 0 and is_a_place(run[at - 1 :]) and run[at - 1].term != "#"


def _stands_alone(run: Run, at: int) -> bool:
    return any(0 <= near < len(run) and run[near].term in _BETWEEN for near in (at - 1, at + 1))


def _members(run: Run, context: Context) -> list[Run]:
    parts = (before_all(part, "trailing") for part in _parted(run))
    members = [part for part in parts if telling(part) or points(part)][:MOST_MEMBERS]
    return _rejoined(list(map(_as_a_place, members)), context)


def _parted(run: Run) -> list[Run]:
    parts: list[Run] = [[]]
    for token in run:
        can_open = (token.is_word or token.term == "#") and token.term not in word_list("errands.words.before_a_rival")
        if token.term in _BETWEEN:
            parts.append([])
        elif parts[-1] or can_open:
            parts[-1].append(token)
    return parts


def _as_a_place(member: Run) -> Run:
    return [Token("#", "#"), *member] if len(member) == 1 and member[0].number else member


def _rejoined(members: list[Run], context: Context) -> list[Run]:
    """A name may have "and" or "with" in it."""
    joined: list[Run] = []
    for member in members:
        may_go_on = joined and not points(member) and not is_a_place(joined[-1])
        if may_go_on and _is_one_product([*joined[-1], *member], context) and not _is_one_product(member, context):
            joined[-1] = [*joined[-1], *member]
        else:
            joined.append(member)
    return joined


def _less_the_criteria(run: Run, context: Context) -> tuple[Run, list[str], list[str]]:
    """ "…on battery and weight", "for gaming, …"."""
    for start, end in islice(found_in(run, "other.about"), MOST_CRITERIA):
        resumptions = (at for at in range(end, len(run)) if run[at - 1].term in (",", ":", "-") and points(run[at:]))
        stop = next(resumptions, len(run))
        senses = senses_of(run[end:stop], context)
        attributes, purposes = _attributes(senses), values_of(senses, USE_CASE)
        if (attributes or purposes or run[start].term == "for") and not places_in(senses):
            return [*run[:start], *run[stop:]], list(dict.fromkeys(attributes)), purposes
    return run, [], []


def _are_only_values(members: list[Run], context: Context) -> bool:
    senses = (sense for member in members for sense in senses_of(member, context))
    return all(isinstance(sense, Value | Name | Amount) and sense.attribute not in (BRAND, MODEL) for sense in senses)


def _summary(run: Run, context: Context) -> list[Command]:
    """ "What's the price range?", "pros and cons of the second one?", "best value?"."""
    if not context.has_shown_products or {"same", "similar", "in", "with"} & set(words_of(run)):
        return []
    for aspect in _SUMMING_UP:
        rest = run
        while has(rest, f"aspects.{aspect}"):
            rest = taken_out(rest, f"aspects.{aspect}")[0]
        if rest is not run and (which := _summed_up(rest, context)) is not None:
            return [Describe(aspect=aspect, which=which)]
    return []


def _summed_up(run: Run, context: Context) -> str | None:
    """The words for the products, which may be none. None if it says anything else."""
    start = next((at for at in range(len(run)) if _starts_a_reference(run[at:])), len(run))
    says_more = not set(telling(run[:start])) <= set(word_list("errands.words.idle"))
    if says_more or isinstance(point_at(text_of(run[start:]), context), Absent):
        return None
    pronouns = [token for token in run if token.term in ("it", "its", "them", "these", "those", "both", "each")]
    return text_of(run[start:] or pronouns[:1])


def _starts_a_reference(run: Run) -> bool:
    return is_a_place(run) or (points(run) and bool(telling(run[:2] if run[0].term == "the" else run)))
