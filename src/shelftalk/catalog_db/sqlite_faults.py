"""Why one of a store's SQLite files cannot be used, and what to do about it."""

import errno
from pathlib import Path

from shelftalk.errors import Damaged, StoreError

THREADS_FILE = "threads.db"
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR", "ENOSPC", "EDQUOT")


def unusable(path: Path, error: BaseException) -> StoreError:
    code = errno.errorcode.get(error.errno or 0, "") if isinstance(error, OSError) else ""
    code = getattr(error, "sqlite_errorname", code)
    if code.startswith(_DAMAGE):
        return damaged(path, str(error))
    if code.startswith(_NO_ROOM):
        remedy = "Check the disk's free space."
    elif code.startswith("SQLITE_BUSY"):
        remedy = "Another program, such as an import, has been writing to it for long. Try again when that ends."
    else:
        remedy = "Check the folder's permissions and free space."
    return StoreError(f"Cannot use {path}: {error}. {remedy}")


def damaged(path: Path, how: str) -> StoreError:
    if path.name == THREADS_FILE:
        afresh = f"move {path.name}* away while the server is stopped, which loses the conversations but no order"
    else:
        afresh = "move it away, with the orders that it holds, and import again"
    return Damaged(f"{path} is damaged ({' '.join(how.split())}). Restore it from a backup; or {afresh}.")
