"""Judges a model's calls by what they would do. They are tried on a copy, so that no indirect way is missed."""

from dataclasses import dataclass, field

from shelftalk.interpreters.model.backing import has_the_amount, has_the_name, loosened, still_holds
from shelftalk.interpreters.model.calls import LONGEST_VALUE, Attempt
from shelftalk.interpreters.model.hints import Hints, command_for, is_same
from shelftalk.interpreters.model.known import known_ids
from shelftalk.interpreters.references import resolve
from shelftalk.interpreters.references.cart import cart_difference
from shelftalk.products import PRICE
from shelftalk.state import commands as c
from shelftalk.state.basket import Basket, Ids
from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import Memory
from shelftalk.state.questions import Offer, OrderSummary
from shelftalk.text.quotations import is_quoted
from shelftalk.text.words import contains, terms
from shelftalk.tools.clarify import HeldBack
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Proposal
from shelftalk.tools.running import run
from shelftalk.tools.sets import PlanSet

UNQUOTED = "Not done: quote must be the words of this message that ask for it."


@dataclass
class Verdict:
    """`attempts` run in order, but for those with a fault and those that are held."""

    attempts: list[Attempt]
    question: HeldBack | None = None
    own_words: dict[str, str] = field(default_factory=dict)  # the shopper's, for the values that the model excludes


@dataclass
class Guard:
    """One turn's. `before` is the memory that the turn began with."""

    message: str
    hints: Hints
    before: Memory
    opens_with_a_yes: bool = False
    unsettled: bool = True  # the hints are yet to be dealt with
    standing: tuple[Constraint, ...] = ()  # those that the model has not dismissed, or may not
    applied: set[tuple[Ids, bool]] = field(default_factory=set)  # this turn's effects on the cart

    def judge(self, attempts: list[Attempt], dismissed: set[str], tools: ToolContext) -> Verdict:
        attempts = self._with_hints(attempts, dismissed, tools) if self.unsettled else [*attempts]
        self.unsettled = False
        while self._stops_one([own for own in attempts if own.runs], tools):
            pass
        self.applied.update(*(own.cart_effect for own in attempts if own.runs))
        return Verdict(attempts, self._question(attempts, tools), self._own_words(attempts))

    def _with_hints(self, attempts: list[Attempt], dismissed: set[str], tools: ToolContext) -> list[Attempt]:
        """They follow the model's edits, and come before what reads them."""
        named = self.hints.named.items()
        self.standing = tuple(own for name, own in named if name not in dismissed or self.hints.is_sure_of(own))
        edits, added = [own for own in attempts if own.runs and isinstance(own.command, c.Edit)], []
        for name, hint in self.hints.named.items():
            touching = [own for own in edits if self._touches(own.command, hint) and self._is_quoted(own)]
            is_unexplained = name not in dismissed and not all(self._is_implied(own.command, hint) for own in touching)
            if not (self.hints.is_sure_of(hint) or is_unexplained):
                added += [] if touching or name in dismissed else [Attempt(command=command_for(hint))]
            elif not (touching and still_holds(hint, _tried(touching, tools))):
                added.append(Attempt(command=command_for(hint)))
                for own in touching:
                    own.is_held = True
                if name in dismissed and not touching:
                    lifting = c.TakeBack(attribute=hint.attribute, values=list(hint.values))
                    added.append(Attempt(command=lifting, is_held=True))
        at = next((n for n, own in enumerate(attempts) if own.runs and own not in edits), len(attempts))
        return [*attempts[:at], *added, *attempts[at:]]

    def _touches(self, command: c.Command, hint: Constraint) -> bool:
        if hint.ceiling is None:
            values = map(terms, getattr(command, "values", ()))
            return any(contains(a, b) or contains(b, a) for a in values for b in map(terms, hint.values))
        if not (isinstance(command, c.Require | c.Wish) and command.attribute == PRICE):
            return False
        return command.constraint(hard=True).ceiling is not None

    def _is_implied(self, command: c.Command, hint: Constraint) -> bool:
        """A ceiling above the one that the rules read must follow from the shopper's figures."""
        if hint.ceiling is None or not isinstance(command, c.Require | c.Wish):
            return True
        old = next((own for own in self.before.ledger.about(PRICE) if own.ceiling is not None), None)
        return (command.amount or 0) <= hint.ceiling or has_the_amount(self.message, command.amount, old)

    def _stops_one(self, attempts: list[Attempt], tools: ToolContext) -> bool:
        """It refuses or holds the first call that may not run. The rest must then be tried without it."""
        trial, lifters = tools.copy(), dict[Constraint, Attempt]()
        for attempt in attempts:
            earlier = trial.memory
            _run(attempt, trial)
            if attempt.is_the_models:
                if self._stops(attempt, earlier, trial.memory, tools.memory):
                    return True
                lifters |= dict.fromkeys(loosened(earlier, trial.memory).lifted, attempt)
        instead = next((own for own in trial.memory.ledger.in_force if own.never_relaxed and own.ceiling), None)
        for old, lifter in lifters.items():
            related = [own for own in attempts if own.is_the_models and _is_about(own.command, old)]
            if not still_holds(old, trial.memory) and not self._is_backed(old, instead, lifter, related, tools):
                for own in (lifter, *(own for own in related if old.ceiling is not None)):
                    own.is_held = True
                return True
        return False

    def _stops(self, attempt: Attempt, earlier: Memory, after: Memory, known: Memory) -> bool:
        old, new = earlier.basket, after.basket
        attempt.cart_effect = _cart_effect(old, new)
        added = {line.ids[0] for line in (*new.lines, *new.saved)} - {line.ids[0] for line in (*old.lines, *old.saved)}
        is_undo = isinstance(attempt.command, c.Undo)
        if added - {ids[0] for ids in known_ids(known).values()} and not is_undo:
            attempt.fault = "Not done: name the product by an id that a tool returned."
        elif attempt.cart_effect and attempt.cart_effect <= self.applied:
            attempt.fault = "That is done already."
        elif (old.lines, old.saved) != (new.lines, new.saved):
            attempt.is_held = not self._is_quoted(attempt) or self.hints.surely_asks_for(attempt.command) is False
        elif not self._is_quoted(attempt) and _needs_a_quote(attempt.command, earlier, after):
            attempt.is_held = bool(loosened(earlier, after).lifted)
            attempt.fault = "" if attempt.is_held else UNQUOTED
        return not attempt.runs

    def _is_backed(
        self, old: Constraint, instead: Constraint | None, lifter: Attempt, related: list[Attempt], tools: ToolContext
    ) -> bool:
        words = "\n".join(getattr(own.command, "quote", "") for own in (lifter, *related) if self._is_quoted(own))
        has_amount = bool(old.ceiling is not None and instead and has_the_amount(words, instead.amount, old))
        is_hinted = any(is_same(old, own) for own in self.standing)
        if old not in self.before.ledger.in_force or is_hinted:  # this very message set it
            return not is_hinted and (has_amount or old.is_exclusion)
        if isinstance(lifter.command, c.Undo | c.StartOver) and self.hints.surely_asks_for(lifter.command):
            return True
        if words and self.opens_with_a_yes and self._was_offered(lifter, *related):
            return True
        has_name = has_the_name(words, old, self.before.called, tools.shelf.profile)
        return has_amount or (has_name and not self.hints.sure.is_whole)

    def _own_words(self, attempts: list[Attempt]) -> dict[str, str]:
        """A later quote may name an exclusion by one. That risks nothing, as only the model had read the exclusion."""
        known = (*self.before.ledger.in_force, *self.hints.named.values())
        return {
            value: command.called[:LONGEST_VALUE]
            for own in attempts
            if own.runs and isinstance(command := own.command, c.Avoid) and is_quoted(command.called, self.message)
            for value in command.values
            if not any(constraint.names(value) for constraint in known)
        }

    def _was_offered(self, *attempts: Attempt) -> bool:
        offered = self.before.question.calls if isinstance(self.before.question, Offer) else ()
        return all(c.as_call(_unquoted(own.command)) in offered for own in attempts)

    def _is_quoted(self, attempt: Attempt) -> bool:
        return is_quoted(getattr(attempt.command, "quote", ""), self.message)

    def _question(self, attempts: list[Attempt], tools: ToolContext) -> HeldBack | None:
        """It is worded from the difference that the held calls would make, and so has none of the model's words."""
        if not (held := [own for own in attempts if own.is_held]):
            return None
        running = [own for own in attempts if own.runs]
        now, then = _tried(running, tools), _tried([*running, *held], tools)
        calls, changes = cart_difference(now.basket, then.basket)
        proposal = Proposal(loosened(now, then), changes)
        if isinstance(tools.memory.just_asked, Offer | OrderSummary) or proposal == Proposal():
            for own in held:
                own.is_held, own.fault = False, "Not done: the shopper did not clearly ask for it."
            return None
        if proposal.loosened.lifted:
            edits = (_unquoted(own.command) for own in held if isinstance(own.command, c.Edit))
            calls = (*map(c.as_call, (*edits, c.Search(query=""))), *(() if _undoes(held) else calls))
        return HeldBack(calls, proposal)


