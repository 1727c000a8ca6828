"""Opening a ledger file, and turning SQLite's errors into messages."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import quote

from turtlebox.common.disk import make_private
from turtlebox.common.errors import StorageError
from turtlebox.common.text import tr
from turtlebox.ledger.schema import APPLICATION_ID, MIGRATIONS, VERSION, id_by_name

# Long enough for another program's brief lock, short enough not to freeze the stage.
_WAIT_SECONDS = 0.5
# Larger ledgers are checked as they are backed up, so that start-up does not grow with them.
_CHECKED_ON_OPENING = 4 << 20
_UPGRADE_CACHE_KIB = 64 << 10  # An upgrade rewrites the orders several times.


class DamagedLedgerError(StorageError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            tr(
                "The ledger {path} is damaged ({cause}). It has been left as it is.",
                path=path,
                cause=cause,
            )
        )


class NewerLedgerError(StorageError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            tr("The ledger {path} is from a newer Turtlebox. Update to open it.", path=path)
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns SQLite's errors about the file at `path` into StorageError. Others are bugs."""
    try:
        yield
    except UnicodeDecodeError as error:  # SQLite quotes a damaged schema in its message.
        raise DamagedLedgerError(path, error) from error
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise DamagedLedgerError(path, error) from error
            case sqlite3.SQLITE_FULL:
                cause = tr("the disk is full")
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                cause = tr("another program has locked it")
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM | sqlite3.SQLITE_CANTOPEN:
                cause = tr("it is read-only, or open in another program")
            case sqlite3.SQLITE_IOERR:
                cause = tr("the disk is full or failing")
            case _ if str(error).startswith(("no such ", "Could not decode", "unsupported file")):
                raise DamagedLedgerError(path, error) from error
            case _:
                raise
        raise StorageError(
            tr(
                "Cannot use the ledger {path}: {cause}. Nothing was changed.",
                path=path,
                cause=cause,
            )
        ) from error


def stored_version(path: Path) -> int:
    """0 for a ledger that is not there yet."""
    if not path.exists():
        return 0
    with closing(connect_as_stored(path)) as db:
        return _version(db, path)


def connect_as_stored(path: Path, *, immutable: bool = False) -> sqlite3.Connection:
    """A connection that cannot write, to a ledger of any version that this one can migrate."""
    with explained(path), ExitStack() as unless_sound:
        db = unless_sound.enter_context(closing(_read_only(path, immutable)))
        _version(db, path)
        unless_sound.pop_all()
        return db


def connect_to_read(path: Path) -> sqlite3.Connection:
    """A connection that cannot write. A ledger that is not there yet reads as an empty one."""
    if not path.exists():
        return empty_ledger()
    db = connect_as_stored(path)
    with explained(path):
        if _version(db, path) == VERSION:
            return db
        with closing(db):
            return migrated_copy(db)


def migrated_copy(db: sqlite3.Connection) -> sqlite3.Connection:
    copy = sqlite3.connect("", isolation_level=None)
    db.backup(copy)
    return _migrated(copy)


def empty_ledger() -> sqlite3.Connection:
    return _migrated(sqlite3.connect(":memory:", isolation_level=None))


def connect_to_write(path: Path) -> sqlite3.Connection:
    """Creates or migrates the ledger. A damaged or too-new one is refused before any write."""
    with explained(path):
        if path.exists():
            with closing(_read_only(path)) as probe:
                if _version(probe, path) < VERSION or path.stat().st_size < _CHECKED_ON_OPENING:
                    check_pages(probe, path)
        db = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
        try:
            make_private(path)  # SQLite gives the files beside it the same permissions.
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA fullfsync = ON")  # On macOS, a plain sync stops at the disk's cache.
            db.execute("PRAGMA temp_store = MEMORY")  # Each trigger keeps a small undo journal.
            return _migrated(db)
        except BaseException:
            db.close()
            raise


def check_pages(db: sqlite3.Connection, path: Path) -> None:
    """Raises DamagedLedgerError unless the file's structure is sound."""
    with explained(path):
        (result,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if result != "ok":
        raise DamagedLedgerError(path, result.splitlines()[-1])


def _read_only(path: Path, immutable: bool = False) -> sqlite3.Connection:
    if Path(f"{path}-journal").exists() and not immutable:
        # A kill cut a write short. Only a connection that may write can roll that back.
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as db:
            db.execute("PRAGMA user_version")
    # Not `as_uri`, which makes a Windows share's server a host that SQLite refuses.
    location = quote(path.absolute().as_posix(), errors="surrogateescape")
    slash = "" if location.startswith("/") else "/"
    uri = f"file://{slash}{location}?mode=ro&immutable={int(immutable)}"
    # A snapshot is opened on the GUI thread, and then handed to a task.
    return sqlite3.connect(
        uri, uri=True, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )


def _version(db: sqlite3.Connection, path: Path) -> int:
    application, version, tables = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (application or version or tables):
        raise DamagedLedgerError(path, tr("it is not a Turtlebox ledger"))
    if version > VERSION:
        raise NewerLedgerError(path)
    if version < 0 or (tables and not version):
        raise DamagedLedgerError(path, tr("it has no version"))
    return int(version)


def _migrated(db: sqlite3.Connection) -> sqlite3.Connection:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version < VERSION:
        db.create_function("id_by_name", 2, id_by_name, deterministic=True)
        (cache,) = db.execute("PRAGMA cache_size").fetchone()
        db.execute(f"PRAGMA cache_size = -{_UPGRADE_CACHE_KIB}")
        with db:
            # The script leaves its transaction open, so an upgrade is whole or not at all.
            db.executescript("BEGIN IMMEDIATE;" + "".join(MIGRATIONS[version:]))
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {VERSION}")
        db.execute(f"PRAGMA cache_size = {cache}")
    return db
