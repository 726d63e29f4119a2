"""Steps for a test that plays the model."""

from shelftalk.replies.placeholders import handle_of
from shelftalk.testing import tool_call

SEARCH = tool_call("search")


def reply(text="Here you are.", **more):
    return [tool_call("reply", text=text, **more)]


def budget(amount, quote):
    return tool_call("require", attribute="price", op="at_most", amount=amount, quote=quote)


def adding(product, quote, **more):
    return tool_call("cart", action="add", which=handle_of(product), quote=quote, **more)
