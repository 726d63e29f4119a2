"""The manual's examples print what it says, and its links lead somewhere. docs/contributing.md has the conventions."""

import io
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, redirect_stdout
from functools import cache
from itertools import takewhile
from pathlib import Path

import pytest
from conftest import needs
from servers import serving
from stand_ins import Shopify, mugs
from typer.main import get_command
from typer.testing import CliRunner

from shelftalk import Assistant, ShelftalkError
from shelftalk.cli import app
from shelftalk.handoff.shop import Shop
from shelftalk.settings import Settings
from shelftalk.state.turn import Card, Turn, Usage
from shelftalk.store import open_catalog
from shelftalk.text.packs import Concept
from shelftalk.tools.registry import TOOLS

ROOT = Path(__file__).parent.parent
PAGES = {page: page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = "\n".join(PAGES.values())
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?(?: store=(\S+))?\n(.*?)^```$", re.DOTALL | re.MULTILINE)
SHOPPER = "you › "
SHOP, SERVER = "https://shop.example.com", "http://127.0.0.1:8000"

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def fresh_home(tmp_path_factory):
    """Makes a home whose sample store nobody has shopped in."""
    original = tmp_path_factory.mktemp("original")
    open_catalog(Settings(home=original)).close()
    return lambda: str(shutil.copytree(original, tmp_path_factory.mktemp("copy") / "home"))


@pytest.fixture(scope="module")
def serve(fresh_home):
    """Pages that start the same server share it, because a start takes seconds."""
    with ExitStack() as servers:
        yield cache(lambda *arguments: servers.enter_context(serving(*arguments, SHELFTALK_HOME=fresh_home())))


class Reader:
    """Follows one page from top to bottom, with loopback servers at the addresses that the manual uses."""

    def __init__(self, shop, serve, request):
        self.serve, self.request = serve, request
        self.addresses = {SHOP: shop.url}
        self.names = {}  # a page's Python examples build on each other

    def follow(self, text):
        """Yields each example, the output that the page shows for it, and the real output."""
        blocks = BLOCK.findall(text)
        assert text.count("```") == 2 * len(blocks), "A block's first line is not understood, so it would not be run."
        for (language, file, store, body), following in zip(blocks, [*blocks[1:], [""]], strict=False):
            if file:
                Path(file).parent.mkdir(parents=True, exist_ok=True)
                Path(file).write_text(body, encoding="utf-8")
            elif language == "python":
                yield body, following[-1] if following[0] == "output" else "", self.run_python(body)
            elif language == "console":
                for command, shown in exchanges("$ ", body):
                    yield command, shown, self.run_command(command, shown)
            elif language == "chat":
                with Assistant(store or None) as assistant:
                    for message, shown in exchanges(SHOPPER, body):
                        yield message, shown, self.as_printed(assistant.send(message, limit=3).reply)

    def run_python(self, code):
        with redirect_stdout(io.StringIO()) as output:
            exec(self.as_run(code), self.names)
        return self.as_printed(output.getvalue())

    def run_command(self, command, shown):
        line, _, input_file = self.as_run(command).partition(" < ")
        words = shlex.split(line)
        variables = dict(word.split("=") for word in takewhile(lambda word: "=" in word, words))
        program, *arguments = words[len(variables) :]
        if program != "shelftalk":
            needs(shutil.which(program), program, self.request)
            output = subprocess.run(line, shell=True, capture_output=True, text=True, check=True).stdout
        elif arguments[0] == "serve":
            server = self.serve(*arguments[1:])
            self.addresses[SERVER], output = server.url, server.log.read_text()
        else:
            typed = "".join(f"{message}\n" for message, _ in exchanges(SHOPPER, shown))
            output = run_shelftalk(arguments, variables, Path(input_file).read_bytes() if input_file else typed)
        return self.as_printed(output)

    def as_run(self, text):
        for printed, real in self.addresses.items():
            text = text.replace(printed, real)
        return text

    def as_printed(self, text):
        for printed, real in self.addresses.items():
            text = text.replace(real, printed)
        return text


def run_shelftalk(arguments, variables, stdin):
    environment = variables | {"COLUMNS": "100"}
    try:
        return CliRunner().invoke(app, arguments, stdin, env=environment, catch_exceptions=False).output
    except ShelftalkError as error:
        return f"shelftalk: {error}"


def exchanges(prompt, block):
    """What is typed after each prompt, and what is shown below it. A backslash continues a line."""
    parts = re.split(f"^{re.escape(prompt)}", block.replace("\\\n", ""), flags=re.MULTILINE)
    return [part.partition("\n")[::2] for part in parts[1:]]


def matches(shown, real):
    """Spacing does not count, and "..." stands for anything."""
    pattern = ".*".join(re.escape("".join(part.split())) for part in shown.split("..."))
    return re.fullmatch(pattern, "".join(real.split())) is not None


@pytest.mark.sqlite
@each_page
def test_the_examples_print_what_the_page_shows(page, fresh_home, serve, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHELFTALK_HOME", fresh_home())

    with Shopify(mugs()) as shop:
        for example, shown, real in Reader(shop, serve, request).follow(PAGES[page]):
            assert matches(shown, real), f"{example}\nnow prints:\n{real}"


def test_an_example_that_prints_something_else_does_not_match():
    assert matches("2 mugs\n  fit: ...", "2 mugs fit: up to $15")
    assert not any(matches(shown, "2 mugs fit: up to $15") for shown in ("", "2 mugs", "3 mugs ...", "... $16"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", PAGES[page]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page_and_the_code_cites_no_other():
    pages = {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}
    code = "".join(file.read_text(encoding="utf-8") for file in ROOT.glob("src/**/*.py"))

    assert set(re.findall(r"docs/[\w-]+\.md", PAGES[ROOT / "README.md"])) == pages
    assert set(re.findall(r"docs/[\w-]+\.md", code)) <= pages


def flags(command):
    own = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
    return own + [word for name, inner in getattr(command, "commands", {}).items() for word in (name, *flags(inner))]


def test_every_flag_setting_and_field_is_documented():
    settings = [f"SHELFTALK_{name.upper()}" for name in Settings.model_fields]
    fields = [f"`{name}`" for kind in (Turn, Card, Usage, Concept, Shop) for name in kind.model_fields]

    assert [word for word in (*flags(get_command(app)), *settings, *fields) if word not in MANUAL] == []


def test_the_table_of_tools_is_the_registrys():
    table = MANUAL.partition("| Tool | Does | Over MCP |")[2].partition("\n\n")[0]
    rows = re.findall(r"\| `(\w+)` \|.*\| (.*) \|", table)

    assert rows == [
        (tool.name, "The same" if tool.mcp is None else ", ".join(f"`{name}`" for name in tool.mcp) or "No")
        for tool in TOOLS
    ]


def test_the_manuals_format_and_tools_work_where_it_says_to_put_them(tmp_path):
    package = shutil.copytree(ROOT / "src/shelftalk", tmp_path / "shelftalk")
    till, tool, lookup = (body for language, *_, body in BLOCK.findall(MANUAL) if language == "py")
    (package / "importers/formats/till.py").write_text(till)
    (package / "tools/one_each.py").write_text(tool)
    with (package / "importers/formats/__init__.py").open("a") as formats:
        formats.write("from . import till\nFLAT += (till,)")
    registry, line = package / "tools/registry.py", re.search(r"Its line is `(.*?)`", MANUAL)[1]
    registry.write_text(registry.read_text().replace("TOOLS = (", f"from . import one_each\nTOOLS = ({line},"))
    (tmp_path / "till.csv").write_text("PLU,Button,Rings at\n1,Scone,2.50\n2,Tea,1.80\n3,Air,\n")
    use = """
import shelftalk
from shelftalk.testing import ScriptedModel, tool_call

assert "Till export" in str(shelftalk.import_catalog("till.csv", "store").formats)
send = shelftalk.Assistant("store").send
assert send("How big is the range?").reply == "The range has 2 products."
assert send("add three Scone", "a").cart.lines[0].quantity == 3
for quote, quantity in ("not said", 3), ("one apiece", 1):
    model = ScriptedModel(understand=[[tool_call("one_each", quote=quote)]], write=["Fine."])
    assert send("just one apiece", "a", model=model).cart.lines[0].quantity == quantity
    send("show my cart", "a")
"""

    done = subprocess.run(
        [sys.executable, "-c", lookup + use], cwd=tmp_path, capture_output=True, text=True, check=False
    )

    assert done.returncode == 0, done.stderr
