"""Failures that a user can mend. Each message names the cause and the remedy."""

from collections.abc import Sequence


class ShelftalkError(Exception):
    """The base of every error that is shown without a traceback."""


class FileError(ShelftalkError):
    """A catalog, policy or pack file cannot be used."""


class MissingColumn(FileError):
    """A table's title or price was not found among its `headers`."""

    def __init__(self, message: str, headers: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.headers = list(headers)


class StoreError(ShelftalkError):
    """A store cannot be opened, read or written."""


class Damaged(StoreError):
    """One of the store's files cannot be read, and waiting will not mend it."""


class Busy(StoreError):
    """More shoppers are waiting than there is room for."""


class ShopError(ShelftalkError):
    """A live shop cannot be reached, or its answer cannot be used."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status  # of its answer, if it gave one


class RequestError(ShelftalkError, ValueError):
    """A request was refused before it touched its thread."""


class UnknownThread(RequestError):
    """A server did not issue this thread id, or no longer keeps the thread."""


class SettingsError(ShelftalkError):
    """A flag, an argument or an environment variable has a value that cannot be used."""


class EmbeddingError(ShelftalkError):
    """Vectors cannot be made or searched. Search goes on without them."""


def first_fault(error: ValueError) -> str:
    """A validation error as one short line: the field, then what is wrong with it."""
    details = getattr(error, "errors", None)
    if details is None:
        return str(error)
    fault = details()[0]
    field, message = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
    return f"{field}: {message}" if field else str(message)
