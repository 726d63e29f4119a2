"""Each case is a conversation, with >> between its messages, and the preferences in force at its end.

~ marks a wish, and "asks" that the last message got a question in place of an action.
"""

from uuid import uuid4

import pytest
from conftest import wants
from hypothesis import given, settings
from hypothesis import strategies as st


def cases(table):
    rows = [line.rsplit(" = ", 1) for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("said", "expected"), [(said.strip(), want.strip()) for said, want in rows])


def check(chat, said, expected):
    turn = chat.say(*said.split(" >> "))

    assert wants(turn) | {"asks" for _ in turn.unsure} == set(expected.split("; ")) - {"nothing"}


@cases("""
    I don't want to spend more than $900 = up to $900
    can't go above 750 = up to $750
    1.2k tops = up to $1,200
    at most a grand = up to $1,000
    eight hundred dollars = up to $800
    my budget is 1,100 = up to $1,100
    $800ish = around $800
    $800-$1000 = at least $800; up to $1,000
    between 1 and 1.5k = at least $1,000; up to $1,500
    not more than 1000, not less than 500 = up to $1,000; at least $500
    I won't look at anything below 1500 = at least $1,500
    ideally under 800, but could stretch to 1000 = ~up to $800; up to $1,000
    under 700 euros = nothing
    they won't approve anything north of 1500 = up to $1,500
    skip anything that costs more than 525 = up to $525
    Dell, and not a cent over $600 = Dell; up to $600
    whatever you have for 500 or less = up to $500
    (1) 16 GB RAM; (2) weight not to exceed 3 lbs = at least 16 GB RAM; at most 3 lb
    sub-1k = up to $1,000
    a grand and a half = up to $1,500
    six to nine hundred dollars = at least $600; up to $900
    seven fifty or less = up to $750
    $900 plus a touchscreen = up to $900; touchscreen
    700ish dollars = around $700
    800, no wait, I mean 1000 = asks
    $600 is my hard limit = up to $600
    I have a $400 gift card = up to $400
    4k screen under 3k = 4K; up to $3,000
""")
def test_money(chat, said, expected):
    check(chat, said, expected)


@cases("""
    RAM 16GB storage 512GB = at least 16 GB RAM; at least 512 GB storage
    16GB/512GB = at least 16 GB RAM; at least 512 GB storage
    16gb min 900 max = at least 16 GB RAM; up to $900
    sixteen gigs and a terabyte = at least 16 GB RAM; at least 1 TB storage
    128GB SSD = at least 128 GB storage; SSD
    16g of ram = at least 16 GB RAM
    more than 8GB of memory = more than 8 GB RAM
    no more than 1.5 kg = at most 1.5 kg
    nothing over 900 or heavier than 3 lbs = up to $900; at most 3 lb
    2023 or newer, 14" or smaller = year at least 2023; at most 14" screen
    13-14 inch = at least 13" screen; at most 14.9" screen
    under 900 in black = up to $900; black
    4+ stars with at least 100 reviews = at least 4 stars; at least 100 reviews
    an i7 or better and at least a 4060 = i7 or better; RTX 4060 or better
    GeForce RTX 4060 = RTX 4060
    RAM: 16, Condition: new = at least 16 GB RAM; New
    8 gigs of ram is not enough, I need 32 or more = at least 32 GB RAM
    as much storage as possible = ~most storage first
""")
def test_quantities(chat, said, expected):
    check(chat, said, expected)


@cases("""
    no hp, dell or acer = no HP; no Dell; no Acer
    no HP, Dell is fine = no HP
    not HP, Dell = no HP; Dell
    HP and Acer are out = no HP; no Acer
    neither Dell nor Lenovo = no Dell; no Lenovo
    no hp 16gb ram touchscreen = no HP; at least 16 GB RAM; asks
    any brand but HP = no HP
    silver or gray, not black = silver or gray; not black
    i dont want hp and i dont want anything used = no HP; not Used
    I don't want a laptop with a touchscreen = no touchscreen
    I'd rather not have a touchscreen = no touchscreen
    I'd prefer not to get an HP = ~no HP
    I'm not against Apple = nothing
    we had 2 HPs break, so not that brand = asks
    a 4K display, but I can live without it = asks
    leave Acer out of it = no Acer
    Acer is out and so is HP = no Acer; asks
    silver scratches, so leave those out = asks
    a 4K display would be a bonus = ~4K
    Apple is out. Acer too. = no Apple; asks
    no HP >> same goes for Dell = no HP; asks
    nothing refurbished, silver, or from Acer = not Used; not silver; asks
    no HP, silver or gray = no HP; silver or gray
    under 900, and a touchscreen if that's doable = up to $900; ~touchscreen
    I wouldn't consider one without a touchscreen = touchscreen
    a touchscreen would be a nice extra but it's not a dealbreaker = ~touchscreen
    not too heavy = ~light weight
    My last one was an HP. Never again. = no HP
    Dell under 900 and a backlit keyboard would be nice = Dell; up to $900; ~backlit keyboard
    a touchscreen, if possible = ~touchscreen
""")
def test_negation_and_hedges(chat, said, expected):
    check(chat, said, expected)


