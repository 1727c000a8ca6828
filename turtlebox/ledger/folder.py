"""Locking a data folder, and replacing its files in one step that can be resumed after a kill.

Only one process changes a folder at a time. Once new files stand in the folder `_READY`, they have
replaced the old ones: whoever next takes the lock moves them into place.
"""

import shutil
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from turtlebox.common import disk
from turtlebox.common.disk import LEDGER, DataFolder, retry_if_locked, writing
from turtlebox.common.errors import NotNowError, StorageError
from turtlebox.common.text import tr
from turtlebox.game.entries import now
from turtlebox.ledger.database import explained

WAL = f"{LEDGER}-wal"
LOGS = (WAL, f"{LEDGER}-shm", f"{LEDGER}-journal")  # What SQLite may keep beside the ledger.
OTHER_FILES = (disk.LAST_GOOD, disk.SETTINGS, disk.STACK, disk.MARK)

_READY = "turtlebox-restoring"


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


@contextmanager
def new_files(folder: DataFolder) -> Iterator[DataFolder]:
    """Yields an empty folder. What is written there replaces the folder's own files: all or none.

    An empty file stands for one that must go. Needs the folder's lock. Raises StorageError.
    """
    ready, draft = folder.path / _READY, folder.path / f"{_READY}.part"
    finish_restore(folder)
    shutil.rmtree(draft, ignore_errors=True)
    try:
        with writing(folder.path):
            folder.path.mkdir(0o700, parents=True, exist_ok=True)
            draft.mkdir(0o700)
            yield DataFolder(draft)
            _secure(draft)
            retry_if_locked(draft.rename, ready)
            try:
                finish_restore(folder)
            except StorageError:
                if (ready / LEDGER).exists():  # The old one stays, so it gets its logs back.
                    for log in ready.glob("old-*"):
                        log.replace(folder.path / log.name.removeprefix("old-"))
                    retry_if_locked(ready.rename, draft)
                raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    folder.make_private()


def finish_restore(folder: DataFolder) -> None:
    """Does nothing unless a restore is under way. Needs the folder's lock. Raises StorageError."""
    if not (ready := folder.path / _READY).is_dir():
        return
    if (ready / LEDGER).exists():
        with writing(folder.ledger):
            for log in LOGS:  # First, since SQLite would play them into the new ledger.
                with suppress(FileNotFoundError):
                    retry_if_locked((folder.path / log).replace, ready / f"old-{log}")
            retry_if_locked((ready / LEDGER).replace, folder.ledger)
    for name in OTHER_FILES:
        with writing(path := folder.path / name), suppress(FileNotFoundError):
            if (ready / name).stat().st_size:
                retry_if_locked((ready / name).replace, path)
            else:
                retry_if_locked(path.unlink)
    with writing(ready):
        retry_if_locked(shutil.rmtree, ready)


def finish_killed_restore(folder: DataFolder) -> None:
    """For readers, which do not hold the folder's lock. Raises StorageError."""
    if (folder.path / _READY).is_dir():
        with suppress(FolderInUseError), FolderLock(folder):
            finish_restore(folder)


def keep_copies(folder: DataFolder, files: Mapping[str, Path | bytes]) -> Path:
    """Copies what is about to be replaced into a new folder. Raises OSError."""
    names = (folder.backups / f"replaced-{now():%Y%m%d-%H%M%S}-{n}" for n in count(1))
    kept = next(name for name in names if not name.exists())
    folder.backups.mkdir(0o700, exist_ok=True)
    kept.mkdir(0o700)
    try:
        for name, source in files.items():
            copy = kept / name
            shutil.copyfile(source, copy) if isinstance(source, Path) else copy.write_bytes(source)
        _secure(kept)
    except OSError:
        shutil.rmtree(kept, ignore_errors=True)
        raise
    return kept


def _secure(place: Path) -> None:
    for path in place.iterdir():
        disk.make_private(path)
        disk.sync_file(path)
