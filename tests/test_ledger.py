from hypothesis import given
from hypothesis import strategies as st

from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.ledger import UNDO_DEPTH, Clear, Ledger, Retract, Revert, Settle, Status, Want, apply

attributes = st.sampled_from(["brand", "color"])
values = st.lists(st.sampled_from("abc"), min_size=1, max_size=2, unique=True).map(tuple)
constraints = st.one_of(
    st.builds(
        Constraint, attribute=attributes, op=st.sampled_from([Op.IS, Op.IS_NOT]), values=values, hard=st.booleans()
    ),
    st.builds(
        Constraint,
        attribute=st.just("price"),
        op=st.sampled_from([Op.AT_MOST, Op.AT_LEAST, Op.AROUND]),
        amount=st.integers(1, 9),
        hard=st.booleans(),
    ),
)
edits = st.one_of(
    st.builds(Want, constraints),
    st.builds(Retract, attributes, values),
    st.builds(Settle, attributes),
    st.just(Clear()),
)


def after(*history):
    ledger = Ledger()
    for turn, edit in enumerate(history, 1):
        ledger = apply(ledger, edit, turn)
    return ledger


def budget(amount, op=Op.AT_MOST, hard=True):
    return Constraint(attribute="price", op=op, amount=amount, hard=hard)


@given(st.lists(edits), st.lists(edits, min_size=1, max_size=3))
def test_undo_restores_what_the_last_turn_changed(history, last_turn):
    ledger = changed = after(*history)
    for edit in last_turn:
        changed = apply(changed, edit, 100)

    if 100 in changed.changes:
        assert set(apply(changed, Revert(), 101).in_force) == set(ledger.in_force)
    else:
        assert changed == ledger


@given(st.lists(edits), constraints)
def test_a_want_is_in_force_and_touches_no_other_attribute(history, constraint):
    before, now = after(*history), after(*history, Want(constraint))

    assert constraint in now.in_force
    assert {c for c in set(before.in_force) ^ set(now.in_force) if c.attribute != constraint.attribute} == set()


@given(st.lists(edits), constraints)
def test_a_wish_never_lifts_a_ceiling_or_an_exclusion(history, constraint):
    wish = constraint.model_copy(update={"hard": False})
    kept = [c for c in after(*history).in_force if c.never_relaxed and not any(map(c.names, wish.values))]

    assert set(kept) <= set(after(*history, Want(wish)).in_force)


def test_a_floor_and_a_ceiling_make_a_range_until_they_cross():
    floor = budget(5, Op.AT_LEAST)

    assert after(Want(budget(9)), Want(floor)).in_force == [budget(9), floor]
    assert after(Want(floor), Want(budget(3))).in_force == [budget(3)]


def test_an_overwritten_entry_is_kept_as_superseded():
    assert [e.status for e in after(Want(budget(9)), Want(budget(3))).entries] == [Status.SUPERSEDED, Status.ACTIVE]


def test_history_is_bounded():
    assert len(after(*(Want(budget(n)) for n in range(1, 200))).entries) == UNDO_DEPTH + 1
