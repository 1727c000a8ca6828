"""The last step of a restore, which can be resumed after a kill.

Once the checked files stand in `ready_folder`, the restore has happened: whoever
next locks the folder moves them into place.
"""

from pathlib import Path

from turtlebox.common.disk import DataFolder, cannot_write, retry_if_locked

LEDGER = DataFolder(Path()).ledger.name
OTHER_FILES = (DataFolder(Path()).settings.name, DataFolder(Path()).stack.name)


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
        for name in OTHER_FILES:
            _move_in(ready / name, folder.path / name)
        for stray in ready.iterdir():
            stray.unlink()
        retry_if_locked(ready.rmdir)
    except OSError as error:
        raise cannot_write(Path(error.filename2 or error.filename or ready), error) from error


def _move_in(staged: Path, path: Path) -> None:
    """An empty file stands for one that the backup does not have."""
    if not staged.exists():
        return
    if staged.stat().st_size:
        retry_if_locked(staged.replace, path)
    else:
        retry_if_locked(path.unlink, True)
        staged.unlink()
