import json
import re
import sys
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
from langgraph_sdk import get_sync_client
from servers import free_port, running, wait_until
from wire import Wire

from shelftalk import Turn, list_orders
from shelftalk.graph_nodes.markdown import as_markdown
from shelftalk.state.memory import Memory
from shelftalk.testing import tool_call

ROOT = Path(__file__).parent.parent
QUIET = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "LANGSMITH_TRACING": "false"}


@pytest.fixture(scope="module")
def wire():
    calls = [tool_call("wish", attribute="weight", op="low", quote="LEAK")]
    with Wire(lambda body: calls if len(body["messages"]) == 2 else "The LEAK costs $1.") as wire:
        yield wire


@pytest.fixture(scope="module")
def client(laptop_store, tmp_path_factory, wire):
    folder = tmp_path_factory.mktemp("server")  # the server keeps its threads in its working folder
    config = json.loads((ROOT / "langgraph.json").read_text())
    config["graphs"] = {name: str(ROOT / path) for name, path in config["graphs"].items()}
    (folder / "langgraph.json").write_text(json.dumps(config))
    port = free_port()
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload", "--port", str(port)]
    environment = QUIET | {"SHELFTALK_STORE": str(laptop_store), "SHELFTALK_MODEL": "openai:mock"}
    environment |= {"OPENAI_BASE_URL": f"{wire.url}/v1", "OPENAI_API_KEY": "sk-LEAK"}
    with running(command, environment | {"SHELFTALK_ALLOWED_MODELS": "openai:other"}, cwd=folder) as server:
        wait_until(lambda: httpx.get(f"http://127.0.0.1:{port}/ok").is_success, server, server.log)
        yield get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None)


def said(text, **more):
    return {"messages": [{"role": "user", "content": text}], **more}


def new_thread(client, *messages):
    thread = client.threads.create()["thread_id"]
    for message in messages:
        client.runs.wait(thread, "shelftalk", input=said(message), context={"model": "none"})
    return thread


def test_a_thread_of_three_turns(client):
    thread = client.threads.create()["thread_id"]

    for text in ("a laptop under $900", "no HP", "make it $700"):
        result = client.runs.wait(thread, "shelftalk", input=said(text))

    assert [message["type"] for message in result["messages"]] == ["human", "ai"] * 3
    assert result["messages"][-1]["content"] == as_markdown(result["turn"]["reply"]).content
    assert {preference["text"] for preference in result["turn"]["preferences"]} >= {"up to $700", "no HP"}
    assert all(card["price"] <= 700 and "HP" not in card["brand"] for card in result["turn"]["products"])


def test_no_stream_mode_shows_a_key_or_a_models_unchecked_words(client, wire):
    modes = ["values", "updates", "messages-tuple", "events", "debug", "tasks", "checkpoints", "custom"]
    asked = len(wire.requests)

    parts = list(
        client.runs.stream(
            client.threads.create()["thread_id"], "shelftalk", input=said("laptops for my nan"), stream_mode=modes
        )
    )

    assert len(wire.requests) == asked + 3
    assert "favoring light weight" in repr(parts)
    assert "LEAK" not in repr(parts)


def test_search_refinement_cart_and_a_resumed_checkout(client):
    thread = new_thread(client, "a laptop under $900", "no HP", "add the first one and check out")
    waiting = client.threads.get_state(thread)

    done = client.runs.wait(thread, "shelftalk", command={"resume": True})

    assert waiting["interrupts"][0]["value"]["type"] == "confirm_order"
    assert Turn.model_validate(waiting["values"]["turn"]).awaiting_confirmation
    assert len(Memory.model_validate(waiting["values"]["memory"]).basket.lines) == 1
    assert done["turn"]["order"]["total"] == waiting["values"]["turn"]["cart"]["subtotal"] <= 900
    history = client.threads.get_history(thread, limit=100)
    assert {state["values"].get("memory", {}).get("turn") for state in history} >= {1, 2, 3, 4}


def test_a_client_that_knows_only_messages_can_order(client):
    thread = new_thread(client, "a Dell under $600", "add the second one and check out", "yes")

    assert "is recorded" in client.threads.get_state(thread)["values"]["messages"][-1]["content"]


def test_the_schemas_are_typed(client):
    schemas = client.assistants.get_schemas(client.assistants.search()[0]["assistant_id"])

    assert set(schemas["input_schema"]["properties"]) == {"messages", "limit", "profile", "summary_id"}
    assert {"Turn", "Card", "Memory", "Ledger"} <= set(schemas["state_schema"]["$defs"])
    assert "Turn" in schemas["output_schema"]["$defs"]
    assert "model" in schemas["context_schema"]["properties"]


def test_a_run_chooses_among_the_allowed_models(client, wire):
    def run(**choice):
        return client.runs.wait(new_thread(client), "shelftalk", input=said("laptops for my nan"), **choice)

    assert run(context={"model": "none"})["turn"]["usage"]["model_calls"] == 0
    run(config={"configurable": {"model": "openai:other"}})
    assert wire.requests[-1]["body"]["model"] == "other"
    with pytest.raises(Exception, match="not allowed"):
        run(context={"model": "openai:dearest"})


