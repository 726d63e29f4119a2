from string import Formatter

import pytest
from scripting import SEARCH, adding, reply

from shelftalk.testing import tool_call
from shelftalk.text.files import bundled
from shelftalk.text.languages import language_of, languages

each_language = pytest.mark.parametrize("tag", languages())


def sentences(tag):
    sections = {name: own for name, own in bundled(f"languages/{tag}").items() if isinstance(own, dict)}
    return {(name, key): text for name, own in sections.items() for key, text in own.items()}


def slots(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@each_language
def test_a_language_has_every_sentence_with_the_same_slots(tag):
    english, own = sentences("en"), sentences(tag)

    assert [key for key in english if key not in own and not key[1].endswith("_several")] == []
    assert [key for key, text in own.items() if slots(text) != slots(english.get(key, ""))] == []


@each_language
def test_its_buttons_check_out_and_order_with_no_model(gear, tag):
    gear.lead("…?", [SEARCH])
    added = gear.lead("ξ", [adding("wax", "ξ")], reply("12.50", language=tag))
    summary = gear.lead(added.suggestions[0])
    placed = gear.lead(summary.suggestions[0])

    assert language_of(tag).say("order.confirm") in summary.reply and placed.order
    assert {(turn.language, turn.usage.model_calls) for turn in (summary, placed)} == {(tag, 0)}


@pytest.mark.parametrize("tag", ["de", "ja"])
def test_its_button_cancels_only_after_a_yes(gear, tag):
    language = language_of(tag)
    gear.say("add the Glide Wax", "check out", "yes")
    gear.lead("ξ", [tool_call("look_up_orders")], reply("12.50", language=tag))
    asked = gear.lead(language.say("order.cancel", number=1001))

    assert "Glide Wax" in asked.reply and language.say("questions.order", value=1001) in asked.reply
    gear.lead(asked.suggestions[0])
    assert [order.status for order in gear.assistant.desk.book.of_thread(gear.thread)] == ["cancelled"]


def test_a_language_with_no_file_gets_english_statements_and_a_button_that_works(gear):
    gear.say("add the Glide Wax")
    summary = gear.lead("haluan maksaa", [tool_call("check_out")], reply("Toki.", language="fi"))

    assert summary.language == "fi" and gear.lead(summary.suggestions[0]).order
