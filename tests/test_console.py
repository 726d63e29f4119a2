"""The console's routes. Its pages are in test_console_pages.py."""

import json
import re

import httpx
import pytest
from conftest import GEAR
from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient
from servers import serving
from stand_ins import Shopify, mugs

from shelftalk import import_catalog
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings

TOKEN = "a token of sixteen characters"
OWN = {"x-shelftalk-console": "1"}


def opened(store, token=TOKEN, **chosen):
    app = create_app(load_settings(store=store, merchant_token=token, **chosen), on_loopback=True)
    return TestClient(app, "http://localhost", client=("127.0.0.1", 1))


def sign_in(client, secret=TOKEN):
    return client.post("/admin/sign-in", json={"secret": secret}, headers=OWN)


@pytest.fixture
def client(tmp_path):
    import_catalog(GEAR, tmp_path)
    with opened(tmp_path, allowed_origins=["https://shop.example.com"]) as client:
        yield client


@pytest.fixture
def console(client):
    sign_in(client)
    client.headers |= OWN
    return client


def routes_of(client):
    found = [(method, own.path) for own in iter_route_contexts(client.app.routes) for method in own.methods or ()]
    guarded = [own for own in found if own[1].startswith("/admin/") and own[1] != "/admin/sign-in"]
    assert len(guarded) > 20
    return [(method, re.sub(r"\{\w+\}", "1", path.replace("{name}", "console.js"))) for method, path in guarded]


def test_no_route_answers_without_a_session_or_to_a_shoppers_thread(client):
    thread = client.post("/api/chat", json={"message": "helmets"}).json()["thread_id"]
    keys = (
        {},
        {"cookie": f"shelftalk_console={thread}"},
        *({"authorization": f"Bearer {own}"} for own in (thread, TOKEN)),
    )

    for method, path in routes_of(client):
        for key in keys:
            answer = client.request(method, path, params={"thread_id": thread}, headers=OWN | key)
            assert answer.status_code == 401 and "helmets" not in answer.text, (method, path)
    assert sign_in(client, thread).status_code == 401


def test_no_other_site_can_use_a_session_or_frame_it(client):
    cookie = sign_in(client).headers["set-cookie"].lower()
    shop = {"origin": "https://shop.example.com"}

    assert "httponly" in cookie and "samesite=strict" in cookie
    for method, path in (own for own in routes_of(client) if own[0] != "GET"):
        for headers in ({}, OWN | shop, OWN | {"sec-fetch-site": "same-site"}):
            assert client.request(method, path, headers=headers).status_code == 403, (method, path, headers)
    assert "access-control-allow-origin" not in client.get("/admin/api/setup", headers=shop).headers
    assert "frame-ancestors 'none'" in client.get("/admin/").headers["content-security-policy"]


def test_tries_are_limited(client):
    assert [sign_in(client, f"guess {n}").status_code for n in range(11)] == [401] * 10 + [429]
    assert sign_in(client).status_code == 429


def test_a_session_ends_on_signing_out_and_with_its_token(console, tmp_path):
    cookie = {"cookie": f"shelftalk_console={console.cookies['shelftalk_console']}"}
    with opened(tmp_path) as same, opened(tmp_path, f"not {TOKEN}") as changed:
        assert [own.get("/admin/api/setup", headers=cookie).status_code for own in (same, changed)] == [200, 401]
        console.post("/admin/sign-out")
        assert same.get("/admin/api/setup", headers=cookie).status_code == 401


def test_no_key_and_no_thread_id_is_shown(console):
    thread = console.post("/api/threads").json()
    for message in ("add the Glide Wax", "check out", "yes"):
        console.post("/api/chat", json=thread | {"message": message})
    pages = [console.get(path) for method, path in routes_of(console) if method == "GET"]
    pages.append(console.post("/admin/api/orders/1001/paid"))

    assert all(own.is_success for own in pages)
    assert [own.url for own in pages if TOKEN in own.text or thread["thread_id"] in own.text] == []


def test_a_private_address_needs_the_operators_leave(tmp_path):
    with Shopify(mugs()) as shop:
        for is_allowed, status in ((False, 400), (True, 200)):
            assert shop.requests == []
            with opened(tmp_path, allow_private_shops=is_allowed) as client:
                sign_in(client)
                answer = client.post("/admin/api/connect", json={"url": shop.url, "apply": True}, headers=OWN)
                assert (answer.status_code, client.get("/healthz").json()["products"]) == (status, 3 * is_allowed)


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [("a.csv", b"", "empty"), ("a.xlsx", b"not a workbook", "a.xlsx"), ("../a.csv", b"title,price\nA,1", "name")],
)
def test_a_bad_file_is_refused_and_nothing_is_lost(console, name, body, cause):
    answer = console.post("/admin/api/import", params={"name": name, "choices": '{"apply": true}'}, content=body)

    assert answer.status_code == 400 and cause in answer.json()["error"]
    assert console.get("/healthz").json()["products"] == 6


def test_lessons_hold_for_agents_too(console):
    for lesson in (
        {"kind": "hidden_product", "product_id": "dome"},
        {"kind": "synonym", "word": "lid", "means": "helmet"},
    ):
        console.post("/admin/api/lessons", json=lesson)
    found = console.post("/ucp/catalog/search", json={"query": "a lid under $100"}).json()

    assert [own["id"] for own in found["products"]] == ["shell"]
    assert console.post("/ucp/catalog/lookup", json={"ids": ["dome"]}).json()["products"] == []
    assert console.get("/api/product", params={"id": "dome"}).status_code == 404


def test_an_empty_store_says_so(tmp_path):
    with opened(tmp_path / "new") as client:
        assert "no products yet" in client.post("/api/chat", json={"message": "a red shirt"}).json()["error"]
        assert client.post("/ucp/catalog/search", json={"query": "a red shirt"}).status_code in (200, 400)
        assert client.get("/api/store").is_success


def test_two_workers_on_postgres_share_all_of_it(postgres, tmp_path):
    with serving("--store", tmp_path, "--workers", 2, SHELFTALK_DATABASE_URL=postgres.new_database()) as server:
        code = {"secret": re.search(r"#code=(\S+)", server.log.read_text())[1]}
        first, second = (httpx.post(f"{server.url}/admin/sign-in", json=code, headers=OWN) for _ in range(2))
        assert (first.status_code, second.status_code) == (200, 401)

        def ask(method, path, **request):
            """On a new connection each time, which either worker takes."""
            answer = httpx.request(method, server.url + path, cookies=first.cookies, headers=OWN, timeout=60, **request)
            return answer.raise_for_status().json()

        def replies():
            return [ask("POST", "/api/chat", json={"message": "do you gift wrap?"})["reply"] for _ in range(8)]

        ask(
            "POST",
            "/admin/api/import",
            params={"name": "a.json", "choices": '{"apply": true}'},
            content=json.dumps(GEAR),
        )
        replies()
        (group,) = ask("GET", "/admin/api/insights")["missed"]["policy_silent"]
        ask("POST", "/admin/api/lessons", json={"kind": "answer", "question": group["message"], "answer": "For $3."})

        assert group["conversations"] == len(ask("GET", "/admin/api/conversations", params={"search": "GIFT"})) == 8
        assert all("$3" in own for own in (*replies(), ask("POST", f"/admin/api/replays/{group['turn']}")["reply"]))
