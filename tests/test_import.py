import json
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from conftest import write_csv
from sqlmodel import SQLModel, create_engine

from shelftalk import Assistant, ShelftalkError, export_catalog, import_catalog


@pytest.fixture
def load(tmp_path):
    def load(content, **options):
        path = tmp_path / "catalog.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        report = import_catalog(path, tmp_path / "store", **options)
        return report, [json.loads(line) for line in export_catalog(tmp_path / "store")]

    return load


def test_columns_types_and_units_are_inferred(load):
    report, products = load(
        "Product Name,Maker,Selling Price,Memory,Weight,Touch,Finish\n"
        'A,Acme,"$1,299.99",16 gigabytes,3.24 pounds,Yes,matte\n'
        "B,Acme,$5,1 TB,40 ounces,No,gloss\n"
    )

    assert [(p["title"], p["brand"], p["variants"][0]["price"]) for p in products] == [
        ("A", "Acme", 1299.99),
        ("B", "Acme", 5),
    ]
    assert {a.name: (a.kind, a.unit) for a in report.attributes} == {
        "Memory": ("number", "GB"),
        "Weight": ("number", "lb"),
        "Touch": ("boolean", ""),
        "Finish": ("text", ""),
    }


def test_identical_rows_merge_and_skips_have_lines_and_reasons(load):
    report, _ = load("title,price\nA,5\nA,5\nB,Not available\n,3\nC,0\nD,-2\nE,4,extra\n")

    assert (report.products, report.merged) == (1, 1)
    assert [(skip.line, skip.reason.split(" (")[0]) for skip in report.skipped] == [
        (4, "no price"),
        (5, "no title"),
        (6, "a price of zero"),
        (7, "a negative price"),
        (8, "more cells than the header has"),
    ]


def test_free_products_are_kept_on_request(load):
    assert load("title,price\nA,0\n", keep_free=True)[0].products == 1


def test_a_derived_id_survives_a_change_of_price_stock_and_rating(load):
    _, before = load("title,price,stock,Rating\nA,5,1,4\nA,6,1,4\n")
    _, now = load("title,price,stock,Rating\nA,7,0,3\n")

    assert [p["id"] for p in before] == [now[0]["id"], now[0]["id"] + "-2"]


@pytest.mark.parametrize(
    ("content", "options", "price", "currency"),
    [
        ("title;price\nA;1.299,50 €\n".encode("cp1252"), {}, 1299.5, "EUR"),
        ("title\tPrice (GBP)\r\nA\t12.50\r\n".encode("utf-16"), {}, 12.5, "GBP"),
        ('Export of May\n\ntitle,price\nA,"1,299"\n', {"decimal": "point"}, 1299, "USD"),
        ("title;price;stock\nA;1\u202f299,50;1\xa0200\n", {}, 1299.5, "USD"),
        ("title,price\nA,２４．５０\n", {}, 24.5, "USD"),
        ("title,price\nA,1.299E+03\n", {}, 1299, "USD"),
        ("title,Kosten\nA,$3\n", {"columns": {"price": "kosten"}, "currency": "cad"}, 3, "CAD"),
    ],
)
def test_files_as_people_save_them(load, content, options, price, currency):
    _, [product] = load(content, **options)

    assert (product["variants"][0]["price"], product["currency"]) == (price, currency)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
        ("Name,Zahl\nA,5\n", r"no price column \(found: Name, Zahl\). Pass --map price="),
        ("Zahl,price\nA,5\n", "no title column"),
        ("title,price\n", "no rows"),
        ("title,price\nA,soon\n", "1 with no price"),
        ('title,price\nA,"1,299"\n', "--decimal"),
        ("title,price\nA,$5\nB,€5\n", "several currencies"),
        ('title,price\n"A,5\nB,6\nC,7\n', "line 2: a quote is never closed"),
    ],
)
def test_a_bad_file_names_the_cause_and_leaves_the_store(load, tmp_path, content, complaint):
    _, before = load("title,price\nKept,5\n")

    with pytest.raises(ShelftalkError, match=complaint):
        load(content)

    assert [json.loads(line) for line in export_catalog(tmp_path / "store")] == before


