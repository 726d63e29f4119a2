import csv
import io
import json
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest
from conftest import GEAR, TO_FORMAT_1, Chat, cart, shelftalk, write_csv
from langchain_core.messages import HumanMessage
from langgraph.types import Command
from standardwebhooks import Webhook
from wire import Failure, Wire

from shelftalk import Assistant, ShelftalkError, export_catalog, import_catalog, list_orders
from shelftalk.catalog_db import catalog
from shelftalk.catalog_db.orders import OrderBook

MITTS = "add 2 of the Summit Over Mitt in medium"
SECRET = "a secret of at least 24 characters"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


def stock(store, variant="mitt-M-Black"):
    variants = (own for line in export_catalog(store) for own in json.loads(line)["variants"])
    return next(own["stock"] for own in variants if own["id"] == variant)


def reimport(store, **changes):
    import_catalog([row | changes for row in GEAR], store)


@pytest.mark.parametrize("yes", ["yes", "Yes please!", "ok, go ahead", "confirm", "yep, place the order"])
def test_a_clear_yes_to_the_summary_places_the_order_once(gear, store, yes):
    summary = gear.say(MITTS, "I'm ready to check out")
    assert (summary.awaiting_confirmation, summary.order, list_orders(store)) == (True, None, [])
    assert "$79.90" in summary.reply

    turn = gear.say(yes)
    assert (turn.order["id"], turn.order["total"], turn.cart.lines) == ("1001", 79.9, [])
    assert "haven't been charged" in turn.reply
    assert gear.say(yes).order is None
    assert (len(list_orders(store)), stock(store)) == (1, 2)


@pytest.mark.parametrize(
    "message",
    ["no", "not yet", "yes?", "yes but make it one", "yes if shipping is free", "thanks", "ok wait", "hmm", "yes 👎"],
)
def test_any_other_message_leaves_it_unplaced_and_a_later_yes_does_too(gear, store, message):
    gear.say(MITTS, "check out")

    assert not gear.say(message).awaiting_confirmation
    assert gear.say("yes").cart.lines
    assert list_orders(store) == []


def test_another_message_is_answered_normally(gear):
    assert len(gear.say(MITTS, "check out", "show me helmets").products) == 3


def test_checkout_waits_for_a_missing_size(gear):
    turn = gear.say(MITTS, "add the Shell Helmet and check out")

    assert (turn.awaiting_confirmation, turn.question.attribute) == (False, "size")


@pytest.mark.parametrize(("answer", "placed"), [("yes", 1), (True, 1), ("no", 0), (False, 0), ({"yes": True}, 0)])
def test_a_client_may_resume_the_interrupt(gear, store, answer, placed):
    gear.say(MITTS)
    graph, config = gear.assistant.graph, {"configurable": {"thread_id": gear.thread}}
    waiting = graph.invoke({"messages": [HumanMessage("check out")]}, config)
    assert waiting["__interrupt__"][0].value["summary"] == waiting["turn"]["reply"]

    done = graph.invoke(Command(resume=answer), config)
    assert (bool(done["turn"]["order"]), len(list_orders(store))) == (bool(placed), placed)
    assert "__interrupt__" not in done


def test_a_replay_from_an_earlier_checkpoint_orders_nothing_more(gear, store):
    gear.say(MITTS, "check out")
    graph = gear.assistant.graph
    waiting = graph.get_state({"configurable": {"thread_id": gear.thread}}).config
    gear.say("yes")
    turn = graph.invoke({"messages": [HumanMessage("yes")]}, waiting)["turn"]

    assert "already ordered" in turn["reply"]
    assert (len(list_orders(store)), stock(store)) == (1, 2)


@pytest.mark.parametrize(("change", "total"), [({"price": "50"}, 100), ({"stock": "1"}, Decimal("39.95"))])
def test_a_change_of_price_or_stock_needs_a_new_yes(gear, store, change, total):
    gear.say(MITTS, "check out")
    reimport(store, **change)
    turn = gear.say("yes")
    assert (turn.order, turn.awaiting_confirmation, turn.cart.subtotal) == (None, True, total)

    assert gear.say("yes").order["total"] == float(total)


def test_a_change_in_the_moment_before_the_order_is_caught_too(gear, store, monkeypatch):
    gear.say(MITTS, "check out")
    place = OrderBook.place

    def after_an_import(*arguments):
        monkeypatch.undo()
        reimport(store, price="50")
        return place(*arguments)

    monkeypatch.setattr(OrderBook, "place", after_an_import)
    turn = gear.say("yes")

    assert (turn.order, turn.awaiting_confirmation, turn.cart.subtotal) == (None, True, 100)


@pytest.mark.sqlite
def test_a_locked_store_orders_nothing_and_keeps_the_summary(gear, store, monkeypatch):
    monkeypatch.setattr(catalog, "LOCK_WAIT_S", 0.05)
    with Assistant(store) as assistant, closing(sqlite3.connect(store / "catalog.db")) as other:
        chat = Chat(assistant)
        chat.say(MITTS, "check out")
        other.execute("BEGIN IMMEDIATE")
        assert "nothing is ordered yet" in chat.say("yes").reply
        other.rollback()
        assert chat.say("yes").order


def test_what_another_shopper_bought_is_served_from_no_cache(gear):
    other = Chat(gear.assistant)
    assert other.say("wax").products[0].id == "wax"
    gear.say("add the Glide Wax", "check out", "yes")

    assert "wax" not in [card.id for card in Chat(gear.assistant).say("wax").products]
    assert "sold out" in other.say("add the first one").reply


