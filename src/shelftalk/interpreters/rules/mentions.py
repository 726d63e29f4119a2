"""Finds where a question names a product: "does the Dell have HDMI?", "how much is the Approach Under Glove?"."""

from itertools import islice, pairwise, takewhile

from shelftalk.interpreters.rules.antecedents import place_named
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import best_named, in_catalog
from shelftalk.interpreters.rules.objects import is_a_place
from shelftalk.interpreters.rules.senses import (
    Cue,
    Mention,
    Sense,
    attribute_of,
    compares,
    places_in,
)
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, has, text_of, words_of
from shelftalk.products import BRAND, CATEGORY, MODEL
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list
from shelftalk.text.words import Terms, is_function_word

LONGEST_NAME = 10  # tokens
MOST_TRIED = 3
Found = tuple[int, int, Mention] | None  # with where it starts and ends


def mention_in(tokens: Run, context: Context) -> Found:
    words = words_of(tokens)
    if not _is_asked(words):
        return None
    starts = (
        at for at, pair in enumerate(pairwise(words)) if _leads_to_a_name(*pair) and not is_a_place(tokens[at + 1 :])
    )
    for start in islice(starts, MOST_TRIED):
        if found := _name_after(start, tokens, context):
            return found
    return _by_its_price(tokens, context) or _by_one_word(tokens, context)


def _is_asked(words: Terms) -> bool:
    if "?" in words:
        return True
    opening = [*words[:3]]
    if "tell" in words or ("about", "the") in pairwise(words):
        opening.append("tell")
    return "not" not in words[:4] and any(word in word_list("english.words.opening_a_question") for word in opening)


def _leads_to_a_name(word: str, following: str) -> bool:
    return word == "the" or (word == "about" and following != "the")


def _name_after(start: int, tokens: Run, context: Context) -> Found:
    """The longest that is a product's."""
    words, name = words_of(tokens), _run_of_words(tokens[start + 1 :], context)
    for length in range(len(name), 0, -1):
        is_one = words[start + 1 + length : start + 2 + length] == ("one",)
        end = start + 1 + length + is_one
        is_last = words[0] in ("which", "what") and start < 4 and not any(token.is_word for token in tokens[end:])
        if _is_yet_to_be_found(words, end):
            continue
        if _names_a_product(name[:length], context, is_one=is_one, is_last=is_last):
            return start + (words[start] != "the"), end, Mention(text_of(tokens[start + 1 : end]))
    return None


def _is_yet_to_be_found(words: Terms, end: int) -> bool:
    """ "The cheapest one with a touchscreen"."""
    return words[end - 2].endswith("est") and words[end : end + 1] in (("with",), ("that",), ("under",))


def _by_its_price(tokens: Run, context: Context) -> Found:
    """ "The 80 dollar one"."""
    for end in (at for at, token in enumerate(tokens) if token.term == "one"):
        start = max((at for at in range(max(0, end - 4), end) if tokens[at].term == "the"), default=end)
        is_priced = any(token.number for token in tokens[start:end]) and not is_a_place(tokens[start:])
        if is_priced and (place := place_named(tokens[start:end], context)):
            return start, end + 1, Mention(f"#{place}")
    return None


def _by_one_word(tokens: Run, context: Context) -> Found:
    """ "How many players is Grackles?": a word that is no English, and is in the title of one listed product."""
    if not context.memory.listing.variant_ids or has(tokens, "other.stocked"):
        return None
    for at, token in enumerate(tokens):
        if _is_a_proper_name(tokens, at, context) and (place := place_named([token], context)):
            return at, at + 1, Mention(f"#{place}")
    return None


def _is_a_proper_name(tokens: Run, at: int, context: Context) -> bool:
    token = tokens[at]
    stands_out = token.marked or (words_of(tokens[at - 1 : at]) == ("the",) and not is_english(token.text))
    is_a_value = any(attribute_of(sense) not in ("", BRAND, MODEL) for sense in _senses(token.term, context))
    return token.text[0].isalpha() and stands_out and not is_a_value


def _senses(word: str, context: Context) -> tuple[Sense, ...]:
    return vocabulary_of(context.profile).senses.get((word,), ())


def _run_of_words(tokens: Run, context: Context) -> Run:
    known = context.profile.words
    name = takewhile(lambda token: token.term in ("-", "/") or token.is_word, tokens[:LONGEST_NAME])
    return list(
        takewhile(
            lambda token: (
                token.term != "one"
                and not is_function_word(token.text)
                and (token.term in known or _is_graded(token.term, context) or not token.is_word)
            ),
            name,
        )
    )


def _is_graded(word: str, context: Context) -> bool:
    return any(map(compares, _senses(word, context)))


def _is_a_make(word: str, context: Context) -> bool:
    return any(attribute_of(sense) in (BRAND, MODEL) for sense in _senses(word, context))


def _has_a_name(words: Terms, context: Context) -> bool:
    return any(not _senses(word, context) or _is_a_make(word, context) for word in words)


def _names_a_product(name: Run, context: Context, *, is_one: bool, is_last: bool) -> bool:
    """ "The screen" and "the best laptop" do not, whatever titles have those words."""
    words = tuple(token.term for token in name if token.is_word)
    if not words or places_in(_senses(words[0], context)):
        return False
    if _is_graded(words[0], context):  # "does the cheaper one have HDMI?", but not "which is the cheapest one?"
        return is_one and len(words) == 1 and bool(context.memory.listing.variant_ids) and not is_last
    return _names_one_shown(words, context, is_one=is_one) or _names_a_few(words, context, is_marked=name[0].marked)


def _names_one_shown(words: Terms, context: Context, *, is_one: bool) -> bool:
    memory = context.memory
    shown = (*memory.listing.variant_ids, *memory.discussed, *(line.ids for line in memory.basket.lines))
    found, rest = best_named(words, list(filter(None, context.shelf.items_by_id(shown))), context.profile)
    if not found or (rest and not is_one):
        return False
    is_the_only_one = len({item.product.id for item in found}) == 1
    return is_one or _has_a_name(words, context) or (is_the_only_one and _is_a_kind(words, context))


def _is_a_kind(words: Terms, context: Context) -> bool:
    senses = _senses(words[0], context) if len(words) == 1 else ()
    return any(sense is Cue.THING or attribute_of(sense) == CATEGORY for sense in senses)


def _names_a_few(words: Terms, context: Context, *, is_marked: bool) -> bool:
    """Of the whole catalog."""
    if not is_marked and _may_be_a_part(words, context):
        return False
    may_be_a_title = len(words) >= (2 if is_marked else 3)  # "the Tie Waist Dress"
    if not (_has_a_name(words, context) or (may_be_a_title and context.in_a_title(words))):
        return False
    _, rest, count = in_catalog(words, context)
    return not rest and 1 <= count <= 5


def _may_be_a_part(words: Terms, context: Context) -> bool:
    """ "Is the height adjustable?"."""
    if len(words) == 2 and len(context.memory.discussed) == 1:
        return not any(_is_a_make(word, context) for word in words)
    return len(words) < 2
