"""Finds where a question names a product: "does the Dell have HDMI?", "how much is the Approach Under Glove?"."""

from itertools import pairwise, takewhile

from shelftalk.interpreters.rules.antecedents import place_named
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import best_named, in_catalog
from shelftalk.interpreters.rules.objects import is_a_place
from shelftalk.interpreters.rules.senses import Cue, Mention, Position, Quality, attribute_of
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, has, text_of, words_of
from shelftalk.products import BRAND, CATEGORY, MODEL
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list
from shelftalk.text.words import is_function_word

LONGEST_NAME = 10  # tokens
MOST_TRIED = 3


def mention_in(tokens: Run, context: Context) -> tuple[int, int, Mention] | None:
    """With where it starts and ends."""
    words = words_of(tokens)
    opening = (
        () if "not" in words[:4] else (*words[:3], *["tell"] * ("tell" in words or ("about", "the") in pairwise(words)))
    )
    if "?" not in words and not any(word in word_list("english.words.opening_a_question") for word in opening):
        return None
    starts = [at for at, word in enumerate(words[:-1]) if word == "the" or (word == "about" and words[at + 1] != "the")]
    for start in [at for at in starts if not is_a_place(tokens[at + 1 :])][:MOST_TRIED]:
        name = _run_of_words(tokens[start + 1 :], context)
        for length in range(len(name), 0, -1):
            is_one = words[start + 1 + length : start + 2 + length] == ("one",)
            end = start + 1 + length + is_one
            is_last = words[0] in ("which", "what") and not any(token.is_word for token in tokens[end:]) and start < 4
            is_yet_to_be_found = words[end - 2].endswith("est") and words[end : end + 1] in (
                ("with",),
                ("that",),
                ("under",),
            )
            if not is_yet_to_be_found and _names_a_product(name[:length], context, is_one=is_one, is_last=is_last):
                return start + (words[start] != "the"), end, Mention(text_of(tokens[start + 1 : end]))
    return _of_the_list(tokens, context)


def _of_the_list(tokens: Run, context: Context) -> tuple[int, int, Mention] | None:
    """ "How many players is Grackles?": a word that is no English, and is in the title of one listed product."""
    for end in (
        at for at, own in enumerate(tokens) if own.term == "one" and "the" in words_of(tokens[max(0, at - 4) : at])
    ):
        start = max(at for at in range(end) if tokens[at].term == "the")
        if (
            any(own.number for own in tokens[start:end])
            and not is_a_place(tokens[start:])
            and (place := place_named(tokens[start:end], context))
        ):
            return start, end + 1, Mention(f"#{place}")  # "the 80 dollar one"
    senses, is_stocked = vocabulary_of(context.profile).senses, has(tokens, "other.stocked")
    for at, token in enumerate(tokens if context.memory.listing.variant_ids and not is_stocked else ()):
        is_a_name = token.text[0].isalpha() and (token.marked or not is_english(token.text))
        is_a_value = any(attribute_of(own) not in ("", BRAND, MODEL) for own in senses.get((token.term,), ()))
        is_definite = token.marked or words_of(tokens[at - 1 : at]) == ("the",)
        if is_a_name and is_definite and not is_a_value and (place := place_named([token], context)):
            return at, at + 1, Mention(f"#{place}")
    return None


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
    senses = vocabulary_of(context.profile).senses.get((word,), ())
    return any(isinstance(sense, Quality) and sense.grade != "plain" for sense in senses)


def _names_a_product(name: Run, context: Context, *, is_one: bool, is_last: bool) -> bool:
    """ "The screen" and "the best laptop" do not, whatever titles have those words."""
    senses, memory = vocabulary_of(context.profile).senses, context.memory
    words = tuple(token.term for token in name if token.is_word)
    own = [senses.get((word,), ()) for word in words]
    if not words or any(isinstance(sense, Position) for sense in own[0]):
        return False
    if _is_graded(words[0], context):  # "does the cheaper one have HDMI?", but not "which is the cheapest one?"
        return is_one and len(words) == 1 and bool(memory.listing.variant_ids) and not is_last
    is_name = [not known or any(attribute_of(sense) in (BRAND, MODEL) for sense in known) for known in own]
    is_kind = len(words) == 1 and any(sense is Cue.THING or attribute_of(sense) == CATEGORY for sense in own[0])
    shown = (*memory.listing.variant_ids, *memory.discussed, *(line.ids for line in memory.basket.lines))
    found, rest = best_named(words, list(filter(None, context.shelf.items_by_id(shown))), context.profile)
    if found and (
        is_one or (not rest and (any(is_name) or (is_kind and len({item.product.id for item in found}) == 1)))
    ):
        return True
    is_a_title = len(words) > 2 - name[0].marked and context.in_a_title(words)  # "the Tie Waist Dress"
    if (len(words) < 2 and not name[0].marked) or not (any(is_name) or is_a_title):
        return False
    is_marked = name[0].marked or any(attribute_of(sense) in (BRAND, MODEL) for known in own for sense in known)
    if len(memory.discussed) == 1 and len(words) < 3 and not is_marked:
        return False  # "is the height adjustable?"
    found, rest, count = in_catalog(words, context)
    return not rest and (count == 1 or (1 < count <= 5 and (len(words) > 1 or name[0].marked)))
