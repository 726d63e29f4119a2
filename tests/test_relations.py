import sqlite3
from contextlib import closing

import pytest
from conftest import wants, write_csv

from shelftalk import ShelftalkError
from shelftalk.products import Product
from shelftalk.text.fitment import fits_of, models_in

OFFICE = [
    {"id": own, "title": title, "category": category, "price": price, "Compatibility": fits, "description": text}
    for own, title, category, price, fits, text in (
        ("p1", "Inkwell LX-2150N Laser Printer", "Printers", 200, "", ""),
        ("p2", "Inkwell LX-900 Laser Printer", "Printers", 150, "", ""),
        ("p3", "Quill Z44 Photo Printer", "Printers", 90, "", ""),
        ("t1", "Inkwell T-21 Toner", "Toner", 40, "LX-2140/2150N, MX-7320", ""),
        ("t2", "Thrift Toner", "Toner", 20, "", "A refill. Compatible with Inkwell LX-2150N. Black."),
        ("t3", "Inkwell T-90 Toner", "Toner", 45, "LX-900", "Not compatible with LX-2150N."),
        ("t4", "Plain Toner", "Toner", 10, "", ""),
    )
]


def ids(turn):
    return {card.id for card in turn.products}


def forget_the_edges(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store" / "catalog.db")) as database, database:
        assert database.execute("DELETE FROM edge").rowcount


@pytest.mark.parametrize("edges", [True, pytest.param(False, marks=pytest.mark.sqlite)])
@pytest.mark.parametrize(
    "messages",
    [
        ("the LX-2150N printer", "tell me about the first one", "which toner fits this printer?"),
        ("the LX-2150N printer", "what toner does the first one take?"),
        ("toner for my Inkwell LX-2150N",),
        ("do you have toner compatible with an lx2150n?",),
    ],
)
def test_what_fits_comes_from_evidence_which_is_quoted(shop, tmp_path, messages, edges):
    chat = shop(OFFICE)
    edges or forget_the_edges(tmp_path)
    turn = chat.say(*messages)

    assert ids(turn) == {"t1", "t2"}
    assert "“LX-2140/2150N, MX-7320”" in turn.reply
    assert "“Compatible with Inkwell LX-2150N”" in turn.reply


def test_what_fits_obeys_the_budget(shop):
    assert ids(shop(OFFICE).say("toner for my LX-2150N", "under $30")) == {"t2"}


def test_with_no_evidence_nothing_is_said_to_fit(shop):
    turn = shop(OFFICE).say("which toner fits a Quill Z44?")

    assert turn.total == 0
    assert "No listing" in turn.reply
    assert turn.products and all(card.unmet for card in turn.products)


def test_the_merchants_list_counts_and_outlives_an_import(shop, tmp_path):
    pairs = [{"id": "t4", "fits": "p3", "note": "tested in our workshop"}, {"id": "gone", "fits": "p3"}]
    shop(OFFICE, compatibility=write_csv(tmp_path / "fits.csv", pairs))
    turn = shop(OFFICE).say("which toner fits the Quill Z44?")

    assert ids(turn) == {"t4"}
    assert "tested in our workshop" in turn.reply


def test_a_list_without_its_columns_is_refused(shop, tmp_path):
    with pytest.raises(ShelftalkError, match="id and fits"):
        shop(OFFICE, compatibility=write_csv(tmp_path / "fits.csv", [{"a": 1, "b": 2}]))


@pytest.mark.parametrize(
    ("text", "models"),
    [
        ("HL-2140/2150N or 2170W", ["hl2140", "hl2150n", "hl2170w"]),
        ("iPhone 8 Plus", ["iphone8plus"]),
        ("Windows 10, USB 3.0, pack of 12, 1200 x 1200 DPI, cable 2 m", []),
    ],
)
def test_models_are_told_from_other_numbers(text, models):
    assert list(models_in(text)) == models


def test_a_denied_fit_is_no_evidence():
    product = Product("a", "Case for Pixel 7", (), description="Fits Pixel 7a, but not Pixel 6. Does not fit Pixel 5.")

    assert set(fits_of(product)) == {"pixel7", "pixel7a"}


def test_like_that_one_but_lighter(chat):
    second = chat.say("laptops over $1200").products[1]
    turn = chat.say("something like the second one but lighter")

    assert second.id not in ids(turn)
    assert "at least $1,200" in wants(turn)
    assert any(want.startswith("less than") for want in wants(turn))


@pytest.mark.parametrize("edges", [True, pytest.param(False, marks=pytest.mark.sqlite)])
def test_a_cheaper_alternative_is_the_most_alike(shop, tmp_path, edges):
    chat = shop(OFFICE)
    edges or forget_the_edges(tmp_path)
    chat.say("LX-2150N printer", "tell me about the first one")

    assert [card.id for card in chat.say("a cheaper alternative").products][:2] == ["p2", "p3"]


def test_an_unclear_product_is_asked_for_and_the_answer_finishes_the_request(chat):
    second = chat.say("laptops over $1200").products[1]
    assert chat.say("something like that but cheaper").question.attribute == "product"

    turn = chat.say("the second")
    assert turn.products and all(card.price < second.price for card in turn.products)
    assert any(preference.attribute == "similar_to" for preference in turn.preferences)
