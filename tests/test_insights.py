import csv
import io
import json
from datetime import UTC, datetime, timedelta
from time import time

import pytest
from conftest import GEAR, Chat, shelftalk
from scripting import reply

from shelftalk import Assistant, Merchant, import_catalog
from shelftalk.catalog_db import turn_log
from shelftalk.errors import RequestError
from shelftalk.merchant.sheets import insights_csv
from shelftalk.text.personal import masked

GONE = {"id": "pole", "title": "Tour Pole", "category": "Poles", "price": 60, "stock": 0}


@pytest.fixture
def assistant(tmp_path):
    import_catalog([*GEAR, GONE], tmp_path)
    with Assistant(tmp_path) as assistant:
        yield assistant


@pytest.fixture
def merchant(assistant):
    return Merchant(assistant)


@pytest.mark.parametrize(
    ("messages", "problem"),
    [
        (["do you sell kayaks?"], "not_sold"),
        (["poles"], "sold_out"),
        (["add the Dome Helmet in size M"], "sold_out"),
        (["a helmet under $20"], "over_budget"),
        (["helmets", "is the first one dishwasher safe?"], "listing_silent"),
        (["what is your return policy?"], "policy_silent"),
        (["???"], "not_understood"),
        (["helmets", "thanks"], None),
    ],
)
def test_each_kind_of_miss_is_told_apart(assistant, merchant, messages, problem):
    Chat(assistant).say(*messages)

    assert [name for name, groups in merchant.insights().missed.items() if groups] == [problem] * bool(problem)


def test_like_requests_are_one_group_that_opens_its_conversations(assistant, merchant):
    for message in ("do you sell kayaks?", "I need a kayak", "Kayak", "any tents?"):
        Chat(assistant).say(message, message)

    kayaks, tents = merchant.insights().missed["not_sold"]
    assert (kayaks.conversations, tents.conversations) == (3, 1)
    assert len(merchant.conversations(problem="not_sold", topics=kayaks.topics)) == 3
    assert [own.turns for own in merchant.conversations("TENT")] == [2] and merchant.conversations("%") == []


def test_the_funnel_the_model_and_the_dates(assistant, merchant):
    Chat(assistant).say("hello")
    Chat(assistant).say("helmets", "add the Glide Wax", "check out", "yes", "helmets")
    Chat(assistant).lead("hello there", reply("Hello."))
    found, today = merchant.insights(), datetime.now(UTC).date()

    assert list(found.funnel.values()) == [3, 1, 1, 1, 1]
    assert (found.model.calls, found.model.cost, sum(day.turns for day in found.days)) == (1, None, 7)
    assert merchant.insights(until=today - timedelta(2)).turns == 0
    with pytest.raises(RequestError, match="wrong way round"):
        merchant.insights(today, today - timedelta(1))


def test_a_turn_says_what_was_understood_and_why_each_product_stands_there(assistant, merchant):
    turn = Chat(assistant).say("helmets under $100, cheapest first")
    assistant.rate(turn.thread_id, turn.number, -1)
    (recorded,) = merchant.conversation(merchant.conversations(problem="disliked")[0].id)

    assert "up to $100" in recorded.details.preferences and "search" in recorded.details.tools
    assert [(own.id, own.behind_because) for own in recorded.details.products] == [
        ("dome", ""),
        ("shell", "sort order"),
    ]


def test_pages_of_conversations_follow_each_other(assistant, merchant):
    for number in range(5):
        Chat(assistant).say(f"helmets under ${100 + number}", "cheapest first")
    first = merchant.conversations(limit=3)
    rest = merchant.conversations(before=first[-1].at)

    assert len({own.id for own in (*first, *rest)}) == len(first) + len(rest) == 5


@pytest.mark.parametrize(
    "secret",
    [
        "jo.ng@example.com",
        "+44 7700 900123",
        "(555) 201-3344",
        "221B Baker Street",
        "Lindenstraße 14",
        "12 rue de Rivoli",
    ],
)
def test_personal_details_are_masked_wherever_they_are_recorded(assistant, merchant, secret):
    Chat(assistant).say(f"do you sell kayaks? I'm at {secret}", secret, f"do you deliver to {secret}?")
    records = [merchant.insights(), *merchant.conversation(merchant.conversations()[0].id)]
    kept = "".join(own.model_dump_json() for own in records).lower()

    assert [word for word in ("jo.ng", "900123", "3344", "baker", "linden", "rivoli") if word in kept] == []


@pytest.mark.parametrize(
    "message",
    ["800-1000 dollars", "sizes 30 32 34 36 38", "skis in 158 163 170 cm", "a 512 GB hard drive", "a 3 way switch"],
)
def test_what_only_looks_personal_is_kept(message):
    assert masked(message) == (message, [])


def test_a_record_goes_with_its_thread_with_age_or_when_the_merchant_erases_it(assistant, merchant, monkeypatch):
    own, erased, _ = (Chat(assistant).say(message).thread_id for message in ("wax", "helmets", "gloves"))
    assistant.delete_thread(own)
    merchant.erase(merchant.conversations("helmets")[0].id)

    assert [own.message for own in merchant.conversations()] == ["gloves"]
    assert assistant.view(erased).messages == []
    monkeypatch.setattr(turn_log, "time", lambda: time() + 400 * turn_log.DAY_S)
    assert merchant.insights().turns == 0


def test_recording_can_be_turned_off(assistant, merchant, tmp_path, monkeypatch):
    monkeypatch.setenv("SHELFTALK_RECORD", "false")
    with Assistant(tmp_path) as unrecorded:
        unrecorded.send("helmets")

    assert merchant.conversations() == []


def test_a_shoppers_words_stay_text_in_the_sheet_and_the_terminal(assistant, merchant, tmp_path):
    Chat(assistant).say("=HYPERLINK(kayak) \x1b[2J[red]")
    cells = [cell for row in csv.reader(io.StringIO(insights_csv(merchant.insights()))) for cell in row]
    shown, as_json = (shelftalk("insights", "--store", tmp_path, *flag).stdout for flag in ((), ("--json",)))

    assert any(cell.startswith("'=") for cell in cells) and not any(cell.startswith("=") for cell in cells)
    assert b"kayak" in shown and b"\x1b[2J" not in shown
    assert json.loads(as_json)["turns_with_a_problem"] == 1
