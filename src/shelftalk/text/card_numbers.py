"""Payment card numbers, which a shopper may type though never asked. None is read, stored or sent to a model."""

import re

MASK = "[card number]"
_GAP = r"(?:\s{0,2}[.,/_\u2010-\u2015-]\s{0,2}|\s{1,2})"
# As cards are printed, or in one run. A list of sizes has neither form, and of 14 digits most runs are barcodes.
_FORMS = (rf"[2-6]\d{{3}}(?:{_GAP}?\d{{4}}){{2}}{_GAP}?\d{{3,4}}", rf"3[04678]\d\d{_GAP}?\d{{6}}{_GAP}?\d{{4,5}}")
_NUMBER = re.compile(rf"(?<!\d)(?<!\d\.)(?:{'|'.join(_FORMS)})(?!\d)")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")
_CODE = re.compile(r"\b(?:cv[vc]2?|security code)\b(?: is)?\W{0,3}\d{3,4}\b", re.IGNORECASE)
_EXPIRY = re.compile(
    r"(?:\bexp\w{0,8}\W{0,3}|(?<=\])[ ,]{1,2})\d\d? ?[/-] ?(?:20)?\d\d\b(?:[ ,]{1,2}\d{3,4}\b)?", re.IGNORECASE
)
_OF_A_CARD = re.compile(r"\b(?:card|visa|mastercard|amex|cc|pay|charge|cvv|cvc|exp\w*)\b", re.IGNORECASE)
_CLAUSES = re.compile(r"(?<=[,;!?\n])|(?<=\.\s)(?!\[)|(?=\band\b)")


def without_card_numbers(message: str) -> str:
    """Also without its expiry date, and any security code."""
    in_plain_digits = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), message)
    may_be_listed = not _OF_A_CARD.search(message)
    masked = _NUMBER.sub(lambda found: MASK if _is_a_card(found[0], may_be_listed) else found[0], in_plain_digits)
    return _CODE.sub(MASK, message if masked == in_plain_digits else _EXPIRY.sub("", masked))


def apart_from_the_card(masked: str) -> str:
    """What else a message says, without the clauses that are about paying by card."""
    clauses = (own.replace(MASK, "") for own in _CLAUSES.split(masked))
    return "".join(own for own in clauses if not _OF_A_CARD.search(own)).strip(" ,;.")


def _is_a_card(number: str, may_be_listed: bool) -> bool:
    """One list of years or prices in ten passes a card's check."""
    is_a_list = may_be_listed and ("," in number or "/" in number)
    return not is_a_list and _passes_luhn(number)


def _passes_luhn(text: str) -> bool:
    digits = [int(digit) for digit in reversed(text) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
