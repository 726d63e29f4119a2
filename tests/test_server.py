import json
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from conftest import GEAR, shelftalk
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st
from servers import serving
from wire import Wire

from shelftalk import Turn, import_catalog, list_orders
from shelftalk.server import storefront
from shelftalk.server.app import create_app
from shelftalk.server.monitoring import JsonLines
from shelftalk.settings import load_settings

TOKEN = "a token of sixteen characters"
MERCHANT = {"authorization": f"Bearer {TOKEN}"}
MITT = {"id": "mitt", "variant_id": "mitt-M-Black"}


@pytest.fixture
def opened(tmp_path):
    import_catalog(GEAR, tmp_path)
    with ExitStack() as stack:

        def open_client(address="127.0.0.1", **chosen):
            app = create_app(load_settings(store=tmp_path, **chosen), on_loopback=True)
            return stack.enter_context(TestClient(app, "http://localhost", client=(address, 1)))

        yield open_client


@pytest.fixture
def client(opened):
    return opened(merchant_token=TOKEN)


def say(client, message, thread=None):
    return client.post("/api/chat", json={"message": message, "thread_id": thread}).json()


def act(client, thread, kind, **fields):
    return client.post(f"/api/threads/{thread}/actions", json={"type": kind, **fields}).json()


def texts(turn):
    return {preference["text"] for preference in turn["preferences"]}


def test_a_conversation_to_an_order(client):
    thread = say(client, "a helmet under $100")["thread_id"]
    turns = [say(client, text, thread) for text in ("size M", "add the first one", "check out", "yes")]

    assert all(set(turn) == set(Turn.model_fields) for turn in turns)
    assert (len(thread), turns[-1]["order"]["total"]) == (32, 99)


def test_only_issued_threads_are_served_and_none_is_listed(client):
    client.app.state.storefront.assistant.send("helmets", "from-the-terminal")

    for thread in ("a1", "from-the-terminal", "nul\0"):
        assert client.post("/api/chat", json={"message": "hi", "thread_id": thread}).status_code == 404
    assert "did not issue" in client.get("/api/threads/from-the-terminal").json()["error"]
    assert client.delete("/api/threads/from-the-terminal").status_code == 404
    assert client.get("/api/threads").status_code == 405


@pytest.mark.parametrize(
    ("body", "status", "why"),
    [
        (b'{"message": " "}', 400, "message: it is empty"),
        (b'{"message": "a", "limit": 51}', 400, "limit"),
        (b'{"message": "\\ud800"}', 400, "message"),
        (json.dumps({"message": "a" * 4001}).encode(), 400, "4000"),
        (b"[1]", 400, "JSON object"),
        (b"{", 400, "JSON object"),
        (b"[" * 60_000, 400, ""),
        (b" " * 65_537, 413, "65,536 bytes"),
        (iter([b" " * 40_000] * 2), 413, "65,536 bytes"),
    ],
    ids=range(9),
)
def test_a_bad_request_is_told_why(client, body, status, why):
    response = client.post("/api/chat", content=body, headers={"content-type": "application/json"})

    assert (response.status_code, list(response.json())) == (status, ["error"])
    assert why in response.json()["error"]


def test_no_json_breaks_a_route(client):
    thread = say(client, "gloves")["thread_id"]
    paths = ["/api/chat", f"/api/threads/{thread}/actions", "/ucp/carts", "/ucp/checkout-sessions"]
    paths += [f"/ucp/catalog/{name}" for name in ("search", "lookup", "product")]
    names = "message type id ids variant_id quantity query filters price max categories line_items item cart_id text"
    leaves = st.none() | st.integers() | st.text() | st.sampled_from(["add", "forget", "mitt", "mitt/mitt-M-Black"])
    keys = st.sampled_from(names.split())
    values = st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner), max_leaves=8
    )

    @settings(max_examples=250)
    @given(st.sampled_from(paths), st.dictionaries(keys, values))
    def post(path, body):
        assert client.post(path, json=body).status_code in (200, 201, 400)

    post()


def test_events_give_the_steps_and_then_the_turn(client):
    response = client.post("/api/chat/stream", json={"message": "gloves"})
    events = [[line.partition(": ")[2] for line in event.splitlines()] for event in response.text.split("\n\n")[:-1]]

    assert response.headers["content-type"].startswith("text/event-stream")
    assert [name for name, _ in events] == ["step"] * 5 + ["turn"]
    assert json.loads(events[-1][1])["total"] == 2
    assert client.post("/api/chat/stream", json={"message": "hi", "thread_id": "a1"}).status_code == 404


def test_a_key_gets_one_turn_and_what_is_kept_is_masked(client):
    thread = client.post("/api/threads").json()
    body = thread | {"message": "add the Glide Wax. I'm al@example.com"}
    first, second = (client.post("/api/chat", json=body, headers={"Idempotency-Key": "k"}) for _ in range(2))
    transcript = client.get(f"/api/threads/{thread['thread_id']}/transcript")

    assert first.json() == second.json() == transcript.json()["turns"][0]["turn"]
    assert transcript.json()["view"]["turns"] == 1 and "al@example.com" not in transcript.text


