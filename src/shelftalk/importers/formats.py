"""Reads catalog files, whatever their format, into one batch."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from shelftalk.errors import FileError
from shelftalk.importers.delimited import read_delimited
from shelftalk.importers.exported import is_exported, read_exported
from shelftalk.importers.prices import one_currency
from shelftalk.importers.source import Batch, Options, Skip, read_text
from shelftalk.products import Product


def read_file(path: Path, options: Options) -> Batch:
    text = read_text(path)
    batch = (read_exported if is_exported(text) else read_delimited)(path.name, text, options)
    if not batch.products:
        reasons = Counter(skip.reason for skip in batch.skipped).most_common(3)
        why = "; ".join(f"{count} with {reason}" for reason, count in reasons)
        raise FileError(
            f"{path} has no usable rows ({why}). Check its title and price columns, or name them with --map."
            if why
            else f"{path} has a header and no rows. Export it again."
        )
    batch.skipped.sort(key=lambda skip: skip.line)
    return batch


def read_files(paths: Sequence[Path], options: Options) -> Batch:
    if not paths:
        raise FileError("There is nothing to import. Name at least one file.")
    batches = [read_file(path, options) for path in paths]
    currency = one_currency("This import", ((batch.currency,) for batch in batches if batch.currency))
    whole = Batch(currency=currency)
    products: dict[str, Product] = {}
    for path, batch in zip(paths, batches, strict=True):
        whole.skipped += batch.skipped
        whole.merged += batch.merged
        whole.columns = batch.columns | whole.columns
        for product in batch.products:
            first = products.setdefault(product.id, product)
            if first is not product and first == product:
                whole.merged += 1
            elif first is not product:
                whole.skipped.append(Skip(path.name, 0, "the id of a different product in an earlier file"))
    whole.products = list(products.values())
    return whole
