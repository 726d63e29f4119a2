"""Reads one number with its currency or unit: "$1.2k", "a grand", "16+ GB", "3 kids"."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import TypeVar

from shelftalk.interpreters.rules.senses import Amount, Cue, Position, Sense, Value
from shelftalk.interpreters.rules.vocabulary import Vocabulary, phrase_terms
from shelftalk.money import LARGEST, symbol_of
from shelftalk.state.constraints import Op
from shelftalk.text.currencies import signs
from shelftalk.text.files import bundled, word_list
from shelftalk.text.tokens import Token
from shelftalk.text.units import Unit, spellings
from shelftalk.text.words import Terms, is_function_word, terms

T = TypeVar("T")
LONGEST = 4
_INFIXES = {"+": Op.AT_LEAST, "ish": Op.AROUND, "-": None}  # between a number and its unit


@cache
def _numbers(table: str) -> dict[Terms, Decimal]:
    written = bundled("english")["numbers"][table].items()
    return {
        own: Decimal(str(n))
        for word, n in written
        for own in (phrase_terms(word), terms(word))
        if not own[0].isdigit() or table == "small"
    }


@cache
def _phrases(table: str, key: str) -> dict[Terms, bool]:
    return dict.fromkeys(map(phrase_terms, word_list(f"english.{table}.{key}")), True)


@cache
def _currencies(stores: str) -> dict[Terms, tuple[str, ...]]:
    """With the store's own, as its replies write it, so that each suggestion can be read back."""
    named = {phrase_terms(sign): codes for sign, codes in signs().items() if sign not in ("try", "rub", "cad")}
    named.setdefault(phrase_terms(symbol_of(stores)), (stores,))
    for nation, code in bundled("english")["numbers"]["nationalities"].items():
        named |= {phrase_terms(f"{nation} {unit}"): (code,) for unit in ("", "dollars", "bucks")}
    return named | {(*phrase, "."): codes for phrase, codes in named.items() if phrase == ("rs",)}


@cache
def _units() -> dict[Terms, Unit]:
    return {(text,) if len(text) == 1 else phrase_terms(text): unit for text, unit in spellings().items()}


def _match(tokens: list[Token], start: int, table: Mapping[Terms, T]) -> tuple[T | None, int]:
    """The longest of the table's phrases at this token, and where it ends."""
    words = tuple(token.term for token in tokens[start : start + LONGEST])
    for length in range(len(words), 0, -1):
        if words[:length] in table:
            return table[words[:length]], start + length
    return None, start


def read_position(tokens: list[Token], start: int) -> tuple[Sense, int] | None:
    """ "#2", "option 3", "2nd"."""
    marker, at = _match(tokens, start, _phrases("numbers", "markers"))
    if (
        marker
        and at < len(tokens)
        and (small := _numbers("small").get((tokens[at].term,)))
        and len(tokens[at].term) > 2
    ):
        return Position((int(small),)), at + 1
    number = tokens[at].number if at < len(tokens) else None
    if not number or number != int(number) or number > 99:
        return None
    endings = word_list("english.numbers.ordinal_endings")  # as they are: alone, "nd" is short for "and"
    is_ordinal = any(token.term in endings and not token.joint for token in tokens[at + 1 : at + 2])
    return (Position((int(number),)), at + 1 + is_ordinal) if marker or is_ordinal else None


