import json
import re

import httpx
import pytest
from browsing import HOSTILE, press, say, watched
from playwright.sync_api import expect
from servers import serving
from stand_ins import Shopify, WooCommerce, mugs

from shelftalk import connect_shop
from shelftalk.server.pages import STATIC


def test_search_refinement_cart_and_checkout_across_a_reload(page):
    expect(say(page, "helmets").locator(".card")).to_have_count(3)
    listed = say(page, "under $100")
    expect(listed.locator(".card img")).to_have_count(2)
    press(listed, "Choose options: Dome Helmet")
    picker = page.get_by_role("dialog", name="Dome Helmet")
    expect(picker.get_by_role("button", name="Choose size")).to_be_disabled()
    picker.get_by_label("M (sold out)").check()
    expect(picker.get_by_role("button", name="Sold out")).to_be_disabled()
    picker.get_by_role("radio", name="S", exact=True).check()
    press(picker, "Add to cart")
    press(page, "Cart 1")
    press(page, "One more")
    expect(page.get_by_role("dialog").locator(".total")).to_contain_text("$179.98")
    press(page.get_by_role("dialog"), "Check out")
    expect(page.get_by_role("button", name="Place the order")).to_be_visible()

    page.reload()
    expect(page.locator(".card")).to_have_count(5)
    press(page, "Place the order")

    expect(page.get_by_role("link", name="Pay at the store")).to_have_attribute("href", "https://example.com/pay/1001")
    expect(page.get_by_role("button", name="Place the order")).to_have_count(0)
    assert page.evaluate("scroller.scrollWidth <= innerWidth && document.body.scrollWidth <= innerWidth")


def test_chips_suggestions_misses_comparison_and_citation(page):
    page.get_by_role("button", name="Helmets", exact=True).click()
    expect(page.locator(".card")).to_have_count(3)
    expect(say(page, "under $20").locator(".unmet").first).to_contain_text("over your budget")
    press(page, "Remove up to $20")
    expect(page.get_by_role("list", name="Looking for").get_by_role("button")).to_have_count(1)
    for name in ("Shell", "Crest"):
        page.get_by_label(f"Compare {name} Helmet").last.check()
    press(page, "Compare 2 products")

    expect(page.get_by_role("row", name="price").locator(".best")).to_contain_text("$99")
    expect(say(page, "can I return it?").locator("blockquote cite")).to_have_text("Returns")


def test_by_keyboard_alone(page):
    def tab_to(name, key="Tab"):
        for _ in range(40):
            page.keyboard.press(key)
            if page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.innerText").startswith(name):
                return page.keyboard.press("Enter")
        raise AssertionError(f"{name} cannot be reached")

    page.keyboard.type("wax\n")
    expect(page.get_by_role("status")).to_contain_text("shown")
    tab_to("Add to cart: Glide Wax", "Shift+Tab")
    expect(page.get_by_role("status")).to_contain_text("Added")
    tab_to("check out")
    expect(page.get_by_role("button", name="Not yet")).to_be_visible()
    tab_to("Not yet")

    expect(page.get_by_role("status")).to_contain_text("nothing is ordered")


def test_a_catalogs_and_a_shoppers_text_stay_text(page):
    card = say(page, "lamps <script>alert(1)</script>").locator(".card").first

    expect(card.get_by_role("heading")).to_have_text(HOSTILE)
    assert card.locator("a, img").count() == 0
    card.get_by_role("button", name=HOSTILE, exact=True).click()
    expect(page.get_by_role("button", name="Ask about this")).to_be_visible()
    assert page.get_by_role("dialog").locator("a, img").count() == 0


