"""What a long message costs, and what becomes of one that is too long for the rules."""

import cProfile
import pstats

import pytest
from conftest import cart, wants

from shelftalk import ShelftalkError
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.interpreter import read_message
from shelftalk.interpreters.rules.length import MOST_TOKENS
from shelftalk.state.commands import Browse
from shelftalk.state.memory import Memory
from shelftalk.testing import tool_call
from shelftalk.text.personal import masked

STORY = "It was a long day at work. "
PARAGRAPH = (
    "My daughter starts college in September, and the machine that she has had since middle school will not last"
    " another term. The hinge is held on with tape, the fan sounds like a hair dryer, and last week it switched"
    " itself off in the middle of an essay. She is going to study history, so there will be a great deal of reading"
    " and writing, and she will be carrying it across the campus every day. We have been saving since the spring,"
    " and her grandparents have kindly put something towards it as well. I know very little about these things, and"
    " the man in the last shop only confused me, so please be patient. She has promised to look after it this time."
    " I need a laptop under $800. No HP."
)


def calls_to_read(message, assistant):
    """Of functions, once every cache is warm."""
    with assistant.services.catalog.reading() as shelf:
        read_message(message, Context(shelf, Memory()))
        with cProfile.Profile() as profile:
            read_message(message, Context(shelf, Memory()))
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize(
    ("piece", "tokens"),
    [("1 ", 1), ("no ", 1), ("no Dell, ", 3), ("under $900 ", 3), ("Dell XPS or ", 3), ("for my wife ", 3), (STORY, 8)],
)
def test_the_work_of_reading_grows_no_faster_than_the_message(laptop_assistant, piece, tokens):
    most = MOST_TOKENS // tokens
    third, whole = (calls_to_read(piece * times, laptop_assistant) for times in (most // 3, most))

    assert third < whole < 3.5 * third


def test_a_message_past_the_budget_is_less_work_than_a_usual_one(laptop_assistant):
    usual = calls_to_read("a laptop under $900, no HP", laptop_assistant)

    assert calls_to_read("1 " * 2000, laptop_assistant) < usual


def test_masking_a_message_searches_all_of_it_no_more_often_for_having_more_numbers():
    def searches(message):
        with cProfile.Profile() as profile:
            masked(message)
        return sum(calls for (*_, name), (calls, *_) in pstats.Stats(profile).stats.items() if "'search'" in name)

    assert 0 < searches("1 " * 2000) == searches("1 " * 20)


def test_a_long_paragraph_is_read_to_its_end(chat):
    turn = chat.say(PARAGRAPH)

    assert len(PARAGRAPH.split()) > 130
    assert {"up to $800", "no HP"} <= wants(turn) and turn.products


def test_a_message_is_read_up_to_its_250th_word_or_sign(chat):
    edge = chat.say("Well. " * 123 + "Laptops under $700")
    past = chat.say("Well. " * 123 + "Laptops under $400.")

    assert wants(edge) == wants(past) == {"up to $700"}
    assert edge.products and "150 words" in past.reply


def test_none_of_a_message_that_is_too_long_is_acted_on_and_the_shopper_is_told(chat):
    before = chat.say("a laptop under $900")
    turn = chat.say(f"Add the first one. Show me Dell laptops. {STORY * 100} Under $400, and no HP.")

    assert "haven't acted on any of it" in turn.reply
    assert (turn.products, turn.nearest, cart(turn), wants(turn)) == ([], [], [], wants(before))


def test_a_reaction_is_answered_however_long_the_message(chat):
    assert chat.say(f"{STORY * 100} I can't breathe.").reply == chat.say("I can't breathe").reply


def test_a_model_is_given_all_of_a_message_that_is_too_long_for_the_rules(chat):
    message = f"Dell laptops. {STORY * 100}Under $400."
    ceiling = tool_call("require", attribute="price", op="at_most", amount=400, quote="Under $400")
    turn = chat.lead(message, [ceiling, tool_call("search", query="")])

    assert message in chat.told
    assert turn.products and max(card.price for card in turn.products) <= 400


def test_a_model_cannot_overlook_a_limit_in_the_middle_of_such_a_message(chat):
    turn = chat.lead(f"Laptops. {STORY * 50}Under $400. No HP. {STORY * 50}", [tool_call("search", query="")])

    assert wants(turn) >= {"up to $400", "no HP"}
    assert turn.products and all(card.price <= 400 and card.brand != "HP" for card in turn.products)


def test_an_agents_query_that_is_too_long_is_refused_with_the_limit(chat):
    with pytest.raises(ShelftalkError, match="more than 250 words"):
        chat.assistant.perform([Browse(query=f"laptops. {STORY * 100} no HP")], chat.thread, said="Search")
