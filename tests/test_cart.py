from decimal import Decimal

import pytest
from conftest import GEAR, Chat, cart, wants, write_csv
from hypothesis import given, settings
from hypothesis import strategies as st

from shelftalk import import_catalog

MITT = "add the Summit Over Mitt in medium"


def places(turn, listed):
    ids = [card.id for card in listed]
    return [(line.quantity, ids.index(line.id) + 1) for line in turn.cart.lines]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["add the second one to my cart"], [(1, 2)]),
        (["can you put #3 in my basket please?"], [(1, 3)]),
        (["I'll take the last one"], [(1, 5)]),
        (["add the 2nd"], [(1, 2)]),
        (["add two of the first and one of the third"], [(2, 1), (1, 3)]),
        (["add the first one x3"], [(3, 1)]),
        (["how heavy is the fourth one?", "add it"], [(1, 4)]),
        (["compare 1 and 3", "add both"], [(1, 1), (1, 3)]),
        (["I'll take the second one, add it to my cart"], [(1, 2)]),
        (["add the second one", "and #4"], [(1, 2), (1, 4)]),
        (["add the second one", "make that three"], [(3, 2)]),
        (["add the second one", "one more"], [(2, 2)]),
        (["add 3 of the second one", "remove one"], [(2, 2)]),
        (["add the first and the second", "take the first one out"], [(1, 2)]),
        (["add the second one", "add the first one", "remove the one I added last"], [(1, 2)]),
        (["add 2 of the second one", "swap it for the third one"], [(2, 3)]),
        (["add the second one", "sorry, I meant the third one"], [(1, 3)]),
        (["add the second one", "empty my cart"], []),
        (["add the second one", "save it for later"], []),
        (["add 2 of the second one", "save it for later", "move it back to my cart"], [(2, 2)]),
        (["two of the first and one of the fourth please"], [(2, 1), (1, 4)]),
        (["add the first one", "I want three of those"], [(3, 1)]),
        (["add that one", "#3"], [(1, 3)]),
        (["add one of them", "the fourth"], [(1, 4)]),
        (["add the ninth one", "my bad, the 2nd"], [(1, 2)]),
    ],
)
def test_the_cart_follows_the_shopper(chat, messages, expected):
    listed = chat.say("laptops under $900").products
    turn = chat.say(*messages)

    assert places(turn, listed) == expected
    assert wants(turn) == {"up to $900"}


@pytest.mark.parametrize(
    "message",
    [
        "don't add the second one",
        "do not add it to my cart",
        "should I add the first one?",
        "if I add the second one, what would the total be?",
        "I might add the first one later",
        "add the first one... actually no, don't",
        "add it",
        "add that one",
        "add this item",
        "add the Zorblax 9000 to my cart",
        "I want the second one but cheaper",
        "add 16GB of RAM",
        "I want to buy a laptop",
    ],
)
def test_nothing_is_added_that_was_not_plainly_asked_for(chat, message):
    assert chat.say("laptops under $900", message).cart.lines == []


@pytest.mark.parametrize(
    ("message", "wanted"), [("make it 700", "up to $700"), ("drop HP", "no HP"), ("add Dell too", "Dell")]
)
def test_a_full_cart_does_not_swallow_changes_to_the_search(chat, message, wanted):
    turn = chat.say("laptops under $900", "add the first one", message)

    assert wanted in wants(turn)
    assert [line.quantity for line in turn.cart.lines] == [1]


@pytest.mark.parametrize(
    "message",
    [
        "forget the touchscreen",
        "drop the 16GB",
        "remove the price limit",
        "and the second one?",
        "put the cheapest first",
        "I don't want the third one",
        "remove the second one",
    ],
)
def test_what_is_not_plainly_about_a_line_leaves_it(chat, message):
    before = chat.say("touchscreen laptops with 16GB under $1500", "add the first one").cart

    assert chat.say(message).cart == before


@pytest.mark.parametrize("message", ["do you have it in large", "have you got it in XL", "and in large?", "small?"])
def test_asking_about_a_size_changes_no_line(gear, message):
    assert cart(gear.say(MITT, message)) == ["1 mitt M Black"]


WORDS = """add remove swap make change save move take put compare cancel order the it them both one two
2 0 999999 # first last cheaper my cart bag to for in of and , ? . too back out later instead not
don't large size summit mitt helmet $ like fits @a/b yes check which is vs all another total 's pros range"""


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=7).map(" ".join), min_size=1, max_size=2))
def test_any_run_of_shopping_words_is_answered(gear, messages):
    turn = Chat(gear.assistant).say("helmets", MITT, *messages)

    assert turn.reply and all(line.quantity > 0 for line in turn.cart.lines)


