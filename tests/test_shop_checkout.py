"""Checkout and orders, where a connected shop takes them itself."""

import logging
from contextlib import closing

import pytest
from conftest import Chat, cart
from fastapi.testclient import TestClient
from scripting import adding
from stand_ins import Answer, Shopify, Site, WooCommerce, mugs

from shelftalk import Assistant, connect_shop, list_orders
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings
from shelftalk.state.commands import PlaceOrder
from shelftalk.store import open_catalog
from shelftalk.testing import tool_call

ORDER = {"status": "processing", "date_created": "2030-03-04T10:00:00"} | {
    "billing": {"email": "Pat@Example.com", "address_1": "9 Hidden Lane"}
}


@pytest.fixture(params=[Shopify, WooCommerce])
def live(request):
    with request.param(mugs()) as shop:
        yield shop


@pytest.fixture
def chat(live, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELFTALK_WOOCOMMERCE_KEY", "ck_1")
    monkeypatch.setenv("SHELFTALK_WOOCOMMERCE_SECRET", "cs_1")
    live.orders = {"1045": ORDER}
    connect_shop(live.url, tmp_path)
    with Assistant(tmp_path) as assistant:
        yield Chat(assistant)


woocommerce = pytest.mark.parametrize("live", [WooCommerce], indirect=True)


def test_checkout_is_one_link_and_no_order(live, chat, tmp_path):
    turn = chat.say("add two Harbour Mug", "check out")
    forced = chat.assistant.perform([PlaceOrder()], chat.thread, said="yes")

    assert turn.checkout_url == forced.checkout_url == live.link_for(1, 2) and turn.checkout_url in turn.reply
    assert not (turn.awaiting_confirmation or turn.order or forced.order or list_orders(tmp_path))
    assert "your order" not in turn.reply and cart(turn) == ["2 1"]


def test_the_shop_is_asked_for_prices_and_stock_first(live, chat):
    chat.say("add the Harbour Mug", "add the Meadow Mug", "add the Quarry Mug")
    live.goods = {1: ("Harbour Mug", 1500, True), 2: ("Meadow Mug", 950, False)}
    turn = chat.say("check out")

    assert "now costs £15, and was £12" in turn.reply and turn.reply.count("has sold out") == 2
    assert (turn.cart.subtotal, turn.checkout_url) == (15, live.link_for(1, 1))


def test_with_the_shop_down_the_prices_age_is_told(live, chat, tmp_path):
    with closing(open_catalog(load_settings(store=tmp_path))) as catalog:
        catalog.note_on_link(synced_at=catalog.link().synced_at - 3 * 3600)
    live.intercept = lambda _: Answer("", 503)
    turn = chat.say("add the Harbour Mug", "check out")

    assert "last checked 3 hours ago" in turn.reply and turn.checkout_url == live.link_for(1, 1)


def test_a_model_leads_to_the_same_checkout(live, chat):
    chat.say("Harbour Mug")
    live.goods[1] = ("Harbour Mug", 1500, True)
    turn = chat.lead("me la llevo", [adding("1", "me la llevo"), tool_call("check_out")])

    assert (turn.cart.subtotal, turn.checkout_url) == (15, live.link_for(1, 1)) and turn.checkout_url in turn.reply


@pytest.mark.parametrize("live", [Shopify], indirect=True)
def test_a_product_whose_handle_has_changed_is_still_for_sale(live, chat):
    live.intercept = lambda request: request.path.startswith("/products/") and Answer("", 404)

    assert chat.say("add the Harbour Mug", "check out").checkout_url == live.link_for(1, 1)


def test_a_variation_in_any_size_is_put_in_a_cart_at_the_shop(tmp_path):
    sizes = {"name": "Size", "taxonomy": "pa_size", "has_variations": True}
    sizes["terms"] = [{"name": name, "slug": name.lower()} for name in ("Small", "Large")]
    with WooCommerce(mugs()) as shop:
        listed = [{"id": 8, "attributes": [{"name": "Size", "value": None}]}]
        shop.extras = [shop.record(7, "V-Neck Tee", 900, type="variable", attributes=[sizes], variations=listed)]
        shop.extras += [shop.record(8, "V-Neck Tee", 1000, type="variation", parent=7)]
        connect_shop(shop.url, tmp_path)
        with Assistant(tmp_path) as assistant:
            turn = Chat(assistant).say("add 2 v-neck tee in large", "check out")
            shop.intercept = lambda _: Answer("", 503)
            down = Chat(assistant).say("add the v-neck tee in large", "check out")

    assert (turn.cart.subtotal, turn.checkout_url) == (20, f"{shop.url}/kasse/?session=t1")
    assert shop.cart == [{"id": 8, "quantity": 2, "variation": [{"attribute": "pa_size", "value": "large"}], "key": 0}]
    assert not down.checkout_url and "Your cart is kept" in down.reply


def test_an_agent_is_sent_on_to_the_shop(live, chat, tmp_path):
    variant = chat.say("Harbour Mug").products[0].variant_id
    with TestClient(create_app(load_settings(store=tmp_path)), "http://localhost") as server:
        lines = [{"item": {"id": f"1/{variant}"}, "quantity": 2}]
        made = server.post("/ucp/checkout-sessions", json={"line_items": lines}).json()
        completed = server.post(f"/ucp/checkout-sessions/{made['id']}/complete", json={}).json()
        framers = server.get("/").headers["content-security-policy"]

    assert {(own["status"], own["continue_url"]) for own in (made, completed)} == {
        ("requires_escalation", live.link_for(1, 2))
    }
    assert framers.endswith(live.url) and not list_orders(tmp_path)


@woocommerce
@pytest.mark.parametrize(
    "messages",
    [
        ["where is order #1045? I used pat@example.com."],
        ["where is my order?", "1045", "it's pat@example.com"],
        ["where is my order?", "PAT@example.com", "order 1045"],
        ["has my parcel shipped?", "I think it was 1045", "pat@example.com"],
        ["track order 1045", "pat@example.com"],
        ["I ordered 2 mugs on 3 May 2030, 1045, pat@example.com"],
        ["1045 pta@example.com", "sorry, pat@example.com"],
    ],
)
def test_a_number_and_its_email_give_the_status(chat, messages):
    assert chat.say(*messages).reply == "Order 1045, of 2030-03-04: it is being prepared."


@woocommerce
def test_a_wrong_email_is_answered_as_a_missing_order_is(chat):
    wrong, missing = (Chat(chat.assistant).say(f"order {number}, sam@example.com") for number in (1045, 1046))

    assert wrong.reply == missing.reply and "can't find" in wrong.reply


@woocommerce
@pytest.mark.parametrize("guess", ["order 1045 a{n}@example.com", "order 200{n} pat@example.com"])
def test_tries_are_limited_across_conversations(live, chat, guess):
    for n in range(5):
        Chat(chat.assistant).say(guess.format(n=n))
    live.requests.clear()

    assert "too many tries" in chat.say("order 1045 pat@example.com").reply and not live.requests


@woocommerce
def test_no_address_reaches_a_reply_a_model_the_thread_or_the_log(chat, caplog):
    caplog.set_level(logging.DEBUG, "shelftalk")
    looked_up = chat.lead("order 1045, pat@example.com")
    assert not chat.model.prompts and "being prepared" in looked_up.reply
    chat.lead("thanks, write to pat@example.com")

    seen = f"{chat.told} {caplog.text} {chat.assistant.view(chat.thread)} {looked_up}".lower()
    assert "[email]" in chat.told and "example.com" not in seen and "hidden lane" not in seen


@woocommerce
def test_the_keys_follow_no_redirect(live, chat):
    with Site() as elsewhere:
        live.intercept = lambda request: Answer("", 302, {"location": f"{elsewhere.url}/?{request.path}"})

        assert "can't look orders up" in chat.say("order 1045 pat@example.com").reply and not elsewhere.requests


@pytest.mark.parametrize("live", [Shopify], indirect=True)
@pytest.mark.parametrize("message", ["where is my order?", "order 1045 pat@example.com", "cancel my order"])
def test_otherwise_the_account_page_is_linked_to(live, chat, message):
    assert chat.say(message).reply.endswith(f"{live.url}/account")


@woocommerce
@pytest.mark.parametrize(
    "message", ["I want to order 2 mugs, my email is pat@example.com", "when would my order arrive?"]
)
def test_what_is_yet_to_be_ordered_is_not_looked_up(chat, message):
    assert "order" not in chat.say(message).intents


@woocommerce
def test_a_fault_at_the_shop_is_not_the_shoppers_and_costs_no_try(live, chat):
    live.intercept = lambda request: "/v3/" in request.path and Answer({"code": "rest_no_route"}, 404)

    assert all("can't look orders up" in chat.say("order 1045 pat@example.com").reply for _ in range(7))


def test_the_link_can_be_asked_for_again(live, chat):
    assert chat.say("add the Harbour Mug", "check out", "send me the link again").checkout_url == live.link_for(1, 1)


@pytest.mark.parametrize("live", [Shopify], indirect=True)
def test_a_product_that_could_not_be_found_in_time_is_not_called_sold_out(live, chat):
    live.goods = dict.fromkeys(range(10, 1100), ("Cup", 100, True)) | live.goods
    live.intercept = lambda request: request.path.startswith("/products/") and Answer("<html>Are you human?")

    assert "last checked" in chat.say("add the Harbour Mug", "check out").reply
