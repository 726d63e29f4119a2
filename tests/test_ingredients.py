from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from conftest import Chat, wants
from hypothesis import given, settings
from hypothesis import strategies as st
from scripting import SEARCH, adding, reply

from shelftalk import Assistant, import_catalog
from shelftalk.products import Product
from shelftalk.testing import tool_call
from shelftalk.text.contents import contents_of
from shelftalk.text.packs import available_packs
from shelftalk.text.substances import Substances

SUBSTANCES = Substances([own for own in available_packs(Path("none")) if own.always or own.name == "food"], ["wool"])
BARS = {
    "Frangipane": "Ingredients: oats, marzipan, sugar.",
    "Plain": "Ingredients: oats, sugar.",
    "Seeded": "Nut-free. Packed with seeds.",
    "Shared": "Ingredients: rice, syrup. May contain traces of nuts.",
    "Lucky Dip": "A surprise each week.",
}


@pytest.fixture
def bars(tmp_path):
    rows = [{"id": own, "title": f"{own} bar", "price": 2, "description": text} for own, text in BARS.items()]
    import_catalog([row | {"category": "Bars"} for row in rows], tmp_path, vectors=False)
    with Assistant(tmp_path) as assistant:
        yield Chat(assistant)


def shown(turn):
    return {card.id: bool(card.unmet) for card in turn.products}


@pytest.mark.parametrize(
    ("thing", "text", "verdict"),
    [
        ("parabens", "Paraben, gluten, and cruelty free", "free"),
        ("parabens", "Ingredients: Water, Methylparaben.", "contains"),
        ("parabens", "Free from sulfates, parabens and dyes.", "free"),
        ("almond", "Made without almond.", "free"),
        ("almond", "Made with almonds and gluten-free oats.", "contains"),
        ("almond", "No sugar, almonds and honey.", "contains"),
        ("almond", "No parabens, just almond oil.", "contains"),
        ("almond", "No bake almond cookies.", "contains"),
        ("almond", "Breakfast isn't complete without almonds.", "contains"),
        ("almond", "Ingredients: Prunus Amygdalus Dulcis Oil.", "contains"),
        ("almond", "Ingredients: macadamia nuts, salt.", "free"),
        ("almond", "Ingredients: mixed nuts, salt.", "unknown"),
        ("almond", "Ingredients: salt. May contain nuts.", "contains"),
        ("nuts", "We cannot guarantee that it is nut-free.", "contains"),
        ("nuts", "Ask for our nut-free version.", "contains"),
        ("nuts", "Almond-free.", "unknown"),
        ("nuts", "Ingredients: nutmeg, coconut.", "free"),
        ("nuts", "Key ingredients: oats, honey.", "unknown"),
        ("nuts", "Ingredients: oats, honey and more.", "unknown"),
        ("eggs", "Eggs free range from our farm.", "contains"),
        ("gluten", "Gluten free: no", "contains"),
        ("gluten", "Ingredients: gluten-free oats, salt.", "free"),
        ("gluten", "Stir through pasta. Ingredients: tomato, basil.", "free"),
        ("peanut", "A swap for peanut butter. Ingredients: sunflower seeds.", "free"),
        ("peanut", "A swap for peanut butter.", "contains"),
        ("peanut", "Serve cold; made with peanuts. Ingredients: oats.", "contains"),
        ("fragrance", "This unscented balm soothes.", "free"),
        ("fragrance", "Ingredients: Aqua, Fragrant Oil.", "contains"),
        ("oats", "Gluten-free.", "unknown"),
        ("dairy", "Ingredients: cocoa butter, coconut milk.", "free"),
        ("dairy", "Vegan. Ingredients: sugar, whey.", "contains"),
        ("fragrance", "No artificial fragrances.", "unknown"),
        ("shea butter", "Ingredients: Butyrospermum Parkii Butter.", "contains"),
        ("wool", "90% cotton, 10% cashmere.", "contains"),
        ("wool", "100% Cotton.", "free"),
        ("wool", "A cotton blend.", "unknown"),
        ("latex", "100% Cotton.", "unknown"),
        ("leather", "Faux leather trim.", "unknown"),
    ],
)
def test_what_a_listing_says_of_a_thing(thing, text, verdict):
    assert contents_of(Product("1", "One", (), description=text), SUBSTANCES.thing(thing)).verdict == verdict


