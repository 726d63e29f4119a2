import csv
import gc
import logging
import os
import shutil
import subprocess
import sys
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from threading import Thread
from uuid import uuid4

import pytest
from browsing import HOSTILE, watched
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright
from servers import Postgres, postgres_programs, serving

os.environ["LANGGRAPH_STRICT_MSGPACK"] = "true"
for name in [name for name in os.environ if name.startswith(("SHELFTALK_", "OPENAI_", "GOOGLE_", "GEMINI_"))]:
    del os.environ[name]
os.environ["SHELFTALK_EMBEDDINGS"] = "none"  # the tests of vectors choose their own

from scripting import reply  # noqa: E402

from shelftalk import Assistant, import_catalog  # noqa: E402
from shelftalk.catalog_db.catalog import Catalog  # noqa: E402
from shelftalk.launch import THRESHOLDS  # noqa: E402
from shelftalk.testing import ScriptedModel  # noqa: E402

gc.set_threshold(*THRESHOLDS)  # as a command does
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")

LAPTOP_LINES = {
    "Dell": ("XPS 13", "Inspiron"),
    "Alienware": ("m16",),
    "HP": ("Pavilion", "Chromebook"),
    "HP OMEN": ("Transcend",),
    "Lenovo": ("ThinkPad", "Yoga 2-in-1"),
    "Apple": ("MacBook Air",),
    "Acer": ("Aspire",),
}
BUILDS = (  # price, RAM, storage, screen, weight, processor, graphics
    (299.99, 4, 64, 11.6, 2.4, "Intel Celeron", "Intel UHD Graphics"),
    (549.99, 8, 256, 15.6, 4.0, "AMD Ryzen 5", "AMD Radeon"),
    (749.99, 16, 512, 14, 3.1, "Intel 12th Generation Core i5", "Intel Iris Xe Graphics"),
    (999.99, 16, 1000, 13.3, 2.6, "Intel 13th Generation Core i7", "Intel Iris Xe Graphics"),
    (1299.99, 16, 512, 16, 5.2, "Intel 12th Generation Core i7", "NVIDIA GeForce RTX 4060"),
    (2499.99, 32, 2000, 17.3, 6.6, "Intel 13th Generation Core i9", "NVIDIA GeForce RTX 4080"),
)


def write_csv(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path


def laptop_rows():
    lines = [(brand, line) for brand, own in LAPTOP_LINES.items() for line in own]
    for n, ((brand, line), (price, ram, storage, screen, weight, cpu, gpu)) in enumerate(product(lines, BUILDS)):
        yield {
            "Name": f"{brand} {line} Laptop {ram}GB" + " - Refurbished" * (n % 7 == 3),
            "Brand": brand,
            "Price": f"${price + n:,.2f}",
            "Stars": 3.5 + n % 4 / 2,
            "Number of Reviews": 5 * n,
            "Year of Release": 2020 + n % 4,
            "Color": ("Black", "Silver", "Gray", "Blue", "White")[n % 5],
            "System Memory (RAM)": f"{ram} gigabytes",
            "Total Storage Capacity": f"{storage} gigabytes",
            "Storage Type": "eMMC" if storage == 64 else "SSD",
            "Screen Size": f"{screen} inches",
            "Screen Resolution": "3840 x 2160" if ram == 32 else "1920 x 1080",
            "Product Weight": f"{weight} pounds" if n % 9 else f"{weight * 16:g} ounces",
            "Battery Life": f"{6 + n % 12} hours" if n % 5 else "",
            "Processor": cpu,
            "Graphics": gpu,
            "Graphics Type": "Dedicated" if "RTX" in gpu else "Integrated",
            "Operating System": {"MacBook Air": "Mac OS", "Chromebook": "Chrome OS"}.get(line, "Windows 11 Home"),
            "Touch Screen": "Yes" if n % 4 == 0 else "No",
            "Backlit Keyboard": "Yes" if n % 5 < 2 else "No",
        }


class Chat:
    """One thread."""

    def __init__(self, assistant):
        self.assistant, self.thread, self.model = assistant, uuid4().hex, ScriptedModel()

    def say(self, *messages, limit=None):
        for message in messages:
            turn = self.assistant.send(message, self.thread, limit=limit)
        return turn

    def lead(self, message, *steps):
        """A model takes these steps, whatever it is told, and then says "Here you are."."""
        self.model.prompts.clear()
        self.model.understand = self.model.write = self.model.repair = [*steps, reply()]
        return self.assistant.send(message, self.thread, model=self.model)

    @property
    def told(self):
        """The whole of that model's last prompt."""
        return "\n".join(message.text for message in self.model.prompts[-1])


def wants(turn):
    """The preferences in force, as the shopper sees them; a wish has a tilde."""
    return {("" if preference.hard else "~") + preference.text for preference in turn.preferences}


def shelftalk(*arguments, stdin=b""):
    command = [sys.executable, "-m", "shelftalk", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=120, check=False)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="keep every store in PostgreSQL")
    parser.addoption("--ucp-schemas", metavar="DIR", help="check every UCP response against the schemas there")
    parser.addoption("--everything", action="store_true", help="fail, and do not skip, where a program is missing")


def pytest_runtest_setup(item):
    if item.config.getoption("--postgres") and item.get_closest_marker("sqlite"):
        pytest.skip("it works on SQLite's files")


def needs(found, what, request):
    if not found:
        (pytest.fail if request.config.getoption("--everything") else pytest.skip)(f"it needs {what}")
    return found


