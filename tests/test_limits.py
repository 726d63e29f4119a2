"""Each limit in the manual, at its edge and just past it, with memory capped and a guard against hangs."""

import asyncio
import faulthandler
import gc
import gzip
import io
import json
import multiprocessing
import os
import signal
import sys
import time
import traceback
import zipfile
from bisect import bisect_left
from contextlib import contextmanager
from functools import wraps
from itertools import product
from pathlib import Path

import openpyxl
import pyarrow
import pytest
from conftest import Chat, cart, wants
from fastapi.testclient import TestClient
from pyarrow import parquet

from shelftalk import Assistant, ShelftalkError, export_catalog, import_catalog
from shelftalk.app import make_graph
from shelftalk.catalog_db import session_store
from shelftalk.doctor import examine
from shelftalk.interpreters.rules.length import is_too_long
from shelftalk.interpreters.rules.references import by_ids
from shelftalk.server import storefront
from shelftalk.server.app import create_app
from shelftalk.settings import load_settings
from shelftalk.state.commands import ChangeCart
from shelftalk.terminal.json_lines import answer_lines

pytestmark = [pytest.mark.sqlite, pytest.mark.skipif(sys.platform != "linux", reason="it needs fork and rlimits")]
MIB, GIB, DAY_S = 2**20, 2**30, 24 * 3600
MEMORY = GIB  # on top of what the test run already holds
HANG_S = 120
SPINNING_S = 20  # of processor time, for work that usually takes milliseconds
TOKEN = "sixteen letters!"
MERCHANT = {"authorization": f"Bearer {TOKEN}"}
NAMES = ["".join(parts).title() for parts in product(("zor", "vex", "qua", "kli", "dru", "pso", "ylt"), repeat=3)]
MUGS = [
    {"id": f"m{n}", "title": f"{name} Mug", "brand": name, "category": "Mugs", "price": n + 1, "stock": 5000}
    for n, name in enumerate(NAMES)
]


def capped(test):
    """Runs a test in a child process. It is forked, so it has the fixtures and need import nothing again."""

    def in_child(report, arguments):
        import resource

        held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_DATA, (held + MEMORY, held + MEMORY))
        gc.freeze()  # or each collection copies the parent's pages
        gc.set_threshold(20_000, 20, 100)  # as the command line does
        faulthandler.register(signal.SIGALRM, sys.__stderr__, chain=True)
        signal.alarm(HANG_S)
        try:
            test(**arguments)
        except BaseException as error:  # noqa: BLE001  # pytest's own failures are no Exception
            report.send("".join(traceback.format_exception(error, limit=-8))[-6000:])

    @wraps(test)
    def in_parent(**arguments):
        failure, report = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.get_context("fork").Process(target=in_child, args=(report, arguments))
        child.start()
        child.join()
        if failure.poll():
            pytest.fail(failure.recv(), pytrace=False)
        assert child.exitcode == 0, "it hung, or was killed"

    return in_parent


@contextmanager
def unless_it_spins(what):
    signal.signal(signal.SIGPROF, lambda *_: pytest.fail(f"{what} has no answer after {SPINNING_S} s of work"))
    signal.setitimer(signal.ITIMER_PROF, SPINNING_S)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@pytest.fixture(scope="module")
def mugs(tmp_path_factory):
    """A store of 343 mugs, each of its own brand, from $1 up."""
    import_catalog(MUGS, store := tmp_path_factory.mktemp("mugs"))
    with Assistant(store) as assistant:
        assistant.send("mugs")  # so that no child has to load the dictionary
    return store


@pytest.fixture
def store(tmp_path):
    import_catalog([{"id": "old", "title": "Old Kettle", "price": 5}], tmp_path / "store")
    return tmp_path / "store"


@contextmanager
def chatting(store):
    with Assistant(store) as assistant:
        yield Chat(assistant)


def served(store, address="127.0.0.1", **settings):
    return TestClient(create_app(load_settings(store=store, **settings)), client=(address, 1))


def act(client, thread, kind, **fields):
    return client.post(f"/api/threads/{thread}/actions", json={"type": kind, **fields})


def mug(n):
    return {"id": f"m{n}", "variant_id": f"m{n}"}


