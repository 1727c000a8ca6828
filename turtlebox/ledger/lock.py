"""Only one process changes a data folder at a time."""

import sqlite3
from contextlib import closing

from turtlebox.common.disk import DataFolder, writing
from turtlebox.common.errors import NotNowError
from turtlebox.common.text import tr
from turtlebox.ledger.database import explained


class FolderInUseError(NotNowError):
    pass


class FolderLock(closing[sqlite3.Connection]):
    """Creates the folder if need be, and locks it. Raises FolderInUseError or StorageError.

    SQLite holds the lock with the system's own file locks, so it ends with the process, however
    that dies, and needs no free disk space.
    """

    def __init__(self, folder: DataFolder) -> None:
        with writing(folder.path):
            folder.path.mkdir(0o700, parents=True, exist_ok=True)
        with explained(folder.lock):
            holder = sqlite3.connect(folder.lock, timeout=0, isolation_level=None)
            try:
                holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                holder.close()
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise FolderInUseError(
                    tr(
                        "Turtlebox is already open on {path}. Use that window, or close it first.",
                        path=folder.path,
                    )
                ) from error
        super().__init__(holder)
