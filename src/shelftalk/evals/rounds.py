"""Replays a round of shoppers' messages against a model, and has another mark each turn."""

import json
import tomllib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, Field

from shelftalk.app import Assistant
from shelftalk.errors import FileError, SettingsError, first_fault
from shelftalk.evals.marking import GRADES, LEFT_OUT, Mark, marks_for
from shelftalk.evals.model_quality import share_text, summarise
from shelftalk.handoff.shop import SHOP_FILE
from shelftalk.importers.opening import read_text
from shelftalk.providers import ModelChoice, Models, open_models
from shelftalk.settings import load_settings
from shelftalk.state.turn import Turn
from shelftalk.store import import_catalog

BUNDLED = Path(__file__).with_name("round.toml")
AT_ONCE = 4  # conversations


class RoundShop(BaseModel):
    model_config = ConfigDict(extra="forbid")

    files: list[Path] = []  # with none, it is the store that was given
    currency: str | None = None
    policies: Path | None = None
    contact: str = ""
    conversations: list[list[str]] = Field(min_length=1)


class Round(BaseModel):
    model_config = ConfigDict(extra="forbid")

    shops: dict[str, RoundShop] = Field(min_length=1)


@dataclass(frozen=True)
class MarkedTurn:
    conversation: str
    message: str
    turn: Turn
    mark: Mark | None  # None if the judge gave none


def replay_round(
    model: ModelChoice,
    path: Path | None = None,
    *,
    judge: ModelChoice | None = None,
    store: Path | None = None,
    catalogs: Path | None = None,
) -> list[MarkedTurn]:
    """A shop's `files` are beside the round's own file, as its `policies` are, or else in `catalogs`."""
    path, settings = path or BUNDLED, load_settings()
    shops, marker = _read(path).shops, open_models(model if judge is None else judge, "none", settings)
    files = {name: [_found(own, path.parent, catalogs) for own in shop.files] for name, shop in shops.items()}
    if missing := [own for group in files.values() for own in group if not own.is_file()]:
        raise FileError(f"{path} needs {missing[0]}. Name the folder that has its catalogs with --catalogs.")
    if settings.database_url and any(files.values()):
        raise SettingsError("This round would import over the catalog in your database. Unset SHELFTALK_DATABASE_URL.")
    marked: list[MarkedTurn] = []
    for name, shop in shops.items():
        with (
            _store_of(shop, files[name], path.parent) as imported,
            Assistant(imported or store, model=model, rehearsing=True) as assistant,
            ThreadPoolExecutor(AT_ONCE) as pool,
        ):
            names = (f"{name}-{number}" for number in range(1, len(shop.conversations) + 1))
            for turns in pool.map(partial(_played, assistant, marker), names, shop.conversations):
                marked += turns
    return marked


def round_figures(marked: list[MarkedTurn]) -> dict[str, str]:
    grades = Counter(own.mark.grade for own in marked if own.mark)
    counted = grades.total() - grades[LEFT_OUT]
    figures = {grade.capitalize(): share_text(grades[grade], counted) for grade in GRADES if grade != LEFT_OUT}
    figures |= {"Left out": str(grades[LEFT_OUT]), "Not marked": str(len(marked) - grades.total())}
    return figures | summarise([own.turn for own in marked])


def _found(file: Path, beside: Path, catalogs: Path | None) -> Path:
    return beside / file if (beside / file).is_file() else (catalogs or beside) / file


def _read(path: Path) -> Round:
    try:
        return Round.model_validate(tomllib.loads(read_text(path)))
    except ValueError as error:
        raise FileError(f"{path} is not a round: {first_fault(error)}.") from error


@contextmanager
def _store_of(shop: RoundShop, files: list[Path], folder: Path) -> Iterator[Path | None]:
    if not files:
        yield None
        return
    with TemporaryDirectory() as store:
        import_catalog(files, store, policies=shop.policies and folder / shop.policies, currency=shop.currency)
        Path(store, SHOP_FILE).write_text(f"contact = {json.dumps(shop.contact, ensure_ascii=False)}", encoding="utf-8")
        yield Path(store)


def _played(assistant: Assistant, judge: Models | None, name: str, messages: list[str]) -> list[MarkedTurn]:
    thread = f"eval-{uuid4().hex}"
    turns = [assistant.send(message, thread) for message in messages]
    marks = marks_for(messages, turns, assistant.services.catalog, judge) if judge else {}
    return [MarkedTurn(name, *own, marks.get(n)) for n, own in enumerate(zip(messages, turns, strict=True), 1)]