@cases("""
    my old Dell cost $900 = nothing
    I paid over $1000 for my Acer, this time under 600 = up to $600
    I work at Apple and need a Windows machine = Windows
    like a MacBook but cheaper = ~a low price
    we need 20 laptops, $900 each max = up to $900
    I have $800 for a laptop for my daughter who is 19 and starting college = up to $800; ~for school
    I have an Apple phone and a 27 inch monitor = nothing
    under 880 >> my coworker has a $2,000 MacBook = up to $880
    my old Acer only has 4GB = nothing
    for editing 4K videos = ~for creative work
    what is an SSD? = nothing
    is 8GB enough for gaming? = nothing
""")
def test_what_is_only_mentioned(chat, said, expected):
    check(chat, said, expected)


@cases("""
    good battery life and lots of storage = ~long battery life; ~plenty of storage
    sort by price high to low = ~most expensive first
    as light as possible = ~lightest first
    a budget laptop for coding = ~a low price; ~for programming
    a lenvo with a tuchscreen undr 900 = Lenovo; touchscreen; up to $900
    a MacBook or a Dell = Dell or Apple
    XPS 13 = XPS 13
""")
def test_leanings_typos_and_lines(chat, said, expected):
    check(chat, said, expected)


@cases("""
    under 800, no HP >> make it 700 = up to $700; no HP
    under 800 >> another $200 = up to $1,000
    under 800 >> raise it from 800 to 950 = up to $950
    16GB >> make it 32 = at least 32 GB RAM
    under 800, Dell >> forget the budget = Dell
    under 800 >> it doesn't have to be cheap = up to $800
    no HP >> I don't need an HP = no HP
    no HP >> any brand is fine = nothing
    no HP >> otherwise I don't care about the brand = no HP
    no HP or Acer >> never mind about HP = no Acer
    laptops >> remove the HP ones = no HP
    between 500 and 900 >> drop the minimum = up to $900
    backlit, Dell >> never mind the keyboard = Dell
    it must be rugged >> forget the rugged thing = nothing
    no HP >> I was unfair to HP, put them back = nothing
    no touchscreen >> touch or no touch, I do not care = no touchscreen; asks
    Dell >> under 900 >> 16GB >> forget that limit = Dell; at least 16 GB RAM
    Dell >> 16GB >> scratch that last change = Dell
    no Chromebooks >> the refurbished ones too = not Chrome OS; asks
    Dell only >> HP is fine too = Dell or HP
    Dell only >> actually a MacBook Air = MacBook Air
    a MacBook >> Dell instead = Dell
    with a touchscreen >> I don't need a touchscreen = nothing
    gaming under 1500 >> it's for school now = up to $1,500; ~for school
    Dell >> under 800 >> 16GB >> undo >> undo = Dell
    Dell under 800 >> start over >> undo = Dell; up to $800
""")
def test_changes_of_mind(chat, said, expected):
    check(chat, said, expected)


@cases("""
    no red jackets = jacket; not red
    I don't want a jacket over $100 = jacket; up to $100
    a large navy hoodie = hoodie; size L; navy
    a laptop with a large screen = laptop; ~a big screen
    men's jeans in 32 = jeans; Men; size 32
    a light blue shirt, size M = shirt; blue; size M
    a laptop sleeve = laptop bag
    a laptop with 16GB under $900 >> now a jacket = jacket; up to $900
""")
def test_a_store_of_many_kinds(sample, said, expected):
    check(sample, said, expected)


