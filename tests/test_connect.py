"""Connecting a live shop, and keeping the store current."""

import json
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from email.utils import formatdate
from threading import Event

import pytest
from conftest import GEAR, shelftalk
from fastapi.testclient import TestClient
from servers import running
from stand_ins import Answer, Shopify, Site, WooCommerce, mugs

from shelftalk import Assistant, ShelftalkError, connect_shop, export_catalog, import_catalog, sync_catalog
from shelftalk.doctor import examine
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings
from shelftalk.shops import client
from shelftalk.store import open_catalog

SECRET = "the shop's secret"
FEED = """<rss xmlns:g="http://base.google.com/ns/1.0"><channel><item><g:id>1</g:id><title>Kettle</title>
<g:price>{} EUR</g:price><g:availability>in stock</g:availability><g:image_link/></item></channel></rss>"""


@pytest.fixture(params=[Shopify, WooCommerce])
def live(request):
    with request.param(mugs()) as shop:
        yield shop


@pytest.fixture
def store(live, tmp_path):
    connect_shop(live.url, tmp_path / "store")
    return tmp_path / "store"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setattr(client, "sleep", (waited := []).append)
    return waited


def products(store):
    return {own["title"]: own for own in map(json.loads, export_catalog(store))}


def prices(store):
    return {
        title: own["variants"][0]["price"] for title, own in products(store).items() if own["variants"][0]["available"]
    }


def verdict(store):
    return next(own[1:] for own in examine(store) if own.subject == "Shop")


def eventually(holds):
    for _ in range(1200):
        if holds():
            return True
        time.sleep(0.05)
    return False


def on_page(number, answer):
    return lambda request: answer if request.query.get("page") == str(number) else None


def test_every_page_is_read_with_links_pictures_and_the_shops_ids(live, tmp_path):
    live.goods, stages = mugs(520), []
    report = connect_shop(live.url, tmp_path, progress=lambda *step: stages.append(step[:2]))
    mug = products(tmp_path)["Harbour Mug"]

    assert (report.products, report.currency, report.currency_assumed, report.notes) == (520, "GBP", False, [])
    assert (mug["url"], mug["image"], mug["more_images"]) == (
        f"{live.url}/products/p1",
        f"{live.url}/1-1.jpg",
        [f"{live.url}/1-2.jpg"],
    )
    assert (mug["variants"][0]["id"], mug["variants"][0]["price"]) == ("10" if isinstance(live, Shopify) else "1", 12)
    assert (f"Fetching {live.url}", 520) in stages


def test_the_commands(live, tmp_path):
    connected = shelftalk("connect", live.url, "--store", tmp_path, "--no-vectors")
    live.intercept = on_page(1, Answer("", 404))
    failed = shelftalk("sync", "--store", tmp_path)

    assert b"(3 variants)" in b" ".join(connected.stdout.split())
    assert failed.returncode == 1 and b"answered 404" in failed.stderr and b"Traceback" not in failed.stderr


@pytest.mark.parametrize("retry_after", ["7", "a date"])
def test_retry_after_is_honoured(live, tmp_path, waits, retry_after):
    header = retry_after if retry_after.isdigit() else formatdate(time.time() + 120, usegmt=True)
    refusals = [Answer("", 429, {"retry-after": header})] * 2
    live.intercept = lambda request: refusals.pop() if refusals and "page" in request.query else None

    assert connect_shop(live.url, tmp_path).products == 3
    assert waits == [7, 7] if retry_after.isdigit() else len(waits) == 2 and 30 < min(waits) <= 120


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (Answer("", 500), "answered 500"),
        (Answer("", 429, {"retry-after": "3600"}), "a wait of 60 minutes"),
        (Answer("<!DOCTYPE html><p>Just a moment"), "a page of HTML"),
        (Answer({"error": "no"}), "other than a list of products"),
        (Answer("", 302, {"location": "/password"}), "password-protected"),
    ],
)
def test_a_failed_page_changes_nothing_and_the_doctor_says_why(live, store, answer, complaint):
    live.goods, live.intercept = dict.fromkeys(range(10, 300), ("Cup", 100, True)), on_page(2, answer)
    with pytest.raises(ShelftalkError, match=complaint):
        sync_catalog(store)
    with pytest.raises(ShelftalkError, match=complaint):
        connect_shop(live.url, store.with_name("new"))

    assert prices(store) == {"Harbour Mug": 12, "Meadow Mug": 9.5, "Quarry Mug": 20}
    assert not store.with_name("new").exists()
    assert verdict(store)[0] == "fault" and complaint in verdict(store)[1]


