"""What programs and stores may rely on. Add to the fixtures at a release, and never change one."""

import inspect
import shutil
import subprocess
import sys
from decimal import Decimal
from importlib import import_module
from pathlib import Path

import pytest
from conftest import cart, wants
from pydantic import BaseModel
from typer.main import get_command

import shelftalk
from shelftalk.cli import app
from shelftalk.server.app import create_app
from shelftalk.settings import Settings, load_settings

FIXTURES = Path(__file__).with_name("fixtures")
LAST_RELEASED = 3  # format


@pytest.mark.sqlite
@pytest.mark.parametrize("version", range(2, LAST_RELEASED + 1))
def test_a_store_of_each_format_opens_in_the_middle_of_a_checkout(tmp_path, version):
    store = shutil.copytree(FIXTURES / f"format-{version}", tmp_path / "store")

    assert list(shelftalk.export_catalog(store)) == (store / "export.jsonl").read_text().splitlines()
    with shelftalk.Assistant(store) as assistant:
        assert [own.text for own in assistant.preferences("waiting")] == ["gloves", "up to $50", "no Vantor"]
        assert cart(assistant.view("waiting")) == ["2 mitt M Black"]
        assert assistant.send("yes", "waiting").order
        assert "30 days" in assistant.send("can I return it?", "waiting").reply
    assert [order.total for order in shelftalk.list_orders(store)] == [Decimal("12.50"), Decimal("79.90")]


@pytest.mark.sqlite
def test_a_store_of_format_1_which_had_no_cart_goes_on_from_its_list_to_an_order(tmp_path):
    store = shutil.copytree(FIXTURES / "format-1", tmp_path / "store")

    assert list(shelftalk.export_catalog(store)) == (store / "export.jsonl").read_text().splitlines()
    with shelftalk.Assistant(store) as assistant:
        assert [own.text for own in assistant.preferences("waiting")] == ["gloves", "up to $50", "no Vantor"]
        assert "30 days" in assistant.send("can I return it?", "waiting").reply
        for message in ("add the first one in M Red", "check out", "yes"):
            turn = assistant.send(message, "waiting")
    assert [line.title for line in shelftalk.list_orders(store)[0].lines] == ["Ember Liner"] and turn.order


def of_a_function(name, function):
    """A line for each parameter, so that a new one is no break, while a moved or a newly required one is."""
    yield name
    for place, own in enumerate(inspect.signature(function).parameters.values()):
        at = f" at {place}" if own.kind is own.POSITIONAL_OR_KEYWORD else ""
        yield from [f"{name}({own.name}{at}{', optional' * (own.default is not own.empty)})"] * (own.name != "self")


def of_a_command(name, command):
    yield name
    yield from (f"{name} {flag}" for own in command.params for flag in own.opts if flag.startswith("--"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from of_a_command(f"{name} {word}", inner)


def public_api():
    for name in shelftalk.__all__:
        own = getattr(shelftalk, name)
        if inspect.isfunction(own):
            yield from of_a_function(name, own)
        elif issubclass(own, BaseModel):
            yield from (f"{name}.{field}" for field in own.model_fields)
        else:
            yield name
            for method, function in inspect.getmembers(own, inspect.isfunction):
                if method == "__init__" or not method.startswith("_"):
                    yield from of_a_function(f"{name}.{method}", function)
    yield from of_a_command("shelftalk", get_command(app))
    yield from (f"SHELFTALK_{name.upper()}" for name in Settings.model_fields)
    server = create_app(load_settings())
    server.state.storefront.close()
    yield from (f"{method.upper()} {path}" for path, methods in server.openapi()["paths"].items() for method in methods)


def test_nothing_public_is_gone():
    assert sorted(set((FIXTURES / "public-api.txt").read_text().splitlines()) - set(public_api())) == []


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("llm.vendors", "VENDORS"),
        ("llm", "Vendor"),
        ("tools.lookups", "Lookup"),
        ("understanding.clauses", "Clause"),
        ("understanding.context", "Context"),
        ("knowledge.packs", "read_pack"),
        ("language_model.schemas", "tool_schemas"),
    ],
)
def test_a_moved_module_keeps_its_released_path(module, name):
    old = import_module(f"shelftalk.{module}")

    assert hasattr(old, name) and sys.modules[old.__name__] is old


def test_a_lookup_of_the_released_form_answers():
    program = """
from shelftalk import Assistant
from shelftalk.tools.lookups import Lookup

class Hours(Lookup):
    tool = "hours"

    @classmethod
    def asked_in(cls, clauses, context):
        return cls()

    def answer(self, memory, shelf):
        return "We never close."

print(Assistant().send("when do you shut").reply)
"""

    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "We never close."


@pytest.mark.sqlite
@pytest.mark.parametrize(
    ("thread", "answer", "preferences", "lines"),
    [
        ("attribute", "gloves", {"up to $300", "Gloves"}, []),
        ("budget", "yes", {"helmet", "up to $90"}, []),
        ("option", "M", {"gloves"}, ["1 mitt M Black"]),
        ("product", "#2 in M", {"helmet"}, ["1 shell M White"]),
        ("offer", "yes", set(), ["1 wax"]),
        ("proposal", "yes", {"helmet"}, []),
    ],
)
def test_a_thread_stored_in_the_middle_of_a_question_takes_its_answer(tmp_path, thread, answer, preferences, lines):
    with shelftalk.Assistant(shutil.copytree(FIXTURES / "questions-3", tmp_path / "store")) as assistant:
        turn = assistant.send(answer, thread)

    assert (wants(turn), cart(turn)) == (preferences, lines)
