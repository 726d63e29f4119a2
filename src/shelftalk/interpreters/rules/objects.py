"""The object of a verb: its parts, its quantity, and whether it points at something."""

import re
from dataclasses import replace

from shelftalk.interpreters.rules.amounts import read_position
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.references import Pointed, slight_words
from shelftalk.interpreters.rules.senses import (
    Amount,
    Comparator,
    Cue,
    Name,
    Position,
    Quality,
    Sense,
    Value,
    attribute_of,
    compares,
)
from shelftalk.interpreters.rules.tagging import senses_of, tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, found_in, number_at, starting, words_of
from shelftalk.products import BRAND, CATEGORY, MODEL
from shelftalk.text.tokens import Token
from shelftalk.text.units import unit_named
from shelftalk.text.words import Terms, is_function_word, terms

_ORDINALS = ("first", "second", "third", "last", "top", "bottom")
_POINTING = (
    "the",
    "this",
    "that",
    "it",
    "these",
    "those",
    "them",
    "em",
    "both",
    "all",
    "everything",
    "my",
    "whichever",
    *_ORDINALS,
)
_NAMING = (BRAND, MODEL, CATEGORY)
LONGEST_REQUEST = 5  # tokens before "my bag"
LONGEST_LINK = 8  # tokens
_OWNED = ("my", "the", "our")
_OF_THEM = (("of", "them"), ("of", "those"))


def without_the_cart(run: Run) -> tuple[Run, bool]:
    """Less "to my cart", and whether that was there. "A TV cart" and "the laundry basket" are products."""
    for start, end in found_in(run, "places", "other_places"):
        is_owned = start > 0 and run[start - 1].term in _OWNED
        before, link = _parted_from_its_link(run[: start - is_owned])
        if starting(run[start:end], "places"):
            is_the_cart = _is_the_cart(before, link, run[end:], is_owned=is_owned)
        else:
            is_the_cart = is_owned and _is_put_there(before, link, run)
        if is_the_cart:
            return [*before, *run[end:], *_particle(before, link)], True
    return run, False


def _parted_from_its_link(run: Run) -> tuple[Run, Run]:
    """The words before a closing "to" or "out of", and that link, which may be empty."""
    reach = max(0, len(run) - LONGEST_LINK)
    starts = (reach + start for start, end in found_in(run[reach:], "place_links") if reach + end == len(run))
    at = next(starts, len(run))
    return run[:at], run[at:]


def _is_the_cart(before: Run, link: Run, after: Run, *, is_owned: bool) -> bool:
    """Of a word that plainly can mean it."""
    return bool(link) or (not telling(after) and (is_owned or not telling(before[1:])))


def _is_put_there(before: Run, link: Run, run: Run) -> bool:
    """Of "my bag", unlike that of "will it fit in my bag?" and "something that I'll barely notice in my bag"."""
    if not link or words_of(before[-1:]) in (("fit",), ("go",)):
        return False
    is_a_story = words_of(link) == ("in",) and len(before) >= LONGEST_REQUEST and not starting(run, "verbs.add")
    return not is_a_story


def _particle(before: Run, link: Run) -> Run:
    """What the verb keeps of the link: "take it out", "put it back"."""
    for token in link:
        if token.term == "back":
            return [token]
        if token.term in ("out", "off", "from"):
            return [replace(token, text="out", term="out")] if words_of(before[:1]) == ("take",) else []
    return []


def telling(run: Run) -> Terms:
    """The words that could name something."""
    words = (token.term for token in run if token.is_word)
    return tuple(word for word in words if word not in slight_words() and word != "both" and not is_function_word(word))


def is_a_place(run: Run) -> bool:
    """In a list: "the second one", "#3"."""
    start = run[1:] if words_of(run[:1]) in (("the",), ("that",)) else run
    return bool(start) and (start[0].term in _ORDINALS or read_position(start, 0) is not None)


def has_a_place(run: Run) -> bool:
    return any(is_a_place(run[at:]) for at in range(len(run)))


def points(run: Run) -> bool:
    return bool(run) and (run[0].term in _POINTING or is_a_place(run))


def parts_of(run: Run) -> list[Run]:
    """ "The Dell and two of the third one" are two objects, and "Rock and Roll" is one."""
    parts: list[Run] = [[]]
    for at, token in enumerate(run):
        if token.term in ("and", ",", "&", "+", "plus") and _starts_anew(token, run[at + 1 :]):
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part] or [[]]


def _starts_anew(joint: Token, rest: Run) -> bool:
    if joint.term == "," and (words_of(rest[1:4]) in _OF_THEM or _is_its_price(rest)):
        return False
    return points(rest) or bool(number_at(rest)[1]) or words_of(rest[:1]) in (("a",), ("an",), ("and",))