def test_a_chip_takes_back_one_preference_only(client):
    thread = say(client, "helmets between $90 and $300, no Vantor")["thread_id"]

    assert texts(act(client, thread, "forget", text="at least $90")) == {"helmet", "up to $300", "no Vantor"}
    assert "at least $90" in texts(say(client, "undo", thread))


def test_buttons_fill_the_cart_at_the_catalogs_prices(client):
    thread = client.post("/api/threads").json()["thread_id"]

    assert "price" in act(client, thread, "add", **MITT, price=1)["error"]
    assert "sold out" in act(client, thread, "add", id="dome", variant_id="dome-M-White")["reply"]
    assert act(client, thread, "add", id="ghost", variant_id="x")["cart"]["lines"] == []
    assert act(client, thread, "add", **MITT, quantity=2)["cart"]["subtotal"] == 79.9
    assert "only have 4" in act(client, thread, "set_quantity", **MITT, quantity=5)["reply"]
    assert act(client, thread, "set_quantity", **MITT, quantity=0)["cart"]["lines"] == []


def test_a_yes_in_one_tab_cannot_order_what_another_tab_changed(client, tmp_path):
    thread = say(client, "add the Glide Wax")["thread_id"]
    seen = act(client, thread, "check_out")["summary_id"]
    act(client, thread, "add", **MITT)
    act(client, thread, "check_out")

    typed = client.post("/api/chat", json={"message": "yes", "thread_id": thread, "summary_id": seen}).json()
    assert typed["order"] is None
    refused = act(client, thread, "confirm", summary_id=seen)
    turns = [act(client, thread, "confirm", summary_id=refused["summary_id"]) for _ in range(2)]

    assert (refused["order"], refused["awaiting_confirmation"]) == (None, True)
    assert (turns[0]["order"]["total"], turns[1]["order"], len(list_orders(tmp_path))) == (52.45, None, 1)
    assert "1001" not in act(client, say(client, "hi")["thread_id"], "confirm", summary_id=seen)["reply"]


def test_messages_at_once_on_one_thread_all_count(client):
    thread = say(client, "gloves")["thread_id"]
    with ThreadPoolExecutor(12) as pool:
        turns = list(pool.map(lambda _: act(client, thread, "add", id="liner", variant_id="liner-M-Red"), range(12)))

    assert sorted(turn["cart"]["lines"][0]["quantity"] for turn in turns) == list(range(1, 13))


def test_a_deleted_thread_is_gone_and_its_order_stays(client, tmp_path):
    thread = say(client, "add the Glide Wax and check out")["thread_id"]
    say(client, "yes", thread)

    assert client.delete(f"/api/threads/{thread}").status_code == 204
    assert client.get(f"/api/threads/{thread}").status_code == 404
    assert client.app.state.storefront.assistant.view(thread).messages == []
    assert len(list_orders(tmp_path)) == 1


def test_an_old_thread_expires(client, monkeypatch):
    front, thread, now = client.app.state.storefront, say(client, "gloves")["thread_id"], storefront.time()
    front.assistant.send("gloves", "from-the-terminal")
    assert front.sweep() == 0
    monkeypatch.setattr(storefront, "time", lambda: now + 30.01 * 24 * 3600)

    assert "expired" in say(client, "hi", thread)["error"]
    assert (front.sweep(), front.assistant.view(thread).messages) == (1, [])
    assert front.assistant.view("from-the-terminal").messages


def test_the_merchants_routes_are_off_without_a_token_and_shut_with_a_wrong_one(opened):
    off, on = opened("203.0.113.7"), opened(merchant_token=TOKEN)

    for method, path in (("GET", "/api/orders"), ("POST", "/api/catalog"), ("GET", "/metrics")):
        assert off.request(method, path, headers={"authorization": "Bearer "}).status_code == 404
        assert on.request(method, path, headers={"authorization": "Bearer wrong"}).status_code == 401


def test_the_merchant_updates_prices_and_reads_orders(client):
    thread = say(client, "add the Glide Wax")["thread_id"]
    updated = client.post("/api/catalog?filename=p.csv", content="id,price\nwax,15" + "\n" * 70_000, headers=MERCHANT)
    broken = client.post("/api/catalog?filename=p.csv&merge=false", content="a,b\n1,2", headers=MERCHANT)

    assert (updated.json()["products"], broken.status_code) == (6, 400)
    assert broken.json()["error"].startswith("p.csv")
    in_euros = {"content": "id,price\nwax,€15", "headers": MERCHANT}
    statuses = [
        client.post(f"/api/catalog?filename=p.csv{own}", **in_euros).status_code for own in ("", "&currency=USD")
    ]
    assert statuses == [400, 200]
    assert client.post("/api/catalog?filename=../p.csv", content="x", headers=MERCHANT).status_code == 400
    assert "now costs $15" in say(client, "check out", thread)["reply"]
    say(client, "yes", thread)
    assert [order["total"] for order in client.get("/api/orders", headers=MERCHANT).json()] == [15]
    assert client.get("/api/orders?after=1001", headers=MERCHANT).json() == []