@pytest.mark.parametrize("opening", ["a laptop", "a jacket", "jeans", "hello, what have you got?", "a mouse"])
def test_every_suggestion_works_when_sent_as_it_is(sample, opening):
    turn = sample.say(opening, "show me what you have")
    for _ in range(6):
        for suggestion in turn.suggestions:
            assert sample.say(suggestion).products, suggestion
            if suggestion != "show me more":
                assert wants(sample.say("undo")) == wants(turn), suggestion
        if not turn.question:
            break
        asked, turn = turn.question, sample.say(turn.question.options[0])
        read_as = {asked.attribute, "use_case"} if asked.attribute == "feature" else {asked.attribute}  # as "rain" is
        assert read_as & {preference.attribute for preference in turn.preferences}


def test_asking_for_more_does_not_put_the_last_demand_in_doubt(chat):
    turn = chat.say("Dell", "show me more")

    assert not turn.unsure and turn.lead == "Here are 5 more:"


def test_a_bare_number_answers_the_open_question(chat):
    assert chat.say("for school").question.attribute == "price"

    assert "up to $700" in wants(chat.say("700"))


def test_a_shrug_settles_the_open_question(chat):
    chat.say("for school")
    turn = chat.say("whatever")

    assert wants(turn) == {"~for school"}
    assert turn.question.attribute != "price"


WORDS = "no not under over or and but $ 900 16 gb k - , . ? dell hp the second one cheaper than my i is fine any too"


@settings(max_examples=150)
@given(st.one_of(st.text(min_size=1), st.lists(st.sampled_from(WORDS.split()), min_size=1).map(" ".join)))
def test_any_message_gets_a_reply(laptop_assistant, message):
    assert laptop_assistant.send(f"{message}.", "anything").reply


@cases("""
    we need 6 laptops and have $5,400 for the lot = up to $900
    8 new hires, 9600 in total = up to $1,200
    4 laptops, $1,000 each = up to $1,000
    can't do more than $400 = up to $400
    I would not care to spend more than five hundred = up to $500
    can't go over 5 hundred = up to $500
    my budget's 1500 = up to $1,500
    under 800 >> knock 150 off = up to $800; asks
    under 800 >> double it = up to $1,600
    under 500, the vet already took $300 = up to $500
    under $700. I paid 1200 last time, never again = up to $700
    no más de 450, sin HP = asks
    16GB RAM under 2000 >> bump that to 32 = up to $2,000; at least 32 GB RAM
    under 1000 >> she needs 512 at least = up to $1,000; asks
    under 2010 = up to $2,010
    from before 2022 = year at most 2022
    16/512 = at least 16 GB RAM; at least 512 GB storage
""")
def test_a_figure_goes_to_what_it_measures(chat, said, expected):
    check(chat, said, expected)


@cases("""
    I work 12 hour days and the cat knocked the Acer off the desk. Under $600 = ~for work; up to $600; asks
    I've taught since 1994 and I am on 40 flights a year, so under $900 = up to $900
    just got off the phone with my dad, I can go up to 1100 = up to $1,100
    my cousin says Windows and 16GB RAM = Windows; at least 16 GB RAM
    my brother says Apple but I only know Windows = Windows; asks
    replacing our HPs with Lenovos = asks
    Acer I don't want = no Acer
    anything bar Apple = no Apple
    no HP >> HP is back on the menu = no HP; asks
    gaming, under 1500 >> I got a console for games, so it's for lectures = up to $1,500; ~for gaming and school
    for travel, under 1500 >> scratch that, it's for gaming = up to $1,500; ~for gaming
    for gaming >> it's for school too, and still for games = ~for gaming and school
    Microsoft Flight Simulator = ~for gaming
    under 1100 >> the fridge died and that's $400 to fix. make my laptop budget 700 = up to $700
    16GB RAM, I stack about 400 frames a night = at least 16 GB RAM
    under 900 CAD please = nothing
    We need one for the apple harvest, under $600 = up to $600
    32GB of RAM and under 4 lbs = at least 32 GB RAM; at most 4 lb
    Refurbished units will not be accepted = not Used
    renting costs $35 a day, so around $600 = around $600
    under 900 >> nah be sensible, 620 = up to $900; asks
    I have had too many HP, so none of that = no HP
    max $1500. touch not needed = up to $1,500
    two and a half grand limit = up to $2,500
    under 2000 >> my cousin's Acer is loud so none of those = up to $2,000; no Acer
    a Lenovo. I have put by 1,400 dollars = up to $1,400; Lenovo
    it keeps freezing on my 7 year old Acer, under $900 = up to $900
    under 2000 >> what if I only had 1400 = up to $1,400
    2 monitors at home. I need a Lenovo = Lenovo
    under 6 hundo = up to $600
    under 650 >> disregard the price limit = nothing
    under 500 >> ok I can manage 750 = up to $750
    under 900 >> split the difference, 700 = up to $900; asks
    under 4 lb >> weight no longer matters = nothing
    a Lenovo. Coming off an Acer = Lenovo
    under 900. Touch I can take or leave = up to $900
    we have standardized on Lenovo = Lenovo
    all my friends have a Dell, so anything else = asks
    my whole family swears by Lenovo so something different = asks
    I want a Dell, so show me something else = Dell
    my tax refund came, so make it $1,200 = up to $1,200
""")
def test_a_story_sets_only_what_it_asks_for(chat, said, expected):
    check(chat, said, expected)