def test_a_catalog_past_shopifys_limit_is_refused_whole(tmp_path):
    with Shopify(mugs(600)) as shop, pytest.raises(ShelftalkError, match="lists at most 25,000"):
        shop.most_listed = 500
        connect_shop(shop.url, tmp_path)


def test_a_shop_that_ignores_the_page_number_is_refused(live, tmp_path):
    live.goods = mugs(300)
    live.intercept = lambda request: live.answer(request._replace(query=request.query | {"page": "1"}))

    with pytest.raises(ShelftalkError, match="the same products on every page"):
        connect_shop(live.url, tmp_path)


def test_a_product_that_is_deleted_between_two_pages_loses_no_other(tmp_path):
    with WooCommerce(mugs(150)) as shop, pytest.raises(ShelftalkError, match="listed 149 of its 150"):
        shop.intercept = lambda request: request.query.get("page") == "2" and not shop.goods.pop(1, True)
        connect_shop(shop.url, tmp_path)


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("{}", "page of HTML"),
        ("{}/about", "page of HTML"),
        ("http://shop.example", "not an https"),
        ("ftp://a", "not an https"),
    ],
)
def test_what_is_no_shop_is_refused(tmp_path, url, complaint):
    with Site({"/": "<html>Hello", "/about": "<html>Us"}) as site, pytest.raises(ShelftalkError, match=complaint):
        connect_shop(url.format(site.url), tmp_path)


def test_a_redirect_to_another_host_is_not_followed(live, store):
    with Site() as elsewhere:
        live.intercept = lambda request: Answer("", 301, {"location": elsewhere.url + request.path})
        with pytest.raises(ShelftalkError, match=f"redirects to {elsewhere.url}"):
            sync_catalog(store)

        assert elsewhere.requests == []


def test_woocommerce_without_permalinks_and_with_products_that_are_not_for_sale(tmp_path):
    with WooCommerce(mugs()) as shop:
        shop.intercept = lambda request: request.path.startswith("/wp-json") and Answer("<html>", 404)
        shop.hidden = {2}
        shop.extras = [
            shop.record(8, "Staff Mug", 1, is_password_protected=True),
            shop.record(9, "Flag", 1, type="external"),
        ]
        report = connect_shop(shop.url, tmp_path)
        with Assistant(tmp_path) as assistant:
            turn = assistant.send("add the Harbour Mug and check out")

    assert list(products(tmp_path)) == ["Harbour Mug", "Quarry Mug"]
    assert {own.file for own in report.skipped} == {"Meadow Mug", "Staff Mug", "Flag"}
    assert turn.checkout_url == f"{shop.url}/?checkout-link=true&products=1:1"


def test_a_feed_is_followed_and_its_token_is_never_shown(tmp_path):
    with Site({"/feed.xml": FEED.format(20)}) as site:
        report = connect_shop(f"{site.url}/feed.xml?token=hush", tmp_path)
        site.pages["/feed.xml"] = FEED.format(25)
        sync_catalog(tmp_path)
        site.pages["/feed.xml"] = "<html>Sign in"
        with pytest.raises(ShelftalkError, match="HTML in place of a feed") as error:
            sync_catalog(tmp_path)
    with Assistant(tmp_path) as assistant:
        assert assistant.send("add the kettle and check out").awaiting_confirmation

    assert prices(tmp_path) == {"Kettle": 25}
    assert "hush" not in f"{report} {error.value} {verdict(tmp_path)}"


def test_a_sync_writes_no_more_than_has_changed(live, store):
    with Assistant(store) as assistant:
        assert len(assistant.send("a mug under £15", "a").products) == 2
        unchanged = sync_catalog(store)
        live.goods |= {1: ("Harbour Mug", 1600, True), 3: ("Quarry Mug", 2000, False)}
        repriced = sync_catalog(store)
        assert [card.title for card in assistant.send("a mug under £15", "b").products if not card.unmet] == [
            "Meadow Mug"
        ]
    live.goods = {1: live.goods[1], 3: live.goods[3], 4: ("Fen Mug", 100, True)}
    rewritten = sync_catalog(store)

    assert (unchanged.revised, repriced.revised, rewritten.revised, rewritten.removed) == (0, 2, None, 1)
    assert prices(store) == {"Harbour Mug": 16, "Fen Mug": 1}
    assert verdict(store)[0] == "ok" and "The last sync was" in verdict(store)[1]


