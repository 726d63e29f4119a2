"""The next catalog, made whole in a private SQLite file while the store goes on taking orders."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory, gettempdir

from filelock import FileLock
from sqlalchemy import URL, Column, Connection, Integer, MetaData, NullPool, Table, Text, create_engine, event, select
from sqlalchemy.engine import ExceptionContext

from shelftalk.catalog_db.database import load_rows, plain_rows
from shelftalk.catalog_db.migrating import migrate
from shelftalk.catalog_db.receipts import keep_receipt
from shelftalk.catalog_db.text_index import Document, Fts5Index
from shelftalk.errors import StoreError

_PREFIX = "shelftalk-draft-"
_SETTINGS = ("page_size=16384", "cache_size=-16000", "journal_mode=OFF", "synchronous=OFF", "secure_delete=OFF")
_DOCUMENTS = Table("document", MetaData(), Column("key", Integer), *(Column(own, Text) for own in Document._fields[1:]))


class Draft:
    """It has a store's tables, so that they can be copied as they are."""

    def __init__(self, path: Path, connection: Connection, *, for_sqlite: bool) -> None:
        self.path, self.connection, self.index = path, connection, Fts5Index()
        self.has_the_stores_index = for_sqlite and self.index.can_be_copied(connection)
        _DOCUMENTS.create(connection)

    def add_documents(self, documents: Sequence[Document]) -> None:
        self.index.add(self.connection, documents)
        if not self.has_the_stores_index:
            load_rows(self.connection, _DOCUMENTS, documents)

    def documents(self) -> Iterator[Document]:
        """For a store that must index them itself."""
        return map(Document._make, plain_rows(self.connection, select(_DOCUMENTS)))

    def keep_receipt(self, receipt: bytes) -> None:
        keep_receipt(self.connection, receipt)
        self.connection.commit()

    def finish(self) -> None:
        self.connection.commit()
        self.connection.exec_driver_sql("PRAGMA shrink_memory")


@contextmanager
def open_draft(*, for_sqlite: bool) -> Iterator[Draft]:
    with ExitStack() as stack:
        try:
            _remove_abandoned_drafts()
            folder = stack.enter_context(TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True))
            stack.enter_context(FileLock(Path(folder, "lock")))
        except OSError as error:
            raise no_room(error) from error
        path = Path(folder, "draft.db")
        engine = create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool)
        event.listen(engine, "handle_error", _explain)
        connection = stack.enter_context(engine.connect())
        for setting in _SETTINGS:
            connection.exec_driver_sql(f"PRAGMA {setting}")
        migrate(connection)
        yield Draft(path, connection, for_sqlite=for_sqlite)


def _remove_abandoned_drafts() -> None:
    """An import that is killed leaves its draft, and lets go of its lock."""
    for draft in Path(gettempdir()).glob(f"{_PREFIX}*/draft.db"):
        with suppress(OSError), FileLock(draft.with_name("lock"), blocking=False):
            rmtree(draft.parent)


def no_room(cause: BaseException) -> StoreError:
    return StoreError(f"The import has no room to work ({cause}). Free some space, or set TMPDIR.")


def _explain(context: ExceptionContext) -> None:
    if isinstance(context.original_exception, sqlite3.OperationalError):
        raise no_room(context.original_exception)