def _run(attempt: Attempt, trial: ToolContext) -> None:
    for call in resolve(attempt.command, trial):
        run(call, trial)


def _tried(attempts: list[Attempt], tools: ToolContext) -> Memory:
    trial = tools.copy()
    for attempt in attempts:
        _run(attempt, trial)
    return trial.memory


def _cart_effect(old: Basket, new: Basket) -> frozenset[tuple[Ids, bool]]:
    was, now = ({line.ids: line.quantity for line in own.lines} for own in (old, new))
    growth = {ids: now.get(ids, 0) - was.get(ids, 0) for ids in was | now}
    return frozenset((ids, more > 0) for ids, more in growth.items() if more)


def _needs_a_quote(command: c.Command, earlier: Memory, after: Memory) -> bool:
    """Only a new wish does not. A search drops what the store does not carry, which is no doing of the model's."""
    if isinstance(command, c.ChangeCart):
        return command.action != "show"
    was, now = set(earlier.ledger.in_force), set(after.ledger.in_force)
    if isinstance(command, PlanSet):
        return [own.constraints for own in earlier.needs] != [own.constraints for own in after.needs]
    return not isinstance(command, c.Search) and bool(was - now or any(own.hard for own in now - was))


def _is_about(command: c.Command, constraint: Constraint) -> bool:
    return getattr(command, "attribute", "") == constraint.attribute


def _undoes(attempts: list[Attempt]) -> bool:
    return any(isinstance(own.command, c.Undo) for own in attempts)


def _unquoted(command: c.Command) -> c.Command:
    return command.model_copy(update={"quote": ""}) if hasattr(command, "quote") else command