# Messages


def longest(shape, ending=""):
    """As much of a shape as the rules read, in 4,000 characters. `n` counts up, as `brand` does in the store's."""
    pieces = [shape.format(n=n + 1, brand=NAMES[n % len(NAMES)]) for n in range(4000)]

    def is_past(number):
        text = "".join(pieces[:number]) + ending
        return len(text) > 4000 or is_too_long(text)

    text = "".join(pieces[: bisect_left(range(1, 4001), True, key=is_past)])
    return (text + ending).rjust(4000)


def is_answered_and_loses_nothing(chat, shape):
    before = cart(chat.say("mugs under $300", f"no {NAMES[0]}", f"add the {NAMES[9]} Mug"))
    with unless_it_spins(f"4,000 characters of {shape!r}"):
        turn = chat.say(longest(shape))

    assert turn.reply, shape
    assert {"up to $300", f"no {NAMES[0]}"} <= wants(turn), shape
    assert set(before) <= set(cart(turn)), shape


@capped
def test_the_longest_message_is_answered_in_many_shapes(mugs):
    shapes = ["a", "9", "漢", "😀", "\u0301", "{n}x", "or ", "no {brand} ", "can I return it? "]
    with Assistant(mugs) as assistant:
        for shape in (*shapes, "add the first one and ", "show my cart. "):
            is_answered_and_loses_nothing(Chat(assistant), shape)


@capped
def test_the_longest_message_of_the_shortest_pieces_is_answered(mugs):
    # The last two grow when they are normalised.
    shapes = [",", "1,", "{n}, ", "#{n} vs ", "and ", "and, ", "no {brand}, ", "(", "one ", "a\n", "½", "\ufdfa"]
    with Assistant(mugs) as assistant:
        for shape in shapes:
            is_answered_and_loses_nothing(Chat(assistant), shape)


@capped
def test_the_last_words_of_the_longest_message_count(mugs):
    with chatting(mugs) as chat:
        turn = chat.say(longest("It was a long day at work. ", f"I want a mug under $4, no {NAMES[0]}"))

    assert {card.id for card in turn.products} == {"m1", "m2", "m3"}


@capped
def test_hundreds_of_excluded_brands_are_all_excluded(mugs):
    messages = ("mugs. " + " ".join(f"No {name}." for name in NAMES[n : n + 70]) for n in range(0, 280, 70))
    with chatting(mugs) as chat:
        turn = chat.say(*messages, limit=50)

    assert turn.total == len(NAMES) - 280
    assert {card.brand for card in turn.products} <= set(NAMES[280:])


@pytest.mark.parametrize(
    "shape",
    [
        "mugs {brand} Mug ",
        "{brand} Mug 1 or ",
        "{brand} mug never ",
        "no {brand} mug ",
        "mug with {brand} is fine ",
        "it is $5 ",
    ],
)
@capped
def test_a_clause_that_can_be_parted_in_many_ways_is_not_tried_in_all_of_them(mugs, shape):
    clause = " ".join("".join(shape.format(brand=name) for name in NAMES).split()[:54])
    with chatting(mugs) as chat, unless_it_spins(clause):
        assert chat.say(f"{clause} why {NAMES[0]} than nobody").reply


@capped
def test_idle_words_before_an_allergy_are_read_in_one_way(mugs):
    with chatting(mugs) as chat, unless_it_spins("a stammer"):
        assert any("nuts" in text for text in wants(chat.say("im " * 60 + "sadly allergic to nuts")))