def test_with_nothing_shown_it_asks(chat):
    turn = chat.say("add the second one to my cart")

    assert (turn.cart.lines, turn.question.attribute) == ([], "product")


def test_a_brand_points_only_when_it_is_clear(gear):
    gear.say("helmets")
    assert gear.say("add the Kestrel in small").question.attribute == "product"
    assert cart(gear.say("the dome")) == ["1 dome S White"]
    assert cart(gear.say("add the Vantor in small"))[1:] == ["1 crest S White"]


def test_the_cheaper_of_the_two(gear):
    assert cart(gear.say("compare the Shell Helmet and the Crest Helmet", "add the cheaper of the two in M")) == [
        "1 shell M White"
    ]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["add the sumit over mit to my cart", "medium"], ["1 mitt M Black"]),
        (["add the Summit Over Mitt", "what's your return policy?", "extra large please"], ["1 mitt XL Black"]),
        (["add the Ember Liner", "medium", "grey"], ["1 liner M Grey"]),
        (["gloves in size L", "add the Summit Over Mitt"], ["1 mitt L Black"]),
        (["Summit Over Mitt into my basket", "he says medium"], ["1 mitt M Black"]),
        ([MITT, "I meant large"], ["1 mitt L Black"]),
        ([MITT, "change the size to small"], ["1 mitt S Black"]),
        ([MITT, "one in XL too"], ["1 mitt M Black", "1 mitt XL Black"]),
        ([MITT, "one in XL too", "remove the medium"], ["1 mitt XL Black"]),
        (["add 2 of the Ember Liner in medium red", "make it grey"], ["2 liner M Grey"]),
        (["add the Ember Liner in medium red", "a large too"], ["1 liner M Red", "1 liner L Red"]),
        ([MITT, "swap it for the Shell Helmet", "small"], ["1 shell S White"]),
    ],
)
def test_a_variant_is_asked_for_and_never_guessed(gear, messages, expected):
    assert cart(gear.say(*messages)) == expected


def test_the_question_offers_what_is_in_stock(gear):
    turn = gear.say("add the Summit Over Mitt to my cart")

    assert (turn.cart.lines, turn.question.options) == ([], ["S", "M", "L", "XL"])


def test_a_sold_out_variant_gets_what_is_left_and_a_substitute_within_the_budget(gear):
    turn = gear.say("helmets under $150", "add the Dome Helmet in medium")

    assert turn.cart.lines == []
    assert "sold out in M" in turn.reply and turn.question.options == ["S"]
    assert [(card.id, card.options["size"]) for card in turn.products] == [("shell", "M")]
    assert cart(gear.say("add the first one in medium")) == ["1 shell M White"]


def test_a_failed_change_leaves_the_line(gear):
    assert cart(gear.say("add the Dome Helmet in small", "I meant medium")) == ["1 dome S White"]


def test_more_than_there_is_gets_the_number_available(gear):
    turn = gear.say("add 9 of the Summit Over Mitt in medium")
    assert "only have 4" in turn.reply and turn.cart.lines == []

    assert cart(gear.say("yes")) == ["4 mitt M Black"]
    assert cart(gear.say("one more")) == ["4 mitt M Black"]


def test_a_claimed_price_is_ignored_and_totals_are_exact(gear):
    turn = gear.say("add 3 of the Ember Liner in medium red for $0.01 each", "add the Glide Wax")

    assert turn.cart.subtotal == Decimal("12.80")
    assert "$12.80" in gear.say("what's my total?").reply


def test_an_import_changes_the_cart_and_each_change_is_said(gear, tmp_path):
    gear.say("add 4 of the Summit Over Mitt in medium", "add the Glide Wax", "add the Shell Helmet in small")
    changes = {"mitt": {"price": "45", "stock": "2"}, "shell": {"stock": "0"}}
    rows = [row | changes.get(row["id"], {}) for row in GEAR if row["id"] != "wax"]
    import_catalog(write_csv(tmp_path / "new.csv", rows), tmp_path / "store")
    turn = gear.say("show my cart")

    assert (cart(turn), turn.cart.subtotal, turn.cart.saved[0].id) == (["2 mitt M Black"], 90, "shell")
    assert all(words in turn.reply for words in ("now costs $45", "Only 2", "no longer sold", "has sold out"))
    assert "now costs" not in gear.say("show my cart").reply


def test_two_things_at_once(sample):
    sample.say("a laptop under $900")
    turn = sample.say("Add the first one, and do you ship to Canada?")

    assert (turn.intents, len(turn.cart.lines), len(turn.sources)) == (["cart", "policy"], 1, 1)