def _is_its_price(run: Run) -> bool:
    """ "…, the $279 one"."""
    return (
        words_of(run[:1]) == ("the",) and words_of(run[-1:]) == ("one",) and len(run) <= 4 and (run[-2].number or 0) > 9
    )


def quantified(run: Run) -> tuple[int | None, Run]:
    """ "Two of the first", "the first x2": the quantity, and the rest."""
    run = run[1:] if words_of(run[:1]) in (("just",), ("only",)) else run
    if words_of(run[:3]) in (("one", "of", "them"), ("one", "of", "these"), ("one", "of", "those")):
        return None, run
    number, length = number_at(run)
    if number is not None:
        rest = run[length:]
        if counter := starting(rest, "counters"):
            return number, rest[counter:]
        if not _is_a_unit(rest) and (number < 100 or _is_only_a_plural(rest)):
            return number, rest
    return _quantified_at_its_end(run)


def _is_a_unit(run: Run) -> bool:
    """Whether the words after a number make it a measure, unlike those of "2 v-necks"."""
    if not run:
        return False
    opens_a_compound = any(token.joint == "-" for token in run[1:2])
    return not run[0].joint or bool(unit_named(run[0].term) and run[0].term != "in" and not opens_a_compound)


def _quantified_at_its_end(run: Run) -> tuple[int | None, Run]:
    words = words_of(run)
    if words[-2:] in _OF_THEM and words[-4:-3] == (",",) and (number := number_at(run[-3:])[0]):
        return number, run[:-4]  # "the first one, two of them"
    if words[-1:] == ("twice",):
        return 2, run[:-1]
    if words and re.fullmatch(r"x\d{1,3}", words[-1]):
        return int(words[-1][1:]), run[:-1]
    if words[-2:-1] in (("x",), ("qty",), ("quantity",)) and (number := number_at(run[-1:])[0]) is not None:
        return number, run[:-2]
    return None, run


def _is_only_a_plural(run: Run) -> bool:
    """ "500 lamps" is a count, where "500 series lamp" is a name."""
    return not run or (len(run) == 1 and run[0].text.lower() != run[0].term)


def is_to_a_number(run: Run) -> bool:
    return len(run) > 1 and run[-2].term == "to" and number_at(run[-1:])[0] is not None


def before_the_attribute(run: Run) -> Run:
    """ "The glove's size" and "the size of the glove" are the glove."""
    rest = [token for token in run if token.term not in ("size", "color", "of", "on", "for")]
    return rest if telling(rest) else []


def is_a_wish(run: Run, context: Context) -> bool:
    """ "The second one but lighter" and "under 900" ask for a search."""
    senses = [span.sense for span in tag(run, vocabulary_of(context.profile))] if run else []
    refines = any(isinstance(sense, Quality) and sense.grade == "more" for sense in senses[2:])
    return refines or (any(isinstance(s, Comparator) for s in senses) and any(isinstance(s, Amount) for s in senses))


def is_graded(run: Run, context: Context) -> bool:
    return any(compares(span.sense) for span in tag(run, vocabulary_of(context.profile)))


def is_in_full(name: Run, reference: Pointed) -> bool:
    """Whether it is one product's own name, and more than its brand and kind."""
    product, words = reference.items[0].product, set(telling(name))
    title = set(terms(product.title)) - set(terms(product.brand))
    distinctive = (title - set(terms(reference.items[0].facts.get("category", "")))) & words
    return len(reference.items) == 1 and bool(distinctive) and len(words) > 1 and len(title & words) >= 0.6 * len(title)


def is_a_preference(run: Run, context: Context) -> bool:
    """Whether it names an attribute or a feature, and not a product that has one, as "the touchscreen one" does."""
    senses = senses_of(run, context)
    if any(sense is Cue.THING or isinstance(sense, Position) or attribute_of(sense) in _NAMING for sense in senses):
        return Cue.RULE in senses
    return "one" not in words_of(run) and any(_is_of_the_search(sense, context) for sense in senses)


def _is_of_the_search(sense: Sense, context: Context) -> bool:
    if isinstance(sense, Value):
        return not context.facet(sense.attribute).attribute.option
    if isinstance(sense, Amount):
        return bool(sense.unit or sense.currencies)
    return sense is Cue.RULE or isinstance(sense, Name)


def is_a_sort_order(run: Run) -> bool:
    words = words_of(run)
    if words[:1] not in (("order",), ("put",)):
        return False
    return "by" in words or (words[-1] in ("first", "last") and words[-2] != "the")
