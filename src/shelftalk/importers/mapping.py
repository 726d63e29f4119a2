"""What the merchant says that a file cannot. The store remembers it for the next import."""

import codecs
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal

from babel.numbers import is_currency
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from shelftalk.errors import FileError, SettingsError, first_fault
from shelftalk.importers.opening import read_text
from shelftalk.text.units import unit_named
from shelftalk.text.words import terms


def _currency(code: str) -> str:
    if not is_currency(code.upper()):
        raise ValueError(f"{code!r} is not a currency. Give an ISO 4217 code, such as USD or EUR")
    return code.upper()


def _unit(name: str) -> str:
    if not unit_named(name):
        raise ValueError(f"{name!r} is not a unit. Give one such as g, cm or GB")
    return name


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise ValueError(f"{name!r} is not an encoding. Give one such as utf-8, cp1250 or cp1254") from error
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


class Mapping(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    columns: dict[str, str] = {}  # role -> header
    units: dict[str, Annotated[str, AfterValidator(_unit)]] = {}  # header -> the unit of its bare numbers
    ignore: list[str] = []  # columns that no shopper sees
    show: list[str] = []  # and those that they do, though they look private
    encoding: Annotated[str, AfterValidator(_encoding)] | None = None
    currency: Annotated[str, AfterValidator(_currency)] | None = None
    decimal: Literal["point", "comma"] | None = None
    price_scale: Decimal | None = Field(default=None, gt=0, le=10**6)
    keep_free: bool = False
    keep_unpriced: bool = False

    @property
    def given(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def over(self, base: "Mapping") -> "Mapping":
        tables = {"columns": base.columns | self.columns, "units": base.units | self.units}
        named = set(map(terms, (*self.ignore, *self.show)))
        lists = {
            key: [*(own for own in getattr(base, key) if terms(own) not in named), *getattr(self, key)]
            for key in ("ignore", "show")
        }
        return Mapping.model_validate(base.given | self.given | tables | lists)


def make_mapping(file: Path | None, **flags: Any) -> Mapping:
    """The mapping file's settings, overridden by each flag that is given."""
    try:
        given = Mapping.model_validate({name: value for name, value in flags.items() if value is not None})
    except ValueError as error:
        raise SettingsError(f"Bad option {first_fault(error)}.") from error
    try:
        return (
            given.over(Mapping.model_validate(tomllib.loads(read_text(file), parse_float=Decimal))) if file else given
        )
    except ValueError as error:
        raise FileError(f"The mapping {file} cannot be used ({first_fault(error)}). See docs/catalogs.md.") from error
