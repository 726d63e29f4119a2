"""The shopper's preferences, and the one pure reducer that changes them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import assert_never

from shelftalk.products import FEATURE, USE_CASE
from shelftalk.state.constraints import LEANINGS, LOWER, SORTS, UPPER, Constraint, Frozen, Part

UNDO_DEPTH = 10  # older history is forgotten, so that a checkpoint does not grow with the thread
MOST_FEATURES = 24


class Status(StrEnum):
    ACTIVE = "active"
    AVOIDED = "avoided"
    UNKNOWN = "unknown"  # wanted, but the catalog has no data to check it
    NO_PREFERENCE = "no_preference"
    SUPERSEDED = "superseded"


class Entry(Frozen):
    constraint: Constraint
    turn: int
    began_as: Status
    ended: int | None = None

    @property
    def status(self) -> Status:
        return self.began_as if self.ended is None else Status.SUPERSEDED


class Ledger(Frozen):
    entries: tuple[Entry, ...] = ()
    changes: tuple[int, ...] = ()  # the turns that can still be undone

    def having(self, *statuses: Status) -> list[Entry]:
        return [entry for entry in self.entries if entry.status in statuses]

    @property
    def in_force(self) -> list[Constraint]:
        return [entry.constraint for entry in self.having(Status.ACTIVE, Status.AVOIDED, Status.UNKNOWN)]

    @property
    def settled(self) -> set[str]:
        """The attributes that the shopper has spoken on, and so is not asked about."""
        return {entry.constraint.attribute for entry in self.entries if entry.ended is None}

    def about(self, attribute: str) -> list[Constraint]:
        return [constraint for constraint in self.in_force if constraint.attribute == attribute]


@dataclass(frozen=True)
class Want:
    """Require, wish or avoid, as the constraint says."""

    constraint: Constraint
    checkable: bool = True


@dataclass(frozen=True)
class Retract:
    """Take back some values of an attribute, or with none, all that was asked of it but its exclusions."""

    attribute: str
    values: tuple[str, ...] = ()
    only: Part = ""


@dataclass(frozen=True)
class Withdraw:
    """Take back exactly this."""

    constraint: Constraint


@dataclass(frozen=True)
class Settle:
    """No preference: anything goes for this attribute, and it is not to be asked about."""

    attribute: str


@dataclass(frozen=True)
class Revert:
    """Undo the last turn that changed anything."""


@dataclass(frozen=True)
class Clear:
    """Start over."""


Edit = Want | Retract | Withdraw | Settle | Revert | Clear


def apply(ledger: Ledger, edit: Edit, turn: int) -> Ledger:
    match edit:
        case Want(constraint, checkable):
            status = Status.AVOIDED if constraint.is_exclusion else Status.ACTIVE if checkable else Status.UNKNOWN
            if any(entry.constraint == constraint for entry in ledger.having(status)):
                return ledger
            rest = _revised(ledger.entries, turn, lambda old: _surviving(old, constraint, turn))
            entries = (*_with_room(rest, turn), Entry(constraint=constraint, turn=turn, began_as=status))
        case Retract():
            entries = _revised(ledger.entries, turn, lambda old: _retracted(old.constraint, edit))
        case Withdraw(constraint):
            entries = _revised(ledger.entries, turn, lambda old: _unless(old, old.constraint == constraint))
        case Settle(attribute):
            # Features add up, so "no preference" means no more of them.
            ends = attribute if attribute != FEATURE else ""
            rest = _revised(ledger.entries, turn, lambda old: _unless(old, old.constraint.attribute == ends))
            anything = Constraint(attribute=attribute, hard=False)
            entries = (*rest, Entry(constraint=anything, turn=turn, began_as=Status.NO_PREFERENCE))
        case Clear():
            entries = _revised(ledger.entries, turn, lambda _: None)
        case Revert():
            return _reverted(ledger)
        case _:
            assert_never(edit)
    return ledger if entries == ledger.entries else _recorded(entries, ledger.changes, turn)


def _unless(entry: Entry, ends: bool) -> Constraint | None:
    return None if ends else entry.constraint


def _revised(entries: tuple[Entry, ...], turn: int, revise: Callable[[Entry], Constraint | None]) -> tuple[Entry, ...]:
    """End each live entry that `revise` changes, and add what is left of it."""
    revised: list[Entry] = []
    for entry in entries:
        left = revise(entry) if entry.ended is None else entry.constraint
        if left == entry.constraint:
            revised.append(entry)
            continue
        if entry.turn != turn:
            revised.append(entry.model_copy(update={"ended": turn}))
        if left:
            revised.append(Entry(constraint=left, turn=turn, began_as=entry.began_as))
    return tuple(revised)


def _with_room(entries: tuple[Entry, ...], turn: int) -> tuple[Entry, ...]:
    """Loose words pile up in a long chat; the oldest give way. Only soft ones, so no promise is touched."""
    loose = [e for e in entries if e.ended is None and e.constraint.attribute == FEATURE and not e.constraint.hard]
    oldest = loose[:-MOST_FEATURES]
    return _revised(entries, turn, lambda old: _unless(old, old in oldest)) if oldest else entries


def _retracted(old: Constraint, edit: Retract) -> Constraint | None:
    if old.attribute != edit.attribute or edit.only not in ("", old.part):
        return old
    if edit.values:
        return old.without(edit.values) if old.values else old
    return old if old.is_exclusion else None


def _surviving(entry: Entry, new: Constraint, turn: int) -> Constraint | None:
    """What is left of an entry once `new` is wanted."""
    old, together = entry.constraint, entry.turn == turn
    if old.op in SORTS and new.op in SORTS:
        return None
    if old.attribute != new.attribute or (old.is_exclusion and old.product != new.product and new.is_exclusion):
        return old
    if entry.began_as is Status.NO_PREFERENCE:
        return None
    if old.is_exclusion or new.is_exclusion or old.attribute == FEATURE:
        stands = not old.values or (old.is_exclusion and new.is_exclusion and old.hard and not new.hard)
        return old if stands else old.without(new.values)
    return _unless(entry, _replaces(new, old, together))


def _replaces(new: Constraint, old: Constraint, together: bool) -> bool:
    """Between two wants on one attribute, whether the newer overwrites the older."""
    directions = (*LEANINGS, *SORTS)
    if old.op in directions or new.op in directions:
        return old.op in directions and new.op in directions
    if old.amount is not None and new.amount is not None:
        if old.hard and not new.hard:
            return False
        if together and new.hard and not old.hard:
            return False
        for floor, cap in ((old, new), (new, old)):
            if floor.op in LOWER and (cap.op in UPPER or cap.ceiling):  # two ends of a range, unless they cross
                return not together and floor.base_amount >= cap.base_amount
        return True
    if together and old.attribute == USE_CASE:
        return False
    narrows = old.hard and not new.hard and len(old.values) > 1 and all(map(old.names, new.values))
    return not (narrows or (together and old.hard != new.hard))


def _recorded(entries: tuple[Entry, ...], changes: tuple[int, ...], turn: int) -> Ledger:
    if turn not in changes:
        changes = (*changes, turn)[-UNDO_DEPTH:]
    return Ledger(entries=tuple(e for e in entries if e.ended is None or e.ended >= changes[0]), changes=changes)


def _reverted(ledger: Ledger) -> Ledger:
    if not ledger.changes:
        return ledger
    last = ledger.changes[-1]
    entries = (e.model_copy(update={"ended": None}) if e.ended == last else e for e in ledger.entries if e.turn != last)
    return Ledger(entries=tuple(entries), changes=ledger.changes[:-1])