def test_a_shopper_sees_and_cancels_only_their_own_orders(gear, store):
    gear.say(MITTS, "check out", "yes")
    assert "no order 1001" in Chat(gear.assistant).say("cancel order 1001").reply
    assert "1001" in gear.say("where is my order?").reply
    assert gear.say("can I cancel my order?").question.options == ["yes", "no"]
    assert (list_orders(store)[0].status, stock(store)) == ("placed", 2)

    assert "is cancelled" in gear.say("yes").reply
    gear.say("cancel my order")
    assert (list_orders(store)[0].status, stock(store)) == ("cancelled", 4)


def test_after_an_import_a_cancellation_leaves_the_merchants_count(gear, store):
    gear.say(MITTS, "check out", "yes")
    reimport(store, stock="7")
    gear.say("cancel my order", "yes")

    assert (list_orders(store)[0].status, stock(store)) == ("cancelled", 7)


def test_orders_are_listed_and_exported_with_text_kept_as_text(shop, store):
    shop([{"id": "x", "title": "=Sum Mug", "price": "4.10"}]).say("a mug", "add 3 of the first one", "check out", "yes")
    (row,) = csv.DictReader(io.StringIO(shelftalk("orders", "--store", store, "--csv").stdout.decode()))

    assert (row["title"], row["amount"]) == ("'=Sum Mug", "12.30")
    assert json.loads(shelftalk("orders", "--store", store, "--json").stdout)["total"] == 12.3
    assert b"$12.30" in shelftalk("orders", "--store", store).stdout


def ordered(store, settings, rows):
    import_catalog(write_csv(store.parent / "rows.csv", rows), store)
    (store / "shop.toml").write_text(settings)
    with Assistant(store) as assistant:
        return Chat(assistant).say("mugs", "add 2 of the first one and the second one", "check out", "yes")


NUMBERED = [{"id": 41, "title": "Red Mug", "price": 4}, {"id": 42, "title": "Blue Mug", "price": 5}]
BY_SKU = [{"sku": "77", "title": "Red Mug", "price": 4}, {"sku": "a&b/c", "title": "Blue Mug", "price": 5}]


@pytest.mark.parametrize(
    ("settings", "rows", "links"),
    [
        ('shopify_url = "https://example.com/"', NUMBERED, ["https://example.com/cart/41:2,42:1"]),
        (
            'woocommerce_url = "https://example.com"',
            NUMBERED,
            ["https://example.com/?add-to-cart=41&quantity=2", "https://example.com/?add-to-cart=42&quantity=1"],
        ),
        ('shopify_url = "https://example.com"', BY_SKU, []),
        (
            'shopify_url = "https://example.com"\ncheckout_url = "https://example.com/pay?o={order}&i={skus}"',
            BY_SKU,
            ["https://example.com/pay?o=1001&i=77:2,a%26b%2Fc:1"],
        ),
    ],
)
def test_the_shopper_is_handed_to_the_merchant_where_the_ids_allow(store, settings, rows, links):
    turn = ordered(store, settings, rows)

    assert turn.order["links"] == links
    assert all(link in turn.reply for link in links)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ('shopify_url = "javascript:alert(1)"', "not an http"),
        ('checkout_url = "https://example.com/{order.__class__}"', "may have only"),
        ('webhook_url = "https://example.com"', "SHELFTALK_WEBHOOK_SECRET"),
        ('contacts = "x"', "contacts"),
    ],
)
def test_a_bad_shop_file_is_refused(store, settings, cause):
    with pytest.raises(ShelftalkError, match=cause):
        ordered(store, settings, NUMBERED)


def test_a_request_for_a_person_gets_the_contact(gear, store):
    (store / "shop.toml").write_text('contact = "help@example.com"')
    with Assistant(store) as assistant:
        assert "help@example.com" in assistant.send("can I speak to a real person?").reply


def test_the_webhook_is_signed_and_sent_until_it_is_taken(store, monkeypatch):
    monkeypatch.setenv("SHELFTALK_WEBHOOK_SECRET", SECRET)
    with Wire([Failure(503), Failure(503), {}, {}]) as wire:
        turn = ordered(store, f'webhook_url = "{wire.url}/orders"', NUMBERED)
        assert turn.order["webhook"] == "waiting" and "keep trying" in turn.reply
        with Assistant(store) as assistant:
            assistant.send("cancel my order", turn.thread_id)
            assistant.send("yes", turn.thread_id)

        assert shelftalk("orders", "--store", store, "--deliver").returncode == 1
        assert shelftalk("orders", "--store", store, "--deliver").returncode == 0

    events = [Webhook(SECRET.encode()).verify(own["raw"], dict(own["headers"])) for own in wire.requests]
    assert [event["type"] for event in events] == ["order.placed"] * 3 + ["order.cancelled"]
    assert len({own["headers"]["webhook-id"] for own in wire.requests}) == 2
    assert (events[0]["data"]["total"], list_orders(store)[0].webhook) == (13, "delivered")


@pytest.mark.sqlite
def test_a_store_of_format_1_opens_whole_and_takes_orders(gear, store):
    gear.say("gloves under $50")
    before = list(export_catalog(store))
    with closing(sqlite3.connect(store / "catalog.db")) as database:
        database.executescript(TO_FORMAT_1)
    with Assistant(store) as assistant:
        assert list(export_catalog(store)) == before
        assert len(assistant.preferences(gear.thread)) == 2
        assert cart(assistant.send(MITTS, gear.thread)) == ["2 mitt M Black"]
        assert [assistant.send(message, gear.thread) for message in ("check out", "yes")][-1].order


def test_cancelling_a_part_of_an_order_only_offers_the_whole(gear):
    gear.say(MITTS, "add the Glide Wax", "check out", "yes")

    turn = gear.say("cancel the wax in my order")

    assert "only a whole order" in turn.reply and turn.question.options == ["yes", "no"]
    assert "cancelled" not in gear.say("where is my order?").reply
