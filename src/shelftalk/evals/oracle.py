"""The right answers, from a store's export. It shares no code with the search, and so none of its faults."""

import json
import operator
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from shelftalk.errors import FileError

_ORDERINGS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_CONDITION = re.compile(r"(.+?) (<=|>=|<|>|near|is|not|has|lacks) (.+)")
# Sizes are in GB, weights in pounds and lengths in inches, whatever the cell says.
_FACTORS = {"tb": 1000, "terabyte": 1000, "mb": 0.001, "oz": 1 / 16, "ounce": 1 / 16, "kg": 2.20462, "cm": 1 / 2.54}


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


@lru_cache(maxsize=4096)
def _number(text: str) -> float | None:
    found = re.search(r"(\d[\d,]*(?:\.\d+)?) ?([a-z]*)", text)
    return float(found[1].replace(",", "")) * _FACTORS.get(found[2].removesuffix("s"), 1) if found else None


@lru_cache(maxsize=1024)
def _phrases(values: tuple[str, ...]) -> re.Pattern[str]:
    """As whole words, or their plurals; "4070" is in "rtx4070"."""
    edges = (
        (r"(?<!\d)" if own[0].isdigit() else r"(?<![a-z])") + re.escape(own)
        for own in (*values, *(f"{own[:-1]}ve" for own in values if own.endswith("f")))
    )
    return re.compile(f"(?:{'|'.join(edges)})(?:e?s)?(?:(?<=\\d)(?!\\d)|(?<!\\d)(?![a-z]))")


@dataclass(frozen=True, eq=False)
class Offer:
    """A variant that can be bought."""

    id: str
    variant_id: str
    title: str
    price: float
    fields: dict[str, str]


@dataclass(frozen=True)
class Condition:
    field: str
    op: str
    values: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> "Condition":
        if not (found := _CONDITION.fullmatch(_plain(text))):
            raise ValueError(f"{text.strip()!r} is not a condition, such as: price <= 900")
        values = tuple(filter(None, map(str.strip, found[3].split("|"))))
        if not values or (found[2] in (*_ORDERINGS, "near") and not re.fullmatch(r"\d+(\.\d+)?", found[3])):
            raise ValueError(f"{text.strip()!r} needs a plain number or a word on its right")
        return cls(found[1], found[2], values)

    def __str__(self) -> str:
        return f"{self.field} {self.op} {'|'.join(self.values)}"

    @property
    def is_ceiling(self) -> bool:
        return self.field == "price" and self.op in ("<", "<=")

    @property
    def is_exclusion(self) -> bool:
        return self.op in ("not", "lacks")


@dataclass
class Glossary:
    """A suite's own names for columns, and the values that count as another: Alienware as Dell, Medium as M."""

    fields: dict[str, tuple[str, ...]] = field(default_factory=dict)
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)


class Oracle:
    def __init__(self, export: Iterable[str], glossary: Glossary) -> None:
        self._labels = glossary.labels
        self.offers = [offer for line in export for offer in _offers(json.loads(line), glossary.fields)]
        self._by_ids = {(offer.id, offer.variant_id): offer for offer in self.offers}
        self.names = {name for offer in self.offers for name in offer.fields}
        self._meeting: dict[tuple[Condition, bool], frozenset[Offer]] = {}

    def offer(self, product_id: str, variant_id: str) -> Offer | None:
        return self._by_ids.get((product_id, variant_id))

    def check_field(self, name: str, where: str) -> None:
        if name not in self.names:
            raise FileError(f"{where}: the store has no field {name!r}. It has: {', '.join(sorted(self.names)[:40])}.")

    def number(self, offer: Offer, name: str) -> float | None:
        return offer.price if name == "price" else _number(offer.fields.get(name, ""))

    def holds(self, condition: Condition, offer: Offer, *, surely: bool = False) -> bool:
        """Some readings are a matter of taste: "14 inch" surely covers 14.2, and may cover 13.5 or 14.9."""
        text, op = offer.fields.get(condition.field, ""), condition.op
        if op in _ORDERINGS or op == "near":
            number, limit = self.number(offer, condition.field), float(condition.values[0])
            if number is None:
                return False
            if op == "near":
                return limit <= number <= limit + 0.2 if surely else limit - 0.7 <= number < limit + 1
            slack = 0 if surely or condition.field == "price" else 0.005 * limit  # a converted unit is rounded
            return bool(_ORDERINGS[op](number + (slack if op.startswith(">") else -slack), limit))
        values = tuple(own for value in condition.values for own in (value, *self._labels.get(value, ())))
        if condition.field != "brand":  # a medium is an M, while a Dell is no Alienware
            values += tuple(name for name, own in self._labels.items() if not set(own).isdisjoint(values))
        if op in ("is", "not"):
            is_named = condition.field == "brand" and op == "not" and surely
            # "Medium/Large" may be a medium, and "Italian 38" a 38.
            parts = re.split(r"\s*/\s*", text) + re.findall(r"\d[\d.]*", text) if op == "is" and not surely else []
            found = any(own in values for own in (text, *parts)) or bool(
                is_named and _phrases(values).search(offer.fields["title"])
            )
        else:
            found = bool(_phrases(values).search(text))
        return found != condition.is_exclusion

    def matching(self, conditions: Sequence[Condition], *, surely: bool = False) -> list[Offer]:
        for condition in conditions:
            if (condition, surely) not in self._meeting:
                own = frozenset(offer for offer in self.offers if self.holds(condition, offer, surely=surely))
                self._meeting[condition, surely] = own
        sets = [self._meeting[condition, surely] for condition in conditions]
        return [offer for offer in self.offers if all(offer in own for own in sets)]

    def count(self, conditions: Sequence[Condition], *, surely: bool = False) -> int:
        return len({offer.id for offer in self.matching(conditions, surely=surely)})


def _offers(product: Mapping[str, Any], named: Mapping[str, tuple[str, ...]]) -> Iterable[Offer]:
    for variant in product["variants"]:
        if (
            variant["available"]
            and variant["stock"] != 0
            and variant["price"] is not None
            and not variant.get("on_request")
        ):
            columns = (
                product["attributes"]
                | variant["options"]
                | {name: product[name] for name in ("title", "brand", "category")}
            )
            fields = {_plain(name): _plain(text) for name, text in columns.items()}
            fields["text"] = _plain(" . ".join((*columns.values(), product["description"], *product["tags"])))
            fields |= {name: " . ".join(filter(None, map(fields.get, own))) for name, own in named.items()}
            yield Offer(product["id"], variant["id"], product["title"], variant["price"], fields | {"price": ""})
