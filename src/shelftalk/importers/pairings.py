"""The merchant's own list of what fits what."""

from pathlib import Path

from shelftalk.errors import FileError
from shelftalk.importers.side_tables import read_side_table
from shelftalk.products import Pairing

DEFAULT_NOTE = "on our compatibility list"


def read_pairings(path: Path) -> list[Pairing]:
    pairings = {}
    for line, cells in read_side_table(path, {"id": (), "fits": ()}):
        own, fits = cells.get("id"), cells.get("fits")
        if not (own and fits):
            raise FileError(f"{path} line {line} lacks an id. Give a product's id under both id and fits.")
        pairings[own, fits] = Pairing(own, fits, cells.get("note") or DEFAULT_NOTE)
    return list(pairings.values())
