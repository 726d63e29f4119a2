import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from shelftalk.cli import app
from shelftalk.settings import Settings
from shelftalk.state.turn import Card, Turn, Usage
from shelftalk.text.packs import Concept, read_pack
from shelftalk.tools.registry import TOOLS

ROOT = Path(__file__).parent.parent
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))))


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("code", examples("python"), ids=range(len(examples("python"))))
def test_each_python_example_runs(code, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(code, {})

    assert "assert" in code or capsys.readouterr().out


def test_the_example_pack_is_valid(tmp_path):
    (tmp_path / "tea.toml").write_text(next(text for text in examples("toml") if "[kinds]" in text))

    assert "bedtime" in read_pack(tmp_path / "tea.toml").purposes


def flags(command):
    own = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("--")]
    return own + [word for name, inner in getattr(command, "commands", {}).items() for word in (name, *flags(inner))]


def test_every_flag_setting_and_field_is_documented():
    settings = [f"SHELFTALK_{name.upper()}" for name in Settings.model_fields]
    fields = [f"`{name}`" for kind in (Turn, Card, Usage, Concept) for name in kind.model_fields]

    assert [word for word in (*flags(get_command(app)), *settings, *fields) if word not in MANUAL] == []


def test_the_table_of_tools_is_the_registrys():
    table = MANUAL.partition("| Tool | Does | Over MCP |")[2].partition("\n\n")[0]
    rows = re.findall(r"\| `(\w+)` \|.*\| (.*) \|", table)

    assert rows == [
        (tool.name, "The same" if tool.mcp is None else ", ".join(f"`{name}`" for name in tool.mcp) or "No")
        for tool in TOOLS
    ]


def test_the_manuals_format_and_tools_work_where_it_says_to_put_them(tmp_path):
    package, (till, tool, lookup) = shutil.copytree(ROOT / "src/shelftalk", tmp_path / "shelftalk"), examples("py")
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
