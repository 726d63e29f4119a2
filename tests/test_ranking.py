import json
from contextlib import closing

import pytest
from conftest import shelftalk, wants, write_csv

from shelftalk import Agent, Assistant, ShelftalkError, export_catalog, import_catalog
from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.criteria import HasWords
from shelftalk.text.words import terms


def titles(turn):
    return [card.title for card in turn.products]


def rows(*names, **columns):
    return [{"id": f"p{n}", "title": name, "price": 20 + n} | columns for n, name in enumerate(names)]


MUGS = rows(
    *(
        f"{style} Mug"
        for style in ["Speckled", "Enamel", "Glazed", "Rustic", "Dotted", "Fluted", "Ribbed", "Matte", "Tall"]
    )
)


def test_covering_more_wishes_beats_repeating_one(shop):
    chat = shop(rows("Quilted Quilted Quilted Parka", "Quilted Hooded Parka", "Hooded Gilet", "Plain Scarf"))

    assert titles(chat.say("a quilted hooded parka"))[0] == "Quilted Hooded Parka"


def test_words_said_together_are_looked_for_together(shop):
    chat = shop(rows("Bean Tin Coffee Table", "Coffee Bean Tin Table", "Lamp", "Rug", "Vase"))

    assert titles(chat.say("coffee bean"))[0] == "Coffee Bean Tin Table"
    assert titles(chat.say("start over", "coffee table"))[0] == "Bean Tin Coffee Table"


def test_a_wish_is_met_by_its_participle(shop):
    chat = shop(rows("Plain Towel", "Striped Towel", "Stripe Rug", "Waffle Towel", "Lamp", "Vase"))

    assert titles(chat.say("a towel with stripes"))[0] == "Striped Towel"


def test_words_that_markup_glued_together_are_found(shop):
    listed = rows("Clog", "Mule", "Slide")
    listed[2]["description"] = "Cushioned footbedWarranty: 3 months"

    assert titles(shop(listed).say("footbed"))[0] == "Slide"


@pytest.mark.parametrize("accessory", ["Kettle Cover", "Descaler for Kettle", "Electric Kettle Filter"])
def test_the_thing_beats_its_accessories(shop, accessory):
    chat = shop(rows(accessory, "Brushed Steel Rapid Boil Electric Kettle with Filter", "Toaster", "Whisk", "Pan"))

    assert titles(chat.say("an electric kettle"))[1] == accessory


def test_an_accessory_that_is_asked_for_leads(shop):
    assert titles(shop(rows("Kettle", "Kettle Cover", "Pan", "Whisk")).say("kettle cover"))[0] == "Kettle Cover"


def test_what_was_passed_over_sinks_until_a_change_of_mind(shop):
    chat = shop(MUGS)
    first = titles(chat.say("under $90", limit=3))

    assert set(titles(chat.say("no preference", limit=3))).isdisjoint(first)
    assert titles(chat.say("make it under $80", limit=3)) == first


def test_being_passed_over_outweighs_neither_a_wish_nor_a_sort_order(shop):
    chat = shop(MUGS)
    assert titles(chat.say("under $90", limit=3))[:2] == ["Speckled Mug", "Enamel Mug"]

    assert titles(chat.say("enamel"))[0] == "Enamel Mug"
    assert titles(chat.say("start over", "under $90", "cheapest first"))[0] == "Speckled Mug"


def test_paging_repeats_nothing_after_products_were_passed_over(shop):
    chat = shop(MUGS)
    chat.say("under $90", limit=3)
    pages = [titles(chat.say(message, limit=3)) for message in ("over $1", "show me more", "show me more")]

    assert len({title for page in pages for title in page}) == 9


def test_one_product_in_many_colours_does_not_fill_a_list(shop):
    colours = [f"Linen Napkin {colour}" for colour in ("Red", "Blue", "Green", "White", "Black", "Pink")]
    listed = titles(shop(rows(*colours, "Linen Table Runner", "Linen Apron", "Pan", "Pot", "Lid")).say("under $90"))

    assert sum("Napkin" in title for title in listed) == 3


def test_the_same_conversation_gives_the_same_order(laptop_store):
    def listed():
        with Assistant(laptop_store) as assistant:
            return [titles(assistant.send(message)) for message in ("a thin laptop", "under $1200", "no preference")]

    assert listed() == listed()


def test_a_guessed_kind_ranks_and_what_only_mentions_it_follows(shop):
    listed = rows("Riser", "Oak Monitor Stand", "Steel Monitor Stand", "Glass Laptop Stand", "USB Cable", "HDMI Cable")
    listed[0]["description"] = "A stand for your screen"

    turn = shop(listed).say("a stand")

    assert (turn.total, titles(turn)[3:], wants(turn)) == (3, ["Riser"], {"~stand"})


