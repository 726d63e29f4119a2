"""An email address in a message. It reaches no thread, no model and no log."""

import re
from hashlib import sha256

MASK = "[email]"
_ADDRESS = re.compile(r"[\w.+%'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")


def without_emails(message: str) -> str:
    return _ADDRESS.sub(MASK, message) if "@" in message else message


def digest_of(address: str) -> str:
    return sha256(address.strip(" '.").casefold().encode()).hexdigest()


def emails_in(message: str) -> list[str]:
    return _ADDRESS.findall(message) if "@" in message else []


def email_digest_in(message: str) -> str:
    return next(map(digest_of, emails_in(message)), "")