def read_amount(tokens: list[Token], start: int, vocabulary: Vocabulary) -> tuple[Sense, int] | None:
    known = _currencies(vocabulary.profile.currency)
    currencies, at = _match(tokens, start, known)
    written = tokens[at].number if at < len(tokens) else None
    number, end = (written, at + 1) if written is not None else _match(tokens, at, _numbers("small"))
    if number is None:
        return None
    scale, end = _match(tokens, end, _numbers("multipliers"))
    half, end = _match(tokens, end, _phrases("numbers", "half"))
    if half and not scale:  # "three and a half grand"
        scale, end = _match(tokens, end, _numbers("multipliers"))
    number = (number + Decimal("0.5") if half else number) * (scale or 1)
    numbers_a_list = (
        number in range(1, 20) and not currencies and [(t.term, t.joint) for t in tokens[end : end + 1]] == [(")", "")]
    )
    if number >= LARGEST / 10 or (numbers_a_list and (not start or not tokens[start - 1].is_word)):
        return Cue.COUNTED, end
    gap = end < len(tokens) and tokens[end].term in _INFIXES and tokens[end].joint != " "
    op = _INFIXES[tokens[end].term] if gap else None
    counted, counted_end = _match(tokens, end + gap, _phrases("cues", "counted"))
    if counted and not currencies and written is not None:
        return Cue.COUNTED, counted_end
    after, after_end = _currency_after(tokens, end + gap, known)
    if not (currencies or after) and _is_a_rate(tokens, end):
        return Cue.COUNTED, end + 1
    if after and (not _opens_amount(tokens, after_end) or not (currencies or tokens[end + gap].joint)):
        currencies, end = after, after_end
    elif not currencies and (measured := _unit(tokens, end + gap, vocabulary, spelled=written is None)):
        return Amount(number, measured[0].symbol, op=op), measured[1]
    else:
        op = None
    if currencies and (rate := _match(tokens, end, _phrases("numbers", "rates")))[0]:
        return Cue.COUNTED, rate[1]  # "$35 a day" is no price for a product
    if written is None and not scale:
        return None
    if currencies and not scale and number.as_tuple().exponent == -3:  # "€1.200"
        number *= 1000
    return Amount(number, currencies=currencies or (), scale=int(scale or 1), op=op), end


def _currency_after(
    tokens: list[Token], index: int, known: Mapping[Terms, tuple[str, ...]]
) -> tuple[tuple[str, ...] | None, int]:
    """ "400 CAD", unlike "under 1500 CAD work"."""
    following = [token.term for token in tokens[index : index + 2] if token.is_word]
    if following[:1] == ["cad"] and all(map(is_function_word, following[1:])):
        return ("CAD",), index + 1
    return _match(tokens, index, known)


def _is_a_rate(tokens: list[Token], index: int) -> bool:
    """ "400 frames a night", whatever a frame is. Hours may be a battery's."""
    is_plural = index < len(tokens) and tokens[index].text.endswith("s") and not _match(tokens, index, _units())[0]
    return is_plural and bool(_match(tokens, index + 1, _phrases("numbers", "rates"))[0])


def _opens_amount(tokens: list[Token], index: int) -> bool:
    return index < len(tokens) and tokens[index].number is not None and not tokens[index].joint


def _unit(tokens: list[Token], start: int, vocabulary: Vocabulary, *, spelled: bool) -> tuple[Unit, int] | None:
    unit, end = _match(tokens, start, _units())
    if not unit or (spelled and len(tokens[start].text) < 2):
        return None
    if spelled and any(
        tuple(token.term for token in tokens[start : start + n]) in vocabulary.senses
        for n in (1, 2, 3)
        if start + n <= len(tokens)
    ):
        return None  # "a Core i7" is not one core, nor "an HP" one horsepower
    if tokens[start].joint != " " or end - start > 1:
        return unit, end
    # "900 in black" and "800 HP only" have no unit, while "14 in laptop" has.
    other = vocabulary.senses.get((tokens[start].term,), ())
    if Cue.IN in other:
        following = vocabulary.senses.get((tokens[end].term,), ()) if end < len(tokens) else (Cue.STOP,)
        measurable = not spelled and (tokens[start - 1].number or 0) < 100
        return (unit, end) if measurable and _may_follow_a_length(following, unit, vocabulary) else None
    sold = any(
        isinstance(sense, Value) and vocabulary.profile.facet(sense.attribute).matching(sense.values[0])
        for sense in other
    )
    measured = not sold and any(facet.dimension == unit.dimension for facet in vocabulary.profile.roles.values())
    return (unit, end) if not other or (measured and unit.symbol != "min") else None


def _may_follow_a_length(senses: tuple[Sense, ...], unit: Unit, vocabulary: Vocabulary) -> bool:
    names = (vocabulary.profile.facet(getattr(sense, "attribute", "")) for sense in senses)
    ends = {Cue.STOP, Cue.COMMA, Cue.THING, Cue.OR, Cue.AND, Cue.WITH} & set(senses)
    return bool(ends) or any(facet.dimension == unit.dimension or facet.name == "category" for facet in names)
