"""One shopper's wait is nobody else's. Each wait is held open until a bystander has been answered, so none is timed."""

import asyncio
import multiprocessing
import os
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from threading import Event, Semaphore

import psycopg
import pytest
from conftest import GEAR
from fastapi.testclient import TestClient
from stand_ins import Shopify, mugs
from wire import Wire

from shelftalk import Assistant, connect_shop, import_catalog, list_orders, waiting
from shelftalk.catalog_db.orders import OrderBook
from shelftalk.errors import Busy, MissingColumn
from shelftalk.graph_nodes import extract
from shelftalk.interpreters.rules.interpreter import read_message
from shelftalk.locks import Locks
from shelftalk.server import queues
from shelftalk.server.apart import in_a_process
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings
from shelftalk.store import open_catalog
from shelftalk.testing import ScriptedModel

CROWD = 30
STUCK_S = 60  # only a failing test waits this long
FEW_CONNECTIONS = 16


class Gate:
    """Holds whoever comes, until it is opened."""

    def __init__(self):
        self._arrived, self.opened = Semaphore(0), Event()

    def hold(self, *_):
        self.note()
        assert self.opened.wait(STUCK_S)
        return ""

    def note(self):
        self._arrived.release()

    def wait_for(self, count):
        assert all(self._arrived.acquire(timeout=STUCK_S) for _ in range(count))


@pytest.fixture
def gate():
    yield (own := Gate())
    own.opened.set()


