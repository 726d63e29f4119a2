"""Which of a WooCommerce export's columns is which, in whatever language its headers are."""

import re
from itertools import islice

from shelftalk.importers.sheet import Sheet
from shelftalk.text.files import bundled, listed

BARCODE = "GTIN"
_TYPES = re.compile(r"(simple|variable|variation|grouped|external)(, \w+)*")
_MEASURE = re.compile(r"[^()]+ \((?:kg|g|lbs|oz|m|cm|mm|in|yd|кг|г|см|мм)\)", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"attribu|atribu|atrybu|eigenschap|egenskap", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
# A whole export has its columns in one order. Some came in later versions, so these count from the first measure,
# or from the name.
_FROM_THE_MEASURES = {-2: "Backorders allowed?", -1: "Sold individually?", 6: "Sale price", 7: "Regular price"} | {
    8: "Categories", 9: "Tags", 11: "Images", 14: "Parent", 18: "External URL",
}  # fmt: skip
_FROM_THE_NAME = {0: "Name", 1: "Published", 3: "Visibility in catalog", 4: "Short description", 5: "Description"} | {
    6: "Date sale price starts", 7: "Date sale price ends", 8: "Tax status", 10: "In stock?", 11: "Stock",
}  # fmt: skip


def headers_of(sheet: Sheet) -> dict[str, str]:
    """By their English names; empty for one that the file lacks."""
    named = {name: sheet.header(name, *listed(others)) for name, others in bundled("columns")["woocommerce"].items()}
    named[BARCODE] = next((header for header in sheet.headers if header.upper().startswith(BARCODE)), "")
    return named if named["Regular price"] == sheet.header("Regular price") != "" else named | _by_place(sheet)


def has_its_types(sheet: Sheet, header: str) -> bool:
    """They are never translated."""
    return all(_TYPES.fullmatch(row.cells.get(header, "")) for row in islice(sheet.rows, 5))


def measures_of(sheet: Sheet) -> dict[str, str]:
    """Each header's English name, where all four are there to be told by their order."""
    found = [header for header in sheet.headers if _MEASURE.fullmatch(header)]
    names = ("Weight", "Length", "Width", "Height")
    if len(found) != len(names) or all(header.title().startswith(names) for header in found):
        return {header: header for header in found}
    return {header: f"{name} ({header.rpartition('(')[2]}" for header, name in zip(found, names, strict=True)}


def attribute_columns(sheet: Sheet) -> list[list[str]]:
    """For each attribute: its name, its values, whether it is visible, and whether it is global."""
    if sheet.header("Attribute 1 name"):
        parts = ("name", "value(s)", "visible", "global")
        every = ([sheet.header(f"Attribute {n} {part}") for part in parts] for n in range(1, 200))
        return [columns for columns in every if columns[0]]
    numbered = [header for header in sheet.headers if _NUMBER.search(header) and ":" not in header]
    named = [header for header in numbered if _ATTRIBUTE.search(header)]
    groups: dict[str, list[str]] = {}
    for header in named or numbered:
        groups.setdefault(_NUMBER.findall(header)[0], []).append(header)
    return [[*own, "", ""][:4] for own in groups.values() if (len(own) > 1 if named else len(own) in (4, 5))]


def _by_place(sheet: Sheet) -> dict[str, str]:
    headers, measures = sheet.headers, list(measures_of(sheet))
    if len(measures) != 4 or len(headers) < 38 or not has_its_types(sheet, headers[1]):
        return {}
    name, weight = 3 + ("GTIN" in headers[3]), headers.index(measures[0])
    if weight - name not in (14, 15) or weight + max(_FROM_THE_MEASURES) >= len(headers):
        return {}
    places = {0: "ID", 1: "Type", 2: "SKU"} | {name + n: own for n, own in _FROM_THE_NAME.items()}
    return {
        own: headers[at] for at, own in (places | {weight + n: own for n, own in _FROM_THE_MEASURES.items()}).items()
    }