def test_a_lost_connection_can_be_retried_and_a_new_chat_deletes_the_old(page, url):
    say(page, "gloves")
    thread = page.evaluate("JSON.parse(Object.values(localStorage)[0]).thread")
    page.context.set_offline(True)
    page.get_by_label("Your message").fill("in red")
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("couldn't reach")
    page.context.set_offline(False)
    press(page, "Try again")
    expect(page.get_by_role("list", name="Looking for").get_by_role("button")).to_have_count(2)

    press(page, "New chat")
    press(page, "Delete and start over")

    expect(page.locator(".card")).to_have_count(0)
    assert httpx.get(f"{url}/api/threads/{thread}").status_code == 404


def test_two_tabs_share_one_conversation(page, url):
    other = page.context.new_page()
    other.goto(url)
    expect(other.get_by_text("Hello!")).to_be_visible()
    say(page, "helmets")
    expect(other.locator(".card")).to_have_count(3)

    expect(say(other, "under $100").locator(".card")).to_have_count(2)


def test_an_agents_link_opens_its_cart_and_not_this_browsers_thread(page, url):
    wanted = {"line_items": [{"item": {"id": "mitt/mitt-M-Black"}, "quantity": 2}]}
    page.goto(httpx.post(f"{url}/ucp/carts", json=wanted).json()["continue_url"])
    expect(page.get_by_role("dialog")).to_contain_text("$79.90")

    page.goto(url)
    expect(page.get_by_text("Hello!")).to_be_visible()
    expect(page.get_by_role("button", name="Cart 0")).to_be_visible()


def test_one_script_tag_embeds_it(page, url, shop_site):
    tag = f'<script src="{url}/embed.js" data-name="Acme" data-color="#ffd400" defer></script>'
    (shop_site[0] / "index.html").write_text(f"<style>button {{ display: none }}</style><p>A shop{tag}")
    page.goto(shop_site[1])
    press(page, "Ask Acme")
    frame = page.frame_locator("iframe")

    expect(frame.get_by_role("heading", name="Acme")).to_be_visible()
    expect(say(frame, "gloves").locator(".card")).to_have_count(2)
    expect(frame.get_by_role("button", name="Send")).to_have_css("color", "rgb(0, 0, 0)")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Ask Acme")).to_be_focused()


def test_it_follows_the_dark_setting(page):
    page.emulate_media(color_scheme="dark")

    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 23, 26)")


