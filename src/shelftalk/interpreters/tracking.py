"""An order's number and email in a message. Code reads them, with a model or without, so that none sees the email."""

import re

from shelftalk.state.commands import TrackOrder
from shelftalk.state.memory import Memory
from shelftalk.state.questions import WhoseOrder
from shelftalk.text.emails import email_digest_in, without_emails

FEW_WORDS = 5  # of an answer that has only the number
_MARKED = re.compile(r"(?:#|\b(?:order|number|no|nr)\b\W{0,3}(?:is\s)?)([0-9]{1,12})\b", re.IGNORECASE)
_BARE = re.compile(r"(?<![\w$£€.,/-])([0-9]{1,12})(?![\w/-]|[.,][0-9])")


def tracking_in(message: str, memory: Memory) -> TrackOrder | None:
    asked = memory.question if isinstance(memory.question, WhoseOrder) else None
    email, rest = email_digest_in(message), without_emails(message)
    marked, bare = _MARKED.findall(rest), _BARE.findall(rest)
    if asked:
        number = next(iter(marked or sorted(bare, key=len, reverse=True)), "")
        is_only_it = bool(number) and len(rest.split()) <= (FEW_WORDS if marked else 2)
        return TrackOrder(number=number or asked.number, email=email or asked.email) if email or is_only_it else None
    number = next(iter(marked or [own for own in bare if len(own) > 2]), "")
    return TrackOrder(number=number, email=email) if email and (number or "order" in rest.lower()) else None
