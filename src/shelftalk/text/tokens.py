"""A message as words, numbers and signs."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from text_to_num import alpha2digit

from shelftalk.text.files import bundled
from shelftalk.text.words import WORD, fold, plain, term

_GROUPED = r"\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?(?!\d)|\d{1,3}(?:\.\d{3})+,\d\d?(?!\d)|\d{1,2} \d00(?= ?[$€£])"
_SIGN = r"[<>]=?|''|(?<![^\W\d_])(?:us|ca|au|[car])\$|[$€£₹¥₩₺₽.,;:!?()|•+~≤≥/\"#%&\n-]"
_TOKEN = re.compile(rf"\bw/o\b|\bw/|{_GROUPED}|\d+,\d\d?(?![\d,])|(?<![\w.])\.\d+|{_SIGN}|{WORD}", re.IGNORECASE)
_MULTIPLIED = re.compile(r"((?:\d|couple|couple of) (?:hundred|thousand))", re.IGNORECASE)  # or it becomes "2 100"
_EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u2604\u2639\u263a]+")  # one ends a sentence as a full stop does
_SPOKEN = re.compile(r"\b(\d\d?) ([1-9]\d)\b")
_CLITICS = {"ll": "will", "d": "would", "re": "are", "ve": "have"}
_LONGEST_NUMBER = 15


@dataclass(frozen=True)
class Token:
    text: str
    term: str
    number: Decimal | None = None
    joint: str = " "  # what parts it from the token before: a space, a hyphen or nothing
    marked: bool = False

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()


def tokenise(message: str) -> list[Token]:
    parts = _MULTIPLIED.split(_EMOJI.sub(" . ", plain(message)))
    text = "".join(part if n % 2 else _in_digits(part) for n, part in enumerate(parts))
    cased = not text.isupper() and not text.istitle()
    tokens: list[Token] = []
    end, hyphen = -1, False
    for found in _TOKEN.finditer(text):
        word, joint = found[0], "-" if hyphen else "" if found.start() == end else " "
        after, end = text[found.end() : found.end() + 1], found.end()
        hyphen = word == "-" and not joint and after.isalpha()
        if hyphen:
            continue
        opens = not tokens or tokens[-1].term in (".", "!", "?")
        marked = (cased and word != word.lower() and (not opens or word[1:].isupper())) or _is_letter(word)
        alone = joint == " " and not (after.isalnum() or after in ("-", "&")) and not (marked and word.isupper())
        full = _in_full(word) if alone or "'" in word or "/" in word else ""
        tokens += [_token(part) for part in full.split()] or [_token(word, joint, marked)]
    return tokens


def count_tokens(message: str, most: int) -> int:
    """As they are written, and no further than the `most`."""
    return len(list(islice(_TOKEN.finditer(_EMOJI.sub(" . ", plain(message))), most)))


def _in_digits(text: str) -> str:
    """ "Seven fifty" comes back as "7 50", and is 750."""
    return _SPOKEN.sub(lambda found: found[0] if found[0] in text else found[1] + found[2], alpha2digit(text, "en"))


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isupper() and word not in "IAU"


def _in_full(word: str) -> str:
    shorthand: dict[str, str] = bundled("spelling")["shorthand"]
    head, _, clitic = word.rpartition("'")
    parted = f"{head} {_CLITICS[clitic.lower()]}" if head and clitic.lower() in _CLITICS else ""
    return shorthand.get(fold(word)) or shorthand.get(fold(word).replace("'", ""), "") or parted


def _token(word: str, joint: str = " ", marked: bool = False) -> Token:
    if word == "\n":
        return Token(".", ".")
    if word[-1].isdecimal() and not word[0].isalpha():
        digits = word.replace(" ", "")
        decimal_comma = re.search(r",\d\d?$", digits)
        digits = digits.replace(".", "").replace(",", ".") if decimal_comma else digits.replace(",", "")
        number = Decimal(digits) if len(digits) <= _LONGEST_NUMBER else None
        return Token(word, term(digits if digits[0] != "." else f"0{digits}"), number, joint)
    folded = fold(word) or word
    return Token(word, term(folded) if folded[0].isalnum() else folded, None, joint, marked)


def written(tokens: list[Token]) -> str:
    return tokens[0].text + "".join(token.joint + token.text for token in tokens[1:])
