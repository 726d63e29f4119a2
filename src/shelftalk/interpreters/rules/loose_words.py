"""Words that name no attribute. They rank, unless they are insisted on, refused or asked for by name."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import (
    Cue,
    Degree,
    Quality,
    Span,
    Stance,
    Value,
    Word,
    attribute_of,
    is_asking,
    stance_of,
    text_of_spans,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE
from shelftalk.state.commands import Avoid, Command, Require, Wish
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import terms

LONGEST_NAME = 3
COMMONEST = 0.7  # a word in more of the listings ranks nothing
_UNKNOWN = Word(in_catalog=False)


def edits_for_words(claim: Claim, context: Context, *, is_alone: bool) -> Iterator[Command]:
    """`is_alone` is for a message that names no kind of product."""
    if claim.stance not in WANTING:
        if _is_an_exclusion(claim):
            yield Avoid(attribute=FEATURE, values=[claim.text.lower()])
    elif size := _names_another_thing(claim, context):
        yield Require(attribute=CATEGORY, values=[text_of_spans(claim.spans[-size:]).lower()])
        yield from _wishes(claim.spans[:-size], context)
    elif _is_lacking(claim, context):
        yield Require(attribute=FEATURE, values=[claim.text.lower()])
    elif demand := _demand(claim, is_alone=is_alone):
        yield demand
    else:
        yield from _wishes(_relevant(claim, context), context)


def _is_an_exclusion(claim: Claim) -> bool:
    is_a_bare_not = claim.stance is Stance.NOT and claim.is_beside("^not") and not claim.is_beside("subject|verb|it")
    is_a_name = claim.thing == Word(in_catalog=True) and len(claim.spans) <= LONGEST_NAME and Cue.TO not in claim.cues
    return is_a_name and (claim.stance is Stance.AVOID or is_a_bare_not)


def _relevant(claim: Claim, context: Context) -> Sequence[Span]:
    """Of an aside, only the words that some listing of the kind has."""
    if {Cue.OWNER, Cue.SUBJECT, Cue.FOR, Cue.IN}.isdisjoint(claim.cues) and not claim.is_beside("owner|that verb"):
        return claim.spans
    return [span for span in claim.spans if context.in_a_listing(terms(span.text), context.categories)]


def _wishes(spans: Sequence[Span], context: Context) -> Iterator[Command]:
    known = (span.text.lower() for span in spans if span.sense == Word(in_catalog=True))
    telling = (word for word in known if context.profile.share(terms(word)) <= COMMONEST or not word.isalpha())
    return (Wish(attribute=FEATURE, values=[word]) for word in telling)


def _is_lacking(claim: Claim, context: Context) -> bool:
    """ "I need bluetooth", said of a list, outweighs whatever was only wished for."""
    is_needed = any(stance_of(cue) is Stance.NEED for cue in claim.cues[-1:]) and len(claim.clause.things) == 1
    return is_needed and bool(context.memory.listing.variant_ids) and context.in_a_listing(terms(claim.text))


def _names_another_thing(claim: Claim, context: Context) -> int:
    """How many of its last words do, once something else has been looked for: "I also need a surge protector"."""
    if context.profile.sole_kind or not context.memory.listing.variant_ids or not _is_a_noun_asked_for(claim):
        return 0
    for size in (2, 1):
        name = terms(text_of_spans(claim.spans[-size:]))
        if size <= len(claim.spans) and context.in_a_title(name):
            return 0 if context.is_common(name) else size
    return 0


def _is_a_noun_asked_for(claim: Claim) -> bool:
    if isinstance(claim.following, Value) or claim.following is Cue.THING:
        return False
    before = claim.clause.spans[: claim.clause.spans.index(claim.spans[0])]
    verb = next((span.sense for span in reversed(before) if not _only_modifies(span)), None)
    is_countable = claim.text.endswith("s") or any(span.text.lower() in ("a", "an") for span in before[-3:])
    return is_asking(verb) and is_countable


def _only_modifies(span: Span) -> bool:
    return span.sense in (Cue.FILLER, Cue.ANY) or isinstance(span.sense, Degree | Quality | Value)


def _demand(claim: Claim, *, is_alone: bool) -> Command | None:
    """A feature, a brand or a kind of product that the reply must own up to lacking."""
    if claim.stance is Stance.MUST:
        return _insisted_on(claim)
    is_soft = claim.stance in (Stance.HEDGE, Stance.UNSURE)
    if is_soft or claim.thing != _UNKNOWN or len(claim.spans) > LONGEST_NAME:
        return None
    if Cue.WITH in claim.cues and Cue.OWNER not in claim.cues:
        return Wish(attribute=FEATURE, values=[claim.text])
    if _is_an_unknown_brand(claim):
        return Require(attribute=BRAND, values=[claim.text])
    return Require(attribute=CATEGORY, values=[claim.text]) if is_alone and _is_an_unknown_kind(claim) else None


def _is_an_unknown_brand(claim: Claim) -> bool:
    stands_so = claim.following is Cue.THING or attribute_of(claim.following) == CATEGORY or Cue.FROM in claim.cues
    return stands_so and all(map(_is_coined, claim.spans))


def _is_coined(span: Span) -> bool:
    return span.sense == _UNKNOWN and not (is_english(span.text) or span.text.endswith(("ed", "ing", "ish", "y")))


def _is_an_unknown_kind(claim: Claim) -> bool:
    is_an_object = claim.clause.things[0] is claim.spans[0].sense and {Cue.FOR, Cue.TO}.isdisjoint(claim.cues)
    is_asked_for = claim.is_beside("stocked|asking article") or (claim.is_beside("asking") and claim.text.endswith("s"))
    return is_an_object and is_asked_for and claim.spans[-1].sense == _UNKNOWN


def _insisted_on(claim: Claim) -> Command | None:
    """The whole demand, since its first word alone would filter on a guess: "certified to survive bleach"."""
    spans, start = claim.clause.spans, claim.clause.spans.index(claim.spans[0])
    earlier = takewhile(lambda span: span.sense is not Cue.AND, reversed(spans[:start]))
    if any(isinstance(span.sense, Word) for span in earlier):
        return None
    tail = list(takewhile(lambda span: span.sense not in (Cue.AND, Cue.OR), spans[start:]))
    if any(attribute_of(span.sense) for span in tail) and all(is_english(span.text) for span in claim.spans):
        return None  # "it must handle gaming"
    end = max(n for n, span in enumerate(tail) if isinstance(span.sense, Word) or attribute_of(span.sense))
    return Require(attribute=FEATURE, values=[text_of_spans(tail[: end + 1])[:100]])


def is_unmatched(claim: Claim) -> bool:
    """It is plainly asked for or refused, and no listing has a word of it."""
    is_a_demand = claim.stance is Stance.AVOID or (
        claim.stance in WANTING and claim.is_beside("asking|stocked|kind|thing")
    )
    is_an_aside = not {Cue.FOR, Cue.TO, Cue.OWNER, Cue.SUBJECT, Cue.THE}.isdisjoint(claim.cues[-2:])
    return is_a_demand and not is_an_aside and all(span.sense == Word(in_catalog=False) for span in claim.spans)
