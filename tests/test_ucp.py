"""With --ucp-schemas, every response is also checked against the protocol's own schemas."""

import json
import logging
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from conftest import GEAR
from fastapi.testclient import TestClient
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from shelftalk import Assistant, import_catalog, list_orders
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings

SCHEMAS = {
    "/.well-known/ucp": "discovery/profile_schema.json#/$defs/business_profile",
    "/ucp/catalog/search": "schemas/shopping/catalog_search.json#/$defs/search_response",
    "/ucp/catalog/lookup": "schemas/shopping/catalog_lookup.json#/$defs/lookup_response",
    "/ucp/catalog/product": "schemas/shopping/catalog_lookup.json#/$defs/get_product_response",
    "/ucp/carts": "schemas/shopping/cart.json",
    "/ucp/checkout-sessions": "schemas/shopping/checkout.json",
}
MITT, WAX = "mitt/mitt-M-Black", "wax"
LATER = "2026-08-25"
BUYER = {"first_name": "Quillon", "last_name": "Zarathe", "email": "qz@example.com", "phone_number": "+15550104477"}


def checker(folder):
    files = {path.as_uri(): json.loads(path.read_text()) for path in folder.rglob("*.json") if "schema" in str(path)}
    # They refer to each other by their paths, which their ids do not follow.
    schemas = {uri: own | {"$id": uri} for uri, own in files.items() if "$schema" in own}
    registry = Registry().with_resources((uri, Resource.from_contents(own)) for uri, own in schemas.items())

    def check(response):
        if "json" not in response.headers.get("content-type", ""):
            return
        body, path = json.loads(response.read() or "{}"), response.url.path.replace(f"/{LATER}", "")
        if "code" in body:  # a protocol error, for which there is no schema
            return
        if name := next((own for start, own in SCHEMAS.items() if path.startswith(start)), None):
            name = "schemas/shopping/types/error_response.json" if body["ucp"].get("status") == "error" else name
            Draft202012Validator({"$ref": f"{folder.as_uri()}/{name}"}, registry=registry).validate(body)

    return check


@pytest.fixture
def serve(tmp_path, request):
    """Serves these rows, with this `shop.toml`."""

    def serve(rows, shop="", **options):
        import_catalog(rows, tmp_path, **options)
        (tmp_path / "shop.toml").write_text(shop)
        client = stack.enter_context(TestClient(create_app(load_settings(store=tmp_path, log_messages=True))))
        if folder := request.config.getoption("--ucp-schemas"):
            client.event_hooks = {"response": [checker(Path(folder).resolve())]}
        return client

    with ExitStack() as stack:
        yield serve


@pytest.fixture
def client(serve):
    pictured = {"image": "https://example.com/a b.png", "url": "javascript:alert(1)"}
    return serve([row | pictured for row in GEAR], 'checkout_url = "https://example.com/pay/{order}"')


def lines(*items):
    return {"line_items": [{"item": {"id": own, "price": 1}, "quantity": quantity} for own, quantity in items]}


def total(body):
    return next(own["amount"] for own in body["totals"] if own["type"] == "total")


def codes(body):
    return [own["code"] for own in body["messages"] if own["type"] != "info"]


def search(client, **request):
    return client.post("/ucp/catalog/search", json=request).json()


def ids(body):
    return sorted(product["id"] for product in body["products"])


def test_the_profile_leads_to_the_service(client):
    ucp = client.get("/.well-known/ucp").json()["ucp"]

    assert ucp["services"]["dev.ucp.shopping"][0]["endpoint"] == "http://testserver/ucp"
    assert (ucp["version"], len(ucp["capabilities"])) == ("2026-04-08", 4)


