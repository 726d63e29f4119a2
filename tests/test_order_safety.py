"""No order without a yes, none twice and none lost: under random steps, a race and a kill."""

import json
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from conftest import GEAR, Chat
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from wire import Wire

from shelftalk import Assistant, export_catalog, import_catalog, list_orders
from shelftalk.store import deliver_orders

NAMES = {"a": "Amber Jug", "b": "Birch Tray", "c": "Cobalt Vase"}
shoppers, products, counts = st.integers(0, 1), st.sampled_from(sorted(NAMES)), st.integers(0, 4)
catalogs = st.dictionaries(products, st.tuples(st.sampled_from(["0.10", "19.99", "7"]), st.integers(0, 4)), min_size=2)


def stock(store):
    return {line["id"]: line["variants"][0]["stock"] for line in map(json.loads, export_catalog(store))}


class Shopping(RuleBasedStateMachine):
    @initialize(catalog=catalogs)
    def open(self, catalog):
        self.folder = TemporaryDirectory()
        self.store, self.orders = Path(self.folder.name), []
        self.reimport(catalog)
        self.assistant = Assistant(self.store)
        self.chats, self.last = [Chat(self.assistant), Chat(self.assistant)], [None, None]

    def teardown(self):
        if hasattr(self, "assistant"):
            self.assistant.close()
            self.folder.cleanup()

    def say(self, who, message):
        before, turn = self.last[who], self.chats[who].say(message)
        self.last[who] = turn
        assert turn.cart.subtotal == sum(self.prices[line.id] * line.quantity for line in turn.cart.lines)
        if turn.order:
            assert message == "yes" and before.awaiting_confirmation
            assert turn.order["lines"] == before.cart.model_dump(mode="json")["lines"]
            assert all(line.price == self.prices[line.id] for line in before.cart.lines)
            self.orders.append(before.cart.subtotal)
            for line in before.cart.lines:
                self.left[line.id] -= line.quantity

    @rule(catalog=catalogs)
    def reimport(self, catalog):
        rows = [{"id": own, "title": NAMES[own], "price": price, "stock": n} for own, (price, n) in catalog.items()]
        import_catalog(rows, self.store)
        self.prices = {own: Decimal(price) for own, (price, _) in catalog.items()}
        self.left = {own: count for own, (_, count) in catalog.items()}

    @rule(who=shoppers, product=products, count=st.integers(1, 2), then_check_out=st.booleans())
    def add(self, who, product, count, then_check_out):
        self.say(who, f"add {count} of the {NAMES[product]} to my cart" + " and check out" * then_check_out)

    @rule(who=shoppers, product=products, count=counts)
    def change(self, who, product, count):
        self.say(who, f"change the {NAMES[product]} to {count}" if count else f"remove the {NAMES[product]}")

    @rule(who=shoppers, message=st.sampled_from(["check out", "no", "empty my cart", "save it for later", "thanks"]))
    def talk(self, who, message):
        self.say(who, message)

    @rule(who=shoppers)
    def yes(self, who):
        self.say(who, "yes")

    @rule(who=shoppers)
    def check_out_and_agree(self, who):
        self.say(who, "check out")
        self.say(who, "yes")

    @invariant()
    def the_books_balance(self):
        assert [order.total for order in list_orders(self.store)] == self.orders
        assert stock(self.store) == self.left
        assert min(self.left.values()) >= 0


TestShopping = Shopping.TestCase
TestShopping.settings = settings(max_examples=10, stateful_step_count=25)

# The imports are paid once, and each racer is then a process of its own, with its own connections.
RACE = """
import multiprocessing, sys
from shelftalk import Assistant

def shop(name, line, results):
    with Assistant(sys.argv[1]) as assistant:
        assistant.send("add the Glide Wax", name)
        assert assistant.send("check out", name).awaiting_confirmation
        line.wait(100)
        turn = assistant.send("yes", name)
        results.put("ordered" if turn.order else "told" if "sold out" in turn.reply else turn.reply)

with Assistant(sys.argv[1]) as assistant:
    assistant.send("add the Glide Wax")
line, results = multiprocessing.Barrier(20), multiprocessing.Queue()
for name in range(20):
    multiprocessing.get_context("fork").Process(target=shop, args=(str(name), line, results), daemon=True).start()
print(*sorted(results.get(timeout=200) for _ in range(20)))
"""

KILL = """
import os, pkgutil, signal, sys
from shelftalk import Assistant

store, step, when = sys.argv[1:]
owner, name = step.rsplit(".", 1)
owner = pkgutil.resolve_name(owner)
original = getattr(owner, name)

def fatal(*arguments, **options):
    if when == "after":
        original(*arguments, **options)
    os.kill(os.getpid(), signal.SIGKILL)

assistant = Assistant(store)
setattr(owner, name, fatal)
assistant.send("yes", "t")
assistant.close()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_twenty_processes_racing_for_the_last_unit_give_one_order(tmp_path):
    import_catalog(GEAR, tmp_path)
    done = subprocess.run([sys.executable, "-c", RACE, tmp_path], capture_output=True, text=True, check=False)

    assert done.stdout.split() == ["ordered"] + ["told"] * 19, done.stderr
    assert (len(list_orders(tmp_path)), stock(tmp_path)["wax"]) == (1, 0)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGKILL")
@pytest.mark.parametrize(
    ("step", "when", "then"),
    [
        ("shelftalk.catalog_db.orders:OrderBook.place", "before", ["yes"]),
        ("shelftalk.catalog_db.orders.move_stock", "before", ["yes"]),
        ("shelftalk.catalog_db.orders.announced", "after", ["yes"]),
        ("shelftalk.catalog_db.orders:OrderBook.place", "after", ["yes"]),
        ("shelftalk.handoff.webhook:Courier._post", "after", ["thanks", "check out", "yes"]),
        ("the checkpoint", "before", ["check out", "yes"]),
        ("the checkpoint", "after", ["yes"]),
    ],
)
def test_a_kill_at_any_step_of_checkout_loses_and_doubles_nothing(tmp_path, monkeypatch, step, when, then):
    import_catalog([{"id": "a", "title": "Amber Jug", "price": 5, "stock": 9}], tmp_path)
    monkeypatch.setenv("SHELFTALK_WEBHOOK_SECRET", "a secret of at least 24 characters")
    with Wire(lambda _: {}) as wire:
        (tmp_path / "shop.toml").write_text(f'webhook_url = "{wire.url}"')
        with Assistant(tmp_path) as assistant:
            assert assistant.send("add 2 of the Amber Jug and check out", "t").awaiting_confirmation
            saver = type(assistant.graph.checkpointer)
        step = step.replace("the checkpoint", f"{saver.__module__}:{saver.__name__}.put")
        assert subprocess.run([sys.executable, "-c", KILL, tmp_path, step, when], check=False).returncode == -9
        with Assistant(tmp_path) as assistant:
            turns = [assistant.send(message, "t") for message in then]
        assert deliver_orders(tmp_path) == []

    assert ([order.webhook for order in list_orders(tmp_path)], stock(tmp_path)) == (["delivered"], {"a": 7})
    assert len({request["headers"]["webhook-id"] for request in wire.requests}) == 1
    assert turns[-1].cart.lines == []


def test_a_summary_whose_reply_failed_takes_no_yes(gear, monkeypatch):
    gear.say("add the glide wax")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("shelftalk.graph_nodes.respond.assemble", lambda **_: 1 / 0)
        gear.say("check out")

    turn = gear.say("yes")

    assert (turn.order, len(turn.cart.lines)) == (None, 1)
