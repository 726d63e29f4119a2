"""XML feeds, RSS or Atom, an item at a time. Entities are refused, and nothing that a file names is fetched."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from shelftalk.errors import FileError
from shelftalk.importers import limits
from shelftalk.importers.cells import cleaned
from shelftalk.importers.rows import Row

_ITEMS = ("item", "entry", "product")
_GOOGLE = "base.google.com/"
_PROSE = ("description", "summary", "content")
_REPEATED = ("product_highlight", "product_type", "additional_image_link", "variant_option")
FIELD_PARTS = {  # joined as a table has them
    "variant_option": ("name", "value"),
    "subscription_cost": ("period", "period_length", "amount"),
    "installment": ("months", "amount"),
}


def feed_rows(name: str, file: IO[bytes]) -> Iterator[Row]:
    file.seek(0)
    file.seek(len(head := file.read(4096)) - len(head.lstrip()))  # a blank line before the declaration is common
    open_elements: list[Element] = []
    place = 0
    try:
        for event, element in iterparse(file, ("start", "end")):
            if event == "start":
                open_elements.append(element)
                if len(open_elements) > limits.NESTING:
                    raise limits.past_limit(name, "its nesting", limits.NESTING, "levels")
                continue
            open_elements.pop()
            if not open_elements or any(_name(outer) in _ITEMS for outer in open_elements):
                continue
            if _name(element) in _ITEMS:
                place += 1
                yield Row(place, cleaned(_fields(element), f"{name}, item {place}"))
            open_elements[-1].remove(element)
    except DefusedXmlException as error:
        raise FileError(f"{name} declares XML entities, which are never expanded. Export it without them.") from error
    except (ParseError, LookupError, ValueError) as error:
        raise FileError(f"{name} is not valid XML ({error}). Export it again.") from error


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower()


def _fields(item: Element) -> dict[str, str]:
    """A field with parts of its own, such as the shipping with its price, is not the product's."""
    fields, details = dict[str, str](), list[str]()
    for child in sorted(item, key=lambda child: _GOOGLE not in child.tag):  # `g:id` comes before Atom's own `id`
        name, parts = _name(child), {_name(part): part.text or "" for part in child}
        if "attribute_name" in parts:
            quoted = (parts.get(f"attribute_{part}", "").replace('"', '""') for part in ("name", "value"))
            details.append(':"{}":"{}"'.format(*quoted))
        elif name.startswith("structured_") and parts:
            fields.setdefault(name, parts.get("content", ""))
        elif (not parts or name in (*_PROSE, *FIELD_PARTS)) and child.get("rel", "alternate") == "alternate":
            name = "description" if name in _PROSE else name
            joined = ":".join(parts.get(part, "").strip() for part in FIELD_PARTS.get(name, ())) if parts else ""
            text = joined or " ".join(child.itertext()) or child.get("href", "")
            fields[name] = (
                f"{fields[name]} | {text}" if name in _REPEATED and name in fields else fields.get(name) or text
            )
    return fields | ({"product_detail": ",".join(details)} if details else {})