def test_search_obeys_words_and_filters_and_relaxes_nothing(client):
    found = search(client, query="helmets in size M, not Vantor")
    (product,) = found["products"]

    assert [(own["id"], own["price"]["amount"]) for own in product["variants"]] == [("shell/shell-M-White", 9900)]
    assert product["media"][0]["url"] == "https://example.com/a%20b.png" and "url" not in product
    assert ids(search(client, filters={"categories": ["Helmets", "Care"], "price": {"min": 1251, "max": 8999}})) == [
        "dome"
    ]
    assert ids(search(client, query="helmets under $90", filters={"price": {"max": 10**30}})) == ["dome"]
    assert ids(search(client, query="wax")) == ["wax"]
    for nothing in ({"query": "helmets under $5"}, {"filters": {"categories": ["Sofas"]}}, {"query": "zzyzx qwop"}):
        assert search(client, **nothing)["products"] == [], nothing
    assert codes(search(client, filters={"price": {"max": 5}}, context={"currency": "EUR"})) == ["currency_unsupported"]


def test_pages_cover_the_matches_once(client):
    pages = [search(client, pagination={"limit": 4})]
    pages.append(search(client, pagination={"limit": 4, "cursor": pages[0]["pagination"]["cursor"]}))

    assert sorted(ids(pages[0]) + ids(pages[1])) == sorted({row["id"] for row in GEAR})
    assert pages[1]["pagination"] == {"has_next_page": False, "total_count": 6}
    assert search(client, pagination={"cursor": "600"})["products"] == []


def test_look_up_says_which_id_led_to_which_variant(client):
    found = client.post("/ucp/catalog/lookup", json={"ids": ["mitt", MITT, "dome/dome-M-White", "ghost"]}).json()
    variants = [own for product in found["products"] for own in product["variants"]]

    assert [own["inputs"][0]["match"] for own in variants] == ["featured", "exact", "exact"]
    assert (variants[2]["availability"]["available"], found["messages"][0]["content"]) == (False, "ghost")


def test_a_look_up_of_too_many_ids_is_too_large(client):
    most, more = (client.post("/ucp/catalog/lookup", json={"ids": [WAX] * count}) for count in (100, 101))

    assert (most.status_code, more.status_code, codes(more.json())) == (200, 400, ["request_too_large"])


def test_a_products_options_say_what_can_be_had(client):
    chosen = [{"name": "size", "label": "L"}, {"name": "color", "label": "Grey"}]
    request = {"id": "liner", "selected": chosen, "preferences": ["color", "size"]}
    product = client.post("/ucp/catalog/product", json=request).json()["product"]
    sizes = next(own["values"] for own in product["options"] if own["name"] == "size")

    assert (product["selected"], product["variants"][0]["id"]) == (chosen[1:], "liner/liner-M-Grey")
    assert [own["exists"] for own in sizes] == [True, False]
    assert codes(client.post("/ucp/catalog/product", json={"id": "ghost"}).json()) == ["not_found"]


def test_a_cart_becomes_a_checkout_and_one_order(client, tmp_path):
    created = client.post("/ucp/carts", json=lines((WAX, 1)))
    cart = client.put(f"/ucp/carts/{created.json()['id']}", json=lines((MITT, 1), (MITT, 1))).json()
    checkouts = [client.post("/ucp/checkout-sessions", json={"cart_id": cart["id"]}).json() for _ in range(2)]
    at = f"/ucp/checkout-sessions/{checkouts[0]['id']}"
    assert (created.status_code, checkouts[0]["status"], list_orders(tmp_path)) == (201, "ready_for_complete", [])

    done = [client.post(f"{at}/complete", json={"payment": {}}).json() for _ in range(2)]

    assert checkouts[0]["id"] == checkouts[1]["id"]
    assert done[0] == done[1] == client.get(at).json()
    assert (done[0]["status"], total(done[0]), codes(done[0])) == ("completed", 7990, ["payment_required"])
    assert done[0]["order"] == {"id": "1001", "permalink_url": "https://example.com/pay/1001"}
    assert "checkout_closed" in codes(client.put(at, json=lines((WAX, 1))).json())
    assert (client.post(f"{at}/cancel").json()["status"], len(list_orders(tmp_path))) == ("completed", 1)


