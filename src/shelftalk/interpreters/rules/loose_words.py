"""Words that name no attribute. They rank, unless the shopper insists on them or asks for them by name."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from shelftalk.interpreters.rules.claims import RECALLING, REFUSING, Claim
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Cue, Stance, Thing, Value, Word
from shelftalk.products import BRAND, CATEGORY, FEATURE
from shelftalk.state.commands import Avoid, Command, Require, TakeBack, Wish
from shelftalk.text.dictionary import is_english
from shelftalk.text.files import word_list
from shelftalk.text.words import terms

LONGEST_NAME = 3


def runs_of_words(claims: list[Claim]) -> list[list[Claim]]:
    """Each stretch of adjacent loose words."""
    runs: list[list[Claim]] = []
    for before, claim in zip([None, *claims], claims, strict=False):
        if _describes_what_is_owned(claim):
            claim = replace(claim, thing=Word(in_catalog=True), stance=Stance.WANT, hedge=Stance.HEDGE)
        if not isinstance(claim.thing, Word):
            continue
        adjacent = runs and runs[-1][-1] is before and not claim.cues and before.clause is claim.clause
        runs[-1:] = (
            [[*runs[-1], claim]] if adjacent and before and before.stance is claim.stance else [*runs[-1:], [claim]]
        )
    return runs


def _describes_what_is_owned(claim: Claim) -> bool:
    """ "A charger for my Dell" is not from Dell, but should mention it."""
    return (
        claim.stance is Stance.MENTION
        and isinstance(claim.thing, Value)
        and {Cue.FOR, Cue.OWNER} <= claim.cues
        and claim.stated
    )


def edits_for_words(run: list[Claim], context: Context, *, alone: bool) -> Iterator[Command]:
    """`alone` is for a message that names no kind of product."""
    first, phrase = run[0], " ".join(claim.text for claim in run)
    known = [claim.text.lower() for claim in run if isinstance(claim.thing, Word) and claim.thing.in_catalog]
    if first.stance in RECALLING:
        return
    if first.stance in REFUSING:
        if (
            len(known) == len(run)
            and first.stance is Stance.AVOID
            and first.cues <= {Cue.FILLER, Cue.ANY, Cue.OR, Cue.WITH}
        ):
            yield Avoid(attribute=FEATURE, values=[phrase.lower()])
    elif first.stance not in (Stance.WANT, Stance.MUST, Stance.STORY, Stance.MATTERS):
        yield from [TakeBack(attribute=FEATURE, values=[phrase, *known])] if known else []
    elif missing := _asked_for_by_name(run, known, context, alone=alone):
        yield missing
    elif first.stance is not Stance.STORY or not context.profile.sole_kind:
        common = [word for word in known if context.profile.share(terms(word)) > 0.7 and word.isalpha()]
        yield from (Wish(attribute=FEATURE, values=[word]) for word in known if word not in common)


def _asked_for_by_name(run: list[Claim], known: list[str], context: Context, *, alone: bool) -> Command | None:
    """A demand, a brand or a kind of product that the reply must own up to lacking."""
    first, last, phrase = run[0], run[-1], " ".join(claim.text for claim in run)
    unknown = [claim for claim in run if claim.text.lower() not in known]
    coined = any(claim.marked or not is_english(claim.text) for claim in unknown)
    if len(run) > LONGEST_NAME or first.stance is Stance.STORY or first.hedge:
        return None
    if first.stance is Stance.MUST and first.stated:
        return _insisted_on(run, is_known=not unknown)
    if unknown and Cue.WITH in first.cues and Cue.OWNER not in first.cues and (coined or len(run) > 1):
        return Wish(attribute=FEATURE, values=[phrase])
    if len(unknown) == len(run) and (last.heads or Cue.FROM in first.cues) and coined and _may_be_a_name(last.text):
        return Require(attribute=BRAND, values=[phrase])
    asked = Cue.STOCKED in first.cues or (first.stated and first.cues <= {Cue.FILLER, Cue.SUBJECT, Cue.ANY, Cue.VERB})
    opens = first.clause.things[0] is first.thing and not first.cues & {Cue.FOR, Cue.WITH, Cue.TO}
    article = any(span.text.lower() in ("a", "an", "some") for span in first.clause.spans) or phrase.endswith("s")
    if alone and opens and last in unknown and (Cue.STOCKED in first.cues or (asked and article)):
        return Require(attribute=CATEGORY, values=[phrase])
    return None


def _may_be_a_name(word: str) -> bool:
    return not (is_english(word) or word.lower().endswith(("ed", "ing", "ish", "able", "ly")))


def _insisted_on(run: list[Claim], *, is_known: bool) -> Command | None:
    """The whole demand, since its first word alone would filter on a guess: "certified to survive bleach"."""
    spans = run[0].clause.spans
    start = next(n for n, span in enumerate(spans) if span.sense is run[0].thing or span.text == run[0].text)
    tail = list(takewhile(lambda span: span.sense not in (Cue.AND, Cue.OR), spans[start:]))
    things = [span for span in tail if isinstance(span.sense, Thing)]
    if len(things) == len(run) or not all(is_english(claim.text) for claim in run):
        is_a_verb = run[0].text.lower() in word_list("english.cues.describing")
        is_whole = not is_known or (len(run) == 1 and not is_a_verb)
        return Require(attribute=FEATURE, values=[" ".join(claim.text for claim in run)]) if is_whole else None
    if all(isinstance(span.sense, Word) for span in things):
        return Require(
            attribute=FEATURE, values=[" ".join(span.text for span in tail[: tail.index(things[-1]) + 1])[:100]]
        )
    return None
