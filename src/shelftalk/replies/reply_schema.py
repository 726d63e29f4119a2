"""A reply as a model sends it. The docstring is what the model is told."""

import re
from typing import Annotated

from babel import Locale, UnknownLocaleError
from pydantic import AfterValidator, Field

from shelftalk.state.constraints import Frozen

REPLY = "reply"


def _known_tag(tag: str) -> str:
    """Empty, for what names no language."""
    try:
        Locale.parse(tag.partition("-")[0])
    except (ValueError, UnknownLocaleError):
        return ""
    return tag if re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{2,4}){0,2}", tag) else ""


class Quotation(Frozen):
    source: str = Field(description="A product's id, or policy.")
    text: str = Field(description="A short passage, copied exactly and not translated.")


class Reply(Frozen):
    """Answer the shopper, and end the turn. Call it alone, once you have read the results. Code checks it:
    - Name a product only as {id}, or shorter as {id|words of its name}; never by its place. Its price is {id.price},
    right after its name. There are also {id.was}, {total} for the cart, {budget}, and sums, which code works out:
    {2*id.price+id.price}, {total+19-budget}, {15%*id.price}.
    - Any other number must be the shopper's, a result's, or in the listing of a product named in that sentence or the
    last one that named any. Write counts as words.
    - Use no proper name that is not in the conversation or the results, and no link or markup."""

    text: str = Field(description="Plain text. Any list of products is shown below it.")
    language: Annotated[str, AfterValidator(_known_tag)] = Field(default="", description="Its BCP 47 tag.")
    show: list[str] = Field(
        default=[],
        description="Ids of all that you recommend, new or seen earlier, and others that suit; or [none].",
    )
    quotes: list[Quotation] = Field(
        default=[], description="The proof of a claim from a description or a policy. The shopper sees it."
    )
    not_covered: bool = Field(default=False, description="The policies do not answer.")
    question: str = Field(default="", description="At most one, shown last. Ask none in text.")
    answers: list[str] = Field(
        default=[], description="Only if question is the one that search suggested: its options in order, translated."
    )
    offer_budget: bool = Field(default=False, description="Have code offer the higher budget that search named.")
    suggestions: list[str] = Field(default=[], description="Up to three short things the shopper might say next.")