def test_a_changed_price_needs_a_new_yes_which_a_retry_is_not(client, tmp_path):
    at = f"/ucp/checkout-sessions/{client.post('/ucp/checkout-sessions', json=lines((WAX, 1))).json()['id']}"
    import_catalog([{"id": "wax", "price": 15}], tmp_path, merge=True)

    tries = [client.post(f"{at}/complete").json() for _ in range(2)]

    assert [(own["status"], codes(own), total(own)) for own in tries] == [
        ("incomplete", ["checkout_changed"], 1500)
    ] * 2
    assert client.get(at).json()["status"] == "ready_for_complete"
    assert client.post(f"{at}/complete").json()["status"] == "completed"


def test_a_cart_and_its_checkout_are_ordered_once_between_them(client, tmp_path):
    cart = client.post("/ucp/carts", json=lines((MITT, 1))).json()["id"]
    dropped = client.post("/ucp/checkout-sessions", json={"cart_id": cart}).json()["id"]
    client.post(f"/ucp/checkout-sessions/{dropped}/cancel")
    checkout = client.post("/ucp/checkout-sessions", json={"cart_id": cart}).json()["id"]
    assert "status" not in client.post(f"/ucp/checkout-sessions/{dropped}/complete").json()
    for message in ("check out", "yes"):
        client.post("/api/chat", json={"message": message, "thread_id": cart})

    assert client.post(f"/ucp/checkout-sessions/{checkout}/complete").json()["order"]["id"] == "1001"
    assert (len(list_orders(tmp_path)), codes(client.get(f"/ucp/carts/{cart}").json())) == (1, ["not_found"])


def test_a_key_repeats_its_reply_and_fits_no_other_request(client):
    def create(quantity):
        return client.post("/ucp/carts", json=lines((MITT, quantity)), headers={"idempotency-key": "k" * 36})

    assert create(1).json() == create(1).json()
    refused = create(2)
    assert (refused.status_code, refused.json()["code"]) == (409, "idempotency_conflict") and refused.json()["content"]
    client.delete(f"/api/threads/{(erased := create(1).json()['id'])}")
    assert create(1).json()["id"] != erased


def test_what_cannot_be_had_keeps_a_checkout_from_completing(client, tmp_path):
    wanted = lines((WAX, 1), (MITT, 9), ("dome/dome-M-White", 1), ("shell", 1))
    checkout = client.post("/ucp/checkout-sessions", json=wanted).json()

    assert sorted(codes(checkout)) == ["item_unavailable", "out_of_stock", "quantity_adjusted"]
    assert client.post(f"/ucp/checkout-sessions/{checkout['id']}/complete").json()["status"] == "incomplete"
    assert "id" not in client.post("/ucp/checkout-sessions", json=lines(("ghost", 1))).json()
    assert client.post("/ucp/carts", json=lines((WAX, 0))).status_code == 400
    assert list_orders(tmp_path) == []


@pytest.mark.parametrize("kind", ["carts", "checkout-sessions"])
def test_an_error_is_recoverable_only_when_there_is_something_to_update(client, kind):
    partly, wholly = (client.post(f"/ucp/{kind}", json=lines(("ghost", 1), *more)).json() for more in ([(WAX, 1)], []))

    assert [own["messages"][0]["severity"] for own in (partly, wholly)] == ["recoverable", "unrecoverable"]


def test_what_is_cancelled_or_is_no_checkout_cannot_be_completed(client, tmp_path):
    cart, checkout = (
        client.post(f"/ucp/{kind}", json=lines((WAX, 1))).json()["id"] for kind in ("carts", "checkout-sessions")
    )
    chat = client.post("/api/chat", json={"message": "add the Glide Wax and check out"}).json()["thread_id"]

    assert client.post(f"/ucp/checkout-sessions/{checkout}/cancel").json()["status"] == "canceled"
    for thread in (cart, checkout, chat, "guess"):
        assert client.post(f"/ucp/checkout-sessions/{thread}/complete").json().get("status") != "completed"
    client.post(f"/ucp/carts/{cart}/cancel")
    assert (codes(client.get(f"/ucp/carts/{cart}").json()), list_orders(tmp_path)) == (["not_found"], [])