def test_with_an_allergy_only_what_is_known_to_be_free_is_listed_and_the_label_is_mentioned_once(bars):
    first, second = bars.say("bars, I'm allergic to almonds"), bars.say("I'm also allergic to sesame")

    assert shown(first) == {"Plain": False, "Seeded": False} and first.total == 2
    assert "check the label" in first.cautions[0] and "label" not in second.reply
    assert wants(second) >= {"no almonds", "no sesame"}


def test_a_listing_that_does_not_say_comes_last_and_is_marked(bars):
    turn = bars.say("bars without nuts")

    assert list(shown(turn).items())[-1] == ("Lucky Dip", True) and turn.total == 2
    assert [own.text for own in turn.evidence] == ["Nut-free."]


def test_a_full_list_proves_nothing_of_a_word_that_nobody_knows(bars):
    assert all(shown(bars.say("I'm allergic to almendras")).values())


@pytest.mark.parametrize("message", ["a bar that doesn't have nuts in it", "nut-free please", "he can't eat nuts"])
def test_each_plain_form_excludes(bars, message):
    assert "no nuts" in wants(bars.say(message))


@pytest.mark.parametrize("message", ["I'm not allergic to nuts", "it doesn't need to be nut-free"])
def test_a_denied_allergy_excludes_nothing(bars, message):
    assert not any(own.op == "!=" for own in bars.say(message).preferences)


def test_adding_an_allergen_is_warned_of_and_so_is_one_already_in_the_cart(bars):
    bars.say("add the Shared bar")
    named, added = bars.say("I have a nut allergy"), bars.say("add the Frangipane bar")

    assert "Shared bar mentions nuts" in named.cautions[1]
    assert "Frangipane bar mentions nuts" in added.cautions[0] and len(added.cart.lines) == 2


def test_a_model_adds_names_to_an_exclusion_and_cannot_take_them_away(bars):
    def avoiding(**more):
        return [tool_call("avoid_ingredient", values=["sweetener"], quote="dulce", **more), SEARCH]

    bars.lead("nada dulce", avoiding(label_names=["syrup"], is_an_allergy=True))
    turn = bars.lead("nada dulce", avoiding())

    assert "Shared" not in shown(turn)
    assert bars.lead("dame esa", [adding("Plain", "dame esa")]).cart.lines


def test_a_reaction_gets_advice_and_no_products_with_a_model_or_without(bars):
    alone = bars.say("my son ate one of your bars and his lips are swollen")
    led = bars.lead("se le hinchó la cara", [tool_call("report_reaction"), SEARCH], reply("Lo siento.", language="en"))

    assert all("stop using it" in own.cautions[0] and not own.products for own in (alone, led))
    assert bars.say("bars that won't give me a rash").products


OTHERS = st.lists(st.sampled_from(["water", "oats", "salt", "rice flour", "honey"]), min_size=1, max_size=3).map(
    ", ".join
)
NAMES = st.sampled_from(["almond", "Almonds", "sweet almond oil", "Prunus Dulcis", "marzipan", "ALMONDMILK"])
HAVING = [
    "Ingredients: {others}, {name}.",
    "Ingredients\n{name} (5%), {others}",
    "Made with {name} and gluten-free {others}.",
    "No sugar, just {name}.",
    "Without dyes and rich in {name}.",
    "May contain {name}.",
    "Not free from {name}.",
    "No parabens. {name} softens.",
    "Free from dairy, with {name}.",
]
LACKING = ["Ingredients: {others}.", "Almond-free.", "Nut free.", "Made without almonds.", "Vegan.", "Lovely."]


@st.composite
def listings(draw):
    forms = draw(st.lists(st.sampled_from(HAVING + LACKING * 2), min_size=1, max_size=3))
    text = "\n".join(form.format(name=draw(NAMES), others=draw(OTHERS)) for form in forms)
    return text, any(form in HAVING for form in forms), set(forms) <= set(LACKING[-2:])


@settings(max_examples=15)
@given(
    st.lists(listings(), min_size=4, max_size=25), st.sampled_from(["no almonds", "nut-free", "allergic to almonds"])
)
def test_nothing_that_has_it_is_shown_and_nothing_silent_is_a_fit(texts, message):
    rows = [{"id": f"p{n}", "title": f"Thing {n}", "price": 5, "description": own[0]} for n, own in enumerate(texts)]
    with TemporaryDirectory() as folder:
        import_catalog(rows, folder, vectors=False)
        with Assistant(folder) as assistant:
            turn = assistant.send(message, limit=50)

    for card in turn.products + turn.nearest:
        _, has_it, is_silent = texts[int(card.id[1:])]
        assert not has_it and (card.unmet or not is_silent)
    assert turn.products or all(has_it for _, has_it, _ in texts) or message == "nut-free"
