"""The same files, imported again, are not read again, and the result is as if they had been."""

import json
import shutil
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from conftest import GEAR, Chat, write_csv

from shelftalk import Assistant, Merchant, export_catalog, import_catalog
from shelftalk.catalog_db.catalog import Catalog
from shelftalk.importers import repeating, sales, sheet
from shelftalk.merchant.teaching import teach
from shelftalk.state.lessons import HiddenColumn

ROWS = [*(row | {"Lining": "Wool"} for row in GEAR), {"id": "free", "title": "Sticker", "price": 0}]


@pytest.fixture
def file(tmp_path):
    return write_csv(tmp_path / "gear.csv", ROWS)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def imported(store, monkeypatch):
    """Imports into the store, and gives the report and whether any file was read."""
    made, real = [], sheet.Sheet.__init__
    monkeypatch.setattr(sheet.Sheet, "__init__", lambda *given, **named: made.append(real(*given, **named)))

    def run(file, **options):
        made.clear()
        return import_catalog(file, store, **options), bool(made)

    return run


def stock_of(store, variant_id):
    variants = (own for line in export_catalog(store) for own in json.loads(line)["variants"])
    return next(own["stock"] for own in variants if own["id"] == variant_id)


@pytest.mark.parametrize("options", [{}, {"currency": "EUR", "price_scale": 2, "hide": ["Lining"]}])
def test_the_report_and_the_catalog_are_those_of_a_whole_import(file, store, imported, monkeypatch, options):
    import_catalog([{"title": "Old", "price": 1}], store)
    assert imported(file, **options)[0].removed == 1

    report, was_read = imported(file, **options)
    catalog = list(export_catalog(store))
    monkeypatch.setattr(repeating, "_release", lambda: "the next")

    assert report.is_a_repeat and not was_read
    assert (imported(file, **options), list(export_catalog(store))) == ((report, True), catalog)
    assert len(list(report.skipped)) == 1


def test_the_stock_is_the_files_again_and_an_earlier_order_gives_none_back(file, store, imported):
    imported(file)
    with Assistant(store) as assistant:
        assert Chat(assistant).say("add the Glide Wax", "check out", "yes").order
        assert (imported(file, dry_run=True)[0].dry_run, stock_of(store, "wax-_-_")) == (True, 0)

        assert not imported(file)[1]
        Merchant(assistant).cancel(1001)

        assert stock_of(store, "wax-_-_") == 1
        assert Chat(assistant).say("add the Glide Wax", "check out", "yes").order


def test_new_policies_are_taken_with_the_same_file(file, store, imported, tmp_path):
    imported(file)
    (tmp_path / "policies.md").write_text("# Returns\n\nSend anything back within 30 days.")

    report, was_read = imported(file, policies=tmp_path / "policies.md")

    assert (report.passages, was_read, imported(file)[0].passages) == (1, False, None)
    with closing(Catalog.open(store)) as catalog, catalog.reading() as shelf:
        assert [own.title for own in shelf.policies()] == ["Returns"]


def a_new_pack(file, store):
    (store / "packs").mkdir()
    (store / "packs" / "own.toml").write_text('[kinds.mitt]\nwords = "muffler"')


def a_hidden_column(file, store):
    with closing(Catalog.open(store)) as catalog:
        teach(catalog, HiddenColumn(column="Lining"))


CHANGES = {
    "a cell": lambda file, store: file.write_text(file.read_text().replace("12.50", "13.50")) and None,
    "an option": lambda file, store: {"keep_free": True},
    "a pack": a_new_pack,
    "a lesson": a_hidden_column,
    "a merge": lambda file, store: import_catalog([{"id": "wax", "price": 1}], store, merge=True) and None,
    "a side file": lambda file, store: {
        "compatibility": write_csv(file.with_name("fits.csv"), [{"id": "liner", "fits": "mitt"}])
    },
}


@pytest.mark.parametrize("change", CHANGES)
def test_it_is_read_again_after_a_change_to(file, store, imported, change):
    imported(file)
    options = CHANGES[change](file, store) or {}

    assert [imported(file, **options)[1] for _ in range(2)] == [True, False]


def test_a_remembered_mapping_counts_and_so_does_forgetting_it(file, imported):
    imported(file, keep_free=True)

    kept, forgotten = imported(file)[0], imported(file, forget=True)[0]

    assert (kept.remembered, kept.products, forgotten.products) == ({"keep_free": True}, 7, 6)


def test_a_report_names_the_file_that_was_given(file, imported):
    imported(file)

    assert list(imported(shutil.copy(file, file.with_name("copy.csv")))[0].formats) == ["copy.csv"]


def test_a_flag_that_is_not_unicode_only_means_reading_again(file, imported):
    assert [imported(file, hide=["a\udcff"])[1] for _ in range(2)] == [True, True]


def test_a_file_that_changes_as_it_is_read_is_not_taken_for_the_one_before(file, store, imported):
    before = file.read_text()
    rows = [{"id": n, "title": f"Mug {n}", "price": 1} for n in range(3)]

    def swapping(*_):
        write_csv(file, rows)
        return True

    import_catalog([row | {"id": f"old{n}"} for n, row in enumerate(rows * 4)], store)
    imported(file, force=swapping)
    file.write_text(before)

    assert imported(file)[1]


FEED = {"id": "a", "title": "Mug", "price": "9.00 USD", "availability": "in_stock", "image_link": "https://a.test/1"}


@pytest.mark.parametrize(
    ("dated", "afterwards"),
    [
        ({"expiration_date": "2090-01-01"}, [9]),
        ({"sale_price": "5.00 USD", "sale_price_effective_date": "2090-01-01/2099-01-01"}, [5, 9]),
    ],
)
def test_it_is_read_again_once_a_date_in_it_has_come(tmp_path, imported, monkeypatch, dated, afterwards):
    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2090, 1, 1, tzinfo=UTC) + timedelta(2)

    feed = write_csv(tmp_path / "feed.csv", [FEED | dated, FEED | {"id": "b"}])
    assert [imported(feed)[1] for _ in range(2)] == [True, False]
    for module in (repeating, sales, sheet):
        monkeypatch.setattr(module, "datetime", Later)

    assert [own.variants[0].price for own in imported(feed)[0].examples] == afterwards
