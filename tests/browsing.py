import re
from contextlib import contextmanager

from playwright.sync_api import expect

HOSTILE = "<img src=x onerror=alert(1)> Lamp"
expect.set_options(timeout=20_000)


@contextmanager
def watched(browser, **options):
    """A phone's page. It fails on any script error, alert, breach of the page's policy, or request off this machine."""
    context, faults = browser.new_context(viewport={"width": 360, "height": 700}, **options), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    page.on(
        "request", lambda request: re.match(r"http://(127.0.0.1|localhost):", request.url) or faults.append(request.url)
    )
    yield page
    context.close()
    assert faults == []


def say(page, message):
    expect(page.locator(".answer").first).to_be_visible()
    count = page.locator(".answer").count()
    page.get_by_label("Your message").fill(message)
    page.get_by_label("Your message").press("Enter")
    expect(answer := page.locator(".answer").nth(count)).to_be_visible()
    return answer


def press(within, name):
    within.get_by_role("button", name=name).last.click()
