"""A model's reply: what is checked, what code adds, and which cards go with it."""

import pytest
from conftest import GEAR, cart, wants
from langchain_core.messages import AIMessage
from scripting import SEARCH, adding, budget, reply

from shelftalk.replies.placeholders import handle_of
from shelftalk.testing import tool_call

MITT, DOME, SHELL, CREST = map(handle_of, ("mitt", "dome", "shell", "crest"))
POLICIES = "## Returns\nReturn anything within 30 days.\n\n## Shipping\nShipping is free over $150. Express costs $19."
DESCRIPTIONS = {
    "dome": "It weighs 410 g. It is not suitable for racing.",
    "shell": "It weighs 520 g and has 14 vents.",
}
POLICY = tool_call("look_up_policy", question="how much is shipping")


def kind(name, quote):
    return tool_call("require", attribute="category", values=[name], quote=quote)


@pytest.fixture
def store(shop, tmp_path):
    (tmp_path / "policies.md").write_text(POLICIES)
    rows = [row | {"description": DESCRIPTIONS.get(row["id"], "")} for row in GEAR]
    return shop(rows, policies=tmp_path / "policies.md")


@pytest.fixture
def helmets(store):
    """The turn in which a model lists helmets, and gives this reply twice."""

    def answer(text, **more):
        return store.lead("helmets under $100", [kind("Helmets", "helmets"), SEARCH], *[reply(text, **more)] * 2)

    return answer


@pytest.mark.parametrize(
    ("text", "language", "shown"),
    [
        (f"{{{DOME}|Dome}} is {{{DOME}.price}}, and 410 g.", "en", "Dome (#1) is $89.99, and 410 g."),
        (f"El {{{DOME}|Dome}} pesa 0,41 kg.", "es", "El Dome (#1) pesa 0,41 kg."),
        (f"{{{DOME}|Dome}}は{{{DOME}.price}}です。", "ja", "Dome (#1)は$89.99です。"),
        (f"Both come to {{{DOME}.price+{SHELL}.price}}.", "en", "Both come to $188.99."),
        (f"That leaves {{budget-{DOME}.price}} of your $100.", "en", "That leaves $10.01 of your $100."),
        ("Para nevar en Estados Unidos, sirven.", "es", "Para nevar en Estados Unidos, sirven."),
    ],
)
def test_a_true_reply_is_filled_in_and_shown(helmets, text, language, shown):
    turn = helmets(text, language=language, show=[DOME, SHELL])

    assert (turn.lead, turn.language, turn.usage.repairs) == (shown, language, 0)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (f"{{{DOME}}} is only $59.", "price"),
        (f"{{{DOME}}} is {{{SHELL}.price}}.", "price"),
        (f"{{{DOME}}} wiegt 520 g.", "figure"),
        (f"Try the {{{CREST}}}.", "product"),
        ("They start at forty dollars.", "price"),
        ("Try the {pzzzzz}.", "product"),
        ("Prefiero el Giro Ledge.", "product"),
        ("See helmets.example.com for more.", "form"),
        ("They all come with free shipping.", "policy"),
        ("They are on sale this week.", "offer"),
    ],
)
def test_a_false_one_gets_one_repair_and_then_the_template(helmets, text, fault):
    turn = helmets(text)

    assert turn.usage.fallback_reasons == {"write": f"the reply failed its check on {fault}"}
    assert turn.usage.model_calls == 3 and turn.lead.startswith("2 helmets fit")


def test_a_repair_is_told_the_fault_and_used(store):
    turn = store.lead("helmets", [SEARCH], reply("From $5."), reply("Have a look."))

    assert (turn.lead, turn.usage.repairs) == ("Have a look.", 1) and "5 is not the shopper's" in store.told


def test_a_reply_that_was_cut_short_is_replaced(store):
    cut = AIMessage("Here are", response_metadata={"finish_reason": "length"})

    assert store.lead("helmets", [SEARCH], cut).usage.fallbacks == ["write"]


def test_a_quotation_is_shown_as_its_whole_sentence(helmets):
    turn = helmets(f"{{{DOME}}} will do.", quotes=[{"source": DOME, "text": "suitable for racing"}])

    assert [(own.id, own.text) for own in turn.evidence] == [("dome", "It is not suitable for racing.")]


def test_a_quotation_from_another_listing_is_stopped(helmets):
    assert helmets("It breathes.", quotes=[{"source": DOME, "text": "has 14 vents"}]).usage.fallbacks == ["write"]


def test_general_knowledge_is_marked_only_where_it_is_used(store):
    advice = tool_call("converse", topic="advice")
    explained = store.lead("what is MIPS?", [advice], reply("A liner that slides by 15 mm."))
    backed = store.lead("a helmet?", [advice, tool_call("search", query="helmet")], reply(f"{{{DOME}}} is light."))

    assert ["general knowledge" in turn.reply for turn in (explained, backed)] == [True, False]


