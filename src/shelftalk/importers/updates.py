"""`--merge`: applies a partial file, such as prices and stock alone, to the products that the store has."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from shelftalk.errors import FileError
from shelftalk.importers.cells import split_list
from shelftalk.importers.formats import table
from shelftalk.importers.rows import Piece, Row, UnusableRow
from shelftalk.importers.sales import Sales
from shelftalk.importers.scratch import Pile, Scratch
from shelftalk.importers.sheet import Sheet
from shelftalk.importers.staging import Products
from shelftalk.products import Product, Variant
from shelftalk.text.words import terms

_KEYS = ("sku", "id", "title")  # a row is matched by the first of these that it has
_DETAILS = ("brand", "category", "description", "url", "image", "more_images", "tags")


@dataclass
class Patches:
    """A plain table's rows, each under the SKU, id or title that it names. An empty cell changes nothing."""

    sheet: Sheet
    sales: Sales
    rows: Pile[Row]
    used: Pile[bool]

    @classmethod
    def read(cls, sheet: Sheet) -> "Patches":
        flat, rows = table.flat_rows(sheet), Pile[Row](sheet.scratch)
        table.choose_columns(sheet)
        if not any(role in sheet.columns for role in _KEYS):
            found = ", ".join(header[:40] for header in sheet.headers[:30])
            raise FileError(f"{sheet.name} has no id, SKU or title to match on (found: {found}). Pass --map id=COLUMN.")
        for row in flat:
            keys = ((role, row.cells.get(sheet.columns.get(role, ""), "").removeprefix("'")) for role in _KEYS)
            rows.add(row, next((f"{role}:{key}" for role, key in keys if key), ""))
        return cls(sheet, table.read_sales(sheet, flat), rows, Pile[bool](sheet.scratch))

    def applied(self, product: Product, store: Products) -> Product:
        """It has no variants left when the file withdraws it."""
        for row, ids in list(self._rows_for(product, store)):
            cells = {header: text for header, text in row.cells.items() if header not in self.sheet.unused}
            parts, attributes = table.split_cells(cells, self.sheet.columns)
            chosen = [v for v in product.variants if v.id in ids and _has_options(v, attributes)]
            if not chosen or parts.get("id") not in (None, "", product.id, *ids):
                continue
            self.used.add(True, str(row.line))
            with self.sheet.reading(row.line):
                left = [v for v in product.variants if v not in chosen or not table.is_hidden(row, self.sheet)]
                variants = tuple(self._variant(v, row, parts) if v in chosen else v for v in left)
                product = _detailed(replace(product, variants=variants), parts, self.sheet.shown(attributes))
        return product

    def _rows_for(self, product: Product, store: Products) -> Iterator[tuple[Row, set[str]]]:
        """Each row with the variants that it names. An id is a variant's only where no product has it."""
        named: dict[str, set[str]] = {}
        for variant in product.variants:
            keys = [f"id:{product.id}", f"title:{product.title}", f"sku:{variant.sku or variant.id}"]
            for key in keys if store.has(variant.id) else [*keys, f"id:{variant.id}"]:
                named.setdefault(key, set()).add(variant.id)
        return ((row, ids) for key, ids in named.items() for row in self.rows.under(key))

    def _variant(self, variant: Variant, row: Row, parts: dict[str, str]) -> Variant:
        if parts.get("price") or parts.get("sale_price"):
            before = variant.list_price or variant.price
            priced = table.priced(parts, self.sales)
            former = priced.list_price if parts.get("price") else before if before > priced.price else None
            variant = replace(
                variant,
                price=priced.price,
                list_price=former,
                price_from=priced.price_from,
                on_request=priced.on_request,
                sale=priced.sale,
            )
        if any(row.cells.get(self.sheet.columns.get(role, "")) for role in table.STOCK):
            stock, available = table.stock_of(row.cells, self.sheet.columns)
            variant = replace(variant, stock=stock if stock is not None else variant.stock or None, available=available)
        return variant

    def new_pieces(self) -> Iterator[Piece]:
        for row in (row for row in self.rows if not self.used.has(str(row.line))):
            with self.sheet.reading(row.line):
                if not all(row.cells.get(self.sheet.columns.get(role, "")) for role in ("title", "price")):
                    raise UnusableRow("no product to match, and no title and price to make one")
                yield table.row_piece(row, self.sheet, self.sales)


def _has_options(variant: Variant, attributes: dict[str, str]) -> bool:
    given = {terms(name): text.lower() for name, text in attributes.items()}
    return all(given.get(terms(name), text.lower()) == text.lower() for name, text in variant.options.items())


def _detailed(product: Product, parts: dict[str, str], attributes: dict[str, str]) -> Product:
    options = {terms(name) for variant in product.variants for name in variant.options}
    changed = {field: text for field, text in table.details(parts).items() if text}
    return replace(
        product,
        variants=product.variants,
        attributes=product.attributes | {name: text for name, text in attributes.items() if terms(name) not in options},
        tags=split_list(parts.get("tags", "")) or product.tags,
        **changed,
    )


def patched(product: Product, patches: list[Patches], old: Products) -> Product:
    for own in patches:
        product = own.applied(product, old)
    return product


def merged(old: Products, patches: list[Patches], scratch: Scratch) -> Pile[Product]:
    kept = Pile[Product](scratch)
    for product in old:
        if (own := patched(product, patches, old)).variants:
            kept.add(own, own.id)
    return kept


def overlaid(old: Products, new: Products, scratch: Scratch, *, has_stock: Callable[[str], bool]) -> Pile[Product]:
    """The old products in their order, with the new ones' variants put in, and then the products that are new."""
    whole = Pile[Product](scratch)
    for product in old:
        whole.add(overlay(product, new, has_stock=has_stock), product.id)
    for product in new:
        if not old.has(product.id):
            whole.add(product, product.id)
    return whole


def overlay(product: Product, new: Products, *, has_stock: Callable[[str], bool]) -> Product:
    for update in new.under(product.id):
        product = _updated(product, update, has_stock=has_stock(product.id))
    return product


def _updated(old: Product, new: Product, *, has_stock: bool) -> Product:
    names = {terms(name): name for variant in old.variants for name in variant.options}
    as_options = {names[terms(name)]: text for name, text in new.attributes.items() if terms(name) in names}
    variants = {variant.id: variant for variant in old.variants}
    for given in new.variants:
        options = as_options | {names.get(terms(name), name): text for name, text in given.options.items()}
        same = next((v for v in old.variants if v.options == options and (options or len(old.variants) == 1)), None)
        variant = replace(given, options=options)
        if same := same or variants.get(given.id):
            counted = variant if has_stock else same
            variant = replace(variant, id=same.id, stock=counted.stock, available=counted.available)
            variant = replace(
                variant,
                image=variant.image or same.image,
                sku=variant.sku or same.sku,
                barcode=variant.barcode or same.barcode,
            )
        variants[variant.id] = variant
    attributes = old.attributes | {name: text for name, text in new.attributes.items() if terms(name) not in names}
    details = {field: getattr(new, field) or getattr(old, field) for field in _DETAILS}
    return replace(new, variants=tuple(variants.values()), attributes=attributes, **details)