def test_a_name_outranks_a_kind_that_was_misread_from_it(shop):
    listed = rows("8-Port Switch", "16-Port Switch", "KVM Switch", "Switch Travel Case", "USB Cable", "HDMI Cable")
    listed[3]["description"] = "Holds a Zento Switch and ten games"

    assert titles(shop(listed).say("zento switch"))[0] == "Switch Travel Case"


def test_other_kinds_do_not_stand_in_for_a_guessed_one_that_is_over_the_budget(shop):
    listed = rows("Oak Monitor Stand", "Steel Monitor Stand", "Glass Laptop Stand", "USB Cable", "HDMI Cable")
    for row in listed:
        row["price"] = 50 if "Stand" in row["title"] else 5

    turn = shop(listed).say("a stand under $10")

    assert not turn.products and all("Stand" in card.title for card in turn.nearest) and turn.nearest


def test_what_holds_the_thing_comes_after_it_and_before_what_mentions_it(shop):
    listed = rows("Laser Printer", "Computer holder - desk 313", "Oak Computer Desk", "USB Cable", "HDMI Cable")
    listed[0]["description"] = "Fits on a desk, beside any computer"

    assert titles(shop(listed).say("computer desk"))[:3] == [
        "Oak Computer Desk",
        "Computer holder - desk 313",
        "Laser Printer",
    ]


def test_explain_names_the_tier_that_decides_each_place(shop):
    chat = shop(rows("Quilted Hooded Parka", "Hooded Gilet", "Hooded Poncho", "Plain Scarf", "Plain Sock"))
    turn = chat.say("quilted and hooded", limit=4)
    standings = chat.assistant.explain(chat.thread)

    assert [own.id for own in standings] == [card.id for card in turn.products]
    assert [own.behind_because for own in standings] == ["", "words missed", "price", "words missed"]
    assert standings[0].routes["any-term"] == 1


def test_explain_from_the_command_line(laptop_store):
    done = shelftalk("explain", "a light laptop", "under $900", "--store", laptop_store, "--json")

    assert [own["position"] for own in json.loads(done.stdout)] == [1, 2, 3, 4, 5]


def test_a_profile_breaks_ties_and_stays_on_the_thread(shop):
    chat = shop(MUGS)
    profile = {"likes": ["ribbed"], "dislikes": ["speckled"]}

    assert titles(chat.assistant.send("under $90", chat.thread, profile=profile))[:2] == ["Ribbed Mug", "Enamel Mug"]
    assert titles(chat.say("under $80"))[0] == "Ribbed Mug"
    assert titles(chat.say("speckled"))[0] == "Speckled Mug"
    assert "Ribbed Mug" not in titles(chat.say("under $24"))


def test_a_bad_profile_is_refused(chat):
    with pytest.raises(ShelftalkError, match="profile"):
        chat.assistant.send("a laptop", profile={"loves": ["red"]})


class TestQuestions:
    JEANS = tuple(
        {"id": f"{fit}{wash}{n}", "title": f"{fit} {wash} Jeans", "category": "Jeans", "color": "Blue", "price": 50}
        | {"description": "belt loops and gold rivets" if n else "plain"}
        for fit in ("Skinny", "Bootcut", "Tapered", "Baggy")
        for wash in ("Faded", "Ripped", "Raw")
        for n in range(2)
    )
    OTHERS = ({"id": "belt", "title": "Gold Belt", "category": "Belts", "color": "Gold", "price": 9},)

    @pytest.fixture
    def jeans(self, shop):
        return shop([*self.JEANS, *self.OTHERS])

    def test_it_asks_openly_when_no_attribute_tells_products_apart(self, jeans):
        question = jeans.say("jeans").question

        assert question.attribute == "feature"
        assert all(question.options[0] in title.lower() for title in titles(jeans.say(question.options[0])))

    def test_a_budget_that_is_offered_leaves_some_out(self, chat):
        asked = chat.say("for school")

        assert all(0 < chat.say(budget).total < asked.total for budget in asked.question.options)

    def test_no_question_comes_twice(self, chat):
        asked = [chat.say("a laptop").question.attribute]
        while question := chat.say("no preference").question:
            asked.append(question.attribute)

        assert 2 < len(asked) == len(set(asked))

    def test_no_preference_for_a_feature_keeps_the_earlier_ones(self, jeans):
        assert jeans.say("faded jeans").question.attribute == "feature"
        assert "~faded" in wants(jeans.say("no preference"))

    def test_it_stops_once_the_leader_is_clear(self, jeans):
        assert jeans.say("skinny ripped jeans with rivets").question is None

    @pytest.mark.parametrize("detail", ["with a belt", "belt loops", "it should have gold rivets", "gold rivets"])
    def test_a_detail_changes_neither_the_kind_nor_the_colour(self, jeans, detail):
        assert {"jeans", "blue"} <= {want.lower() for want in wants(jeans.say("blue jeans", detail))}

    def test_another_kind_can_still_be_asked_for(self, jeans):
        assert titles(jeans.say("jeans", "show me a belt"))[0] == "Gold Belt"


