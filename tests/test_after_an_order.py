"""Talk of an order that has been placed."""

import pytest
from conftest import cart

WAX, LINER = "add the Glide Wax", "add the Ember Liner in L"


def statuses(chat):
    return [order.status for order in chat.assistant.desk.book.of_thread(chat.thread)]


@pytest.fixture
def one(gear):
    gear.say(WAX, "check out", "yes")
    return gear


@pytest.fixture
def two(one):
    one.say(LINER, "check out", "yes")
    return one


def test_a_question_that_names_nothing_is_about_the_order(one):
    for message in ("how do I pay?", "where can I pay for it?", "how should i pay", "has it shipped yet?", "#1001"):
        turn = one.say("thanks", message)
        assert turn.intents == ["order"] and "1001" in turn.reply and "To pay" in turn.reply, message


def test_it_says_whether_it_is_cancelled(one):
    assert "1001 has not been cancelled" in one.say("is it cancelled?").reply
    assert "is cancelled" in one.say("cancel it", "yes", LINER, "did it get canceled?").reply


def test_cancelling_shows_what_would_go_and_waits(one):
    for message in ("cancel #1001", "cancel 1001", "cancel order 1001", "cancel my order", "cancel it"):
        turn = one.say(message)
        assert "Glide Wax, for $12.50" in turn.reply and turn.suggestions == ["yes", "no"], message
    assert statuses(one) == ["placed"]

    one.say("yes, cancel it")
    assert statuses(one) == ["cancelled"]


def test_nothing_but_a_yes_to_that_question_cancels(one):
    for answer in ("no", "keep it", "don't cancel it", "ship it", "yes, place the order"):
        assert "haven't cancelled" in one.say("cancel my order", answer).reply, answer
    one.say("cancel my order", "yes, cancel it?", "gloves", "yes")

    assert statuses(one) == ["placed"]
    assert "no order 1045" in one.say("cancel #1045").reply


def test_a_place_picks_one_of_two_orders(two):
    assert "Shall I cancel order 1001?" in two.say("gloves", "cancel my order", "the first one").reply
    assert "Shall I cancel order 1002?" in two.say("no", "cancel the second one").reply
    assert "Shall I cancel order 1002?" in two.say("no", "cancel my last order").reply
    told = two.say("no", "where is my order?", "the first one").reply
    assert "1001" in told and "1002" not in told

    two.say("cancel it", "yes")
    assert statuses(two) == ["cancelled", "placed"]


def test_a_new_cart_or_list_is_not_taken_for_the_order(one):
    assert one.say("helmets", "the first one").intents == ["product_question"]
    assert one.say(LINER, "how do I pay?").awaiting_confirmation
    assert cart(one.say("no", "cancel the liner")) == [] and statuses(one) == ["placed"]