def test_the_shopper_can_finish_it_in_the_chat(client):
    checkout = client.post("/ucp/checkout-sessions", json=lines((WAX, 1))).json()
    for message in ("check out", "yes"):
        client.post(
            "/api/chat", json={"message": message, "thread_id": checkout["continue_url"].partition("#thread=")[2]}
        )

    assert client.get(f"/ucp/checkout-sessions/{checkout['id']}").json()["status"] == "completed"


def test_a_search_for_all_that_the_store_sells_finds_it(client, tmp_path):
    mugs = [{"id": n, "title": f"Glazed Mug {n}", "category": "Mugs", "price": 5} for n in range(4)]
    import_catalog(mugs, tmp_path)

    found = [client.post("/ucp/catalog/search", json={"query": query}).json() for query in ("mugs", "qwzx")]

    assert [len(body["products"]) for body in found] == [4, 0]


def mug(number, **variant):
    variant |= {"id": f"7{number}", "price": 4, "options": {}}
    return {"id": f"mug{number}", "title": f"Mug {number}", "variants": [variant]}


def exported(tmp_path, *products):
    (path := tmp_path / "mugs.jsonl").write_text("\n".join(map(json.dumps, products)))
    return path


@pytest.mark.parametrize(
    ("shop", "count", "link"),
    [
        ('shopify_url = "https://shop.example.com"', 2, "https://shop.example.com/cart/70:2,71:2"),
        ('woocommerce_url = "https://shop.example.com"', 1, "https://shop.example.com/?add-to-cart=70&quantity=2"),
        ('woocommerce_url = "https://shop.example.com"', 2, "http://testserver/#thread="),
        ('checkout_url = "https://example.com/buy?i={items}&t={total}"', 1, "https://example.com/buy?i=70:2&t=8"),
    ],
)
def test_a_shop_with_a_checkout_of_its_own_is_continued_to(serve, tmp_path, shop, count, link):
    client = serve(exported(tmp_path, mug(0), mug(1)), shop)
    made = client.post("/ucp/checkout-sessions", json=lines(*((f"mug{n}", 2) for n in range(count)))).json()
    at = f"/ucp/checkout-sessions/{made['id']}"

    for own in (made, client.post(f"{at}/complete").json(), client.get(at).json()):
        assert (own["status"], own["messages"][0]["severity"]) == ("requires_escalation", "requires_buyer_input")
        assert own["continue_url"].startswith(link) and "order" not in own
    assert client.put(at, json=lines(("mug0", 1), ("ghost", 1))).json()["status"] == "incomplete"
    assert client.post(f"{at}/complete").json()["status"] == "incomplete"
    assert (client.post(f"{at}/cancel").json()["status"], list_orders(tmp_path)) == ("canceled", [])


@pytest.mark.parametrize(
    "shop",
    [
        "",
        'checkout_url = "https://example.com/pay?amount={total}"',
        'checkout_url = "https://example.com/pay?order={order}&items={skus}"',
        'shopify_url = "https://shop.example.com"',  # whose link needs numeric ids
    ],
)
def test_a_store_whose_shop_cannot_take_the_cart_records_the_order(serve, tmp_path, shop):
    client = serve(GEAR, shop)
    made = client.post("/ucp/checkout-sessions", json=lines((WAX, 1))).json()
    done = client.post(f"/ucp/checkout-sessions/{made['id']}/complete").json()

    assert (made["status"], done["status"], codes(done)) == ("ready_for_complete", "completed", ["payment_required"])
    assert len(list_orders(tmp_path)) == 1 and "expires_at" not in done


