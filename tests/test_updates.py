"""Importing again: merging, the remembered mapping, the dry run, and what survives."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import shelftalk, wants, write_csv

from shelftalk import Assistant, ShelftalkError, export_catalog, import_catalog, inspect_catalog

TEES = [{"id": "tee", "sku": f"tee-{size}", "title": "Tee", "Size": size, "price": 10, "stock": 5} for size in "SM"]
MUGS = [{"id": f"mug{n}", "title": f"Mug {n}", "price": 4, "stock": 1} for n in range(12)]


@pytest.fixture
def store(tmp_path):
    import_catalog(TEES + MUGS, tmp_path / "store")
    return tmp_path / "store"


def variants(store):
    return {v["id"]: (v["price"], v["stock"]) for line in export_catalog(store) for v in json.loads(line)["variants"]}


def test_a_merge_changes_only_what_the_file_gives(store):
    before = variants(store)
    rows = [
        {"sku": "tee-M", "price": 12},
        {"id": "tee", "Size": "S", "stock": 0},
        {"id": "mug0", "status": "archived"},
        {"id": "cap", "title": "Cap", "price": 7},
        {"sku": "unknown", "price": 1},
    ]
    report = import_catalog(rows, store, merge=True)

    del before["mug0"]
    assert variants(store) == before | {"tee-M": (12, 5), "tee-S": (10, 0), "cap": (7, None)}
    assert ([skip.line for skip in report.skipped], report.removed) == ([5], 1)


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ({"sku": "unknown", "price": 1}, "No row"),
        ({"price": 1}, "no id, SKU or title"),
        ({"sku": "tee-S", "price": "€5"}, "in EUR"),
    ],
)
def test_a_merge_that_cannot_be_right_is_refused(store, row, complaint):
    before = variants(store)

    with pytest.raises(ShelftalkError, match=complaint):
        import_catalog([row], store, merge=True)

    assert variants(store) == before


def test_removing_most_of_the_catalog_needs_a_flag(store, tmp_path):
    file = write_csv(tmp_path / "few.csv", TEES)

    refused = shelftalk("import", file, "--store", store)
    assert (refused.returncode, len(variants(store))) == (1, 14)
    assert b"remove 12 of the store's 13 products" in refused.stderr

    assert json.loads(shelftalk("import", file, "--store", store, "--force", "--json").stdout)["removed"] == 12


def test_a_dry_run_reports_and_changes_nothing(store, tmp_path):
    before = variants(store)
    reports = [import_catalog(TEES, folder, dry_run=True) for folder in (store, tmp_path / "new")]

    assert [(report.products, report.removed) for report in reports] == [(1, 12), (1, 0)]
    assert variants(store) == before
    assert not (tmp_path / "new").exists()


def test_the_store_remembers_a_mapping_for_files_like_that_one(tmp_path):
    (tmp_path / "map.toml").write_text(
        'price_scale = 0.01\ncurrency = "EUR"\nignore = ["Bin"]\ncolumns.price = "Betrag"\nunits.Mass = "g"'
    )
    row, store = {"sku": "a", "title": "A", "Betrag": 1999, "Mass": 250, "Bin": "B4"}, tmp_path / "store"
    import_catalog([row], store, mapping=tmp_path / "map.toml")

    again = import_catalog([row | {"Betrag": 2499}], store)
    assert (variants(store), again.currency) == ({"a": (24.99, None)}, "EUR")
    assert [(a.name, a.unit) for a in again.attributes] == [("Mass", "g")]

    import_catalog([{"sku": "a", "Betrag": 500}], store, merge=True)
    assert variants(store) == {"a": (5, None)}

    (tmp_path / "export.jsonl").write_text("\n".join(export_catalog(store)))
    import_catalog(tmp_path / "export.jsonl", store)
    assert variants(store) == {"a": (5, None)}


def test_prices_that_may_be_cents_are_pointed_out(tmp_path):
    assert import_catalog([{"title": "A", "price": 4995}], tmp_path).may_be_cents


def test_shoppers_see_one_whole_catalog_while_it_is_replaced(store):
    def reprice():
        for price in range(20, 30):
            import_catalog([row | {"price": price} for row in TEES + MUGS], store)

    with Assistant(store) as assistant, ThreadPoolExecutor(1) as pool:
        import_catalog([row | {"price": 19} for row in TEES + MUGS], store)
        listed = assistant.send("under $50").products
        importing = pool.submit(reprice)
        while not importing.done():
            turn = assistant.send("show me what you have", limit=50)
            assert (turn.total, len({card.price for card in turn.products})) == (13, 1)
        importing.result()
        asked = assistant.send("tell me about the first one")

    assert (asked.products[0].id, asked.products[0].price, wants(asked)) == (listed[0].id, 29, {"up to $50"})


@pytest.mark.parametrize("step", ["Writer._flush", "Writer.finish", "Replacement.prepare", "Replacement.put"])
def test_a_kill_leaves_the_old_catalog(store, step):
    before = variants(store)
    code = f"""
