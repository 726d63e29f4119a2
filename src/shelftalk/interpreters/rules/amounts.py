"""Reads one number with its currency or unit: "$1.2k", "a grand", "16+ GB", "3 kids"."""

from collections.abc import Mapping
from decimal import Decimal
from functools import cache
from typing import NamedTuple, TypeVar

from shelftalk.interpreters.rules.senses import Amount, Cue, Position, Sense, Value, of_type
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
        phrase: Decimal(str(n))
        for word, n in written
        for phrase in (phrase_terms(word), terms(word))
        if not phrase[0].isdigit() or table == "small"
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
    if at >= len(tokens):
        return None
    token = tokens[at]
    if marker and len(token.term) > 2 and (small := _numbers("small").get((token.term,))):
        return Position((int(small),)), at + 1
    if not token.number or token.number not in range(100):
        return None
    is_ordinal = _is_an_ordinal_ending(tokens, at + 1)
    return (Position((int(token.number),)), at + 1 + is_ordinal) if marker or is_ordinal else None


def _is_an_ordinal_ending(tokens: list[Token], index: int) -> bool:
    endings = word_list("english.numbers.ordinal_endings")  # as they are: alone, "nd" is short for "and"
    return index < len(tokens) and tokens[index].term in endings and not tokens[index].joint


class _Figure(NamedTuple):
    number: Decimal
    scale: Decimal | None  # already applied
    is_spelled: bool
    currencies: tuple[str, ...]  # by the sign before it
    end: int


def read_amount(tokens: list[Token], start: int, vocabulary: Vocabulary) -> tuple[Sense, int] | None:
    known = _currencies(vocabulary.profile.currency)
    if not (figure := _figure(tokens, start, known)):
        return None
    if figure.number >= LARGEST / 10 or _numbers_a_list(figure, tokens, start):
        return Cue.COUNTED, figure.end
    op, at = _infix(tokens, figure.end)
    after, after_end = _currency_after(tokens, at, known)
    if end := _end_as_a_count(figure, tokens, at, is_money=bool(after)):
        return Cue.COUNTED, end
    if after and _closes_it(figure, tokens, at, after_end):
        return _as_a_sum(figure._replace(currencies=after, end=after_end), tokens, op)
    if not figure.currencies and (measured := _unit(tokens, at, vocabulary, spelled=figure.is_spelled)):
        return Amount(figure.number, measured[0].symbol, op=op), measured[1]
    return _as_a_sum(figure, tokens, None)


def _figure(tokens: list[Token], start: int, known: Mapping[Terms, tuple[str, ...]]) -> _Figure | None:
    currencies, at = _match(tokens, start, known)
    written = tokens[at].number if at < len(tokens) else None
    number, end = (written, at + 1) if written is not None else _match(tokens, at, _numbers("small"))
    if number is None:
        return None
    scale, end = _match(tokens, end, _numbers("multipliers"))
    half, end = _match(tokens, end, _phrases("numbers", "half"))
    if half:
        number += Decimal("0.5")
    if half and not scale:  # "three and a half grand"
        scale, end = _match(tokens, end, _numbers("multipliers"))
    return _Figure(number * (scale or 1), scale, written is None, currencies or (), end)


def _numbers_a_list(figure: _Figure, tokens: list[Token], start: int) -> bool:
    """ "1) a laptop, 2) a bag"."""
    has_a_bracket = any(token.term == ")" and not token.joint for token in tokens[figure.end : figure.end + 1])
    opens_an_item = not start or not tokens[start - 1].is_word
    return has_a_bracket and opens_an_item and not figure.currencies and figure.number in range(1, 20)


def _infix(tokens: list[Token], index: int) -> tuple[Op | None, int]:
    """What the "+" of "16+ GB" means, and where the unit would start."""
    if index < len(tokens) and tokens[index].term in _INFIXES and tokens[index].joint != " ":
        return _INFIXES[tokens[index].term], index + 1
    return None, index


def _end_as_a_count(figure: _Figure, tokens: list[Token], at: int, *, is_money: bool) -> int:
    """Of "3 kids"; 0 for a number that counts nothing."""
    if figure.currencies:
        return 0
    counted, end = _match(tokens, at, _phrases("cues", "counted"))
    if counted and not figure.is_spelled:
        return end
    return figure.end + 1 if not is_money and _is_a_rate(tokens, figure.end) else 0


def _closes_it(figure: _Figure, tokens: list[Token], sign: int, end: int) -> bool:
    """Whether a sign after a number is its own, and not the next one's: "16 $900"."""
    return not _opens_amount(tokens, end) or not (figure.currencies or tokens[sign].joint)


def _as_a_sum(figure: _Figure, tokens: list[Token], op: Op | None) -> tuple[Sense, int] | None:
    """Or as a bare number, if it has no currency."""
    number, scale, is_spelled, currencies, end = figure
    if currencies and (rate := _match(tokens, end, _phrases("numbers", "rates")))[0]:
        return Cue.COUNTED, rate[1]  # "$35 a day" is no price for a product
    if is_spelled and not scale:
        return None
    if currencies and not scale and number.as_tuple().exponent == -3:  # "€1.200"
        number *= 1000
    return Amount(number, currencies=currencies, scale=int(scale or 1), op=op), end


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
    if not unit or (spelled and _is_more_likely_a_name(tokens, start, vocabulary)):
        return None
    if tokens[start].joint != " " or end - start > 1:
        return unit, end
    other_senses = vocabulary.senses.get((tokens[start].term,), ())
    if Cue.IN in other_senses:
        is_a_unit = not spelled and _means_inches(tokens, start, unit, vocabulary)
    else:
        is_a_unit = not other_senses or _outweighs(other_senses, unit, vocabulary)
    return (unit, end) if is_a_unit else None


def _is_more_likely_a_name(tokens: list[Token], start: int, vocabulary: Vocabulary) -> bool:
    """ "A Core i7" is not one core, nor "an HP" one horsepower."""
    words = tuple(token.term for token in tokens[start : start + 3])
    return len(tokens[start].text) < 2 or any(words[:length] in vocabulary.senses for length in (1, 2, 3))


def _means_inches(tokens: list[Token], at: int, unit: Unit, vocabulary: Vocabulary) -> bool:
    """ "14 in laptop", unlike "900 in black"."""
    following = vocabulary.senses.get((tokens[at + 1].term,), ()) if at + 1 < len(tokens) else (Cue.STOP,)
    return (tokens[at - 1].number or 0) < 100 and _may_follow_a_length(following, unit, vocabulary)


def _outweighs(senses: tuple[Sense, ...], unit: Unit, vocabulary: Vocabulary) -> bool:
    """ "800 HP only" has no unit."""
    profile = vocabulary.profile
    is_sold = any(profile.facet(value.attribute).matching(value.values[0]) for value in of_type(senses, Value))
    is_measured = any(facet.dimension == unit.dimension for facet in profile.roles.values())
    return is_measured and not is_sold and unit.symbol != "min"


def _may_follow_a_length(senses: tuple[Sense, ...], unit: Unit, vocabulary: Vocabulary) -> bool:
    names = (vocabulary.profile.facet(getattr(sense, "attribute", "")) for sense in senses)
    ends = {Cue.STOP, Cue.COMMA, Cue.THING, Cue.OR, Cue.AND, Cue.WITH} & set(senses)
    return bool(ends) or any(facet.dimension == unit.dimension or facet.name == "category" for facet in names)
