"""`--merge`: applies a partial file, such as prices and stock alone, to the products that the store has."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from shelftalk.errors import FileError
from shelftalk.importers.cells import split_list
from shelftalk.importers.columns import assign_roles, is_ignored
from shelftalk.importers.formats import table
from shelftalk.importers.prices import PriceStyle
from shelftalk.importers.rows import Piece, Row, UnusableRow
from shelftalk.importers.scratch import Pile, Scratch
from shelftalk.importers.sheet import Sheet
from shelftalk.importers.staging import Products
from shelftalk.products import Product, Variant

_KEYS = ("sku", "id", "title")  # a row is matched by the first of these that it has


@dataclass
class Patches:
    """A plain table's rows, each under the SKU, id or title that it names. An empty cell changes nothing."""

    sheet: Sheet
    style: PriceStyle
    rows: Pile[Row]
    used: Pile[bool]

    @classmethod
    def read(cls, sheet: Sheet) -> "Patches":
        flat, rows = table.flat_rows(sheet), Pile[Row](sheet.scratch)
        sheet.columns = assign_roles(sheet.headers, sheet.mapping.columns)
        if not any(role in sheet.columns for role in _KEYS):
            found = ", ".join(header[:40] for header in sheet.headers[:30])
            raise FileError(f"{sheet.name} has no id, SKU or title to match on (found: {found}). Pass --map id=COLUMN.")
        for row in flat:
            key = next(filter(None, (row.cells.get(sheet.columns.get(role, ""), "") for role in _KEYS)), "")
            rows.add(row, key.removeprefix("'"))
        return cls(sheet, table.read_style(sheet, flat), rows, Pile[bool](sheet.scratch))

    def applied(self, product: Product) -> Product | None:
        """None for a product that the file withdraws."""
        keys = dict.fromkeys((product.id, product.title, *(variant.id for variant in product.variants)))
        for key, row in [(own, row) for own in keys for row in self.rows.under(own)]:
            cells = {header: text for header, text in row.cells.items() if not is_ignored(header)}
            parts, attributes = table.split_cells(cells, self.sheet.columns)
            named = [v for v in product.variants if v.id == key] or product.variants
            chosen = [v for v in named if all(v.options.get(name, text) == text for name, text in attributes.items())]
            if not chosen or (key != parts.get("id") and parts.get("id") not in (None, "", product.id)):
                continue
            self.used.add(True, str(row.line))
            with self.sheet.reading(row.line):
                kept = (
                    v if v not in chosen else self._variant(v, cells, parts)
                    for v in product.variants
                    if not (v in chosen and table.is_unpublished(parts))
                )
                product = _detailed(replace(product, variants=tuple(kept)), parts, attributes)
        return product if product.variants else None

    def _variant(self, variant: Variant, cells: dict[str, str], parts: dict[str, str]) -> Variant:
        regular, sale, former, _ = (parts.get(role, "") for role in table.PRICES)
        if regular or sale:
            priced = self.style.priced(regular, sale, former)
            variant = replace(variant, price=priced.price, list_price=priced.list_price, price_from=priced.price_from)
        if any(cells.get(self.sheet.columns.get(role, "")) for role in ("stock", "available")):
            stock, available = table.stock_of(cells, self.sheet.columns)
            variant = replace(variant, stock=stock if stock is not None else variant.stock or None, available=available)
        return variant

    def new_pieces(self) -> Iterator[Piece]:
        for row in (row for row in self.rows if not self.used.has(str(row.line))):
            with self.sheet.reading(row.line):
                if not all(row.cells.get(self.sheet.columns.get(role, "")) for role in ("title", "price")):
                    raise UnusableRow("no product to match, and no title and price to make one")
                yield table.row_piece(row, self.sheet, self.style)


def _detailed(product: Product, parts: dict[str, str], attributes: dict[str, str]) -> Product:
    options = {name for variant in product.variants for name in variant.options}
    changed = {field: text for field, text in table.details(parts).items() if text}
    return replace(
        product,
        variants=product.variants,
        attributes=product.attributes | {name: text for name, text in attributes.items() if name not in options},
        tags=split_list(parts.get("tags", "")) or product.tags,
        **changed,
    )


def patched(products: Iterable[Product], patches: list[Patches], scratch: Scratch) -> Pile[Product]:
    kept = Pile[Product](scratch)
    for product in products:
        current: Product | None = product
        for own in patches:
            current = current and own.applied(current)
        if current:
            kept.add(current, current.id)
    return kept


def overlaid(old: Pile[Product], new: Products, scratch: Scratch) -> Pile[Product]:
    """The old products in their order, with the new ones' variants put in, and then the products that are new."""
    merged = Pile[Product](scratch)
    for product in old:
        for update in new.under(product.id):
            variants = {variant.id: variant for variant in (*product.variants, *update.variants)}
            product = replace(update, variants=tuple(variants.values()))
        merged.add(product, product.id)
    for product in new:
        if not old.has(product.id):
            merged.add(product, product.id)
    return merged
