"""From a product and a choice of its options to one variant that can be bought, or to what stands in the way."""

from collections.abc import Mapping
from dataclasses import replace

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.products import CATEGORY, SIMILAR
from shelftalk.search.conditions import criterion_for
from shelftalk.state.constraints import Constraint
from shelftalk.state.ledger import Want
from shelftalk.state.memory import Memory
from shelftalk.tools.context import ToolContext
from shelftalk.tools.options import Selection, having, values_of
from shelftalk.tools.outcomes import Match, OptionNeeded, Results
from shelftalk.tools.search import SearchCall, search

SUBSTITUTES = 2


def pick_variant(
    item: Item, selection: Selection, usual: Mapping[str, str], memory: Memory, shelf: Shelf
) -> Item | OptionNeeded:
    """An option comes from the selection, else from `usual`, else from the constraints. It is never guessed."""
    variants, chosen = shelf.variants_of(item.product.id), selection.chosen
    left = [own for own in variants if own.in_stock]
    if not left:
        return OptionNeeded(item, "sold_out", substitutes=substitutes(item, chosen, memory, shelf))
    if selection.unknown and item.variant.options:
        needed = OptionNeeded(item, "unknown_option", ((" ".join(selection.unknown),),), left)
        return _asking(needed, left, variants, shelf)
    kept = {option: {text} for option, text in usual.items() if option not in chosen}
    fitting = having(variants, chosen | kept) or having(variants, chosen)
    fitting = _as_constrained(fitting, set(chosen), memory, shelf)
    if not (to_be_had := [own for own in fitting if own.in_stock]):
        asked = tuple(tuple(sorted(texts)) for texts in chosen.values())
        needed = OptionNeeded(item, "option_sold_out" if fitting else "not_made", asked, left)
        return _asking(replace(needed, substitutes=substitutes(item, chosen, memory, shelf)), left, variants, shelf)
    needed = _asking(OptionNeeded(item, "unchosen", left=to_be_had), to_be_had, fitting, shelf)
    return needed if needed.option else to_be_had[0]


def _as_constrained(variants: list[Item], settled: set[str], memory: Memory, shelf: Shelf) -> list[Item]:
    """A shopper who searched in size 9 is not asked for a size again."""
    for constraint in memory.ledger.in_force:
        is_open = shelf.profile.facet(constraint.attribute).attribute.option and constraint.attribute not in settled
        if is_open and constraint.hard and (criterion := criterion_for(constraint, shelf)):
            variants = [item for item in variants if shelf.arrays.meeting(criterion)[item.key]] or variants
    return variants


def _asking(needed: OptionNeeded, left: list[Item], among: list[Item], shelf: Shelf) -> OptionNeeded:
    """About the first option on which these variants differ, even if only one of its values is left."""
    names = dict.fromkeys(name for item in among for name in item.variant.options)
    differing = [shelf.profile.facet(name) for name in names if len(values_of(among, name)) > 1]
    if not (facet := max(differing, key=lambda facet: facet.concept.personal, default=None)):
        return needed
    return replace(needed, option=facet, answers=tuple(sorted(values_of(left, facet.name), key=facet.place_of)))


def substitutes(item: Item, chosen: dict[str, set[str]], memory: Memory, shelf: Shelf) -> list[Match]:
    """The most alike of its kind, in the size that was asked for, under the ceiling and the exclusions in force."""
    like = Constraint(attribute=SIMILAR, values=(item.product.title,), product=item.product.id, hard=False)
    wanted = [c for c in memory.ledger.in_force if c.never_relaxed]
    sizes = {name: texts for name, texts in chosen.items() if shelf.profile.facet(name).concept.personal}
    wanted += [Constraint(attribute=name, values=tuple(sorted(texts))) for name, texts in sizes.items()]
    if kind := item.facts.get(CATEGORY, "").rpartition(">")[2].strip():
        wanted.append(Constraint(attribute=CATEGORY, values=(kind,)))
    _, outcomes = search(SearchCall(), ToolContext(Memory().edited(*map(Want, (*wanted, like))), shelf, SUBSTITUTES))
    return [match for own in outcomes if isinstance(own, Results) for match in own.products if not match.missed]
