"""With no model, a conversation follows the products that are spoken of, and a remark changes nothing."""

from decimal import Decimal

import pytest
from conftest import cart, wants

from shelftalk.money import show_money


def ids(turn):
    return [card.id for card in turn.products]


@pytest.mark.parametrize(
    "message",
    [
        "The Crest looks good. Add it in small",
        "ooh the $240 one is lovely, add that in S",
        "Crest it is. Put it in my cart in small",
    ],
)
def test_a_pronoun_stands_for_the_product_that_a_remark_named(gear, message):
    assert cart(gear.say("helmets", message)) == ["1 crest S White"]


def test_a_name_that_is_not_on_the_list_lends_no_word_to_one_that_is(gear):
    assert cart(gear.say("helmets", "I meant the Ember Shell from before. Add that in small")) == []


def test_a_count_of_those_is_of_one_product(gear):
    turn = gear.say("helmets", "I'll take two of those")

    assert (cart(turn), turn.question.attribute) == ([], "product")


def test_a_remark_beside_an_errand_leaves_the_list_and_its_numbers(gear):
    listed = gear.say("helmets")

    turn = gear.say("I have no use for wax. Add #2 in small")

    assert ([line.id for line in turn.cart.lines], turn.intents) == (ids(listed)[1:2], ["cart"])


def test_a_complaint_about_the_list_asks_for_nothing(gear):
    assert wants(gear.say("gloves", "those are not helmets")) == wants(gear.say("gloves"))


def test_an_exclusion_is_kept_beside_a_remark_that_seems_to_point(gear):
    assert ids(gear.say("helmets", "no Kestrel, the last one cracked")) == ["crest"]


def test_another_thing_leaves_the_last_ones_words_behind(shop):
    titles = ("Braided HDMI Cable", "Flat HDMI Cable", "USB Cable", "Surge Protector", "Compact Surge Protector")
    chat = shop([{"id": f"p{n}", "title": title, "price": 9} for n, title in enumerate(titles)])

    turn = chat.say("a braided cable", "I also need a surge protector")

    assert (wants(turn), set(ids(turn)[:2])) == ({"~surge protector"}, {"p3", "p4"})


MUGS = [
    {"title": "Harbour Mug", "price": 285, "category": "Mugs"},
    {"title": "Meadow Fern Mug", "price": 120, "category": "Mugs"},
    {"title": "Quarry Mug", "price": 945, "category": "Mugs"},
]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I'll risk the cheap one, add it", [("Meadow Fern Mug", 1)]),
        ("add the 285 one", [("Harbour Mug", 1)]),
        ("the 285 one. I'll take two", [("Harbour Mug", 2)]),
        ("ok meadow fern. add it", [("Meadow Fern Mug", 1)]),
        ("I said the Harbour. Put one in my cart", [("Harbour Mug", 1)]),
        ("I want the Harbour one. Add the Harbour Mug", [("Harbour Mug", 1)]),
    ],
)
def test_what_is_pointed_at_is_added_once_and_not_the_product_in_view(shop, message, expected):
    turn = shop(MUGS).say("a mug", "tell me about the Quarry Mug", message)

    assert [(line.title, line.quantity) for line in turn.cart.lines] == expected


@pytest.mark.parametrize("currency", ["SAR", "CHF", "ZAR", "ILS", "THB", "PHP", "MXN"])
def test_a_budget_is_read_as_the_store_writes_it(shop, currency):
    turn = shop(MUGS, currency=currency).say(f"a mug under {show_money(Decimal(300), currency)}")

    assert (sorted(card.price for card in turn.products), turn.unsure) == ([120, 285], [])


def test_a_count_of_products_is_no_budget(shop):
    assert len(shop(MUGS).say("some mugs. Three products at most.").products) == 3


@pytest.mark.parametrize(
    "message", ["I'll wrap it myself. But how long does delivery take?", "delivery time, not returns"]
)
def test_a_topic_that_is_set_aside_is_not_answered(sample, message):
    assert [own.title for own in sample.say(message).sources] == ["Shipping"]
