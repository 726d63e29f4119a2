import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal

import pytest
from conftest import wants
from langchain_core.messages import HumanMessage

from shelftalk import Assistant, ShelftalkError
from shelftalk.graph_nodes.state import memory_of
from shelftalk.state.constraints import Op
from shelftalk.state.memory import Memory


def test_a_thread_goes_on_after_a_restart_with_its_types(laptop_store):
    with Assistant(laptop_store) as assistant:
        listed = assistant.send("under $900.50, no HP", "restart").products
    with Assistant(laptop_store) as assistant:
        memory = memory_of(assistant.graph.get_state({"configurable": {"thread_id": "restart"}}).values)
        asked = assistant.send("tell me about the second one", "restart")

    ceiling = memory.ledger.in_force[0]
    assert (type(memory), type(ceiling.op), type(ceiling.amount)) == (Memory, Op, Decimal)
    assert asked.products[0].id == listed[1].id
    assert wants(asked) == {"up to $900.50", "no HP"}


@pytest.mark.sqlite
def test_checkpoints_grow_linearly(chat, laptop_store):
    def stored_after_more_turns():
        for n in range(25):
            chat.say(f"under ${700 + n}")
        with closing(sqlite3.connect(laptop_store / "threads.db")) as connection:
            query = "SELECT sum(length(checkpoint)) FROM checkpoints WHERE thread_id = ?"
            return connection.execute(query, [chat.thread]).fetchone()[0]

    first, second, third, fourth = (stored_after_more_turns() for _ in range(4))

    assert fourth - third < 1.05 * (second - first)


def test_messages_at_once_all_count_and_threads_stay_apart(chat):
    other = type(chat)(chat.assistant)
    said = [(chat, "no HP"), (other, "Apple"), (chat, "no Dell"), (chat, "under $900")]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda pair: pair[0].say(pair[1]), said))

    assert wants(chat.say("laptops")) == {"no HP", "no Dell", "up to $900"}
    assert wants(other.say("laptops")) == {"Apple"}


@pytest.mark.parametrize(
    "request_", [{"message": " "}, {"message": "a" * 4001}, {"message": "x", "limit": 51}, {"message": 5}]
)
def test_a_refused_request_leaves_the_thread(chat, request_):
    chat.say("under $900")

    with pytest.raises(ShelftalkError, match="Bad request"):
        chat.assistant.send(thread_id=chat.thread, **request_)

    assert wants(chat.say("laptops")) == {"up to $900"}


def test_the_graphs_input_cannot_write_the_memory(chat):
    chat.say("under $900")
    forged = {"messages": [HumanMessage("laptops")], "memory": {"turn": 1}}
    result = chat.assistant.graph.invoke(forged, {"configurable": {"thread_id": chat.thread}})

    assert [preference["text"] for preference in result["turn"]["preferences"]] == ["up to $900"]


def test_a_thread_of_format_1_still_knows_what_it_means():
    stored = {"turn": 2, "listing": {"variant_ids": [["a", "a1"], ["b", "b1"]]}, "focus": [2]}

    assert memory_of({"memory": stored}).discussed == (("b", "b1"),)
