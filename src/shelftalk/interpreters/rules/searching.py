"""The commands for the part of a message that is about finding products."""

from dataclasses import replace
from itertools import pairwise

from shelftalk.interpreters.rules.cautions import cautions
from shelftalk.interpreters.rules.claims import RECALLING, REFUSING, Claim, claims_of
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.edits import edits_for
from shelftalk.interpreters.rules.loose_words import edits_for_words, runs_of_words
from shelftalk.interpreters.rules.routing import Ask
from shelftalk.interpreters.rules.senses import Amount, Attitude, Cue, Degree, Position, Related, Stance, Word
from shelftalk.interpreters.rules.settling import settled
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE, Kind
from shelftalk.state.commands import (
    Avoid,
    Command,
    Converse,
    NoPreference,
    Refine,
    Relate,
    Require,
    Search,
    StartOver,
    TakeBack,
    Undo,
    Wish,
)
from shelftalk.state.constraints import YES, Op
from shelftalk.state.questions import BudgetOffer
from shelftalk.text.files import word_list
from shelftalk.text.words import terms

LONGEST_STRAY = 6  # spans; a longer message about the shopper is taken for a need
_SHRUGS = (Stance.INDIFFERENT, Stance.UNSURE, Stance.NEEDLESS, Stance.DROP, Stance.RETRACT)


def search_commands(ask: Ask, context: Context) -> tuple[list[Command], list[Claim], list[str]]:
    """The commands, the claims behind them, and the words that they leave out or only guess at."""
    claims, loose = claims_of(list(ask.clauses))
    senses = ask.senses
    place = next((sense.places[0] for sense in senses if isinstance(sense, Position)), None)
    context = replace(context, pointed_at=place, said_otherwise=ask.has(Cue.OTHER))
    commands: list[Command] = [StartOver()] if ask.has(Cue.START_OVER) else [Undo()] if ask.has(Cue.UNDO) else []
    if ask.has(Cue.START_OVER):
        context = context.afresh()
    claims = settled(_either_way(claims), ask.clauses, context)
    edits: list[Command] = [Relate(relation=s.relation, which=s.which) for s in senses if isinstance(s, Related)]
    edits += [edit for claim in claims for edit in edits_for(claim, context)]
    names_a_kind = ask.has(Cue.THING) or any(claim.attribute in (CATEGORY, MODEL) for claim in claims)
    # Beside a specification or a story, an unknown noun is seldom the thing asked for: "a card with 8 GB".
    has_details = len(ask.clauses) > 2 or any(
        claim.attribute not in ("", PRICE, BRAND) and context.profile.sole_kind for claim in claims
    )
    for run in runs_of_words(claims):
        edits += edits_for_words(run, context, alone=not (names_a_kind or has_details))
    if commands == [Undo()] and _replaces_part_of_the_last(edits, context):
        commands = []
    commands += _reconciled(edits, context) or ([] if commands else _answer(ask, loose, context))
    commands += cautions(ask.text, edits, context)
    more = ask.has(Cue.NEXT) or (not claims and (Degree("high", "more") in senses or ask.text.lower() == "next"))
    understood = any(claim.thing != Word(in_catalog=False) and claim.stance not in RECALLING for claim in claims)
    browsing = understood or more or ask.has(Cue.THING, Cue.STOCKED, Cue.SORT) or _asks_to_see(ask, context)
    if browsing or any(not isinstance(command, Converse) for command in commands):
        commands.append(Search(more=more))
    return commands, claims, [claim.text for claim in claims if _is_guess(claim)]


def _replaces_part_of_the_last(edits: list[Command], context: Context) -> bool:
    """ "Scratch that, it's for gaming" takes back the purpose, and not the budget that came with it."""
    ledger = context.memory.ledger
    last = {
        entry.constraint.attribute for entry in ledger.entries if ledger.changes and entry.turn == ledger.changes[-1]
    }
    touched = {edit.attribute for edit in edits if isinstance(edit, Require | Wish)}
    return bool(last & touched - {FEATURE}) and bool(last - touched - {FEATURE})


def _either_way(claims: list[Claim]) -> list[Claim]:
    """ "Touch or no touch" asks for neither."""
    both = {b.thing for a, b in pairwise(claims) if a.thing == b.thing and Cue.OR in b.cues and b.stance in REFUSING}
    return [replace(claim, stance=Stance.INDIFFERENT) if claim.thing in both else claim for claim in claims]


def _is_guess(claim: Claim) -> bool:
    if claim.stance in RECALLING:
        return False
    unsure = isinstance(claim.thing, Amount) and claim.thing.guessed
    return unsure or claim.stance is Stance.STORY or (isinstance(claim.thing, Word) and claim.stance is not Stance.MUST)


