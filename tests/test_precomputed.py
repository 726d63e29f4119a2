"""What an import works out ahead, and the caches, change no answer."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from conftest import GEAR, laptop_rows
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, func, select

from shelftalk import Assistant, import_catalog
from shelftalk.catalog_db import precomputed
from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.tables import PRECOMPUTED, SOLD_OUT
from shelftalk.catalog_db.titles import Mark, Titles, encoded
from shelftalk.text.words import contains, terms

MESSAGES = ("a refurbished dell laptop", "with intel iris graphics", "no HP, under $1,000", "the lightest", "in silver")


@pytest.fixture(autouse=True)
def every_word_is_common(monkeypatch):
    monkeypatch.setattr(precomputed, "COMMON", 1)


def answers(store, *messages):
    with Assistant(store) as assistant:
        return [(assistant.send(message).products, assistant.explain()) for message in messages]


def test_the_stored_answers_are_those_of_the_queries(tmp_path):
    import_catalog(laptop_rows(), tmp_path)
    stored = answers(tmp_path, *MESSAGES)
    with closing(Catalog.open(tmp_path)) as catalog, catalog.transaction(writing=True) as connection:
        assert connection.execute(delete(PRECOMPUTED)).rowcount > 100

    assert answers(tmp_path, *MESSAGES) == stored
    assert all(products for products, _ in stored)


def test_an_import_leaves_no_answer_of_the_last_catalog(tmp_path):
    import_catalog(GEAR, tmp_path)
    with Assistant(tmp_path) as assistant:
        assert len(assistant.send("a helmet, no Vantor", "before").products) == 2
        import_catalog([row | {"brand": "Vantor"} if row["id"] == "dome" else row for row in reversed(GEAR)], tmp_path)

        assert {card.id for card in assistant.send("a helmet, no Vantor", "after").products} == {"shell"}


@pytest.mark.sqlite
def test_a_migration_works_out_the_answers(tmp_path, request):
    store = shutil.copytree(request.path.with_name("fixtures") / "format-2", tmp_path / "store")

    with closing(Catalog.open(store)) as catalog, catalog.transaction() as connection:
        assert connection.scalar(select(func.count()).select_from(PRECOMPUTED)) > 10


@pytest.mark.sqlite
def test_what_is_sold_out_is_found_by_its_index(tmp_path):
    import_catalog(GEAR, tmp_path)

    with closing(sqlite3.connect(tmp_path / "catalog.db")) as database:
        plan = database.execute(f"EXPLAIN QUERY PLAN SELECT key FROM variant WHERE {SOLD_OUT}").fetchall()
    assert "ix_variant_sold_out" in str(plan)


WORDS = st.sampled_from(["usb", "Cable", "hub", "2", "for", "with", "and", ",", "(", "é"])


@settings(max_examples=60)
@given(st.lists(st.lists(WORDS, max_size=6).map(" ".join), min_size=1, max_size=5), st.data())
def test_a_phrase_is_found_in_the_titles_that_have_it_and_never_across_two(titles, data):
    products = data.draw(st.lists(st.integers(1, len(titles))))
    words = Titles(encoded(titles)).of(np.array(products, np.int64))

    found = words.in_title(words.starting(("usb", "cable"), ~words.marked(Mark.END)))

    assert found.tolist() == [contains(terms(titles[key - 1]), ("usb", "cable")) for key in products]
