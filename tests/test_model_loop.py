"""The loop: what a model is told, what it costs, and what happens when it fails."""

import json

import pytest
from conftest import Chat, cart, laptop_rows, wants, write_csv
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from scripting import SEARCH, adding, budget, reply
from sqlalchemy import event
from sqlalchemy.pool import Pool

from shelftalk import Assistant, import_catalog
from shelftalk.evals.model_quality import measure_model
from shelftalk.interpreters.model.schemas import tool_schemas
from shelftalk.prompts import tokens_in
from shelftalk.replies.placeholders import handle_of
from shelftalk.testing import ScriptedModel, tool_call

DOWN = ValueError("down")


def test_it_searches_reads_searches_again_and_answers(gear):
    turn = gear.lead(
        "something for my head",
        [tool_call("search", query="mitt")],
        [tool_call("describe", names=[handle_of("mitt")])],
        [tool_call("require", attribute="category", values=["Helmets"], quote="my head"), SEARCH],
        reply(f"Take the {{{handle_of('shell')}}}.", show=[handle_of("shell"), handle_of("dome")]),
    )
    results = [own for own in gear.model.prompts[-1] if isinstance(own, ToolMessage)]

    assert [own.name for own in results] == ["search", "describe", "require", "search"]
    assert [card.id for card in turn.products] == ["shell", "dome"]
    assert (turn.lead, turn.intents, turn.usage.model_calls) == ("Take the Kestrel Shell Helmet (#1).", ["search"], 4)
    assert [card.id for card in gear.say("tell me about the second one").products] == ["dome"]


def test_it_is_told_the_transcript_the_preferences_the_list_the_cart_and_the_question(gear):
    gear.lead("gloves under $50", [SEARCH], reply("Try these on for size."))
    gear.say("add the Glide Wax", "add the Summit Over Mitt")
    gear.lead("my hands are huge")

    for part in ("Try these on", "up to $50", f"{handle_of('liner')} ", '1 × "Glide Wax', 'Which "size"', "are huge"):
        assert part in gear.told


def test_a_refused_call_is_explained_and_can_be_mended(chat):
    mended = tool_call("wish", attribute="weight", op="low")
    turn = chat.lead("wobbly wrists", [tool_call("wish", attribute="heft", op="low")], [mended, SEARCH])

    assert wants(turn) == {"~light weight"} and "not in the list" in chat.told
    assert (turn.usage.model_calls, turn.usage.tool_calls, turn.usage.invalid_tool_calls) == (3, 3, 1)


def test_a_reply_sent_beside_a_call_is_not_shown(chat):
    turn = chat.lead("laptops", [SEARCH, *reply("We have none.")])

    assert turn.lead == "Here you are."


def test_a_model_that_loops_is_stopped_and_its_work_is_shown(chat):
    turn = chat.lead("under $900", *[[SEARCH]] * 20)

    assert turn.usage.model_calls <= 6 and turn.usage.fallbacks == ["write"]
    assert turn.products and wants(turn) == {"up to $900"}


def test_the_rules_take_over_from_a_model_that_makes_no_valid_call(chat):
    turn = chat.lead("16GB of RAM", *[[tool_call("place_order")]] * 20)

    assert (wants(turn), turn.usage.fallbacks[0]) == ({"at least 16 GB RAM"}, "understand")


def test_the_rules_take_over_from_a_model_that_only_lies(chat):
    turn = chat.lead("16GB of RAM", *[reply("The Zenith has it.")] * 2)

    assert turn.products and (wants(turn), turn.usage.model_calls) == ({"at least 16 GB RAM"}, 2)


def test_a_model_that_dies_after_acting_leaves_its_change_applied_once(gear):
    gear.say("gloves")
    turn = gear.lead("add the Summit Over Mitt in M", [adding("mitt", "add the Summit", options="M")], DOWN, DOWN)

    assert (cart(turn), turn.usage.fallbacks) == (["1 mitt M Black"], ["write"])
    assert "Added 1 × " in turn.reply


def test_no_list_outlives_the_preferences_that_it_was_made_under(chat):
    turn = chat.lead("nada caro, 400 y basta", [SEARCH], [budget(400, "400 y basta")])

    assert turn.products and all(card.price <= 400 for card in turn.products)


def test_rules_first_saves_the_reading_call_only_for_a_plain_message(laptop_store):
    with Assistant(laptop_store, interpreter="rules-first") as assistant:
        chat = Chat(assistant)

        assert chat.lead("under $900, no HP").usage.model_calls == 1
        assert "no Acer" in wants(
            chat.lead("Acer? no way", [tool_call("avoid", attribute="brand", values=["Acer"], quote="Acer? no way")])
        )


def test_a_script_of_the_released_form_still_runs(laptop_store):
    calls = [tool_call("avoid", attribute="brand", values=["Acer"], quote="Acer disappointed me")]
    model, steps = ScriptedModel(understand=[calls], write=["Here are some others."]), []
    with Assistant(laptop_store, model=model, prompts={"understand": "Read well.", "write": "Be brief."}) as assistant:
        turn = assistant.send("Acer disappointed me", on_step=steps.append)

    assert turn.reply.startswith("Here are some others.") and turn.products and wants(turn) == {"no Acer"}
    assert model.prompts[0][0].text.startswith("Read well.\n\nBe brief.")
    assert steps == ["rewrite", "route", "extract", "tools", "respond"]


def test_no_connection_to_the_catalog_is_held_while_a_model_thinks(gear):
    held, seen = [], []
    listeners = {"checkout": lambda *_: held.append(1), "checkin": lambda *_: held.pop()}

    def noting(step):
        return lambda _: seen.append(len(held)) or step

    for name, listener in listeners.items():
        event.listen(Pool, name, listener)
    try:
        gear.lead("gloves", noting([SEARCH]), noting(reply("Only $1.23!")), noting(reply()))
    finally:
        for name, listener in listeners.items():
            event.remove(Pool, name, listener)

    assert seen == [0, 0, 0]


