"""From a product and the shopper's words to one variant that can be bought, or to what stands in the way."""

from collections.abc import Mapping

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.interpreters.rules.options import chosen_options, having
from shelftalk.products import CATEGORY, SIMILAR
from shelftalk.replies.phrases import joined
from shelftalk.replies.shopping import name_of, values_of, what_is_left
from shelftalk.search.conditions import criterion_for
from shelftalk.state.constraints import Constraint
from shelftalk.state.ledger import Want
from shelftalk.state.memory import Memory
from shelftalk.state.outcomes import Notice, Results
from shelftalk.state.turn import Card, Question
from shelftalk.text.words import Terms
from shelftalk.tools.preferences import edit
from shelftalk.tools.search import search

SUBSTITUTES = 2


def pick_variant(item: Item, words: Terms, memory: Memory, shelf: Shelf, usual: Mapping[str, str]) -> Item | Notice:
    """An option comes from the words, else from `usual`, else from the shopper's constraints. It is never guessed."""
    variants, name = shelf.variants_of(item.product.id), name_of(item, options=False)
    chosen, unread = chosen_options(words, variants, shelf.profile)
    left = [own for own in variants if own.in_stock]
    if not left:
        return _sold_out(f"Sorry, the {name} is sold out.", item, chosen, memory, shelf)
    if unread and item.variant.options:
        text = f"The {name} is not available in “{' '.join(unread)}”. In stock: {what_is_left(left)}."
        return Notice(text, _question(left, variants, shelf))
    kept = {option: {text} for option, text in usual.items() if option not in chosen}
    fitting = having(variants, chosen | kept) or having(variants, chosen)
    fitting = _as_constrained(fitting, set(chosen), memory, shelf)
    if not (to_be_had := [own for own in fitting if own.in_stock]):
        asked = joined(joined(sorted(texts), "or") for texts in chosen.values())
        state = "sold out" if fitting else "not available"
        text = f"The {name} is {state}{f' in {asked}' if asked else ''}. Still in stock: {what_is_left(left)}."
        notice = _sold_out(text, item, chosen, memory, shelf)
        return Notice(notice.text, _question(left, variants, shelf), notice.cards)
    if len(fitting) > 1 and (question := _question(to_be_had, fitting, shelf)):
        return Notice(f"For the {name}:", question)
    return to_be_had[0]


def _as_constrained(variants: list[Item], settled: set[str], memory: Memory, shelf: Shelf) -> list[Item]:
    """A shopper who searched in size 9 is not asked for a size again."""
    for constraint in memory.ledger.in_force:
        is_open = shelf.profile.facet(constraint.attribute).attribute.option and constraint.attribute not in settled
        if is_open and constraint.hard and (criterion := criterion_for(constraint, shelf)):
            variants = [item for item in variants if shelf.arrays.meeting(criterion)[item.key]] or variants
    return variants


def _question(left: list[Item], among: list[Item], shelf: Shelf) -> Question | None:
    """About the first option on which these variants differ, even if only one of its values is left."""
    names = dict.fromkeys(name for item in among for name in item.variant.options)
    open_ = [shelf.profile.facet(name) for name in names if len(values_of(among, name)) > 1]
    if not (facet := max(open_, key=lambda facet: facet.concept.personal, default=None)):
        return None
    options = sorted(values_of(left, facet.name), key=facet.place_of)
    text = f"Which {facet.label} would you like: {joined(options, 'or')}?"
    only = f"The only {facet.label} left is {options[0] if options else ''}. Would you like that?"
    return Question(attribute=facet.name, text=text if len(options) != 1 else only, options=options)


def _sold_out(text: str, item: Item, chosen: dict[str, set[str]], memory: Memory, shelf: Shelf) -> Notice:
    cards = substitutes(item, chosen, memory, shelf)
    return Notice(f"{text} Similar, and in stock:" if cards else text, cards=cards)


def substitutes(item: Item, chosen: dict[str, set[str]], memory: Memory, shelf: Shelf) -> list[Card]:
    """The most alike of its kind, in the size that was asked for, under the ceiling and the exclusions in force."""
    like = Constraint(attribute=SIMILAR, values=(item.product.title,), product=item.product.id, hard=False)
    wanted = [c for c in memory.ledger.in_force if c.never_relaxed]
    sizes = {name: texts for name, texts in chosen.items() if shelf.profile.facet(name).concept.personal}
    wanted += [Constraint(attribute=name, values=tuple(sorted(texts))) for name, texts in sizes.items()]
    if kind := item.facts.get(CATEGORY, "").rpartition(">")[2].strip():
        wanted.append(Constraint(attribute=CATEGORY, values=(kind,)))
    _, outcomes = search(edit(Memory(), *map(Want, (*wanted, like))), shelf, limit=SUBSTITUTES)
    return [card for own in outcomes if isinstance(own, Results) for card in own.products if not card.unmet]