def test_an_adjusted_quantity_is_ordered_only_once_it_is_accepted(client, tmp_path):
    made = client.post("/ucp/checkout-sessions", json=lines((WAX, 1), (MITT, 9))).json()
    at = f"/ucp/checkout-sessions/{made['id']}"

    assert ([own["quantity"] for own in made["line_items"]], codes(made)) == ([1, 4], ["quantity_adjusted"])
    assert made["messages"][0]["path"] == "$.line_items[1].quantity"
    assert (client.post(f"{at}/complete").json()["status"], list_orders(tmp_path)) == ("incomplete", [])
    accepted = client.put(at, json=lines((MITT, 4))).json()
    assert (accepted["status"], codes(accepted)) == ("ready_for_complete", [])
    assert total(client.post(f"{at}/complete").json()) == 4 * 3995


def test_a_quantity_follows_how_a_thing_is_sold_and_what_is_left(serve, tmp_path):
    by_six = {"ordering": {"step": 6}}
    mugs = [mug(0, **by_six), mug(1, stock=14, **by_six), mug(2, stock=5, **by_six), mug(3, stock=3)]
    client = serve(exported(tmp_path, *mugs))
    made = client.post("/ucp/carts", json=lines(("mug0", 4), ("mug1", 13), ("mug2", 1), ("mug3", 3))).json()
    import_catalog(exported(tmp_path, *mugs[:3], mug(3, stock=2)), tmp_path)
    later = client.get(f"/ucp/carts/{made['id']}").json()

    assert [[line["quantity"] for line in own["line_items"]] for own in (made, later)] == [[6, 12, 3], [6, 12, 2]]
    assert codes(made) == ["out_of_stock", "quantity_adjusted", "quantity_adjusted"]
    assert codes(later).count("quantity_adjusted") == 3


def test_a_line_in_another_unit_is_refused_and_stays_as_it_was(client):
    def of(quantity, **unit):
        return {"line_items": [{"item": {"id": MITT, "quantity_unit": unit}, "quantity": quantity}]}

    made = client.post(f"/ucp/{LATER}/carts", json=of(2, unit="C62", display_text="each")).json()
    weighed = client.put(f"/ucp/{LATER}/carts/{made['id']}", json=of(3, unit="KGM", display_text="kg")).json()

    assert (codes(made), codes(weighed), weighed["line_items"]) == ([], ["unit_unsupported"], made["line_items"])


def test_the_later_version_has_its_own_profile_and_the_same_carts(client):
    address = client.get("/.well-known/ucp").json()["ucp"]["supported_versions"][LATER]
    ucp = client.get(address).json()["ucp"]
    endpoint = ucp["services"]["dev.ucp.shopping"][0]["endpoint"]
    cart = client.post("/ucp/carts", json=lines((WAX, 1))).json()
    checkout = client.post(f"{endpoint}/checkout-sessions", json={"cart_id": cart["id"]}).json()
    answers = [
        client.post(f"{endpoint}/checkout-sessions/{checkout['id']}/complete"),
        client.post(f"{endpoint}/catalog/search", json={"query": "helmets"}),
        client.post(f"{endpoint}/catalog/lookup", json={"ids": [MITT]}),
        client.post(f"{endpoint}/catalog/product", json={"id": MITT}),
        client.post(f"{endpoint}/carts", json=lines((MITT, 1))),
        client.post(f"{endpoint}/carts", json={}),
        client.get(f"{endpoint}/carts/ghost"),
    ]

    assert (cart["ucp"]["version"], answers[0].json()["status"]) == ("2026-04-08", "completed")
    assert "supported_versions" not in ucp
    for own in (ucp, *(answer.json()["ucp"] for answer in answers)):
        assert {own["version"], *(entry["version"] for (entry,) in own.get("capabilities", {}).values())} == {LATER}


