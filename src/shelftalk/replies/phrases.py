"""Constraints and values, as a shop assistant would say them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from textwrap import shorten

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.money import show_money
from shelftalk.products import (
    BRAND,
    CATEGORY,
    FEATURE,
    FITS,
    INGREDIENT,
    MODEL,
    PRICE,
    PRODUCT,
    SALE,
    SIMILAR,
    TAG,
    USE_CASE,
    Kind,
)
from shelftalk.state.constraints import LEANINGS, SORTS, YES, Constraint, Op
from shelftalk.state.memory import Memory
from shelftalk.state.needs import Need
from shelftalk.state.turn import Preference
from shelftalk.text.files import bundled
from shelftalk.text.languages import ENGLISH, Language
from shelftalk.text.units import show_quantity, unit_named

SHORT_NAME = 48
_COMPARING = {
    Op.AT_MOST: "at most ",
    Op.AT_LEAST: "at least ",
    Op.BELOW: "less than ",
    Op.ABOVE: "more than ",
    Op.AROUND: "around ",
}
_PRICING = _COMPARING | {Op.AT_MOST: "up to ", Op.IS: "up to "}
_RANKING = {Op.AT_LEAST: "{} or better", Op.AT_MOST: "{} at most", Op.ABOVE: "better than {}", Op.BELOW: "below {}"}
_SIGNS = {
    Op.IS: "=",
    Op.IS_NOT: "!=",
    Op.AT_MOST: "<=",
    Op.AT_LEAST: ">=",
    Op.BELOW: "<",
    Op.ABOVE: ">",
    Op.AROUND: "~",
}
_SELF_EXPLAINING = (BRAND, CATEGORY, MODEL, FEATURE)
_OF_NO_COLUMN = {SALE: "on sale", TAG: "marked “{}”", PRODUCT: "not the {}"}
_SYMBOLS = _SIGNS | {Op.IS: "", Op.AT_MOST: "≤", Op.AT_LEAST: "≥", Op.AROUND: "≈"}

joined = ENGLISH.joined


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def shortened(name: str, width: int = 50) -> str:
    return shorten(name, width, placeholder="…").rstrip(" -,") if " " in name[:width] else name[:width]


def short_name(name: str) -> str:
    """For a sentence. A long title is cut where its specifications start."""
    head = re.split(r" [-–|] |, ", name)[0]
    return shortened(head if len(name) > SHORT_NAME and len(head) >= SHORT_NAME // 4 else name, SHORT_NAME + 12)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def is_regular(noun: str) -> bool:
    """Whether its plural is safe to spell: "jacket" is, "mouse" and "footwear" are not."""
    stems: dict[str, str] = bundled("spelling")["stems"]
    return noun not in (*stems, *stems.values()) and not noun.endswith(("wear", "ware", "ing", "y", "ment", "ure"))


def plural(noun: str) -> str:
    return f"{noun}es" if noun.endswith(("ch", "sh", "x", "ss")) else noun if noun.endswith("s") else f"{noun}s"


def quantity(amount: float, symbol: str, facet: Facet) -> str:
    """`16 GB RAM`, `3.2 lb`, `year 2023`: with the attribute's name unless the unit makes it plain."""
    if symbol == "GB" and amount >= 1000 and not amount % 1000:
        amount, symbol = amount / 1000, "TB"
    shown = show_quantity(amount, symbol)
    if facet.concept.says or not facet.role:
        return (facet.concept.says or f"{facet.label} {{}}").replace("{}", shown)
    return f"{shown.replace(' hours', '-hour')} {facet.label}"


def fact(facet: Facet, text: str, unit_symbol: str = "") -> str:
    """One product's value of an attribute, converted to the shopper's unit when they used another."""
    number = facet.numbers.get(text)
    if number is None:
        return _labelled(text, facet)
    if facet.kind is Kind.BOOLEAN:
        return facet.label if number else f"no {facet.label}"
    unit = unit_named(unit_symbol) if unit_symbol and facet.dimension != "data" else None
    unit = unit if unit and unit.dimension == facet.dimension else facet.unit
    return quantity(round(number / unit.factor, 2) if unit else number, unit.symbol if unit else "", facet)


def _labelled(text: str, facet: Facet) -> str:
    if facet.concept.says:
        return facet.concept.says.replace("{}", text)
    return text if facet.role or facet.name in _SELF_EXPLAINING else f"{facet.label} {text}"


