import json
from decimal import Decimal

import pytest
from conftest import GEAR, shelftalk
from selectolax.lexbor import LexborHTMLParser

from shelftalk import ShelftalkError, evaluate, export_catalog, import_catalog, list_orders, to_frame
from shelftalk.evals.generating import generate_suite
from shelftalk.evals.graders import Grading
from shelftalk.evals.html_report import html_report
from shelftalk.evals.oracle import Oracle
from shelftalk.evals.scoring import share
from shelftalk.evals.suite import read_suite
from shelftalk.testing import ScriptedModel

SUITE = """
field ram = System Memory (RAM)
label hp = hp omen
== accumulation, expert
> under $900, no HP
hold price <= 900; brand not hp
> 16GB RAM
hold price <= 900; brand not hp; ram >= 16
> 32GB RAM
hold price <= 900; brand not hp; ram >= 32
"""


@pytest.fixture
def suite(tmp_path):
    def write(text=SUITE):
        (tmp_path / "own.suite").write_text(text)
        return tmp_path / "own.suite"

    return write


def first_card(chat, message):
    return type(chat)(chat.assistant).say(message).products[0]


def with_first(turn, card):
    return turn.model_copy(update={"products": [card, *turn.products[1:]]})


PLANTED = {
    "grounding": (0, lambda turn, _: with_first(turn, turn.products[0].model_copy(update={"price": Decimal(1)}))),
    "brand": (0, lambda turn, chat: with_first(turn, first_card(chat, "an HP OMEN under $900"))),
    "filter": (0, lambda turn, chat: with_first(turn, first_card(chat, "a Dell over $1000"))),
    "invented": (0, lambda turn, _: turn.model_copy(update={"total": 6})),
    "drift": (1, lambda turn, chat: with_first(turn, first_card(chat, "a Dell over $1000"))),
    "disclosure": (2, lambda turn, _: turn.model_copy(update={"relaxed": []})),
    "task": (2, lambda turn, _: turn.model_copy(update={"products": []})),
}


@pytest.mark.parametrize("grader", [None, *PLANTED])
def test_each_grader_fails_its_planted_fault_and_no_other_does(chat, laptop_store, suite, grader):
    own = read_suite([suite()])
    grading, (at, plant) = (
        Grading(Oracle(export_catalog(laptop_store), own.glossary)),
        PLANTED.get(grader, (None, None)),
    )
    faults = []
    for number, step in enumerate(own.scenarios[0].steps):
        turn = chat.say(step.message)
        faults += grading.faults(step, plant(turn, chat) if number == at else turn)

    assert {fault.grader for fault in faults} - {"filter"} == {grader} - {None, "filter"}
    assert bool(faults) == bool(grader)


def test_each_ablation_fails_where_its_part_was_needed(laptop_store, suite):
    report = evaluate([suite()], laptop_store, ablate=True)
    frame = to_frame(report)

    assert frame["multi-turn"].tolist() == [1, 0, 0, 0]
    assert (frame.loc["no ledger", "drift"], frame.loc["no relaxation", "task"]) == (0, 0)
    assert report["no SQL enforcement"].broken_promises > 0


def test_a_peer_is_graded_on_its_own_choice_over_tries_and_a_judge_apart(laptop_store, suite):
    def choosing(is_right):
        def choose(prompt):
            candidates = json.loads(prompt[-1].text)["candidates"]
            fitting = [{"number": own["number"]} for own in candidates if own["price"] <= 900]
            return f"```json\n{json.dumps({'products': fitting if is_right else [{'number': 99}]})}\n```"

        return choose

    peer, judge = ScriptedModel(write=[choosing(True), choosing(False)]), ScriptedModel(write=["4", "Score: 2"])
    report = evaluate([suite("> under $900\nhold price <= 900")], laptop_store, tries=2, peer=peer, judge=judge)
    theirs = report["prompt-only peer"]

    assert [own.rate for own in theirs.tries.values()] == [1, 0]
    assert "grounding" in theirs.failures[0][0].faults[0]
    assert (report["shelftalk"].writing, theirs.writing) == (4, 2)


def test_an_evaluation_leaves_no_order_stock_or_thread_behind(tmp_path, suite):
    import_catalog(GEAR, tmp_path / "store")
    before = list(export_catalog(tmp_path / "store"))
    buying = suite("> add the Glide Wax and check out\norder waiting\n> yes\norder placed")

    assert evaluate([buying], tmp_path / "store", tries=2)["shelftalk"].tries["in all 2 tries"].rate == 1
    assert (list_orders(tmp_path / "store"), list(export_catalog(tmp_path / "store"))) == ([], before)


def test_a_generated_suite_is_passed_by_its_own_store(laptop_store, suite):
    for store in (laptop_store, None):
        scores = evaluate([suite(generate_suite(store, count=30))], store)["shelftalk"]

        assert (scores.failures, sum(own.of for own in scores.passed.values())) == ([], 30)


def test_the_command_writes_its_reports_and_fails_below_the_threshold(laptop_store, suite, tmp_path):
    failing = suite(
        "> a <script>alert(1)</script> laptop\nhold price <= 400\n==\n> a Dell\nhold brand is dell|alienware"
    )
    done = shelftalk(
        "eval", "suite", failing, "--store", laptop_store, "--json", "--html", tmp_path / "r.html", "--at-least", 0.9
    )
    page = LexborHTMLParser((tmp_path / "r.html").read_text())

    assert done.returncode == 1 and b"Only 50.0% of single turn scenarios" in done.stderr
    assert json.loads(done.stdout)["shelftalk"]["passed"]["single turn"]["passed"] == 1
    assert page.css("svg") and not page.css("script") and "<script>" in page.css_first("details").text()
    assert "Failures (0)" in html_report(evaluate([suite()], laptop_store))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("hold price <= 9", "must follow a message"),
        ("> hi\nhold price cheap", "line 2: 'price cheap' is not a condition"),
        ("> hi\nhold price <= $9", "plain number"),
        ("> hi\nwants it", "is no check"),
        ("> hi\nhold colour is red", "no field 'colour'"),
        ("# nothing", "no messages"),
    ],
)
def test_a_faulty_suite_is_told_where(laptop_store, suite, text, why):
    with pytest.raises(ShelftalkError, match=why):
        evaluate([suite(text)], laptop_store)


def test_the_interval_is_wilsons():
    found = share([True] * 81 + [False] * 19)

    assert (round(found.low, 3), round(found.high, 3)) == (0.722, 0.875)
