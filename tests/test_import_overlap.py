"""What happens to a store while an import is under way. Each test holds the import at a step, and then lets it go."""

import json
import sqlite3
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from threading import Event

import pytest
from conftest import Chat, write_csv

from shelftalk import Assistant, Merchant, export_catalog, import_catalog, inspect_catalog, list_orders
from shelftalk.catalog_db import catalog
from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.replacing import Replacement
from shelftalk.catalog_db.text_index import Fts5Index
from shelftalk.catalog_db.writer import Writer
from shelftalk.importers.importing import Import
from shelftalk.merchant.teaching import teach
from shelftalk.state.lessons import HiddenColumn

MUG = {"id": "mug", "title": "Red Mug", "price": 4, "stock": 10, "Glaze": "Matt"}
PAN = {"id": "pan", "title": "Iron Pan", "price": 30, "stock": 2}


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(catalog, "LOCK_WAIT_S", 2)  # so that whatever waits for a held import fails
    import_catalog([MUG, PAN], tmp_path)
    return tmp_path


@pytest.fixture
def assistant(store):
    with Assistant(store) as assistant:
        yield assistant


@contextmanager
def held(rows, store, after=(Writer, "finish"), **options):
    """An import that stands still during the block, and has ended after it."""
    reached, released, real = Event(), Event(), getattr(*after)

    def pausing(*arguments):
        real(*arguments)
        if not reached.is_set():
            reached.set()
            released.wait()

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as pool:
        patch.setattr(*after, pausing)
        importing = pool.submit(import_catalog, rows, store, **options)
        try:
            assert reached.wait(60)
            yield importing
        finally:
            released.set()
        importing.result()


def order(assistant, count, title="Red Mug"):
    return Chat(assistant).say(f"add {count} of the {title}", "check out", "yes")


def offers(store):
    return {v["id"]: (v["price"], v["stock"]) for line in export_catalog(store) for v in json.loads(line)["variants"]}


def test_an_order_passes_an_import_and_comes_out_of_the_files_stock(store, assistant):
    order(assistant, 1)
    with held([MUG | {"stock": 50}, PAN], store):
        order(assistant, 3)
        assert offers(store)["mug"] == (4, 6)

    assert offers(store)["mug"] == (4, 47)
    for number in (1001, 1002):  # the file had counted the first
        Merchant(assistant).cancel(number)
    assert offers(store)["mug"] == (4, 50)


def test_an_order_during_a_repeated_import_keeps_its_stock(store, assistant, tmp_path_factory):
    import_catalog(file := write_csv(tmp_path_factory.mktemp("files") / "a.csv", [MUG, PAN]), store)
    with held(file, store, (Import, "__init__")) as importing:
        order(assistant, 3)

    assert importing.result().is_a_repeat and offers(store)["mug"] == (4, 7)
    assert not import_catalog(file, store, forget=True).is_a_repeat


def test_a_killed_imports_draft_is_removed_and_a_running_ones_is_not(store, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(folder := tmp_path_factory.mktemp("temporary")))
    (abandoned := folder / "shelftalk-draft-old").mkdir()
    (abandoned / "draft.db").touch()
    with held([MUG | {"price": 5}], store):
        import_catalog([MUG, PAN], store)

    assert offers(store) == {"mug": (5, 10)} and list(folder.iterdir()) == []


