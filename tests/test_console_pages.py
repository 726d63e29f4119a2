import re

import pytest
from browsing import say, watched
from conftest import GEAR, write_csv
from playwright.sync_api import expect
from servers import serving
from stand_ins import Shopify, mugs

from shelftalk import Assistant, import_catalog

TOKEN = "a token of sixteen characters"
HOSTILE = "<img src=x onerror=alert(1)> kayak"


@pytest.fixture
def page(browser):
    with watched(browser) as page:
        yield page


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def go_to(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, level=1)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def follow_the_link(page, server):
    page.goto(re.search(r"http\S+#code=\S+", server.log.read_text())[0])
    expect(page.get_by_text("There are no products yet.")).to_be_visible()


def test_from_an_empty_folder_to_an_embedded_chat_that_learns(browser, page, shop_site, tmp_path):
    rows = [{"Ware": row["title"], "Ours": row["price"], "Kind": row["category"], "Shelf": "B7"} for row in GEAR]
    file = write_csv(tmp_path / "my products (1).csv", [*rows, {"Ware": "Odd Sock"}])

    def next_shopper(message):
        with watched(browser) as shopper:
            shopper.goto(f"{shop_site[1]}/taught.html")
            press(shopper, "Ask Peak Gear")
            chat = shopper.frame_locator("iframe")
            expect(chat.get_by_text("Ready for the hills?")).to_be_visible()
            expect(chat.get_by_text(re.compile("shop can read"))).to_be_visible()
            return say(chat, message).inner_text()

    with serving("--store", tmp_path / "new") as server:
        follow_the_link(page, server)
        page.get_by_label("Or drop a file here").set_input_files(file)
        page.get_by_label("The title column").select_option("Ware")
        page.get_by_label("The price column").select_option("Ours")
        press(page, "Read it again")
        expect(page.get_by_text(re.compile("1 row: .*price"))).to_be_visible()
        page.get_by_role("checkbox", name="Shelf").uncheck()
        press(page, "Read it again")
        press(page, "Use these products")
        expect(page.get_by_text("The assistant sells")).to_be_visible()
        page.get_by_label("Shipping, returns").fill("# Returns\nSend anything back within 30 days.")
        press(page, "Save policies")
        for label, text in (("Name", "Peak Gear"), ("Greeting", "Ready for the hills?"), ("Website", shop_site[1])):
            page.get_by_role("textbox", name=re.compile(f"^{label}")).fill(text)
        press(page, "Save details")
        expect(line := page.get_by_label("The embed line")).to_have_value(re.compile("Peak Gear"))
        (shop_site[0] / "taught.html").write_text(f"<!doctype html><title>Shop</title>{line.input_value()}")

        assert "30 days" in next_shopper("what is your return policy?")
        assert "B7" not in next_shopper("tell me about the Glide Wax")
        assert "$3" not in next_shopper("do you offer gift wrapping?")

        go_to(page, "Insights")
        press(page.get_by_role("region", name="Not answered by the policies"), "Teach: do you offer gift wrapping?")
        page.get_by_role("textbox", name=re.compile("^Answer")).fill("We wrap anything for $3.")
        press(page, "Teach it")
        expect(page.get_by_role("dialog", name="Taught")).to_contain_text("$3")
        press(page, "Done")
        assert "$3" in next_shopper("Is gift wrapping available?")

        go_to(page, "Set up")
        page.get_by_label("Or drop a file here").set_input_files(write_csv(file, rows[:-1]))
        expect(page.get_by_text("This removes 1 product")).to_be_visible()
        press(page, "Use these products")
        expect(page.get_by_text("now sells")).to_be_visible()
        assert "$3" in next_shopper("Is gift wrapping available?")


def test_from_a_shops_address_to_a_chat(page, tmp_path):
    with Shopify(mugs()) as shop, serving("--store", tmp_path, SHELFTALK_ALLOW_PRIVATE_SHOPS="true") as server:
        follow_the_link(page, server)
        page.get_by_label("Your shop's address").fill(shop.url)
        page.keyboard.press("Enter")
        press(page, "Use these products")
        page.locator("iframe").scroll_into_view_if_needed()

        expect(say(page.frame_locator("iframe"), "mugs").locator(".card")).to_have_count(3)


def test_reading_erasing_teaching_and_orders_with_a_token(page, tmp_path):
    import_catalog(GEAR, tmp_path)
    with Assistant(tmp_path) as assistant:
        for message in ("add the Glide Wax", "check out", "yes", "get me a person", f"{HOSTILE} al@example.com"):
            assistant.send(message, "buyer")
        assistant.send(HOSTILE, "odd")
    with serving("--store", tmp_path, SHELFTALK_MERCHANT_TOKEN=TOKEN) as server:
        page.goto(server.url)
        press(say(page, "helmets under $100"), "Not helpful")
        page.goto(f"{server.url}/admin")
        page.get_by_label("token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("not the merchant's token")
        page.get_by_label("token").fill(TOKEN)
        page.keyboard.press("Enter")

        page.get_by_role("link", name="1 thumbs-down").click()
        page.get_by_role("link", name="helmets under $100").click()
        page.get_by_text("Why it answered so").click()
        press(page, "Teach about Shell Helmet")
        press(page, "Teach it")
        expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"1\. Kestrel Shell Helmet"))
        page.keyboard.press("Escape")
        go_to(page, "Teach")
        press(page, "Undo: Shell Helmet")
        expect(page.get_by_text("Nothing yet.")).to_be_visible()

        go_to(page, "Conversations")
        page.get_by_role("link", name=HOSTILE, exact=True).click()
        press(page, "Erase this conversation")
        press(page, "Erase")
        expect(page.locator(".rows > li")).to_have_count(2)

        go_to(page, "Orders")
        expect(page.get_by_text(HOSTILE)).to_be_visible()
        press(page, "Mark as paid: order 1001")
        expect(page.get_by_text("Paid", exact=True)).to_be_visible()
        press(page, "Cancel order 1001")
        press(page, "Cancel order")
        expect(page.get_by_text("Cancelled", exact=True)).to_be_visible()
        press(page, "Sign out")
        expect(page.get_by_label("token")).to_be_visible()
