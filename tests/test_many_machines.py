"""PostgreSQL and a Chroma server. `pytest --postgres` also runs the other tests on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event

import httpx
import pytest
from conftest import GEAR, laptop_rows, shelftalk
from servers import Postgres, chroma, free_port, serving
from wire import Wire

from shelftalk import Agent, Assistant, ShelftalkError, export_catalog, import_catalog, list_orders
from shelftalk.catalog_db import vector_server
from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.criteria import HasWords
from shelftalk.catalog_db.vector_server import ServerVectors

pytestmark = pytest.mark.sqlite  # they choose their own databases


@pytest.fixture
def database(postgres, monkeypatch):
    monkeypatch.setenv("SHELFTALK_DATABASE_URL", url := postgres.new_database())
    return url


def test_two_workers_take_turns_and_a_kill_loses_no_answered_turn(database, tmp_path):
    import_catalog(GEAR, tmp_path / "importer")
    is_mid_turn, is_killed = Event(), Event()

    def model(body):
        if body["messages"][-1]["content"].endswith('"no Vantor"'):
            is_mid_turn.set()
            is_killed.wait(60)
        return "Here you are."

    with Wire(model) as wire, ThreadPoolExecutor() as pool:
        keys = {"OPENAI_BASE_URL": f"{wire.url}/v1", "OPENAI_API_KEY": "key"}
        with serving("--model", "openai:mock", **keys) as doomed, serving() as other:
            thread = httpx.post(f"{other.url}/api/threads").json()["thread_id"]

            def say(worker, message):
                return httpx.post(
                    f"{worker.url}/api/chat", json={"message": message, "thread_id": thread}, timeout=60
                ).json()

            for worker, message in zip(
                [doomed, other] * 2, ["helmets", "size M", "under $100", "add the first one"], strict=True
            ):
                say(worker, message)
            lost = pool.submit(say, doomed, "no Vantor")
            assert is_mid_turn.wait(60)
            waiting = pool.submit(say, other, "check out")
            doomed.kill()
            is_killed.set()

            assert isinstance(lost.exception(), httpx.TransportError)
            assert {own["text"] for own in waiting.result()["preferences"]} == {"helmet", "size M", "up to $100"}
            assert say(other, "yes")["order"]["total"] == 99
    assert (len(list_orders()), list((tmp_path / "importer").iterdir())) == (1, [])


def test_both_databases_give_the_same_catalog_and_the_same_scores(postgres, tmp_path, monkeypatch):
    rows = [
        *laptop_rows(),
        {"Name": "Long Dell Dell", "Price": 5, "Description": "word " * 3000 + "x" * 3000 + " last words"},
    ]
    phrases, found = [("dell",), ("intel", "iri"), ("last", "word"), ("word", "word"), ("x" * 3000,)], []
    for url in ("", postgres.new_database()):
        monkeypatch.setenv("SHELFTALK_DATABASE_URL", url)
        import_catalog(rows, tmp_path)
        with closing(Catalog.open(tmp_path, url)) as catalog, catalog.reading() as shelf:
            matches = [shelf.meeting(HasWords((own,), field)) for own in phrases for field in ("any", "name")]
            found.append((list(export_catalog(tmp_path)), matches, shelf.relevance(tuple(phrases[:3]))))

    assert found[0][:2] == found[1][:2]
    assert found[1][2] == pytest.approx(found[0][2]) and len(found[0][2]) > 10


def test_what_postgres_cannot_store_as_it_is_still_imports(database, tmp_path):
    import_catalog([{"id": "a", "title": "Nul\0 Jug 100%", "price": 5, "stock": 2**33}], tmp_path)
    with Assistant(tmp_path) as assistant:
        assert assistant.send("a jug\0 with 100% %s", "t").products[0].id == "a"


def test_a_temporary_store_never_replaces_the_databases(database, tmp_path):
    import_catalog(GEAR, tmp_path)
    (tmp_path / "other.csv").write_text("title,price\nJug,5")
    Agent(tmp_path / "other.csv").close()

    assert len(list(export_catalog(tmp_path))) == 6


def test_a_worker_outlives_a_restart_of_the_database(postgres, tmp_path, monkeypatch):
    with Postgres() as own:
        monkeypatch.setenv("SHELFTALK_DATABASE_URL", own.new_database().replace("@", ":secret@"))
        import_catalog(GEAR, tmp_path)
        with serving() as worker:
            thread = httpx.post(f"{worker.url}/api/chat", json={"message": "helmets"}).json()["thread_id"]
            request = {
                "url": f"{worker.url}/api/chat",
                "json": {"message": "under $100", "thread_id": thread},
                "timeout": 60,
            }
            own.stop()
            down, told = httpx.post(**request), shelftalk("chat")
            assert (down.status_code, httpx.get(f"{worker.url}/healthz").status_code) == (503, 503)
            own.start()

            assert httpx.post(**request).json()["total"] == 2
            assert b"SHELFTALK_DATABASE_URL" in told.stderr and b"Traceback" not in told.stderr
            assert "secret" not in f"{told.stderr}{worker.log.read_text()}" and "127.0.0.1" not in down.text


@pytest.mark.parametrize("url", ["mysql://me:secret@host/db", "postgresql://me:secret@[host/db"])
def test_a_bad_url_is_named_and_not_shown(url, monkeypatch):
    monkeypatch.setenv("SHELFTALK_DATABASE_URL", url)
    with pytest.raises(ShelftalkError, match="postgresql://") as raised:
        Assistant()

    assert "secret" not in str(raised.value)


@pytest.fixture(scope="module")
def chroma_url(tmp_path_factory):
    with chroma(tmp_path_factory.mktemp("chroma"), free_port()) as url:
        yield url


def publishing(url, model):
    with (home := ServerVectors(url)).drafting(model, afresh=False):
        return home


def test_watching_for_new_vectors_opens_no_more_connections(chroma_url, monkeypatch):
    monkeypatch.setattr(vector_server, "FRESH_S", 0)
    worker = publishing(f"{chroma_url}/watched", "old")
    publishing(f"{chroma_url}/watched", "new")
    before = len(list(Path("/dev/fd").iterdir()))

    assert {worker.published().model for _ in range(10)} == {"new"}
    assert len(list(Path("/dev/fd").iterdir())) < before + 5


def test_any_path_names_a_store_of_its_own(chroma_url):
    paths = ["my-shop", "my shop", "café", "cafè", "shop_", "a..b", "x" * 495]
    homes = [publishing(f"{chroma_url}/{path}", model=path) for path in paths]

    assert [home.published().model for home in homes] == paths
    assert httpx.get(
        f"{chroma_url}/api/v2/tenants/default_tenant/databases/default_database/collections/shelftalk-my-shop"
    ).is_success


def test_a_password_in_chromas_url_stays_out_of_the_log(caplog):
    with Wire() as not_chroma:
        assert ServerVectors(not_chroma.url.replace("//", "//me:secret@")).published() is None

    assert "SHELFTALK_CHROMA_URL" in caplog.text and "secret" not in caplog.text
