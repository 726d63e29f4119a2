"""What a receiver is sent, and what its answers do, as Standard Webhooks has it."""

import re
import socket
import threading
import time
from contextlib import closing, suppress
from email.utils import formatdate

import pytest
from standardwebhooks import Webhook
from wire import Failure, Wire

from shelftalk import Assistant, ShelftalkError, import_catalog, list_orders
from shelftalk.catalog_db import orders
from shelftalk.catalog_db.catalog import LOCK_WAIT_S
from shelftalk.doctor import examine
from shelftalk.handoff import webhook
from shelftalk.handoff.desk import open_desk
from shelftalk.merchant.api import Merchant
from shelftalk.settings import load_settings
from shelftalk.store import deliver_orders, open_catalog

RAW = "a secret of at least 24 characters, é"


@pytest.fixture
def wire():
    with Wire(lambda _: {}) as wire:
        yield wire


@pytest.fixture
def store(tmp_path, wire, monkeypatch):
    monkeypatch.setenv("SHELFTALK_WEBHOOK_SECRET", RAW)
    monkeypatch.setattr(webhook, "MOMENT_S", 30)  # however busy this machine is
    import_catalog([{"id": "a", "title": "Amber Jug", "price": 5}], tmp_path)
    (tmp_path / "shop.toml").write_text(f'webhook_url = "{wire.url}/old"')
    return tmp_path


@pytest.fixture
def deliver_in(store, monkeypatch):
    """Another worker's round of the outbox, that many seconds from now."""

    def deliver_in(seconds):
        settings = load_settings(store=store)
        with closing(open_catalog(settings)) as catalog, monkeypatch.context() as patch:
            patch.setattr(orders, "time", lambda: time.time() + seconds)
            return open_desk(catalog, settings, delivering=False).courier.deliver()

    return deliver_in


def order(assistant, thread):
    assistant.send("add the Amber Jug and check out", thread)
    return assistant.send("yes", thread).order["webhook"]


def place(store, *threads):
    with Assistant(store) as assistant:
        return [order(assistant, thread) for thread in threads]


def sent(wire):
    return [request["body"]["data"]["id"] for request in wire.requests]


def finding(store):
    return next(own for own in examine(store) if own.subject == "Webhook")


def test_a_raw_secret_signs_as_before_and_doctor_gives_the_form_that_the_official_library_takes(store, wire):
    assert place(store, "a") == ["delivered"]
    (request,), printed = wire.requests, re.search(r"whsec_\S+", finding(store).text)[0]

    for secret in (printed, RAW.encode()):
        assert Webhook(secret).verify(request["raw"], dict(request["headers"]))["type"] == "order.placed"


def test_a_standard_secret_is_used_as_it_is_and_never_printed(store, wire, monkeypatch):
    monkeypatch.setenv("SHELFTALK_WEBHOOK_SECRET", secret := "whsec_" + "c2VjcmV0" * 4)
    place(store, "a")

    assert Webhook(secret).verify(wire.requests[0]["raw"], dict(wire.requests[0]["headers"]))
    assert "c2VjcmV0" not in str(list(examine(store)))


def test_a_standard_secret_with_no_key_in_it_is_refused(store, monkeypatch):
    monkeypatch.setenv("SHELFTALK_WEBHOOK_SECRET", "whsec_" + "*" * 24)
    with pytest.raises(ShelftalkError, match="not base64"):
        Assistant(store)


def test_a_410_stops_every_worker_until_the_merchant_resumes_and_loses_no_order(store, wire, deliver_in, caplog):
    wire.steps = lambda _: Failure(410)
    assert place(store, "a", "b") == ["waiting"] * 2
    assert (deliver_in(10**7), sent(wire)) == ([], ["1001"])
    with Merchant(store) as merchant:
        assert all("410" in told for told in (merchant.webhook_fault(), finding(store).text, caplog.text))
    assert (deliver_orders(store), finding(store).verdict) == (["HTTP 410"], "fault")

    wire.steps, wire.requests = lambda _: {}, []

    assert (deliver_orders(store), finding(store).verdict) == ([], "ok")
    assert (place(store, "c"), sent(wire)) == (["delivered"], ["1001", "1002", "1003"])


