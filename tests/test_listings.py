import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import Chat, wants
from scripting import reply

from shelftalk import Assistant, import_catalog
from shelftalk.search import meaning
from shelftalk.testing import tool_call
from shelftalk.text.excerpts import cut

FROCKS = [
    {"id": "a", "sku": "FR-10/a", "title": "Harbour Dress", "price": 90, "compare at price": 120, "tags": "new"},
    {"id": "b", "sku": "FR-20/b", "title": "Meadow Dress", "price": 60, "barcode": "4006381333931"},
    {"id": "c", "sku": "FR-30/c", "title": "Søndag Dress", "price": 75, "image": "https://shop.example/c.jpg"},
]
TEXTS = [
    "A wrap front with deep pockets. Runs small, so size up. 90% Modal, 10% Silk. Made in Peru. Hand wash cold.",
    "Tiered and airy. 100% Cotton. Made in India.\nCare\nMachine wash warm\nDry flat",
    "Bias cut. 100% Silk.",
]
TERMS = "## Returns\nSend anything back within 30 days.\n## Shipping\nShipping costs $5.\n"


@pytest.fixture
def frocks(tmp_path):
    rows = [
        row | {"description": text, "category": "Dresses", "Size": "M"} for row, text in zip(FROCKS, TEXTS, strict=True)
    ]
    (tmp_path / "terms.md").write_text(TERMS)
    import_catalog(rows, tmp_path, policies=tmp_path / "terms.md", vectors=False)
    (tmp_path / "shop.toml").write_text('contact = "ask@shop.example"')
    with Assistant(tmp_path) as assistant:
        chat = Chat(assistant)
        chat.say("dresses, most expensive first")
        yield chat


def ids(turn):
    return "".join(card.id for card in turn.products)


def test_a_listing_is_cut_into_sentences_bullets_and_sections():
    found = cut("Holds approx. 2 cups.Dries fast\n• Light\nIngredients\nWater, Salt\nCare: Rinse.")

    assert [(own.section, own.text) for own in found] == [
        ("", "Holds approx. 2 cups."),
        ("", "Dries fast"),
        ("", "Light"),
        ("ingredients", "Water, Salt"),
        ("care", "Care: Rinse."),
    ]


@pytest.mark.parametrize(
    ("question", "evidence"),
    [
        ("does #1 run small?", ["Runs small, so size up."]),
        ("does the Harbour Dress have pockets?", ["A wrap front with deep pockets."]),
        ("is #3 cotton?", ["100% Cotton."]),
        ("what is the first one made of?", ["90% Modal, 10% Silk."]),
        ("how do I wash the third one?", ["Machine wash warm", "Dry flat"]),
        ("is the second one lined?", []),
    ],
)
def test_a_question_gets_its_passage_and_sets_nothing(frocks, question, evidence):
    turn = frocks.say(question)

    assert [own.text for own in turn.evidence] == evidence and len(turn.products) == 1
    assert wants(turn) == {"dress", "~most expensive first"}
    assert ("ask@shop.example" in turn.reply) == (not evidence)


def test_a_tenth_of_silk_is_not_silk_but_is_excluded_as_silk(frocks):
    assert [card.id for card in frocks.say("silk").products if not card.unmet] == ["c"]
    frocks.say("start over")
    assert ids(frocks.say("no silk")) == "b"


def test_a_comparison_has_what_the_prose_says(frocks):
    rows = {row.label: row.values for row in frocks.say("compare #1 and #3").comparison.rows}

    assert rows["fabric"] == ["90% modal, 10% silk", "100% cotton"] and rows["made in"] == ["Peru", "India"]
    assert "material" not in rows


@pytest.mark.parametrize(
    ("message", "found"), [("fr20b", "b"), ("4006381333931", "b"), ("sku FR-30/c", "c"), ("99999999", "")]
)
def test_a_code_names_a_product_and_is_no_budget(frocks, message, found):
    turn = frocks.say(message)

    assert ids(turn) == found and all(own.attribute != "price" or not own.hard for own in turn.preferences)


def test_everyday_requests(frocks):
    assert ids(frocks.say("not the first one")) == "cb" and ids(frocks.say("undo")) == "acb"
    assert "https://shop.example/c.jpg" in frocks.say("show me a photo of the second one").reply
    assert "can't tell what sells best" in frocks.say("best sellers").reply
    assert "$90 (was $120)" in frocks.say("anything on sale?").reply
    assert frocks.say("what's new?").total == 1


def test_letters_match_without_their_strokes(frocks):
    frocks.say("start over")

    assert ids(frocks.say("sondag"))[0] == "c"


def test_two_questions_get_two_answers(frocks):
    turn = frocks.say("what is your return policy, and how much is shipping?")

    assert [own.title for own in turn.sources] == ["Returns", "Shipping"]


def test_a_merchant_can_have_policies_only_quoted(frocks):
    folder = frocks.assistant.services.catalog.folder
    (folder / "shop.toml").write_text("quote_policies = true")
    with Assistant(folder) as frocks.assistant:
        answer = reply("No rush at all!", quotes=[{"source": "policy", "text": "within 30 days"}])
        turn = frocks.lead("how long have I got?", [tool_call("look_up_policy", question="time")], answer)

    assert turn.reply == "From our policy “Returns”: Send anything back within 30 days."


def test_a_model_whose_cosines_start_high_is_put_on_the_default_scale(monkeypatch):
    def embed(texts):
        seeds = (np.random.default_rng(sum(map(ord, text.split()[-1]))) for text in texts)
        vectors = np.array([[12, *seed.normal(size=32)] for seed in seeds], np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    monkeypatch.setattr(meaning, "open_embedder", lambda _: embed)
    unrelated, related = meaning.spread_of("local:crowded")

    assert unrelated > 0.7
    assert tuple(map(meaning._scale("local:crowded"), (unrelated, related))) == pytest.approx(meaning.DEFAULT_SPREAD)


@pytest.mark.sqlite
def test_a_released_store_gains_codes_without_its_file_and_a_cancellation_still_restocks(tmp_path):
    store = shutil.copytree(Path(__file__).with_name("fixtures") / "format-3", tmp_path / "store")
    with Assistant(store) as assistant, assistant.services.catalog.reading() as shelf:
        coded = next(
            own for product in shelf.products() for own in product.variants if not own.sku.isalpha() and own.sku
        )
        versions = shelf._connection.exec_driver_sql("SELECT catalog_version FROM shop_order").scalars().all()

        assert [own.variant.id for own in shelf.with_code(coded.sku.lower())] == [coded.id]
        assert versions == [shelf.profile.version]
