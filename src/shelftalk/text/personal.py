"""Emails, phone numbers and street addresses, which are masked in all that is recorded for the merchant."""

# ruff: noqa: E501

import re
from itertools import pairwise

from shelftalk.text.emails import without_emails

_PHONE = re.compile(r"(?<![\w$£€.,])\+?\(?\d(?:[ ().\u00a0-]{0,2}\d){6,14}(?![\w$£€])")
_CALLING = re.compile(r"\b(?:call|phone|ring|text|tel|mobile|cell|whatsapp|number)\b", re.IGNORECASE)
_NAME = r"(?:[^\W\d][\w'.-]{0,24}|\d{1,3}(?:st|nd|rd|th))"
_POSTCODE = r"(?:,? (?:[^\W\d]+,? ){0,3}(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|\d{5}(?:-\d{4})?)\b)?"
_STREETS = (
    rf"\d{{1,5}}[a-z]?,? (?:{_NAME} ){{1,4}}(?:street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|crescent|terrace|highway|parkway)",
    # These words are also goods: "512 GB hard drive", "3 way switch".
    rf"\d{{1,5}}[a-z]?,? (?!.{{0,20}}\b(?:[gt]b|hard|usb|flash|inch|cm|ssd)\b)(?:{_NAME} ){{1,3}}(?:drive|dr|way|court|ct|place|close|square|gardens)",
    r"[^\W\d]{2,30}[ -]?(?:straße|strasse|str\.|weg|gasse|allee|platz|laan|straat|gatan|vägen|vej) \d{1,4}[a-z]?",
    rf"\d{{1,4}},? (?:rue|avenue|boulevard|chemin|impasse)(?: {_NAME}){{1,4}}",
    rf"(?:calle|avenida|carrer|viale|piazza|rua|ulica|ul\.|(?-i:Via(?= [A-Z])))(?: {_NAME}){{1,4}},? \d{{1,4}}[a-z]?",
    r"p\.? ?o\.? box \d{1,6}",
)  # fmt: skip
_STREET = re.compile(rf"\b(?:{'|'.join(_STREETS)})\b{_POSTCODE}", re.IGNORECASE)
_DIGIT = re.compile(r"\d")


def masked(message: str) -> tuple[str, list[str]]:
    """With the phone numbers and addresses that were taken out."""
    text, found = without_emails(message), list[str]()
    speaks_of_calling = bool(_CALLING.search(text))

    def mask(name: str, match: re.Match[str]) -> str:
        if name == "phone" and not (speaks_of_calling or _has_a_phones_form(match[0])):
            return match[0]
        found.append(match[0])
        return f"[{name}]"

    if _DIGIT.search(text):
        text = _STREET.sub(lambda match: mask("address", match), text)
        text = _PHONE.sub(lambda match: mask("phone", match), text)
    return text, found


def _has_a_phones_form(number: str) -> bool:
    """Unlike "800-1000", or the sizes "30 32 34 36 38"."""
    groups = re.findall(r"\d+", number)
    return sum(map(len, groups)) >= 9 and (number[0] in "+(0" or max(map(len, groups)) > 2) and not _is_a_run(number)


def _is_a_run(number: str) -> bool:
    """Of sizes or prices, which rise: "158 163 170"."""
    parts = number.split(" ")
    is_plain = len(parts) > 2 and all(own.isdecimal() and len(own) <= 3 for own in parts) and number[0] != "0"
    return is_plain and all(int(one) < int(other) <= 2 * int(one) for one, other in pairwise(parts))


def without_echoes(text: str, found: list[str]) -> str:
    """A reply may quote single words of what was masked."""
    words = {word for own in found for word in re.findall(r"\w{3,}", own)}
    return re.sub(rf"\b(?:{'|'.join(words)})\b", "…", text, flags=re.IGNORECASE) if words else text