@pytest.mark.parametrize("platform", [Shopify, WooCommerce])
def test_in_a_connected_shop_it_fills_the_pages_own_cart(browser, tmp_path, platform):
    def in_the_cart():
        lines = shop.cart.items() if platform is Shopify else ((own["id"] * 10, own["quantity"]) for own in shop.cart)
        return {own // 10: quantity for own, quantity in lines if quantity}

    with platform(mugs()) as shop, browser.new_context() as context:
        shop.cart = {10: 1} if platform is Shopify else [{"id": 1, "quantity": 1, "key": 0}]
        connect_shop(shop.url, tmp_path)
        with serving("--store", tmp_path) as server:
            shop.pages["/"] = f'<html><script src="{server.url.replace("127.0.0.1", "localhost")}/embed.js"></script>'
            page = context.new_page()
            page.add_init_script(
                "if (parent !== window) Object.defineProperty(window, 'localStorage', {get() { throw 1 }})"
            )
            frame = page.frame_locator("iframe")
            page.goto(shop.url)
            press(page, "Ask us")
            for messages in ("add two Harbour Mug", "add the Meadow Mug"), ("remove the Meadow Mug", "check out"):
                page.goto(shop.url)  # it stays open
                expect(frame.locator(".answer").first).to_be_visible()
                for message in messages:
                    say(frame, message)
            press(frame, "Go to checkout")
            page.wait_for_url(f"{shop.url}/checkout" if platform is Shopify else f"{shop.url}/kasse/")
            assert in_the_cart() == {1: 3}

            shop.cart = type(shop.cart)()  # it is paid for
            page.goto(shop.url)
            press(page, "Ask us")
            expect(frame.locator("#count")).to_have_text("0")
            expect(frame.locator("#toast")).to_contain_text("Harbour Mug. Your cart is empty")
            assert in_the_cart() == {}


def test_a_card_opens_its_sheet_and_can_be_asked_about(page, shop_site):
    say(page, "helmets, cheapest first").locator(".card").nth(1).click(position={"x": 20, "y": 20})
    sheet = page.get_by_role("dialog", name="Shell Helmet")
    expect(sheet.locator("img")).to_have_count(3)
    expect(sheet.get_by_role("link", name="See it in the shop")).to_have_attribute("href", f"{shop_site[1]}/shell.html")
    press(sheet, "Ask about this")

    expect(say(page, "add it in size S")).to_contain_text("Shell Helmet")
    page.reload()
    expect(page.locator(".said")).to_have_count(2)


def test_on_a_products_page_this_is_that_product_and_back_closes_the_chat(page, url, shop_site):
    (shop_site[0] / "mitt.html").write_text(f'<script src="{url}/embed.js"></script>')
    page.goto(f"{shop_site[1]}/mitt.html")
    press(page, "Ask us")
    frame = page.frame_locator("iframe")
    expect(frame.get_by_role("button", name="What about its size?")).to_be_visible()
    expect(say(frame, "what sizes does this come in?")).to_contain_text("XL")

    page.evaluate("history.back()")
    expect(page.get_by_role("button", name="Ask us")).to_be_visible()
    assert page.url.endswith("/mitt.html") and len(httpx.get(f"{url}/embed.js").content) < 10_000


def test_a_set_has_one_button_and_a_warning_and_near_misses_stand_apart(page):
    answer = say(page, "a helmet and gloves, under $100 in total")
    expect(answer.locator(".set")).to_contain_text("Together: $")
    press(answer, "Add the set")
    expect(page.get_by_text("The only size left").first).to_be_visible()

    expect(say(page, "start over. helmets under $20").get_by_role("heading", name="Close, but")).to_be_visible()
    expect(say(page, "I'm allergic to latex").get_by_role("note")).to_contain_text("check the label")


@pytest.mark.parametrize(("locale", "text", "direction"), [("de-DE", "12,50\xa0$", "ltr"), ("ar", "12.50", "rtl")])
def test_the_page_speaks_the_shoppers_language(browser, url, locale, text, direction):
    words = httpx.get(f"{url}/static/words/{locale[:2]}.json").json()
    with watched(browser, locale=locale) as page:
        page.goto(url)
        page.get_by_label(words["yourMessage"]).fill("Glide Wax")
        press(page, words["send"])
        press(page, f"{words['add']}: Glide Wax")
        expect(page.locator("#toast")).to_contain_text("Glide Wax")
        expect(page.locator("#toast")).not_to_contain_text("Added")
        page.locator("#open-cart").click()
        press(page.get_by_role("dialog"), words["checkOut"])

        expect(page.locator(".bill")).to_contain_text(text)
        expect(page.locator("html")).to_have_attribute("dir", direction)
        press(page, words["placeOrder"])
        expect(page.get_by_role("link", name=words["pay"])).to_be_visible()


def test_every_language_has_every_word():
    def shape(path):
        return {key: re.findall(r"\{\w+\}", text) for key, text in json.loads(path.read_text()).items()}

    assert [shape(own) for own in (STATIC / "words").iterdir()] == [shape(STATIC / "words/en.json")] * 5


def test_chips_and_a_comparison_fit_a_phone_and_a_product_fits_it_on_its_side(page):
    say(page, "white Kestrel helmets in size S under $300")
    for chip in page.locator(".chip").all():
        expect(chip).to_be_in_viewport(ratio=1)
    say(page, "start over. helmets")
    table = say(page, "compare all three").locator(".comparison")
    assert table.evaluate("own => own.scrollWidth <= own.clientWidth")

    page.set_viewport_size({"width": 844, "height": 390})
    expect(say(page, "gloves").locator(".card .price").first).to_be_in_viewport(ratio=1)
