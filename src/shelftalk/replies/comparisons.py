"""A comparison, as a table in plain text."""

from shelftalk.replies.phrases import sentence, shortened, tag_of
from shelftalk.replies.results import product_line
from shelftalk.state.turn import Card, Comparison
from shelftalk.text.languages import Language

MISSING, WINS = "not listed", " ✓"
WIDEST_CELL = 32


def comparison_lines(comparison: Comparison, cards: list[Card], language: Language) -> list[str]:
    """It is also a Markdown table, so a catalog's own bars are replaced."""
    places, missing = comparison.places, language.say("words.not_listed")
    heads = ["", *(tag_of(card.title, place).removeprefix("the ") for card, place in zip(cards, places, strict=True))]
    table = [heads]
    for row in comparison.rows:
        cells = (shortened(text or missing, WIDEST_CELL) + WINS * (n in row.best) for n, text in enumerate(row.values))
        table.append([sentence(row.label), *cells])
    table = [[" ".join(cell.replace("|", "/").split()) for cell in row] for row in table]
    widths = [max(3, *(len(row[n]) for row in table)) for n in range(len(heads))]
    table.insert(1, ["-" * width for width in widths])
    named = [
        product_line(place, card.model_copy(update={"reasons": []}), language)
        for card, place in zip(cards, places, strict=True)
    ]
    return [*named, "", *(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table)]
