"""The commands for the part of a message that is about finding products."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shelftalk.interpreters.rules.cautions import cautions
from shelftalk.interpreters.rules.claims import REFUSING, WITHDRAWING, Claim, claims_of
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.doubts import Choices, choices_on, doubt, on_the_last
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
    Related,
    Stance,
    Thing,
    Value,
    Word,
    is_asking,
    of_type,
    places_in,
    values_of,
)
from shelftalk.interpreters.rules.wordlist import says
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state import commands as c
from shelftalk.state.constraints import YES, Constraint, Op
from shelftalk.text.words import terms

LONGEST_STRAY = 6  # spans; a longer message about the shopper is taken for a need
SHORT = 4  # spans; with fewer, a message can say only one thing


@dataclass(frozen=True)
class Request:
    commands: list[c.Command]
    claims: list[Claim]
    is_plain: bool  # every word of it is accounted for


def read_request(ask: Ask, context: Context) -> Request:
    context = replace(context, pointed_at=next(iter(places_in(ask.senses)), None), said_otherwise=ask.has(Cue.OTHER))
    if ask.has(Cue.START_OVER):
        context = context.afresh()
    read = _unambiguous(claims_of(ask.clauses, context), context)
    claims = with_guesses(read, context)
    kinds = values_of((claim.thing for claim in claims if is_a_wanted_kind(claim)), CATEGORY)
    edits = _edits(ask, claims, context.naming(tuple(kinds)))
    steering, more = _steering(ask, edits, context), _asks_for_more(ask, claims)
    commands = [*steering, *_reconciled(edits, context), *cautions(ask.text, edits, context)]
    unsure = [*choices_on(claims, context)]
    if not (unsure or steering) and _may_be_on_the_last(ask, claims, context):
        unsure = [*on_the_last(ask, context)]
    commands = _with_its_doubts(commands, unsure) or _answer(ask, context)
    if _needs_a_list(ask, claims, commands, context):
        commands += [*_unmatched(claims, edits), c.Search(more=more)]
    return Request(commands, claims, _is_plain(ask, read, steers=more or bool(steering)))


def _unambiguous(claims: list[Claim], context: Context) -> list[Claim]:
    return [
        replace(claim, stance=None) if _is_ambiguous(claim, before, context) else claim
        for before, claim in zip([None, *claims], claims, strict=False)
    ]


def _steering(ask: Ask, edits: list[c.Command], context: Context) -> list[c.Command]:
    if ask.has(Cue.START_OVER):
        return [c.StartOver()]
    return [c.Undo()] if ask.has(Cue.UNDO) and not _corrects(edits, context) else []


def _asks_for_more(ask: Ask, claims: list[Claim]) -> bool:
    return ask.has(Cue.NEXT) or (not claims and (Degree("high", "more") in ask.senses or ask.text.lower() == "next"))


def _may_be_on_the_last(ask: Ask, claims: list[Claim], context: Context) -> bool:
    """Whether nothing else accounts for it."""
    if any(claim.attribute not in ("", USE_CASE) and claim.is_sure for claim in claims):
        return False
    return len(ask.senses) >= SHORT or not (_asks_for_more(ask, claims) or _answer(ask, context))


def _with_its_doubts(commands: list[c.Command], unsure: list[tuple[str, Choices]]) -> list[c.Command]:
    """Beside a doubt, its loose words are no wishes."""
    if not unsure:
        return commands
    kept = [command for command in commands if not (isinstance(command, c.Wish) and command.attribute == FEATURE)]
    return [*kept, c.AskAbout(doubts=[doubt(text, choices) for text, choices in unsure])]


def _needs_a_list(ask: Ask, claims: list[Claim], commands: list[c.Command], context: Context) -> bool:
    acts = any(not isinstance(command, c.Converse) for command in commands)
    return acts or _asks_for_more(ask, claims) or _asks_to_see(ask, claims, context)


def _unmatched(claims: list[Claim], edits: list[c.Command]) -> list[c.Command]:
    reported = " ".join(value for edit in edits for value in getattr(edit, "values", ()))
    words = [claim.text for claim in claims if is_unmatched(claim) and claim.text not in reported]
    return [c.Unmatched(words=words)] if words else []


def _is_plain(ask: Ask, claims: list[Claim], *, steers: bool) -> bool:
    if not claims:
        return (steers or ask.has(Cue.THING)) and len(ask.senses) < SHORT
    return all(claim.stance and not isinstance(claim.thing, Word) for claim in claims)


def _is_ambiguous(claim: Claim, before: Claim | None, context: Context) -> bool:
    """Its form is plain, but not its meaning: a number that nothing marks as money; "Acer too", after a refusal."""
    wanted = context.wanted(claim.attribute)
    if isinstance(claim.thing, Amount):
        return _is_an_ambiguous_amount(claim.thing, claim, wanted)
    if isinstance(claim.thing, Name):  # "skip the touchscreen", when none was asked for
        return claim.stance is Stance.DROP and not wanted and context.facet(claim.attribute).kind is Kind.BOOLEAN
    if claim.stance is Stance.ACCEPT:  # "our club only allows Dell"
        return claim.is_beside("want accept") and not context.excluded(claim.attribute)
    if claim.stance is Stance.NEEDLESS:  # "silk is not happening"
        return isinstance(claim.thing, Value) and not wanted and claim.is_beside("needless_after")
    return _echoes_a_refusal(claim, before, context)


def _is_an_ambiguous_amount(amount: Amount, claim: Claim, wanted: list[Constraint]) -> bool:
    is_held = any(constraint.amount == amount.number for constraint in wanted)
    is_spent = claim.stance is Stance.DROP and amount.attribute == PRICE and not (is_held or Cue.TO in claim.cues)
    return is_spent or (amount.guessed and claim.stance is not Stance.MENTION)


def _echoes_a_refusal(claim: Claim, before: Claim | None, context: Context) -> bool:
    if claim.stance is not Stance.WANT or not isinstance(claim.thing, Value):
        return False
    if not claim.is_beside("too|also|same|^(or|and)") or claim.is_beside("asking"):
        return False
    return (
        before.stance in REFUSING if before else any(last.is_exclusion for last in context.memory.ledger.in_force[-1:])
    )


def _edits(ask: Ask, claims: list[Claim], context: Context) -> list[c.Command]:
    edits: list[c.Command] = [c.Relate(relation=one.relation, which=one.which) for one in of_type(ask.senses, Related)]
    for claim in claims:
        edits += edits_for(claim, context)
    is_alone = not _says_more_than_words(ask, claims, context)
    for claim in claims:
        if isinstance(claim.thing, Word):
            edits += edits_for_words(claim, context, is_alone=is_alone)
    return edits


def _says_more_than_words(ask: Ask, claims: list[Claim], context: Context) -> bool:
    """Beside a kind, a specification or a story, an unknown noun is seldom the thing asked for: "a card with 8 GB"."""
    named = {claim.attribute for claim in claims} - {"", PRICE, BRAND}
    has_details = bool(named if context.profile.sole_kind else named & {CATEGORY, MODEL})
    return ask.has(Cue.THING) or has_details or len(ask.clauses) > 2


def _corrects(edits: list[c.Command], context: Context) -> bool:
    """ "Scratch that, it's for gaming" takes back the purpose, and not the budget that came with it."""
    ledger = context.memory.ledger
    last = {entry.constraint.attribute for entry in ledger.entries if entry.turn in ledger.changes[-1:]}
    return any(isinstance(edit, c.Require | c.Wish) and edit.attribute in last - {FEATURE} for edit in edits)


def _asks_to_see(ask: Ask, claims: list[Claim], context: Context) -> bool:
    """A need that names nothing known still gets products, and a question to narrow them."""
    if ask.has(Cue.THING, Cue.STOCKED, Cue.SORT) or says(ask.text, "words.vague_request"):
        return True
    if any(claim.is_meant and claim.thing != Word(in_catalog=False) for claim in claims):
        return True
    if any(map(is_asking, ask.senses)) or Degree("better", "most") in ask.senses:
        return not claims or _is_a_story(ask)
    return _is_a_story(ask) and _awaits_a_need(context)


def _awaits_a_need(context: Context) -> bool:
    return not context.memory.listing.variant_ids or context.memory.asked_about == USE_CASE


def _is_a_story(ask: Ask) -> bool:
    return len(ask.senses) > LONGEST_STRAY and ask.has(Cue.SUBJECT, Cue.OWNER) and not ask.has(Cue.THANKS, Cue.GOODBYE)


def _answer(ask: Ask, context: Context) -> list[c.Command]:
    """A bare yes, no or shrug, as an answer to what was just asked."""
    if ask.has_any(Thing) or (ask.has(Cue.NEXT, Cue.THANKS) and not ask.has(Cue.YES)):
        return []
    is_yes = _yes_or_no(ask)
    if asked := context.memory.asked_about:
        return _answer_on(asked, ask, context, is_yes=is_yes)
    return [] if is_yes is None else [c.Converse(topic="acknowledged")]


def _yes_or_no(ask: Ask) -> bool | None:
    if ask.has(Cue.NO) or ask.takes(*REFUSING):
        return False
    return True if ask.has(Cue.YES) or ask.takes(Stance.ACCEPT) else None


def _answer_on(attribute: str, ask: Ask, context: Context, *, is_yes: bool | None) -> list[c.Command]:
    if context.facet(attribute).kind is Kind.BOOLEAN and is_yes is not None:
        return [(c.Require if is_yes else c.Avoid)(attribute=attribute, values=[YES])]
    shrugs = ask.has(Cue.ANY) or ask.takes(Stance.UNSURE, *WITHDRAWING) or says(ask.text, "words.shrugs")
    if is_yes is False or shrugs:
        return [c.NoPreference(attribute=attribute)]
    return [c.Converse(topic="go_on")] if is_yes else []


def _reconciled(edits: Sequence[c.Command], context: Context) -> list[c.Command]:
    """One message's edits, made to agree: alternatives joined, and what withdraws before what asks."""
    merged = _merged(_lines_as_brands(edits, context))
    wanted = [edit for edit in merged if isinstance(edit, c.Require | c.Wish) and edit.attribute != FEATURE]
    return sorted((edit for edit in merged if not _is_overruled(edit, wanted)), key=_precedence)


