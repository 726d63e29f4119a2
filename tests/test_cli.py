import json
import subprocess
import sys

from conftest import shelftalk, write_csv

TURN_FIELDS = """thread_id reply intents products nearest total relaxed preferences unverified question suggestions
sources cart awaiting_confirmation order usage"""


def test_import_then_export(tmp_path):
    file = write_csv(
        tmp_path / "a.csv", [{"title": "Café [b]mug", "price": "4.10"}, {"title": "Unpriced", "price": ""}]
    )

    summary = shelftalk("import", file, "--store", tmp_path / "s").stdout.decode()
    counts = json.loads(shelftalk("import", file, "--store", tmp_path / "s", "--json", "--no-vectors").stdout)
    product = json.loads(shelftalk("export", "--store", tmp_path / "s").stdout)

    assert "1 row with no price: a.csv line 3" in summary
    assert (counts["products"], counts["variants"], counts["skipped"]) == (1, 1, 1)
    assert (product["title"], product["variants"][0]["price"]) == ("Café [b]mug", 4.1)


def test_a_failure_names_its_cause_without_a_traceback(tmp_path):
    for arguments, cause in (
        (("import", tmp_path / "gone.csv", "--store", tmp_path / "s"), b"does not exist"),
        (("import", tmp_path, "--store", tmp_path / "s"), b"cannot be read"),
        (("export", "--store", tmp_path / "s"), b"There is no store"),
    ):
        result = shelftalk(*arguments)

        assert result.returncode == 1
        assert cause in result.stderr
        assert b"Traceback" not in result.stderr
    assert not (tmp_path / "s").exists()


def test_each_bad_line_gets_an_error_and_the_thread_goes_on(laptop_store):
    bad = [b"", b"{", b"[1]", b"\xff", b"[" * 5000, b"x" * 300_000, b'{"message": ""}', b'{"message": "\\ud800"}']
    good = [json.dumps({"thread_id": "cli", "message": said}).encode() for said in ("under $900", "no HP")]

    result = shelftalk("chat", "--json", "--store", laptop_store, stdin=b"\n".join([good[0], *bad, good[1]]))
    _, *errors, last = map(json.loads, result.stdout.splitlines())

    assert [list(error) for error in errors] == [["error"]] * len(bad)
    assert set(TURN_FIELDS.split()) <= set(last)
    assert [(p["attribute"], p["op"], p["value"]) for p in last["preferences"]] == [
        ("price", "<=", 900),
        ("brand", "!=", "HP"),
    ]


def test_the_terminal_shows_cards_and_resumes_a_thread():
    first = shelftalk("chat", "--thread", "mine", stdin=b"a jacket under $100\n").stdout.decode()
    second = shelftalk("chat", "--thread", "mine", stdin=b"quit\n").stdout.decode()

    assert "sample store" in first
    assert "1. " in first and "under budget" in first
    assert "Your preferences: jacket · up to $100" in second


def test_a_title_cannot_steer_the_terminal(shop, tmp_path):
    shop([{"title": "Mug \x1b[2J [red]loud", "price": 5}])

    shown = shelftalk("chat", "--store", tmp_path / "store", stdin=b"under $9\n").stdout

    assert b"\x1b" not in shown
    assert b"[red]loud" in shown


def test_help_loads_nothing_heavy():
    code = "import sys, shelftalk.cli; print([m for m in ('langgraph', 'sqlalchemy', 'pydantic') if m in sys.modules])"

    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"
