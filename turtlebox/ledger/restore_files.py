"""The last step of a restore, which can be resumed after a kill.

Once the checked files stand in `ready_folder`, the restore has happened: whoever
next locks the folder moves them into place.
"""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from turtlebox.common.disk import DataFolder, cannot_write, make_private, retry_if_locked, sync_file
from turtlebox.common.settings_file import last_good_path
from turtlebox.game.entries import now
from turtlebox.ledger.lock import FolderInUseError, FolderLock

LEDGER = DataFolder(Path()).ledger.name
OTHER_FILES = (DataFolder(Path()).settings.name, DataFolder(Path()).stack.name)
LAST_GOOD = last_good_path(Path(OTHER_FILES[0])).name
_MOVED_IN = (LAST_GOOD, *OTHER_FILES, DataFolder(Path()).mark.name)


def ledger_files(folder: DataFolder) -> list[Path]:
    """The ledger, and then the files that SQLite may keep beside it."""
    return [folder.path / f"{LEDGER}{ending}" for ending in ("", "-wal", "-shm", "-journal")]


def ready_folder(folder: DataFolder) -> Path:
    return folder.path / "turtlebox-restoring"


def finish_restore(folder: DataFolder) -> None:
    """Does nothing unless a restore is under way. Needs the folder's lock. Raises StorageError."""
    ready = ready_folder(folder)
    if not ready.is_dir():
        return
    try:
        if (ready / LEDGER).exists():
            # First, since SQLite would play the old ledger's log into the new one.
            for beside in ledger_files(folder)[1:]:
                retry_if_locked(beside.unlink, True)
            retry_if_locked((ready / LEDGER).replace, folder.ledger)
        for name in _MOVED_IN:
            _move_in(ready / name, folder.path / name)
        for stray in ready.iterdir():
            stray.unlink()
        retry_if_locked(ready.rmdir)
    except OSError as error:
        raise cannot_write(Path(error.filename2 or error.filename or ready), error) from error


def finish_killed_restore(folder: DataFolder) -> None:
    """For readers, which do not hold the folder's lock. Raises StorageError."""
    if ready_folder(folder).is_dir():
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
            make_private(copy)
            sync_file(copy)
    except OSError:
        shutil.rmtree(kept, ignore_errors=True)
        raise
    return kept


def _move_in(staged: Path, path: Path) -> None:
    """An empty file stands for one that the backup does not have."""
    if not staged.exists():
        return
    if staged.stat().st_size:
        retry_if_locked(staged.replace, path)
    else:
        retry_if_locked(path.unlink, True)
        staged.unlink()
