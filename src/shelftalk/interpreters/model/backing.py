"""Whether the shopper's words back the loosening of a ceiling or an exclusion. No language is favoured."""

import re
from decimal import Decimal
from itertools import combinations

from shelftalk.catalog_db.profile import Profile
from shelftalk.products import BRAND, FEATURE, INGREDIENT
from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.memory import Memory
from shelftalk.text.figures import figures_said
from shelftalk.text.languages import languages
from shelftalk.text.quotations import names
from shelftalk.tools.outcomes import Loosened

MOST_AMOUNTS = 8
LARGEST_COUNT = 10  # "the first one" and "add 2" name no budget


def still_holds(old: Constraint, memory: Memory) -> bool:
    attributes = (FEATURE, INGREDIENT) if old.attribute == FEATURE else (old.attribute,)  # as `avoid` may file it
    now = [new for new in memory.ledger.in_force if new.never_relaxed and new.attribute in attributes]
    if old.product:
        return any(new.product == old.product for new in now)
    if old.ceiling is None:
        return all(any(new.names(value) for new in now) for value in old.values)
    ceilings = [(new.ceiling, new.op is not Op.BELOW) for new in now if new.ceiling is not None]
    return any(ceiling <= (old.ceiling, old.op is not Op.BELOW) for ceiling in ceilings)


def loosened(before: Memory, after: Memory) -> Loosened:
    lifted = tuple(old for old in before.ledger.in_force if old.never_relaxed and not still_holds(old, after))
    ceilings = (new for new in after.ledger.in_force if new.never_relaxed and new.ceiling is not None)
    return Loosened(lifted, next(ceilings, None) if any(old.ceiling is not None for old in lifted) else None)


def has_the_amount(words: str, amount: Decimal | None, old: Constraint | None = None) -> bool:
    """It is within a figure that they give, or the sum of two, or the old ceiling raised by one."""
    given = [own for figure in figures_said(words) if not figure.unit for own in figure.readings][:MOST_AMOUNTS]
    shares = [
        own for figure in figures_said(words) if figure.unit and figure.unit.symbol == "%" for own in figure.readings
    ]
    reached = [*given, *(one + other for one, other in combinations(given, 2))]
    if old and old.amount is not None:
        reached += [*(old.amount + own for own in given), *(old.amount * (1 + own / 100) for own in shares)]
    return amount is not None and (amount in reached or any(amount <= own for own in given))


def has_the_name(words: str, constraint: Constraint, called: dict[str, str], profile: Profile) -> bool:
    """Its amount, its value or the main word of that, or what the shopper, the catalog or any language calls it.

    One hidden product has no name that a shopper would use, and showing it again costs nothing.
    """
    facet = profile.facet(constraint.attribute)
    titles = (own for language in languages().values() for own in language.phrases(facet.role or facet.name))
    spellings = (" ".join(own) for value in constraint.values for own in facet.spellings(value))
    heads = (value.split()[0 if facet.name == BRAND else -1].removesuffix("s") for value in constraint.values)
    phrases = (called.get(value, "") for value in constraint.values)
    own_words = (own for phrase in phrases for own in (phrase, *re.findall(r"\w{4,}", phrase)))
    if constraint.product or any(
        names(words, own) for own in (*constraint.values, *spellings, *heads, *own_words, facet.label, *titles)
    ):
        return True
    is_no_count = (constraint.amount or 0) > LARGEST_COUNT
    return any(constraint.amount in own.readings for own in figures_said(words) if own.is_money or is_no_count)