import os, sys, shelftalk
from shelftalk.catalog_db.replacing import Replacement
from shelftalk.catalog_db.writer import Writer
real = {step}
{step} = lambda *a, **k: (real(*a, **k), os.kill(os.getpid(), 9))
shelftalk.import_catalog(({{"title": f"New {{n}}", "price": 1}} for n in range(1500)), sys.argv[1], force=True)
"""

    assert subprocess.run([sys.executable, "-c", code, store], check=False).returncode == -signal.SIGKILL
    assert variants(store) == before


def test_each_example_that_inspect_gives_is_understood(laptop_store, chat):
    for topic in inspect_catalog(laptop_store).attributes:
        turn = chat.say("start over", topic.example)

        assert [preference.attribute for preference in turn.preferences] == [topic.name], topic.example
    assert b"16 GB RAM" in shelftalk("inspect", "--store", laptop_store).stdout


def test_a_merge_never_mistakes_an_id_for_a_sku(tmp_path):
    woo = {"Type": "simple", "Visibility in catalog": "visible", "Regular price": 50}
    import_catalog([woo | {"ID": 6, "SKU": 100, "Name": "Pan"}, woo | {"ID": 100, "SKU": 6, "Name": "Sofa"}], tmp_path)

    import_catalog([{"sku": 100, "price": 45}], tmp_path, merge=True)
    assert variants(tmp_path) == {"6": (45, None), "100": (50, None)}

    import_catalog([{"id": 100, "price": 900}], tmp_path, merge=True)
    assert variants(tmp_path) == {"6": (45, None), "100": (900, None)}


def test_a_platforms_price_list_keeps_stock_and_details(tmp_path):
    row = {"Handle": "tee", "Title": "Tee", "Option1 Name": "Size", "Variant SKU": "T", "Variant Price": 10}
    stocked = {"Vendor": "Acme", "Variant Inventory Tracker": "shopify", "Variant Inventory Qty": 0}
    import_catalog([row | stocked | {"Option1 Value": size} for size in "SL"], tmp_path)

    import_catalog([row | {"Option1 Value": "L", "Variant Price": 20}], tmp_path, merge=True)

    assert variants(tmp_path) == {"tee-s": (10, 0), "tee-l": (20, 0)}
    assert json.loads(next(export_catalog(tmp_path)))["brand"] == "Acme"


def test_a_merge_adds_a_size(store):
    import_catalog([TEES[0] | {"sku": "tee-L", "Size": "L"}], store, merge=True)
    tee = json.loads(next(export_catalog(store)))

    assert ([v["options"] for v in tee["variants"]], tee["attributes"]) == ([{"Size": size} for size in "SML"], {})


def test_a_bare_sign_does_not_change_the_remembered_currency(tmp_path):
    import_catalog([{"title": "A", "price": "199 kr"}], tmp_path, currency="DKK")

    assert [import_catalog([{"title": "A", "price": "99 kr"}], tmp_path).currency for _ in range(2)] == ["DKK", "DKK"]
