"""A backup: one zip file with a manifest, the ledger and the data folder's other stored files."""

import errno
import lzma
import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct

from turtlebox import __version__
from turtlebox.common.disk import DataFolder, cannot_read, cannot_write, replacing
from turtlebox.common.errors import BadInputError, StorageError
from turtlebox.common.progress import Progress, between, no_progress
from turtlebox.common.text import tr, tr_count
from turtlebox.game.entries import now
from turtlebox.ledger.check import check_usable
from turtlebox.ledger.database import DamagedLedgerError, NewerLedgerError, explained
from turtlebox.ledger.store import Ledger
from turtlebox.ledger.swap import LEDGER, OTHER_FILES, ledger_files

FORMAT = 1

_MANIFEST = "turtlebox-backup.json"
_MAX_MANIFEST = 1 << 16
_CHUNK = 1 << 20
_PAGES_AT_ONCE = 1024
# What zipfile raises for a damaged, cut or encrypted archive.
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, RuntimeError),
    *(ValueError, OSError, msgspec.MsgspecError),
)


class _Versioned(Struct, frozen=True):
    format: Annotated[int, Meta(ge=1)]


class _Manifest(_Versioned, frozen=True):
    turtlebox: str
    made: Annotated[datetime, Meta(tz=True)]
    orders: int
    files: list[str]


class Backup(Struct, frozen=True):
    path: Path
    made: datetime
    orders: int

    @property
    def saved_text(self) -> str:
        return tr_count(
            "Backed up {n:,} order to {path}.",
            "Backed up {n:,} orders to {path}.",
            self.orders,
            path=self.path,
        )


def back_up(folder: DataFolder, path: Path, progress: Progress = no_progress) -> Backup:
    """Write one snapshot to `path`, also beside the running app, and only if it passes its check.

    Raises BadInputError or StorageError, and then `path` is as it was.
    """
    _refuse_live_file(folder, path)
    if path.is_dir():
        raise cannot_write(path, OSError(errno.EISDIR, ""))
    with (
        replacing(path) as draft,
        TemporaryDirectory(".part", ".", path.parent, ignore_cleanup_errors=True) as scratch,
    ):
        copy = DataFolder(Path(scratch))
        orders = _copy_ledger(folder, copy.ledger, progress)
        others = dict(_other_files(folder))
        manifest = _Manifest(FORMAT, __version__, now(), orders, [LEDGER, *others])
        # The quickest level: this runs on air, and the ledger's text shrinks well even so.
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
            for name, data in others.items():
                archive.writestr(name, data)
            _pack(archive, copy.ledger, between(progress, 0.5, 0.9))
        progress(0.9)
        with zipfile.ZipFile(draft) as archive:
            if archive.testzip():
                raise StorageError(tr("{path} did not read back as it was written.", path=path))
    return Backup(path, manifest.made, orders)


def describe(path: Path) -> Backup:
    """What a backup says of itself, unchecked. Raises BadInputError."""
    with _opened(path) as (_, manifest):
        return Backup(path, manifest.made, manifest.orders)


def check_backup(folder: DataFolder, path: Path, progress: Progress = no_progress) -> Backup:
    """Whether `path` could be restored to `folder`. Raises as `unpack` does."""
    try:
        with TemporaryDirectory(prefix="turtlebox-", ignore_cleanup_errors=True) as scratch:
            return unpack(folder, path, Path(scratch), progress)
    except OSError as error:
        raise cannot_write(Path(error.filename or "."), error) from error


def unpack(folder: DataFolder, path: Path, into: Path, progress: Progress = no_progress) -> Backup:
    """Write a backup's files into an empty folder, and check them.

    Raises BadInputError for a file that is no backup, damaged or too new, else StorageError.
    """
    _refuse_live_file(folder, path)
    with _opened(path) as (archive, manifest):
        # Only names known here are ever written, whatever the archive holds.
        names = [*(name for name in OTHER_FILES if name in manifest.files), LEDGER]
        sizes = {name: archive.getinfo(name).file_size for name in names}
        if sum(sizes.values()) > shutil.disk_usage(into).free:
            raise cannot_write(into, OSError(errno.ENOSPC, ""))
        for name, size in sizes.items():
            with archive.open(name) as source:
                _extract(path, source, size, into / name, between(progress, 0, 0.5))
    try:
        with Ledger.read(DataFolder(into)) as ledger:
            check_usable(ledger, lambda _: progress(0.5))
            if ledger.last_number != manifest.orders:
                raise _damaged(path)
    except DamagedLedgerError as error:
        raise _damaged(path) from error
    except NewerLedgerError as error:
        raise _too_new(path) from error
    return Backup(path, manifest.made, manifest.orders)


