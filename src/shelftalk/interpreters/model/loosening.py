"""No call from a model loosens a ceiling or an exclusion, unless it quotes the shopper asking for just that."""

from shelftalk.interpreters.model.merging import Message
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.reading import read_clauses
from shelftalk.interpreters.rules.senses import Name, Value, attribute_of
from shelftalk.products import PRICE
from shelftalk.state.commands import Edit, Require
from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.memory import Memory, Proposal
from shelftalk.text.words import has_phrase, terms
from shelftalk.tools.toolbox import Visit, perform


def guarded(
    ruled: list[Edit], added: list[Edit], message: Message, context: Context
) -> tuple[list[Edit], Proposal | None]:
    """The model's edits that may run, and the loosening that the shopper is asked about instead.

    Each edit is tried on a copy of the ledger, so that no indirect way (undo, requiring an excluded brand) is missed.
    """
    memory = _after(context.memory.model_copy(update={"turn": context.memory.turn + 1}), ruled, context)
    just_set = set(memory.ledger.in_force) - set(context.memory.ledger.in_force)
    allowed, proposal = [], None
    for edit in added:
        tried = _after(memory, [edit], context)
        lost = [old for old in memory.ledger.in_force if old.never_relaxed and not _still_holds(old, tried)]
        if all(old not in just_set and _is_asked_for(old, edit, message, context) for old in lost):
            allowed.append(edit)
            memory = tried
        elif not just_set.intersection(lost):
            instead = edit.constraint(hard=True) if isinstance(edit, Require) and edit.attribute == PRICE else None
            proposal = proposal or Proposal(lifts=tuple(lost), instead=instead)
    return allowed, proposal


def _after(memory: Memory, edits: list[Edit], context: Context) -> Memory:
    for edit in edits:
        memory, _ = perform(edit, Visit(memory, context.shelf))
    return memory


def _still_holds(old: Constraint, memory: Memory) -> bool:
    now = [new for new in memory.ledger.about(old.attribute) if new.never_relaxed]
    if old.ceiling is None:
        return all(any(new.names(value) for new in now) for value in old.values)
    ceilings = [(new.ceiling, new.op is not Op.BELOW) for new in now if new.ceiling is not None]
    return any(ceiling <= (old.ceiling, old.op is not Op.BELOW) for ceiling in ceilings)


def _is_asked_for(lost: Constraint, edit: Edit, message: Message, context: Context) -> bool:
    if not message.backs(edit) or getattr(edit, "attribute", "") != lost.attribute:
        return False
    things = [thing for clause in read_clauses(edit.quote, context) for thing in clause.things]
    if lost.ceiling is not None:
        amount = edit.amount if isinstance(edit, Require) else None
        quoted_amount = amount is not None and message.offers(amount) and f"{amount.normalize():f}" in terms(edit.quote)
        return quoted_amount or (amount is None and any(attribute_of(thing) == PRICE for thing in things))
    named = any(isinstance(thing, Value) and any(map(lost.names, thing.values)) for thing in things)
    return named or Name(lost.attribute) in things or has_phrase(terms(edit.quote), lost.values)
