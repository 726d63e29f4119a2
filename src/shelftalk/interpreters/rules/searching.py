"""The commands for the part of a message that is about finding products."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shelftalk.interpreters.rules.cautions import cautions
from shelftalk.interpreters.rules.claims import REFUSING, WITHDRAWING, Claim, claims_of
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.doubts import choices_on, doubt, on_the_last
from shelftalk.interpreters.rules.edits import edits_for
from shelftalk.interpreters.rules.guesses import with_guesses
from shelftalk.interpreters.rules.kinds import is_a_wanted_kind
from shelftalk.interpreters.rules.loose_words import edits_for_words, is_unmatched
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.interpreters.rules.senses import (
    Amount,
    Cue,
    Degree,
    Name,
    Position,
    Related,
    Stance,
    Value,
    Word,
    stance_of,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state import commands as c
from shelftalk.state.constraints import YES, Op
from shelftalk.text.words import terms

LONGEST_STRAY = 6  # spans; a longer message about the shopper is taken for a need


@dataclass(frozen=True)
class Request:
    commands: list[c.Command]
    claims: list[Claim]
    is_plain: bool  # every word of it is accounted for


def read_request(ask: Ask, context: Context) -> Request:
    place = next((sense.places[0] for sense in ask.senses if isinstance(sense, Position)), None)
    context = replace(context, pointed_at=place, said_otherwise=ask.has(Cue.OTHER))
    context = context.afresh() if ask.has(Cue.START_OVER) else context
    read = claims_of(ask.clauses, context)
    read = [replace(own, stance=None) if _is_ambiguous(own, read[:n], context) else own for n, own in enumerate(read)]
    claims = with_guesses(read, context)
    kinds = (own.thing.values for own in claims if is_a_wanted_kind(own) and isinstance(own.thing, Value))
    edits = _edits(ask, claims, context.naming(sum(kinds, ())))
    steering = (
        [c.StartOver()]
        if ask.has(Cue.START_OVER)
        else [c.Undo()] * (ask.has(Cue.UNDO) and not _corrects(edits, context))
    )
    commands = [*steering, *_reconciled(edits, context), *cautions(ask.text, edits, context)]
    more = ask.has(Cue.NEXT) or (not claims and (Degree("high", "more") in ask.senses or ask.text.lower() == "next"))
    unsure = [*choices_on(claims, context)]
    if not (unsure or steering or any(own.attribute not in ("", USE_CASE) and own.is_sure for own in claims)):
        unsure = [] if (more or _answer(ask, context)) and len(ask.senses) < 4 else [*on_the_last(ask, context)]
    if unsure:  # and then its loose words are no wishes
        commands = [own for own in commands if not (isinstance(own, c.Wish) and own.attribute == FEATURE)]
        commands.append(c.AskAbout(doubts=[doubt(text, choices) for text, choices in unsure]))
    commands = commands or _answer(ask, context)
    if more or _asks_to_see(ask, claims, context) or any(not isinstance(own, c.Converse) for own in commands):
        reported = " ".join(value for own in edits for value in getattr(own, "values", ()))
        unmatched = [own.text for own in claims if is_unmatched(own) and own.text not in reported]
        commands += [*[c.Unmatched(words=unmatched)] * bool(unmatched), c.Search(more=more)]
    is_known = bool(read) or ((more or bool(steering) or ask.has(Cue.THING)) and len(ask.senses) < 4)
    return Request(commands, claims, is_known and all(own.stance and not isinstance(own.thing, Word) for own in read))


def _is_ambiguous(claim: Claim, earlier: list[Claim], context: Context) -> bool:
    """Its form is plain, but not its meaning: a number that nothing marks as money; "Acer too", after a refusal."""
    wanted = context.wanted(claim.attribute)
    if isinstance(claim.thing, Amount):
        is_held = any(own.amount == claim.thing.number for own in wanted)
        is_spent = claim.stance is Stance.DROP and claim.attribute == PRICE and not (is_held or Cue.TO in claim.cues)
        return is_spent or (claim.thing.guessed and claim.stance is not Stance.MENTION)
    if isinstance(claim.thing, Name):  # "skip the touchscreen", when none was asked for
        return claim.stance is Stance.DROP and not wanted and context.facet(claim.attribute).kind is Kind.BOOLEAN
    if claim.stance is Stance.ACCEPT:  # "our club only allows Dell"
        return claim.is_beside("want accept") and not context.excluded(claim.attribute)
    if claim.stance is Stance.NEEDLESS:  # "silk is not happening"
        return isinstance(claim.thing, Value) and not wanted and claim.is_beside("needless_after")
    refusals = [own.stance in REFUSING for own in earlier[-1:]] or [
        own.is_exclusion for own in context.memory.ledger.in_force[-1:]
    ]
    echoes = (
        isinstance(claim.thing, Value) and claim.is_beside("too|also|same|^(or|and)") and not claim.is_beside("asking")
    )
    return claim.stance is Stance.WANT and echoes and any(refusals)


def _edits(ask: Ask, claims: list[Claim], context: Context) -> list[c.Command]:
    edits: list[c.Command] = [
        c.Relate(relation=s.relation, which=s.which) for s in ask.senses if isinstance(s, Related)
    ]
    edits += [edit for claim in claims for edit in edits_for(claim, context)]
    # Beside a kind, a specification or a story, an unknown noun is seldom the thing asked for: "a card with 8 GB".
    named = {claim.attribute for claim in claims} - {"", PRICE, BRAND}
    has_details = bool(named if context.profile.sole_kind else named & {CATEGORY, MODEL})
    is_alone = not (ask.has(Cue.THING) or has_details or len(ask.clauses) > 2)
    words = (claim for claim in claims if isinstance(claim.thing, Word))
    return [*edits, *(edit for claim in words for edit in edits_for_words(claim, context, is_alone=is_alone))]


def _corrects(edits: list[c.Command], context: Context) -> bool:
    """ "Scratch that, it's for gaming" takes back the purpose, and not the budget that came with it."""
    ledger = context.memory.ledger
    last = {entry.constraint.attribute for entry in ledger.entries if entry.turn in ledger.changes[-1:]}
    return any(isinstance(edit, c.Require | c.Wish) and edit.attribute in last - {FEATURE} for edit in edits)


def _asks_to_see(ask: Ask, claims: list[Claim], context: Context) -> bool:
    """A need that names nothing known still gets products, and a question to narrow them."""
    if ask.has(Cue.THING, Cue.STOCKED, Cue.SORT) or says(ask.text, "words.vague_request"):
        return True
    if any(own.stance not in (None, Stance.MENTION) and own.thing != Word(in_catalog=False) for own in claims):
        return True
    wants = any(
        stance_of(sense) in (Stance.WANT, Stance.NEED) or sense == Degree("better", "most") for sense in ask.senses
    )
    is_a_story = (
        len(ask.senses) > LONGEST_STRAY and ask.has(Cue.SUBJECT, Cue.OWNER) and not ask.has(Cue.THANKS, Cue.GOODBYE)
    )
    return (wants and not claims) or (
        is_a_story and (wants or not context.memory.listing.variant_ids or context.memory.asked_about == USE_CASE)
    )


def _answer(ask: Ask, context: Context) -> list[c.Command]:
    """A bare yes, no or shrug, as an answer to what was just asked."""
    asked, stances = context.memory.asked_about, set(map(stance_of, ask.senses))
    if any(clause.things for clause in ask.clauses) or (ask.has(Cue.NEXT, Cue.THANKS) and not ask.has(Cue.YES)):
        return []
    no = ask.has(Cue.NO) or not stances.isdisjoint(REFUSING)
    yes = (ask.has(Cue.YES) or Stance.ACCEPT in stances) and not no
    if not asked:
        return [c.Converse(topic="acknowledged")] * (yes or no)
    if context.facet(asked).kind is Kind.BOOLEAN and (yes or no):
        return [(c.Require if yes else c.Avoid)(attribute=asked, values=[YES])]
    if no or ask.has(Cue.ANY) or stances & {Stance.UNSURE, *WITHDRAWING} or says(ask.text, "words.shrugs"):
        return [c.NoPreference(attribute=asked)]
    return [c.Converse(topic="go_on")] * yes


def _reconciled(edits: Sequence[c.Command], context: Context) -> list[c.Command]:
    """One message's edits, made to agree: alternatives joined, and what withdraws before what asks."""
    merged: dict[object, c.Command] = {}
    for edit in _lines_as_brands(edits, context):
        if isinstance(edit, c.Require | c.Wish) and edit.values and edit.op is Op.IS and edit.attribute != FEATURE:
            values = [*getattr(merged.get((type(edit), edit.attribute)), "values", ()), *edit.values]
            merged[type(edit), edit.attribute] = edit.model_copy(update={"values": list(dict.fromkeys(values))})
        else:
            merged[edit.model_dump_json(), type(edit)] = edit
    wanted = [own for own in merged.values() if isinstance(own, c.Require | c.Wish) and own.attribute != FEATURE]

    def stands(edit: c.Command) -> bool:
        if isinstance(edit, c.Refine):
            return not any(own.attribute == edit.attribute and own.amount is not None for own in wanted)
        return not isinstance(edit, c.NoPreference) or all(own.attribute != edit.attribute for own in wanted)

    return sorted(filter(stands, merged.values()), key=_precedence)


def _precedence(edit: c.Command) -> int:
    if isinstance(edit, c.NoPreference | c.TakeBack):
        return 0
    if isinstance(edit, c.Relate) or (isinstance(edit, c.Require) and edit.attribute == CATEGORY):
        return 1
    return 3 if isinstance(edit, c.Avoid) else 2  # last, so that an exclusion outlives anything else that was read


def _lines_as_brands(edits: Sequence[c.Command], context: Context) -> Sequence[c.Command]:
    """No product is "a MacBook or a Dell" by both line and brand, so the line stands for its maker."""
    lines = [own for own in edits if isinstance(own, c.Require) and own.attribute == MODEL]
    brands = {terms(v) for own in edits if isinstance(own, c.Require) and own.attribute == BRAND for v in own.values}
    made_by = [maker for line in lines if (maker := context.profile.makers.get(terms(line.values[0])))]
    if not made_by or brands <= set(map(terms, made_by)):
        return edits
    return [*(edit for edit in edits if edit not in lines), c.Require(attribute=BRAND, values=made_by)]
