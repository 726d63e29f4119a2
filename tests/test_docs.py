import re
from pathlib import Path

import pytest
from typer.main import get_command

from shelftalk.cli import app
from shelftalk.knowledge.packs import Concept, read_pack
from shelftalk.settings import Settings
from shelftalk.state.turn import Card, Turn, Usage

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