def test_only_allowed_origins_and_hosts_get_in(opened):
    client = opened(allowed_origins="https://shop.example", public_url="https://ask.example")

    def post(**headers):
        return client.post("/api/chat", json={"message": "hi"}, headers=headers)

    assert post(origin="https://shop.example").headers["access-control-allow-origin"] == "https://shop.example"
    assert [post(origin=own).status_code for own in ("http://localhost", "https://shop.example.evil", "null")] == [
        200,
        403,
        403,
    ]
    assert [post(host=own).status_code for own in ("ask.example", "[::1]:80", "rebound.example")] == [200, 200, 421]
    policy = client.get("/").headers["content-security-policy"]
    assert policy.endswith("frame-ancestors 'self' https://shop.example") and "unsafe" not in policy


def test_a_stranger_is_limited_by_default_and_this_machine_only_when_asked(opened):
    def statuses(client, count):
        return [client.get("/api/product?id=wax").status_code for _ in range(count)]

    limited = opened(rate_limit=3)
    assert statuses(limited, 4) == [200, 200, 200, 429]
    assert int(limited.get("/").headers["retry-after"]) > 0 and limited.get("/healthz").is_success
    assert 429 in statuses(opened("203.0.113.7"), 130)
    assert 429 not in statuses(opened(), 130)


def test_past_the_days_tokens_the_rules_carry_on_in_every_worker(opened, monkeypatch):
    with Wire(lambda _: "Here you are.") as wire:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{wire.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        first, second = (say(opened(model="openai:mock", daily_tokens=1), "helmets") for _ in range(2))

    assert (first["usage"]["model_calls"], second["usage"]["model_calls"], len(wire.requests)) == (2, 0, 2)
    assert second["total"] == 3 and "day's tokens" in second["usage"]["fallback_reasons"]["write"]


def test_logs_and_metrics_hold_no_text_and_no_thread_id(opened, caplog, monkeypatch):
    caplog.set_level(logging.INFO, "shelftalk")
    client = opened()
    thread = say(client, "gloves for Zebedee")["thread_id"]
    client.get(f"/api/threads/{thread}")
    monkeypatch.setattr("shelftalk.graph_nodes.wording.write", lambda *_, **__: int("Zebedee"))
    assert "our side" in say(client, "gloves", thread)["error"]
    monkeypatch.undo()
    lines = [json.loads(JsonLines().format(record)) for record in caplog.records if record.name.startswith("shelftalk")]
    metrics = client.get("/metrics").text

    assert {"turn", "request", "Unexpected ValueError"} <= {line["event"] for line in lines}
    assert 'shelftalk_turn_seconds_count{intent="search"}' in metrics
    assert not any(secret in f"{lines}{metrics}" for secret in ("Zebedee", thread))
    say(opened(log_messages=True), "gloves for Zebedee")
    assert "Zebedee" in "".join(map(JsonLines().format, caplog.records))


def test_each_opening_suggestion_works(client):
    for text in client.get("/api/store").json()["suggestions"]:
        assert say(client, text)["total"] > 0, text


def test_the_openapi_page_describes_the_turn(client):
    assert "Turn" in client.get("/openapi.json").json()["components"]["schemas"]
    assert client.get("/docs").is_success and client.get("/static/swagger/swagger-ui-bundle.js").is_success


@pytest.mark.sqlite
def test_two_workers_share_a_sqlite_store_and_their_metrics(tmp_path):
    import_catalog(GEAR, tmp_path)
    with serving("--store", tmp_path, "--workers", 2) as server, ThreadPoolExecutor(8) as pool:
        thread = httpx.post(f"{server.url}/api/threads").json()["thread_id"]
        adding = {"type": "add", "id": "liner", "variant_id": "liner-M-Red"}
        list(
            pool.map(
                lambda _: httpx.post(f"{server.url}/api/threads/{thread}/actions", json=adding, timeout=60), range(40)
            )
        )

        assert httpx.get(f"{server.url}/api/threads/{thread}").json()["cart"]["lines"][0]["quantity"] == 40
        assert 'shelftalk_turn_seconds_count{intent="cart"} 40' in httpx.get(f"{server.url}/metrics").text
        taken = shelftalk("serve", "--store", tmp_path, "--port", server.url.rpartition(":")[2])
    assert taken.returncode and b"Choose another --host or --port" in taken.stderr and b"Traceback" not in taken.stderr
