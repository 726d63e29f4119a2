"""What every importer is given, and what it gives back."""

from dataclasses import dataclass, field
from pathlib import Path

from charset_normalizer import from_bytes

from shelftalk.errors import FileError
from shelftalk.products import Product


@dataclass(frozen=True)
class Options:
    """What the merchant said that the file cannot."""

    currency: str | None = None
    columns: dict[str, str] = field(default_factory=dict)  # role -> header
    decimal: str | None = None
    keep_free: bool = False


@dataclass(frozen=True)
class Skip:
    file: str
    line: int
    reason: str


@dataclass
class Batch:
    """One file's products."""

    products: list[Product] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    merged: int = 0  # rows that repeated an earlier one exactly
    currency: str | None = None
    columns: dict[str, str] = field(default_factory=dict)


def read_text(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except FileNotFoundError as error:
        raise FileError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}. Give a file that you can open.") from error
    text = _decoded(raw)
    if text is None or "\0" in text:
        raise FileError(f"{path} is not a text file. Save it as CSV, in UTF-8.")
    if not text.strip():
        raise FileError(f"{path} is empty. Export it again.")
    return text


def _decoded(raw: bytes) -> str | None:
    if raw[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        guesses = from_bytes(raw)
    # Western text fits many single-byte encodings about equally well, and Windows-1252 is what spreadsheets write.
    best = guesses.best()
    western = from_bytes(raw, cp_isolation=["cp1252", "latin_1"]).best()
    chosen = western if western and (not best or western.chaos <= best.chaos + 0.1) else best
    return str(chosen) if chosen else None