def _copy_ledger(folder: DataFolder, path: Path, progress: Progress) -> int:
    """Returns the number of orders.

    Only SQLite may open the live ledger: closing any other handle on it would drop this
    process's POSIX locks.
    """
    with (
        Ledger.read(folder) as live,
        explained(folder.ledger),
        _writing_copy(),
        closing(sqlite3.connect(path, isolation_level=None)) as db,
    ):
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        # One snapshot throughout. Without it, the copy would start again at every pack.
        live.db.execute("BEGIN")
        live.value("SELECT count(*) FROM sqlite_master")
        live.db.backup(
            db,
            pages=_PAGES_AT_ONCE,
            progress=lambda _, left, pages: progress(0.2 * (1 - left / max(pages, 1))),
        )
        live.db.execute("ROLLBACK")
        copy = Ledger(db, folder.ledger)  # Damage in the copy is the ledger's own.
        copy.value("PRAGMA journal_mode = DELETE")
        check_usable(copy, lambda _: progress(0.3))
        return copy.last_number


@contextmanager
def _writing_copy() -> Iterator[None]:
    """A copy that cannot be written is the fault of the backup's disk, not of the ledger."""
    causes = {
        sqlite3.SQLITE_FULL: errno.ENOSPC,
        sqlite3.SQLITE_IOERR_WRITE: errno.EIO,
        sqlite3.SQLITE_CANTOPEN: errno.EACCES,
    }
    try:
        yield
    except sqlite3.OperationalError as error:
        if cause := causes.get(error.sqlite_errorcode):
            raise OSError(cause, os.strerror(cause)) from error
        raise


def _other_files(folder: DataFolder) -> Iterator[tuple[str, bytes]]:
    for name in OTHER_FILES:
        try:
            yield name, (folder.path / name).read_bytes()
        except FileNotFoundError:
            pass
        except OSError as error:
            raise StorageError(cannot_read(folder.path / name, error)) from error


def _refuse_live_file(folder: DataFolder, path: Path) -> None:
    for live in (*ledger_files(folder), folder.lock, *(folder.path / n for n in OTHER_FILES)):
        with suppress(OSError):
            if path.resolve() == live.resolve() or path.samefile(live):
                raise BadInputError(
                    tr(
                        "{path} is one of the files in use, not a backup. Choose another.",
                        path=path,
                    )
                )


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, _Manifest]]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise BadInputError(cannot_read(path, error)) from error
    with file, _reading(path), zipfile.ZipFile(file) as archive:
        with archive.open(_MANIFEST) as member:
            text = member.read(_MAX_MANIFEST)
        if msgspec.json.decode(text, type=_Versioned).format > FORMAT:
            raise _too_new(path)
        yield archive, msgspec.json.decode(text, type=_Manifest)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except BadInputError:
        raise
    except _UNREADABLE as error:
        raise _damaged(path) from error


def _extract(backup: Path, source: IO[bytes], size: int, path: Path, progress: Progress) -> None:
    """Tells a backup that cannot be read from a disk that cannot be written."""
    try:
        with path.open("wb") as to:
            while True:
                with _reading(backup):
                    chunk = source.read(_CHUNK)
                if not chunk:
                    return
                to.write(chunk)
                progress(to.tell() / size)
    except OSError as error:
        raise cannot_write(path, error) from error


def _pack(archive: zipfile.ZipFile, ledger: Path, progress: Progress) -> None:
    size = ledger.stat().st_size
    with ledger.open("rb") as source, archive.open(LEDGER, "w", force_zip64=size >= 1 << 30) as to:
        while chunk := source.read(_CHUNK):
            to.write(chunk)
            progress(source.tell() / size)


def _damaged(path: Path) -> BadInputError:
    return BadInputError(tr("{path} is not a Turtlebox backup, or it is damaged.", path=path))


def _too_new(path: Path) -> BadInputError:
    return BadInputError(tr("{path} is from a newer Turtlebox. Update to restore it.", path=path))
