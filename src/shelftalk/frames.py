"""Results as pandas DataFrames."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from shelftalk.errors import SettingsError
from shelftalk.evals.scoring import Scores
from shelftalk.state.ledger import Ledger
from shelftalk.state.turn import Card, Turn

if TYPE_CHECKING:
    from pandas import DataFrame


def to_frame(result: Turn | Ledger | Mapping[str, Any] | Iterable[BaseModel]) -> "DataFrame":
    """A Turn's products, a ledger's entries, an evaluation's figures, or any list of cards, orders and the like."""
    try:
        import pandas
    except ImportError as error:
        raise SettingsError("to_frame needs pandas. Install it with: pip install pandas") from error
    if isinstance(result, Turn):
        return pandas.DataFrame(list(map(_row, result.products or result.nearest)))
    if isinstance(result, Ledger):
        rows = (_row(own.constraint) | {"status": own.status.value, "turn": own.turn} for own in result.entries)
        return pandas.DataFrame(list(rows))
    if isinstance(result, Mapping):
        return pandas.DataFrame.from_dict({name: _figures(row) for name, row in result.items()}, orient="index")
    return pandas.DataFrame(list(map(_row, result)))


def _figures(row: object) -> Mapping[str, Any]:
    if isinstance(row, Scores):
        rates = {name: own.rate for name, own in (row.passed | row.tries | row.graders).items()}
        return rates | {"broken promises": row.broken_promises, "writing": row.writing}
    return row if isinstance(row, Mapping) else {"value": row}


def _row(model: BaseModel) -> dict[str, Any]:
    """Amounts are floats here, so that pandas can sum and plot them."""
    row = model.model_dump(mode="json")
    if isinstance(model, Card):  # a catalog's own "price" or "title" column must not hide the card's
        facts = row.pop("attributes") | row.pop("options")
        return row | {name: text for name, text in facts.items() if name not in row}
    return row
