"""With no model, what the rules are not sure of is asked about, and changes nothing until the shopper answers."""

import pytest
from conftest import wants


@pytest.mark.parametrize(
    "message",
    [
        "Dell? not in this lifetime",
        "Dell wore me out",
        "Dell, really?",
        "you could not pay me to carry a Dell",
        "if it says Dell on it, spare us both",
        "my aunt keeps telling me to get a Dell",
        "not that I hate Dell",
        "Dell and I are through",
        "I find Dell a bit dull",
        "our club only allows Dell",
    ],
)
def test_a_brand_in_no_plain_form_is_asked_about(chat, message):
    turn = chat.say("under $900", message)

    assert wants(turn) == {"up to $900"}
    assert [own.options for own in turn.unsure] == [["Only Dell", "No Dell", "Either is fine"]]
    assert turn.products and turn.suggestions[:3] == turn.unsure[0].options


@pytest.mark.parametrize(
    ("tap", "expected"), [("Only Dell", {"Dell"}), ("No Dell", {"no Dell"}), ("Either is fine", set())]
)
def test_one_tap_settles_it(chat, tap, expected):
    turn = chat.say("Dell wore me out", tap)

    assert (wants(turn), turn.unsure, bool(turn.products)) == (expected, [], True)


def test_a_yes_settles_nothing(chat):
    turn = chat.say("Dell wore me out", "yes")

    assert (wants(turn), len(turn.unsure)) == (set(), 1)


def test_two_sums_offer_what_they_come_to(chat):
    turn = chat.say("I have $900 but $200 of it goes on the dentist")

    assert {"Under $700", "Under $900"} <= {*turn.unsure[0].options}
    assert wants(chat.say("Under $700")) == {"up to $700"}


@pytest.mark.parametrize(
    "message", ["my neighbour has a $2,000 MacBook", "750", "lovely weather here", "it is for 3 people"]
)
def test_a_ceiling_moves_only_for_what_is_marked_as_one(chat, message):
    assert {own for own in wants(chat.say("under $900", message)) if "$" in own} == {"up to $900"}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("I will not buy one that is not a Lenovo", "Lenovo"),
        ("my last Acer died, so never again", "no Acer"),
        ("my back cannot take anything other than a Lenovo", "Lenovo"),
        ("my old one died, I need a replacement for at most $600", "up to $600"),
        ("raise my limit to 1350", "up to $1,350"),
        ("lower the budget to $200", "up to $200"),
        ("for games. $1,200 in total. It must not drop to 20 fps", "up to $1,200"),
    ],
)
def test_a_plain_form_is_acted_on_with_no_question(chat, message, expected):
    turn = chat.say("under $900", message)

    assert expected in wants(turn) and not turn.unsure


def test_another_language_sets_nothing_and_offers_its_brands_and_sums(chat):
    turn = chat.say("je ne veux pas de Dell, et pas plus de 700 dollars")

    assert wants(turn) == set() and turn.products
    assert {"No Dell", "Under $700"} <= {option for own in turn.unsure for option in own.options}


def test_a_part_that_must_be_so_is_not_the_thing_asked_for(sample):
    turn = sample.say("a laptop under $1000. The keyboard has to light up")

    assert wants(turn) == {"laptop", "up to $1,000", "backlit keyboard"}