def test_a_sync_that_would_remove_most_needs_force(live, tmp_path):
    live.goods = mugs(30)
    connect_shop(live.url, tmp_path)
    live.goods = mugs()
    with pytest.raises(ShelftalkError, match="remove 27"):
        sync_catalog(tmp_path)

    assert sync_catalog(tmp_path, force=True).products == 3


def test_a_kill_in_mid_sync_loses_nothing(live, store):
    before, reached, released = prices(store), Event(), Event()
    live.goods = mugs(400) | {1: ("Harbour Mug", 100, True)}

    def hang(request):
        if request.query.get("page") == "2":
            reached.set()
            released.wait(60)

    live.intercept = hang
    with running([sys.executable, "-m", "shelftalk", "sync", "--store", store]) as process:
        assert reached.wait(60)
        process.send_signal(signal.SIGKILL)
    released.set()

    assert prices(store) == before
    assert sync_catalog(store).products == 400 and prices(store)["Harbour Mug"] == 1


def test_a_file_disconnects_the_store(store):
    assert "disconnects the store" in import_catalog(GEAR, store).notes[-1]
    with pytest.raises(ShelftalkError, match="not connected"):
        sync_catalog(store)


def test_one_worker_is_told_that_a_sync_is_due(store):
    def claim(_):
        with closing(open_catalog(load_settings(store=store))) as catalog:
            return catalog.claim_sync(600)

    with closing(open_catalog(load_settings(store=store))) as catalog, ThreadPoolExecutor(4) as pool:
        assert not catalog.claim_sync(600)
        catalog.note_on_link(tried_at=0)
        assert sum(pool.map(claim, range(8))) == 1


def served(store, **chosen):
    settings = load_settings(store=store, **{"shop_webhook_secret": SECRET, "sync_minutes": 0} | chosen)
    return TestClient(create_app(settings), "http://localhost")


def test_a_server_syncs_on_its_schedule(live, store):
    live.goods[2] = ("Meadow Mug", 700, True)
    with served(store, sync_minutes=0.01):
        assert eventually(lambda: prices(store)["Meadow Mug"] == 7)


def test_a_webhook_counts_only_if_signed_and_never_brings_back_an_old_price(live, store):
    with served(store) as server:
        live.goods[1] = ("Harbour Mug", 1500, True)
        first, live.requests[:] = live.webhook(SECRET, 1), []
        forged = [live.webhook("a guess", 1), {"content": first["content"]}, first | {"content": b'{"id": 2}'}]
        assert [server.post("/api/shop/webhook", **own).status_code for own in forged] == [401] * 3
        assert server.post("/api/shop/webhook", content="webhook_id=4").status_code == 200
        assert not live.requests and prices(store)["Harbour Mug"] == 12

        server.post("/api/shop/webhook", **first)
        assert eventually(lambda: prices(store)["Harbour Mug"] == 15)
        live.goods[1] = ("Harbour Mug", 1800, True)
        server.post("/api/shop/webhook", **live.webhook(SECRET, 1))
        assert eventually(lambda: prices(store)["Harbour Mug"] == 18)

        server.post("/api/shop/webhook", **first)
        del live.goods[3]
        server.post("/api/shop/webhook", **live.webhook(SECRET, 3))
        assert eventually(lambda: "Quarry Mug" not in products(store))
        assert prices(store) == {"Harbour Mug": 18, "Meadow Mug": 9.5}


def test_a_price_that_changes_during_a_sync_is_not_overwritten(live, store):
    def change_it(request):
        if request.query.get("page") == "2" and live.goods[1][1] == 1200:
            live.goods[1] = ("Harbour Mug", 1500, True)
            assistant.send("add the Harbour Mug and check out")

    live.goods, live.intercept = mugs(300), change_it
    with Assistant(store) as assistant:
        sync_catalog(store)

    assert prices(store)["Harbour Mug"] == 15


def test_a_deletion_during_a_sync_removes_no_other_product(tmp_path):
    with Shopify(mugs(300)) as shop:
        connect_shop(shop.url, tmp_path)
        shop.intercept = lambda request: request.query.get("page") == "2" and not shop.goods.pop(1, True)
        sync_catalog(tmp_path)

    assert "Plain Cup 251" in products(tmp_path)


def test_a_new_currency_stops_the_sync_and_another_one_given_is_pointed_out(tmp_path):
    with Shopify(mugs()) as shop:
        assert "sells in GBP" in connect_shop(shop.url, tmp_path, currency="EUR").notes[0]
        shop.pages["/meta.json"] = {"currency": "JPY"}
        with pytest.raises(ShelftalkError, match="now sells in JPY"):
            sync_catalog(tmp_path)