def test_an_export_imports_back_unchanged(load, laptop_store, tmp_path):
    exported = list(export_catalog(laptop_store))
    load("\n".join(exported))

    assert list(export_catalog(tmp_path / "store")) == exported


def test_an_open_assistant_sees_the_next_import(shop, tmp_path):
    chat = shop([{"title": "Kettle", "price": 20}])
    chat.say("under $50")
    import_catalog(write_csv(tmp_path / "new.csv", [{"title": "Kettle", "price": 25}]), tmp_path / "store")

    assert chat.say("kettle").products[0].price == 25


@pytest.mark.sqlite
def test_the_migrations_build_the_tables_that_the_code_declares(laptop_store):
    engine = create_engine(f"sqlite:///{laptop_store / 'catalog.db'}")
    with engine.connect() as connection:
        own = {"include_name": lambda name, kind, _: kind != "table" or not name.startswith("product_text")}
        assert compare_metadata(MigrationContext.configure(connection, opts=own), SQLModel.metadata) == []
    engine.dispose()


@pytest.mark.sqlite
def test_a_store_from_a_newer_release_is_refused(load, tmp_path):
    load("title,price\nA,5\n")
    with closing(sqlite3.connect(tmp_path / "store/catalog.db")) as connection, connection:
        connection.execute("UPDATE catalog SET format_version = 99")

    with pytest.raises(ShelftalkError, match="Upgrade shelftalk"):
        Assistant(tmp_path / "store")


def test_a_merchants_pack_teaches_new_words(shop, tmp_path):
    (tmp_path / "store/packs").mkdir(parents=True)
    (tmp_path / "store/packs/tea.toml").write_text(
        '[attributes.caffeine]\ncolumns = "caffeine"\nlow = { plain = "mellow" }\n'
        '[purposes.bedtime]\nwords = "sleep"\nwants = [{ attribute = "caffeine", op = "at_most", amount = 5 }]\n'
    )
    chat = shop([{"title": f"Tea {n}", "price": 9 - n / 10, "Caffeine": f"{n} mg"} for n in (60, 2, 40)])

    assert chat.say("something to help me sleep").products[0].title == "Tea 2"


@pytest.mark.parametrize(
    "hiding", ["status,published\nA,5,draft,true", "Statut\nA,5,brouillon", "hidden\nA,5,yes", "Veröffentlicht\nA,5,-1"]
)
def test_any_column_can_hide_a_product(load, hiding):
    assert [product["title"] for product in load(f"title,price,{hiding}\nB,5\n")[1]] == ["B"]


@pytest.mark.parametrize("none_left", ["Qty on hand\nA,5,0", "Inventory count\nA,5,0", "Out of stock\nA,5,yes"])
def test_stock_is_found_under_many_names(load, none_left):
    assert load(f"title,price,{none_left}\n")[1][0]["variants"][0]["available"] is False


def test_what_may_be_misread_is_pointed_out(load):
    notes = load("title,price,status,Stock Leeds,Stock York\nA,5,embargoed,0,0\n")[0].notes

    assert ["No stock column" in notes[0], "'embargoed' are shown" in notes[1]] == [True, True]


@pytest.mark.parametrize("sale", ["5,2020-01-01,2020-02-01", "15,,"])
def test_a_sale_that_is_over_or_dearer_is_none(load, sale):
    assert load(f"title,price,sale price,sale start,sale end\nA,10,{sale}\n")[1][0]["variants"][0]["price"] == 10


def test_a_number_keeps_its_point_beside_text_with_a_comma(load):
    _, products = load('[{"name": "A", "price": 1.299}, {"name": "B", "price": "2,50"}, {"name": "C", "price": 4.5}]')

    assert [product["variants"][0]["price"] for product in products] == [1.299, 2.5, 4.5]


def test_other_prices_are_no_part_of_a_derived_id(load):
    ids = [load(f"Name,Preis netto,Preis brutto,discount\nA,{n},{n + 1},{n}%\n")[1][0]["id"] for n in (10, 20)]

    assert ids[0] == ids[1]


def test_a_leading_column_of_row_numbers_tells_no_variants_apart(shop):
    rows = [{"X1": n, "id": f"s{n // 2}", "name": f"Shelf {n // 2}", "price": 20} for n in range(40)]
    card = shop(rows).say("shelf").products[0]

    assert "X1" not in card.options | card.attributes
