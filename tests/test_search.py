from decimal import Decimal

import pytest
from conftest import wants


def test_an_exclusion_covers_the_makers_other_labels(chat):
    turn = chat.say("no Dell or HP", limit=50)

    assert {card.brand for card in turn.products} == {"Lenovo", "Apple", "Acer"}


def test_an_exclusion_reads_titles_but_not_units(shop):
    chat = shop(
        [
            {"title": "HP Printer Stand", "brand": "Generic", "price": 5},
            {"title": "2 HP Motor", "brand": "Baldor", "price": 6},
            {"title": "Shop Vacuum", "brand": "HP", "price": 7},
        ]
    )

    assert [card.title for card in chat.say("no HP").products] == ["2 HP Motor"]


def test_all_constraints_hold_on_one_variant_in_stock(shop):
    tee = {"id": "tee", "title": "Tee", "price": 10}
    chat = shop(
        [
            tee | {"Color": "Red", "Size": "M", "stock": 0},
            tee | {"Color": "Red", "Size": "L", "stock": 3},
            tee | {"Color": "Blue", "Size": "M", "stock": 3},
        ]
    )
    turn = chat.say("red, size M")

    assert turn.total == 0
    assert turn.products[0].options == {"Color": "Blue", "Size": "M"}
    assert turn.products[0].unmet == ["Blue, not red"]


def test_weights_in_ounces_meet_a_limit_in_kilograms(chat):
    turn = chat.say("under 1.1 kg", limit=50)

    assert {card.attributes["Product Weight"] for card in turn.products} == {"2.4 pounds", "38.4 ounces"}


def test_relaxing_says_what_changed_and_keeps_the_ledger(chat):
    turn = chat.say("32GB RAM under $800, no Acer")

    assert [relaxed.text for relaxed in turn.relaxed] == ["at least 32 GB RAM"]
    assert "relaxed the RAM" in turn.reply
    assert all(card.unmet and card.price <= 800 and card.brand != "Acer" for card in turn.products)
    assert "at least 32 GB RAM" in wants(turn)


def test_the_least_important_constraint_goes_first(chat):
    turn = chat.say("a white Apple")

    assert {card.brand for card in turn.products} == {"Apple"}
    assert [relaxed.attribute for relaxed in turn.relaxed] == ["Color"]


def test_nothing_under_the_ceiling_shows_the_nearest_and_offers_a_budget(chat):
    turn = chat.say("under $50, no Dell")

    assert not turn.products
    assert [card.brand for card in turn.nearest] == ["HP", "HP", "HP OMEN"]
    assert all("over your budget" in card.unmet[0] for card in turn.nearest)
    assert chat.say("yes").products[0].price == turn.nearest[0].price


def test_around_allows_a_tenth_more(chat):
    assert Decimal(700) < max(card.price for card in chat.say("around $700", limit=50).products) <= 770


def test_a_wish_ranks_and_does_not_filter(chat):
    everything = chat.say("laptops").total
    turn = chat.say("ideally with a touchscreen")

    assert turn.total == everything
    assert {card.attributes["Touch Screen"] for card in turn.products} == {"Yes"}


def test_the_cheapest_for_gaming_can_play_games(chat):
    assert "RTX 4060" in chat.say("the cheapest gaming laptop").products[0].attributes["Graphics"]


def test_a_missing_value_does_not_count_as_satisfied(chat):
    turn = chat.say("at least 6 hours of battery", limit=50)

    assert turn.total == 48
    assert all("Battery Life" in card.attributes for card in turn.products)


def test_more_pages_through_without_repeats_and_then_says_so(chat):
    pages = [chat.say("Apple", limit=4), chat.say("show me more", limit=4), chat.say("more", limit=4)]

    assert len({card.id for page in pages[:2] for card in page.products}) == 6
    assert "That's all there is" in pages[2].reply


def test_lighter_than_a_listed_product(chat):
    chat.say("16 inch")

    assert "less than 5.2 lb" in wants(chat.say("the second one but lighter"))


@pytest.mark.parametrize(
    ("message", "missing"),
    [("any Fujitsu?", "Fujitsu"), ("do you sell canoes?", "canoes"), ("do you have Zorblax laptops", "Zorblax")],
)
def test_what_the_store_lacks_is_named_once(chat, message, missing):
    turn = chat.say(message)

    assert f"We don't carry {missing}" in turn.reply
    assert all(card.unmet for card in turn.products)
    assert missing not in chat.say("under $900").reply


def test_a_demand_without_data_is_named(chat):
    turn = chat.say("it must be IP68 rated")

    assert turn.unverified == ["IP68 rated"]
    assert "can't verify" in turn.reply


@pytest.mark.parametrize(
    "message", ["'; DROP TABLE product; -- laptop", 'laptop "a* NEAR(b c) OR name:^x', "laptop {0} %s"]
)
def test_sql_and_search_operators_are_just_text(chat, message):
    assert chat.say(message).products
    assert chat.say("start over").total == 60


def test_a_question_about_a_product_is_not_a_filter(chat):
    listed = chat.say("Dell").products
    turn = chat.say("does the second one have a touchscreen?")

    assert [card.id for card in turn.products] == [listed[1].id]
    assert listed[1].attributes["Touch Screen"] in turn.reply
    assert wants(turn) == {"Dell"}


def test_a_policy_is_quoted(sample):
    turn = sample.say("jackets under $100, and can I return one?")

    assert turn.products
    assert turn.sources[0].title == "Returns"
    assert turn.sources[0].text in turn.reply
