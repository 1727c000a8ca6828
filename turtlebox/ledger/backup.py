"""Making a backup."""

import errno
import os
import shutil
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec.structs import replace

from turtlebox import __version__
from turtlebox.common import disk
from turtlebox.common.disk import LEDGER, DataFolder
from turtlebox.common.errors import StorageError, TurtleboxError
from turtlebox.common.progress import Progress, between, no_progress
from turtlebox.common.settings_file import Stored, encode_settings, without_secrets
from turtlebox.common.text import tr
from turtlebox.game.entries import now
from turtlebox.ledger import backup_file
from turtlebox.ledger.backup_file import Backup, Manifest
from turtlebox.ledger.backup_settings import pictures_in_use, present_settings, secret_names
from turtlebox.ledger.check import check_usable
from turtlebox.ledger.database import connect_as_stored, explained, migrated_copy
from turtlebox.ledger.folder import WAL, FolderLock, finish_killed_restore
from turtlebox.ledger.mark import checked_ledger_path
from turtlebox.ledger.schema import VERSION
from turtlebox.ledger.store import Ledger

_PAGES_AT_ONCE = 1024
_UNFINISHED = "turtlebox-unfinished-backup-"


def back_up(
    folder: DataFolder,
    path: Path,
    progress: Progress = no_progress,
    after: Backup | None = None,
    *,
    check: bool = True,
) -> Backup:
    """Write one snapshot to `path`, also beside the running app, and only if it passes its check.

    The ledger keeps its version, and the settings lose their secrets.
    The new backup sorts after `after`, even if the ledger or the clock has gone back since.
    Raises BadInputError or StorageError, and then `path` is as it was.
    """
    backup_file.refuse_live_file(folder, path)
    finish_killed_restore(folder)
    if not checked_ledger_path(folder).exists():
        raise _no_ledger(folder)
    if path.is_dir():
        raise disk.cannot_write(path, OSError(errno.EISDIR, ""))
    with disk.writing(path), _work_folder(path) as work:
        settings = present_settings(folder)
        others = _other_files(folder, settings)
        with _copy_of_ledger(folder, work.ledger, progress) as copy:
            if not (version := copy.value("PRAGMA user_version")):  # A first launch was killed.
                raise _no_ledger(folder)
            if check:
                _check(copy, version, lambda _: progress(0.3))
            others |= pictures_in_use(folder, copy)
            manifest = Manifest(
                format=version,
                turtlebox=__version__,
                made=now(),
                orders=backup_file.order_count(copy, version),
                files=[LEDGER, *others],
                entries=int(copy.value("SELECT total(steps) FROM orders")),
                ledger_id=copy.value("SELECT ledger_id FROM desk") if version >= 3 else "",
                secrets=secret_names(settings or {}),
            )
        if after:
            went_back = manifest.sort_key[1:] <= after.sort_key[1:]
            manifest = replace(manifest, epoch=after.epoch + went_back)
        draft = work.path / "backup.part"
        draft.touch(0o600)
        # The quickest level: this runs on air, and the ledger's text shrinks well even so.
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(backup_file.MANIFEST, msgspec.json.encode(manifest))
            for name, data in others.items():
                archive.writestr(name, data, zipfile.ZIP_STORED)
            _pack(archive, work.ledger, between(progress, 0.5, 0.9))
        progress(0.9)
        with zipfile.ZipFile(draft) as archive:
            if archive.testzip():
                raise StorageError(tr("{path} did not read back as it was written.", path=path))
        disk.sync_file(draft)
        disk.retry_if_locked(draft.replace, path)
    return manifest.at(path)


@contextmanager
def _work_folder(path: Path) -> Iterator[DataFolder]:
    """A folder beside `path`. One that a kill leaves is visible, and the next backup removes it."""
    for abandoned in path.parent.glob(f"{_UNFINISHED}*"):
        with suppress(TurtleboxError):  # A backup that is under way holds the lock.
            with FolderLock(DataFolder(abandoned)):
                pass
            shutil.rmtree(abandoned, ignore_errors=True)
    with (
        TemporaryDirectory("", _UNFINISHED, path.parent, ignore_cleanup_errors=True) as name,
        FolderLock(work := DataFolder(Path(name))),
    ):
        yield work


@contextmanager
def _live_ledger(folder: DataFolder) -> Iterator[Ledger]:
    """Only SQLite may open it: closing any other handle would drop this process's POSIX locks."""
    with ExitStack() as stack:
        try:
            db = connect_as_stored(folder.ledger)
        except StorageError as error:
            # On a full disk SQLite cannot create the WAL's index. It needs none if the WAL is
            # empty and nothing can write.
            wal = folder.path / WAL
            if wal.exists() and wal.stat().st_size:
                raise
            try:
                stack.enter_context(FolderLock(folder))
            except TurtleboxError:
                raise error from None
            db = connect_as_stored(folder.ledger, immutable=True)
        yield stack.enter_context(Ledger(db, folder))


@contextmanager
def _copy_of_ledger(folder: DataFolder, path: Path, progress: Progress) -> Iterator[Ledger]:
    with (
        explained(folder.ledger),
        _writing_copy(),
        closing(sqlite3.connect(path, isolation_level=None)) as db,
    ):
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        with _live_ledger(folder) as live:
            # One snapshot throughout. Without it, the copy would start again at every pack.
            live.freeze()
            live.db.backup(
                db,
                pages=_PAGES_AT_ONCE,
                progress=lambda _, left, pages: progress(0.2 * (1 - left / max(pages, 1))),
            )
        copy = Ledger(db, folder)  # Damage in the copy is the ledger's own.
        copy.value("PRAGMA journal_mode = DELETE")
        yield copy


def _check(copy: Ledger, version: int, progress: Progress) -> None:
    older = version < VERSION
    with Ledger(migrated_copy(copy.db), copy.folder) if older else nullcontext(copy) as ledger:
        check_usable(ledger, progress)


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


def _no_ledger(folder: DataFolder) -> StorageError:
    return StorageError(tr("There is no ledger in {path} yet.", path=folder.path))


def _other_files(folder: DataFolder, settings: Stored | None) -> dict[str, bytes]:
    files = {}
    if settings is not None:
        files[folder.settings.name] = encode_settings(without_secrets(settings))
    try:
        files[folder.stack.name] = folder.stack.read_bytes()
    except FileNotFoundError:
        pass
    except OSError as error:
        raise StorageError(disk.cannot_read(folder.stack, error)) from error
    return files


def _pack(archive: zipfile.ZipFile, ledger: Path, progress: Progress) -> None:
    size = ledger.stat().st_size
    with ledger.open("rb") as source, archive.open(LEDGER, "w", force_zip64=size >= 1 << 30) as to:
        while chunk := source.read(backup_file.CHUNK):
            to.write(chunk)
            progress(source.tell() / size)
