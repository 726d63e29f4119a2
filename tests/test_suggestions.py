"""What is offered to tap."""

import pytest
from conftest import Chat, write_csv
from suggestions import tap_all

from shelftalk import Assistant, import_catalog

MAKERS = (  # each spells in its own way, and has a line with a name
    ("Norrik", "Greta", "female", ("Large", "X Small", "Medium")),
    ("Kestrel", "Mint", "Women", ("X-Small", "M", "L")),
    ("Vantor", "Raider", "male", ("40", "8", "38")),
    ("Ostra", "Wren", "Men", ("38", "40", "8")),
)
ROWS = [
    {"id": f"{brand}-{kind}-{n}", "sku": f"{brand}-{kind}-{n}-{size}", "title": f"{line} {detail} {kind}"}
    | {"brand": brand, "category": f"{kind}s", "price": 30 * (n + 1) ** 2 + len(line), "gender": wearer}
    | {"size": size, "color": color, "stock": 0 if kind == "Vest" else 3}
    for brand, line, wearer, sizes in MAKERS
    for kind in ("Jacket", "Shirt", "Vest")
    for n, (detail, color) in enumerate((("Quilted", "Black"), ("Floral", "Black/Red"), ("Striped", "White")))
    for size in (*sizes, *["XXL"] * (brand == "Norrik" and n == 0))
]


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clothes")
    import_catalog(write_csv(folder / "rows.csv", ROWS), folder / "store")
    with Assistant(folder / "store") as opened:
        yield opened


@pytest.fixture(scope="module")
def tapped(assistant):
    return [*tap_all(assistant), *tap_all(assistant, ["women's jackets", "men's shirts"], deep=2)]


def offered(tapped, attribute):
    questions = (turn.question for _, turn, _ in tapped if turn.question)
    return [own.options for own in questions if own.attribute == attribute]


def test_every_tap_leads_to_products_that_match(tapped):
    assert len(tapped) > 50 and [(taps, fault) for taps, _, fault in tapped if fault] == []


def test_spellings_are_merged_and_sizes_are_labelled_in_order(tapped):
    in_order = ["size XS", "size M", "size L", "size 8", "size 38", "size 40"]  # one product alone comes in XXL

    assert {frozenset(own) for own in offered(tapped, "gender")} == {frozenset(("Men", "Women"))}
    assert (sizes := offered(tapped, "size"))
    assert all(own == [size for size in in_order if size in own] for own in sizes)


def test_the_name_of_a_line_is_no_feature(tapped):
    assert {word for own in offered(tapped, "feature") for word in own} == {"quilted", "floral", "striped"}


def test_an_answer_offers_the_product_and_the_way_back(assistant):
    chat = Chat(assistant)
    listed = chat.say("jackets under $200")
    adding, back = chat.say("how much is the second one?").suggestions

    assert [card.id for card in chat.say(back).products] == [card.id for card in listed.products]
    assert adding == "add #2" and chat.say(adding).question.attribute == "size"
    assert Chat(assistant).say("hello").suggestions


def test_the_next_page_is_numbered_from_one_in_its_text_too(assistant):
    chat = Chat(assistant)
    page = chat.say("women's jackets", "show me more", limit=4)

    assert page.reply.startswith("Here are 2 more:\n\n1. ") and not page.unsure
    assert chat.say("tell me about #1").products[0].id == page.products[0].id