def test_in_postgresql_an_order_passes_the_sending_of_the_rows_too(postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELFTALK_DATABASE_URL", postgres.new_database())
    monkeypatch.setattr(catalog, "LOCK_WAIT_S", 2)
    import_catalog([MUG, PAN], tmp_path)

    with Assistant(tmp_path) as assistant, held([MUG | {"price": 5}], tmp_path, (Replacement, "_send"), merge=True):
        order(assistant, 2, "Iron Pan")
        assert offers(tmp_path) == {"mug": (4, 10), "pan": (30, 0)}

    assert offers(tmp_path) == {"mug": (5, 10), "pan": (30, 0)}


@pytest.mark.parametrize(
    ("row", "offer"),
    [
        ({"id": "mug", "price": 5}, (5, 0)),
        ({"id": "mug", "stock": 12}, (4, 2)),
        ({"id": "mug", "availability": "in stock"}, (4, 0)),
        ({"id": "pan", "price": 31}, (4, 0)),
    ],
)
def test_a_merge_treats_an_order_as_if_it_had_come_just_after(store, assistant, row, offer):
    with held([row, {"id": "unknown", "price": 1}], store, merge=True) as importing:
        order(assistant, 10)

    assert offers(store)["mug"] == offer
    assert len(importing.result().skipped) == 1
    order(assistant, 1)
    assert len(list_orders(store)) == (1 if offer[1] == 0 else 2)


def test_an_order_during_a_merge_gives_its_stock_back_when_cancelled(store, assistant):
    with held([{"id": "pan", "price": 31}], store, merge=True):
        order(assistant, 4)
    Merchant(assistant).cancel(1001)

    assert offers(store)["mug"] == (4, 10)


def test_a_merge_keeps_the_stock_that_a_cancellation_gave_back(store, assistant):
    order(assistant, 4)

    with held([{"id": "mug", "price": 5}], store, merge=True):
        Merchant(assistant).cancel(1001)

    assert offers(store)["mug"] == (5, 10)


def test_of_two_merges_at_once_neither_is_lost(store):
    rows = [{"id": "mug", "price": 5}, {"id": "cup", "title": "Cup", "price": 2}, {"id": "unknown", "price": 1}]
    with held(rows, store, merge=True) as first:
        import_catalog([{"id": "pan", "price": 31}, {"id": "cup", "title": "Cup", "price": 3}], store, merge=True)

    assert offers(store) == {"mug": (5, 10), "pan": (31, 2), "cup": (2, None)}
    assert (first.result().products, first.result().merged, len(first.result().skipped)) == (3, 0, 1)


def test_a_merge_starts_over_from_an_import_that_overtook_it_and_keeps_its_mapping(store):
    with held([{"id": "mug", "stock": 3}], store, merge=True):
        import_catalog([MUG | {"price": 600}], store, price_scale="0.01")
    assert offers(store) == {"mug": (6, 3)}

    import_catalog([MUG | {"price": 700}], store)
    assert offers(store) == {"mug": (7, 10)}


def test_of_two_imports_at_once_the_later_stands_whole(store):
    with held([MUG], store) as later:
        import_catalog([PAN, PAN | {"id": "wok"}, PAN | {"id": "pot"}], store)

    assert (offers(store), later.result().removed) == ({"mug": (4, 10)}, 3)


def test_a_column_that_is_hidden_during_an_import_stays_hidden(store):
    with held([MUG, PAN], store), closing(Catalog.open(store)) as opened:
        teach(opened, HiddenColumn(column="Glaze"))

    assert "Glaze" not in [topic.name for topic in inspect_catalog(store).attributes]


@pytest.mark.parametrize("can_be_copied", [True, False])
def test_a_connection_that_has_searched_finds_the_new_words(store, monkeypatch, can_be_copied):
    monkeypatch.setattr(Fts5Index, "can_be_copied", lambda *_: can_be_copied)

    def found(word):
        with opened.reading() as shelf:
            return list(shelf.relevance(((word,),)))

    with closing(Catalog.open(store)) as opened:
        assert found("matt") == [1]
        teach(opened, HiddenColumn(column="Glaze"))
        assert (found("matt"), found("iron")) == ([], [2])
        import_catalog([PAN, MUG | {"title": "Blue Mug"}], store)
        assert (found("red"), found("iron"), found("blue")) == ([], [1], [2])


@pytest.mark.sqlite
def test_a_store_whose_columns_stand_in_another_order_is_filled_rightly(store):
    with closing(sqlite3.connect(store / "catalog.db")) as database:
        database.executescript("ALTER TABLE product DROP brand; ALTER TABLE product ADD brand VARCHAR")

    import_catalog([MUG | {"brand": "Kiln", "category": "Mugs"}], store)

    mug = json.loads(next(export_catalog(store)))
    assert (mug["brand"], mug["category"]) == ("Kiln", "Mugs")
