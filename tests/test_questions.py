"""Comparisons, and questions on products."""

import pytest
from conftest import wants

ROWS = [
    {"id": own, "Name": name, "Brand": name.split()[0], "Price": price, "RAM": f"{ram} GB", "Screen Size": "14 inches"}
    | {"Weight": f"{weight} lb", "Battery Life": battery, "Graphics": gpu, "Touch Screen": touch, "Description": text}
    | {"Graphics Type": "Dedicated" if "RTX" in gpu else "Integrated"}
    for own, name, price, ram, weight, battery, gpu, touch, text in (
        ("a", "Acer Breeze Laptop", 500, 8, 2.2, "15 hours", "Intel UHD Graphics", "Yes", "Not spill resistant."),
        ("d", "Dell Forge Laptop", 900, 32, 5.5, "", "NVIDIA GeForce RTX 4070", "No", ""),
        ("h", "HP Middle | Laptop", 950, 16, 3.1, "9 hours", "Intel UHD Graphics", "No", ""),
    )
]


@pytest.fixture
def three(shop):
    chat = shop(ROWS)
    assert [card.id for card in chat.say("laptops under $1000, cheapest first").products] == ["a", "d", "h"]
    return chat


@pytest.mark.parametrize(
    "message",
    [
        "compare the first and second",
        "1 vs 2",
        "what's the difference between the Acer and the Dell?",
        "how does the acer breze compare to the dell forge?",
        "The Acer or the Dell, how do they stack up?",
    ],
)
def test_a_comparison_has_what_differs_and_who_wins(three, message):
    turn = three.say(message)
    rows = {row.attribute: row for row in turn.comparison.rows}

    assert (turn.intents, [card.id for card in turn.products]) == (["compare"], ["a", "d"])
    assert (rows["price"].best, rows["RAM"].best, rows["Weight"].best) == ([0], [1], [0])
    assert (rows["Battery Life"].values, rows["Battery Life"].best) == (["15 hours", None], [])
    assert "Screen Size" not in rows
    assert "not listed" in turn.reply


@pytest.mark.parametrize(("purpose", "pick", "first"), [("gaming", "#2", "Graphics Type"), ("travel", "#1", "Weight")])
def test_the_verdict_and_the_rows_go_by_the_purpose(three, purpose, pick, first):
    turn = three.say(f"compare the first two for {purpose}")

    assert turn.comparison.verdict.startswith(f"For {purpose}, I'd take {pick}")
    assert first in [row.attribute for row in turn.comparison.rows[:2]]
    assert not any(purpose in want for want in wants(turn))


def test_a_product_that_the_store_lacks_is_said_to_be_absent(three):
    turn = three.say("compare the first one with the Zorblax Ultra")

    assert "We don't carry “Zorblax Ultra”" in turn.reply
    assert [card.id for card in turn.products] == ["a"]


def test_a_bar_in_a_title_does_not_break_the_table(shop):
    reply = shop(ROWS).say("compare the Dell Forge and the HP Middle").reply

    assert len({line.count("|") for line in reply.splitlines() if line.startswith("|")}) == 1


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("is the first one a touchscreen?", "Yes"),
        ("how much RAM does the Dell have?", "32 GB"),
        ("how long does the battery last on the second one?", "doesn't say"),
        ("is the first one spill resistant?", "“Not spill resistant.”"),
        ("is the second one waterproof?", "doesn't say"),
        ("does the cheapest one have a touch screen?", "Yes"),
        ("is the second one good for gaming?", "#2 has"),
        ("which has the best battery?", "#1 is the longest lasting: 15 hours. It isn't listed for #2."),
        ("which is the lightest?", "#1 is the lightest: 2.2 lb"),
        ("are any of these touchscreen?", "Yes"),
        ("the first one, is it under 3 pounds?", "2.2 lb"),
        ("what's the price range?", "from $500 to $950"),
        ("best value?", "#1 is the best value"),
        ("pros and cons of the second one?", "Cons: weight (5.5 lb)"),
    ],
)
def test_an_answer_comes_from_the_catalog_and_sets_no_filter(three, message, answer):
    turn = three.say(message)

    assert answer in turn.reply
    assert turn.intents == ["product_question"]
    assert wants(turn) == {"up to $1,000", "~cheapest first"}


def test_it_means_the_one_that_was_singled_out(three):
    assert three.say("which is the lightest?", "add it").cart.lines[0].id == "a"


def test_an_unclear_question_is_finished_by_its_answer(three):
    assert three.say("how heavy is it?").question.options == ["#1", "#2", "#3"]
    assert "3.1 lb" in three.say("the HP").reply


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("what sizes does the Dome Helmet come in?", "in stock in S."),
        ("is the Dome Helmet available in medium?", "sold out in M"),
        ("do you have the Summit Over Mitt in large?", "(2 left)"),
    ],
)
def test_what_is_left_of_a_named_product(gear, message, answer):
    assert answer in gear.say(message).reply
