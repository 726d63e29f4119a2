"""What the rules are sure of: clauses that have one of a few plain forms, with every word accounted for."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from shelftalk.catalog_db.profile import Profile
from shelftalk.products import BRAND, CATEGORY, PRICE
from shelftalk.state.constraints import Constraint, Op
from shelftalk.text.currencies import currencies_named
from shelftalk.text.files import word_list
from shelftalk.text.words import fold, terms

LONGEST_CLAUSE = 80
_CLAUSE_END = re.compile(r"[,;.!](?:\s+|$)|\n| and ")
_SLOTS = {
    "money": r"(?P<sign>[$€£₹])(?P<amount>\d{1,3}(?:,\d{3}){1,2}|\d{1,9}(?:\.\d\d)?)",
    "brand": r"(?P<brand>[\w &'-]+?)",
    "kind": r"(?P<kind>[\w '-]+?)",
}


@dataclass(frozen=True)
class Sure:
    constraints: tuple[Constraint, ...] = ()  # ceilings and exclusions
    is_whole: bool = False  # every clause of the message is plain


def sure_of(message: str, profile: Profile) -> Sure:
    read = [_read(clause.strip(), profile) for clause in _CLAUSE_END.split(fold(message)) if clause.strip()]
    constraints = [constraint for own in read for constraint in own or ()]
    if sum(own.attribute == PRICE for own in constraints) > 1:  # each may be for another thing
        return Sure(tuple(own for own in constraints if own.attribute != PRICE))
    return Sure(tuple(constraints), bool(read) and None not in read)


@cache
def _forms() -> list[re.Pattern[str]]:
    openings, closings = ("|".join(word_list(f"plain_forms.{name}")) for name in ("openings", "closings"))
    forms = (form for kind in ("ceiling", "exclusion", "other") for form in word_list(f"plain_forms.{kind}"))
    return [re.compile(f"(?:(?:{openings}) )*{form.format(**_SLOTS)}(?: (?:{closings}))?") for form in forms]


def _read(clause: str, profile: Profile) -> list[Constraint] | None:
    """None if it is not plain."""
    for form in _forms() if len(clause) <= LONGEST_CLAUSE else ():
        slots = found.groupdict() if (found := form.fullmatch(clause)) else None
        if slots is None or ("kind" in slots and not _is_a_kind(slots["kind"], profile)):
            continue
        if "brand" in slots:
            brands = (own.text for own in profile.facet(BRAND).values if fold(own.text) == slots["brand"])
            if brand := next(brands, None):
                return [Constraint(attribute=BRAND, op=Op.IS_NOT, values=(brand,))]
        elif "amount" not in slots:
            return []
        elif profile.currency in currencies_named(slots["sign"]):
            return [Constraint(attribute=PRICE, op=Op.AT_MOST, amount=Decimal(slots["amount"].replace(",", "")))]
    return None


def _is_a_kind(text: str, profile: Profile) -> bool:
    kinds = (profile.sole_kind, *(value.leaf for value in profile.facet(CATEGORY).values))
    return bool(terms(text)) and terms(text) in map(terms, kinds)
