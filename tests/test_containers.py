"""One table in every kind of file, and files past the limits."""

# ruff: noqa: E501

import codecs
import gzip
import json
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_formats import OLD, SHOPIFY

from shelftalk import ShelftalkError, export_catalog, import_catalog
from shelftalk.importers import limits

ROWS = [
    {"sku": "007", "title": "Crème brûlée torch", "price": 1.299, "stock": 3, "Weight": "1.5 kg", "Boxed": True},
    {"sku": "b-2", "title": 'Pan; "big", très léger', "price": 1250.5, "stock": 0, "Weight": None, "Boxed": False},
]
FRAME = pandas.DataFrame(ROWS)
CSV = FRAME.replace({True: "Yes", False: "No"}).to_csv(index=False)


def exported(source, folder, **options):
    if isinstance(source, bytes):
        (folder / "file").write_bytes(source)
        source = folder / "file"
    import_catalog(source, folder / "store", force=True, **options)
    return list(export_catalog(folder / "store"))


def workbook(folder):
    with pandas.ExcelWriter(folder / "a.xlsx") as book:
        pandas.DataFrame({"Read me": ["Prices include tax"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="Products", index=False, startrow=3)
    return folder / "a.xlsx"


SOURCES = {
    "gzip": lambda _: gzip.compress(CSV.encode()),
    "byte-order mark and old Mac lines": lambda _: codecs.BOM_UTF8 + CSV.replace("\n", "\r").encode(),
    "Windows-1252": lambda _: CSV.replace("\n", "\r\n").encode("cp1252"),
    "UTF-16 without a mark": lambda _: CSV.encode("utf-16-be"),
    "title rows and blank rows": lambda _: ("Export\n,,\n" + CSV.replace("\n", "\n\n")).encode(),
    "German": lambda _: (
        FRAME.replace({True: "Yes", False: "No"})
        .rename(columns={"sku": "Artikelnummer", "title": " BEZEICHNUNG", "price": "Preis", "stock": "Bestand"})
        .to_csv(index=False, sep=";", decimal=",")
        .encode()
    ),
    "JSON": lambda _: json.dumps({"meta": {"page": 1}, "data": {"items": ROWS}}, indent=1).encode(),
    "JSON Lines": lambda _: "\n".join(map(json.dumps, ROWS)).encode(),
    "Parquet": lambda _: FRAME.astype({"price": "float32"}).to_parquet(),
    "XLSX": workbook,
    "DataFrame": lambda _: FRAME.set_index("sku"),
    "dictionaries": lambda _: iter(ROWS),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_kind_of_file_gives_the_same_catalog(tmp_path, kind):
    assert exported(SOURCES[kind](tmp_path), tmp_path) == exported(CSV.encode(), tmp_path)


def test_nested_records_become_columns_and_variants(tmp_path):
    variants = [{"id": size, "size": size, "price": {"amount": 5, "currency": "GBP"}} for size in "SM"]
    [line] = exported([{"id": "a", "name": "Tee", "details": {"Fit": "Slim"}, "variants": variants}], tmp_path)
    product = json.loads(line)

    assert (product["currency"], product["attributes"]) == ("GBP", {"Fit": "Slim"})
    assert [variant["options"] for variant in product["variants"]] == [{"size": "S"}, {"size": "M"}]


def zip_bomb():
    with TemporaryDirectory() as folder:
        with zipfile.ZipFile(Path(folder) / "a", "w", zipfile.ZIP_DEFLATED) as packed:
            packed.writestr("xl/sharedStrings.xml", b" " * (limits.ALWAYS_UNPACKED + 1))
        return (Path(folder) / "a").read_bytes()


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: gzip.compress(b"title,price\n" + b"a,1\n" * (limits.ALWAYS_UNPACKED // 4)), "unpacked size is past"),
        (zip_bomb, "unpacked size is past"),
        (lambda: b"title,price" + b",c" * limits.COLUMNS + b"\na,1", "number of columns is past"),
        (lambda: b"title,price\n" + b"a" * (limits.CELL_CHARACTERS + 1) + b",1", "line 2: a cell is past"),
        (lambda: b"title,price\n" + b"a," * limits.LINE_CHARACTERS, "a line is past"),
        (lambda: b"id,title,price\n" + b"x,a,1\n" * (limits.VARIANTS + 1), "number of rows is past"),
        (lambda: b"[" * 1_000_000, "nesting is past"),
        (lambda: b"<a>" * 1_000_000, "nesting is past"),
        (
            lambda: b'<!DOCTYPE r [<!ENTITY e SYSTEM "file:///nowhere">]><r><item><title>&e;</title></item></r>',
            "entities",
        ),
        (lambda: gzip.compress(CSV.encode())[:-9], "damaged gzip"),
        (lambda: b"PAR1 cut short", "damaged Parquet"),
        (lambda: b'[{"title": "a", "price": 1}, {"title"', "not valid JSON"),
        (lambda: b"title;price\na;1,50\nb;2.50\n", "some prices have a decimal point"),
    ],
)
def test_a_file_past_a_limit_is_refused_clearly(tmp_path, make, complaint):
    with pytest.raises(ShelftalkError, match=complaint):
        exported(make(), tmp_path)

    assert not (tmp_path / "store").exists()


def test_a_file_too_large_is_refused_unread(tmp_path):
    with (tmp_path / "big").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)

    with pytest.raises(ShelftalkError, match="its size is past"):
        exported(tmp_path / "big", tmp_path)


texts = st.text(max_size=12)
records = st.fixed_dictionaries(
    {"title": texts, "price": st.decimals(0, 10**6, places=3)},
    optional={
        **dict.fromkeys(("brand", "category", "description", "tags", "Color", "feature"), texts),
        **dict.fromkeys(("id", "sku", "Size"), st.sampled_from("abc")),
        "stock": st.integers(-1, 3),
        "compare at price": st.integers(0, 10**6),
    },
)


@settings(max_examples=30)
@given(st.lists(records, max_size=6))
def test_export_import_export_gives_the_same_bytes(rows):
    with TemporaryDirectory() as folder:
        first = exported([{"id": "z", "title": "Kept", "price": 1}, *rows], Path(folder), keep_free=True)

        assert exported("\n".join(first).encode(), Path(folder)) == first


SEEDS = [
    CSV.encode(),
    (OLD + SHOPIFY).encode(),
    b"ID,Type,Name,Parent,Regular price,Attribute 1 name,Attribute 1 value(s)\n1,variable,A,,,Size,S\n2,variation,B,id:1,5,Size,S\n",
    b'sku,name,price,product_online,configurable_variations\na,A,5,1,"sku=b,size=S"\nb,B,5,1,\n',
    b"<rss><item><id>1</id><title>A</title><price>5 USD</price><availability>in stock</availability><image_link/></item></rss>",
    b'{"products": [{"id": 1, "handle": "a", "title": "A", "vendor": "V", "options": [{"name": "S"}], "variants": [{"price": "5"}]}]}',
    b'{"id": "a", "title": "A", "variants": [{"id": "a", "price": 5, "options": {"Size": "S"}}]}',
    SOURCES["JSON"](None),
    SOURCES["Parquet"](None),
]  # fmt: skip
damage = st.tuples(
    st.floats(0, 1),
    st.integers(0, 6),
    st.one_of(st.binary(max_size=3), st.sampled_from([b'"', b",", b"\n", b"[]", b"null", b"1e999"])),
)


@settings(max_examples=200)
@given(st.sampled_from(SEEDS), st.lists(damage, min_size=1, max_size=3))
def test_a_damaged_file_is_imported_or_refused_and_never_crashes(content, damages):
    for where, removed, inserted in damages:
        at = int(where * len(content))
        content = content[:at] + inserted + content[at + removed :]

    with TemporaryDirectory() as folder, suppress(ShelftalkError):
        assert all(json.loads(line)["variants"] for line in exported(content, Path(folder)))
