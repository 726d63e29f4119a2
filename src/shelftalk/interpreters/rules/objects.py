"""The object of a verb: its parts, its quantity, and whether it points at something."""

from dataclasses import replace

from shelftalk.interpreters.rules.amounts import read_position
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.references import Pointed, slight_words
from shelftalk.interpreters.rules.senses import Amount, Comparator, Cue, Name, Position, Quality, Value, attribute_of
from shelftalk.interpreters.rules.tagging import resolve, tag
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, found_in, number_at, starting, words_of
from shelftalk.products import BRAND, CATEGORY, MODEL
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
_OWNED = ("my", "the", "our")


def without_the_cart(run: Run) -> tuple[Run, bool]:
    """Less "to my cart", and whether that was there. "A TV cart" and "the laundry basket" are products."""
    for start, end in found_in(run, "places", "other_places"):
        is_owned = start > 0 and run[start - 1].term in _OWNED
        before = run[: start - is_owned]
        link = next((len(before) - at for at, to in found_in(before, "place_links") if to == len(before)), 0)
        is_plain = bool(starting(run[start:], "places"))
        is_last = not telling(run[end:]) or bool(link)
        if is_last and ((link and (is_owned or is_plain)) or (is_plain and (is_owned or not telling(before[1:])))):
            if words_of(before[-link - 1 : -link]) in (("fit",), ("go",)) and not is_plain:
                continue
            if (
                not is_plain
                and words_of(before[-link:]) == ("in",)
                and len(before) > LONGEST_REQUEST
                and not starting(run, "verbs.add")
            ):
                continue  # "something that I'll barely notice in my bag"
            said = before[len(before) - link :]
            kept = [token for token in said if token.term in ("back", "out", "off", "from")][:1]
            kept = [replace(token, text="out", term="out") if token.term != "back" else token for token in kept]
            is_taken = words_of(before[:1]) == ("take",) or words_of(kept) == ("back",)
            return [*before[: len(before) - link], *run[end:], *kept * is_taken], True
    return run, False


def telling(run: Run) -> Terms:
    """The words that could name something."""
    words = (token.term for token in run if token.is_word)
    return tuple(word for word in words if word not in slight_words() and word != "both" and not is_function_word(word))


def is_a_place(run: Run) -> bool:
    """In a list: "the second one", "#3"."""
    start = run[1:] if words_of(run[:1]) in (("the",), ("that",)) else run
    return bool(start) and (start[0].term in _ORDINALS or read_position(start, 0) is not None)


def points(run: Run) -> bool:
    return bool(run) and (run[0].term in _POINTING or is_a_place(run))


def parts_of(run: Run) -> list[Run]:
    """ "The Dell and two of the third one" are two objects, and "Rock and Roll" is one."""
    parts: list[Run] = [[]]
    for at, token in enumerate(run):
        rest = run[at + 1 :]
        starts_anew = points(rest) or number_at(rest)[1] or words_of(rest[:1]) in (("a",), ("an",), ("and",))
        is_its_count = token.term == "," and (
            words_of(rest[1:]) in (("of", "them"), ("of", "those")) or _is_its_price(rest)
        )
        if token.term in ("and", ",", "&", "+", "plus") and starts_anew and not is_its_count:
            parts += [[]] * bool(parts[-1])
        else:
            parts[-1].append(token)
    return [part for part in parts if part] or [[]]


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
    counter = starting(run[length:], "counters")
    opens_a_compound = any(own.joint == "-" for own in run[length + 1 : length + 2])  # "2 v-necks"
    is_measure = (
        length < len(run)
        and not counter
        and (
            not run[length].joint
            or (unit_named(run[length].term) and run[length].term != "in" and not opens_a_compound)
        )
    )
    if number is not None and not is_measure and (counter or number < 100 or _is_only_a_plural(run[length:])):
        return number, run[length + counter :]
    words = words_of(run)
    if (
        words[-2:] in (("of", "them"), ("of", "those"))
        and words[-4:-3] == (",",)
        and (number := number_at(run[-3:])[0])
    ):
        return number, run[:-4]  # "the first one, two of them"
    if words[-1:] == ("twice",):
        return 2, run[:-1]
    if words and words[-1][0] == "x" and words[-1][1:].isdecimal() and len(words[-1]) < 5:
        return int(words[-1][1:]), run[:-1]
    if len(run) > 1 and words[-2] in ("x", "qty", "quantity") and (number := number_at(run[-1:])[0]) is not None:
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
    return any(
        isinstance(span.sense, Quality) and span.sense.grade != "plain"
        for span in tag(run, vocabulary_of(context.profile))
    )


def is_in_full(name: Run, reference: Pointed) -> bool:
    """Whether it is one product's own name, and more than its brand and kind."""
    product, words = reference.items[0].product, set(telling(name))
    title = set(terms(product.title)) - set(terms(product.brand))
    own = (title - set(terms(reference.items[0].facts.get("category", "")))) & words
    return len(reference.items) == 1 and bool(own) and len(words) > 1 and len(title & words) >= 0.6 * len(title)


def is_a_preference(run: Run, context: Context) -> bool:
    """Whether it names an attribute or a feature, and not a product that has one, as "the touchscreen one" does."""

    senses = [span.sense for span in resolve(tag(run, vocabulary_of(context.profile)), context)]
    if any(sense is Cue.THING or isinstance(sense, Position) or attribute_of(sense) in _NAMING for sense in senses):
        return Cue.RULE in senses
    return "one" not in words_of(run) and any(
        sense is Cue.RULE
        or isinstance(sense, Name)
        or (isinstance(sense, Value) and not context.facet(sense.attribute).attribute.option)
        or (isinstance(sense, Amount) and bool(sense.unit or sense.currencies))
        for sense in senses
    )


def is_a_sort_order(run: Run) -> bool:
    words = words_of(run)
    if words[:1] not in (("order",), ("put",)):
        return False
    return "by" in words or (words[-1] in ("first", "last") and words[-2] != "the")
