"""A large import shares its work with a second process, which changes nothing but its speed."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from conftest import GEAR, laptop_rows, write_csv

from shelftalk import import_catalog
from shelftalk.importers import loading, second_process
from shelftalk.importers.examining import Examiner
from shelftalk.importers.second_process import SecondProcess

pytestmark = pytest.mark.sqlite
ROWS = [{name.lower().replace("name", "title"): cell for name, cell in row.items()} for row in laptop_rows()] + GEAR


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(second_process, "_cores", lambda: 2)


def tables(store):
    with closing(sqlite3.connect(store / "catalog.db")) as database:
        names = ("product", "attribute_value", "fact", "edge", "word", "precomputed")
        return [database.execute(f"SELECT * FROM {name}").fetchall() for name in names]


def test_the_catalog_is_the_same(tmp_path, monkeypatch):
    import_catalog(ROWS, tmp_path / "alone")
    monkeypatch.setattr(loading, "SHARED_FROM", 1)
    monkeypatch.setattr(loading, "BATCH", 7)
    monkeypatch.delattr(Examiner, "__call__")  # so only the other process can do it

    import_catalog(ROWS, tmp_path / "shared")

    assert tables(tmp_path / "shared") == tables(tmp_path / "alone")


def test_this_process_goes_on_where_the_other_died():
    with closing(SecondProcess("os", is_worth_it=True)) as second:
        results = second.map(sum, ([n] * 100_000 for n in range(4)))
        first = next(results)
        second._process.kill()

        assert [total for _, total in (first, *results)] == [0, 100_000, 200_000, 300_000]


def test_an_error_there_is_raised_here():
    with closing(SecondProcess("os", is_worth_it=True)) as second, pytest.raises(ValueError, match="invalid literal"):
        list(second.map(int, ["1", "one"]))


def test_a_program_that_embeds_python_is_not_started_again(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/usr/bin/uwsgi")
    monkeypatch.delattr(subprocess, "Popen")

    assert list(SecondProcess("os", is_worth_it=True).map(int, ["1"])) == [("1", 1)]


def test_an_import_without_vectors_loads_no_models_library(tmp_path):
    file = write_csv(tmp_path / "gear.csv", GEAR)
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "shelftalk",
        "import",
        file,
        "--store",
        tmp_path,
        "--no-vectors",
    ]

    assert b"langchain" not in subprocess.run(command, capture_output=True, check=True).stderr


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    (tmp_path / "numpy.py").write_text("open('shadowed', 'w')")
    (tmp_path / "bin").mkdir()
    (script := tmp_path / "bin" / "script.py").write_text("""
import shelftalk
from shelftalk.importers import examining, loading, second_process
loading.SHARED_FROM, second_process._cores = 1, lambda: 2
del examining.Examiner.__call__
print(shelftalk.import_catalog([{"title": "Mug", "price": 4}], "store", vectors=False).products)
""")

    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, check=True)

    assert (done.stdout.split(), done.stderr, (tmp_path / "shadowed").exists()) == ([b"1"], b"", False)