@pytest.fixture(scope="session")
def postgres(request):
    needs(postgres_programs(), "PostgreSQL", request)
    with Postgres(flushing=False) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def browser(request):
    path = needs(
        next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None),
        "Chromium",
        request,
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def shop_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    (folder / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as site:
        Thread(target=site.serve_forever, daemon=True).start()
        yield folder, f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


@pytest.fixture(scope="module")
def url(browser, tmp_path_factory, shop_site):
    store = tmp_path_factory.mktemp("web")
    (store / "policies.md").write_text("# Returns\n\nSend anything back within 30 days.")
    (store / "shop.toml").write_text('name = "Peak Gear"\ncheckout_url = "https://example.com/pay/{order}"')
    lamp = {"id": "lamp", "title": "Lamp", "price": 5, "url": "javascript:alert(1)", "image": "javascript:alert(1)"}
    pictures = {"image": ", ".join(f"{shop_site[1]}/dot.svg?{n}" for n in range(3))}
    rows = [
        row | pictures | {"stock": 10 * int(row["stock"]), "url": f"{shop_site[1]}/{row['id']}.html"} for row in GEAR
    ]
    import_catalog([*rows, lamp | {"title": HOSTILE, "category": "Lamps"}], store, policies=store / "policies.md")
    with serving("--store", store, SHELFTALK_ALLOWED_ORIGINS=shop_site[1]) as server:
        yield server.url


@pytest.fixture
def page(browser, url):
    """The web chat, on a phone."""
    with watched(browser) as page:
        page.goto(url)
        expect(page.get_by_role("heading", name="Peak Gear")).to_be_visible()
        yield page


@pytest.fixture(scope="session", autouse=True)
def databases(request):
    """With --postgres, each store's folder has a database, and a subprocess gets that of the last one opened."""
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--postgres"):
            cluster, opening = request.getfixturevalue("postgres"), Catalog.__init__
            url_of = cache(lambda folder: cluster.new_database())

            def in_postgres(self, folder, _="", chroma_url=""):
                patch.setenv("SHELFTALK_DATABASE_URL", url := url_of(folder.resolve()))
                opening(self, folder, url, chroma_url)

            patch.setattr(Catalog, "__init__", in_postgres)
        yield


@pytest.fixture(autouse=True)
def no_database_is_left_over():
    os.environ.pop("SHELFTALK_DATABASE_URL", None)


@pytest.fixture(autouse=True)
def no_log_handler_is_left_over(monkeypatch):
    """A command that runs in this process logs to a stream that closes with its test."""
    monkeypatch.setattr(logging.getLogger("shelftalk"), "handlers", [])


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    os.environ["SHELFTALK_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def laptop_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptops")
    import_catalog(write_csv(folder / "laptops.csv", list(laptop_rows())), folder / "store")
    return folder / "store"


@pytest.fixture(scope="session")
def laptop_assistant(laptop_store):
    with Assistant(laptop_store) as assistant:
        yield assistant


@pytest.fixture(scope="session")
def sample_assistant(home):
    os.environ.pop("SHELFTALK_DATABASE_URL", None)
    with Assistant() as assistant:
        yield assistant


@pytest.fixture
def chat(laptop_assistant):
    return Chat(laptop_assistant)


@pytest.fixture
def sample(sample_assistant):
    return Chat(sample_assistant)


@pytest.fixture
def shop(tmp_path):
    """Opens a chat in a store of these rows."""
    opened = []

    def open_shop(rows, **options):
        import_catalog(write_csv(tmp_path / "rows.csv", rows), tmp_path / "store", **options)
        opened.append(Assistant(tmp_path / "store"))
        return Chat(opened[-1])

    yield open_shop
    for assistant in opened:
        assistant.close()


GEAR = [
    {"id": own, "sku": f"{own}-{size}-{color}", "title": title, "brand": brand, "category": kind, "price": price}
    | {"size": size, "color": color, "stock": stock}
    for own, title, brand, kind, price, variants in (
        ("mitt", "Summit Over Mitt", "Norrik", "Gloves", "39.95", "S Black 3, M Black 4, L Black 2, XL Black 5"),
        ("liner", "Ember Liner", "Norrik", "Gloves", "0.10", "M Red 900, M Grey 9, L Red 9"),
        ("dome", "Dome Helmet", "Kestrel", "Helmets", "89.99", "S White 2, M White 0"),
        ("shell", "Shell Helmet", "Kestrel", "Helmets", "99.00", "S White 2, M White 6"),
        ("crest", "Crest Helmet", "Vantor", "Helmets", "240.00", "S White 2, M White 6"),
        ("wax", "Glide Wax", "Vantor", "Care", "12.50", "- - 1"),
    )
    for size, color, stock in (variant.replace("-", "_").split() for variant in variants.split(", "))
]
GEAR = [{name: "" if value == "_" else value for name, value in row.items()} for row in GEAR]


@pytest.fixture
def gear(shop):
    return shop(GEAR)


def cart(turn):
    """Its lines, as "2 mitt M Black"."""
    return [" ".join((str(line.quantity), line.id, *line.options.values())) for line in turn.cart.lines]


TO_FORMAT_1 = """
ALTER TABLE catalog DROP COLUMN next_sale; ALTER TABLE catalog DROP COLUMN connection;
ALTER TABLE product DROP COLUMN more_images;
ALTER TABLE variant DROP COLUMN sale; ALTER TABLE variant DROP COLUMN ordering;
DROP TABLE lesson; DROP TABLE left_message; ALTER TABLE catalog DROP COLUMN next_lapse;
DROP TABLE code; ALTER TABLE variant DROP COLUMN barcode;
DROP TABLE precomputed; DROP INDEX ix_variant_sold_out;
DROP TABLE edge; DROP TABLE pairing; DROP TABLE outbox; DROP TABLE shop_order;
ALTER TABLE variant DROP COLUMN on_request; ALTER TABLE catalog DROP COLUMN stock_version;
UPDATE catalog SET format_version = 1; UPDATE alembic_version SET version_num = '1'
"""
