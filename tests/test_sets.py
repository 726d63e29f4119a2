from itertools import combinations, islice, product
from math import inf

import pytest
from conftest import Chat, cart, wants
from hypothesis import given
from hypothesis import strategies as st
from scripting import reply

from shelftalk import Assistant, import_catalog
from shelftalk.replies.placeholders import handle_of
from shelftalk.search.sets import Option, best_sets
from shelftalk.testing import tool_call

CAMP = [
    *({"id": f"tent{n}", "title": f"Tent {n}", "category": "Tents", "price": 100 * n} for n in (1, 2, 3)),
    *({"id": f"stove{n}", "title": f"Stove {n}", "category": "Stoves", "price": 20 * n} for n in (1, 2, 3)),
    *(
        {"id": kind, "sku": kind + size, "title": f"Camp {kind}", "category": f"{kind}s", "price": 10, "Size": size}
        for kind in ("hat", "poncho")
        for size in "SM"
    ),
]


@pytest.fixture
def camp(tmp_path):
    import_catalog(CAMP, tmp_path, vectors=False)
    with Assistant(tmp_path) as assistant:
        yield Chat(assistant)


def ids(turn):
    return [card.id for card in turn.products]


PRODUCTS = st.integers(1, 9)
NEEDS = st.lists(st.dictionaries(PRODUCTS, st.integers(1, 30), min_size=1, max_size=5), min_size=1, max_size=4)


@given(NEEDS, st.integers(1, 80) | st.just(inf), st.dictionaries(PRODUCTS, st.frozensets(PRODUCTS), max_size=2))
def test_the_best_sets_are_those_of_brute_force(priced, ceiling, fits):
    needs = [[Option(rank, price, key) for rank, (key, price) in enumerate(own.items())] for own in priced]

    def fit(one, other):
        return other.product in fits.get(one.product, ()) or one.product in fits.get(other.product, ())

    def cost(chosen):
        pairs = [
            (a, b)
            for a, b in combinations(range(len(needs)), 2)
            if any(map(fit, *zip(*product(needs[a], needs[b]), strict=True)))
        ]
        misfits = sum(not fit(chosen[a], chosen[b]) for a, b in pairs)
        return misfits, sum(own.rank for own in chosen), sum(own.price for own in chosen)

    allowed = [
        own for own in product(*needs) if cost(own)[2] <= ceiling and len({one.product for one in own}) == len(own)
    ]
    found = list(islice(best_sets(needs, ceiling, fits), 5))

    assert [cost(own.options) for own in found] == sorted(map(cost, allowed))[:5]
    assert all(own.options in allowed for own in found)


def test_a_total_is_a_ceiling_on_every_set_and_a_plan_is_no_cart(camp):
    turn = camp.say("a tent and a stove, $150 in total")

    assert [own.total for own in turn.sets] == [120, 140] and ids(turn) == ["tent1", "stove1"] and not cart(turn)


def test_a_total_that_is_too_low_is_never_relaxed(camp):
    short = camp.say("a tent and a stove, $100 for both")
    raised = camp.say("yes")

    assert not short.sets and not short.products and all(card.unmet for card in short.nearest)
    assert raised.sets[0].total == 120


def test_each_need_keeps_its_own_ceiling_through_a_swap_and_a_search(camp):
    camp.say("a tent under $250 and a stove under $45")

    assert ids(camp.say("swap the stove")) == ["tent1", "stove2"]
    assert "no other" in camp.say("swap the stove").reply
    assert ids(camp.say("show me tents")) == ["tent1", "tent2"]


def test_a_known_fit_comes_before_a_better_rank(tmp_path):
    (tmp_path / "fits.csv").write_text("id,fits\nstove3,tent2\n")
    import_catalog(CAMP, tmp_path / "store", compatibility=tmp_path / "fits.csv", vectors=False)
    with Assistant(tmp_path / "store") as assistant:
        assert ids(assistant.send("a tent and a stove, $500 all in")) == ["tent2", "stove3"]


def test_adding_the_set_asks_for_each_option_in_turn(camp):
    planned = camp.say("a hat, a poncho and a stove, $100 total")
    asked = [camp.say(message) for message in (planned.suggestions[0], "M", "S")]

    assert [len(own.cart.lines) for own in asked] == [1, 2, 3]
    assert cart(asked[-1]) == ["1 stove1", "1 hat M", "1 poncho S"]


def planning(quote, **tent):
    return tool_call("plan_set", needs=[{"category": "Tents", **tent}, {"category": "Stoves"}], quote=quote)


@pytest.mark.parametrize(("chosen", "shown"), [("stove3", "stove3"), ("tent2", "stove1")])
def test_a_model_may_take_a_runner_up_only_within_the_total(camp, chosen, shown):
    camp.say("under $225")
    picks = [handle_of(own) for own in (chosen, "stove3")]

    assert ids(camp.lead("carpa y hornillo", [planning("carpa")], reply(show=picks))) == ["tent1", shown]


def test_a_model_cannot_raise_or_drop_a_needs_ceiling_unasked(camp):
    camp.say("a tent under $150 and a stove under $45")
    for tent in ({}, {"max_price": 900}):
        turn = camp.lead("algo mejor", [planning("algo mejor", **tent)])

        assert "Tents (up to $150)" in wants(turn)
        assert all(card.price <= 150 for own in turn.sets for card in own.products)