def _merged(edits: Sequence[c.Command]) -> list[c.Command]:
    merged: dict[object, c.Command] = {}
    for edit in edits:
        if isinstance(edit, c.Require | c.Wish) and edit.values and edit.op is Op.IS and edit.attribute != FEATURE:
            values = [*getattr(merged.get((type(edit), edit.attribute)), "values", ()), *edit.values]
            merged[type(edit), edit.attribute] = edit.model_copy(update={"values": list(dict.fromkeys(values))})
        else:
            merged[edit.model_dump_json(), type(edit)] = edit
    return list(merged.values())


def _is_overruled(edit: c.Command, wanted: list[c.Require | c.Wish]) -> bool:
    if isinstance(edit, c.Refine):
        return any(other.attribute == edit.attribute and other.amount is not None for other in wanted)
    return isinstance(edit, c.NoPreference) and any(other.attribute == edit.attribute for other in wanted)


def _precedence(edit: c.Command) -> int:
    if isinstance(edit, c.NoPreference | c.TakeBack):
        return 0
    if isinstance(edit, c.Relate) or (isinstance(edit, c.Require) and edit.attribute == CATEGORY):
        return 1
    return 3 if isinstance(edit, c.Avoid) else 2  # last, so that an exclusion outlives anything else that was read


def _lines_as_brands(edits: Sequence[c.Command], context: Context) -> Sequence[c.Command]:
    """No product is "a MacBook or a Dell" by both line and brand, so the line stands for its maker."""
    lines = required(edits, MODEL)
    brands = {terms(name) for edit in required(edits, BRAND) for name in edit.values}
    made_by = [maker for line in lines if (maker := context.profile.makers.get(terms(line.values[0])))]
    if not made_by or brands <= set(map(terms, made_by)):
        return edits
    return [*(edit for edit in edits if edit not in lines), c.Require(attribute=BRAND, values=made_by)]


def required(edits: Sequence[c.Command], attribute: str) -> list[c.Require]:
    return [edit for edit in edits if isinstance(edit, c.Require) and edit.attribute == attribute]
