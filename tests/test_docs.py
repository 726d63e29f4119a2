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


def test_the_manuals_format_and_tool_work_where_it_says_to_put_them(tmp_path):
    package, (till, lookup) = shutil.copytree(ROOT / "src/shelftalk", tmp_path / "shelftalk"), examples("py")
    formats = package / "importers/formats"
    (formats / "till.py").write_text(till)
    for file, addition in (
        (formats / "__init__.py", "from . import till\nFLAT += (till,)"),
        (package / "tools/lookups.py", lookup),
    ):
        file.write_text(f"{file.read_text(encoding='utf-8')}\n{addition}", encoding="utf-8")
    (tmp_path / "till.csv").write_text("PLU,Button,Rings at\n1,Scone,2.50\n2,Tea,1.80\n3,Air,\n")
    use = """
import shelftalk
from shelftalk.interpreters.model.schemas import tool_schemas

print(shelftalk.import_catalog("till.csv", "store").formats, [own["function"]["name"] for own in tool_schemas()])
print(shelftalk.Assistant("store").send("How big is the range?").reply)
"""

    done = subprocess.run([sys.executable, "-c", use], cwd=tmp_path, capture_output=True, text=True, check=False)

    assert all(own in done.stdout for own in ("Till export", "count_products", "The range has 2 products.")), done
