import json

import pytest
from conftest import GEAR, shelftalk, wants

from shelftalk import ShelftalkError

RETURNS, SHIPPING = "Send it back within 30 days, unused.", "We ship to Canada for a flat $9."
TEXTS = {
    "a.md": f"# Policies\n\n## Returns\n{RETURNS}\n\nShipping\n--------\n{SHIPPING}\n",
    "a.txt": f"RETURNS:\n{RETURNS}\n\nShipping\n\n{SHIPPING}\n",
    "a.html": "<nav>Returns | Gift cards</nav><script>refund()</script><h2>Returns</h2><p>Send it back\n within"
    f" <b>30 days</b>, unused.</p><details><summary>Shipping</summary><p>{SHIPPING}</p></details><footer>x</footer>",
    "a.csv": f'Our FAQ\n\nQuestion;Answer\nReturns;"{RETURNS}"\nShipping;<p>{SHIPPING}</p>\n',
}


@pytest.fixture
def with_policy(shop, tmp_path):
    def open_shop(name="a.md", text=None):
        (tmp_path / name).write_text(TEXTS[name] if text is None else text)
        return shop(GEAR, policies=tmp_path / name)

    return open_shop


@pytest.mark.parametrize("name", TEXTS)
def test_each_format_gives_passages_that_are_quoted_and_cited(with_policy, name):
    chat = with_policy(name)

    for question, title, text in (("can I retrun it?", "returns", RETURNS), ("ship to Canada?", "shipping", SHIPPING)):
        turn = chat.say(question)
        assert [(source.title.lower(), source.text) for source in turn.sources] == [(title, text)]
        assert text in turn.reply


@pytest.mark.parametrize(
    "question", ["do you price match?", "is there a student discount on returns?", "can I track my shipment?"]
)
def test_when_the_policies_are_silent_it_says_so(with_policy, question):
    turn = with_policy().say(question)

    assert (turn.intents, turn.sources) == (["policy"], [])
    assert "don't cover" in turn.reply


def test_a_questions_setting_sets_no_filter_and_a_demand_beside_it_does(with_policy):
    chat = with_policy()

    assert wants(chat.say("the black helmet I got is too tight, can I return it?")) == set()
    turn = chat.say("I hate Kestrel. What's your return policy?")
    assert (wants(turn), len(turn.sources)) == ({"no Kestrel"}, 1)


def test_a_question_beside_a_search_is_answered_too(with_policy):
    turn = with_policy().say("helmets under $100, and do you take amex?")

    assert (turn.intents, len(turn.products)) == (["search", "policy"], 2)


def test_a_table_without_its_columns_is_refused(with_policy):
    with pytest.raises(ShelftalkError, match="question and answer"):
        with_policy("a.csv", "x,y\n1,2\n")


def test_the_evaluation_counts_each_outcome(tmp_path):
    (tmp_path / "a.md").write_text(TEXTS["a.md"])
    labels = {"can I return it?": ["Returns"], "do you price match?": [], "do you ship abroad?": ["Returns"]}
    lines = (json.dumps({"policy": "a.md", "question": text, "passages": own}) for text, own in labels.items())
    (tmp_path / "q.jsonl").write_text("\n".join(lines))
    scores = json.loads(shelftalk("eval", "policies", tmp_path / "q.jsonl", "--json").stdout)

    assert (scores["all (3)"]["right"], scores["all (3)"]["wrong passage"]) == (2 / 3, 1 / 3)


@pytest.mark.parametrize("message", ["can I see cheaper ones?", "can you show me a gift box", "are there any others?"])
def test_a_request_for_products_is_not_taken_for_policy(with_policy, message):
    assert "policy" not in with_policy().say("helmets", message).intents
