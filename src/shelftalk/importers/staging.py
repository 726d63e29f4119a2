"""Groups the pieces of all files into products, on disk."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from shelftalk.importers import limits
from shelftalk.importers.columns import is_rating
from shelftalk.importers.rows import Piece, Skips
from shelftalk.importers.scratch import Pile, Scratch
from shelftalk.products import Product, Variant
from shelftalk.text.words import Terms, terms

Staged = tuple[str, Piece]  # with its file's name


class Products(Protocol):
    """A catalog that is yet to be written."""

    @property
    def size(self) -> int: ...

    def __iter__(self) -> Iterator[Product]: ...

    def has(self, product_id: str, /) -> bool: ...

    def under(self, product_id: str, /) -> list[Product]: ...

    def sample(self, size: int) -> list[Product]: ...


@dataclass
class _Singles:
    """When no id repeats, each piece is a product, and none needs to be stored a second time."""

    pieces: Pile[Staged]
    finish: Callable[[Staged], Product]

    @property
    def size(self) -> int:
        return self.pieces.size

    def __iter__(self) -> Iterator[Product]:
        return map(self.finish, self.pieces)

    def has(self, product_id: str, /) -> bool:
        return self.pieces.has(product_id)

    def under(self, product_id: str, /) -> list[Product]:
        return list(map(self.finish, self.pieces.under(product_id)))

    def sample(self, size: int) -> list[Product]:
        return list(map(self.finish, self.pieces.sample(size)))


class Staging:
    def __init__(self, scratch: Scratch, skips: Skips) -> None:
        self._pieces, self._scratch, self._skips = Pile[Staged](scratch), scratch, skips
        self._option_names: dict[Terms, str] = {}
        self.merged = 0  # rows that repeated an earlier one

    def add(self, file: str, piece: Piece) -> None:
        self._pieces.add((file, piece), piece.product.id)
        for variant in piece.product.variants:
            self._named(variant.options)

    def copy(self) -> "Staging":
        other = Staging(self._scratch, self._skips)
        for file, piece in self._pieces:
            other.add(file, piece)
        return other

    def products(self) -> Products:
        """Rows that share an id are one product's variants, told apart by the columns that differ between them."""
        options: set[str] = set()
        commonest, rows = self._pieces.commonest()
        if rows > limits.VARIANTS:
            raise limits.past_limit(f"The product {commonest[:60]!r}", "its number of rows", limits.VARIANTS, "rows")
        if rows == 1:
            return _Singles(self._pieces, lambda staged: self._together([staged], options))
        for group in self._pieces.groups(2):
            options |= _differing([piece.product for _, piece in group if _is_a_variant_of(group[0][1], piece)])
        products = Pile[Product](self._scratch)
        for group in self._pieces.groups():
            for product in self._apart(group) if group[0][1].id_from == "row" else [self._together(group, options)]:
                products.add(product, product.id)
        return products

    def _apart(self, group: list[Staged]) -> Iterator[Product]:
        """Rows without an id that differ only in price, stock or rating stay separate products."""
        distinct = {repr(piece.product): piece.product for _, piece in group}
        self.merged += len(group) - len(distinct)
        for number, product in enumerate(distinct.values(), 1):
            own = product.id if number == 1 else f"{product.id}-{number}"
            yield replace(product, id=own, variants=(replace(product.variants[0], id=own),))

    def _together(self, group: list[Staged], options: set[str]) -> Product:
        head = group[0][1]
        only, *more = head.product.variants
        if len(group) == 1 and not (more or only.options or only.image) and options.isdisjoint(head.product.attributes):
            return head.product if only.id else replace(head.product, variants=(replace(only, id=head.product.id),))
        first, shared = head.product, dict[str, str]()
        variants: dict[object, Variant] = {}
        for file, piece in group:
            product = piece.product
            chosen = {k: v for k, v in product.attributes.items() if k in options and piece.id_from == "column"}
            for variant in product.variants:
                image = variant.image or product.image
                variant = replace(
                    variant, options=self._named(variant.options | chosen), image=image * (image != first.image)
                )
                key = (variant.id, *variant.options.items())
                if key not in variants and (
                    piece is head or piece.id_from == "platform" or _is_a_variant_of(head, piece)
                ):
                    variants[key] = variant
                    shared = {k: v for k, v in product.attributes.items() if k not in chosen} | shared
                elif (
                    key in variants
                    and (variants[key].price, variants[key].stock) == (variant.price, variant.stock)
                    and (product.title == first.title or piece.id_from == "link")
                ):
                    self.merged += 1
                else:
                    self._skips.add(file, piece.line, "the id of an earlier, different row")
        ordered = {name: shared[name] for name in (*first.attributes, *shared) if name in shared}
        return replace(first, variants=_with_distinct_ids(first.id, list(variants.values())), attributes=ordered)

    def _named(self, options: dict[str, str]) -> dict[str, str]:
        """COLOR, Color and Colour are one option, under the spelling that came first."""
        if not options:
            return options
        named = {self._option_names.setdefault(terms(name) or (name,), name): text for name, text in options.items()}
        return named if len(named) == len(options) else options


def _is_a_variant_of(head: Piece, piece: Piece) -> bool:
    has_own_sku = piece.product.variants[0].id not in ("", piece.product.id)
    return piece.id_from == "column" and (has_own_sku or piece.product.title == head.product.title)


def _differing(rows: list[Product]) -> set[str]:
    names = {name for row in rows for name in row.attributes if not is_rating(name)}
    return {name for name in names if len({row.attributes[name] for row in rows if name in row.attributes}) > 1}


def _with_distinct_ids(product_id: str, variants: list[Variant]) -> tuple[Variant, ...]:
    """A variant without an id of its own gets one from its options, which survives a change of order."""
    given = [variant.id for variant in variants]
    repeated = len(set(given)) < len(given)
    named: dict[str, Variant] = {}
    for variant in variants:
        is_own = variant.id and not (repeated and given.count(variant.id) > 1)
        own = variant.id if is_own else "-".join((product_id, *terms(" ".join(variant.options.values()))))
        while own in named:
            own += f"-{len(named) + 1}"
        named[own] = replace(variant, id=own) if own != variant.id else variant
    return tuple(named.values())