def test_a_new_address_is_sent_what_the_gone_one_was_not(store, wire, deliver_in):
    wire.steps = [Failure(410), {}, {}]
    place(store, "a", "b")
    (store / "shop.toml").write_text(f'webhook_url = "{wire.url}/new"')
    deliver_in(0)

    assert [request["path"] for request in wire.requests] == ["/old", "/new", "/new"]
    assert [own.webhook for own in list_orders(store)] == ["delivered"] * 2


@pytest.mark.parametrize(
    ("header", "wait_s"),
    [
        (lambda: "600", 600),
        (lambda: formatdate(time.time() + 600, usegmt=True), 600),
        (lambda: "9" * 400, webhook.LONGEST_WAIT_S),
    ],
    ids=["seconds", "a date", "for ever"],
)
def test_retry_after_holds_back_every_event_within_a_bound(store, wire, deliver_in, header, wait_s):
    wire.steps = [Failure(429, headers={"Retry-After": header()}), {}, {}]
    place(store, "a", "b")
    deliver_in(wait_s - 100)
    assert sent(wire) == ["1001"]

    deliver_in(wait_s + 1)

    assert [own.webhook for own in list_orders(store)] == ["delivered"] * 2


@pytest.mark.parametrize("header", ["soon", "-5", "²", "Sun Nov  6 08:49:37 1994"])
def test_an_unusable_retry_after_leaves_the_usual_wait(store, wire, deliver_in, header):
    wire.steps = [Failure(503, headers={"Retry-After": header}), {}]
    place(store, "a")
    deliver_in(webhook.POLL_S + 1)

    assert sent(wire) == ["1001"] * 2


def test_an_event_that_is_always_told_to_wait_starves_no_other(store, wire, deliver_in):
    wire.steps = lambda event: Failure(503, retry_after=600) if event["data"]["id"] == "1001" else {}
    place(store, "a", "b")
    deliver_in(601)

    assert [own.webhook for own in list_orders(store)] == ["waiting", "delivered"]


def test_a_slow_receiver_keeps_no_shopper_waiting_and_is_sent_each_event_once(store, wire, deliver_in, monkeypatch):
    monkeypatch.setattr(webhook, "MOMENT_S", 0.05)
    reached, answering = threading.Semaphore(0), threading.Event()

    def slowly(_):
        reached.release()
        answering.wait(60)
        return {}

    wire.steps = slowly
    with Assistant(store) as assistant:
        assert order(assistant, "a") == "waiting"
        assert reached.acquire(timeout=60)
        deliver_in(webhook.TIMEOUT_S + 1)  # the lease still holds
        assert order(assistant, "b") == "waiting"
        answering.set()
        assert reached.acquire(timeout=60)

    assert (sent(wire), [own.webhook for own in list_orders(store)]) == (["1001", "1002"], ["delivered"] * 2)
    assert 15 <= webhook.TIMEOUT_S <= 30 and webhook.TIMEOUT_S + LOCK_WAIT_S < orders.LEASE_S


def test_a_receiver_that_drips_its_answer_is_given_up_on(store, wire, monkeypatch):
    wire.steps = [Failure(500)]
    place(store, "a")
    monkeypatch.setattr(webhook, "TIMEOUT_S", 0.3)
    done = threading.Event()

    def drip(listener):
        with suppress(OSError), listener.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\nX-Slow: ")
            while not done.wait(0.02):
                connection.sendall(b"z")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=(listener,), daemon=True).start()
        (store / "shop.toml").write_text(f'webhook_url = "http://127.0.0.1:{listener.getsockname()[1]}"')
        errors = deliver_orders(store)
        done.set()

    assert len(errors) == 1 and "Timeout" in errors[0]
