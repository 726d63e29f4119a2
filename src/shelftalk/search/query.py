"""What ranks besides the constraints: the shopper's own words, what they have passed over, and their profile."""

from dataclasses import dataclass
from itertools import pairwise

from shelftalk.products import CATEGORY, FEATURE, USE_CASE
from shelftalk.state.constraints import Constraint
from shelftalk.state.ledger import Status
from shelftalk.state.memory import Memory, Said
from shelftalk.state.turn import ShopperProfile
from shelftalk.text.words import Terms, terms

MOST_PHRASES = 12
MOST_PASSED = 100
MOST_WORDS = 40


@dataclass(frozen=True)
class Query:
    text: str = ""  # for the vectors
    words: tuple[str, ...] = ()
    pairs: tuple[Terms, ...] = ()  # words that were said side by side
    latest: tuple[str, ...] = ()  # the words of the last message that had any
    thing: Terms = ()  # the phrase that names what is asked for
    is_loose: bool = False  # some words say more than the filters do
    is_vague: bool = False  # they speak of a purpose, and do not describe a listing
    passed: tuple[str, ...] = ()
    shopper: ShopperProfile = ShopperProfile()  # noqa: RUF009  # it is frozen


def make_query(memory: Memory) -> Query:
    in_force = memory.ledger.in_force
    wanted = [c for c in in_force if not c.is_exclusion]
    # A model's wishes have no wording of their own.
    phrases = [said.text for said in memory.wording if not said.is_context]
    context = [said.text for said in memory.wording if said.is_context]
    spoken = {word for text in phrases for word in terms(text)}
    phrases += [c.values[0] for c in wanted if c.attribute == FEATURE and not _terms_of(c) & spoken]
    words = tuple(dict.fromkeys(word for text in phrases for word in terms(text)))[-MOST_WORDS:]
    last = [said for said in memory.wording if said.turn == memory.wording[-1].turn]
    return Query(
        text=", ".join([*context, *(text for text in phrases if not any(text in whole for whole in context))]),
        words=words,
        pairs=tuple(dict.fromkeys(pair for text in phrases for pair in pairwise(terms(text))))[-MOST_WORDS:],
        latest=tuple(word for said in last if not said.is_context for word in terms(said.text))
        if len(last) < len(memory.wording)
        else (),
        thing=next((terms(said.text) for said in memory.wording if said.names_it), ()),
        is_loose=any(said.is_loose for said in memory.wording) or any(c.attribute == FEATURE for c in wanted),
        is_vague=bool(context) or any(c.attribute == USE_CASE for c in wanted),
        passed=memory.passed,
        shopper=memory.shopper,
    )


def _terms_of(constraint: Constraint) -> set[str]:
    return {word for value in constraint.values for word in terms(value)}


def moved_on(memory: Memory, said: tuple[Said, ...]) -> Memory:
    """The memory for a new list: this message's phrases added, what it takes back gone, the last list passed over."""
    ledger, turn = memory.ledger, memory.turn
    ended = [e.constraint for e in ledger.entries if e.ended == turn and e.began_as is not Status.NO_PREFERENCE]
    standing = {word for c in ledger.in_force if not c.is_exclusion for word in _terms_of(c)}
    refused = [c for c in ledger.in_force if c.is_exclusion]
    gone = {word for c in (*ended, *refused) for word in _terms_of(c)} - standing
    is_new_kind = any(c.attribute == CATEGORY and not c.is_exclusion and _terms_of(c) & gone for c in ended)
    kept = [] if is_new_kind else [_without(old, gone, ended) for old in memory.wording]
    new = [own.model_copy(update={"turn": turn}) for own in said]
    wording = tuple({own.text: own for own in (*new, *kept, *new) if own.text}.values())
    wording = tuple(sorted(wording, key=lambda own: own.turn))[-MOST_PHRASES:]
    if ended:  # a change of mind makes what was passed over worth another look
        passed: tuple[str, ...] = ()
    elif turn in ledger.changes or {own.text for own in new} - {own.text for own in memory.wording}:
        passed = tuple(dict.fromkeys((*memory.passed, *memory.seen)))[-MOST_PASSED:]
    else:
        return memory
    return memory.model_copy(update={"wording": wording, "passed": passed})


def _without(said: Said, gone: set[str], ended: list[Constraint]) -> Said:
    if FEATURE not in said.about and set(said.about) <= {constraint.attribute for constraint in ended}:
        return said.model_copy(update={"text": ""})  # it may have been said in other words than its value's
    left = [word for word in said.text.split() if gone.isdisjoint(terms(word))]
    return said.model_copy(update={"text": " ".join(left)})
