"""A comparison, as a table in plain text."""

from shelftalk.replies.phrases import sentence, shortened
from shelftalk.replies.results import product_line
from shelftalk.state.turn import Card, Comparison

MISSING, WINS = "not listed", " ✓"
WIDEST_CELL = 32


def tag_of(title: str, place: int) -> str:
    """A product's short name in a sentence."""
    return f"#{place}" if place else f"the {shortened(title, 40)}"


def comparison_lines(comparison: Comparison, cards: list[Card], places: list[int]) -> list[str]:
    """It is also a Markdown table, so a catalog's own bars are replaced."""
    heads = ["", *(tag_of(card.title, place).removeprefix("the ") for card, place in zip(cards, places, strict=True))]
    table = [heads]
    for row in comparison.rows:
        cells = (shortened(text or MISSING, WIDEST_CELL) + WINS * (n in row.best) for n, text in enumerate(row.values))
        table.append([sentence(row.label), *cells])
    table = [[" ".join(cell.replace("|", "/").split()) for cell in row] for row in table]
    widths = [max(3, *(len(row[n]) for row in table)) for n in range(len(heads))]
    table.insert(1, ["-" * width for width in widths])
    named = [
        product_line(place, card.model_copy(update={"reasons": []})) for card, place in zip(cards, places, strict=True)
    ]
    return [*named, "", *(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table)]
