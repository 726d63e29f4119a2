"""Finds where a message relates what is wanted to another product, before its words are read as demands."""

from shelftalk.catalog_db.fits import fitting
from shelftalk.interpreters.rules.amounts import read_position
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.references import Absent, Pointed, phrases_for, point_at
from shelftalk.interpreters.rules.senses import Related
from shelftalk.interpreters.rules.wordlist import words_of
from shelftalk.text.files import word_list
from shelftalk.text.fitment import model_of
from shelftalk.text.tokens import Token, written
from shelftalk.text.words import Terms

LONGEST_NAME = 12  # tokens
MOST_CUES = 12  # of one kind, since the name after each may be looked for in the catalog
_DEFINITE = ("the", "this", "that", "it", "these", "those")
Found = tuple[int, int, Related] | None  # with where it starts and ends


def relation_in(tokens: list[Token], context: Context) -> Found:
    words = words_of(tokens)
    found = _likeness(tokens, words, context) or _fit(tokens, words, context) or _loose_fit(tokens, words, context)
    if found or not context.has_shown_products:
        return found
    return next(((start, end, Related("similar_to", "")) for start, end in _cues(words, "alone")), None)


def _likeness(tokens: list[Token], words: Terms, context: Context) -> Found:
    for start, at in _cues(words, "similar_to"):
        is_a_verb = not start or words[start - 1] in word_list("english.words.before_liking")
        if not _is_definite(tokens, at) or (words[start:at] == ("like",) and is_a_verb):
            continue
        which, end = _object(tokens, words, at)
        if _points(which, context, needs_one=not context.has_shown_products):
            return start, end, Related("similar_to", which)
    return None


def _fit(tokens: list[Token], words: Terms, context: Context) -> Found:
    for start, at in _cues(words, "compatible_with"):
        which, end = _object(tokens, words, at)
        if model_of(which) or (context.has_shown_products and _is_definite(tokens, at) and _points(which, context)):
            return start, end, Related("compatible_with", which)
    return None


def _loose_fit(tokens: list[Token], words: Terms, context: Context) -> Found:
    for start, at in _cues(words, "loosely"):
        which, end = _object(tokens, words, at)
        is_verb = words[start] != "for"  # "which toner does this printer take?"
        if (not is_verb or words[end : end + 1] in (("take",), ("use",))) and _has_fits(which, tokens, at, context):
            return start, end + is_verb, Related("compatible_with", which)
    return None


def _cues(words: Terms, kind: str) -> list[tuple[int, int]]:
    """The longest at each word, with where it ends."""
    cues = sorted((cue for cue in phrases_for(kind, "relations") if cue[0] in words), key=len, reverse=True)
    found = []
    for start in range(len(words)):
        if cue := next((cue for cue in cues if words[start : start + len(cue)] == cue), None):
            found.append((start, start + len(cue)))
    return found[:MOST_CUES]


def _object(tokens: list[Token], words: Terms, start: int) -> tuple[str, int]:
    end, ends = start, phrases_for("ends", "relations")
    while end < min(len(tokens), start + LONGEST_NAME) and (tokens[end].is_word or words[end] in ("#", "-", "/")):
        if end > start and any(words[end : end + len(cue)] == cue for cue in ends):
            break
        end += 1
    return written(tokens[start:end]) if end > start else "", end


def _is_definite(tokens: list[Token], at: int) -> bool:
    return at < len(tokens) and (tokens[at].term in _DEFINITE or read_position(tokens, at) is not None)


def _points(which: str, context: Context, *, needs_one: bool = False) -> bool:
    reference = point_at(which, context)
    return isinstance(reference, Pointed) or not (needs_one or isinstance(reference, Absent))


def _has_fits(which: str, tokens: list[Token], at: int, context: Context) -> bool:
    """ "For" is said of much else, so it counts only where some listing says that it fits."""
    if model_of(which):
        return bool(fitting(which, "", context.shelf))
    reference = point_at(which, context) if _is_definite(tokens, at) and context.memory.listing.variant_ids else None
    product = reference.items[0].product if isinstance(reference, Pointed) else None
    return bool(product and fitting(product.title, product.id, context.shelf))
