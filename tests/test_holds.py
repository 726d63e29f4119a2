"""Unpaid orders, and messages for a person."""

import json
from time import sleep

import pytest
from conftest import Chat, shelftalk
from fastapi.testclient import TestClient
from standardwebhooks import Webhook
from wire import Wire

from shelftalk import Assistant, Merchant, export_catalog, import_catalog
from shelftalk.errors import RequestError
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings

SECRET = "a secret of at least 24 characters"


@pytest.fixture
def store(tmp_path):
    import_catalog([{"id": "mug", "title": "Red Mug", "price": 4, "stock": 100}], tmp_path)
    return tmp_path


@pytest.fixture
def assistant(store):
    with Assistant(store) as assistant:
        yield assistant


@pytest.fixture
def merchant(assistant):
    return Merchant(assistant)


def stock(store):
    return json.loads(next(iter(export_catalog(store))))["variants"][0]["stock"]


def order(assistant, count):
    return Chat(assistant).say(f"add {count} of the Red Mug", "check out", "yes")


def test_a_hold_lapses_unless_it_is_paid_and_the_order_stays(store, assistant, merchant):
    merchant.set_details(hold_hours=0)
    order(assistant, 1)
    merchant.set_details(hold_hours=1e-7)
    order(assistant, 20), order(assistant, 5)
    sleep(0.01)
    merchant.mark_paid(1003)

    assert [own.status for own in merchant.orders()] == ["paid", "lapsed", "placed"]
    assert stock(store) == 94
    merchant.cancel(1002)
    assert stock(store) == 94


def test_cancelling_returns_the_stock_once(store, assistant, merchant):
    order(assistant, 3)

    assert [shelftalk("orders", "--store", store, "--cancel", own).returncode for own in (1001, 1001, 7)] == [0, 0, 1]
    assert stock(store) == 100
    with pytest.raises(RequestError, match="is cancelled"):
        merchant.mark_paid(1001)


def by_chat(client, count):
    thread = client.post("/api/threads").json()
    for message in (f"add {count} of the Red Mug", "check out", "yes"):
        turn = client.post("/api/chat", json=thread | {"message": message}).json()
    return bool(turn["order"])


def by_ucp(client, count):
    own = client.post(
        "/ucp/checkout-sessions", json={"line_items": [{"item": {"id": "mug"}, "quantity": count}]}
    ).json()
    return client.post(f"/ucp/checkout-sessions/{own['id']}/complete").json()["status"] == "completed"


def by_mcp(client, count):
    def call(name, **arguments):
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        result = client.post("/mcp", json=body, headers={"accept": "application/json, text/event-stream"}).json()
        return result["result"].get("structuredContent", {})

    thread = call("add_to_cart", product_id="mug", variant_id="mug", quantity=count)["thread_id"]
    summary = call("start_checkout", thread_id=thread)["summary_id"]
    return bool(call("complete_checkout", thread_id=thread, summary_id=summary).get("order"))


@pytest.mark.parametrize("way", [by_chat, by_ucp, by_mcp])
def test_one_visitor_holds_only_so_much_and_all_of_them_half(store, way):
    (store / "shop.toml").write_text("most_held = 20")

    def visit(address, *counts):
        with TestClient(create_app(load_settings(store=store)), client=(address, 1)) as client:
            return [way(client, count) for count in counts]

    assert visit("203.0.113.1", 15, 6, 5) == [True, False, True]
    assert visit("203.0.113.2", 20) + visit("203.0.113.3", 20, 10) == [True, False, True]
    assert stock(store) == 50


def test_a_refused_order_says_why_and_keeps_the_cart(assistant, merchant):
    merchant.set_details(most_held=2)
    turn = order(assistant, 3)

    assert (turn.order, turn.cart.lines[0].quantity) == (None, 3) and "unpaid" in turn.reply


@pytest.mark.parametrize(
    "messages",
    [
        ["can I talk to a person?", "my mug came chipped, write to al@example.com"],
        ["can I talk to a person?", "Leave a message", "my mug came chipped", "al@example.com"],
    ],
)
def test_a_message_for_a_person_reaches_the_console_and_the_webhook(store, monkeypatch, messages):
    monkeypatch.setenv("SHELFTALK_WEBHOOK_SECRET", SECRET)
    with Wire([{}]) as wire:
        (store / "shop.toml").write_text(f'webhook_url = "{wire.url}/events"')
        with Assistant(store) as assistant:
            turn, merchant = Chat(assistant).say(*messages), Merchant(assistant)
            (left,) = merchant.messages()
            kept = [*merchant.conversation(left.conversation), assistant.view(turn.thread_id)]

    (event,) = (Webhook(SECRET.encode()).verify(own["raw"], dict(own["headers"])) for own in wire.requests)
    assert (event["type"], event["data"]["reply_to"], left.reply_to) == ("message.left", *["al@example.com"] * 2)
    assert "chipped" in left.text and "al@example.com" not in str(kept)


def test_a_shopper_who_asked_for_a_person_can_shop_on(assistant, merchant):
    assert Chat(assistant).say("can I talk to a person?", "mugs").products and merchant.messages() == []
