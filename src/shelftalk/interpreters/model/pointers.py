"""From the ids and names in a model's calls to words that point at exactly those products."""

from shelftalk.catalog_db.shelf import Item
from shelftalk.interpreters.model.known import broken_by, known_ids
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import is_an_option
from shelftalk.interpreters.rules.options import selection_in, selection_named
from shelftalk.interpreters.rules.references import Absent, Pointed, point_at
from shelftalk.replies.placeholders import handle_of
from shelftalk.state.basket import Ids
from shelftalk.state.commands import ChangeCart, Describe, Relate, by_code, by_ids, by_product
from shelftalk.state.needs import THE_SET
from shelftalk.text.quotations import is_quoted
from shelftalk.text.words import terms
from shelftalk.tools.options import having
from shelftalk.tools.picking import Hide

MOST_READ, MOST_NAMESAKES = 5, 3


class InvalidCall(Exception):
    """What the model is told, so that it can try again."""


def _known(which: str, context: Context) -> Ids | None:
    known, name = known_ids(context.memory), which.strip("{} ")
    lines = (line.ids for line in (*context.memory.basket.lines, *context.memory.basket.saved))
    named = (ids for ids in (*lines, *known.values()) if name in (handle_of(*ids), ids[0]) and not name.isdecimal())
    return known.get(name) or next(named, None)


def _items(which: str, context: Context, message: str) -> list[Item]:
    """A name finds what the shopper ruled out only if the shopper gave it."""
    if ids := _known(which, context):
        return list(filter(None, context.shelf.items_by_id([ids])))
    words = by_code(which) if context.shelf.with_code(which) and is_quoted(which, message) else which[:100]
    reference = point_at(words, context) if which.strip() and "@" not in which else Absent(which)
    if isinstance(reference, Absent):
        return []
    items = reference.items if isinstance(reference, Pointed) else reference.candidates[:MOST_NAMESAKES]
    return [own for own in items if is_quoted(which, message) or not broken_by(own, context.memory, context.shelf)]


def pointed_inquiry(command: Describe, context: Context, message: str) -> Describe:
    listed = context.memory.listing.variant_ids
    if not all(1 <= place <= len(listed) for place in command.positions):
        raise InvalidCall(f"positions must be from 1 to {len(listed)}." if listed else "Nothing is listed yet.")
    found = [item.ids for name in command.names[:MOST_READ] for item in _items(name, context, message)]
    if not (ids := [*(listed[place - 1] for place in command.positions), *found]):
        raise InvalidCall("No product here has that id or name. Try search.")
    names = [by_ids(*own) for own in dict.fromkeys(ids)][:MOST_READ]
    asked = {
        "question": command.question[:300],
        "contains": [own[:60] for own in command.contains[:MOST_READ] if terms(own)],
    }
    return Describe(names=names, attributes=command.attributes, aspect=command.aspect).model_copy(update=asked)


def pointed_hiding(command: Hide, context: Context) -> Hide:
    ids = _known(command.which, context) or _one_listed(command.which, context)
    return command.model_copy(update={"which": by_ids(*ids)})


def pointed_relation(command: Relate, context: Context, message: str) -> Relate:
    if ids := _known(command.which, context):
        return command.model_copy(update={"which": by_ids(*ids)})
    if not is_quoted(command.which, message):
        raise InvalidCall("which must be a product's id, or the shopper's own words for it.")
    return command


def pointed_change(command: ChangeCart, context: Context, message: str) -> ChangeCart:
    if command.action in ("show", "empty"):
        return ChangeCart(action=command.action, quote=command.quote)
    if command.action == "add" and command.which == THE_SET:
        return ChangeCart(action="add", which=THE_SET, quote=command.quote)
    basket, ids = context.memory.basket, _known(command.which, context) or _one_listed(command.which, context)
    variants = context.shelf.variants_of(ids[0])
    selection = selection_named(command.options, variants) or selection_in(
        terms(command.options), variants, context.profile
    )
    if any(not is_an_option(word, context.profile) and not is_quoted(word, message) for word in selection.unknown):
        raise InvalidCall("options must be this product's values. describe lists them.")
    lines = [
        line.ids for line in (basket.saved if command.action == "restore" else basket.lines) if line.ids[0] == ids[0]
    ]
    if command.action == "add" or (command.action == "save" and not lines):
        return command.model_copy(update={"which": by_product(*ids)})
    if len(lines) > 1 and command.which.strip("{} ") != handle_of(*ids):
        chosen = [own.ids for own in having(variants, selection.chosen)] if command.action != "change" else lines
        lines = [own for own in lines if own in chosen]
        if len(lines) != 1:
            raise InvalidCall("The cart has several lines of that product. Give the line's id.")
    if not lines:
        raise InvalidCall("That product is not there.")
    return command.model_copy(update={"which": by_ids(*(ids if ids in lines else lines[0]))})


def _one_listed(which: str, context: Context) -> Ids:
    """For "#2" or a name, in place of an id."""
    reference = point_at(f"#{which}" if which.isdecimal() else which[:100], context) if "@" not in which else None
    if not (isinstance(reference, Pointed) and len(reference.items) == 1):
        raise InvalidCall("which must be the id of a product that a tool returned.")
    return reference.items[0].ids