def describe(constraint: Constraint, profile: Profile) -> str:
    facet, op = profile.facet(constraint.attribute), constraint.op
    if constraint.attribute in (SIMILAR, FITS):
        return (
            f"{'like' if constraint.attribute == SIMILAR else 'compatible with'} the {shortened(constraint.values[0])}"
        )
    if constraint.attribute in _OF_NO_COLUMN:
        return _OF_NO_COLUMN[constraint.attribute].format(shortened(constraint.values[0]) if constraint.values else "")
    if constraint.attribute == INGREDIENT and constraint.is_exclusion:
        return f"no {joined(constraint.values, 'or')}"
    if op in (*LEANINGS, *SORTS):
        return _direction(op, facet)
    if constraint.amount is not None:
        return _amount(constraint.amount, constraint, facet, profile.currency)
    if facet.kind is Kind.BOOLEAN and constraint.values:
        return facet.label if constraint.names(YES) != constraint.is_exclusion else f"no {facet.label}"
    if facet.name == USE_CASE:
        return f"{'not ' * constraint.is_exclusion}for {joined(constraint.values)}"
    named = _labelled(joined(constraint.values, "or"), facet) if constraint.values else facet.label
    if constraint.is_exclusion:
        return f"{'no' if facet.name in _SELF_EXPLAINING else 'not'} {named}"
    return _RANKING.get(op, "{}").format(named)


def describe_in(language: Language, constraint: Constraint, profile: Profile) -> str:
    """Outside English, in the catalog's own words, and signs where the language's file has none: "RAM ≥ 16 GB"."""
    facet, sign = profile.facet(constraint.attribute), _SYMBOLS.get(constraint.op)
    if language.is_english or sign is None or facet.kind is Kind.BOOLEAN:
        return describe(constraint, profile)
    if constraint.attribute in (SALE, TAG):
        return "%" if constraint.attribute == SALE else constraint.values[0]
    if constraint.is_exclusion:
        return language.say("words.without", name=language.joined(map(shortened, constraint.values), "or"))
    if constraint.amount is None:
        return f"{sign} {language.joined(map(shortened, constraint.values), 'or') or facet.label}".strip()
    if facet.name == PRICE:
        price = show_money(constraint.amount, profile.currency)
        return language.say("words.up_to", price=price) if sign in ("", "≤") else f"{sign} {price}"
    amount = show_quantity(float(constraint.amount), constraint.unit or (facet.unit.symbol if facet.unit else ""))
    return " ".join(filter(None, (facet.label, sign, amount)))


def tag_of(title: str, place: int) -> str:
    """A product's short name in a sentence."""
    return f"#{place}" if place else f"the {shortened(title, 40)}"


def _direction(op: Op, facet: Facet) -> str:
    high = op in (Op.HIGH, Op.HIGHEST)
    quality = facet.concept.high if high else facet.concept.low
    if op in SORTS:
        return f"{quality.most[0] if quality.most else ('most ' if high else 'least ') + facet.label} first"
    return quality.says or f"{'plenty of' if high else 'little'} {facet.label}"


def _amount(amount: Decimal, constraint: Constraint, facet: Facet, currency: str) -> str:
    if facet.name == PRICE:
        return _PRICING[constraint.op] + show_money(amount, currency)
    unit = unit_named(constraint.unit) if constraint.unit else facet.unit
    shown, comparing = quantity(float(amount), unit.symbol if unit else "", facet), _COMPARING.get(constraint.op, "")
    label = f"{facet.label} "
    return label + comparing + shown.removeprefix(label) if shown.startswith(label) else comparing + shown


def preferences(constraints: Iterable[Constraint], profile: Profile) -> list[Preference]:
    """Constraints as a Turn reports them. "Around $800" is reported as the ceiling that it sets."""
    return [_preference(constraint, describe(constraint, profile)) for constraint in constraints]


def all_preferences(memory: Memory, profile: Profile) -> list[Preference]:
    """With each need of a set."""
    needs = (
        Preference(attribute="need", op="=", value=own.kind, hard=True, text=need_text(own, profile))
        for own in memory.needs
    )
    return [*preferences(memory.ledger.in_force, profile), *needs]


def need_text(need: Need, profile: Profile, language: Language = ENGLISH) -> str:
    wanted = ", ".join(describe_in(language, own, profile) for own in need.constraints)
    return f"{need.kind} ({wanted})" if wanted else need.kind


def _preference(constraint: Constraint, text: str) -> Preference:
    op, values = _SIGNS.get(constraint.op, constraint.op.value), constraint.values
    value = constraint.amount if not values else values[0] if len(values) == 1 else list(values)
    if constraint.hard and constraint.ceiling is not None and constraint.op is not Op.BELOW:
        op, value = "<=", constraint.ceiling
    return Preference(
        attribute=constraint.attribute, op=op, value=value, hard=constraint.hard, unit=constraint.unit, text=text
    )


def with_contact(words: str, contact: str) -> str:
    return f"{words}: {contact}" if contact else f"{words}."