@pytest.mark.parametrize(
    "said",
    [
        "XPS or ThinkPad, which is the better buy",
        "the MacBook Air against the XPS",
        "is a MacBook Air really worth the extra over an Aspire?",
        "My son swears by Lenovo and my wife by Dell. Which would you pick?",
    ],
)
def test_two_named_rivals_are_compared(chat, said):
    turn = chat.say(said)

    assert (turn.intents, len(turn.products), turn.preferences) == (["compare"], 2, [])


@pytest.mark.parametrize(
    ("said", "caution"),
    [
        ("at least $1,500 but under $900", "minimum price is above"),
        ("a Dell, and no Dell", "ruled it out"),
        ("lots of RAM to keep my photos on", "Files live in storage"),
        ("a MacBook with an RTX 4060", "Apple's own graphics"),
    ],
)
def test_a_contradiction_or_a_misconception_is_pointed_out(chat, said, caution):
    turn = chat.say(said)

    assert caution in turn.cautions[0] and turn.reply.startswith(turn.cautions[0])
    assert turn.products or turn.nearest


@pytest.mark.parametrize(
    "said",
    [
        "my kid only talks about Call of Duty, what do I get him?",
        "something cheap for invoices",
        "I'm stuck for a gift, can you help?",
    ],
)
def test_a_need_gets_products_and_no_policy(sample, said):
    turn = sample.say(said)

    assert (turn.intents, bool(turn.products)) == (["search"], True)


@cases("""
    I lost my hoodie and need a new one, in a medium = hoodie; size M
    my wife needs a raincoat = jacket; Women; ~for wet weather
    it's hotter than blue blazes here, I need a men's shirt = shirt; Men
    sneakers, I wear an 8 = sneakers; size 8
    a laptop >> it's just for writing papers on = laptop; ~for school
""")
def test_the_kind_and_the_wearer_are_found_in_a_story(sample, said, expected):
    check(sample, said, expected)


@pytest.mark.parametrize("said", ["a laptop, I have 1,300 Canadian dollars", "a laptop for about 900 Australian"])
def test_a_nationality_names_a_currency(laptop_assistant, said):
    turn = laptop_assistant.send(said, uuid4().hex)

    assert "USD" in turn.reply and not any(own.attribute == "price" for own in turn.preferences)


@pytest.mark.parametrize("said", ["can you help me choose something", "my computer died"])
def test_a_plea_for_help_is_no_question_on_policy(sample_assistant, said):
    assert "policy" not in sample_assistant.send(said, uuid4().hex).intents


def test_the_one_spoken_of_is_the_wearer(sample_assistant):
    turn = sample_assistant.send("my dad is always cold. Have you a sweater for him?", uuid4().hex)

    assert "Men" in [own.text for own in turn.preferences]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("sneakers, US 8", {"sneakers", "size 8"}),
        ("I must have a black jacket", {"jacket", "black"}),
        ("the dog ate my mouse, I need a new one", {"mouse"}),
        ("a Veltro laptop, let's stick with that, and under $700", {"laptop", "Veltro", "up to $700"}),
    ],
)
def test_a_demand_is_kept_beside_words_that_could_mean_more(sample_assistant, said, expected):
    turn = sample_assistant.send(said, uuid4().hex)

    assert ({own.text for own in turn.preferences if own.hard}, turn.intents) == (expected, ["search"])


def test_a_place_after_a_removal_says_which(chat):
    turn = chat.say("a laptop", "add the first one", "add the second one", "take the tutor's back out, the first one")

    assert len(turn.cart.lines) == 1


def test_the_covered_one_of_two_questions_is_answered(sample_assistant):
    turn = sample_assistant.send("What's the return window, and does original packaging matter?", uuid4().hex)

    assert [source.title for source in turn.sources] == ["Returns"]
