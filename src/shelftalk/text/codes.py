"""SKUs, barcodes and part numbers."""

import re

LONGEST_CODE = 60
_SEPARATOR = re.compile(r"[\W_]+")


def plain_code(text: str) -> str:
    """Without case or punctuation, which nobody types as it is printed. Empty, for what is no code."""
    code = _SEPARATOR.sub("", text).upper()
    return code if len(code) <= LONGEST_CODE and not text.isalpha() else ""
