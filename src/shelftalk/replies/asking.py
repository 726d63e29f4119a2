"""The words of a question, with answers that work when sent as they are."""

from decimal import Decimal

from shelftalk.catalog_db.facets import Facet
from shelftalk.money import show_money
from shelftalk.products import CATEGORY, Kind, Value
from shelftalk.replies.phrases import fact
from shelftalk.search.questions import Topic
from shelftalk.state.turn import Question


def question(topic: Topic, currency: str) -> Question:
    facet = topic.facet
    options = [_option(facet, answer, currency) for answer in topic.answers]
    return Question(
        attribute=facet.name,
        text=facet.concept.question or f"Any preference on {facet.label}?",
        options=list(dict.fromkeys(options)),
    )


def _option(facet: Facet, answer: Value | Decimal | str, currency: str) -> str:
    if isinstance(answer, Decimal):
        return f"under {show_money(answer, currency)}"
    if isinstance(answer, str):
        return answer
    if facet.name == CATEGORY:
        return answer.leaf
    return answer.text if facet.kind is Kind.TEXT and not answer.text[0].isdigit() else fact(facet, answer.text)
