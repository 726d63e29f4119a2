"""What a SQLite store survives. Kills in an import, an embedding and a checkout are tested beside those."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from conftest import GEAR, TO_FORMAT_1, cart, shelftalk, wants
from fastapi.testclient import TestClient
from langgraph.checkpoint.sqlite import SqliteSaver
from servers import serving

from shelftalk import Assistant, ShelftalkError, export_catalog, import_catalog, list_orders
from shelftalk.catalog_db.database import Sqlite
from shelftalk.doctor import examine
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings

pytestmark = [pytest.mark.sqlite, pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and rlimits")]
KILLING = "real = {0}\n{0} = lambda *a, **k: (real(*a, **k), os.kill(os.getpid(), 9))\n"
NO_ROOM = "resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))\n"  # a write past it fails, as on a full disk


@pytest.fixture
def store(tmp_path):
    import_catalog(GEAR, tmp_path / "store")
    with Assistant(tmp_path / "store") as assistant:
        assistant.send("gloves under $50", "t")
    return tmp_path / "store"


def apart(code, store):
    command = [sys.executable, "-B", "-c", f"import os, resource, sys, shelftalk\nstore = sys.argv[1]\n{code}", store]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)


def alter(store, script):
    with closing(sqlite3.connect(store / "catalog.db")) as database:
        database.executescript(script)


def verdicts(store):
    return {finding.subject: finding.verdict for finding in examine(store)}


def test_a_kill_in_a_migration_leaves_the_old_format(store):
    before = list(export_catalog(store))
    alter(store, TO_FORMAT_1)
    code = "from alembic import command\n" + KILLING.format("command.upgrade") + "shelftalk.Assistant(store)"

    assert apart(code, store).returncode == -signal.SIGKILL
    assert verdicts(store)["Catalog"] == "warning"
    assert (list(export_catalog(store)), verdicts(store)["Catalog"]) == (before, "ok")


def test_a_kill_in_a_turn_leaves_the_thread_as_it_was_and_free(store):
    code = "from shelftalk.catalog_db.shelf import Shelf\n" + KILLING.format("Shelf.items")

    assert apart(code + "shelftalk.Assistant(store).send('make it $45', 't')", store).returncode == -signal.SIGKILL
    with Assistant(store) as assistant:
        assert "up to $50" in wants(assistant.send("no Kestrel", "t"))


def test_an_import_on_a_full_disk_says_so_and_changes_nothing(store):
    before = list(export_catalog(store))
    rows = "({'title': f'New {n} ' * 9, 'price': 1} for n in range(3000))"
    done = apart(NO_ROOM.format(300_000) + f"shelftalk.import_catalog({rows}, store, force=True)", store)

    assert "StoreError" in done.stderr.splitlines()[-1]
    assert "space" in done.stderr.splitlines()[-1]
    assert list(export_catalog(store)) == before


def test_a_turn_that_cannot_be_stored_is_not_answered(store):
    done = apart(
        "own = shelftalk.Assistant(store)\n" + NO_ROOM.format(1) + "print(own.send('make it $45', 't'))", store
    )

    assert (done.stdout, "free space" in done.stderr.splitlines()[-1]) == ("", True)
    with Assistant(store) as assistant:
        assert "up to $50" in [own.text for own in assistant.preferences("t")]


def test_a_yes_on_a_full_disk_tells_of_the_order_that_was_placed(store):
    def no_room(*_, **__):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorname = "SQLITE_FULL"
        raise error

    with TestClient(create_app(load_settings(store=store))) as client, pytest.MonkeyPatch.context() as patch:
        thread = client.post("/api/chat", json={"message": "add the glide wax"}).json()["thread_id"]

        def say(message):
            return client.post(
                "/api/chat", json={"message": message, "thread_id": thread}, headers={"idempotency-key": message[:2]}
            )

        say("check out")
        patch.setattr(SqliteSaver, "put", no_room)
        patch.setitem(Sqlite._OPENING, "noting", ("this fails",))
        agreed, other = say("yes"), say("helmets")
        patch.undo()

        assert (agreed.json()["order"]["id"], other.status_code, other.headers["retry-after"]) == ("1001", 503, "2")
        assert say("show my cart").json()["cart"]["lines"] == [] and len(list_orders(store)) == 1


def zero_a_page(path, table):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [table])
    subprocess.run(
        ["dd", "if=/dev/zero", f"of={path}", "bs=4096", f"seek={page - 1}", "count=1", "conv=notrunc"], check=True
    )


@pytest.mark.parametrize("table", ["checkpoints", "issued_thread"])
def test_damaged_conversations_fail_the_health_check_and_the_doctor_names_the_damage(store, table):
    zero_a_page(store / "threads.db", table)
    with TestClient(create_app(load_settings(store=store))) as client:
        statuses = client.get("/healthz").status_code, client.post("/api/chat", json={"message": "gloves"}).status_code
    [fault] = [own for own in examine(store) if own.verdict == "fault"]

    assert statuses == (503, 503)
    assert "threads.db is damaged" in fault.text and "permissions" not in fault.text
    for file in store.glob("threads.db*"):  # as it advises
        file.unlink()
    assert "fault" not in verdicts(store).values()


def test_damage_that_only_a_turn_meets_fails_the_health_check_from_then_on(store):
    zero_a_page(store / "catalog.db", "policy_passage")
    with TestClient(create_app(load_settings(store=store))) as client:
        before = client.get("/healthz")
        asked = client.post("/api/chat", json={"message": "what is your returns policy?"})

        assert [own.status_code for own in (before, asked, client.get("/healthz"))] == [200, 503, 503]


@pytest.mark.parametrize(("table", "workers"), [("product", 2), ("shop_order", 1)])
def test_a_server_on_a_damaged_catalog_stops_with_one_line(store, table, workers):
    zero_a_page(store / "catalog.db", table)
    done = shelftalk("serve", "--store", store, "--port", 0, "--workers", workers)

    assert (done.returncode, done.stdout, done.stderr.count(b"\n")) == (1, b"", 1) and b"is damaged" in done.stderr


def test_a_worker_that_cannot_start_again_stops_the_server(store):
    with serving("--store", store, "--workers", 2) as server:
        (store / "shop.toml").write_text("colour = 1")
        server.send_signal(signal.SIGTTIN)  # uvicorn's signal for one more worker

        assert server.wait(120) == 1 and "A worker could not start" in server.log.read_text()


@pytest.mark.parametrize("use", [Assistant, list_orders, lambda store: import_catalog(GEAR, store, force=True)])
def test_a_store_from_a_newer_version_is_refused_untouched(store, use):
    alter(store, "UPDATE catalog SET format_version = 99")
    before = (store / "catalog.db").read_bytes()

    with pytest.raises(ShelftalkError, match="Upgrade shelftalk"):
        use(store)
    assert ((store / "catalog.db").read_bytes(), verdicts(store)["Catalog"]) == (before, "fault")


def test_a_removed_product_leaves_the_list_and_the_cart(store):
    with Assistant(store) as assistant:
        listed = assistant.send("helmets in size S, under $300", "u").products
        assert len(cart(assistant.send("add the first one", "u"))) == 1
        import_catalog([row for row in GEAR if row["id"] != listed[0].id], store)
        turns = [
            assistant.send(said, "u") for said in ("tell me about the first one", "add the first one", "check out")
        ]

    assert listed[0].title in turns[0].reply
    assert [(cart(turn), turn.awaiting_confirmation) for turn in turns] == [([], False)] * 3
    assert listed[0].id not in [card.id for turn in turns for card in turn.products]


def test_a_backup_taken_while_it_serves_is_whole_and_takes_orders(store, tmp_path):
    with Assistant(store) as assistant:
        for said in ("add the glide wax", "check out", "yes"):
            assistant.send(said, "t")
        for name in ("catalog.db", "threads.db"):
            with closing(sqlite3.connect(store / name)) as database:
                database.execute("VACUUM INTO ?", [str(tmp_path / name)])

    with Assistant(tmp_path) as restored:
        assert "up to $50" in [own.text for own in restored.preferences("t")]
        assert list(export_catalog(tmp_path)) == list(export_catalog(store))
        for said in ("add the Ember Liner in M Red", "check out", "yes"):
            restored.send(said, "new")
    assert len(list_orders(tmp_path)) == 2


@pytest.mark.parametrize(
    ("name", "damage", "subject"),
    [
        ("catalog.db", lambda old: old[:8192] + b"\xff" * (len(old) - 8192), "Catalog"),
        ("threads.db", lambda old: b"not a database" * 99, "Threads"),
        ("shop.toml", lambda old: b"colour = 1", "Checkout"),
        ("shop.toml", lambda old: b"webhook_url = 'https://example.com/hook'", "Checkout"),
    ],
)
def test_the_doctor_names_what_is_damaged(store, name, damage, subject):
    (store / name).touch()
    (store / name).write_bytes(damage((store / name).read_bytes()))

    assert [own for own, verdict in verdicts(store).items() if verdict == "fault"] == [subject]


def test_the_doctor_fails_only_on_a_fault(store, monkeypatch):
    assert shelftalk("doctor", "--store", store).returncode == 0

    monkeypatch.setenv("SHELFTALK_MODEL", "openai:any")
    done = shelftalk("doctor", "--store", store)
    assert (done.returncode, b"Set OPENAI_API_KEY" in done.stdout) == (1, True)
