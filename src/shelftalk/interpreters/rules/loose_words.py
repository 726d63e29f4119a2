"""Words that name no attribute. They rank, unless they are insisted on, refused or asked for by name."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from shelftalk.interpreters.rules.claims import WANTING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, Degree, Quality, Span, Stance, Value, Word, attribute_of, stance_of
from shelftalk.products import BRAND, CATEGORY, FEATURE
from shelftalk.state.commands import Avoid, Command, Require, Wish
from shelftalk.text.dictionary import is_english
from shelftalk.text.words import terms

LONGEST_NAME = 3
COMMONEST = 0.7  # a word in more of the listings ranks nothing


def edits_for_words(claim: Claim, context: Context, *, is_alone: bool) -> Iterator[Command]:
    """`is_alone` is for a message that names no kind of product."""
    is_known = claim.thing == Word(in_catalog=True)
    is_refused = claim.stance is Stance.AVOID or (
        claim.stance is Stance.NOT and claim.is_beside("^not") and not claim.is_beside("subject|verb|it")
    )
    if is_refused and is_known and len(claim.spans) <= LONGEST_NAME and Cue.TO not in claim.cues:
        yield Avoid(attribute=FEATURE, values=[claim.text.lower()])
    elif claim.stance in WANTING and (size := _names_another_thing(claim, context)):
        yield Require(attribute=CATEGORY, values=[" ".join(span.text.lower() for span in claim.spans[-size:])])
        yield from _wishes(claim.spans[:-size], context)
    elif claim.stance in WANTING and _is_lacking(claim, context):
        yield Require(attribute=FEATURE, values=[claim.text.lower()])
    elif claim.stance in WANTING and (demand := _demand(claim, is_alone=is_alone)):
        yield demand
    elif claim.stance in WANTING:
        is_an_aside = not {Cue.OWNER, Cue.SUBJECT, Cue.FOR, Cue.IN}.isdisjoint(claim.cues) or claim.is_beside(
            "owner|that verb"
        )
        yield from _wishes(
            [
                own
                for own in claim.spans
                if not is_an_aside or context.in_a_listing(terms(own.text), context.categories)
            ],
            context,
        )


def _wishes(spans: Sequence[Span], context: Context) -> Iterator[Command]:
    known = (span.text.lower() for span in spans if span.sense == Word(in_catalog=True))
    telling = (word for word in known if context.profile.share(terms(word)) <= COMMONEST or not word.isalpha())
    return (Wish(attribute=FEATURE, values=[word]) for word in telling)


def _is_lacking(claim: Claim, context: Context) -> bool:
    """ "I need bluetooth", said of a list, outweighs whatever was only wished for."""
    is_needed = any(stance_of(own) is Stance.NEED for own in claim.cues[-1:]) and len(claim.clause.things) == 1
    return is_needed and bool(context.memory.listing.variant_ids) and context.in_a_listing(terms(claim.text))


def _names_another_thing(claim: Claim, context: Context) -> int:
    """How many of its last words do, once something else has been looked for: "I also need a surge protector"."""
    spans = claim.clause.spans
    at = spans.index(claim.spans[0])
    lead = [
        own
        for own in spans[:at]
        if own.sense not in (Cue.FILLER, Cue.ANY) and not isinstance(own.sense, Degree | Quality | Value)
    ]
    is_asked_for = bool(lead) and (
        lead[-1].sense is Cue.STOCKED or stance_of(lead[-1].sense) in (Stance.WANT, Stance.NEED)
    )
    is_countable = claim.text.endswith("s") or any(
        own.text.lower() in ("a", "an") for own in spans[max(0, at - 3) : at]
    )
    is_the_head = not isinstance(claim.following, Value) and claim.following is not Cue.THING
    if (
        not (is_asked_for and is_countable and is_the_head and context.memory.listing.variant_ids)
        or context.profile.sole_kind
    ):
        return 0
    names = [terms(" ".join(own.text for own in claim.spans[-size:])) for size in (2, 1) if size <= len(claim.spans)]
    name = next((own for own in names if context.in_a_title(own)), ())
    return 0 if not name or context.is_common(name) else 1 + (name != names[-1])


def _demand(claim: Claim, *, is_alone: bool) -> Command | None:
    """A feature, a brand or a kind of product that the reply must own up to lacking."""
    unknown = [span for span in claim.spans if span.sense == Word(in_catalog=False)]
    if claim.stance is Stance.MUST:
        return _insisted_on(claim)
    if not unknown or len(claim.spans) > LONGEST_NAME or claim.stance in (Stance.HEDGE, Stance.UNSURE):
        return None
    if Cue.WITH in claim.cues and Cue.OWNER not in claim.cues:
        return Wish(attribute=FEATURE, values=[claim.text])
    heads = claim.following is Cue.THING or attribute_of(claim.following) == CATEGORY or Cue.FROM in claim.cues
    is_coined = not any(is_english(span.text) or span.text.endswith(("ed", "ing", "ish", "y")) for span in claim.spans)
    if heads and is_coined and len(unknown) == len(claim.spans):
        return Require(attribute=BRAND, values=[claim.text])
    is_an_object = claim.clause.things[0] is claim.spans[0].sense and {Cue.FOR, Cue.TO}.isdisjoint(claim.cues)
    is_asked_for = claim.is_beside("stocked") or (
        claim.is_beside("asking article") or (claim.is_beside("asking") and claim.text.endswith("s"))
    )
    if is_alone and is_an_object and is_asked_for and claim.spans[-1] in unknown:
        return Require(attribute=CATEGORY, values=[claim.text])
    return None


def _insisted_on(claim: Claim) -> Command | None:
    """The whole demand, since its first word alone would filter on a guess: "certified to survive bleach"."""
    spans, start = claim.clause.spans, claim.clause.spans.index(claim.spans[0])
    if start and any(
        isinstance(span.sense, Word) for span in takewhile(lambda own: own.sense is not Cue.AND, spans[start - 1 :: -1])
    ):
        return None
    tail = list(takewhile(lambda span: span.sense not in (Cue.AND, Cue.OR), spans[start:]))
    if any(attribute_of(span.sense) for span in tail) and all(is_english(span.text) for span in claim.spans):
        return None  # "it must handle gaming"
    end = max(n for n, span in enumerate(tail) if isinstance(span.sense, Word) or attribute_of(span.sense))
    return Require(attribute=FEATURE, values=[" ".join(span.text for span in tail[: end + 1])[:100]])


def is_unmatched(claim: Claim) -> bool:
    """It is plainly asked for or refused, and no listing has a word of it."""
    is_a_demand = claim.stance is Stance.AVOID or (
        claim.stance in WANTING and claim.is_beside("asking|stocked|kind|thing")
    )
    is_an_aside = not {Cue.FOR, Cue.TO, Cue.OWNER, Cue.SUBJECT, Cue.THE}.isdisjoint(claim.cues[-2:])
    return is_a_demand and not is_an_aside and all(span.sense == Word(in_catalog=False) for span in claim.spans)
