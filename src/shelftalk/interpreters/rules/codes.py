"""A SKU, a barcode or a part number in a message. It names a product, and is never an amount."""

import re

from shelftalk.catalog_db.criteria import HasWords
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.rules.forms import match
from shelftalk.text.words import terms

MOST_TRIED = 5
# It has a digit, a capital after a dash, or two dashes.
_CANDIDATE = re.compile(r"(?<![\w$€£₹#.,/-])(?=[\w./-]{0,59}(?:\d|-[A-Z]|-\w+-))[^\W_][\w./-]{0,59}(?<=[^\W_])")
_LIKE_A_CODE = re.compile(r"[A-Za-z][\w./-]{3,}|\d{7,}|\d+[A-Za-z]+\d\S*|\d+(?:[./-]\w+){2,}|\d{3,}-\w+")
_SURELY_A_CODE = re.compile(r"\d{8,14}|[A-Za-z]+[./-]\d+[./-]\d\S*")


def code_in(text: str, shelf: Shelf) -> re.Match[str] | None:
    """One that a product has; or that none has, but that can be nothing else."""
    for found in list(_CANDIDATE.finditer(text))[:MOST_TRIED]:
        code, is_labelled = found[0], bool(match("picking.code_label", text[: found.start()]))
        is_labelled &= len(code) > 2  # "number 3" is a place in the list
        is_alone = code == text.strip(" ?.!") and code[0].isalpha()
        if (is_labelled or is_alone or _LIKE_A_CODE.fullmatch(code)) and shelf.with_code(code):
            return found
        if (is_labelled or _SURELY_A_CODE.fullmatch(code)) and not shelf.has(HasWords((terms(code),))):
            return found
    return None
