"""What a data folder remembers outside its ledger: that it had one, and the numbers given out."""

import json
import os
import sqlite3
from contextlib import suppress
from pathlib import Path

import msgspec

from turtlebox.common.disk import DataFolder
from turtlebox.common.errors import StorageError
from turtlebox.common.text import tr
from turtlebox.ledger.database import DamagedLedgerError
from turtlebox.ledger.folder import WAL

FORMAT = 1
ORDERS = "orders"

Numbers = dict[str, int]  # The last number given out, by table.


class MissingLedgerError(StorageError):
    def __init__(self, folder: DataFolder) -> None:
        super().__init__(
            tr(
                "The ledger {path} is missing, though this folder has had one. Put it back,"
                " restore a backup, or open Turtlebox to start an empty one.",
                path=folder.ledger,
            )
        )


class _Mark(msgspec.Struct):
    numbers: Numbers


def checked_ledger_path(folder: DataFolder) -> Path:
    """Refuses a ledger that was deleted or emptied, which SQLite would take for a new one."""
    if not folder.ledger.exists():
        traces = (folder.mark, folder.path / WAL)
        if any(path.exists() for path in traces) or any(folder.backups.glob("auto-*.zip")):
            raise MissingLedgerError(folder)
    elif not folder.ledger.stat().st_size and (folder.mark.exists() or folder.backups.exists()):
        raise DamagedLedgerError(folder.ledger, tr("the file is empty"))
    return folder.ledger


def numbers_in(db: sqlite3.Connection) -> Numbers:
    """The orders', and those of every table that SQLite numbers with AUTOINCREMENT."""
    find = f"SELECT name, seq FROM sqlite_sequence UNION SELECT '{ORDERS}', last_number FROM desk"
    return {name: last for name, last in db.execute(find) if isinstance(last, int)}


def highest(*all_numbers: Numbers) -> Numbers:
    names = {name for numbers in all_numbers for name in numbers}
    return {name: max(numbers.get(name, 0) for numbers in all_numbers) for name in sorted(names)}


def read_mark(folder: DataFolder) -> Numbers:
    try:
        return msgspec.json.decode(folder.mark.read_bytes(), type=_Mark).numbers
    except (OSError, msgspec.MsgspecError):
        return {}


def raise_mark(folder: DataFolder, numbers: Numbers) -> None:
    """It follows a commit, so it never fails, and it does not wait for the disk a second time."""
    marked = read_mark(folder)
    if (raised := highest(marked, numbers)) != marked:
        # In place: renaming a draft would slow every purchase, and a kill cannot cut one
        # short write in two.
        flags = os.O_WRONLY | os.O_CREAT
        with suppress(OSError), os.fdopen(os.open(folder.mark, flags, 0o600), "wb") as file:
            file.write(json.dumps({"format": FORMAT, "numbers": raised}).encode())
            file.truncate()


def reserve(db: sqlite3.Connection, given: Numbers, void_in: int | None = None) -> list[int]:
    """Keeps a ledger from giving out `given` again. Returns the order numbers that it skips."""
    own = numbers_in(db)
    skipped = range(own[ORDERS] + 1, given.get(ORDERS, 0) + 1)
    db.executemany("INSERT OR IGNORE INTO dropped VALUES (?, ?)", ((n, void_in) for n in skipped))
    for name, last in highest(own, given).items():
        if last > own.get(name, 0) and name == ORDERS:
            db.execute("UPDATE desk SET last_number = ?", (last,))
        elif last > own.get(name, 0):
            db.execute("DELETE FROM sqlite_sequence WHERE name = ?", (name,))
            db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (name, last))
    return list(skipped)