class TestAgent:
    @pytest.fixture
    def catalog(self, tmp_path):
        records = [
            {
                "parent_asin": f"B{n:09}",
                "title": f"{style} Scarf",
                "features": [f"{style} weave", "Hand wash"],
                "description": ["Soft."],
                "details": {"Color": ("Red", "Green")[n % 2]},
                "categories": ["Clothing, Shoes & Jewelry", "Women", "Scarves"],
                "store": f"Maker {n % 3}",
                "price": None if n == 0 else 10.5 + n,
            }
            for n, style in enumerate(("Paisley", "Tartan", "Herringbone", "Floral", "Ombre", "Chevron"))
        ]
        (tmp_path / "catalog.jsonl").write_text("\n".join(map(json.dumps, records)))
        return tmp_path / "catalog.jsonl"

    def test_it_answers_in_the_harness_shape(self, catalog):
        with Agent(catalog) as agent:
            agent.reset("s", {"preference_tags": ["ombre"], "summary": "likes soft things"})
            answer = agent.respond("s", "I'm looking for scarves", 1, 4)

            assert set(answer) == {"message", "ask_attribute", "recommendations", "usage"}
            assert answer["recommendations"][0] == {"parent_asin": "B000000004"}
            assert len(answer["recommendations"]) == 4
            assert answer["ask_attribute"] in ("color", "brand", "budget", "feature")
            assert agent.respond("s", "paisley", 2, 4)["recommendations"][0] == {"parent_asin": "B000000000"}
            with pytest.raises(ShelftalkError, match="reset"):
                agent.respond("other", "hi", 1, 4)

    def test_a_price_on_request_is_said_and_never_within_a_budget(self, catalog, tmp_path):
        assert import_catalog(catalog, tmp_path / "priced").products == 5
        assert import_catalog(catalog, tmp_path / "all", keep_unpriced=True).products == 6
        with Assistant(tmp_path / "all") as assistant:
            turn = assistant.send("a paisley scarf")
            assert (turn.products[0].price, turn.products[0].brand) == (None, "Maker 0")
            assert "price on request" in turn.reply
            assert "Paisley Scarf" not in titles(assistant.send("under $100"))
            assert titles(assistant.send("scarves, cheapest first", "other", limit=9))[-1] == "Paisley Scarf"

        exported = list(export_catalog(tmp_path / "all"))
        (tmp_path / "again.jsonl").write_text("\n".join(exported))
        import_catalog(tmp_path / "again.jsonl", tmp_path / "again")
        assert list(export_catalog(tmp_path / "again")) == exported
        assert json.loads(exported[0])["category"].endswith("Women > Scarves")


def test_a_cached_search_does_not_outlive_an_import(shop, tmp_path):
    chat = shop(MUGS)
    assert chat.say("speckled").products[0].price == 20

    import_catalog(write_csv(tmp_path / "new.csv", [row | {"price": 7} for row in MUGS]), tmp_path / "store")
    assert chat.assistant.send("speckled", "another").products[0].price == 7


def test_a_shelf_answers_in_plain_python_too(shop, tmp_path):
    shop([{"title": "Oak Tray", "price": 5, "weight": "2 g"}, {"title": "Tin Jug", "price": 9, "weight": "3 g"}])
    with closing(Catalog.open(tmp_path / "store")) as catalog, catalog.reading() as shelf:
        weights = shelf.magnitudes(shelf.profile.facet("weight"))

        assert shelf.meeting(HasWords((("jug",),))) == set(shelf.relevance((("jug",),))) == {2}
        assert weights[2] / weights[1] == pytest.approx(1.5)


def test_a_fraction_on_its_own_is_no_whole_number():
    assert (terms("½ inch socket"), terms("10½ inch pan")) == (terms("1/2 inch socket"), terms("10.5 inch pan"))
