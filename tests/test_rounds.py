import json

import pytest
from conftest import shelftalk
from scripting import SEARCH, reply

from shelftalk.errors import FileError
from shelftalk.evals.rounds import replay_round, round_figures
from shelftalk.testing import ScriptedModel, tool_call

ROUND = """
[shops.tea]
files = ["tea.csv"]
policies = "terms.md"
conversations = [["something green", "and thanks", "yes, the large"]]
"""


@pytest.fixture
def round_file(tmp_path):
    (tmp_path / "catalogs").mkdir()
    (tmp_path / "catalogs/tea.csv").write_text("title,price,description\nSencha,8,Grassy and bright.\n")
    (tmp_path / "terms.md").write_text("## Returns\nUnopened tins only.\n")
    (tmp_path / "round.toml").write_text(ROUND)
    return tmp_path / "round.toml"


def test_a_judge_marks_each_turn_from_the_records(round_file):
    model = ScriptedModel(understand=[[SEARCH], reply("Gladly."), reply("Sorry?")], write=[reply("Try this.")])
    marks = [{"turn": n, "why": "So.", "grade": grade} for n, grade in enumerate(("good", "bad", "left out"), 1)]
    judge = ScriptedModel(write=[[tool_call("mark", marks=marks)]])

    figures = round_figures(replay_round(model, round_file, judge=judge, catalogs=round_file.parent / "catalogs"))

    assert (figures["Good"], figures["Bad"], figures["Left out"]) == ("1 of 2 (50%)", "1 of 2 (50%)", "1")
    assert all(own in judge.prompts[0][-1].text for own in ("Try this.", "Grassy and bright.", "Unopened tins only."))


def test_turns_that_no_judge_marked_count_as_neither_good_nor_bad(round_file):
    done = shelftalk(
        "eval", "round", round_file, "--model", "none", "--catalogs", round_file.parent / "catalogs", "--json"
    )
    figures = json.loads(done.stdout)["figures"]

    assert (figures["Good"], figures["Not marked"]) == ("none to count", "3")


def test_a_missing_catalog_is_named_before_any_model_is_paid(round_file):
    model = ScriptedModel()

    with pytest.raises(FileError, match=r"tea\.csv.*--catalogs"):
        replay_round(model, round_file)
    assert not model.prompts
