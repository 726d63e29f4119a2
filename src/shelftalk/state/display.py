"""A Turn as HTML, for a notebook. It takes its colours from the page, and so suits any theme."""

from html import escape

from shelftalk.money import show_money
from shelftalk.products import web_address
from shelftalk.state.turn import Card, Turn

_BORDER = "border:1px solid #8886;border-radius:10px"


def turn_html(turn: Turn) -> str:
    cards = turn.products or turn.nearest
    chips = (f'<span style="{_BORDER};padding:1px 8px">{escape(own.text)}</span>' for own in turn.preferences)
    if not cards:
        return f"<div>{_paragraph(turn.reply)}{_row(''.join(chips))}</div>"
    parts = _paragraph(turn.lead), _row("".join(map(_card, cards))), _comparison(turn), _paragraph(turn.closing)
    return f"<div>{''.join(parts)}{_row(''.join(chips))}</div>"


def _paragraph(text: str) -> str:
    return f'<p style="white-space:pre-line">{_text(text)}</p>' if text else ""


def _text(text: str) -> str:
    """A notebook would set the words between two dollar signs as mathematics, unless they are in separate elements."""
    return escape(text).replace("$", "<span>$</span>")


def _row(inside: str) -> str:
    return f'<div style="display:flex;flex-wrap:wrap;gap:8px;margin:8px 0">{inside}</div>'


def _card(card: Card) -> str:
    image, url = web_address(card.image), web_address(card.url)
    price = (
        "Price on request" if card.price is None else "from " * card.price_from + show_money(card.price, card.currency)
    )
    title = f'<a href="{escape(url)}" rel="noopener noreferrer">{_text(card.title)}</a>' if url else _text(card.title)
    lines = [
        f'<img src="{escape(image)}" alt="" style="width:100%;height:110px;object-fit:contain">' if image else "",
        f"<b>{title}</b>",
        _text(" · ".join((price, *card.options.values()))),
        *(f"<small>✓ {_text(reason)}</small>" for reason in card.reasons),
        *(f'<small style="color:#d9480f">✗ {_text(miss)}</small>' for miss in card.unmet),
        f"<small>{_text(', '.join(card.highlights))}</small>",
    ]
    return f'<div style="{_BORDER};padding:10px;width:190px">{"".join(f"<div>{line}</div>" for line in lines)}</div>'


def _comparison(turn: Turn) -> str:
    if not turn.comparison:
        return ""
    rows = [["", *(card.title for card in turn.products)]]
    for row in turn.comparison.rows:
        rows.append(
            [row.label, *((text or "not listed") + " ✓" * (n in row.best) for n, text in enumerate(row.values))]
        )
    return f"<table>{''.join(f'<tr>{_cells(row)}</tr>' for row in rows)}</table>"


def _cells(row: list[str]) -> str:
    return "".join(f"<td>{_text(text)}</td>" for text in row)
