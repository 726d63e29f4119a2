from contextlib import contextmanager

from playwright.sync_api import expect

expect.set_options(timeout=20_000)


@contextmanager
def watched(browser):
    """A phone's page. It fails on any script error, alert, breach of the page's policy, or request off this machine."""
    context, faults = browser.new_context(viewport={"width": 360, "height": 700}), []
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
    page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
    yield page
    context.close()
    assert faults == []


def say(page, message):
    count = page.locator(".answer").count()
    page.get_by_label("Your message").fill(message)
    page.get_by_label("Your message").press("Enter")
    expect(answer := page.locator(".answer").nth(count)).to_be_visible()
    return answer