def test_unchecked_words_reach_no_stream(laptop_store):
    leaking = AIMessage("LEAK", tool_calls=[tool_call("wish", attribute="feature", values=["LEAK"]), SEARCH])
    model = ScriptedModel(
        understand=[leaking, "The LEAK costs $1."], write=["The LEAK costs $1."], repair=["The LEAK is $2."]
    )
    modes = ["messages", "values", "updates", "custom", "debug", "tasks", "checkpoints"]
    config = {"configurable": {"thread_id": "stream"}}

    with Assistant(laptop_store, model=model) as assistant:
        events = list(assistant.graph.stream({"messages": [HumanMessage("for nan")]}, config, stream_mode=modes))

    assert len(model.prompts) == 3
    assert [own[0].text[:18] for mode, own in events if mode == "messages"] == ["We have 60 laptops"]
    assert "LEAK" not in repr(events)


def test_a_prompt_has_no_product_that_a_tool_did_not_return(shop):
    rows = [row | {"Name": f"Zq{n}x", "Model Code": f"Zq{n}x"} for n, row in enumerate(laptop_rows())]
    chat = shop(rows)
    chat.lead("hello")
    assert "Zq" not in chat.told

    chat.lead("under $900, no Dell", [SEARCH])
    seen = [row for row in rows if row["Name"] in chat.told]
    assert 8 <= len(seen) <= 30 and all(row["Brand"] != "Dell" and len(row["Price"]) == len("$899.99") for row in seen)


def test_a_prompt_is_bounded_whatever_the_catalog_and_the_thread(tmp_path):
    wide = [
        {"title": f"Gadget {n} " + "é1 " * 200, "price": 5, "description": f"Sentence {n} 字字 1 2 3. " * 900}
        | {f"attr {n} {k}": "v" * 90 for k in range(100)}
        for n in range(20)
    ]
    import_catalog(write_csv(tmp_path / "a.csv", wide), tmp_path)
    tools, reading = len(json.dumps(tool_schemas())) // 4, tool_call("describe", positions=[1, 2, 3, 4, 5])
    with Assistant(tmp_path) as assistant:
        chat = Chat(assistant)
        for n in range(8):
            steps = [SEARCH] * 3, [reading] * 3, [tool_call("x")] * 50
            turn = chat.lead(f"gadgets under $9, it must be Z{n}Q{'x' * 50}. " + "字1 " * 1200, *steps)

            assert turn.products
            for prompt in chat.model.prompts:
                offered = tools if prompt[0] == chat.model.prompts[0][0] else len(json.dumps(tool_schemas()[-1])) // 4
                assert sum(tokens_in(part.text) for part in prompt) + offered <= 8000


@pytest.mark.parametrize("later", ["under $900", "no Dell"])
def test_the_unchanging_part_of_a_prompt_comes_first(chat, later):
    chat.lead("laptops", [SEARCH])
    first = chat.model.prompts[0][0]
    chat.lead(later, [SEARCH])

    assert {prompt[0].text for prompt in chat.model.prompts} == {first.text}


def test_the_evaluation_counts_what_the_model_did(tmp_path, laptop_store):
    (tmp_path / "own.chat").write_text("> under $900\n= up to $900\n> blah\n= no HP\n")
    model = ScriptedModel(understand=[[SEARCH, tool_call("x")], "Here you go."])

    figures = measure_model(model, laptop_store, tmp_path / "own.chat")

    assert figures["Turns with the expected preferences"] == figures["Valid tool calls"] == "1 of 2 (50%)"
    assert figures["Replies that passed the verifier"] == "1 of 2 (50%)"


def test_a_wish_cannot_hide_what_the_query_asks_for(shop):
    rows = [{"id": f"n{n}", "title": f"Smock {n}", "price": 9, "Color": "Navy"} for n in range(40)]
    chat = shop([*rows, {"id": "kimono", "title": "Kimono", "price": 9, "Color": "Coral"}])
    looking = [tool_call("wish", attribute="color", values=["Navy"]), tool_call("search", query="kimono")]

    turn = chat.lead("algo azul o un kimono", looking, reply(show=[handle_of("kimono")]))

    assert "Kimono" in chat.told and [card.id for card in turn.products] == ["kimono"]


def test_a_budget_that_is_only_recalled_does_not_stop_a_new_one(chat):
    chat.say("under $400")
    raising = [tool_call("dismiss", hints=["h1"]), budget(700, "up to 700"), SEARCH]

    turn = chat.lead("my max 400 was for the other thing. this can be 700 or so, up to 700", raising)

    assert not turn.usage.held_tool_calls and "up to $700" in wants(turn)


def test_a_model_with_no_valid_call_leaves_the_whole_message_to_the_rules(chat):
    turn = chat.lead("under $900 with 16GB RAM, no HP", *[[tool_call("set_price", price=1)]] * 6)

    assert wants(turn) == {"up to $900", "at least 16 GB RAM", "no HP"} and "understand" in turn.usage.fallbacks


def test_what_a_search_found_is_told_before_the_model_has_written(chat):
    early, model = [], ScriptedModel(understand=[[budget(600, "under $600"), SEARCH]], write=[reply()])
    chat.assistant.send(
        "a laptop under $600",
        chat.thread,
        model=model,
        on_cards=lambda cards: early.append((len(model.prompts), cards)),
    )
    chat.assistant.send("no Dell", chat.thread, model="none", on_cards=early.append)

    ((calls, cards),) = early
    assert (calls, len(cards)) == (1, 5) and all(card.price <= 600 for card in cards)
