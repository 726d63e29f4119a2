import pytest
from conftest import GEAR, Chat
from scripting import reply

from shelftalk import Assistant, Merchant, import_catalog
from shelftalk.errors import RequestError
from shelftalk.testing import tool_call

ROWS = [row | {"finish": "Matte" if row["id"] == "dome" else "Gloss"} for row in GEAR]
WRAPPING = {"kind": "answer", "question": "Do you offer gift wrapping?", "answer": "We wrap anything for $3."}


@pytest.fixture
def store(tmp_path):
    import_catalog(ROWS, tmp_path)
    return tmp_path


@pytest.fixture
def merchant(store):
    with Merchant(store) as merchant:
        yield merchant


@pytest.fixture
def say(store):
    """A new shopper each time, on another worker than the merchant's."""
    with Assistant(store) as assistant:

        def new_shopper(*messages):
            return Chat(assistant).say(*messages)

        new_shopper.assistant = assistant
        yield new_shopper


def ids(turn):
    return [card.id for card in (*turn.products, *turn.nearest)]


@pytest.mark.parametrize("asked", ["do you offer gift wrapping", "Is gift wrapping available?", "gift wrapping?"])
def test_an_answer_holds_at_once_and_after_an_import_until_it_is_undone(store, merchant, say, asked):
    assert "$3" not in say(asked).reply
    number = merchant.teach(WRAPPING)
    assert "$3" in say(asked).reply

    import_catalog(ROWS[:-1], store)
    assert "$3" in say(asked).reply and "$3" not in say("helmets").reply

    merchant.undo(number)
    assert "$3" not in say(asked).reply


def test_a_model_is_told_a_taught_answer(merchant, say):
    merchant.teach(WRAPPING)
    chat = Chat(say.assistant)
    chat.lead(
        "it's a present, could it come wrapped?", [tool_call("look_up_policy", question="gift wrapping")], reply()
    )

    assert "wrap anything for $3" in chat.told


def test_an_answer_on_a_product_is_for_that_product_alone(store, merchant, say):
    merchant.teach(
        {"kind": "answer", "question": "Is it MIPS certified?", "answer": "Yes, since 2024.", "product_id": "dome"}
    )
    import_catalog(ROWS, store)

    assert "since 2024" in say("is the Dome Helmet MIPS certified?").reply
    assert "since 2024" in say("helmets, cheapest first", "is the first one mips certified").reply
    assert "since 2024" not in say("helmets, cheapest first", "is the second one mips certified").reply
    assert "since 2024" not in say("is the Shell Helmet MIPS certified?").reply


def test_a_synonym_is_read_as_what_it_means_and_can_be_excluded(merchant, say):
    merchant.teach({"kind": "synonym", "word": "brain bucket", "means": "helmet"})
    merchant.teach({"kind": "synonym", "word": "the bird", "means": "Kestrel"})

    assert set(ids(say("Brain buckets under $100"))) == {"dome", "shell"}
    assert ids(say("a brain bucket, not the bird")) == ["crest"]


def test_a_hidden_product_is_never_shown_or_sold(store, merchant, say):
    chat = Chat(say.assistant)
    chat.say("add the Dome Helmet in size S")
    number = merchant.teach({"kind": "hidden_product", "product_id": "dome"})
    import_catalog(ROWS, store)

    for asked in ("helmets", "helmets under $90", "the Dome Helmet", "dome-S-White", "add the Dome Helmet in size S"):
        turn = say(asked)
        assert "dome" not in ids(turn) and "dome" not in [line.id for line in turn.cart.lines], asked
    assert chat.say("check out", "yes").order is None

    merchant.undo(number)
    assert "dome" in ids(say("helmets"))


def test_a_hidden_column_leaves_cards_search_and_comparisons(store, merchant, say):
    assert "finish" in merchant.columns()
    number = merchant.teach({"kind": "hidden_column", "column": "Finish"})
    import_catalog(ROWS, store)

    assert "Matte" not in say("helmets", "compare the first three").model_dump_json()
    assert not any("matte" in " ".join(card.reasons).lower() for card in say("a matte helmet").products)

    merchant.undo(number)
    assert ids(say("a matte helmet"))[0] == "dome"


def test_a_featured_product_is_marked_and_moves_only_among_equals(merchant, say):
    merchant.teach({"kind": "featured", "product_id": "crest"})

    turn = say("helmets")
    assert (turn.products[0].id, [card.featured for card in turn.products]) == ("crest", [True, False, False])
    assert "Featured" in turn.reply
    for asked in ("helmets under $100", "helmets, no Vantor", "gloves"):
        assert "crest" not in ids(say(asked))
    for asked in ("helmets, cheapest first", "helmets, ideally Kestrel"):
        assert ids(say(asked))[-1] == "crest"


@pytest.mark.parametrize(
    ("lesson", "cause"),
    [
        ({"kind": "featured", "product_id": "ghost"}, "no product"),
        ({"kind": "hidden_column", "column": "size"}, "No column"),
        ({"kind": "synonym", "word": "Hat", "means": "hats"}, "different"),
        ({"kind": "answer", "question": " ", "answer": "Yes"}, "question"),
        ({"kind": "details", "website": "javascript:alert(1)"}, "website"),
        ({"kind": "spell"}, "kind"),
    ],
)
def test_a_bad_lesson_is_refused_with_its_cause(merchant, lesson, cause):
    with pytest.raises(RequestError, match=cause):
        merchant.teach(lesson)

    assert merchant.lessons() == []


def test_a_replay_shows_the_effect_and_leaves_no_trace(merchant, say):
    say("add the Glide Wax", "check out", "yes", "do you offer gift wrapping?")
    (failed,) = merchant.conversations(problem="policy_silent")
    merchant.teach(WRAPPING)

    assert "$3" in merchant.replay(failed.id).reply
    assert (merchant.insights().turns, len(merchant.orders())) == (4, 1)


def test_an_answer_is_not_given_to_a_question_that_only_looks_like_it(store, merchant, say):
    (store / "policies.md").write_text("# Shipping\nWe ship within the US only.\n# Returns\nReturn it within 30 days.")
    merchant.set_policies(store / "policies.md")
    for question, product in (
        ("do you ship to Canada?", ""),
        ("do you rent helmets?", ""),
        ("is it good in rain?", "dome"),
    ):
        merchant.teach({"kind": "answer", "question": question, "answer": "Yes, for $15.", "product_id": product})

    for asked in ("can you ship it to Canada", "are helmets for rent?", "is the Dome Helmet good in the rain?"):
        assert "$15" in say(asked).reply, asked
    unlike = ("do you ship to Mexico?", "do you ship?", "can I return from Canada?", "do you have helmets?")
    for asked in (*unlike, "I want to buy helmets, not rent", "is the Dome Helmet good in fog?"):
        assert "$15" not in say(asked).reply, asked
