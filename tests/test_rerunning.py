"""What a LangGraph client can do beyond sending messages: run from any checkpoint, and decide on a summary."""

import pytest
from conftest import Chat, cart
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.types import Command
from scripting import reply

from shelftalk import Assistant, Turn, list_orders
from shelftalk.graph_nodes.markdown import as_markdown, as_plain
from shelftalk.testing import ScriptedModel, tool_call

MITTS = "add 2 of the Summit Over Mitt in medium"


@pytest.fixture
def orders(tmp_path):
    return lambda: list_orders(tmp_path / "store")


def config_of(chat):
    return {"configurable": {"thread_id": chat.thread}}


def run(chat, given, config=None):
    return Turn.model_validate(chat.assistant.graph.invoke(given, config or config_of(chat))["turn"])


def checkpoints_within(chat, message, **options):
    """Of the turn that answers this message, by the node that each would run next."""
    graph = chat.assistant.graph
    earlier = len(list(graph.get_state_history(config_of(chat))))
    run(chat, {"messages": [HumanMessage(message)], **options})
    states = list(graph.get_state_history(config_of(chat)))[::-1][earlier:]
    return {state.next[0]: state.config for state in states if state.next not in ((), ("confirm",))}


def test_a_turn_is_taken_once_from_each_of_its_checkpoints(gear):
    gear.say(MITTS)
    checkpoints = checkpoints_within(gear, "add 1 of the Summit Over Mitt in medium")

    assert set(checkpoints) == {"__start__", "rewrite", "route", "extract", "tools", "respond"}
    for config in checkpoints.values():
        turn = run(gear, None, config)
        assert (cart(turn), turn.number) == (["3 mitt M Black"], 2)
        assert [own.role for own in gear.assistant.view(gear.thread).messages] == ["shopper", "assistant"] * 2


def test_a_models_turn_is_taken_from_each_of_its_checkpoints(gear, tmp_path):
    model = ScriptedModel(understand=[[tool_call("search", query="mitts")]] * 9, write=[reply()] * 9)
    with Assistant(tmp_path / "store", model=model) as assistant:
        checkpoints = checkpoints_within(chat := Chat(assistant), "mitts for my nan")
        turns = [run(chat, None, config) for config in checkpoints.values()]

    assert {"model", "guard"} <= set(checkpoints)
    assert all(turn.usage.model_calls == 2 and "mitt" in [card.id for card in turn.products] for turn in turns)


def test_no_checkpoint_of_a_yes_orders_again(gear, orders):
    gear.say(MITTS, "check out")

    for config in checkpoints_within(gear, "yes").values():
        assert "already ordered" in run(gear, None, config).reply
    assert len(orders()) == 1


def test_a_yes_that_was_refused_orders_from_no_checkpoint(gear, orders):
    gear.say(MITTS, "check out")

    for config in checkpoints_within(gear, "yes", summary_id="an.older-one").values():
        assert run(gear, None, config).awaiting_confirmation
    assert orders() == []
    assert gear.say("yes").order


@pytest.mark.parametrize("edited", ["no", "check out", "don't order it"])
def test_editing_a_yes_never_denies_its_order(gear, edited):
    gear.say(MITTS, "check out")
    waiting = gear.assistant.graph.get_state(config_of(gear)).config
    gear.say("yes")

    turn = run(gear, {"messages": [HumanMessage(edited)]}, waiting)

    assert "already ordered" in turn.reply
    assert "nothing" not in turn.reply


@pytest.mark.parametrize(
    ("decisions", "is_ordered"),
    [
        ([{"type": "approve"}], True),
        ([{"type": "reject"}], False),
        ([{"type": "reject", "message": "yes"}], False),
        ([{"type": "edit", "edited_action": {"name": "place_order", "args": {}}}], False),
        ([{"type": "approve"}, {"type": "reject"}], False),
        ([], False),
        ("approve", False),
    ],
)
def test_only_an_approval_orders(gear, orders, decisions, is_ordered):
    gear.say(MITTS, "check out")

    turn = run(gear, Command(resume={"decisions": decisions}))

    assert (bool(turn.order), len(orders())) == (is_ordered, is_ordered)


def test_a_summary_that_is_answered_again_takes_the_new_answer_but_is_shown_again_before_an_order(gear, orders):
    gear.say(MITTS, "check out")
    waiting = gear.assistant.graph.get_state(config_of(gear)).config

    turns = [run(gear, Command(resume=answer), waiting) for answer in ("no", "yes", "no")]

    assert [turn.awaiting_confirmation for turn in turns] == [False, True, False]
    assert orders() == []


def test_the_reason_for_a_rejection_is_read_and_a_later_approval_orders(gear):
    gear.say(MITTS, "check out")

    changed = run(gear, Command(resume={"decisions": [{"type": "reject", "message": "make it one and check out"}]}))
    approved = run(gear, Command(resume={"decisions": [{"type": "approve"}]}))

    assert cart(changed) == ["1 mitt M Black"]
    assert [line["quantity"] for line in approved.order["lines"]] == [1]


@pytest.mark.parametrize(
    ("plain", "markdown"),
    [
        ("1. Mug, $5\n2. Cup, $6\n\nWhich?", "1. Mug, \\$5  \n2. Cup, \\$6\n\nWhich?"),
        ("*NEW* 2~3 _kg_ ![x](y) <b> C:\\$", "\\*NEW\\* 2\\~3 \\_kg\\_ !\\[x](y) \\<b> C:\\\\\\$"),
        ("Pay at https://shop.example/~a/_b_?c=$1 or a_b@shop.example", None),
        ("#2 is in stock", None),
    ],
)
def test_markdown_draws_a_reply_as_it_is_written(plain, markdown):
    assert as_markdown(plain).content == (markdown or plain)
    assert as_plain(as_markdown(plain)).content == as_plain(AIMessage(plain)).content == plain
