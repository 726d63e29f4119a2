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
    return Question(
        attribute=facet.name,
        text=facet.concept.question or f"Any preference on {facet.label}?",
        options=[*answers(topic, currency)],
    )


def answers(topic: Topic, currency: str) -> dict[str, str]:
    """For each answer as it is shown, the words that the rules read: the catalog's own spelling of a value."""
    labels = {_option(topic.facet, answer, currency): answer for answer in topic.answers}
    is_text = topic.facet.kind is Kind.TEXT
    return {label: own.leaf if is_text and isinstance(own, Value) else label for label, own in labels.items()}


def _option(facet: Facet, answer: Value | Decimal | str, currency: str) -> str:
    if isinstance(answer, Decimal):
        return f"under {show_money(answer, currency)}"
    if isinstance(answer, str):
        return answer
    if facet.name == CATEGORY:
        return answer.leaf
    if facet.concept.personal and facet.kind is Kind.TEXT:  # "size XS" for "X Small", and "Women" for "female"
        name = facet.canonical(answer.text)
        return name if facet.label in name.lower() else fact(facet, name)
    return answer.text if facet.kind is Kind.TEXT and not answer.text[0].isdigit() else fact(facet, answer.text)
