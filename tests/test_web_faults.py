"""The web chat on a bad connection, and under hasty fingers."""

import json
import re

import httpx
from browsing import press, say
from playwright.sync_api import expect

MESSAGES, ACTIONS = "**/api/chat/stream", "**/actions"


def lose_the_answer(page, route):
    page.route(route, lambda own: (own.fetch(), own.abort()), times=1)


def hold(page, route):
    """The requests, which wait until the test lets them go."""
    held = []
    page.route(route, lambda own: held.append(own))
    return held


def send(page, message):
    page.get_by_label("Your message").fill(message)
    press(page, "Send")


def has_in_the_cart(page, count):
    expect(page.locator(".waiting")).to_have_count(0)
    expect(page.locator("#count")).to_have_text(str(count))


def test_a_reload_while_an_answer_is_on_its_way_shows_it_once(page):
    say(page, "helmets")
    with page.expect_request(MESSAGES):
        held = hold(page, MESSAGES)
        send(page, "gloves")
    page.wait_for_timeout(50)
    held[0].fetch()
    page.unroute(MESSAGES)
    page.reload()

    expect(page.locator(".answer").last.locator(".card")).to_have_count(2)
    expect(page.locator(".said")).to_have_count(2)


def test_a_long_conversation_comes_back_whole_with_its_thumbs(page):
    for number in range(18):
        answer = say(page, f"helmets under ${300 + number}")
    with page.expect_response("**/ratings"):
        press(answer, "Not helpful")
    page.reload()

    expect(page.locator(".card")).to_have_count(18 * 3)
    expect(page.get_by_role("button", name="Not helpful", pressed=True)).to_have_count(1)


def test_a_lost_answer_is_recovered_whole_and_once_by_a_double_tap(page):
    lose_the_answer(page, MESSAGES)
    send(page, "add the Ember Liner in M, red, and show me helmets")
    page.get_by_role("button", name="Try again").dblclick()

    expect(page.locator(".card")).to_have_count(3)
    has_in_the_cart(page, 1)


def test_adding_again_after_a_lost_answer_adds_one_and_a_later_retry_is_its_own(page):
    say(page, "wax")
    lose_the_answer(page, ACTIONS)
    press(page, "Add to cart: Glide Wax")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()
    press(page, "Add to cart: Glide Wax")
    has_in_the_cart(page, 1)

    page.route(MESSAGES, lambda own: own.abort(), times=1)
    send(page, "helmets")
    press(page, "Try again")
    expect(page.locator(".answer").last).to_contain_text("Crest Helmet")
    has_in_the_cart(page, 1)


def test_nothing_typed_is_lost(page):
    page.route(MESSAGES, lambda own: own.abort(), times=2)
    for message in ("helmets", "gloves"):
        send(page, message)
    expect(again := page.get_by_role("button", name="Try again")).to_have_count(2)
    page.get_by_label("Your message").fill("in red")
    page.reload()

    expect(again).to_have_count(2)
    again.last.click()
    expect(page.locator(".card")).to_have_count(2)
    expect(again).to_have_count(1)
    expect(page.get_by_label("Your message")).to_have_value("in red")


def test_a_request_that_hangs_times_out_and_the_cart_opens_meanwhile(page):
    say(page, "add the Glide Wax")
    page.clock.install()
    with page.expect_request(MESSAGES):
        hold(page, MESSAGES)
        send(page, "helmets")
    press(page, "Cart 1")
    expect(page.get_by_role("dialog")).to_contain_text("Glide Wax")
    page.keyboard.press("Escape")
    page.clock.fast_forward("01:00")

    expect(page.get_by_role("alert")).to_contain_text("too long")


def test_a_widget_whose_server_is_down_says_so_and_can_be_closed_or_retried(page, url, shop_site):
    (shop_site[0] / "down.html").write_text(f'<script src="{url}/embed.js"></script>')
    page.goto(f"{shop_site[1]}/down.html")
    page.route(lambda own: own.startswith(f"{url}/?"), lambda own: own.abort(), times=2)
    for button in ("Close", "Try again"):
        press(page, "Ask us")
        expect(page.get_by_text("can't be reached just now")).to_be_visible()
        press(page, button)

    expect(say(page.frame_locator("iframe"), "gloves").locator(".card")).to_have_count(2)


def test_a_double_tap_removes_one_thing_which_can_be_undone(page):
    say(page, "add the Glide Wax and the Dome Helmet in size S")
    say(page, "Kestrel helmets under $300")
    page.locator(".chip").first.dblclick(delay=80)
    expect(page.locator(".chip")).to_have_count(2)
    press(page, "Undo")
    expect(page.locator(".chip")).to_have_count(3)

    press(page, "Cart 2")
    page.wait_for_timeout(700)
    page.get_by_role("button", name=re.compile("^Remove: ")).first.dblclick(delay=80)
    has_in_the_cart(page, 1)
    press(page.get_by_role("dialog"), "Undo")
    has_in_the_cart(page, 2)


def test_three_taps_before_the_first_answer_are_three_more(page):
    say(page, "add the Glide Wax")
    press(page, "Cart 1")
    held = hold(page, ACTIONS)
    for _ in range(3):
        press(page, "One more")
    expect(page.locator(".quantity")).to_have_text("Quantity 4")
    page.route(ACTIONS, lambda own: own.continue_())
    held[0].continue_()

    has_in_the_cart(page, 4)


def test_a_change_at_checkout_gets_a_new_summary_and_a_cancelled_receipt_says_so(page):
    say(page, "add the Glide Wax")
    say(page, "check out")
    press(page, "Cart 1")
    press(page, "One more")
    page.keyboard.press("Escape")
    expect(page.locator(".bill")).to_have_text([re.compile(r"2 × .*\$25.*Place the order")])
    press(page, "Place the order")
    expect(paying := page.get_by_role("link", name="Pay at the store")).to_be_visible()
    press(page, "New chat")
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(r"numbers.*: 10\d\d"))
    press(page, "Keep it")

    say(page, "cancel my order")
    say(page, "yes")
    expect(page.locator(".bill h2")).to_contain_text("cancelled")
    expect(paying).to_have_count(0)


def test_early_cards_show_while_a_model_writes(page, url):
    cards = httpx.post(f"{url}/api/chat", json={"message": "helmets"}).json()["products"]
    expect(page.locator(".answer")).to_be_visible()
    page.evaluate(
        """(event) => {
          const real = fetch, start = (stream) => stream.enqueue(new TextEncoder().encode(event));
          window.fetch = async (to, ...rest) =>
            to.endsWith("stream") ? new Response(new ReadableStream({ start })) : real(to, ...rest);
        }""",
        f"event: cards\ndata: {json.dumps({'products': cards})}\n\n",
    )
    send(page, "helmets")

    expect(page.locator(".request .card")).to_have_count(3)


def test_discarding_an_order_whose_answer_was_lost_shows_that_it_was_placed(page):
    say(page, "add the Glide Wax")
    say(page, "check out")
    lose_the_answer(page, ACTIONS)
    press(page, "Place the order")
    press(page, "Discard")

    expect(page.get_by_role("link", name="Pay at the store")).to_be_visible()
    expect(page.get_by_text("Your cart: $12.50")).to_be_visible()
