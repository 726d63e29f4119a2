"""Knowing an import that would only make again the catalog that the store has."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from hashlib import file_digest, sha256
from pathlib import Path

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from shelftalk.importers import limits
from shelftalk.importers.job import ImportReport, Job
from shelftalk.importers.sources import Source
from shelftalk.text.files import DATA


class Receipt(BaseModel):
    fingerprint: str
    good_until: datetime | None  # when a date in the files next changes how they are read
    report: ImportReport


def files_digest(job: Job) -> str:
    """Empty for an import that depends on more than its files, or that cannot read them twice."""
    digests = [] if job.merge or job.link else list(map(_digest, job.sources))
    return " ".join(digests) if all(digests) else ""


def fingerprint(files: str, settings: Sequence[object]) -> str:
    """`settings` are all else that the catalog and the report depend on."""
    try:
        return sha256(to_json([_release(), files, *settings])).hexdigest()
    except PydanticSerializationError:  # a name or a flag that is not Unicode, which no receipt could hold
        return ""


def earlier_report(stored: bytes | None, wanted: str) -> ImportReport | None:
    with suppress(ValidationError):  # there is none, or it is another release's
        receipt = Receipt.model_validate_json(stored or b"")
        has_lapsed = receipt.good_until and receipt.good_until <= datetime.now(UTC)
        if receipt.fingerprint == wanted and not has_lapsed:
            return receipt.report
    return None


def _digest(source: Source) -> str:
    with suppress(OSError):  # reading it will say what is wrong
        if isinstance(source, Path) and source.is_file() and source.stat().st_size <= limits.FILE_BYTES:
            with source.open("rb") as file:
                return f"{source.name} {file_digest(file, 'sha256').hexdigest()}"
    return ""


@cache
def _release() -> str:
    """By its code and data, since an install from git changes those and not the version's number."""
    files = sorted(own for pattern in ("*.py", "*.toml") for own in DATA.parent.rglob(pattern))
    return sha256(b"".join(own.read_bytes() for own in files)).hexdigest()