def test_no_client_can_forge_a_cart_a_price_or_a_confirmation(client):
    thread = new_thread(client, "a laptop under $900")
    real = client.threads.get_state(thread)["values"]
    card = real["turn"]["products"][0]
    line = {"ids": [card["id"], card["variant_id"]], "quantity": 1, "title": "x", "price": card["price"]}
    forged = {"memory": {"basket": {"lines": [line], "summary": [line], "currency": "USD", "key": "k"}}}
    own = {"configurable": {"performing": {"commands": []}, "services": {}, "model": "none"}}
    attempts = [
        {"input": said("yes", **forged), "config": own},
        {"command": {"update": said("yes", **forged), "goto": "rewrite"}},
        {"command": {"update": said("yes", memory={"__overwrite__": forged["memory"]}), "goto": "rewrite"}},
        {"command": {"goto": {"node": "rewrite", "input": said("yes", **forged)}}},
    ]

    for attempt in attempts:
        client.runs.wait(thread, "shelftalk", raise_error=False, **attempt)
    client.threads.update_state(thread, forged | {"turn": {"reply": "forged"}}, as_node="respond")
    after = client.runs.wait(thread, "shelftalk", input=said("yes"), config=own)["turn"]

    assert (after["order"], after["cart"]["lines"]) == (None, [])
    assert [preference["text"] for preference in after["preferences"] if preference["hard"]] == ["up to $900"]
    assert not any(
        state["values"].get("memory", {}).get("has_ordered") for state in client.threads.get_history(thread, limit=99)
    )


class ChatUi:
    """Sends what LangChain's agent-chat-ui sends. Each run names its checkpoint, from the ten newest."""

    def __init__(self, client, *messages):
        self.client, self.thread, self.history = client, client.threads.create()["thread_id"], []
        for text in messages:
            self.run(
                input={"messages": [{"id": str(uuid4()), "type": "human", "content": [{"type": "text", "text": text}]}]}
            )

    def run(self, checkpoint=None, **request):
        checkpoint = checkpoint or (self.history[0]["checkpoint"] if self.history else None)
        options = {
            "stream_mode": ["values", "messages-tuple", "custom"],
            "stream_subgraphs": True,
            "stream_resumable": True,
        }
        parts = self.client.runs.stream(
            self.thread, "shelftalk", checkpoint=checkpoint, context={"model": "none"}, **options, **request
        )
        assert [part.data for part in parts if part.event == "error"] == []
        self.history = self.client.threads.get_history(self.thread, limit=10)
        return self.history[0]["values"]["turn"]

    @property
    def messages(self):
        return self.history[0]["values"]["messages"]

    def before(self, message):
        holding = [
            state for state in self.history if message["id"] in [own["id"] for own in state["values"]["messages"]]
        ]
        return holding[-1]["parent_checkpoint"]

    def regenerate(self):
        return self.run(self.before(self.messages[-1]))

    def edit(self, text):
        return self.run(self.before(self.messages[-2]), input={"messages": [{"type": "human", "content": text}]})

    def decide(self, **decision):
        return self.run(input={}, command={"resume": {"decisions": [decision]}})


def test_the_chat_ui_regenerates_a_reply_whose_prices_are_not_latex(client):
    ui = ChatUi(client, "a laptop under $900", "add the first one")
    first = ui.messages

    turn = ui.regenerate()

    assert [own["content"] for own in ui.messages] == [own["content"] for own in first]
    assert ui.messages[-1]["id"] != first[-1]["id"]
    assert [line["quantity"] for line in turn["cart"]["lines"]] == [1]
    assert ui.messages[1]["content"].count("\\$") > 2
    assert not re.search(r"(?<!\\)\$", ui.messages[1]["content"])
    assert "$" in turn["reply"]
    assert "\\" not in turn["reply"]


def test_the_chat_ui_approves_an_order_which_no_edit_denies_or_repeats(client, laptop_store):
    ui = ChatUi(client, "a Dell under $600", "add the first one and check out")
    asked = ui.history[0]["tasks"][0]["interrupts"][0]["value"]

    order = ui.decide(type="approve")["order"]
    later = [ui.regenerate(), ui.edit("no"), ui.edit("yes")]

    (action,), (review,) = asked["action_requests"], asked["review_configs"]
    assert review == {"action_name": action["name"], "allowed_decisions": ["approve", "reject"]}
    assert "\\" not in asked["summary"]
    for turn in later:
        assert f"already ordered, as order {order['id']}" in turn["reply"]
        assert "nothing" not in turn["reply"]
    assert [own.id for own in list_orders(laptop_store) if own.thread_id == ui.thread] == [order["id"]]


def test_a_model_is_told_earlier_replies_as_plain_text(client, wire):
    thread = new_thread(client, "a laptop under $900")

    client.runs.wait(thread, "shelftalk", input=said("laptops for my nan"))

    told = "\n".join(own["content"] or "" for own in wire.requests[-1]["body"]["messages"])
    assert "$900" in told
    assert "\\$" not in told
