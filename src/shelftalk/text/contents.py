"""Whether a product contains a thing, is free of it, or does not say."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum, auto

from shelftalk.products import Product
from shelftalk.text.composition import composition_in, is_whole
from shelftalk.text.denials import Stance, has_any, phrases, stance_on, tokens_of
from shelftalk.text.excerpts import ALLERGENS, INGREDIENTS, Excerpt, excerpts_of, section_named
from shelftalk.text.substances import Thing
from shelftalk.text.word_caches import word_cache
from shelftalk.text.words import Terms, terms

_tokens = word_cache(8192)(tokens_of)
_CUT_SHORT = re.compile(r"(\.\.\.|…|,)\s*$")


class Verdict(StrEnum):
    CONTAINS = auto()
    FREE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Contents:
    verdict: Verdict
    excerpt: Excerpt | None = None  # what it rests on
    is_by_its_list: bool = False  # it is free only in that a full list lacks it


def contents_of(product: Product, thing: Thing, *, with_options: bool = True) -> Contents:
    """One mention outweighs any number of denials, unless it is only the aisle, the kind of dish or a serving idea."""
    aisle = Excerpt(product.category.rpartition(">")[2])
    options = (text for own in product.variants for text in own.options.values() if with_options)
    labels = list(map(Excerpt, dict.fromkeys((product.title, *product.tags))))
    excerpts = [*excerpts_of(product), *map(Excerpt, dict.fromkeys(options)), *labels, aisle]
    excerpts.sort(key=lambda own: own.section != INGREDIENTS)
    claim = family_claim = doubt = passing = None
    for excerpt in excerpts:
        tokens = _as_a_statement(_tokens(excerpt.labelled))
        for name, stance in _mentions(tokens, thing):
            is_of_its_family = name in thing.families
            is_a_dish = excerpt in labels and name not in thing.proper
            if stance is Stance.PRESENT and (excerpt is aisle or is_a_dish or _is_in_passing(excerpt, tokens)):
                passing = passing or (None if is_of_its_family else excerpt)
            elif stance is Stance.PRESENT and (not is_of_its_family or has_any(tokens, "traces")):
                return Contents(Verdict.CONTAINS, excerpt)
            elif stance is Stance.PRESENT:
                doubt = doubt or excerpt
            elif stance is Stance.ABSENT and name in thing.own:
                claim = claim or excerpt
            elif stance is Stance.ABSENT and is_of_its_family:
                family_claim = family_claim or excerpt
        if not family_claim and _implies_it_is_free(tokens, thing):
            family_claim = excerpt
    if claim or doubt or family_claim:
        return Contents(Verdict.UNKNOWN if doubt and not claim else Verdict.FREE, claim or doubt or family_claim)
    return _by_its_list(product, thing, excerpts, passing)


def _by_its_list(product: Product, thing: Thing, excerpts: list[Excerpt], passing: Excerpt | None) -> Contents:
    """For a thing that the listing mentions at most in `passing`."""
    whole = _whole_composition(excerpts) if thing.is_a_material else None
    whole = whole or full_list(product)
    if whole:
        return Contents(Verdict.FREE, whole, is_by_its_list=True)
    return Contents(Verdict.CONTAINS if passing else Verdict.UNKNOWN, passing)


def _is_in_passing(excerpt: Excerpt, tokens: Terms) -> bool:
    """ "Stir through pasta", "a swap for peanut butter"."""
    is_of_its_contents = excerpt.section in (INGREDIENTS, ALLERGENS) or has_any(tokens, "traces")
    return has_any(tokens, "in_passing") and not is_of_its_contents and not has_any(tokens, "additions")


def full_list(product: Product) -> Excerpt | None:
    """Of its ingredients."""
    has_a_column = any(section_named(name) == INGREDIENTS for name in product.attributes)
    if not (has_a_column or "ngredient" in (text := product.description.lower()) or "inci" in text):
        return None
    lists = [own for own in excerpts_of(product) if own.section == INGREDIENTS]
    is_partial = any(
        has_any(terms(own.labelled), "partial") or _CUT_SHORT.search(own.text) for own in lists[-1:] + lists[:1]
    )
    return lists[0] if lists and not is_partial and len(terms(lists[0].labelled)) > 1 else None


def _whole_composition(excerpts: list[Excerpt]) -> Excerpt | None:
    return next((own for own in excerpts if is_whole(composition_in(own.text))), None)


def _as_a_statement(tokens: Terms) -> Terms:
    """ "Gluten free: no" says gluten, and "contains nuts: no" says no nuts."""
    if tokens[-2:-1] != (":",) or tokens[-1:] not in phrases("yes") | phrases("no"):
        return tokens
    subject = tuple(own for own in tokens[:-2] if own not in ("free", "contain", "is", "has", "from", "of"))
    is_absent = ("free" in tokens) == (tokens[-1:] in phrases("yes"))
    return ("no", *subject) if is_absent else subject


def _mentions(tokens: Terms, thing: Thing) -> Iterator[tuple[Terms, Stance]]:
    words = [at for at, token in enumerate(tokens) if token != ")"]  # "(Shea) Butter"
    bare, taken = tuple(tokens[at] for at in words), 0
    for at, word in enumerate(bare):
        found = [own for own in _starting_with(thing).get(word, ()) if bare[at : at + len(own)] == own]
        name = found[0] if found else (word,) if thing.is_within(word) else ()
        if not name or (at < taken and name not in thing.names) or (at < taken and _is_exempt(bare, at, thing)):
            continue
        taken = max(taken, at + len(name))
        if name in thing.kin:
            taken += 1  # "macadamia nuts" speaks of no other nut
        elif name not in thing.own and any(
            bare[n + 1] == "free" and (bare[n],) in thing.own for n in range(max(0, at - 3), at - 1)
        ):
            continue  # "gluten-free oat flour"
        elif name not in thing.but_not:
            yield name, stance_on(tokens, words[at], words[at + len(name) - 1] + 1)


def _is_exempt(tokens: Terms, at: int, thing: Thing) -> bool:
    """It is part of a longer name that has been dealt with."""
    names = (own for own in (*thing.but_not, *thing.names) if tokens[at] in own[1:])
    return any(tokens[max(0, at - own.index(tokens[at], 1)) :][: len(own)] == own for own in names)


@word_cache(64)
def _starting_with(thing: Thing) -> dict[str, list[Terms]]:
    """The longest first."""
    found: dict[str, list[Terms]] = {}
    for name in sorted(filter(None, thing.names | thing.families | thing.kin | thing.but_not), key=len, reverse=True):
        found.setdefault(name[0], []).append(name)
    return found


def _implies_it_is_free(tokens: Terms, thing: Thing) -> bool:
    """ "Vegan", unless that is doubted, or said of one part: "vegan leather"."""
    for own in thing.free_if:
        for at in (at for at in range(len(tokens)) if tokens[at : at + len(own)] == own):
            after = tokens[at + len(own) :][:1]
            is_denied = has_any(tokens[:at], "doubts") or has_any(tokens[:at], "short_openers")
            if (
                not is_denied
                and not has_any(tokens, "alternatives")
                and (not after or after[0] in (*",.&", "and") or own != ("vegan",))
            ):
                return True
    return False