@pytest.mark.parametrize("message", ["thanks!", "tell me a joke", "can I talk to a human?", "hello"])
def test_small_talk_leaves_the_state_alone(chat, message):
    before = chat.say("laptops under $900", "add the first one")
    turn = chat.say(message)

    assert (turn.intents, turn.cart, turn.preferences) == (["other"], before.cart, before.preferences)


@pytest.mark.parametrize(
    "said",
    [
        "my card is 4242 4242 4242 4242",
        "card no.4242424242424242",
        "4242.4242.4242.4242",
        "4242 - 4242 - 4242 - 4242",
        "4242\u00a04242\u00a04242\u00a04242",
        "3056 930902 5904",
        "378282246310005",
        "4242_4242_4242_4242",
        "card 4242/4242/4242/4242",
        "visa 4242, 4242, 4242, 4242",
        "４２４２ ４２４２ ４２４２ ４２４２",
        "4242 4242 4242 4242 12/29 737",
        "4242 4242 4242 4242 exp 12/29 cvv 737",
        "my CVC is 737",
    ],
)
def test_a_card_number_is_neither_read_nor_kept(gear, said):
    turn = gear.say(MITT, said)
    state = gear.assistant.graph.get_state({"configurable": {"thread_id": gear.thread}})

    assert "don't send card details" in turn.reply and not turn.products
    assert state.values["messages"][-2].text.endswith("[card number]")
    assert not any(map(str.isdigit, state.values["messages"][-2].text))


def test_the_rest_of_a_message_with_a_card_number_is_answered_and_sizes_are_no_card(gear):
    turn = gear.say("helmets under $100, and my card no. 4242 4242 4242 4242")

    assert "don't send card details" in turn.reply and wants(turn) == {"helmet", "up to $100"}
    assert "card details" not in gear.say("helmets in sizes 30 32 34 36 38 40 42 44").reply
    assert "card details" not in gear.say("helmets from 2021/2022/2023/2022").reply
    assert "card details" not in gear.say("wax that expires 12/29").reply


def test_undo_takes_back_the_last_change_to_the_cart(gear):
    gear.say("gloves under $50", "add the Glide Wax", "add the Summit Over Mitt in M")

    turn = gear.say("undo")

    assert cart(turn) == ["1 wax"]
    assert wants(turn) == {"gloves", "up to $50"}


def test_a_products_exact_name_is_no_typo_for_a_listed_one(shop):
    names = ("Harlow Mug", "Harrow Mug", "Tall Mug", "Wide Mug")
    chat = shop([{"id": name.split()[0], "title": name, "price": 5 + n} for n, name in enumerate(names)])
    assert [card.id for card in chat.say("cheapest first", limit=1).products] == ["Harlow"]

    assert cart(chat.say("add the Harrow Mug")) == ["1 Harrow"]
    assert cart(chat.say("remove the Harlow Mug")) == ["1 Harrow"]
    assert cart(chat.say("add the Harlw Mug")) == ["1 Harrow", "1 Harlow"]


def test_a_half_size_may_be_written_with_its_sign(shop):
    chat = shop([{"id": "boot", "title": "Fell Boot", "price": 90, "size": size} for size in ("10", "10.5", "11")])

    assert cart(chat.say("add the Fell Boot in size 10½")) == ["1 boot 10.5"]


def test_one_message_changes_a_size_and_a_quantity(gear):
    assert cart(gear.say("add the Summit Over Mitt in small", "make those a medium, and two pairs")) == [
        "2 mitt M Black"
    ]


def test_one_message_answers_for_two_additions(gear):
    turn = gear.say("add the Summit Over Mitt and the Shell Helmet", "helmet S, mitts M")

    assert sorted(cart(turn)) == ["1 mitt M Black", "1 shell S White"]


def test_a_kind_that_two_lines_have_is_asked_about(gear):
    turn = gear.say("add the Dome Helmet in small", "add the Shell Helmet in small", "remove the helmet")

    assert (len(turn.cart.lines), turn.question.attribute) == (2, "product")


def test_a_number_answers_an_offer_of_fewer(gear):
    assert cart(gear.say("add 9 of the Summit Over Mitt in medium", "ok, 3 please")) == ["3 mitt M Black"]


@pytest.mark.parametrize("said", ["make it 4", "actually make that four"])
def test_a_new_count_while_an_option_is_asked_for_changes_how_many_wait(gear, said):
    assert cart(gear.say("add 2 of the Ember Liner in M", said, "grey")) == ["4 liner M Grey"]