@pytest.fixture
def hung_model(gate, monkeypatch):
    with Wire(gate.hold) as wire:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{wire.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        yield {"model": "openai:mock", "deadline_s": 10 * STUCK_S}


@contextmanager
def served(store, gate, **settings):
    """A client, and threads for a crowd."""
    app = create_app(load_settings(store=store, sync_minutes=0, **settings))
    with TestClient(app, client=("127.0.0.1", 1)) as client, ThreadPoolExecutor(2 * CROWD) as crowd:
        try:
            yield client, crowd
        finally:
            gate.opened.set()


def say(client, message, thread=None):
    thread = thread or new_thread(client)
    return client.post(
        "/api/chat", json={"message": message, "thread_id": thread}, headers={"idempotency-key": os.urandom(4).hex()}
    )


def new_thread(client):
    return client.post("/api/threads").json()["thread_id"]


def press(client, thread, kind, **fields):
    return client.post(f"/api/threads/{thread}/actions", json={"type": kind, **fields})


def connections():
    """How many the store has, and how many of those are in use. Both are 0 on SQLite."""
    if not (url := os.environ.get("SHELFTALK_DATABASE_URL")):
        return 0, 0
    with psycopg.connect(url) as connection:
        return connection.execute(
            "SELECT count(*), count(*) FILTER (WHERE state <> 'idle') FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        ).fetchone()


def assert_few_connections(in_use=0):
    """A chore may be using one at any moment."""
    samples = [(time.sleep(0.02), connections())[1] for _ in range(5)]
    assert min(own[0] for own in samples) <= FEW_CONNECTIONS and min(own[1] for own in samples) <= in_use


def test_a_crowd_on_a_hung_model_holds_up_no_button_and_no_connection(tmp_path, gate, hung_model):
    import_catalog(GEAR, tmp_path)
    with served(tmp_path, gate, **hung_model) as (client, crowd):
        asking = [crowd.submit(say, client, "gloves") for _ in range(CROWD)]
        gate.wait_for(CROWD)

        assert (
            press(client, new_thread(client), "add", id="mitt", variant_id="mitt-M-Black").json()["cart"]["subtotal"]
            == 39.95
        )
        assert client.get("/healthz").is_success and not any(own.done() for own in asking)
        assert_few_connections()
        gate.opened.set()
        assert {own.result().json()["total"] for own in asking} == {2}


def test_past_the_room_to_wait_for_a_model_the_rules_answer(tmp_path, gate, hung_model, monkeypatch):
    monkeypatch.setitem(waiting.MOST_WAITING, "model", 2)
    import_catalog(GEAR, tmp_path)
    with served(tmp_path, gate, **hung_model) as (client, crowd):
        for _ in range(2):
            crowd.submit(say, client, "gloves")
        gate.wait_for(2)
        turn = say(client, "helmets under $100").json()

    assert turn["total"] == 2 and "too many" in str(turn["usage"]["fallback_reasons"])


def test_orders_that_wait_for_a_writer_hold_up_no_search(tmp_path, gate, monkeypatch):
    import_catalog(GEAR, tmp_path)
    place = OrderBook.place
    monkeypatch.setattr(OrderBook, "place", lambda *given: gate.note() or place(*given))
    (tmp_path / "shop.toml").write_text("most_held = 0")
    with served(tmp_path, gate) as (client, crowd), closing(open_catalog(load_settings(store=tmp_path))) as other:
        threads = [new_thread(client) for _ in range(12)]
        for thread in threads:
            press(client, thread, "add", id="liner", variant_id="liner-M-Red")
            press(client, thread, "check_out")
        with other.transaction(writing=True):
            agreeing = [crowd.submit(say, client, "yes", thread) for thread in threads]
            gate.wait_for(len(threads))

            assert say(client, "helmets").json()["total"] == 3 and not any(own.done() for own in agreeing)
            assert_few_connections(in_use=1)
        assert all(own.result().json()["order"] for own in agreeing)
    assert len(list_orders(tmp_path)) == len(threads)


def test_checkouts_that_wait_for_the_shop_hold_up_no_search(tmp_path, gate, monkeypatch):
    monkeypatch.setattr("shelftalk.shops.connected.PATIENCE_S", STUCK_S)
    with Shopify(mugs()) as shop:
        connect_shop(shop.url, tmp_path)
        with served(tmp_path, gate) as (client, crowd):
            threads = [say(client, "add the Harbour Mug").json()["thread_id"] for _ in range(8)]
            answer = shop.answer
            shop.answer = lambda request: gate.hold() or answer(request)
            leaving = [crowd.submit(press, client, thread, "check_out") for thread in threads]
            gate.wait_for(len(threads))

            assert say(client, "mugs").json()["total"] == 3
            assert_few_connections()
            gate.opened.set()
            assert all(own.result().json()["checkout_url"] for own in leaving)


def test_turns_that_wait_for_another_workers_lock_hold_up_nobody(tmp_path, gate, monkeypatch):
    import_catalog(GEAR, tmp_path)
    with served(tmp_path, gate) as (client, crowd), Assistant(tmp_path) as other, ExitStack() as held:
        threads = [new_thread(client) for _ in range(8)]
        for thread in threads:
            held.enter_context(other.holding(f"keyed {thread}"))
        monkeypatch.setattr("shelftalk.locks.waiting_on", lambda cause: gate.note() or waiting.waiting_on(cause))
        asking = [crowd.submit(say, client, "gloves", thread) for thread in threads]
        gate.wait_for(len(threads))

        assert say(client, "helmets").json()["total"] == 3 and not any(own.done() for own in asking)
        held.close()
        assert {own.result().json()["total"] for own in asking} == {2}


def test_past_capacity_a_request_is_refused_at_once_with_retry_after(tmp_path, gate, monkeypatch):
    monkeypatch.setattr(queues, "MOST_QUEUED", 2)
    import_catalog(GEAR, tmp_path)
    with served(tmp_path, gate) as (client, crowd):
        monkeypatch.setattr(client.app.state.storefront, "product_at", lambda path: gate.hold() or None)
        computing = []
        for _ in range(waiting.PLACES["message"]):
            computing.append(crowd.submit(client.get, "/api/page?path=/a"))
            gate.wait_for(1)
        more = [crowd.submit(client.post, "/api/chat", json={"message": "gloves"}) for _ in range(5)]
        refused = [own.result() for own in islice(as_completed(more, STUCK_S), 3)]

        assert {(own.status_code, own.headers["retry-after"]) for own in refused} == {(503, "2")}
        assert "busy" in refused[0].json()["error"] and client.get("/healthz").is_success
        gate.opened.set()
        assert sorted(own.result().status_code for own in more) == [200, 200, 503, 503, 503]
        assert say(client, "gloves").is_success


def test_one_thread_cannot_fill_the_queue(gate, monkeypatch):
    monkeypatch.setattr(queues, "MOST_OF_A_THREAD", 3)

    async def flood(own):
        waits = [asyncio.create_task(own.run("greedy", gate.hold)) for _ in range(5)]
        await own.run("other", gate.opened.set)
        return await asyncio.gather(*waits, return_exceptions=True)

    with closing(queues.Queues()) as own:
        assert [type(each) for each in asyncio.run(flood(own))] == [str, str, str, Busy, Busy]


def test_asend_leaves_room_for_others_while_a_model_hangs(tmp_path, gate):
    import_catalog(GEAR, tmp_path)

    async def talk(assistant):
        models = (ScriptedModel(understand=[gate.hold]) for _ in range(CROWD))
        asking = [asyncio.create_task(assistant.asend("gloves", str(n), model=own)) for n, own in enumerate(models)]
        await asyncio.to_thread(gate.wait_for, CROWD)
        turn = await assistant.asend("helmets", "bystander")
        gate.opened.set()
        return [own.total for own in (turn, *await asyncio.gather(*asking))]

    with Assistant(tmp_path, deadline_s=10 * STUCK_S) as assistant:
        assert asyncio.run(talk(assistant)) == [3, *[2] * CROWD]


def test_an_import_for_the_server_runs_apart_and_its_faults_come_back_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "email.py").write_text("raise SystemExit('a script of the merchant')")
    (tmp_path / "odd.csv").write_text("foo,bar\n1,2\n")

    assert asyncio.run(in_a_process(os.getpid)) != os.getpid()
    with pytest.raises(MissingColumn) as fault:
        asyncio.run(in_a_process(partial(import_catalog, tmp_path / "odd.csv", tmp_path)))
    assert fault.value.headers == ["foo", "bar"]


def count_under_a_lock(folder):
    locks = Locks(folder)
    for _ in range(150):
        with locks.holding("turn", "one"):
            (folder / "count").write_text(str(int((folder / "count").read_text()) + 1))


@pytest.mark.skipif(os.name != "posix", reason="it forks")
def test_a_lock_file_excludes_other_processes_and_is_not_left_behind(tmp_path):
    (tmp_path / "count").write_text("0")
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.map(count_under_a_lock, [tmp_path] * 4)

    assert ((tmp_path / "count").read_text(), list((tmp_path / "locks").iterdir())) == ("600", [])


def test_a_button_does_not_queue_behind_messages_that_are_being_read(tmp_path, gate, monkeypatch):
    import_catalog(GEAR, tmp_path)
    monkeypatch.setattr(extract, "read_message", lambda *given: gate.hold() or read_message(*given))
    with served(tmp_path, gate) as (client, crowd):
        messages = [crowd.submit(say, client, "gloves") for _ in range(10)]
        gate.wait_for(waiting.PLACES["message"])

        assert press(client, new_thread(client), "undo").status_code == 200
        assert not any(own.done() for own in messages)


def test_a_short_message_does_not_queue_behind_long_ones(tmp_path, gate, monkeypatch):
    def slow_if_long(message, *given):
        if len(message) > 100:
            gate.hold()
        return read_message(message, *given)

    import_catalog(GEAR, tmp_path)
    monkeypatch.setattr(extract, "read_message", slow_if_long)
    with served(tmp_path, gate) as (client, crowd):
        messages = [crowd.submit(say, client, "1 " * 250) for _ in range(10)]
        gate.wait_for(1)

        assert all(say(client, "gloves").json()["products"] for _ in range(3))
        assert not any(own.done() for own in messages)


def test_a_turn_that_is_refused_room_does_not_put_off_what_has_come_due(tmp_path, monkeypatch):
    import_catalog(GEAR, tmp_path)
    with closing(open_catalog(load_settings(store=tmp_path))) as catalog:
        with catalog.transaction(writing=True) as connection:
            connection.exec_driver_sql("UPDATE catalog SET next_sale = 1")
        monkeypatch.setitem(waiting.MOST_WAITING, "lock", 0)
        with pytest.raises(Busy):
            waiting.Lanes().run(catalog.catch_up)

        with catalog.reading(), catalog.transaction() as connection:
            assert connection.exec_driver_sql("SELECT next_sale FROM catalog").scalar() is None