class TestPolicies:
    def test_the_passage_stands_beside_a_paraphrase_even_if_the_model_quoted_none(self, store):
        turn = store.lead("¿y el envío?", [POLICY], reply("Es gratis desde $150.", language="es"))

        assert turn.reply.startswith("Es gratis desde $150.\n“Shipping”: Shipping is free over $150.")

    def test_one_that_was_quoted_earlier_may_be_spoken_of_again(self, store):
        store.say("add the Shell Helmet in M")
        store.lead("shipping?", [POLICY], reply("Free shipping starts at $150."))
        turn = store.lead("so am I there?", reply("No: you are $51 short of free shipping, and express makes $118."))

        assert turn.usage.worded_by_model and not turn.usage.repairs

    @pytest.mark.parametrize(
        ("amount", "lead"), [("2*total+19", "$217"), ("150-total", "$51"), ("total+23", None), ("10%*total", None)]
    )
    def test_code_works_out_a_sum_whose_figures_have_a_source(self, store, amount, lead):
        store.say("add the Shell Helmet in M")
        turn = store.lead("how much?", [POLICY], *[reply(f"That makes {{{amount}}}.")] * 2)

        assert turn.lead.startswith(f"That makes {lead}." if lead else "From our policy")

    def test_another_may_not(self, store):
        store.lead("shipping?", [POLICY], reply("Free shipping starts at $150."))

        assert store.lead("anything else?", *[reply("There is a lifetime warranty.")] * 2).usage.fallbacks


class TestWhatCodeStates:
    def test_a_relaxation_is_stated_in_the_replys_language(self, store):
        size = tool_call("require", attribute="size", values=["XL"], quote="XL")
        turn = store.lead("un casque XL", [kind("Helmets", "casque"), size, SEARCH], reply("Voilà.", language="fr"))

        assert turn.relaxed and "XL" in turn.lead and "Not all" not in turn.lead

    def test_a_change_to_the_cart_stands_apart_and_its_question_comes_last(self, store):
        store.lead("kit", [SEARCH])
        both = [adding("shell", "both", options="M"), adding("mitt", "both")]
        turn = store.lead("both", both, reply("Good choice.", suggestions=["Check out"]))

        assert turn.lead == "Added 1 × Kestrel Shell Helmet (M, White) at $99.\nGood choice."
        assert turn.reply.endswith("Which size would you like: S, M, L or XL?")

    def test_a_button_is_offered_once(self, store):
        store.lead("kit", [SEARCH])
        turn = store.lead("wax", [adding("wax", "wax")], reply(suggestions=["Check out", "Gloves too"]))

        assert turn.suggestions == ["check out", "show my cart", "Gloves too"]

    def test_a_suggestion_that_fails_the_check_is_left_out(self, helmets):
        assert helmets("Here.", suggestions=["Add the Giro Ledge", "Under $60"]).suggestions == ["Under $60"]


class TestCards:
    def test_two_kinds_of_product_are_shown_together(self, store):
        steps = [kind("Helmets", "head"), SEARCH, kind("Gloves", "hands"), SEARCH]
        turn = store.lead("head and hands", steps, reply(f"{{{SHELL}}} and {{{MITT}}}.", show=[SHELL, MITT]))

        assert [card.id for card in turn.products] == ["shell", "mitt"]

    def test_an_earlier_search_cannot_bring_back_what_a_limit_rules_out(self, store):
        steps = [kind("Helmets", "head"), SEARCH, kind("Gloves", "hands"), budget(95, "noventa y cinco"), SEARCH]
        turn = store.lead("head and hands, noventa y cinco", steps, reply(show=[CREST, SHELL, DOME, MITT]))

        assert [card.id for card in turn.products] == ["dome", "mitt"]

    def test_what_is_left_of_a_total_ranks_and_leaves_the_budget_alone(self, store):
        store.say("under $300")
        turn = store.lead("and a helmet", [kind("Helmets", "helmet"), tool_call("search", query="crest", within=95)])

        assert turn.products[0].id == "dome" and wants(turn) == {"up to $300", "helmet"}

    def test_a_search_that_only_served_the_cart_shows_no_list(self, store):
        turn = store.lead("some wax", [tool_call("search", query="wax")], [adding("wax", "some wax")])

        assert (cart(turn), turn.products) == (["1 wax"], [])

    def test_a_line_names_no_size_that_the_shopper_has_yet_to_choose(self, helmets):
        assert "1. Kestrel Shell Helmet (White): $99." in helmets("This one.", show=[SHELL]).reply

    def test_a_sort_order_stands_against_the_models_choice(self, store):
        cheapest = tool_call("wish", attribute="price", op="lowest")
        turn = store.lead("helmets", [kind("Helmets", "helmets"), cheapest, SEARCH], reply(show=[CREST, DOME]))

        assert [card.id for card in turn.products] == ["dome", "crest"]


def test_a_translated_answer_is_tapped_with_no_model(chat):
    chat.lead("un portátil", [SEARCH])
    options = chat.told.partition('Options: "')[2].partition('"')[0].split(" | ")
    answers = [f"¡{option}!" for option in options]
    asked = chat.lead("start over", [tool_call("start_over", quote="start over"), SEARCH],
                      reply("Mira.", language="es", question="¿Cuál?", answers=answers))  # fmt: skip
    turn = chat.lead(asked.suggestions[0])

    assert asked.question.options == answers
    assert (turn.usage.model_calls, turn.language) == (0, "es") and wants(turn) and turn.products


def test_a_raised_budget_and_a_lifted_exclusion_are_two_statements(chat):
    chat.say("under $900, no HP")
    lifting = tool_call("take_back", attribute="brand", values=["HP"], quote="HP too")
    turn = chat.lead("go on, HP too, and dad makes it 1200", [lifting, budget(1200, "makes it 1200"), SEARCH])

    assert turn.lead.endswith("Your budget is now $1,200, up from $900. I'm including HP again.")


def test_products_of_one_name_are_told_apart(shop):
    chat = shop([{"id": own, "title": "VIMLA", "price": price} for own, price in (("a", 10), ("b", 20))])
    text = f"{{{handle_of('a')}}} is lower than {{{handle_of('b')}}}."

    assert chat.lead("sofas", [SEARCH], reply(text, show=["none"])).lead == "VIMLA ($10) is lower than VIMLA ($20)."