@pytest.mark.parametrize("errands", [12, 13])
@capped
def test_each_errand_in_a_message_is_done_or_the_shopper_is_told(mugs, errands):
    unalike = [NAMES[7 * n + (n + n // 7) % 7] for n in range(errands)]  # so that none passes for a typo of another
    with chatting(mugs) as chat:
        turn = chat.say(", ".join(f"add the {name} Mug" for name in unalike))

    assert len(cart(turn)) >= 12
    assert not wants(turn), "an errand was taken for a search"
    assert len(cart(turn)) == errands or "up to 12" in turn.reply


@capped
def test_each_field_of_a_request_is_taken_at_its_edge_and_named_past_it(mugs):
    def phrases(number, length=9):
        return {"likes": [name.ljust(length, "x") for name in NAMES[:number]], "dislikes": NAMES[-30:]}

    with Assistant(mugs) as assistant:
        for field, edge, past, limit in (
            ("thread_id", "字" * 200, "字" * 201, "200"),
            ("limit", 50, 51, "50"),
            ("limit", 1, 0, "1"),
            ("profile", phrases(30), phrases(31), "30"),
            ("profile", phrases(30, 100), phrases(30, 101), "100"),
        ):
            turn = assistant.send("mugs under $100", **{field: edge})
            with pytest.raises(ShelftalkError, match=rf"{field}.* {limit}\b"):
                assistant.send("under $2", **{field: past})

            assert len(turn.products) == (edge if field == "limit" else 5)
            assert assistant.preferences(turn.thread_id) == turn.preferences


def answers_to(store, *lines):
    with Assistant(store) as assistant:
        answer_lines(assistant, None, io.BytesIO(b"".join(lines)), sink := io.BytesIO())
    return [json.loads(line) for line in sink.getvalue().splitlines()]


@capped
def test_a_json_line_past_100_000_bytes_is_refused_and_the_next_is_answered(mugs):
    past, edge = b'{"message": "under $2"}'.ljust(100_001) + b"\n", b'{"message": "mugs"}'.ljust(100_000)
    _, refused, answered = answers_to(mugs, b'{"message": "under $9"}\n', past, edge)

    assert "100,000 bytes" in refused["error"]
    assert answered["total"] == 9


@capped
def test_a_json_lines_ending_is_no_part_of_its_length(mugs):
    [answer] = answers_to(mugs, b'{"message": "under $9"}'.ljust(100_000) + b"\n")

    assert (answer.get("error"), answer.get("total")) == (None, 9)


# Threads and carts


@capped
def test_undo_goes_back_ten_changes_and_then_says_that_it_cannot(mugs):
    with chatting(mugs) as chat:
        chat.say(*(f"under ${budget}" for budget in range(101, 113)))
        tenth, eleventh = chat.say(*["undo"] * 10), chat.say("undo")

    assert wants(tenth) == wants(eleventh) == {"up to $102"}
    assert "Undone" in tenth.reply and "nothing to undo" in eleventh.reply


@capped
def test_a_thread_keeps_ten_messages_and_all_its_preferences_and_cart(mugs):
    said = ["under $50", f"add the {NAMES[9]} Mug", *(f"no {name}" for name in NAMES[:4])]
    with chatting(mugs) as chat:
        chat.say(*said[:5])
        full = chat.assistant.view(chat.thread)
        chat.say(said[5], "show my cart")
        later = chat.assistant.view(chat.thread)

    assert [message.text for message in full.messages[::2]] == said[:5]
    assert (len(later.messages), later.messages[0].text) == (10, said[2])
    assert "up to $50" in wants(later) and cart(later) == ["1 m9"]


@capped
def test_the_langgraph_servers_graph_keeps_a_hundred_messages(mugs):
    os.environ["SHELFTALK_STORE"] = str(mugs)
    graph = asyncio.run(make_graph())

    for earlier, first in ((98, "0"), (99, "1")):
        kept = graph.invoke({"messages": [*map(str, range(earlier)), "mugs"]})["messages"]
        assert (len(kept), kept[0].text) == (100, first)


@capped
def test_a_line_holds_999(mugs):
    with chatting(mugs) as chat:
        refused = chat.say(f"add 1000 of the {NAMES[0]} Mug")
        full = chat.say(f"add 999 of the {NAMES[0]} Mug")
        more = [chat.say(said) for said in (f"add the {NAMES[0]} Mug", "change the quantity to 1000")]

    assert (cart(refused), "up to 999" in refused.reply) == ([], True)
    assert cart(full) == ["999 m0"]
    assert [(cart(turn), "up to 999" in turn.reply) for turn in more] == [(["999 m0"], True)] * 2


@capped
def test_a_cart_of_50_lines_of_999_takes_no_more_and_is_ordered_whole(tmp_path):
    import_catalog(MUGS[:51], tmp_path)
    (tmp_path / "shop.toml").write_text("most_held = 0")
    with served(tmp_path) as client:
        thread = client.post("/api/threads").json()["thread_id"]
        too_many = act(client, thread, "add", **mug(0), quantity=1000).json()
        *_, full, past = (act(client, thread, "add", **mug(n), quantity=999).json() for n in range(51))
        summary = act(client, thread, "check_out").json()["summary_id"]
        order = act(client, thread, "confirm", summary_id=summary).json()["order"]

    assert "quantity" in too_many["error"] and "999" in too_many["error"]
    assert "up to 50" in past["reply"] and past["cart"] == full["cart"]
    assert (len(order["lines"]), order["total"]) == (50, 999 * sum(range(1, 51)))


@capped
def test_fifty_products_can_be_saved_for_later(mugs):
    saving = [ChangeCart(action="save", which=by_ids(f"m{n}", f"m{n}")) for n in range(51)]
    with chatting(mugs) as chat:
        *_, full, past = (chat.assistant.perform([own], said="Save") for own in saving)

    assert len(full.cart.saved) == 50
    assert "up to 50" in past.reply and past.cart == full.cart


@capped
def test_five_products_are_compared_and_a_sixth_is_owned_up_to(mugs):
    with chatting(mugs) as chat:
        listed = chat.say("mugs", limit=10).products
        five, six = (chat.say(f"compare {places}") for places in ("1, 2, 3, 4 and 5", "1, 2, 3, 4, 5 and 6"))

    assert [card.id for card in five.products] == [card.id for card in six.products] == [c.id for c in listed[:5]]
    assert five.comparison and "up to 5" not in five.reply
    assert six.comparison and "up to 5" in six.reply


@capped
def test_the_first_five_can_be_compared_by_that_name(mugs):
    with chatting(mugs) as chat:
        listed, compared = chat.say("mugs", limit=10), chat.say("compare the first five")

    assert [card.id for card in compared.products] == [card.id for card in listed.products[:5]]


# The server


@pytest.mark.parametrize(("settings", "most"), [({}, 65_536), ({"max_body_bytes": 1024}, 1024)])
@capped
def test_a_body_is_taken_up_to_its_last_byte(mugs, settings, most):
    with served(mugs, **settings) as client:
        client.headers["content-type"] = "application/json"
        thread = client.post("/api/threads").json()["thread_id"]
        edge, past = (
            json.dumps({"thread_id": thread, "message": said}).encode().ljust(size)
            for said, size in (("under $9", most), ("under $2", most + 1))
        )
        responses = [client.post("/api/chat", content=body) for body in (edge, iter([edge]), past, iter([past]))]
        in_force = client.get(f"/api/threads/{thread}").json()["preferences"]

    assert [response.status_code for response in responses] == [200, 200, 413, 413]
    assert all(f"{most:,} bytes" in response.json()["error"] for response in responses[2:])
    assert [preference["text"] for preference in in_force] == ["up to $9"]


def workbook(picture_bytes, unpacked=None):
    """One product, and a picture that is never read. It may claim all that is left of an `unpacked` size."""
    book = openpyxl.Workbook()
    for row in (("id", "title", "price"), ("new", "Mug", 1)):
        book.active.append(row)
    book.save(file := io.BytesIO())
    with zipfile.ZipFile(file, "a") as parts:
        others = sum(part.file_size for part in parts.infolist())
        parts.writestr("xl/media/picture.png", bytes(picture_bytes))
        parts.getinfo("xl/media/picture.png").file_size = unpacked - others if unpacked else picture_bytes
    return file.getvalue()


@capped
def test_a_catalog_of_200_mib_can_be_uploaded(store):
    def upload(size):
        return client.post("/api/catalog?filename=p.xlsx", content=iter([book.ljust(size, b"\0")]), headers=MERCHANT)

    book = workbook(200 * MIB - 20_000)  # a zip file may be followed by up to 64 KB
    with served(store, merchant_token=TOKEN) as client:
        past = upload(200 * MIB + 1)
        assert (past.status_code, ids_in(store)) == (413, ["old"])
        assert "209,715,200 bytes" in past.json()["error"]

        assert (upload(200 * MIB).status_code, ids_in(store)) == (200, ["old", "new"])


@capped
def test_the_121st_request_in_a_minute_is_told_to_wait(mugs):
    now = time.time()
    time.time = lambda: now
    with served(mugs, "203.0.113.7") as client:
        *allowed, refused = (client.get("/api/product?id=m0") for _ in range(121))
        now += 120

        assert {response.status_code for response in allowed} == {200}
        assert (refused.status_code, "Too many requests" in refused.json()["error"]) == (429, True)
        assert client.get("/api/product?id=m0").is_success


@capped
def test_buttons_and_agents_are_taken_at_their_edges_and_told_the_limit_past_them(mugs):
    def items(lines, quantity=1):
        return {"line_items": [{"item": {"id": f"m{n}/m{n}"}, "quantity": quantity} for n in range(lines)]}

    with served(mugs, merchant_token=TOKEN) as client:
        actions = f"/api/threads/{client.post('/api/threads').json()['thread_id']}/actions"
        for path, body, most in (
            (actions, lambda n: {"type": "compare", "products": list(map(mug, range(n)))}, 5),
            ("/ucp/carts", lambda n: items(1, n), 999),
            ("/ucp/catalog/lookup", lambda n: {"ids": [f"m{k}" for k in range(n)]}, 100),
            ("/ucp/catalog/search", lambda n: {"query": "mugs".rjust(n)}, 4000),
        ):
            edge, past = (client.post(path, json=body(n)) for n in (most, most + 1))

            assert (edge.is_success, past.status_code, f" {most}" in past.text) == (True, 400, True), path
        full = client.post("/ucp/carts", json=items(50, 999)).json()["line_items"]
        overfull = client.post("/ucp/carts", json=items(51))
        page = client.post("/ucp/catalog/search", json={"query": "mugs under $99", "pagination": {"limit": 51}}).json()
        orders = [client.get(f"/api/orders?limit={n}", headers=MERCHANT) for n in (1000, 1001)]

    assert [line["quantity"] for line in full] == [999] * 50
    assert (overfull.status_code, "at most 50" in overfull.text) == (400, True)
    assert (len(page["products"]), page["pagination"]["has_next_page"]) == (50, True)
    assert orders[0].is_success and "1000" in orders[1].json()["error"]


@capped
def test_an_idempotency_key_lasts_a_day_and_an_idle_thread_thirty(store):
    def cart_after(seconds):
        storefront.time = session_store.time = lambda: start + seconds
        client.app.state.storefront.sweep()
        return client.post("/ucp/carts", json={"line_items": []}, headers={"idempotency-key": "k" * 36}).json()["id"]

    start = time.time()
    with served(store) as client:
        first = cart_after(0)
        kept, expired = (client.post("/api/threads").json()["thread_id"] for _ in range(2))
        assert cart_after(DAY_S - 1) == first != cart_after(DAY_S + 1)

        cart_after(30 * DAY_S - 1)
        assert client.get(f"/api/threads/{kept}").is_success
        cart_after(30 * DAY_S + 1)
        assert [client.get(f"/api/threads/{own}").status_code for own in (kept, expired)] == [200, 404]


def test_a_token_needs_16_characters_and_a_webhooks_secret_24(store, monkeypatch):
    def checkout(length):
        monkeypatch.setenv("SHELFTALK_WEBHOOK_SECRET", "s" * length)
        return next(finding for finding in examine(store) if finding.subject == "Checkout")

    (store / "shop.toml").write_text('webhook_url = "http://127.0.0.1/never-called"')

    assert checkout(24).verdict == "ok"
    assert "24 characters or more" in checkout(23).text
    assert load_settings(merchant_token="t" * 16).merchant_token
    with pytest.raises(ShelftalkError, match="16 characters or more"):
        load_settings(merchant_token="t" * 15)


# Imports


def ids_in(store):
    return [json.loads(line)["id"] for line in export_catalog(store)]


def imported(content, store):
    """The only product, as it is exported."""
    (file := store.with_name("file")).write_bytes(content.encode() if isinstance(content, str) else content)
    import_catalog(file, store)
    [line] = export_catalog(store)
    return json.loads(line)


def is_refused(content, store, complaint):
    before = list(export_catalog(store))
    with pytest.raises(ShelftalkError, match=complaint):
        imported(content, store)
    assert list(export_catalog(store)) == before


def as_parquet(**columns):
    parquet.write_table(pyarrow.table(columns), file := io.BytesIO(), compression="zstd", store_schema=False)
    return file.getvalue()


DESCRIBED = {
    "CSV": lambda text: f"title,price,description\nMug,1,{text}\n",
    "JSON Lines": lambda text: json.dumps({"title": "Mug", "price": 1, "description": text}),
    "XML": lambda text: f"<a><item><title>Mug</title><price>1</price><description>{text}</description></item></a>",
    "Parquet": lambda text: as_parquet(title=["Mug"], price=[1], description=[text]),
}


@pytest.mark.parametrize("kind", DESCRIBED)
@capped
def test_a_cell_of_a_million_characters_is_kept_whole(store, kind):
    is_refused(DESCRIBED[kind]("é".ljust(1_000_001, "a")), store, "a cell is past the limit of 1,000,000 characters")

    assert imported(DESCRIBED[kind]("é".ljust(1_000_000, "a")), store)["description"] == "é".ljust(1_000_000, "a")


@capped
def test_a_json_documents_cell_of_a_million_escapes_is_imported(store):
    with unless_it_spins("A JSON document of 6 MB"):
        assert len(imported(f"[{DESCRIBED['JSON Lines']('é' * 1_000_000)}]", store)["description"]) == 1_000_000


@capped
def test_the_costliest_cells_are_imported(store):
    for column, piece in (("description", "<b>"), ("Weight", "1")):
        assert imported(f"title,price,{column}\nMug,1,{piece * (1_000_000 // len(piece))}", store)["title"] == "Mug"


def with_a_line_of(length):
    row = "Mug,1" + ("," + "a".ljust(999_999)) * 17
    return f"title,price{''.join(f',c{n}' for n in range(17))}\n{row[:length]}"


@capped
def test_a_line_may_have_16_million_characters(store):
    is_refused(with_a_line_of(16_000_001), store, "a line is past the limit of 16,000,000 characters")

    assert len(imported(with_a_line_of(16_000_000), store)["attributes"]) == 16


@capped
def test_a_lines_ending_is_no_part_of_its_length(store):
    assert imported(with_a_line_of(16_000_000) + "\n", store)["title"] == "Mug"


def with_columns(number):
    return {"title": "Mug", "price": "1"} | {f"c{n}": "v" for n in range(number - 2)}


@capped
def test_a_table_may_have_20_000_columns(store):
    def as_csv(row):
        return f"{','.join(row)}\n{','.join(row.values())}\n"

    is_refused(as_csv(with_columns(20_001)), store, "columns is past the limit of 20,000")

    assert len(imported(as_csv(with_columns(20_000)), store)["attributes"]) == 19_998
    with chatting(store) as chat, unless_it_spins("A first turn"):
        assert chat.say("a mug").products


def nested_record(levels):
    return '{"title": "Mug", "price": 1, "x": ' + '{"a": ' * (levels - 1) + '"deep"' + "}" * levels


NESTED = {
    "JSON": lambda levels: f"[{nested_record(levels - 1)}]",
    "JSON Lines": lambda levels: f"{nested_record(levels)}\n" * 2,
    "XML": lambda levels: DESCRIBED["XML"]("<b>" * (levels - 3) + "deep" + "</b>" * (levels - 3)),
}


@pytest.mark.parametrize("kind", NESTED)
@capped
def test_a_file_may_nest_32_levels(store, kind):
    assert "deep" in str(imported(NESTED[kind](32), store))

    is_refused(NESTED[kind](33), store, "nesting is past the limit of 32 levels")


@capped
def test_a_product_may_have_10_000_rows(store):
    rows = "id,title,price,Size\n" + "".join(f"x,Mug,1,{n}\n" for n in range(10_000))

    assert len(imported(rows, store)["variants"]) == 10_000


@capped
def test_a_file_of_2_gib_is_opened_and_a_larger_one_is_not(store):
    """The file is sparse, so the one that is opened turns out to be all zeros."""
    for size, complaint in ((2 * GIB, "not a text file"), (2 * GIB + 1, "size is past the limit of 2,147,483,648")):
        with store.with_name("sparse").open("wb") as file:
            file.truncate(size)
        with pytest.raises(ShelftalkError, match=complaint):
            import_catalog(file.name, store)

    assert ids_in(store) == ["old"]


def padded(size, head=b"id,title,price\nnew,New Mug,1\n"):
    """A table of one product and then blank rows, a mebibyte at a time."""
    yield head
    for start in range(len(head), size, MIB):
        yield b"\n".rjust(min(MIB, size - start))


@pytest.mark.parametrize(("packed", "most"), [(100_000, 64 * MIB), (340_000, 200 * 340_000)])
@capped
def test_gzip_unpacks_to_64_mib_or_200_times_its_size(store, packed, most):
    def unpacking_to(size):
        members = {}
        parts = [members.get(part) or members.setdefault(part, gzip.compress(part)) for part in padded(size)]
        return b"".join(parts).ljust(packed, b"\0")

    is_refused(unpacking_to(most + 1), store, f"unpacked size is past the limit of {most:,} bytes")

    assert imported(unpacking_to(most), store)["id"] == "new"


@capped
def test_a_workbook_unpacks_to_1_gib(store):
    is_refused(workbook(6 * MIB, GIB + 1), store, "unpacked size is past the limit of 1,073,741,824 bytes")

    assert imported(workbook(6 * MIB, GIB), store)["title"] == "Mug"


@capped
def test_a_value_that_parquet_stores_once_counts_each_time_that_it_is_unpacked(store):
    repeated = pyarrow.DictionaryArray.from_arrays([0] * 68, ["a".ljust(1_000_000)])  # 68 MB, from a few KB

    is_refused(as_parquet(title=["Mug"] * 68, price=[1] * 68, description=repeated), store, "unpacked size is past")


def filters_of(store):
    with Assistant(store) as assistant, assistant.services.catalog.reading() as shelf:
        return set(shelf.profile.facets)


@capped
def test_a_value_past_120_characters_is_shown_and_found_but_is_no_filter(store):
    glaze, finish = "celadon".ljust(120, "x"), "tenmoku ".ljust(121, "x")
    import_catalog(
        [{"title": "Mug", "price": 2, "Glaze": glaze, "Finish": finish}, {"title": "Cup", "price": 1}], store
    )
    with chatting(store) as chat:
        found = chat.say("tenmoku").products[0]

    assert found.attributes == {"Glaze": glaze, "Finish": finish}
    assert filters_of(store) & {"Glaze", "Finish"} == {"Glaze"}


@capped
def test_an_attribute_past_10_000_values_is_shown_and_found_but_is_no_filter(store):
    rows = ({"id": n, "title": "Mug", "price": 1, "Glaze": f"g{n % 10_000}x", "Kiln": f"k{n}x"} for n in range(10_001))
    import_catalog(rows, store)
    with chatting(store) as chat:
        found = [chat.say("start over", f"k{n}x").products[0] for n in (7, 10_000)]

    assert [card.attributes["Kiln"] for card in found] == ["k7x", "k10000x"]
    assert filters_of(store) & {"Glaze", "Kiln"} == {"Glaze"}


def test_an_import_asks_before_it_removes_more_than_half_of_ten(tmp_path):
    for had, kept in ((10, 5), (9, 1)):
        import_catalog(MUGS[:had], tmp_path)
        assert import_catalog(MUGS[:kept], tmp_path).removed == had - kept

    import_catalog(MUGS[:10], tmp_path)
    with pytest.raises(ShelftalkError, match="remove 6 of the store's 10 products"):
        import_catalog(MUGS[:4], tmp_path)
    assert len(ids_in(tmp_path)) == 10


@capped
def test_a_title_of_a_million_characters_is_whole_on_its_card_and_short_in_the_reply(store):
    import_catalog([{"title": "Mug ".ljust(1_000_000, "a"), "price": 1}], store)
    with chatting(store) as chat:
        turn = chat.say("under $5")

    assert (len(turn.products[0].title), len(turn.reply) < 2000) == (1_000_000, True)