def _asks_to_see(ask: Ask, context: Context) -> bool:
    """A need that names nothing known still gets products, and a question to narrow them."""
    wanting = (Attitude(Stance.WANT), Attitude(Stance.NEED), Degree("better", "most"))
    things = [thing for clause in ask.clauses for thing in clause.things]
    wants, words = any(sense in wanting for sense in ask.senses), set(terms(ask.text))
    is_a_story = (
        len(ask.senses) > LONGEST_STRAY and ask.has(Cue.SUBJECT, Cue.OWNER) and not ask.has(Cue.THANKS, Cue.GOODBYE)
    )
    is_an_answer = context.memory.asked_about == USE_CASE and len(things) > 1 and not ask.has(Cue.THANKS, Cue.GOODBYE)
    return (
        is_an_answer
        or (wants and not things)
        or not words.isdisjoint(word_list("english.words.vague_request"))
        or (is_a_story and (wants or not context.memory.turn))
    )


def _answer(ask: Ask, loose: list[Attitude], context: Context) -> list[Command]:
    """A bare yes, no or shrug, as an answer to what was just asked."""
    memory, stances = context.memory, {attitude.stance for attitude in loose}
    if ask.has(Cue.NEXT, Cue.THANKS) and not ask.has(Cue.YES):
        return []
    no = ask.has(Cue.NO) or bool(stances & set(REFUSING))
    yes = (ask.has(Cue.YES) or Stance.ACCEPT in stances) and not no and not any(c.things for c in ask.clauses)
    if isinstance(memory.question, BudgetOffer) and yes:
        return [Require(attribute=PRICE, op=Op.AT_MOST, amount=memory.question.amount)]
    if not memory.asked_about:
        return [Converse(topic="acknowledged")] if yes or no else []
    if context.facet(memory.asked_about).kind is Kind.BOOLEAN and (yes or no):
        return [(Require if yes else Avoid)(attribute=memory.asked_about, values=[YES])]
    if no or ask.has(Cue.ANY) or stances & set(_SHRUGS) or ask.text.lower() in ("either", "both", "i do not mind"):
        return [NoPreference(attribute=memory.asked_about)]
    return [Converse(topic="go_on")] if yes else []


def _reconciled(edits: list[Command], context: Context) -> list[Command]:
    """One message's edits, made to agree: alternatives joined, and what withdraws before what asks."""
    edits = _lines_as_brands(edits, context)
    merged: dict[object, Command] = {}
    for edit in edits:
        if isinstance(edit, Require | Wish) and edit.values and edit.op is Op.IS and edit.attribute != FEATURE:
            earlier = merged.get((type(edit), edit.attribute))
            values = [*earlier.values, *edit.values] if isinstance(earlier, Require | Wish) else edit.values
            merged[type(edit), edit.attribute] = edit.model_copy(update={"values": list(dict.fromkeys(values))})
        else:
            merged[edit.model_dump_json(), type(edit)] = edit
    bounded = {e.attribute for e in merged.values() if isinstance(e, Require | Wish) and e.amount is not None}
    asked = {e.attribute for e in merged.values() if isinstance(e, Require | Wish) and e.attribute != FEATURE}

    def stands(edit: Command) -> bool:
        if isinstance(edit, Refine):
            return edit.attribute not in bounded
        return not isinstance(edit, NoPreference) or edit.attribute not in asked

    return sorted(filter(stands, merged.values()), key=_precedence)


def _precedence(edit: Command) -> int:
    if isinstance(edit, NoPreference | TakeBack):
        return 0
    if isinstance(edit, Relate) or (isinstance(edit, Require) and edit.attribute == CATEGORY):
        return 1
    return 3 if isinstance(edit, Avoid) else 2  # last, so that an exclusion outlives anything else that was read


def _lines_as_brands(edits: list[Command], context: Context) -> list[Command]:
    """No product is "a MacBook or a Dell" by both line and brand, so the line stands for its maker."""
    makers = context.profile.makers
    lines = [e for e in edits if isinstance(e, Require) and e.attribute == MODEL]
    brands = {terms(v) for e in edits if isinstance(e, Require) and e.attribute == BRAND for v in e.values}
    made_by = [maker for line in lines if (maker := makers.get(terms(line.values[0])))]
    if not brands - set(map(terms, made_by)) or not made_by:
        return edits
    return [*(edit for edit in edits if edit not in lines), Require(attribute=BRAND, values=made_by)]
