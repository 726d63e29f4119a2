"""Talk of an order or a checkout at a connected shop. Code reads it, with a model or without, so none sees an email."""

import re

from shelftalk.state.commands import CheckOut, Command, TrackOrder
from shelftalk.state.memory import Memory
from shelftalk.state.questions import WhoseOrder
from shelftalk.text.emails import MASK, email_digest_in, without_emails
from shelftalk.text.files import word_list
from shelftalk.text.words import has_phrase, terms

FEW_WORDS = 12  # of a message that is about nothing else
_MARKED = re.compile(r"(?:#|(?<!to )\b(?:order|number|no|nr)\b\W{0,3}(?:is\s)?)([0-9]{1,12})\b", re.IGNORECASE)
_BARE = re.compile(r"(?<![\w$£€.,/#-])([0-9]{1,12})(?![\w/-]|[.,][0-9])")


def shop_errand_in(message: str, memory: Memory) -> Command | None:
    email, rest = email_digest_in(message), without_emails(message)
    if isinstance(asked := memory.question, WhoseOrder):
        number = _number_in(rest, least_digits=1)
        if email or (number and _is_short(rest) and not _says(rest, "shopping")):
            return TrackOrder(number=number or asked.number, email=email or asked.email)
    if not (email or _is_short(rest)) or _says(rest, "supposing"):
        return None
    if _says(rest, "link") and memory.basket.lines:
        return CheckOut()
    number = _number_in(rest, least_digits=2 if email else 3)
    is_named = _says(rest, "placed") or (bool(number) and (bool(email) or _says(rest, "any")))
    is_asked = email or _says(rest, "whereabouts")
    return TrackOrder(number=number, email=email) if is_named and is_asked and not _says(rest, "shopping") else None


def _number_in(text: str, least_digits: int) -> str:
    """One that is marked as an order's, or else the nearest to the email. "#2" is a place in a list."""
    marked = [own for own in _MARKED.finditer(text) if len(own[1]) >= least_digits or own[0][0] != "#"]
    bare = [own for own in _BARE.finditer(text) if len(own[1]) >= least_digits]
    nearest = min(marked or bare, key=lambda own: abs(own.start() - text.find(MASK)), default=None)
    return nearest[1] if nearest else ""


def _is_short(text: str) -> bool:
    return len(text.split()) <= FEW_WORDS


def _says(text: str, name: str) -> bool:
    return has_phrase(terms(text), word_list(f"errands.tracking.{name}"))