@pytest.mark.parametrize("path", ["/ucp/carts", f"/ucp/{LATER}/checkout-sessions", "/ucp/catalog/search"])
def test_a_declared_version_is_spoken_or_refused(client, path):
    def post(agent):
        return client.post(path, json=lines((WAX, 1)), headers={"ucp-agent": agent})

    refused = post('profile="https://agent.example/p"; version="2099-01-01"')

    assert (refused.status_code, refused.json()["code"]) == (422, "version_unsupported")
    assert LATER in refused.json()["content"] and refused.json()["messages"][0]["severity"] == "unrecoverable"
    assert post(f'profile="https://agent.example/p", version="{LATER}"').json()["ucp"]["version"] == LATER
    assert post('profile="https://agent.example/p;version=3"').is_success


def test_a_checkout_says_when_it_expires_and_links_to_the_shops_pages(serve):
    client = serve(GEAR, '[policy_urls]\nprivacy_policy = "https://example.com/privacy"')

    for kind in ("carts", "checkout-sessions"):
        made = client.post(f"/ucp/{kind}", json=lines((WAX, 1))).json()
        left = datetime.fromisoformat(made["expires_at"]) - datetime.now(UTC)

        assert made["links"] == [{"type": "privacy_policy", "url": "https://example.com/privacy"}]
        assert timedelta(days=29) < left <= timedelta(days=30)
    assert client.get("/policies").status_code == 404


def test_without_pages_the_link_is_to_the_imported_policies(serve, tmp_path):
    (tmp_path / "policies.md").write_text("# Returns\n\nWithin 30 days.")
    client = serve(GEAR, policies=tmp_path / "policies.md")
    (link,) = client.post("/ucp/checkout-sessions", json=lines((WAX, 1))).json()["links"]

    assert client.get(link["url"]).text == "Returns\n\nWithin 30 days."


def test_the_buyer_goes_from_cart_to_checkout_and_an_update_replaces_them(client):
    cart = client.post("/ucp/carts", json=lines((WAX, 1)) | {"buyer": BUYER | {"birthday": "1 May"}}).json()
    other = {"buyer": {"email": "other@example.com"}}
    checkout = client.post("/ucp/checkout-sessions", json={"cart_id": cart["id"]} | other).json()
    at = f"/ucp/checkout-sessions/{checkout['id']}"

    assert cart["buyer"] == checkout["buyer"] == client.get(at).json()["buyer"] == BUYER
    assert client.put(at, json=lines((WAX, 1)) | other).json()["buyer"] == other["buyer"]
    assert "buyer" not in client.put(at, json=lines((WAX, 1))).json()


def tables_naming_the_buyer(store):
    found = set()
    for path in store.glob("*.db"):
        with closing(sqlite3.connect(path)) as connection:
            for (table,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                rows = repr(connection.execute(f'SELECT * FROM "{table}"').fetchall())
                found |= {table for detail in BUYER.values() if detail in rows}
    return found


@pytest.mark.sqlite
@pytest.mark.parametrize("way", ["http", "python"])
def test_the_buyer_is_in_no_log_turn_or_order_and_goes_with_the_thread(client, tmp_path, caplog, way):
    caplog.set_level(logging.DEBUG, "shelftalk")
    sent = lines((WAX, 1)) | {"buyer": BUYER}
    made = client.post("/ucp/checkout-sessions", json=sent, headers={"idempotency-key": "k"}).json()
    done = client.post(f"/ucp/checkout-sessions/{made['id']}/complete").json()
    logged, thread = repr([vars(record) for record in caplog.records]), made["id"].partition(".")[0]

    assert (done["status"], done["buyer"]) == ("completed", BUYER)
    assert "Fill the cart" in logged and not any(detail in logged for detail in BUYER.values())
    assert tables_naming_the_buyer(tmp_path) == {"issued_thread", "kept_reply"}
    if way == "http":
        client.delete(f"/api/threads/{thread}")
    else:
        with Assistant(tmp_path) as assistant:
            assistant.delete_thread(thread)
    assert (tables_naming_the_buyer(tmp_path), len(list_orders(tmp_path))) == (set(), 1)
