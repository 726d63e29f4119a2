"""Payment card numbers, which a shopper may type though never asked. None is read, stored or sent to a model."""

import re

_LONG_NUMBER = re.compile(r"(?<![\d.])[2-6](?:[ -]?\d){14,15}(?!\d)")  # a barcode has at most 14 digits


def without_card_numbers(message: str) -> str:
    return _LONG_NUMBER.sub(lambda found: "[card number]" if _passes_luhn(found[0]) else found[0], message)


def _passes_luhn(text: str) -> bool:
    digits = [int(digit) for digit in reversed(text) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
